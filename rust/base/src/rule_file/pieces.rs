//! The entities, clues, terrain and marks of a rule file.

use std::ops::Range;
use std::sync::LazyLock;

use super::node::{Node, Result, Table};
use super::shapes::Shape;
use super::{Layout, PerUnit};
use crate::indices::{EMPTY, MAX_PIECES, Piece, REGION};

const MAX_NAME_CHARS: usize = 100;
/// How a picture is written in an icon, before its bytes in Base64.
const PICTURES: [&str; 3] =
    ["data:image/png;base64,", "data:image/webp;base64,", "data:image/svg+xml;base64,"];
const MOST_DENSITY: f64 = 0.9;

/// What a rule can be about beside pieces, from `EMPTY` on.
pub(super) const SUBJECTS: [&str; 6] = ["empty", "cell", "row", "column", "region", "board"];

#[derive(Clone, Debug)]
pub struct PieceName {
    pub name: String,
    pub symbol: u8,
    pub icon: Option<String>,
    pub plural: Option<String>,
    /// The share of the cells that the generator aims to give it.
    pub density: Option<f64>,
    /// For a mark.
    pub shape: Shape,
    layer: Layer,
}

/// The layers of puzzle text. A symbol is needed only once in each.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Layer {
    Cells,
    Terrain,
    Marks,
}

impl PieceName {
    fn new(name: &str, symbol: u8, layer: Layer) -> Self {
        let (name, shape) = (name.to_owned(), Shape::Symbol);
        Self { name, symbol, icon: None, plural: None, density: None, shape, layer }
    }

    pub(super) fn has_picture(&self) -> bool {
        self.icon.as_deref().and_then(picture_in).is_some()
    }

    /// A name for a subject that is no piece, so that sentences can treat it as one.
    pub(super) fn of_subject(subject: Piece, layout: &Layout) -> &'static Self {
        static NAMES: LazyLock<Vec<PieceName>> = LazyLock::new(|| {
            let layer = |name| if name == "empty" { Layer::Terrain } else { Layer::Cells };
            SUBJECTS
                .into_iter()
                .chain(["box"])
                .map(|name| PieceName::new(name, b'.', layer(name)))
                .collect()
        });
        let is_box = subject == REGION && layout.box_shape().is_some();
        &NAMES[if is_box { SUBJECTS.len() } else { subject - EMPTY }]
    }

    /// Terrain is counted by the cell: "a water" is no English. Nor is "a same".
    pub fn spoken(&self) -> String {
        let words = self.name.replace('_', " ");
        match (self.layer, self.shape) {
            (Layer::Cells, _) | (_, Shape::Bar) => words,
            (Layer::Terrain, _) => words + " cell",
            (_, Shape::Equals) => "= sign".into(),
            (_, Shape::Cross) => "× sign".into(),
            (_, Shape::Symbol) => format!("“{words}” mark"),
        }
    }

    /// Whether it ends in a number or a letter that tells it from its like, as "owl 2" does.
    pub(crate) fn is_labelled(&self) -> bool {
        let is_label = |last: &str| last.chars().count() == 1 || last.parse::<u32>().is_ok();
        let last = self.name.rsplit_once(['_', ' ', '-']).map(|(_, last)| last);
        self.layer == Layer::Cells && last.is_some_and(is_label)
    }
}

/// Where each class of piece ends.
#[derive(Clone, Copy, Debug)]
pub struct Cast([Piece; 4]);

impl Cast {
    #[inline]
    pub fn entities(self) -> Range<Piece> {
        0..self.0[0]
    }

    #[inline]
    pub fn clues(self) -> Range<Piece> {
        self.0[0]..self.0[1]
    }

    #[inline]
    pub fn terrain(self) -> Range<Piece> {
        self.0[1]..self.0[2]
    }

    #[inline]
    pub fn marks(self) -> Range<Piece> {
        self.0[2]..self.0[3]
    }

    /// A board keeps a mark in two layers, by the cell to its left or above it. First come those of the
    /// marks between cells side by side, and then those between cells one above the other.
    #[inline]
    pub fn edges(self) -> Range<Piece> {
        self.0[2]..2 * self.0[3] - self.0[2]
    }

    #[inline]
    pub fn layers_of(self, mark: Piece) -> [Piece; 2] {
        [mark, mark + self.marks().len()]
    }

    /// The piece that a layer of a board holds.
    #[inline]
    pub fn piece_in(self, layer: Piece) -> Piece {
        layer - if (self.0[3]..self.edges().end).contains(&layer) { self.marks().len() } else { 0 }
    }

    /// The layers of clues, terrain and marks: what the player never places.
    #[inline]
    pub fn drawn(self) -> Range<Piece> {
        self.0[0]..self.edges().end
    }

    /// Entities and clues: what fills its cell.
    #[inline]
    pub fn standing(self) -> Range<Piece> {
        0..self.0[1]
    }

    /// A number for each piece, which only those share that may play the same role: those of one table
    /// of the file, and of one quota. It rises from table to table.
    pub(crate) fn classes(self, per_unit: &PerUnit) -> Vec<usize> {
        let quota = |piece: Piece| match per_unit {
            PerUnit::ByEntity(quotas) => quotas.get(piece).copied().flatten().unwrap_or(0),
            _ => 0,
        };
        let table = |piece| self.0.partition_point(|&end| end <= piece);
        (0..self.0[3]).map(|piece| table(piece) * MAX_PIECES + quota(piece) as usize).collect()
    }
}

pub(super) fn check_name(node: &Node, name: &str) -> Result<()> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(node.error(format!("a name must have 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(())
}

fn picture_in(icon: &str) -> Option<&str> {
    PICTURES.iter().find_map(|start| icon.strip_prefix(start))
}

fn check_icon(node: &Node, icon: &str) -> Result<()> {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    match picture_in(icon) {
        Some(data) if data.bytes().all(is_base64) => Ok(()),
        Some(_) => Err(node.error("this picture is damaged: it is not in Base64")),
        None => check_name(node, icon),
    }
}

pub(super) fn read_pieces(root: &Table, layout: &Layout) -> Result<(Vec<PieceName>, Cast)> {
    let entities = root.require("entities")?;
    if let Some(cause) = layout.lacks_room(layout.side, entities.entries()?.len()) {
        return Err(entities.error(cause));
    }
    let (mut pieces, mut ends) = (Vec::new(), [0; 4]);
    let tables = ["entities", "clues", "terrain", "marks"];
    let layers = [Layer::Cells, Layer::Cells, Layer::Terrain, Layer::Marks];
    for ((key, layer), end) in tables.into_iter().zip(layers).zip(&mut ends) {
        for (name, node) in root.read(key, Node::entries)?.unwrap_or_default() {
            pieces.push(read_piece(name, &node, layer, &pieces)?);
        }
        *end = pieces.len();
    }
    let cast = Cast(ends);
    root.read("icons", |node| {
        read_by_piece(node, &mut pieces, check_icon, |piece| &mut piece.icon)
    })?;
    root.read("plurals", |node| {
        read_by_piece(node, &mut pieces, check_name, |piece| &mut piece.plural)
    })?;
    root.read("density", |node| read_densities(node, &mut pieces, cast, layout))?;
    Ok((pieces, cast))
}

fn read_piece(name: &str, node: &Node, layer: Layer, known: &[PieceName]) -> Result<PieceName> {
    check_name(node, name)?;
    let text = node.text()?;
    let symbol = match text.as_bytes() {
        b"x" | b"X" if layer != Layer::Marks => {
            return Err(node.error("the symbol \"x\" is kept for empty marks"));
        }
        &[symbol] if symbol.is_ascii_alphanumeric() => symbol,
        _ => return Err(node.error(format!("a symbol is one ASCII letter or digit, not {text:?}"))),
    };
    if known.iter().any(|piece| piece.name == name) {
        let taken_by = ["an entity", "an entity or a clue", "an entity, a clue or terrain"];
        return Err(node.error(format!("this name is already {}", taken_by[layer as usize])));
    }
    let mut in_layer = known.iter().filter(|piece| piece.layer == layer);
    if let Some(other) = in_layer.find(|piece| piece.symbol.eq_ignore_ascii_case(&symbol)) {
        let cause = format!("{:?} already has the symbol {text:?} (case is ignored)", other.name);
        return Err(node.error(cause));
    }
    let room = |layer| if layer == Layer::Marks { 2 } else { 1 };
    if known.iter().map(|piece| room(piece.layer)).sum::<usize>() + room(layer) > MAX_PIECES {
        let marks = if layer == Layer::Marks { ", where a mark counts as two" } else { "" };
        let cause = format!("at most {MAX_PIECES} entities, clues and terrains in all{marks}");
        return Err(node.error(cause));
    }
    Ok(PieceName::new(name, symbol, layer))
}

fn read_densities(
    node: &Node,
    pieces: &mut [PieceName],
    cast: Cast,
    layout: &Layout,
) -> Result<()> {
    let table = node.table(&pieces.iter().map(|piece| &piece.name).collect::<Vec<_>>())?;
    let entities = cast.entities().len();
    let mut total = layout.per_unit.load(entities, layout.side) as f64 / layout.side as f64;
    for (index, piece) in pieces.iter_mut().enumerate() {
        let Some(node) = table.get(&piece.name) else { continue };
        let is_free =
            index < entities && layout.per_unit.of(index, entities, layout.side).is_none();
        if !is_free && !cast.clues().contains(&index) {
            return Err(
                node.error("a density is for a clue, or an entity whose per_unit is \"any\"")
            );
        }
        piece.density = Some(node.number(0.0..=MOST_DENSITY)?);
        total += piece.density.unwrap_or_default();
        if total > 1.0 + 1e-9 {
            return Err(
                node.error("the densities and per_unit ask for more cells than the board has")
            );
        }
    }
    Ok(())
}

fn read_by_piece(
    node: &Node,
    pieces: &mut [PieceName],
    check: fn(&Node, &str) -> Result<()>,
    field: fn(&mut PieceName) -> &mut Option<String>,
) -> Result<()> {
    let table = node.table(&pieces.iter().map(|piece| &piece.name).collect::<Vec<_>>())?;
    for piece in pieces {
        let text = table.read(&piece.name, |node| check(node, node.text()?).and(node.text()))?;
        *field(piece) = text.map(str::to_owned);
    }
    Ok(())
}
