//! Rounds that take narrow steps first, so that no step is wider than the puzzle calls for.

use super::{Conclusions, Position, round, techniques};
use crate::rules::{Technique, Tier};

/// What the next round may use: the first of `techniques` that has steps of at most `width` cases.
/// Where none has, the width rises to that of the narrowest step.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub techniques: &'a [Technique],
    pub width: u32,
}

impl<'a> Route<'a> {
    /// With the techniques of the lowest tier that solves `start`, or all if none does.
    pub fn of<const N: usize>(start: &Position<'a, N>, passes: &mut u64) -> Self {
        let (rules, mut position, mut tier) = (start.rules, *start, Tier::Easy);
        while position.open().any() && rules.techniques_up_to(tier).len() < rules.techniques().len()
        {
            let technique = round(&mut position, rules.techniques(), passes);
            tier =
                tier.max(technique.map_or(Tier::Hard, |technique| rules.setting(technique).tier));
        }
        let route = Self { techniques: rules.techniques_up_to(tier), width: 1 };
        if rules.is_monotone(tier) {
            return route;
        }
        // Without its simpler cases a technique can be spoilt by knowing more, and the order matters.
        let (mut narrow, mut position) = (route, *start);
        while narrow.play(&mut position, passes).is_some() {}
        if position.open().any() { Self { width: u32::MAX, ..route } } else { route }
    }

    /// Plays all the rounds of the route that `position` has.
    pub fn follow<const N: usize>(
        position: &mut Position<'a, N>,
        passes: &mut u64,
        mut visit: impl FnMut(Technique, &Conclusions<N, true>),
    ) {
        let rules = position.rules;
        // Easy steps of one case open every route, so they need not be played twice.
        let is_monotone = Tier::ALL.into_iter().all(|tier| rules.is_monotone(tier));
        while is_monotone
            && let Ok((technique, found)) =
                within(1, rules.techniques_up_to(Tier::Easy), position, passes)
        {
            found.apply(position);
            visit(technique, &found);
        }
        let mut route = Self::of(position, passes);
        while let Some((technique, found)) = route.play(position, passes) {
            visit(technique, &found);
        }
    }

    /// The technique of the next round, and all that its steps conclude.
    pub fn next<const N: usize>(
        &mut self,
        position: &Position<N>,
        passes: &mut u64,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        within(self.width, self.techniques, position, passes)
            .or_else(|narrowest| {
                let (width, technique) = narrowest.ok_or(None)?;
                self.width = width;
                within(width, &[technique], position, passes)
            })
            .ok()
    }

    fn play<const N: usize>(
        &mut self,
        position: &mut Position<N>,
        passes: &mut u64,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        self.next(position, passes).inspect(|(_, found)| found.apply(position))
    }
}

/// The steps of at most `width` cases of the first technique that has any; or else the least width
/// at which one has, and that technique.
fn within<const N: usize>(
    width: u32,
    allowed: &[Technique],
    position: &Position<N>,
    passes: &mut u64,
) -> Result<(Technique, Conclusions<N, true>), Option<(u32, Technique)>> {
    let (mut found, mut narrowest) = (Conclusions::within(width), None);
    for &technique in if position.open().any() { allowed } else { &[] } {
        *passes += 1;
        let before = found.narrowest_refused;
        techniques::find(technique, position, &mut found);
        if found.any() {
            return Ok((technique, found));
        }
        if found.narrowest_refused < before {
            narrowest = Some((found.narrowest_refused, technique));
        }
    }
    Err(narrowest)
}
