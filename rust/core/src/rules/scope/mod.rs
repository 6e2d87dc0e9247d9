//! The cells that each count of a family covers: a unit, or a reach around a piece.

mod ray;
mod sight;

use std::sync::{Arc, LazyLock};

use pawdoku_base::rule_file::{Cast, HERE, KING, ORTHOGONAL};

use crate::board::{CellMap, Cells, Grid, IndexSet, Offset, Shifts, Span};
pub(crate) use sight::Sight;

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
