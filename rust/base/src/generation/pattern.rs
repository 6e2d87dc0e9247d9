//! The symmetries that a board can be asked to have.

use crate::indices::Offset;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pattern {
    HalfTurn,
    QuarterTurn,
    /// Left to right.
    Mirror,
    /// About the falling diagonal.
    Diagonal,
}

impl Pattern {
    pub const ALL: [Self; 4] = [Self::HalfTurn, Self::QuarterTurn, Self::Mirror, Self::Diagonal];
    pub const NAMES: [&str; 4] = ["half-turn", "quarter-turn", "mirror", "diagonal"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// How often it is applied before every cell is back in its place.
    pub fn order(self) -> usize {
        if self == Self::QuarterTurn { 4 } else { 2 }
    }

    /// For a cell, `last` is the last row; for an offset, 0.
    pub fn apply(self, (row, column): Offset, last: i8) -> Offset {
        match self {
            Self::HalfTurn => (last - row, last - column),
            Self::QuarterTurn => (column, last - row),
            Self::Mirror => (row, last - column),
            Self::Diagonal => (column, row),
        }
    }
}
