//! Trial and error, one assumption at a time. It only measures puzzles that are not fair.

use super::{Gate, Position};
use crate::board::{Board, Cells, MAX_SIDE};
use crate::parallel::{Stopped, Watch};
use crate::rules::{Rules, Tier};

/// Whether dropping the placements that the techniques refute solves `board`.
pub(crate) fn yields_to_single_trials(
    rules: &Rules,
    board: &Board,
    solution: &Board,
    watch: &Watch,
) -> Result<bool, Stopped> {
    let gate = Gate::new(rules, Tier::Hard);
    let mut position = Position::<MAX_SIDE>::new(rules, board);
    let mut solved = gate.solve(&mut position, &mut 0);
    let mut progressed = true;
    while !solved && std::mem::take(&mut progressed) {
        for entity in position.entities() {
            for cell in position.candidates[entity] - solution.cells_of(entity) {
                watch.check()?;
                if !position.candidates[entity].contains(cell) {
                    continue;
                }
                let mut trial = position;
                trial.place(entity, Cells::of(cell));
                trial.apply_caps();
                gate.solve_unless(&mut trial, &mut 0, |trial| trial.is_contradictory());
                if trial.is_contradictory() {
                    position.candidates[entity] -= Cells::of(cell);
                    solved = gate.solve(&mut position, &mut 0);
                    progressed = true;
                }
            }
        }
    }
    Ok(solved)
}
