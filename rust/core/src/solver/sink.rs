//! Where finders report. Reasons are closures, so the fast paths never build them.

use super::position::Position;
use super::reason::Reason;
use crate::board::{Cell, Cells, IndexSet, Piece};

pub(crate) trait Sink {
    /// Whether the sink looks at `cases` and reasons. If not, a finder may merge its instances.
    const WANTS_INSTANCES: bool;

    /// Each of `cells` is a deduction of its own.
    fn place(&mut self, entity: Piece, cells: Cells, cases: u32, why: impl Fn(Cell) -> Reason);

    /// One deduction. `cells` are candidates of `entity`, and may be none.
    fn eliminate(&mut self, entity: Piece, cells: Cells, cases: u32, why: impl FnOnce() -> Reason);

    /// Each of `cells` is a deduction of its own.
    #[inline]
    fn eliminate_each(
        &mut self,
        entity: Piece,
        cells: Cells,
        cases: u32,
        why: impl Fn(Cell) -> Reason,
    ) {
        cells
            .into_iter()
            .for_each(|cell| self.eliminate(entity, Cells::of(cell), cases, || why(cell)));
    }

    /// One deduction, that rules out all the `candidates` of several entities in `region`.
    #[inline]
    fn eliminate_several(
        &mut self,
        entities: IndexSet,
        region: Cells,
        candidates: &[Cells],
        cases: u32,
        why: impl Fn() -> Reason,
    ) {
        entities
            .iter()
            .for_each(|entity| self.eliminate(entity, region & candidates[entity], cases, &why));
    }
}

/// All that one round concludes; with `CASES`, by steps of at most `width` cases.
pub(crate) struct Conclusions<const N: usize, const CASES: bool> {
    pub placements: [Cells; N],
    pub eliminations: [Cells; N],
    width: u32,
    pub widest: u32,
    pub narrowest_refused: u32,
}

impl<const N: usize, const CASES: bool> Conclusions<N, CASES> {
    #[inline]
    pub fn new() -> Self {
        Self::within(u32::MAX)
    }

    #[inline]
    pub fn within(width: u32) -> Self {
        let nothing = [Cells::NONE; N];
        Self {
            placements: nothing,
            eliminations: nothing,
            width,
            widest: 0,
            narrowest_refused: u32::MAX,
        }
    }

    #[inline]
    pub fn any(&self) -> bool {
        self.placements.into_iter().chain(self.eliminations).collect::<Cells>().any()
    }

    #[inline]
    pub fn apply(&self, position: &mut Position<N>) {
        for entity in position.entities() {
            position.candidates[entity] -= self.eliminations[entity];
        }
        if self.placements.into_iter().collect::<Cells>().any() {
            position.place_all(&self.placements);
        }
    }

    #[inline]
    fn admit(&mut self, cells: Cells, cases: u32) -> Cells {
        if CASES && cells.any() {
            if cases > self.width {
                self.narrowest_refused = self.narrowest_refused.min(cases);
                return Cells::NONE;
            }
            self.widest = self.widest.max(cases);
        }
        cells
    }
}

impl<const N: usize, const CASES: bool> Sink for Conclusions<N, CASES> {
    const WANTS_INSTANCES: bool = CASES;

    #[inline]
    fn place(&mut self, entity: Piece, cells: Cells, cases: u32, _: impl Fn(Cell) -> Reason) {
        let cells = self.admit(cells, cases);
        self.placements[entity] |= cells;
    }

    #[inline]
    fn eliminate_each(
        &mut self,
        entity: Piece,
        cells: Cells,
        cases: u32,
        _: impl Fn(Cell) -> Reason,
    ) {
        let cells = self.admit(cells, cases);
        self.eliminations[entity] |= cells;
    }

    #[inline]
    fn eliminate(&mut self, entity: Piece, cells: Cells, cases: u32, _: impl FnOnce() -> Reason) {
        let cells = self.admit(cells, cases);
        self.eliminations[entity] |= cells;
    }
}
