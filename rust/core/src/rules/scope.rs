//! The cells that each count of a family covers: a unit, or a reach around a piece.

use std::sync::{Arc, LazyLock};

use pawdoku_base::rule_file::{HERE, KING, ORTHOGONAL};

use crate::board::{Board, Cell, CellMap, Cells, Grid, IndexSet, Offset, Shifts, Span};

/// The common reaches spread a whole set with a few shifts.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Here,
    Orthogonal,
    King,
    /// To the edge, by one of the ways.
    Ray(u8),
    Other,
    /// Rays that are cast on the board at hand.
    Blocked,
    /// A count for each of these units, as the grid at hand has them.
    Units(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    shape: Shape,
    pub blocked_by: IndexSet,
    /// The ways that it looks, as places in `ORTHOGONAL`; `3 - way` is the way back.
    ways: IndexSet,
    masks: Arc<Masks>,
    /// Whether it takes in all eight cells around.
    pub covers_king: bool,
    pub covers_here: bool,
}

/// For each cell, those that it sees and those that see it.
#[derive(Clone, Debug)]
struct Masks {
    forward: CellMap<Cells>,
    backward: CellMap<Cells>,
    shifts: Shifts,
}

static NO_MASKS: LazyLock<Arc<Masks>> = LazyLock::new(|| {
    let nothing = || CellMap::filled(Cells::NONE);
    Arc::new(Masks { forward: nothing(), backward: nothing(), shifts: Shifts::default() })
});

/// A scope on one board. A cell *sees* the cells of the count that it names.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub scope: &'a Scope,
    pub grid: &'a Grid,
    pub board: &'a Board,
}

impl Scope {
    pub fn of_units(span: Span) -> Self {
        Self {
            shape: Shape::Units(span),
            blocked_by: IndexSet::default(),
            ways: IndexSet::default(),
            masks: NO_MASKS.clone(),
            covers_king: false,
            covers_here: true,
        }
    }

    /// `offsets` must be sorted and distinct.
    pub fn around(grid: &Grid, offsets: &[Offset], blocked_by: IndexSet) -> Self {
        let mut masks = NO_MASKS.clone();
        let Masks { forward, backward, shifts } = Arc::make_mut(&mut masks);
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
            [HERE] => Shape::Here,
            _ if offsets == ORTHOGONAL => Shape::Orthogonal,
            _ if offsets == KING => Shape::King,
            _ => ways.only().filter(is_ray).map_or(Shape::Other, |way| Shape::Ray(way as u8)),
        };
        Self {
            shape,
            blocked_by,
            ways,
            masks,
            covers_king: KING.iter().all(|offset| offsets.contains(offset)),
            covers_here: offsets.contains(&HERE),
        }
    }

    #[inline]
    pub fn span(&self) -> Option<Span> {
        if let Shape::Units(span) = self.shape { Some(span) } else { None }
    }

    pub fn is_here(&self) -> bool {
        matches!(self.shape, Shape::Here)
    }

    #[inline(always)]
    fn has_masks(&self) -> bool {
        !matches!(self.shape, Shape::Blocked | Shape::Units(_))
    }
}

impl Sight<'_> {
    /// The cells seen from `cell`.
    #[inline]
    pub fn around(self, cell: Cell) -> Cells {
        match self.scope.has_masks() {
            true => self.scope.masks.forward[cell],
            false => self.scope.spread_slowly(Cells::of(cell), false, self.grid, self.board),
        }
    }

    /// The cells that see `cell`.
    #[inline]
    pub fn around_back(self, cell: Cell) -> Cells {
        match self.scope.has_masks() {
            true => self.scope.masks.backward[cell],
            false => self.scope.spread_slowly(Cells::of(cell), true, self.grid, self.board),
        }
    }

    /// The cells seen from any of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seen_from(self, cells: Cells) -> Cells {
        self.spread(cells, false)
    }

    /// The cells that see any of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing(self, cells: Cells) -> Cells {
        self.spread(cells, true)
    }

    /// The cells that see `count` or more of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing_at_least(self, count: u32, cells: Cells) -> Cells {
        match count {
            1 => self.seeing(cells),
            _ => self.scope.tally(count, cells, self.grid, self.board),
        }
    }

    /// The cells that name a count, and see fewer than `count` of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing_fewer_than(self, count: u32, cells: Cells) -> Cells {
        let all = if self.scope.span().is_some() {
            self.seeing_at_least(0, cells)
        } else {
            self.grid.all
        };
        all - self.seeing_at_least(count, cells)
    }

    /// Where one more blocker would hide one of `targets` from `cell`.
    pub fn between(self, cell: Cell, targets: Cells) -> Cells {
        let (all, walls) = (self.grid.all, self.board.cells_of_any(self.scope.blocked_by));
        let on_the_way = |way: usize| {
            let seen = ray(Cells::of(cell), way, walls, all);
            seen & ray(seen & targets, 3 - way, walls, all)
        };
        self.scope.ways.iter().map(on_the_way).collect()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn spread(self, cells: Cells, backwards: bool) -> Cells {
        let all = self.grid.all;
        match self.scope.shape {
            Shape::Here => cells,
            Shape::Orthogonal => cells.neighbours() & all,
            Shape::King => (cells.beside() | (cells | cells.beside()).above_or_below()) & all,
            Shape::Ray(way) => {
                cells.beyond(usize::from(if backwards { 3 - way } else { way })) & all
            }
            _ => self.scope.spread_slowly(cells, backwards, self.grid, self.board),
        }
    }
}

/// What is not worth inlining.
impl Scope {
    #[inline(never)]
    fn spread_slowly(&self, cells: Cells, backwards: bool, grid: &Grid, board: &Board) -> Cells {
        match self.shape {
            Shape::Units(_) => self.tally(1, cells, grid, board),
            Shape::Blocked => {
                let walls = board.cells_of_any(self.blocked_by);
                let ways = self.ways.iter().map(|way| if backwards { 3 - way } else { way });
                ways.map(|way| ray(cells, way, walls, grid.all)).collect()
            }
            _ => {
                let table = if backwards { &self.masks.backward } else { &self.masks.forward };
                cells.into_iter().map(|cell| table[cell]).collect()
            }
        }
    }

    #[inline(never)]
    fn tally(&self, count: u32, cells: Cells, grid: &Grid, board: &Board) -> Cells {
        match (self.shape, count) {
            (Shape::Units(span), _) => {
                let units = grid.units_in(span).iter().map(|&unit| grid.cells_of(unit));
                units.filter(|&unit| (unit & cells).len() >= count).collect()
            }
            (_, 0) => grid.all,
            (Shape::King, 2) => {
                let ((left, right), (up, down)) = (cells.each_side(), cells.each_end());
                let (above, below) = (up.each_side(), down.each_side());
                let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
                for moved in [left, right, up, down, above.0, above.1, below.0, below.1] {
                    (once, twice) = (once | moved, twice | once & moved);
                }
                twice & grid.all
            }
            (_, 2) if self.has_masks() => self.masks.shifts.tally::<2>(2, cells),
            (_, 3 | 4) if self.has_masks() => self.masks.shifts.tally::<4>(count, cells),
            _ => {
                let sight = Sight { scope: self, grid, board };
                let near = self.spread_slowly(cells, true, grid, board).into_iter();
                near.filter(|&cell| (sight.around(cell) & cells).len() >= count).collect()
            }
        }
    }
}

/// From each of `cells` up to the first of `walls`, which it takes in.
fn ray(cells: Cells, way: usize, walls: Cells, all: Cells) -> Cells {
    let (mut seen, mut front) = (Cells::NONE, cells);
    while front.any() {
        let moved = match way {
            0 => front.each_end().1,
            1 => front.each_side().1,
            2 => front.each_side().0,
            _ => front.each_end().0,
        };
        front = (moved & all) - seen;
        seen |= front;
        front -= walls;
    }
    seen
}
