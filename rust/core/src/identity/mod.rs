//! Symmetries, canonical forms and ids. An id never changes; `docs/formats.md` specifies it.

mod labelling;

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::board::{Board, Cell, Cells, Grid, IndexSet, MAX_CELLS, MAX_PIECES, Offset, Piece};
use labelling::{Labeller, Labels, TooSymmetric, relabel, twins};

/// In a form, a cell is 0 when open, 1 when marked empty, and otherwise this plus its piece's label.
const FIRST_PIECE: u8 = 2;
const MARKED: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct PuzzleId(pub u128);

impl PuzzleId {
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('p').filter(|digits| digits.len() == 32)?;
        u128::from_str_radix(digits, 16).ok().map(Self)
    }
}

impl fmt::Display for PuzzleId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "p{:032x}", self.0)
    }
}

/// What one piece must see. `at_most == Some(0)` has one piece in `sees`, and a mirror relation.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) struct Relation {
    pub each: Piece,
    pub sees: IndexSet,
    pub offsets: Vec<Offset>,
    pub at_least: u32,
    pub at_most: Option<u32>,
}

/// A turn or mirror: an optional transposition, then optional flips.
#[derive(Clone, Copy)]
struct Turn(u8);

impl Turn {
    fn apply(self, (rows, columns): Offset, flip_about: i8) -> Offset {
        let (rows, columns) = if self.0 & 4 == 0 { (rows, columns) } else { (columns, rows) };
        let flip = |bit: u8, value: i8| if self.0 & bit == 0 { value } else { flip_about - value };
        (flip(2, rows), flip(1, columns))
    }

    fn of_relations(self, relations: &[Relation]) -> Vec<Relation> {
        let mut turned = relations.to_vec();
        for Relation { offsets, .. } in &mut turned {
            offsets.iter_mut().for_each(|offset| *offset = self.apply(*offset, 0));
            offsets.sort_unstable();
        }
        turned
    }

    /// For each cell of the turned board, the number of the cell that lands there.
    fn sources(self, grid: &Grid) -> Vec<u8> {
        let mut sources = vec![0; grid.cells.len()];
        for &cell in &grid.cells {
            let (row, column) =
                self.apply((cell.row() as i8, cell.column() as i8), grid.side as i8 - 1);
            sources[row as usize * grid.side + column as usize] = grid.number[cell];
        }
        sources
    }
}

/// A turn and a numbering of the pieces that map the rules onto their canonical form.
#[derive(Clone, Debug)]
struct Symmetry {
    sources: Vec<u8>,
    /// For each piece, the labels of its twins; pieces take them in order of first appearance.
    labels: Vec<IndexSet>,
}

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    symmetries: Vec<Symmetry>,
    /// For each label, a piece that plays that role.
    pieces: Vec<Piece>,
    rules_hash: Sha256,
}

impl Identity {
    pub fn new(
        grid: &Grid,
        entities: usize,
        pieces: usize,
        relations: &[Relation],
    ) -> Result<Self, TooSymmetric> {
        let twins = twins(relations, entities, pieces);
        let mut labeller = Labeller::new(entities, &twins);
        let base: Labels = labeller
            .candidates(relations)?
            .into_iter()
            .min_by_key(|labels| relabel(relations, labels))
            .expect("the search ends in at least one numbering");
        let canonical = relabel(relations, &base);
        let turns = if grid.box_rows == grid.box_columns { 8 } else { 4 };
        let mut symmetries = Vec::new();
        for turn in (0..turns).map(Turn) {
            let turned = turn.of_relations(relations);
            for labels in labeller.candidates(&turned)? {
                if relabel(&turned, &labels) == canonical {
                    let labels =
                        twins.iter().map(|class| class.iter().map(|piece| labels[piece]).collect());
                    symmetries
                        .push(Symmetry { sources: turn.sources(grid), labels: labels.collect() });
                }
            }
        }
        let mut by_label: Vec<Piece> = (0..pieces).collect();
        by_label.sort_by_key(|&piece| base[piece]);
        let rules_hash = Sha256::new_with_prefix(describe(grid, entities, pieces, &canonical));
        Ok(Self { symmetries, pieces: by_label, rules_hash })
    }

    pub fn pieces_by_label(&self) -> &[Piece] {
        &self.pieces
    }

    /// The identity of the same rules with their pieces in the order of their labels.
    pub fn relabelled(&self) -> Self {
        let mut relabelled = self.clone();
        for Symmetry { labels, .. } in &mut relabelled.symmetries {
            *labels = self.pieces.iter().map(|&piece| labels[piece]).collect();
        }
        relabelled.pieces.sort_unstable();
        relabelled
    }
}

/// The normalised rules as they are hashed.
fn describe(grid: &Grid, entities: usize, pieces: usize, relations: &[Relation]) -> String {
    let (rows, columns, clues) = (grid.box_rows, grid.box_columns, pieces - entities);
    let mut text = format!("pawdoku {rows}x{columns} {entities} {clues}\n");
    for Relation { each, sees, offsets, at_least, at_most } in relations {
        let at_most = at_most.map_or("*".to_owned(), |most| most.to_string());
        let _ = write!(text, "{each} {} {at_least} {at_most}", sees.0);
        for (rows, columns) in offsets {
            let _ = write!(text, " {rows},{columns}");
        }
        text.push('\n');
    }
    text.push('\n');
    text
}

fn first_128_bits(hash: Sha256) -> u128 {
    hash.finalize()[..16].iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

/// Hands out labels to pieces as they first appear.
struct Numbering<'a> {
    symmetry: &'a Symmetry,
    /// By a cell's content; 0 for a piece that has not appeared.
    codes: [u8; 64],
    used: u64,
}

impl<'a> Numbering<'a> {
    fn new(symmetry: &'a Symmetry) -> Self {
        let mut codes = [0; 64];
        codes[usize::from(MARKED)] = MARKED;
        Self { symmetry, codes, used: 0 }
    }

    #[inline]
    fn code(&mut self, content: u8) -> u8 {
        let code = &mut self.codes[usize::from(content) % 64];
        if *code < content.min(1) {
            let free = self.symmetry.labels[usize::from(content - FIRST_PIECE)].0 & !self.used;
            self.used |= 1 << free.trailing_zeros();
            *code = FIRST_PIECE + free.trailing_zeros() as u8;
        }
        *code
    }
}

/// A board's least image under the symmetries of its rules.
pub struct Canonical<'a> {
    identity: &'a Identity,
    grid: &'a Grid,
    symmetry: &'a Symmetry,
    contents: [u8; MAX_CELLS],
    form: [u8; MAX_CELLS],
}

impl Identity {
    /// Each cell's content, with pieces numbered as in this rule set.
    fn contents(&self, grid: &Grid, board: &Board) -> [u8; MAX_CELLS] {
        let mut contents = [0; MAX_CELLS];
        let layers = (0..self.pieces.len()).map(|piece| board.cells_of(piece));
        for (cells, content) in [board.marked].into_iter().chain(layers).zip(MARKED..) {
            cells.into_iter().for_each(|cell| contents[usize::from(grid.number[cell])] = content);
        }
        contents
    }

    /// The board's form under each symmetry, one after another, for comparing boards cell by cell.
    pub fn images(&self, grid: &Grid, board: &Board) -> Vec<u8> {
        let contents = &self.contents(grid, board);
        let images = self.symmetries.iter().flat_map(|symmetry| {
            let mut numbering = Numbering::new(symmetry);
            symmetry
                .sources
                .iter()
                .map(move |&source| numbering.code(contents[usize::from(source)]))
        });
        images.collect()
    }

    pub fn canonical<'a>(&'a self, grid: &'a Grid, board: &Board) -> Canonical<'a> {
        let (contents, symmetries) = (self.contents(grid, board), &self.symmetries);
        let mut least = Canonical {
            identity: self,
            grid,
            symmetry: &symmetries[0],
            contents,
            form: [u8::MAX; MAX_CELLS],
        };
        for symmetry in symmetries {
            let mut numbering = Numbering::new(symmetry);
            let mut image = symmetry
                .sources
                .iter()
                .map(|&source| numbering.code(contents[usize::from(source)]));
            let differs = image.by_ref().enumerate().find(|&(i, code)| code != least.form[i]);
            if let Some((i, code)) = differs.filter(|&(i, code)| code < least.form[i]) {
                least.form[i] = code;
                least.form[i + 1..].iter_mut().zip(image).for_each(|(slot, code)| *slot = code);
                least.symmetry = symmetry;
            }
        }
        least
    }

    /// Equal for two rule sets exactly when they give their puzzles the same ids.
    pub fn fingerprint(&self) -> String {
        format!("r{:032x}", first_128_bits(self.rules_hash.clone()))
    }
}

impl Canonical<'_> {
    pub fn id(&self) -> PuzzleId {
        let form = &self.form[..self.grid.cells.len()];
        PuzzleId(first_128_bits(self.identity.rules_hash.clone().chain_update(form)))
    }

    /// The canonical form as a board, with each piece numbered by its label.
    pub fn board(&self) -> Board {
        let mut board = Board::BLANK;
        for (&cell, &code) in self.grid.cells.iter().zip(&self.form) {
            match code {
                0 => {}
                MARKED => board.marked |= Cells::of(cell),
                _ => board.put(usize::from(code - FIRST_PIECE), Cells::of(cell)),
            }
        }
        board
    }

    /// Another board, such as the solution, turned and relabelled in the same way.
    pub(crate) fn image_of(&self, other: &Board) -> Board {
        let mut image = Board::BLANK;
        for (piece, &original) in
            self.original_pieces()[..self.identity.pieces.len()].iter().enumerate()
        {
            let cells = self.grid.cells.iter().copied();
            image.put(
                piece,
                cells
                    .filter(|&cell| other.cells_of(original).contains(self.original_cell(cell)))
                    .collect(),
            );
        }
        image
    }

    /// Where a cell of [`Self::board`] lies on the original board.
    pub(crate) fn original_cell(&self, cell: Cell) -> Cell {
        let grid = self.grid;
        grid.cells[usize::from(self.symmetry.sources[usize::from(grid.number[cell])])]
    }

    pub(crate) fn original_offset(&self, (rows, columns): Offset) -> Offset {
        let [origin, down, right] =
            [(0, 0), (1, 0), (0, 1)].map(|(row, column)| self.original_cell(Cell::at(row, column)));
        let along = |line: fn(Cell) -> usize| {
            let [origin, down, right] = [origin, down, right].map(|cell| line(cell) as i8);
            rows * (down - origin) + columns * (right - origin)
        };
        (along(Cell::row), along(Cell::column))
    }

    /// For each piece of [`Self::board`], the piece that it is on the original board.
    pub(crate) fn original_pieces(&self) -> [Piece; MAX_PIECES] {
        let mut numbering = Numbering::new(self.symmetry);
        for &source in &self.symmetry.sources {
            numbering.code(self.contents[usize::from(source)]);
        }
        let mut originals = [0; MAX_PIECES];
        for piece in 0..self.identity.pieces.len() {
            let label = numbering.code(FIRST_PIECE + piece as u8) - FIRST_PIECE;
            originals[usize::from(label)] = piece;
        }
        originals
    }
}
