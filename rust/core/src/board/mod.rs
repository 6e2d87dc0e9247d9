//! Boards: which piece stands where.

mod cells;
mod grid;
mod lines;
mod numbers;
mod orbits;
mod unit;
#[cfg_attr(feature = "plain", path = "lanes/mod.rs")]
#[cfg_attr(not(feature = "plain"), path = "rows.rs")]
mod vector;

use std::sync::Arc;

use pawdoku_base::rule_file::Cast;

pub use cells::{Cell, CellMap, Cells};
pub use grid::Grid;
pub(crate) use lines::{LineCounts, PerLine};
pub(crate) use numbers::{LARGEST_NUMBER, NUMBER_LAYERS, number_layer, numbered_place};
pub(crate) use orbits::Orbits;
pub use pawdoku_base::indices::{IndexSet, MAX_PIECES, Offset, Piece};
pub(crate) use unit::Span;
pub use unit::{Unit, UnitKind};
pub use vector::MAX_SIDE;
pub(crate) use vector::{Bands, Shifts};

/// Whether this build takes plain boards only. It sizes tables and tells the compiler which kernels
/// the planner picks; no result depends on it.
pub(crate) const PLAIN: bool = cfg!(feature = "plain");
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// For each entity, some cells; `N` is the room for entities.
pub type Layers<const N: usize = MAX_SIDE> = [Cells; N];

/// The cells of some of the `layers`. Where those are few, masking them all is quicker than a loop.
#[inline(always)]
pub(crate) fn union_of<const N: usize>(layers: &Layers<N>, entities: IndexSet) -> Cells {
    match N {
        ..=2 => (0..N).map(|entity| layers[entity].only_if(entities.contains(entity))).collect(),
        _ => entities.iter().map(|entity| layers[entity]).collect(),
    }
}

/// A puzzle, a player's position or a solution.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Board {
    /// The layers: one for each piece, a second for each mark, and those of any numbers.
    pieces: [Cells; MAX_PIECES],
    filled: Cells,
    /// The cells marked empty.
    pub marked: Cells,
    values: Option<Arc<numbers::Values>>,
}

impl Board {
    pub const BLANK: Self = Self {
        pieces: [Cells::NONE; MAX_PIECES],
        filled: Cells::NONE,
        marked: Cells::NONE,
        values: None,
    };

    #[inline]
    pub fn cells_of(&self, piece: Piece) -> Cells {
        self.pieces[piece]
    }

    #[inline]
    pub fn cells_of_any(&self, pieces: IndexSet) -> Cells {
        pieces.iter().map(|piece| self.pieces[piece]).collect()
    }

    /// The cells that hold an entity or a clue.
    #[inline]
    pub fn filled(&self) -> Cells {
        self.filled
    }

    /// The cells that hold two of `pieces`, as rounds that contradict each other can leave them.
    pub(crate) fn held_twice(&self, pieces: IndexSet) -> Cells {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        for cells in pieces.iter().map(|piece| self.pieces[piece]) {
            (once, twice) = (once | cells, twice | once & cells);
        }
        twice
    }

    /// Never the terrain.
    pub fn piece_at(&self, cell: Cell) -> Option<Piece> {
        self.pieces.iter().position(|&cells| (cells & self.filled).contains(cell))
    }

    #[inline]
    pub fn put(&mut self, piece: Piece, cells: Cells) {
        self.pieces[piece] |= cells;
        self.filled |= cells;
    }

    #[inline]
    pub fn take(&mut self, piece: Piece, cells: Cells) {
        self.pieces[piece] -= cells;
        self.filled -= cells;
    }

    /// Gives `piece` just these cells, and fills none: for terrain, and for where a piece may yet go.
    #[inline]
    pub fn lay(&mut self, piece: Piece, cells: Cells) {
        self.pieces[piece] = cells;
    }

    /// Adds to any layer, and fills the cells if it is of a piece that does.
    #[inline]
    pub(crate) fn add(&mut self, cast: Cast, layer: Piece, cells: Cells) {
        self.pieces[layer] |= cells;
        self.filled |= cells.only_if(cast.standing().contains(&layer));
    }

    #[inline]
    pub(crate) fn remove(&mut self, cast: Cast, layer: Piece, cells: Cells) {
        self.pieces[layer] -= cells;
        self.filled -= cells.only_if(cast.standing().contains(&layer));
    }

    /// This board with its entities placed and no empty marks.
    pub(crate) fn solved_with(&self, entities: &[Cells]) -> Self {
        let mut solution = Self { marked: Cells::NONE, ..self.clone() };
        for (entity, &cells) in entities.iter().enumerate() {
            solution.put(entity, cells);
        }
        solution
    }
}
