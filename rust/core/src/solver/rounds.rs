//! Rounds that take narrow steps first, so that no step is wider than the puzzle calls for.

use super::{Conclusions, Position, round, techniques};
use crate::board::Board;
use crate::rules::{Rules, Technique, Tier};

/// What the next round may use: the first of `techniques` that has steps of at most `width` cases.
/// Where none has, the width rises to that of the narrowest step.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub techniques: &'a [Technique],
    pub width: u32,
}

impl<'a> Route<'a> {
    /// With the techniques of the lowest tier that solves `board`, or all if none does.
    pub fn of<const N: usize>(rules: &'a Rules, board: &Board, passes: &mut u64) -> Self {
        let (mut position, mut tier) = (Position::<N>::new(rules, board), Tier::Easy);
        while position.open().any() {
            match round(&mut position, rules.techniques(), passes) {
                Some(technique) => tier = tier.max(rules.setting(technique).tier),
                None => return Self { techniques: rules.techniques(), width: 1 },
            }
        }
        let route = Self { techniques: rules.techniques_up_to(tier), width: 1 };
        if rules.is_monotone(tier) {
            return route;
        }
        // Without its simpler cases a technique can be spoilt by knowing more, and the order matters.
        let (mut narrow, mut position) = (route, Position::<N>::new(rules, board));
        while narrow.play(&mut position, passes).is_some() {}
        if position.open().any() { Self { width: u32::MAX, ..route } } else { route }
    }

    /// The technique of the next round, and all that its steps conclude.
    pub fn next<const N: usize>(
        &mut self,
        position: &Position<N>,
        passes: &mut u64,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        if position.open().is_empty() {
            return None;
        }
        let (mut found, mut narrowest) = (Conclusions::within(self.width), None);
        for &technique in self.techniques {
            *passes += 1;
            let before = found.narrowest_refused;
            techniques::find(technique, position, &mut found);
            if found.any() {
                return Some((technique, found));
            }
            narrowest = if found.narrowest_refused < before { Some(technique) } else { narrowest };
        }
        let technique = narrowest?;
        self.width = found.narrowest_refused;
        let mut found = Conclusions::within(self.width);
        techniques::find(technique, position, &mut found);
        Some((technique, found))
    }

    pub fn play<const N: usize>(
        &mut self,
        position: &mut Position<N>,
        passes: &mut u64,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        self.next(position, passes).inspect(|(_, found)| found.apply(position))
    }
}
