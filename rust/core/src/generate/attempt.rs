//! One attempt at a puzzle: the generator's loop.

use std::borrow::Cow;

use pawdoku_base::generation::Rejection;
use pawdoku_base::results::Graded;
use pawdoku_base::work::Meter;

use super::draft::Draft;
use super::judge::judge;
use super::plan::Plan;
use super::scenery::{self, Ground, MAPS, Scenery, reshape};
use crate::board::Board;
use crate::random::Random;
use crate::rules::Laid;
use crate::search::{NotPlanted, plant, plant_nodes};

/// Every so often an attempt searches for long enough to prove that the rules are impossible, or
/// to find the few solutions of very tight ones.
const LONG_PLANT_EVERY: u64 = 4096;
const FIRST_LONG_PLANT: u64 = 1000;
const LONG_PLANT_NODES: u64 = 500_000;

pub(super) fn attempt<const N: usize>(
    plan: &Plan,
    index: u64,
    meter: &mut Meter,
) -> Result<Graded, Rejection> {
    let random = &mut plan.random_for(index);
    let scenery = scenery::choose(plan, index, random);
    let (mut rules, mut solution) = draw_and_plant::<N>(plan, &scenery, index, random, meter)?;

    // The scenery moves to do what the facts cannot. Where there are few facts to try, that comes first.
    let can_move = scenery.iter().any(|one| one.patience() > 0);
    let moves_first = can_move && plan.shows_only_scenery();
    if moves_first {
        let shown = plan.design.kept.clone();
        reshape::<N>(&mut rules, plan, &scenery, &shown, &mut solution, random, meter)?;
    }

    let mut draft = Draft::<N>::new(&rules, plan, solution);
    if moves_first && plan.design.asks_nothing() && !plan.hides_numbers() {
        return judge(&draft, random, meter);
    }
    let shown = draft.show_facts(random, meter);
    if shown.is_ok() {
        draft.hide_facts(meter);
        draft.steer(random, meter);
    }

    let falls_short = shown == Err(Rejection::Stalled) || draft.excess() > 0;
    if falls_short && can_move && !moves_first {
        let (board, mut solution) = draft.within_limits();
        reshape::<N>(&mut rules, plan, &scenery, &board, &mut solution, random, meter)?;
        draft = Draft::new(&rules, plan, solution);
        draft.show_all(board.filled());
        draft.show_marks();
        draft.show_numbers();
        draft.hide_facts(meter);
    } else {
        shown?;
    }
    judge(&draft, random, meter)
}

/// A solution, and the rules with its regions. Most scenery has none, so it is drawn again and again.
#[inline(never)]
pub(super) fn draw_and_plant<'a, const N: usize>(
    plan: &'a Plan,
    scenery: &[Box<dyn Scenery>],
    index: u64,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<(Laid<'a>, Board), Rejection> {
    let (mut rules, usual) = (Cow::Borrowed(&plan.rules), plant_nodes(&plan.rules));
    let is_long = index % LONG_PLANT_EVERY == FIRST_LONG_PLANT;
    for tried in 0..MAPS {
        let (start, leeway) = (plan.design.kept.clone(), plan.leeway);
        let mut ground = Ground { rules: &mut rules, start, leeway, nodes: usual, is_bare: true };
        if scenery.iter().try_for_each(|one| one.draw(&mut ground, tried, random)).is_none() {
            continue;
        }
        let Ground { ref start, ref leeway, nodes, is_bare, .. } = ground;
        let nodes = if is_bare && is_long { LONG_PLANT_NODES } else { nodes };
        match plant::<N>(ground.rules, start, leeway, random, nodes, meter) {
            Ok(mut solution) => {
                scenery.iter().for_each(|one| one.settle(&mut rules, &mut solution, random, meter));
                return Ok((rules, solution));
            }
            Err(NotPlanted::Impossible) if is_bare && plan.design.asks_nothing() => {
                return Err(Rejection::Impossible);
            }
            Err(_) if is_bare || meter.is_stopped() => break,
            Err(_) => {}
        }
    }
    Err(Rejection::NothingPlanted)
}
