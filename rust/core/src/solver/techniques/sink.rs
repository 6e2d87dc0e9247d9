//! Where finders report. Reasons are closures, so the fast paths never build them.

use std::ops::RangeInclusive;

use crate::board::{Cell, Cells, IndexSet, Piece};
use crate::solver::{Position, Reason};

pub(crate) trait Sink {
    /// Whether the sink looks at `cases` and reasons. If not, a finder may merge its instances.
    const WANTS_INSTANCES: bool;
    /// Whether it takes no reasons, and a finder may merge instances that have as many cases.
    const MERGES: bool = false;

    /// A finder may leave out deductions of more cases than this.
    #[inline]
    fn most_cases(&self) -> u32 {
        u32::MAX
    }

    /// Whether a finder may stop, and leave the rest of its deductions for a later round.
    #[inline]
    fn has_enough(&self) -> bool {
        false
    }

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

/// For the instances that a finder has merged.
pub(super) fn no_reason() -> Reason {
    unreachable!("this sink takes no reasons")
}

/// All that one round concludes. With `CASES`, only the narrowest steps are kept, and all that are
/// within the least width count as equally narrow.
pub(crate) struct Conclusions<const N: usize, const CASES: bool> {
    pub placements: [Cells; N],
    pub eliminations: [Cells; N],
    /// The cases of the widest step kept; 0 if there is none.
    pub widest: u32,
    least: u32,
    most: u32,
    /// Whether some deductions will do, in place of all.
    pub takes_any: bool,
}

/// For a round whose cases nobody asks about. Each kind of sink is another copy of the techniques, so the
/// general build of WebAssembly, which is downloaded, counts them all the same.
pub(crate) type Uncounted<const N: usize> =
    Conclusions<N, { cfg!(target_family = "wasm") && !crate::board::PLAIN }>;

impl<const N: usize, const CASES: bool> Conclusions<N, CASES> {
    #[inline]
    pub fn new() -> Self {
        Self::within(u32::MAX..=u32::MAX)
    }

    #[inline]
    pub fn within(widths: RangeInclusive<u32>) -> Self {
        let (nothing, (least, most)) = ([Cells::NONE; N], widths.into_inner());
        Self {
            placements: nothing,
            eliminations: nothing,
            widest: 0,
            least,
            most,
            takes_any: false,
        }
    }

    /// From now on it takes only steps that are narrower than those that it has.
    #[inline]
    pub fn close(&mut self) {
        self.most = self.widest - 1;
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
            if cases > self.most {
                return Cells::NONE;
            }
            self.most = cases.max(self.least);
            if self.widest > self.most {
                *self = Self::within(self.least..=self.most);
            }
            self.widest = self.widest.max(cases).max(1);
        }
        cells
    }
}

impl<const N: usize, const CASES: bool> Sink for Conclusions<N, CASES> {
    const WANTS_INSTANCES: bool = CASES;
    const MERGES: bool = true;

    #[inline]
    fn most_cases(&self) -> u32 {
        if CASES { self.most } else { u32::MAX }
    }

    #[inline]
    fn has_enough(&self) -> bool {
        self.takes_any && self.any()
    }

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
