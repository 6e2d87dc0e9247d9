//! Who sees whom through a scope, for whole sets of cells at once.

use super::ray::Ray;
use super::{Scope, Shape};
use crate::board::{Board, Cell, Cells, Grid, LineCounts, PerLine, Piece, Span};

/// A scope on one board. A cell *sees* the cells of the count that it names.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub scope: &'a Scope,
    pub grid: &'a Grid,
    pub board: &'a Board,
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

    /// The cells seen from two or more of `cells`.
    pub fn seen_twice_from(self, cells: Cells) -> Cells {
        if matches!(self.scope.shape, Shape::Orthogonal | Shape::King) {
            return self.seeing_at_least(2, cells);
        }
        let add = |(once, twice), seen| (once | seen, twice | once & seen);
        cells.into_iter().map(|cell| self.around(cell)).fold((Cells::NONE, Cells::NONE), add).1
    }

    /// The cells that see any of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing(self, cells: Cells) -> Cells {
        self.spread(cells, true)
    }

    /// The cells that see `count` or more of `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn seeing_at_least(self, count: u32, cells: Cells) -> Cells {
        let near = cells & self.scope.all;
        match (count, self.scope.shape) {
            (1, _) => self.seeing(cells),
            (2, Shape::Beside) => near.step(1) & near.step(2),
            (2, Shape::Ends) => near.step(0) & near.step(3),
            (2, Shape::Orthogonal) => {
                let ((left, right), (up, down)) = (near.each_side(), near.each_end());
                left & right | up & down | (left | right) & (up | down)
            }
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

    /// Where one more of a `blocker` would hide one of `targets` from `cell`.
    pub fn between(self, blocker: Piece, cell: Cell, targets: Cells) -> Cells {
        let Self { scope, grid, board } = self;
        let on_the_way = |way: usize| {
            let [there, back] = [false, true].map(|back| scope.ray(way, back, grid, board));
            let seen = there.cast(Cells::of(cell));
            let before = back.cast(seen & targets) & (seen | Cells::of(cell));
            match scope.fences[across_rows(way)].contains(blocker) {
                // An edge is named by the cell to its left, or above it.
                true => {
                    if way < 2 {
                        before.step(way)
                    } else {
                        before
                    }
                }
                false => (before & seen).only_if(scope.walls.contains(blocker)),
            }
        };
        scope.ways.iter().map(on_the_way).collect()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn spread(self, cells: Cells, backwards: bool) -> Cells {
        // The scope's own mask ties each arm to it. In a loop over families, the compiler would otherwise
        // work out every shape in advance.
        let (all, given) = (self.scope.all, cells);
        let cells = cells & all;
        match self.scope.shape {
            Shape::Here => cells,
            Shape::Beside => cells.beside() & all,
            Shape::Ends => cells.above_or_below() & all,
            Shape::Orthogonal => cells.neighbours() & all,
            Shape::King => (cells.beside() | (cells | cells.beside()).above_or_below()) & all,
            Shape::Ray(way) => {
                cells.beyond(usize::from(if backwards { 3 - way } else { way })) & all
            }
            _ => self.scope.spread_slowly(given, backwards, self.grid, self.board),
        }
    }
}

/// What is not worth inlining.
impl Scope {
    #[inline(never)]
    fn spread_slowly(&self, cells: Cells, backwards: bool, grid: &Grid, board: &Board) -> Cells {
        match self.shape {
            Shape::Units(Span::Rows) => cells.whole_rows() & grid.all,
            Shape::Units(Span::Columns) => cells.whole_columns() & grid.all,
            Shape::Units(span) => {
                let units = grid.units_in(span).iter().map(|&unit| grid.cells_of(unit));
                units.filter(|&unit| (unit & cells).any()).collect()
            }
            Shape::Board => grid.all.only_if(cells.any()),
            Shape::Domino { is_upright } => {
                let (onward, back) = if is_upright { cells.each_end() } else { cells.each_side() };
                (cells | if backwards { back } else { onward }) & grid.all
            }
            Shape::Blocked => {
                let mut seen = Cells::NONE;
                self.for_each_ray(
                    backwards,
                    grid,
                    board,
                    #[inline(always)]
                    |ray| seen |= ray.cast(cells),
                );
                seen
            }
            _ => {
                let table = if backwards { &self.masks.backward } else { &self.masks.forward };
                let near: Cells = cells.into_iter().map(|cell| table[cell]).collect();
                let areas = if let Shape::Region = self.shape { grid.areas() } else { &[] };
                let others = |&area: &Cells| match area & cells {
                    held if held.is_single() => area - held,
                    held => area.only_if(held.any()),
                };
                near | areas.iter().map(others).collect()
            }
        }
    }

    #[inline(never)]
    fn tally(&self, count: u32, cells: Cells, grid: &Grid, board: &Board) -> Cells {
        match (self.shape, count) {
            (Shape::Units(span @ (Span::Rows | Span::Columns)), _) => {
                let bounds = PerLine::splat(count.min(u16::MAX.into()) as u16);
                LineCounts::of(cells, span == Span::Columns).at_least(bounds) & grid.all
            }
            (Shape::Units(span), _) => {
                let units = grid.units_in(span).iter().map(|&unit| grid.cells_of(unit));
                units.filter(|&unit| (unit & cells).len() >= count).collect()
            }
            (Shape::Board, _) => grid.all.only_if(cells.len() >= count),
            (_, 0) => grid.all,
            _ if count > self.size => Cells::NONE,
            (Shape::Domino { is_upright: true }, 2) => cells & cells.step(0),
            (Shape::Domino { is_upright: false }, 2) => cells & cells.step(1),
            (Shape::King, 2) => {
                // Of the three cells of a row, and of the two beside a cell.
                let (left, right) = cells.each_side();
                let (any, two) = (left | cells | right, left & right | cells & (left | right));
                let (above, below) = any.each_end();
                (two.above_or_below()
                    | left & right
                    | above & below
                    | (above | below) & (left | right))
                    & grid.all
            }
            (Shape::Blocked, 2) => {
                let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
                self.for_each_ray(
                    true,
                    grid,
                    board,
                    #[inline(always)]
                    |ray| {
                        let seen = ray.cast(cells);
                        twice |= once & seen | ray.onward(seen & cells);
                        once |= seen;
                    },
                );
                twice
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

    /// Spelled out, so that the compiler knows each way.
    #[inline(always)]
    fn for_each_ray(
        &self,
        backwards: bool,
        grid: &Grid,
        board: &Board,
        mut visit: impl FnMut(Ray),
    ) {
        let walls = board.cells_of_any(self.walls);
        let fences = [board.cells_of_any(self.fences[0]), board.cells_of_any(self.fences[1])];
        macro_rules! cast {
            ($($way:literal)*) => {$(
                let own = if backwards { 3 - $way } else { $way };
                if self.ways.contains(own) {
                    visit(Ray::new($way, self.steps.contains(own), walls, fences[across_rows($way)], grid));
                }
            )*};
        }
        cast!(0 1 2 3);
    }

    fn ray(&self, way: usize, backwards: bool, grid: &Grid, board: &Board) -> Ray {
        let [walls, fences] =
            [self.walls, self.fences[across_rows(way)]].map(|layers| board.cells_of_any(layers));
        Ray::new(
            if backwards { 3 - way } else { way },
            self.steps.contains(way),
            walls,
            fences,
            grid,
        )
    }
}

/// 1 for the ways up and down, and 0 for the others.
#[inline]
fn across_rows(way: usize) -> usize {
    usize::from(way.is_multiple_of(3))
}
