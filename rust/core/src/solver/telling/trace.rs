//! A solve as a list of steps, and the part of it that some conclusions need.

use pawdoku_base::work::Meter;

use super::Step;
use super::tracer::Tracer;
use crate::board::{Board, Cells};
use crate::identity::Canonical;
use crate::rules::Rules;
use crate::sorting::sort;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
}

/// The steps that the techniques take on `board`, until it is solved or they stall; with
/// `only_needed`, just the placements and what they rest on.
///
/// They are found on its canonical form, so symmetric puzzles get the same steps.
pub fn trace(rules: &Rules, board: &Board, only_needed: bool, meter: &mut Meter) -> Vec<Step> {
    let canonical = rules.canonical(board);
    rules.for_canonical(&canonical, |turned| {
        let whole = Trace::of(turned, &canonical.board(), true, meter);
        let mut steps = whole.leading_to(|step| !only_needed || whole.steps[step].places());
        let pieces = canonical.original_pieces();
        steps.iter_mut().for_each(|step| step.restore(rules, &canonical, &turned.grid, &pieces));
        steps
    })
}

/// Among the needed steps: the most deductions held in the head at once, and the empty marks.
pub(crate) fn memory(rules: &Rules, canonical: &Canonical, meter: &mut Meter) -> (u32, u32) {
    crate::not_in_a_lean_build();
    let trace =
        rules.for_canonical(canonical, |rules| Trace::of(rules, &canonical.board(), false, meter));
    let served = trace.served(|step| trace.steps[step].places());
    let needed =
        || trace.steps.iter().zip(&served).filter(|(_, goal)| goal.is_some()).map(|(step, _)| step);
    (
        needed().map(|step| step.notes).max().unwrap_or(0),
        needed().map(|step| step.empty).collect::<Cells>().len(),
    )
}

impl Trace {
    fn of(rules: &Rules, board: &Board, finds_causes: bool, meter: &mut Meter) -> Self {
        let mut tracer = Tracer::new(rules, board, board, finds_causes, meter);
        while tracer.advance(meter) {}
        tracer.trace
    }

    /// For each step, the first goal that rests on it, or that it is.
    fn served(&self, is_goal: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut served: Vec<_> =
            (0..self.steps.len()).map(|step| is_goal(step).then_some(step)).collect();
        for (index, step) in self.steps.iter().enumerate().rev() {
            for &need in &step.needs {
                served[need] = [served[need], served[index]].into_iter().flatten().min();
            }
        }
        served
    }

    /// The goals and the steps that they rest on, numbered anew. Like steps that serve one goal
    /// become one, in the place of the last, unless something between them needs the first.
    pub(super) fn leading_to(&self, is_goal: impl Fn(usize) -> bool) -> Vec<Step> {
        let served = self.served(&is_goal);
        let mut steps: Vec<_> =
            self.steps.iter().zip(&served).map(|(step, goal)| goal.map(|_| step.clone())).collect();
        let mut homes: Vec<_> = (0..steps.len()).collect();
        // From the end, because a step that moves later frees those that it needs to move too.
        for first in (0..steps.len()).rev() {
            let Some(step) = steps[first].take_if(|step| !step.places()) else { continue };
            let later = steps
                .iter()
                .enumerate()
                .skip(first)
                .filter_map(|(index, later)| Some((index, later.as_ref()?)));
            let mut free = later.take_while(|(_, later)| !later.needs.contains(&first));
            let is_one_with = |index: usize, later: &Step| {
                served[index] == served[first]
                    || (is_goal(first) && is_goal(index) && later.round == step.round)
            };
            match free.find(|&(index, later)| is_one_with(index, later) && later.is_like(&step)) {
                Some((home, _)) => {
                    steps[home] = steps[home].take().map(|later| later.joined_with(&step));
                    homes[first] = home;
                }
                None => steps[first] = Some(step),
            }
        }
        let kept: Vec<_> = (0..steps.len()).filter(|&index| steps[index].is_some()).collect();
        let renumber = |mut step: Step| {
            step.needs
                .iter_mut()
                .for_each(|need| *need = kept.partition_point(|&index| index < homes[*need]));
            sort(&mut step.needs);
            step.needs.dedup();
            step
        };
        steps.into_iter().flatten().map(renumber).collect()
    }
}
