//! The cells that each count of a family covers: a unit, or a reach around a piece.

use std::sync::{Arc, LazyLock};

use pawdoku_base::rule_file::{Cast, HERE, KING, ORTHOGONAL};

use super::ray::Ray;
use crate::board::{
    Board, Cell, CellMap, Cells, Grid, IndexSet, LineCounts, Offset, PerLine, Piece, Shifts, Span,
};

/// The common reaches spread a whole set with a few shifts.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Here,
    /// Left and right; above and below.
    Beside,
    Ends,
    /// A cell, and the one to its right or below it.
    Domino {
        is_upright: bool,
    },
    Orthogonal,
    King,
    /// To the edge, by one of the ways.
    Ray(u8),
    Other,
    /// Rays and steps that are cast on the board at hand.
    Blocked,
    /// Some offsets, and the other cells of the box or region.
    Region,
    Board,
    /// A count for each of these units, as the grid at hand has them.
    Units(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    shape: Shape,
    /// The board's cells, for a scope that has offsets.
    all: Cells,
    /// The most cells that one of its counts can have.
    pub size: u32,
    /// The layers that end its sight: `walls` and `fences` together.
    pub blocked_by: IndexSet,
    walls: IndexSet,
    /// Between cells side by side, and between cells one above the other.
    fences: [IndexSet; 2],
    /// The ways that it looks, as places in `ORTHOGONAL`; `3 - way` is the way back.
    ways: IndexSet,
    /// Those of them that end after one step.
    steps: IndexSet,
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
    /// Without a span, the board is the one unit.
    pub fn of_units(span: Option<Span>) -> Self {
        let none = IndexSet::default();
        Self {
            shape: span.map_or(Shape::Board, Shape::Units),
            all: Cells::NONE,
            size: u32::MAX,
            blocked_by: none,
            walls: none,
            fences: [none; 2],
            ways: none,
            steps: none,
            masks: NO_MASKS.clone(),
            covers_king: false,
            covers_here: true,
        }
    }

    /// `offsets` must be sorted and distinct.
    pub fn around(grid: &Grid, offsets: &[Offset]) -> Self {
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
            [HERE] => Shape::Here,
            [HERE, (0, 1)] => Shape::Domino { is_upright: false },
            [HERE, (1, 0)] => Shape::Domino { is_upright: true },
            [(0, -1), (0, 1)] => Shape::Beside,
            [(-1, 0), (1, 0)] => Shape::Ends,
            _ if offsets == ORTHOGONAL => Shape::Orthogonal,
            _ if offsets == KING => Shape::King,
            _ => ways.only().filter(is_ray).map_or(Shape::Other, |way| Shape::Ray(way as u8)),
        };
        let is_step =
            |&way: &usize| !offsets.contains(&(2 * ORTHOGONAL[way].0, 2 * ORTHOGONAL[way].1));
        Self {
            shape,
            all: grid.all,
            size: offsets.len() as u32,
            ways,
            steps: ways.iter().filter(is_step).collect(),
            masks,
            covers_king: KING.iter().all(|offset| offsets.contains(offset)),
            covers_here: offsets.contains(&HERE),
            ..Self::of_units(None)
        }
    }

    /// As far as the first of these clues and marks.
    pub fn up_to(self, blockers: IndexSet, cast: Cast) -> Self {
        let (walls, marks) = (blockers & cast.clues().collect(), blockers & cast.marks().collect());
        let fences = [0, 1].map(|way| marks.iter().map(|mark| cast.layers_of(mark)[way]).collect());
        match blockers.is_empty() {
            true => self,
            false => {
                let blocked_by = walls | fences[0] | fences[1];
                Self { shape: Shape::Blocked, blocked_by, walls, fences, ..self }
            }
        }
    }

    pub fn with_region(self) -> Self {
        Self { shape: Shape::Region, size: u32::MAX, ..self }
    }

    /// Whether its cells depend on the boxes or regions.
    pub fn needs_areas(&self) -> bool {
        matches!(self.shape, Shape::Region | Shape::Units(Span::Areas))
    }

    /// For a scope of units: the first cell of each, which names its count.
    #[inline]
    pub fn firsts(&self, grid: &Grid) -> Cells {
        self.span().map_or(Cells::of(grid.cells[0]), |span| grid.firsts_of(span))
    }

    #[inline]
    pub fn span(&self) -> Option<Span> {
        if let Shape::Units(span) = self.shape { Some(span) } else { None }
    }

    pub fn is_the_board(&self) -> bool {
        matches!(self.shape, Shape::Board)
    }

    pub fn is_here(&self) -> bool {
        matches!(self.shape, Shape::Here)
    }

    #[inline(always)]
    fn has_masks(&self) -> bool {
        !matches!(self.shape, Shape::Blocked | Shape::Region | Shape::Board | Shape::Units(_))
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
