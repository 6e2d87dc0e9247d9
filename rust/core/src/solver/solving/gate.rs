//! Whether a set of techniques solves a puzzle, by the quickest route.

use pawdoku_base::work::Meter;
use smallvec::SmallVec;

use super::{advance, round};
use crate::board::Cells;
use crate::rules::Technique::{self, *};
use crate::rules::{Rules, Tier};
use crate::solver::Position;
use crate::solver::techniques::last_cells::singles;
use crate::sorting::sort_by_key;

type Techniques = SmallVec<[Technique; Technique::COUNT]>;

#[derive(Clone, Debug)]
pub(crate) struct Gate {
    /// Whether knowing more never stalls these techniques. Then the order of deductions is free.
    pub is_monotone: bool,
    /// Whether hidden singles are swept up before each round, in place of rounds of their own.
    sweeps_singles: bool,
    /// Whether naked singles are too, as every cell must be taken.
    sweeps_cells: bool,
    rounds: Techniques,
}

impl Gate {
    /// The techniques of `tier` and below.
    pub fn new(rules: &Rules, tier: Tier) -> Self {
        Self::with(rules, rules.techniques_up_to(tier), rules.is_monotone(tier))
    }

    pub fn of(rules: &Rules, allowed: &[Technique]) -> Self {
        Self::with(rules, allowed, rules.have_simpler_cases(allowed))
    }

    fn with(rules: &Rules, allowed: &[Technique], is_monotone: bool) -> Self {
        let has = |technique: &Technique| allowed.contains(technique);
        let sweeps_singles = is_monotone
            && (has(&BoxSingle) || !rules.applies(BoxSingle))
            && has(&LineSingle)
            && rules.load() > 0;
        let sweeps_cells = sweeps_singles
            && rules.is_dense()
            && (rules.entities().len() > 2 || rules.is_either_or())
            && has(&NakedSingle);
        let has_other_units = rules.by_count().iter().any(|family| family.scope.span().is_some());
        let covered = |technique: Technique| match technique {
            BoxSingle | LineSingle => !has_other_units,
            NakedSingle => {
                sweeps_cells
                    || rules.load() == 2
                        && !rules.has_wide_counts()
                        && (has(&LastPartner) || !rules.applies(LastPartner))
            }
            _ => false,
        };
        let rounds =
            allowed.iter().copied().filter(|&technique| !(sweeps_singles && covered(technique)));
        let mut rounds = Techniques::from_iter(rounds);
        // Where the order is free, what another technique nearly always finds too can wait for a stall.
        let is_late = |technique: &Technique| match technique {
            NoPartner | LastPartner => has(&Pairing),
            Intersection => has(&Overlap),
            _ => false,
        };
        let turn = |&technique: &Technique| match is_late(&technique) {
            true if technique < Pairing => (Pairing, true),
            true => (Overlap, true),
            false => (technique, false),
        };
        if is_monotone && allowed.iter().any(is_late) {
            sort_by_key(&mut rounds, turn);
        }
        Self { is_monotone, sweeps_singles, sweeps_cells, rounds }
    }

    pub fn tries(&self, technique: Technique) -> bool {
        self.rounds.contains(&technique)
    }

    /// Only the techniques that cost little. What they solve, a monotone gate solves too.
    pub fn cheap_part(&self) -> Self {
        let is_cheap = |technique: &Technique| !self.is_monotone || *technique <= Pairing;
        Self { rounds: self.rounds.iter().copied().filter(is_cheap).collect(), ..*self }
    }

    /// Deduces until no candidate is left (true) or the techniques stall (false).
    pub fn solve<const N: usize>(&self, position: &mut Position<N>, meter: &mut Meter) -> bool {
        self.solve_unless(position, meter, |_| false)
    }

    /// One round from where the `easier` gate has stalled, without trying its techniques again.
    pub fn step_past<const N: usize>(
        &self,
        easier: &Self,
        position: &mut Position<N>,
        meter: &mut Meter,
    ) -> bool {
        let harder: Techniques =
            self.rounds.iter().copied().filter(|&one| !easier.tries(one)).collect();
        let before = position.candidates;
        if (self.sweeps_singles, self.sweeps_cells) != (easier.sweeps_singles, easier.sweeps_cells)
        {
            self.sweep(position, position.grid().all, meter);
        }
        position.candidates != before || round(position, &harder, meter).is_some()
    }

    /// Deduces only until the cells of `goal` are decided.
    pub fn decide<const N: usize>(
        &self,
        position: &mut Position<N>,
        goal: Cells,
        meter: &mut Meter,
    ) -> bool {
        self.deduce(position, goal, meter, |_| false)
    }

    /// The same, but gives up (false) when `abandon` says so before a round.
    pub fn solve_unless<const N: usize>(
        &self,
        position: &mut Position<N>,
        meter: &mut Meter,
        abandon: impl FnMut(&Position<N>) -> bool,
    ) -> bool {
        self.deduce(position, position.grid().all, meter, abandon)
    }

    fn deduce<const N: usize>(
        &self,
        position: &mut Position<N>,
        goal: Cells,
        meter: &mut Meter,
        mut abandon: impl FnMut(&Position<N>) -> bool,
    ) -> bool {
        loop {
            self.sweep(position, goal, meter);
            if (position.open() & goal).is_empty() {
                return true;
            }
            if self.rounds.is_empty()
                || abandon(position)
                || advance(position, &self.rounds, self.is_monotone, meter).is_none()
            {
                return false;
            }
        }
    }

    #[inline]
    fn sweep<const N: usize>(&self, position: &mut Position<N>, goal: Cells, meter: &mut Meter) {
        while self.sweeps_singles && (position.open() & goal).any() {
            meter.work.passes += 1;
            let naked = if self.sweeps_cells && (N > 2 || position.rules.is_either_or()) {
                position.with_one_candidate()
            } else {
                Cells::NONE
            };
            // All are found before any is placed, so the processor can overlap the entities.
            let (mut placements, mut found) = ([Cells::NONE; N], Cells::NONE);
            for entity in position.entities() {
                let candidates = position.candidates[entity];
                let hidden: Cells = singles(position, entity, candidates).into_iter().collect();
                placements[entity] = (hidden | (naked & candidates)) - found;
                found |= placements[entity];
            }
            if found.is_empty() {
                return;
            }
            position.place_all(&placements);
        }
    }
}
