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
            for cell in position.candidates[entity] - solution.cells_of(entity) {
                if !position.candidates[entity].contains(cell) {
                    continue;
                }
                let mut trial = position;
                trial.place(entity, Cells::of(cell));
                trial.apply_caps();
                gate.solve_unless(&mut trial, meter, |trial| trial.is_contradictory());
                if trial.is_contradictory() {
                    position.candidates[entity] -= Cells::of(cell);
                    solved = gate.solve(&mut position, meter);
                    progressed = true;
                }
            }
        }
    }
    solved
}
