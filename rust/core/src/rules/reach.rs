//! A rule's reach, compiled into masks.

use crate::board::{Cell, CellMap, Cells, Grid, Offset};

const ORTHOGONAL: [Offset; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const KING: [Offset; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const DIAGONAL: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const KNIGHT: [Offset; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ReachName {
    Orthogonal,
    Diagonal,
    King,
    Knight,
    Up,
    Down,
    Left,
    Right,
}

impl ReachName {
    pub const ALL: [Self; 8] = {
        use ReachName::*;
        [Orthogonal, Diagonal, King, Knight, Up, Down, Left, Right]
    };

    pub fn name(self) -> &'static str {
        ["orthogonal", "diagonal", "king", "knight", "up", "down", "left", "right"][self as usize]
    }

    pub fn is_ray(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }

    /// In order.
    pub(super) fn offsets(self, side: usize) -> Vec<Offset> {
        let ray =
            |rows: i8, columns: i8| (1..side as i8).map(|n| (rows * n, columns * n)).collect();
        let mut offsets: Vec<Offset> = match self {
            Self::Orthogonal => ORTHOGONAL.into(),
            Self::Diagonal => DIAGONAL.into(),
            Self::King => KING.into(),
            Self::Knight => KNIGHT.into(),
            Self::Up => ray(-1, 0),
            Self::Down => ray(1, 0),
            Self::Left => ray(0, -1),
            Self::Right => ray(0, 1),
        };
        offsets.sort_unstable();
        offsets
    }
}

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
    /// For each offset: the rotation that moves a seen cell onto its watcher, and the cells for
    /// which that offset is on the board.
    rotations: Vec<(u32, u128)>,
}

impl Reach {
    /// `offsets` must be sorted and distinct.
    pub fn new(grid: &Grid, offsets: &[Offset]) -> Self {
        let mut forward = Box::new(CellMap::filled(Cells::NONE));
        let mut backward = forward.clone();
        let mut rotations = Vec::with_capacity(offsets.len());
        for &offset in offsets {
            let mut watchers = Cells::NONE;
            for &cell in &grid.cells {
                if let Some(seen) = grid.step(cell, offset) {
                    forward[cell] |= Cells::of(seen);
                    backward[seen] |= Cells::of(cell);
                    watchers |= Cells::of(cell);
                }
            }
            let distance = i32::from(offset.0) * 10 + i32::from(offset.1);
            rotations.push((distance.rem_euclid(128) as u32, watchers.packed()));
        }
        let shape = match offsets {
            _ if offsets == ORTHOGONAL => Shape::Orthogonal,
            _ if offsets == KING => Shape::King,
            _ => Shape::Other,
        };
        Self { shape, board: grid.all, forward, backward, rotations }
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
            Shape::Orthogonal => (cells.beside() | cells.above_or_below()) & self.board,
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
            2 => self.tally::<2>(2, cells),
            3 | 4 => self.tally::<4>(count, cells),
            _ => self.count_cell_by_cell(count, cells),
        }
    }

    /// Counts for all cells at once, in unary: `levels[n]` holds those that see more than `n`.
    fn tally<const LEVELS: usize>(&self, count: u32, cells: Cells) -> Cells {
        let packed = cells.packed();
        let mut levels = [0; LEVELS];
        for &(rotation, watchers) in &self.rotations {
            let hit = packed.rotate_right(rotation) & watchers;
            for level in (1..LEVELS).rev() {
                levels[level] |= levels[level - 1] & hit;
            }
            levels[0] |= hit;
        }
        Cells::from_packed(levels[count as usize - 1])
    }

    fn count_cell_by_cell(&self, count: u32, cells: Cells) -> Cells {
        let near = self.seeing(cells).into_iter();
        near.filter(|&cell| (self.forward[cell] & cells).len() >= count).collect()
    }
}
