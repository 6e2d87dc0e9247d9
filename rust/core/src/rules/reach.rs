//! A rule's reach, compiled into masks.

use pawdoku_base::rule_file::{KING, ORTHOGONAL};

use crate::board::vector::Shifts;
use crate::board::{Cell, CellMap, Cells, Grid, Offset};

/// The two common reaches spread a whole set with a few shifts.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Orthogonal,
    King,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Reach {
    shape: Shape,
    board: Cells,
    forward: Box<CellMap<Cells>>,
    backward: Box<CellMap<Cells>>,
    shifts: Shifts,
    /// Whether it takes in all eight cells around.
    pub covers_king: bool,
}

impl Reach {
    /// `offsets` must be sorted and distinct.
    pub fn new(grid: &Grid, offsets: &[Offset]) -> Self {
        let mut forward = Box::new(CellMap::filled(Cells::NONE));
        let mut backward = forward.clone();
        let mut shifts = Shifts::default();
        for &offset in offsets {
            let mut watchers = Cells::NONE;
            for &cell in &grid.cells {
                if let Some(seen) = grid.step(cell, offset) {
                    forward[cell] |= Cells::of(seen);
                    backward[seen] |= Cells::of(cell);
                    watchers |= Cells::of(cell);
                }
            }
            shifts.push(offset, watchers);
        }
        let shape = match offsets {
            _ if offsets == ORTHOGONAL => Shape::Orthogonal,
            _ if offsets == KING => Shape::King,
            _ => Shape::Other,
        };
        let covers_king = KING.iter().all(|offset| offsets.contains(offset));
        Self { shape, board: grid.all, forward, backward, shifts, covers_king }
    }

    /// The cells seen from `cell`.
    #[inline]
    pub fn around(&self, cell: Cell) -> Cells {
        self.forward[cell]
    }

    /// The cells that see `cell`.
    #[inline]
    pub fn around_back(&self, cell: Cell) -> Cells {
        self.backward[cell]
    }

    /// The cells seen from any of `cells`.
    #[inline]
    pub fn seen_from(&self, cells: Cells) -> Cells {
        self.spread(cells, &self.forward)
    }

    /// The cells that see any of `cells`.
    #[inline]
    pub fn seeing(&self, cells: Cells) -> Cells {
        self.spread(cells, &self.backward)
    }

    #[inline]
    fn spread(&self, cells: Cells, table: &CellMap<Cells>) -> Cells {
        match self.shape {
            Shape::Orthogonal => cells.neighbours() & self.board,
            Shape::King => {
                (cells.beside() | (cells | cells.beside()).above_or_below()) & self.board
            }
            Shape::Other => cells.into_iter().map(|cell| table[cell]).collect(),
        }
    }

    /// The cells that see `count` or more of `cells`; `count` is at least 1.
    #[inline]
    pub fn seeing_at_least(&self, count: u32, cells: Cells) -> Cells {
        match count {
            1 => self.seeing(cells),
            2 if matches!(self.shape, Shape::King) => {
                let ((left, right), (up, down)) = (cells.each_side(), cells.each_end());
                let (above, below) = (up.each_side(), down.each_side());
                let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
                for moved in [left, right, up, down, above.0, above.1, below.0, below.1] {
                    (once, twice) = (once | moved, twice | once & moved);
                }
                twice & self.board
            }
            2 => self.shifts.tally::<2>(2, cells),
            3 | 4 => self.shifts.tally::<4>(count, cells),
            _ => self.count_cell_by_cell(count, cells),
        }
    }

    fn count_cell_by_cell(&self, count: u32, cells: Cells) -> Cells {
        let near = self.seeing(cells).into_iter();
        near.filter(|&cell| (self.forward[cell] & cells).len() >= count).collect()
    }
}
