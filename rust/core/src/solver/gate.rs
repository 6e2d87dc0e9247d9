//! Whether a set of techniques solves a puzzle, by the quickest route.

use super::{Position, round};
use crate::rules::Technique::{self, *};
use crate::rules::{Rules, Tier};

#[derive(Clone, Debug)]
pub(crate) struct Gate {
    /// Whether knowing more never stalls these techniques. Then the order of deductions is free.
    pub is_monotone: bool,
    /// Whether hidden singles are swept up before each round, in place of rounds of their own.
    sweeps_singles: bool,
    rounds: Vec<Technique>,
}

/// What finishes the work of `technique` once part of its pattern is placed.
fn relies_on(technique: Technique) -> &'static [Technique] {
    match technique {
        Pair => &[BoxSingle, LineSingle, NakedSingle],
        Subset => &[Pair],
        Fish => &[LineSingle],
        UnitPartner => &[LastPartner, PartnerLine],
        _ => &[],
    }
}

impl Gate {
    /// The techniques of `tier` and below.
    pub fn new(rules: &Rules, tier: Tier) -> Self {
        let within_tier = |&technique: &Technique| rules.setting(technique).tier <= tier;
        let allowed: Vec<_> = rules.techniques().iter().copied().filter(within_tier).collect();
        let has = |technique: &Technique| allowed.contains(technique);
        let is_monotone = allowed.iter().all(|&technique| relies_on(technique).iter().all(has));
        let sweeps_singles = is_monotone && has(&BoxSingle) && has(&LineSingle);
        let covered = |technique: Technique| match technique {
            BoxSingle | LineSingle => true,
            NakedSingle => {
                rules.file.entities == 2 && (has(&LastPartner) || !rules.applies(LastPartner))
            }
            _ => false,
        };
        let rounds =
            allowed.iter().copied().filter(|&technique| !(sweeps_singles && covered(technique)));
        Self { is_monotone, sweeps_singles, rounds: rounds.collect() }
    }

    /// Deduces until no candidate is left (true) or the techniques stall (false).
    #[inline]
    pub fn solve<const N: usize>(&self, position: &mut Position<N>, passes: &mut u64) -> bool {
        self.solve_unless(position, passes, |_| false)
    }

    /// The same, but gives up (false) when `abandon` says so before a round.
    #[inline(always)]
    pub fn solve_unless<const N: usize>(
        &self,
        position: &mut Position<N>,
        passes: &mut u64,
        mut abandon: impl FnMut(&Position<N>) -> bool,
    ) -> bool {
        loop {
            if self.sweeps_singles {
                sweep_singles(position, passes);
            }
            if position.open().is_empty() {
                return true;
            }
            if abandon(position) || round::<N, false>(position, &self.rounds, passes).is_none() {
                return false;
            }
        }
    }
}

#[inline(always)]
fn sweep_singles<const N: usize>(position: &mut Position<N>, passes: &mut u64) {
    loop {
        *passes += 1;
        let before = position.taken();
        for entity in position.entities() {
            position.place(entity, position.grid().alone_in_a_unit(position.candidates[entity]));
        }
        if position.taken() == before {
            return;
        }
        position.apply_caps();
    }
}
