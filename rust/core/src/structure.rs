//! The shape of a fair puzzle's logic: which rules it needs, and how late its hardest step comes.

use pawdoku_base::results::{Grade, Structure};
use pawdoku_base::work::Meter;

use crate::board::{Board, Cells};
use crate::grade::{is_fair, play_rounds};
use crate::rules::{Rules, Technique, sized};

pub(crate) fn of(rules: &Rules, board: &Board, meter: &mut Meter) -> Structure {
    let needs = (0..rules.file.rules.len()).map(|rule| needs(rules, board, rule, meter)).collect();
    Structure { needs, crux: grade_and_crux(rules, board, meter).1 }
}

/// Whether `board` is no longer fair without a rule. The numbers of that rule go with it.
pub(crate) fn needs(rules: &Rules, board: &Board, rule: usize, meter: &mut Meter) -> bool {
    !meter.is_stopped()
        && !rules.without_rule(rule).is_some_and(|rest| is_fair(&rest, board, meter))
}

pub(crate) fn grade_and_crux(
    rules: &Rules,
    board: &Board,
    meter: &mut Meter,
) -> (Grade, Option<f64>) {
    let (mut placed, mut placed_before) = (Cells::NONE, [0; Technique::COUNT]);
    let onlooker = &mut |technique: Technique, placements: &[Cells]| {
        placed_before[technique as usize] = placed.len();
        placed |= placements.iter().copied().collect();
    };
    let grade = sized!(rules, N => play_rounds::<N>(rules, board, Some(onlooker), meter).0);
    let share =
        |hardest| f64::from(placed_before[hardest as usize]) / f64::from(placed.len().max(1));
    let crux = grade.hardest.map(share);
    (grade, crux)
}
