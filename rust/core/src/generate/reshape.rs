//! Moves the borders of regions, one cell at a time, until the techniques solve a puzzle.

use super::options::Plan;
use super::regions::Shapes;
use super::{Rejection, Work};
use crate::board::{Board, Cells};
use crate::random::Random;
use crate::rules::Rules;
use crate::solver::{Gate, Position};

/// Moves without progress before a fresh start, for each entity and each that shares its region.
const PATIENCE: usize = 3;
/// Most cells that are drawn lie on no border, or hold a region together.
const DRAWS: usize = 64;

/// `board` is what the puzzle shows of the solution `full`.
pub(super) fn reshape<const N: usize>(
    rules: &mut Rules,
    plan: &Plan,
    shapes: &Shapes,
    board: &Board,
    full: &Board,
    random: &mut Random,
    work: &mut Work,
) -> Result<(), Rejection> {
    let mut left_open = |rules: &Rules, gate: &Gate| {
        let mut position = Position::<N>::new(rules, board);
        gate.solve(&mut position, &mut work.passes);
        (position.open(), position.candidates.iter().map(|cells| cells.len()).sum::<u32>())
    };
    let (all, taken) = (rules.grid.all, full.cells_of_any(rules.entities().collect()));
    let (mut open, mut count) = left_open(rules, &plan.gate);
    // The count only falls, so the loop ends.
    let (mut idle, patience) = (0, rules.of_each_entity() as usize * rules.load() * PATIENCE);
    loop {
        if count == 0 && plan.easier_gate.as_ref().is_none_or(|gate| left_open(rules, gate).1 > 0) {
            return Ok(());
        }
        idle += 1;
        if idle > patience {
            return Err(if count == 0 { Rejection::TooEasy } else { Rejection::Stalled });
        }
        let before = rules.grid.regions().to_vec();
        let among: Cells = if count > 0 && random.below(8) > 0 { open } else { all };
        if !(0..DRAWS).any(|_| shapes.nudge(&mut rules.grid, among, full, taken, random)) {
            continue;
        }
        match left_open(rules, &plan.gate) {
            (_, more) if more > count => rules.grid.lay(&before),
            (cells, fewer) => {
                idle = if fewer < count { 0 } else { idle };
                (open, count) = (cells, fewer);
            }
        }
    }
}
