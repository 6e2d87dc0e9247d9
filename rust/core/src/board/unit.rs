//! Units: the rows, columns, boxes and other sets of cells that a board is divided into.

use std::fmt;

use pawdoku_base::indices::{COLUMN, REGION, ROW};

use super::{MAX_SIDE, PLAIN, Piece};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnitKind {
    Box,
    Row,
    Column,
    /// One of a puzzle's own, in place of a box.
    Region,
    Diagonal,
    /// An extra unit that the rule file lists cell by cell.
    Group,
}

impl UnitKind {
    const ALL: [Self; 6] =
        [Self::Box, Self::Row, Self::Column, Self::Region, Self::Diagonal, Self::Group];

    pub fn name(self) -> &'static str {
        ["box", "row", "column", "region", "diagonal", "group"][self as usize]
    }

    #[inline]
    pub fn is_line(self) -> bool {
        matches!(self, Self::Row | Self::Column | Self::Diagonal)
    }
}

/// Units that share no cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Span {
    /// The boxes, or a puzzle's own regions.
    Areas,
    Rows,
    Columns,
    Extra(Unit),
}

impl Span {
    /// For rows and columns: whether it is the columns.
    #[inline(always)]
    pub fn as_columns(self) -> Option<bool> {
        matches!(self, Self::Rows | Self::Columns).then_some(self == Self::Columns)
    }

    /// The units that a rule's subject names, if any.
    pub fn of(subject: Piece) -> Option<Self> {
        match subject {
            ROW => Some(Self::Rows),
            COLUMN => Some(Self::Columns),
            REGION => Some(Self::Areas),
            _ => None,
        }
    }

    pub fn is_of_lines(self) -> bool {
        match self {
            Self::Extra(unit) => unit.kind().is_line(),
            _ => self != Self::Areas,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Unit(u8);

impl Unit {
    /// The length of a table indexed by [`Unit::slot`].
    pub const SLOTS: usize = if PLAIN { 32 } else { UnitKind::ALL.len() * MAX_SIDE };

    #[inline]
    pub const fn new(kind: UnitKind, index: usize) -> Self {
        Self((kind as usize * MAX_SIDE + index) as u8)
    }

    #[inline]
    pub const fn at(slot: usize) -> Self {
        Self(slot as u8)
    }

    #[inline]
    pub fn kind(self) -> UnitKind {
        UnitKind::ALL[usize::from(self.0) / MAX_SIDE]
    }

    /// Its place among the units of its kind, from 0. Boxes and regions count by their first cells.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_SIDE
    }

    /// A region's name in puzzle text and in pictures.
    pub fn letter(self) -> &'static str {
        &"ABCDEFGHIJKLMNOP"[self.index()..=self.index()]
    }

    #[inline]
    pub fn slot(self) -> usize {
        if PLAIN { usize::from(self.0) % Self::SLOTS } else { self.0.into() }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            UnitKind::Region => write!(out, "region {}", self.letter()),
            UnitKind::Diagonal => {
                write!(out, "the {} diagonal", ["falling", "rising"][self.index()])
            }
            kind => write!(out, "{} {}", kind.name(), self.index() + 1),
        }
    }
}
