//! Whether a finished draft is what was asked for. The generator's gate takes short cuts, so each
//! puzzle is graded here by real rounds.

use pawdoku_base::generation::{Options, Rejection};
use pawdoku_base::results::{Grade, Graded, Structure};
use pawdoku_base::work::Meter;

use super::draft::Draft;
use super::facts::Limit;
use super::plan::Plan;
use crate::board::Board;
use crate::grade::{fair_row, play_rounds};
use crate::random::Random;
use crate::rules::{RuleSet, Rules};
use crate::solver::memory;
use crate::{effort, structure};

#[inline(never)]
pub(super) fn judge<const N: usize>(
    draft: &Draft<N>,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<Graded, Rejection> {
    let (rules, plan) = (draft.rules, draft.plan);
    for limit in Limit::ALL {
        let (count, asked, [too_few, too_many]) =
            (limit.count_on(rules, &draft.board), &plan.ranges[limit], limit.rejections());
        if !asked.contains(&count) {
            return Err(if count < *asked.start() { too_few } else { too_many });
        }
    }
    if draft.is_too_easy(meter) {
        return Err(plan.asked.hardest.map_or(Rejection::TooEasy, |_| Rejection::OtherHardest));
    }
    // A design has fixed its own way up. And ids do not tell apart what only the generator treats differently.
    let has_density = rules.file.pieces.iter().any(|piece| piece.density.is_some());
    if !plan.design.asks_nothing() || has_density || !rules.plan.hideable.is_empty() {
        return grade_as_asked::<N>(rules, plan, &draft.board, meter);
    }
    // The search places entities in order and branches on early cells, so some boards come more
    // readily than their images.
    match rules.random_image(&draft.board, random) {
        (board, regions) if regions.is_empty() => grade_as_asked::<N>(rules, plan, &board, meter),
        (board, regions) => grade_as_asked::<N>(&rules.with_regions(&regions), plan, &board, meter),
    }
}

fn grade_as_asked<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    board: &Board,
    meter: &mut Meter,
) -> Result<Graded, Rejection> {
    let (asked, (grade, position)) = (&plan.asked, play_rounds::<N>(rules, board, None, meter));
    check_grade(asked, &grade)?;
    let solution = position.solution().ok_or(Rejection::Stalled)?;
    let structure = (asked.extras.structure || asked.filters_structure())
        .then(|| checked_structure(rules, asked, board, meter))
        .transpose()?;
    Ok(Graded { structure, ..fair_row(rules, board, &solution, grade) })
}

#[inline]
pub(super) fn check_grade(asked: &Options, grade: &Grade) -> Result<(), Rejection> {
    if grade.hardest.is_none() || asked.tier.is_some_and(|tier| grade.tier != tier) {
        return Err(Rejection::TooEasy);
    }
    if asked.hardest.is_some_and(|technique| grade.hardest != Some(technique)) {
        return Err(Rejection::OtherHardest);
    }
    if asked.max_cases.is_some_and(|most| grade.cases > most) {
        return Err(Rejection::TooManyCases);
    }
    Ok(())
}

#[inline(never)]
fn checked_structure(
    rules: &Rules,
    asked: &Options,
    board: &Board,
    meter: &mut Meter,
) -> Result<Box<Structure>, Rejection> {
    match structure::of(rules, board, meter) {
        found if asked.all_rules && found.needs.contains(&false) => Err(Rejection::UnneededRule),
        found if found.crux < asked.min_crux => Err(Rejection::EarlyCrux),
        found => Ok(found.into()),
    }
}

/// Adds to a generated `row` what is `asked` of its effort and its notes. Attempts leave that out, as any build
/// can do it.
pub fn measured(
    set: &RuleSet,
    asked: &Options,
    row: Graded,
    meter: &mut Meter,
) -> Result<Graded, Rejection> {
    let read = |text: &str| set.read(text).expect("it reads what the generator writes");
    let (rules, board) = &read(&row.puzzle);
    let canonical = &rules.canonical(board);
    if asked.max_notes.is_some_and(|most| memory(rules, canonical, meter).0 > most) {
        return Err(Rejection::TooManyNotes);
    }
    let solution = row.solution.as_deref().filter(|_| asked.extras.effort).map(read);
    let effort = solution.map(|(_, solution)| effort::measure(rules, canonical, &solution, meter));
    Ok(Graded { effort, ..row })
}
