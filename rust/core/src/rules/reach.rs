//! A rule's reach, compiled into masks. Rays that clues block are cast on the board at hand.

use pawdoku_base::rule_file::{HERE, KING, ORTHOGONAL};

use crate::board::vector::Shifts;
use crate::board::{Board, Cell, CellMap, Cells, Grid, IndexSet, Offset};

/// The common reaches spread a whole set with a few shifts.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Orthogonal,
    King,
    /// To the edge, by one of the ways.
    Ray(usize),
    Other,
    Blocked,
}

#[derive(Clone, Debug)]
pub(crate) struct Reach {
    shape: Shape,
    pub all: Cells,
    pub blocked_by: IndexSet,
    /// The ways that it looks, as places in `ORTHOGONAL`; `3 - way` is the way back.
    ways: IndexSet,
    forward: Box<CellMap<Cells>>,
    backward: Box<CellMap<Cells>>,
    shifts: Shifts,
    /// Whether it takes in all eight cells around.
    pub covers_king: bool,
    pub covers_here: bool,
}

impl Reach {
    /// `offsets` must be sorted and distinct.
    pub fn new(grid: &Grid, offsets: &[Offset], blocked_by: IndexSet) -> Self {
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
        let ways: IndexSet = (0..4).filter(|&way| offsets.contains(&ORTHOGONAL[way])).collect();
        let is_ray = |&way: &usize| {
            grid.all.into_iter().all(|cell| forward[cell] == Cells::of(cell).beyond(way) & grid.all)
        };
        let shape = match offsets {
            _ if !blocked_by.is_empty() => Shape::Blocked,
            _ if offsets == ORTHOGONAL => Shape::Orthogonal,
            _ if offsets == KING => Shape::King,
            _ => ways.only().filter(is_ray).map_or(Shape::Other, Shape::Ray),
        };
        Self {
            shape,
            all: grid.all,
            blocked_by,
            ways,
            forward,
            backward,
            shifts,
            covers_king: KING.iter().all(|offset| offsets.contains(offset)),
            covers_here: offsets.contains(&HERE),
        }
    }

    #[inline]
    pub fn is_blocked(&self) -> bool {
        matches!(self.shape, Shape::Blocked)
    }

    /// The cells seen from `cell`.
    #[inline]
    pub fn around(&self, cell: Cell, board: &Board) -> Cells {
        if self.is_blocked() {
            self.cast(Cells::of(cell), false, board)
        } else {
            self.forward[cell]
        }
    }

    /// The cells that see `cell`.
    #[inline]
    pub fn around_back(&self, cell: Cell, board: &Board) -> Cells {
        if self.is_blocked() {
            self.cast(Cells::of(cell), true, board)
        } else {
            self.backward[cell]
        }
    }

    /// The cells seen from any of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seen_from(&self, cells: Cells, board: &Board) -> Cells {
        self.spread(cells, false, board)
    }

    /// The cells that see any of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing(&self, cells: Cells, board: &Board) -> Cells {
        self.spread(cells, true, board)
    }

    /// Where one more blocker would hide one of `targets` from `cell`.
    pub fn between(&self, cell: Cell, targets: Cells, board: &Board) -> Cells {
        let walls = board.cells_of_any(self.blocked_by);
        let on_the_way = |way: usize| {
            let ray = self.ray(Cells::of(cell), way, walls);
            ray & self.ray(ray & targets, 3 - way, walls)
        };
        self.ways.iter().map(on_the_way).collect()
    }

    #[inline(never)]
    fn cast(&self, cells: Cells, backwards: bool, board: &Board) -> Cells {
        let walls = board.cells_of_any(self.blocked_by);
        let ways = self.ways.iter().map(|way| if backwards { 3 - way } else { way });
        ways.map(|way| self.ray(cells, way, walls)).collect()
    }

    /// From each of `cells` up to the first of `walls`, which it takes in.
    fn ray(&self, cells: Cells, way: usize, walls: Cells) -> Cells {
        let (mut seen, mut front) = (Cells::NONE, cells);
        while front.any() {
            let moved = match way {
                0 => front.each_end().1,
                1 => front.each_side().1,
                2 => front.each_side().0,
                _ => front.each_end().0,
            };
            front = (moved & self.all) - seen;
            seen |= front;
            front -= walls;
        }
        seen
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn spread(&self, cells: Cells, backwards: bool, board: &Board) -> Cells {
        match self.shape {
            Shape::Orthogonal => cells.neighbours() & self.all,
            Shape::King => (cells.beside() | (cells | cells.beside()).above_or_below()) & self.all,
            Shape::Ray(way) => cells.beyond(if backwards { 3 - way } else { way }) & self.all,
            Shape::Other => self.spread_cell_by_cell(cells, backwards),
            Shape::Blocked => self.cast(cells, backwards, board),
        }
    }

    #[inline(never)]
    fn spread_cell_by_cell(&self, cells: Cells, backwards: bool) -> Cells {
        let table = if backwards { &self.backward } else { &self.forward };
        cells.into_iter().map(|cell| table[cell]).collect()
    }

    /// The cells that see `count` or more of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing_at_least(&self, count: u32, cells: Cells, board: &Board) -> Cells {
        if count == 1 { self.seeing(cells, board) } else { self.tally(count, cells, board) }
    }

    #[inline(never)]
    fn tally(&self, count: u32, cells: Cells, board: &Board) -> Cells {
        match count {
            0 => self.all,
            _ if self.is_blocked() => self.count_cell_by_cell(count, cells, board),
            2 if matches!(self.shape, Shape::King) => {
                let ((left, right), (up, down)) = (cells.each_side(), cells.each_end());
                let (above, below) = (up.each_side(), down.each_side());
                let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
                for moved in [left, right, up, down, above.0, above.1, below.0, below.1] {
                    (once, twice) = (once | moved, twice | once & moved);
                }
                twice & self.all
            }
            2 => self.shifts.tally::<2>(2, cells),
            3 | 4 => self.shifts.tally::<4>(count, cells),
            _ => self.count_cell_by_cell(count, cells, board),
        }
    }

    fn count_cell_by_cell(&self, count: u32, cells: Cells, board: &Board) -> Cells {
        let near = self.seeing(cells, board).into_iter();
        near.filter(|&cell| (self.around(cell, board) & cells).len() >= count).collect()
    }
}
