//! The easiest next thing to write, from a player's position.

use pawdoku_base::work::Meter;

use super::Step;
use super::tracer::Tracer;
use crate::board::{Board, Cell, Cells};
use crate::rules::Rules;

#[derive(Clone, Debug)]
pub enum Move {
    /// The last step places an entity or marks a cell empty, and rests on the others.
    Next(Vec<Step>),
    /// An entity or an empty mark that the solution does not have.
    Mistake(Cell),
    Solved,
    /// No technique applies.
    Stuck,
}

/// `position` holds the puzzle's pieces and the player's own; `solution` is the puzzle's only one.
pub fn next_move(
    rules: &Rules,
    puzzle: &Board,
    position: &Board,
    solution: &Board,
    meter: &mut Meter,
) -> Move {
    let misplaced: Cells = rules
        .entities()
        .map(|entity| position.cells_of(entity) - solution.cells_of(entity))
        .collect();
    if let Some(cell) = (misplaced | (position.marked & solution.filled())).first() {
        return Move::Mistake(cell);
    }
    if position.filled() == solution.filled() {
        return Move::Solved;
    }
    let mut tracer = Tracer::new(rules, puzzle, position, true, meter);
    while tracer.advance(meter) {
        let trace = &tracer.trace;
        let writes = |step: &Step| step.places() || step.empty.any();
        let places = trace.steps.iter().any(Step::places);
        let goals = trace
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| writes(step) && step.places() == places);
        let routes = goals.map(|(goal, _)| trace.leading_to(|index| index == goal));
        let cost =
            |steps: &Vec<Step>| (steps.len(), steps.iter().map(|step| step.cases).sum::<u32>());
        if let Some(steps) = routes.min_by_key(cost) {
            return Move::Next(steps);
        }
    }
    Move::Stuck
}
