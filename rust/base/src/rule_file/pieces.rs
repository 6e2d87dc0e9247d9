//! The entities, clues and terrain of a rule file.

use std::ops::Range;

use super::Layout;
use super::node::{Node, Result, Table};
use crate::indices::{MAX_PIECES, Piece};

const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug)]
pub struct PieceName {
    pub name: String,
    pub symbol: u8,
    pub icon: Option<String>,
    pub plural: Option<String>,
    pub is_terrain: bool,
}

impl PieceName {
    /// Terrain is counted by the cell: "a water" is no English.
    pub fn spoken(&self) -> String {
        self.name.replace('_', " ") + if self.is_terrain { " cell" } else { "" }
    }
}

/// Where each class of piece ends.
#[derive(Clone, Copy, Debug)]
pub struct Cast([Piece; 3]);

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

    /// Clues and terrain: what the player never places.
    #[inline]
    pub fn drawn(self) -> Range<Piece> {
        self.0[0]..self.0[2]
    }

    /// Entities and clues: what fills its cell.
    #[inline]
    pub fn standing(self) -> Range<Piece> {
        0..self.0[1]
    }

    /// For each piece: 0 for an entity, 1 for a clue and 2 for terrain.
    pub(crate) fn classes(self) -> Vec<usize> {
        (0..self.0[2]).map(|piece| self.0.partition_point(|&end| end <= piece)).collect()
    }
}

pub(super) fn check_name(node: &Node, name: &str) -> Result<()> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(node.error(format!("a name must have 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(())
}

pub(super) fn read_pieces(root: &Table, layout: &Layout) -> Result<(Vec<PieceName>, Cast)> {
    let entities = root.require("entities")?;
    if let Some(cause) = layout.lacks_room(layout.side, entities.entries()?.len()) {
        return Err(entities.error(cause));
    }
    let (mut pieces, mut ends) = (Vec::new(), [0; 3]);
    for (key, end) in ["entities", "clues", "terrain"].into_iter().zip(&mut ends) {
        for (name, node) in root.read(key, Node::entries)?.unwrap_or_default() {
            pieces.push(read_piece(name, &node, key == "terrain", &pieces)?);
        }
        *end = pieces.len();
    }
    root.read("icons", |node| read_by_piece(node, &mut pieces, |piece| &mut piece.icon))?;
    root.read("plurals", |node| read_by_piece(node, &mut pieces, |piece| &mut piece.plural))?;
    Ok((pieces, Cast(ends)))
}

fn read_piece(name: &str, node: &Node, is_terrain: bool, known: &[PieceName]) -> Result<PieceName> {
    check_name(node, name)?;
    let text = node.text()?;
    let symbol = match text.as_bytes() {
        b"x" | b"X" => return Err(node.error("the symbol \"x\" is kept for empty marks")),
        &[symbol] if symbol.is_ascii_alphanumeric() => symbol,
        _ => return Err(node.error(format!("a symbol is one ASCII letter or digit, not {text:?}"))),
    };
    if known.iter().any(|piece| piece.name == name) {
        let taken_by = if is_terrain { "an entity or a clue" } else { "an entity" };
        return Err(node.error(format!("this name is already {taken_by}")));
    }
    // Terrain has a layer of its own in puzzle text.
    let mut in_layer = known.iter().filter(|piece| piece.is_terrain == is_terrain);
    if let Some(other) = in_layer.find(|piece| piece.symbol.eq_ignore_ascii_case(&symbol)) {
        let cause = format!("{:?} already has the symbol {text:?} (case is ignored)", other.name);
        return Err(node.error(cause));
    }
    if known.len() == MAX_PIECES {
        return Err(node.error(format!("at most {MAX_PIECES} entities, clues and terrains in all")));
    }
    Ok(PieceName { name: name.to_owned(), symbol, icon: None, plural: None, is_terrain })
}

fn read_by_piece(
    node: &Node,
    pieces: &mut [PieceName],
    field: fn(&mut PieceName) -> &mut Option<String>,
) -> Result<()> {
    let table = node.table(&pieces.iter().map(|piece| &piece.name).collect::<Vec<_>>())?;
    for piece in pieces {
        let text =
            table.read(&piece.name, |node| check_name(node, node.text()?).and(node.text()))?;
        *field(piece) = text.map(str::to_owned);
    }
    Ok(())
}
