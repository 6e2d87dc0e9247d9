//! Moves the borders of regions and terrain, one cell at a time, until the techniques solve a puzzle.

use pawdoku_base::generation::Rejection;
use pawdoku_base::work::Meter;

use super::Scenery;
use crate::board::{Board, Cells};
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, Rules};
use crate::solver::{Gate, Position};

/// `shown` has the clues and givens that the puzzle shows of the solution `full`.
pub(in crate::generate) fn reshape<const N: usize>(
    rules: &mut Laid,
    plan: &Plan,
    scenery: &[Box<dyn Scenery>],
    shown: &Board,
    full: &mut Board,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<(), Rejection> {
    let mut board = shown.clone();
    let mut left_open = |rules: &Rules, full: &Board, gate: &Gate, meter: &mut Meter| {
        rules.terrain().for_each(|kind| board.lay(kind, full.cells_of(kind)));
        if rules.has_numbers() {
            rules.write_numbers(&mut board, full, |_| rules.grid.all);
        }
        let mut position = Position::<N>::new(rules, &board);
        gate.solve(&mut position, meter);
        (position.open(), position.candidate_count())
    };
    let (mut open, mut count) = left_open(rules, full, &plan.gate, meter);
    let movable = Vec::from_iter(scenery.iter().filter(|one| one.patience() > 0));
    let patience = movable.iter().map(|one| one.patience()).max().unwrap_or(0);
    let shares = if rules.has_free_entities() { 4 } else { rules.quota(0) as usize * rules.load() };
    // The count only falls, so the loop ends.
    let (mut idle, patience) = (0, rules.grid.side * shares * patience);
    loop {
        let is_hard_enough = |gate| left_open(rules, full, gate, meter).1 > 0;
        if count == 0 && plan.easier_gate.as_ref().is_none_or(is_hard_enough) {
            return Ok(());
        }
        idle += 1;
        if idle > patience || meter.is_stopped() {
            return Err(if count == 0 { Rejection::TooEasy } else { Rejection::Stalled });
        }
        let (regions, terrain) = (rules.grid.regions().to_vec(), full.clone());
        let among: Cells = if count > 0 && random.below(8) > 0 { open } else { rules.grid.all };
        if !movable[random.below(movable.len())].nudge(rules, among, full, random) {
            continue;
        }
        // A border knows only the quotas, so a rule about regions may not bear the move.
        let is_kept = !rules.has_wide_counts() || rules.keeps_rules(full);
        match if is_kept { left_open(rules, full, &plan.gate, meter) } else { (open, u32::MAX) } {
            (_, more) if more > count => {
                if rules.grid.regions() != regions {
                    rules.to_mut().grid.lay(&regions);
                }
                *full = terrain;
            }
            (cells, fewer) => {
                idle = if fewer < count { 0 } else { idle };
                (open, count) = (cells, fewer);
            }
        }
    }
}
