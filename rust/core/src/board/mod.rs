//! Boards: which piece stands where.

mod cells;
mod grid;
pub(crate) mod lanes;

pub use cells::{Cell, CellMap, Cells, MAX_CELLS, MAX_SIDE};
pub use grid::{Grid, Offset, Unit, UnitKind};

/// One for each ASCII letter and digit but `x`.
pub const MAX_PIECES: usize = 35;

/// A piece's place in its rule set: entities first, then clues, each in the rule file's order.
pub type Piece = usize;

/// A set of pieces, or of other small indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct IndexSet(pub u64);

impl IndexSet {
    pub fn of(index: usize) -> Self {
        Self(1 << index)
    }

    #[inline]
    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let index = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                index
            })
        })
    }

    /// The one member of a set that has exactly one.
    #[inline]
    pub fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for IndexSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(indices.into_iter().fold(0, |set, index| set | 1 << index))
    }
}

/// A puzzle, a player's position or a solution.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Board {
    pieces: [Cells; MAX_PIECES],
    filled: Cells,
    /// The cells marked empty.
    pub marked: Cells,
}

impl Board {
    pub const BLANK: Self =
        Self { pieces: [Cells::NONE; MAX_PIECES], filled: Cells::NONE, marked: Cells::NONE };

    #[inline]
    pub fn cells_of(&self, piece: Piece) -> Cells {
        self.pieces[piece]
    }

    #[inline]
    pub fn cells_of_any(&self, pieces: IndexSet) -> Cells {
        pieces.iter().map(|piece| self.pieces[piece]).collect()
    }

    /// The cells that hold a piece.
    #[inline]
    pub fn filled(&self) -> Cells {
        self.filled
    }

    pub fn piece_at(&self, cell: Cell) -> Option<Piece> {
        self.pieces.iter().position(|cells| cells.contains(cell))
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

    /// This board with its entities placed and no empty marks.
    pub(crate) fn solved_with(&self, entities: &[Cells]) -> Self {
        let mut solution = Self { marked: Cells::NONE, ..*self };
        for (entity, &cells) in entities.iter().enumerate() {
            solution.put(entity, cells);
        }
        solution
    }
}
