//! One attempt: plant a solution, build a puzzle on it, and repair a near miss.

use super::draft::Draft;
use super::options::Plan;
use super::{Rejection, Work};
use crate::board::Cells;
use crate::effort;
use crate::grade::{Graded, play_rounds};
use crate::parallel::Watch;
use crate::random::Random;
use crate::rules::Rules;
use crate::search::{NotPlanted, plant};
use crate::solver::{Knowledge, memory};

const PLANT_NODES: u64 = 500;
/// Every so often an attempt searches for long enough to prove that the rules are impossible, or
/// to find the few solutions of very tight ones.
const LONG_PLANT_EVERY: u64 = 4096;
const FIRST_LONG_PLANT: u64 = 1000;
const LONG_PLANT_NODES: u64 = 500_000;
const REPAIRS: usize = 4;
const SHAKEN_PIECES: usize = 2;

pub(super) fn attempt<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    index: u64,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    // Each tier has streams of its own, or one seed would plant the same solutions for all three.
    let tier_streams = plan.asked.tier.map_or(0, |tier| (tier as u64 + 1) << 60);
    let random = &mut Random::new(plan.asked.seed, index ^ tier_streams);
    let node_limit =
        if index % LONG_PLANT_EVERY == FIRST_LONG_PLANT { LONG_PLANT_NODES } else { PLANT_NODES };
    let mut draft = match plant::<N>(rules, random, node_limit, &mut work.nodes) {
        Ok(solution) => Draft::<N>::new(rules, plan, solution),
        Err(NotPlanted::Impossible) => return Err(Rejection::Impossible),
        Err(NotPlanted::NodeLimit) => return Err(Rejection::NothingPlanted),
    };
    draft.grow(random, work)?;
    draft.reduce(work);
    let excess = |draft: &Draft<N>| {
        draft.clues.saturating_sub(*plan.clues.end())
            + draft.givens.saturating_sub(*plan.givens.end())
    };
    for _ in 0..REPAIRS {
        if excess(&draft) == 0 {
            break;
        }
        let mut variant = draft.clone();
        variant.shake(SHAKEN_PIECES, random);
        if variant.givens < *plan.givens.end() && draft.clues > *plan.clues.end() {
            variant.add_given(Cells::NONE, random, &Knowledge::nothing(rules));
        }
        if variant.grow(random, work).is_ok() {
            variant.reduce(work);
            if excess(&variant) <= excess(&draft) {
                draft = variant;
            }
        }
    }
    judge(rules, plan, &draft, work)
}

fn judge<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    draft: &Draft<N>,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    if draft.clues > *plan.clues.end() {
        return Err(Rejection::TooManyClues);
    }
    if draft.givens > *plan.givens.end() {
        return Err(Rejection::TooManyGivens);
    }
    let (grade, position) = play_rounds::<N>(rules, &draft.board, &mut work.passes);
    if grade.hardest.is_none() || plan.asked.tier.is_some_and(|tier| grade.tier != tier) {
        return Err(Rejection::TooEasy);
    }
    if plan.asked.max_cases.is_some_and(|most| grade.cases > most) {
        return Err(Rejection::TooManyCases);
    }
    if plan
        .asked
        .max_notes
        .is_some_and(|most| memory(rules, &rules.canonical(&draft.board)).0 > most)
    {
        return Err(Rejection::TooManyNotes);
    }
    // The gate took a short cut; the grade is only reported for what the rounds really solve.
    let solution = position.to_board();
    if !rules.is_solution(&solution) {
        return Err(Rejection::Stalled);
    }
    // A fair puzzle's runs take milliseconds at most, so nothing needs to stop them.
    let measure =
        || effort::measure(rules, &rules.canonical(&draft.board), &solution, &Watch::none()).ok();
    let effort = plan.asked.effort.then(measure).flatten();
    Ok(Graded { effort, ..Graded::fair(rules, &draft.board, &solution, grade) })
}
