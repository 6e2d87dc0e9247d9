//! Moves the borders of regions and terrain, one cell at a time, until the techniques solve a puzzle.

use super::options::Plan;
use super::regions::{DRAWS, Shapes};
use super::terrain::Patches;
use super::{Rejection, Work};
use crate::board::{Board, Cells, PLAIN};
use crate::random::Random;
use crate::rules::Rules;
use crate::solver::{Gate, Position};

/// Moves without progress before a fresh start, for each entity and each that shares its region.
const PATIENCE: usize = 3;
/// A cell of terrain changes less than a cell of a region does.
const TERRAIN_PATIENCE: usize = 6;

/// What one attempt's regions and terrain keep to, if it has them.
pub(super) struct Scenery {
    pub shapes: Option<Shapes>,
    pub patches: Option<Patches>,
}

impl Scenery {
    #[inline]
    pub fn shapes(&self) -> Option<&Shapes> {
        self.shapes.as_ref().filter(|_| !PLAIN)
    }

    /// Moves a border at one of the cells `among`, so that `full` stays a solution.
    fn nudge(
        &self,
        rules: &mut Rules,
        among: Cells,
        full: &mut Board,
        random: &mut Random,
    ) -> bool {
        let taken = full.cells_of_any(rules.entities().collect());
        match (self.shapes(), &self.patches) {
            (Some(shapes), patches) if patches.is_none() || random.below(2) == 0 => {
                shapes.nudge(&mut rules.grid, among, full, taken, random)
            }
            (_, Some(patches)) => (0..DRAWS).any(|_| patches.nudge(rules, among, full, random)),
            (_, None) => false,
        }
    }
}

/// `shown` has the clues and givens that the puzzle shows of the solution `full`.
pub(super) fn reshape<const N: usize>(
    rules: &mut Rules,
    plan: &Plan,
    scenery: &Scenery,
    shown: &Board,
    full: &mut Board,
    random: &mut Random,
    work: &mut Work,
) -> Result<(), Rejection> {
    let mut board = shown.clone();
    let mut left_open = |rules: &Rules, full: &Board, gate: &Gate| {
        rules.terrain().for_each(|kind| board.lay(kind, full.cells_of(kind)));
        let mut position = Position::<N>::new(rules, &board);
        gate.solve(&mut position, &mut work.passes);
        (position.open(), position.candidates.iter().map(|cells| cells.len()).sum::<u32>())
    };
    let (mut open, mut count) = left_open(rules, full, &plan.gate);
    let patience = if scenery.patches.is_some() { TERRAIN_PATIENCE } else { PATIENCE };
    // The count only falls, so the loop ends.
    let (mut idle, patience) = (0, rules.of_each_entity() as usize * rules.load() * patience);
    loop {
        let is_hard_enough = |gate| left_open(rules, full, gate).1 > 0;
        if count == 0 && plan.easier_gate.as_ref().is_none_or(is_hard_enough) {
            return Ok(());
        }
        idle += 1;
        if idle > patience {
            return Err(if count == 0 { Rejection::TooEasy } else { Rejection::Stalled });
        }
        let (regions, terrain) = (rules.grid.regions().to_vec(), full.clone());
        let among: Cells = if count > 0 && random.below(8) > 0 { open } else { rules.grid.all };
        if !scenery.nudge(rules, among, full, random) {
            continue;
        }
        match left_open(rules, full, &plan.gate) {
            (_, more) if more > count => {
                scenery.shapes().inspect(|_| rules.grid.lay(&regions));
                *full = terrain;
            }
            (cells, fewer) => {
                idle = if fewer < count { 0 } else { idle };
                (open, count) = (cells, fewer);
            }
        }
    }
}
