//! Moves the scenery, a little at a time, until the techniques solve a puzzle.

use pawdoku_base::generation::Rejection;
use pawdoku_base::work::Meter;

use super::Scenery;
use crate::board::{Board, Cells};
use crate::generate::draft::{entities_in, rival_of};
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, Rules};
use crate::search::Rival;
use crate::solver::Position;

/// For each piece of the solution, the second solutions that one map is worth foiling.
const FOILS: usize = 8;
/// Where some are left, a new map mostly costs less than blind moves. One map in so many gets those.
const MOVED_BLINDLY: usize = 16;

/// How far a puzzle is from what was asked.
#[derive(Clone, Copy)]
struct Shortfall {
    /// The cells that the techniques leave undecided.
    open: Cells,
    /// Their candidates, or 1 for a puzzle that is too easy.
    distance: u32,
}

/// `shown` has the clues and givens that the puzzle shows of the solution `full`.
#[inline(never)]
pub(in crate::generate) fn reshape<const N: usize>(
    rules: &mut Laid,
    plan: &Plan,
    scenery: &[Box<dyn Scenery>],
    shown: &Board,
    full: &mut Board,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<(), Rejection> {
    let movable = Vec::from_iter(scenery.iter().filter(|one| one.patience() > 0));
    let patience = movable.iter().map(|one| one.patience()).max().unwrap_or(0);
    let shares = if rules.has_free_entities() { 4 } else { rules.quota(0) as usize * rules.load() };
    let (mut board, patience) = (shown.clone(), rules.grid.side * shares * patience);
    if let [only] = movable[..]
        && only.foils_rivals()
        && !foil_rivals::<N>(rules, &**only, shown, full, random, meter)
        && random.below(MOVED_BLINDLY) > 0
    {
        return Err(Rejection::Stalled);
    }
    let (mut best, mut idle) = (shortfall::<N>(rules, plan, &mut board, full, meter), 0);
    // The distance only falls, so the loop ends.
    while best.distance > 0 {
        idle += 1;
        if idle > patience || meter.is_stopped() {
            return Err(if best.open.any() { Rejection::Stalled } else { Rejection::TooEasy });
        }
        let (regions, before) = (rules.grid.regions().to_vec(), full.clone());
        let among = if best.open.any() && random.below(8) > 0 { best.open } else { rules.grid.all };
        if !movable[random.below(movable.len())].nudge(rules, among, full, random, meter) {
            continue;
        }
        // A border knows only the quotas, so a rule about regions may not bear the move.
        let is_kept = !(rules.has_wide_counts() && plan.draws_layers()) || rules.keeps_rules(full);
        match is_kept.then(|| shortfall::<N>(rules, plan, &mut board, full, meter)) {
            Some(now) if now.distance <= best.distance => {
                idle = if now.distance < best.distance { 0 } else { idle };
                best = now;
            }
            _ => {
                if rules.grid.regions() != regions {
                    rules.to_mut().grid.lay(&regions);
                }
                *full = before;
            }
        }
    }
    Ok(())
}

/// Of `board`, once that has the scenery of `full` and all its numbers.
fn shortfall<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    board: &mut Board,
    full: &Board,
    meter: &mut Meter,
) -> Shortfall {
    rules.terrain().for_each(|kind| board.lay(kind, full.cells_of(kind)));
    rules.scenery().iter().for_each(|clue| board.take(clue, board.cells_of(clue)));
    rules.scenery().iter().for_each(|clue| board.put(clue, full.cells_of(clue)));
    if rules.has_numbers() {
        rules.write_numbers(board, full, |_| rules.grid.all);
    }
    let mut position = Position::<N>::new(rules, board);
    // Where numbers are yet to be hidden, that will make it harder.
    if let Some(easier) = plan.easier_gate.as_ref().filter(|_| !plan.hides_numbers()) {
        if easier.solve(&mut position, meter) {
            return Shortfall { open: Cells::NONE, distance: 1 };
        }
        if !plan.gate.is_monotone {
            position = Position::new(rules, board);
        }
    }
    let solution = entities_in::<N>(rules, full);
    let is_ambiguous = plan.search_is_cheaper
        && rules.weighs_ways()
        && !plan.cheap_gate.solve(&mut position, meter)
        && rival_of(&solution, Rival::Any, &position, meter).is_some();
    if !is_ambiguous {
        plan.gate.solve(&mut position, meter);
    }
    Shortfall { open: position.open(), distance: position.candidate_count() }
}

/// While a brief search finds a second solution, moves the scenery where that differs. This takes far fewer
/// moves than trying them blindly. False if one is left.
fn foil_rivals<const N: usize>(
    rules: &mut Laid,
    scenery: &dyn Scenery,
    board: &Board,
    full: &mut Board,
    random: &mut Random,
    meter: &mut Meter,
) -> bool {
    let (solution, pieces) = (entities_in::<N>(rules, full), rules.entities_in_all() as usize);
    let (taken, mut detours) = (solution.into_iter().collect(), 0..pieces);
    for _ in 0..FOILS * pieces {
        let Some(rival) = rival_of(&solution, Rival::Any, &Position::new(rules, board), meter)
        else {
            return true;
        };
        let differs = rival.into_iter().collect::<Cells>() - taken;
        // A cell inside its region cannot move until a neighbour has.
        while !scenery.nudge(rules, differs, full, random, meter) {
            if detours.next().is_none() {
                return false;
            }
            scenery.nudge(rules, differs.neighbours(), full, random, meter);
        }
    }
    false
}
