//! Rounds that take narrow steps first, so that no step is wider than the puzzle calls for.

use std::ops::RangeInclusive;

use pawdoku_base::work::Meter;

use super::Gate;
use crate::rules::{Technique, Tier};
use crate::solver::{Conclusions, Position, techniques};

/// What the next round may use: the first of `techniques` that has steps of at most `width` cases.
/// Where none has, the width rises to that of the narrowest step.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub techniques: &'a [Technique],
    pub width: u32,
}

impl<'a> Route<'a> {
    /// With the techniques of the lowest tier that solves `start`, or all if none does.
    pub fn of<const N: usize>(start: &Position<'a, N>, meter: &mut Meter) -> Self {
        Self::up_to(lowest_tier(*start, &Tier::ALL, meter), start, meter)
    }

    fn up_to<const N: usize>(tier: Tier, start: &Position<'a, N>, meter: &mut Meter) -> Self {
        let rules = start.rules;
        let route = Self { techniques: rules.techniques_up_to(tier), width: 1 };
        if rules.is_monotone(tier) {
            return route;
        }
        // Without its simpler cases a technique can be spoilt by knowing more, and the order matters.
        let (mut narrow, mut position) = (route, *start);
        while narrow.play(&mut position, meter).is_some() {}
        if position.open().any() { Self { width: u32::MAX, ..route } } else { route }
    }

    /// Plays all the rounds of the route that `position` has.
    pub fn follow<const N: usize>(
        position: &mut Position<'a, N>,
        meter: &mut Meter,
        mut visit: impl FnMut(Technique, &Conclusions<N, true>),
    ) {
        let rules = position.rules;
        let (easy, mut is_past_easy) = (rules.techniques_up_to(Tier::Easy), false);
        // Easy steps of one case open every route, so they need not be played twice.
        while !is_past_easy && Tier::ALL.into_iter().all(|tier| rules.is_monotone(tier)) {
            match narrowest(1..=u32::MAX, easy, position, meter) {
                Some((technique, found)) if found.widest == 1 => {
                    found.apply(position);
                    visit(technique, &found);
                }
                Some(_) => break,
                None if position.open().is_empty() => return,
                None => is_past_easy = true,
            }
        }
        let tier = lowest_tier(*position, &Tier::ALL[is_past_easy.into()..], meter);
        let mut route = Self::up_to(tier, position, meter);
        if is_past_easy {
            let mut first = Self { techniques: &route.techniques[easy.len()..], ..route };
            let Some((technique, found)) = first.play(position, meter) else { return };
            visit(technique, &found);
            route.width = first.width;
        }
        while let Some((technique, found)) = route.play(position, meter) {
            visit(technique, &found);
        }
    }

    /// The technique of the next round, and all that its steps conclude.
    pub fn next<const N: usize>(
        &mut self,
        position: &Position<N>,
        meter: &mut Meter,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        narrowest(self.width..=u32::MAX, self.techniques, position, meter)
            .inspect(|(_, found)| self.width = self.width.max(found.widest))
    }

    fn play<const N: usize>(
        &mut self,
        position: &mut Position<N>,
        meter: &mut Meter,
    ) -> Option<(Technique, Conclusions<N, true>)> {
        self.next(position, meter).inspect(|(_, found)| found.apply(position))
    }
}

fn lowest_tier<const N: usize>(
    mut position: Position<N>,
    tiers: &[Tier],
    meter: &mut Meter,
) -> Tier {
    let rules = position.rules;
    let is_last = |tier| rules.techniques_up_to(tier).len() == rules.techniques().len();
    let mut solves = |tier| Gate::new(rules, tier).solve(&mut position, meter);
    tiers.iter().copied().find(|&tier| is_last(tier) || solves(tier)).unwrap_or(Tier::Hard)
}

/// The first technique that has steps within the least of `widths`, or else within the least at which
/// any has; and those steps.
#[inline]
fn narrowest<const N: usize>(
    widths: RangeInclusive<u32>,
    allowed: &[Technique],
    position: &Position<N>,
    meter: &mut Meter,
) -> Option<(Technique, Conclusions<N, true>)> {
    let (least, mut found, mut chosen) = (*widths.start(), Conclusions::within(widths), None);
    for &technique in if position.open().any() && !meter.is_stopped() { allowed } else { &[] } {
        meter.work.passes += 1;
        let before = found.widest;
        techniques::find(technique, position, &mut found);
        if found.widest != before {
            chosen = Some(technique);
            if found.widest <= least {
                break;
            }
            found.close();
        }
    }
    Some((chosen?, found))
}
