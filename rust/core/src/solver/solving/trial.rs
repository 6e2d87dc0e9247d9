//! Trial and error, one assumption at a time. It only measures puzzles that are not fair.

use pawdoku_base::work::Meter;

use super::Gate;
use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::{Rules, Tier};
use crate::solver::Position;

/// Whether dropping the placements that the techniques refute solves `board`.
pub(crate) fn yields_to_single_trials(
    rules: &Rules,
    board: &Board,
    solution: &Board,
    meter: &mut Meter,
) -> bool {
    let gate = Gate::new(rules, Tier::Hard);
    let mut position = Position::<MAX_SIDE>::new(rules, board);
    let mut solved = gate.solve(&mut position, meter);
    let mut progressed = true;
    while !solved && std::mem::take(&mut progressed) {
        for entity in position.entities() {
            // Without a quota, it can also be wrong to do without one.
            let right = solution.cells_of(entity);
            for cell in position.candidates[entity] - right.only_if(rules.has_quota(entity)) {
                if !position.candidates[entity].contains(cell) {
                    continue;
                }
                let decide = |position: &mut Position<MAX_SIDE>, is_placed: bool| match is_placed {
                    true => {
                        position.place(entity, Cells::of(cell));
                        position.apply_caps();
                    }
                    false => position.candidates[entity] -= Cells::of(cell),
                };
                let mut trial = position;
                decide(&mut trial, !right.contains(cell));
                gate.solve_unless(&mut trial, meter, |trial| trial.is_contradictory());
                if trial.is_contradictory() {
                    decide(&mut position, right.contains(cell));
                    solved = gate.solve(&mut position, meter);
                    progressed = true;
                }
            }
        }
    }
    solved
}
