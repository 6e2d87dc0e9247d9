//! What all the ways to meet one count have in common.

use crate::board::{Cell, Cells, IndexSet, Layers, Piece};
use crate::rules::Family;
use crate::solver::{Arg, Count, Position, Reason, Sink};

/// The ways to give a piece several partners are listed only among this few cells and candidates.
const MOST_CELLS: u32 = 8;
const MOST_CANDIDATES: u32 = 16;
/// Those to give a unit several of one entity, only if its cells can be picked in this few ways.
const MOST_PICKS: u64 = 220;
/// Otherwise a count of several is used only if it has at most this many cells to spare.
pub(super) const MOST_SPARE: u32 = 2;

/// The candidates that every way closes directly, and those that every way uses.
#[derive(Clone, Copy)]
pub(super) struct Common<const N: usize> {
    pub closed: Layers<N>,
    pub used: Layers<N>,
}

/// Whether there are at `most` so many ways to pick `some` of `count`.
pub(super) fn picks_up_to(most: u64, count: u32, some: u32) -> bool {
    let more = |picks: u64, taken: u32| {
        Some(picks * u64::from(count - taken) / u64::from(taken + 1)).filter(|&picks| picks <= most)
    };
    most > 0 && (0..some.min(count - some)).try_fold(1, more).is_some()
}

fn is_nothing<const N: usize>(layers: &Layers<N>) -> bool {
    layers.iter().copied().collect::<Cells>().is_empty()
}

pub(super) fn intersect<const N: usize>(layers: &mut Layers<N>, other: Layers<N>) {
    layers.iter_mut().zip(other).for_each(|(cells, other)| *cells &= other);
}

/// The candidates that `cell` would close, whichever of `entities` went there.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn closed_by_any<const N: usize>(
    position: &Position<N>,
    entities: IndexSet,
    cell: Cell,
) -> Layers<N> {
    let mut closed = position.candidates;
    for entity in position.entities().filter(|&entity| entities.contains(entity)) {
        let fits = position.candidates[entity].contains(cell);
        // With few entities, to look up each costs less than a branch that the processor cannot guess.
        if N <= 2 && !position.rules.plan.capped.contains(entity) || fits {
            let by_it = position.closed_by(entity, cell);
            for (cells, by_it) in closed.iter_mut().zip(by_it) {
                *cells -= (*cells - by_it).only_if(fits);
            }
        }
    }
    closed
}

/// The candidates that more of `cells` close than a count can `spare`.
#[inline]
pub(super) fn closed_by_more_than<const N: usize>(
    spare: u32,
    cells: Cells,
    closed_by: impl Fn(Cell) -> Layers<N>,
) -> Layers<N> {
    // `closers[n]`: the candidates that more than n of the cells so far close.
    let mut closers = [[Cells::NONE; N]; 1 + MOST_SPARE as usize];
    for closed in cells.into_iter().map(closed_by) {
        for (entity, closed) in closed.into_iter().enumerate() {
            let mut fewer = closed;
            for level in &mut closers {
                (level[entity], fewer) = (level[entity] | fewer, level[entity] & closed);
            }
        }
    }
    closers[spare as usize]
}

impl<const N: usize> Common<N> {
    #[inline]
    pub fn closing(closed: Layers<N>) -> Self {
        Self { closed, used: [Cells::NONE; N] }
    }

    #[inline]
    pub fn is_nothing(&self) -> bool {
        is_nothing(&self.closed) && is_nothing(&self.used)
    }

    /// For the partners of a piece.
    pub fn of_partners(position: &Position<N>, count: &Count) -> Option<Self> {
        let is_few =
            || count.cells.len() <= MOST_CELLS && count.candidates(position) <= MOST_CANDIDATES;
        Self::of(position, count.entities, count.cells, count.left, is_few)
    }

    /// For `missing` of one entity among `cells`.
    pub fn of_share(
        position: &Position<N>,
        entity: Piece,
        cells: Cells,
        missing: u32,
    ) -> Option<Self> {
        if missing == 1 {
            return Self::of_one(position, entity, cells);
        }
        let is_few = || picks_up_to(MOST_PICKS, cells.len(), missing);
        Self::of(position, IndexSet::of(entity), cells, missing, is_few)
    }

    /// From the last cell and the first, which have least in common, so that the loop ends early. It may
    /// be `None` where they have nothing.
    #[inline]
    fn of_one(position: &Position<N>, entity: Piece, cells: Cells) -> Option<Self> {
        let (plan, last) = (&position.rules.plan, cells.last()?);
        if N > 2 && plan.bans[entity].is_empty() && plan.caps.is_empty() && !cells.is_single() {
            // Then two cells share only what they close to the entity itself.
            let shared = position.peers(entity, last) & position.peers(entity, cells.first()?);
            ((shared & position.candidates[entity]) - cells).any().then_some(())?;
        }
        let mut closed = position.candidates;
        closed[entity] -= cells;
        intersect(&mut closed, position.closed_by(entity, last));
        for cell in cells - Cells::of(last) {
            intersect(&mut closed, position.closed_by(entity, cell));
            if is_nothing(&closed) {
                break;
            }
        }
        Some(Self::closing(closed))
    }

    /// Reports what follows from `missing` of `entity` among `cells`, a count that `why` proves. Its
    /// sentence has the first of `keys` where it rules out, and the second where it places.
    pub fn conclude_from(
        position: &Position<N>,
        (entity, cells, missing): (Piece, Cells, u32),
        cases: u32,
        keys: [&'static str; 2],
        sink: &mut impl Sink,
        why: impl Fn(&'static str) -> Reason,
    ) {
        let Some(mut common) = Self::of_share(position, entity, cells, missing) else { return };
        common.used[entity] |= if cells.len() == missing { cells } else { Cells::NONE };
        common.report(position, cases.max(cells.len()), sink, |other, targets| {
            let reason = why(keys[usize::from(targets.is_none())]);
            let targets = targets.unwrap_or(cells);
            let usage = position
                .rules
                .usage_between((entity, cells), (other, targets), position.board)
                .or(reason.usage.clone());
            Reason { usage, ..reason.filling(position, other, cells, targets) }
        });
    }

    /// `None` if there is no way, or there are too many to tell.
    #[inline]
    fn of(
        position: &Position<N>,
        entities: IndexSet,
        cells: Cells,
        missing: u32,
        is_few: impl Fn() -> bool,
    ) -> Option<Self> {
        let spare = cells.len().checked_sub(missing)?;
        let closed_by = |cell| closed_by_any(position, entities, cell);
        let mut common = Self::closing(position.candidates);
        if missing == 1 {
            // Each of them is a way, and leaving them out now ends the loop early.
            entities.iter().for_each(|entity| common.closed[entity] -= cells);
            for cell in cells {
                intersect(&mut common.closed, closed_by(cell));
                if is_nothing(&common.closed) {
                    break;
                }
            }
            Some(common)
        } else if is_few() {
            common.used = position.candidates;
            common.visit(position, entities, cells, missing).then_some(common)
        } else {
            (spare <= MOST_SPARE)
                .then(|| Self::closing(closed_by_more_than(spare, cells, closed_by)))
        }
    }

    /// Places `missing` more among `cells` in every way that breaks no upper bound, and keeps what
    /// all the ways close and use; false if there is none.
    fn visit(
        &mut self,
        position: &Position<N>,
        entities: IndexSet,
        cells: Cells,
        missing: u32,
    ) -> bool {
        if missing == 1 {
            return self.visit_last(position, entities, cells);
        }
        let (mut later, mut found) = (cells, false);
        for cell in cells {
            later -= Cells::of(cell);
            for entity in
                entities.iter().filter(|&entity| position.candidates[entity].contains(cell))
            {
                if self.is_nothing() {
                    return true;
                }
                let mut next = *position;
                next.place(entity, Cells::of(cell));
                next.apply_caps();
                found |= self.visit(&next, entities, later, missing - 1);
            }
        }
        found
    }

    fn visit_last(&mut self, position: &Position<N>, entities: IndexSet, cells: Cells) -> bool {
        let mut found = false;
        for entity in position.entities().filter(|&entity| entities.contains(entity)) {
            let last = cells & position.candidates[entity];
            if last.is_empty() {
                continue;
            }
            found = true;
            let mut used = position.placed;
            used[entity] |= if last.is_single() { last } else { Cells::NONE };
            intersect(&mut self.used, used);
            self.closed[entity] -= last;
            // What the earlier placements leave open, the last one must close from every cell.
            let mut open = position.candidates;
            intersect(&mut open, self.closed);
            for cell in last {
                if is_nothing(&open) {
                    break;
                }
                intersect(&mut open, position.closed_by(entity, cell));
            }
            for other in position.entities() {
                self.closed[other] -=
                    position.placed[other] | (position.candidates[other] - open[other]);
            }
        }
        found
    }

    /// Reports what is used, and what is closed other than by its units and bans. `why` gets the cells
    /// that an entity is out of, or none where it is placed.
    #[inline]
    pub fn report(
        &self,
        position: &Position<N>,
        cases: u32,
        sink: &mut impl Sink,
        why: impl Fn(Piece, Option<Cells>) -> Reason,
    ) {
        let mut rest = *position;
        for entity in position.entities().filter(|&entity| self.used[entity].any()) {
            sink.place(entity, self.used[entity], cases, |_| why(entity, None));
            rest.place(entity, self.used[entity]);
            rest.apply_caps_that(Family::is_ban);
        }
        for entity in position.entities() {
            let targets = self.closed[entity] & rest.candidates[entity];
            sink.eliminate(entity, targets, cases, || {
                why(entity, Some(targets)).with("other", Arg::Piece(entity))
            });
        }
    }
}
