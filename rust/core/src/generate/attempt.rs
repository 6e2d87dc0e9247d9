//! One attempt: draw any regions and terrain, plant a solution, build a puzzle on it, and repair a near miss.

use std::borrow::Cow;

use pawdoku_base::results::Graded;

use super::draft::{CLUE_NODES, Draft};
use super::options::Plan;
use super::regions::{MAPS, Shapes};
use super::reshape::{Scenery, reshape};
use super::terrain::Patches;
use super::{Rejection, Work};
use crate::board::{Board, Cells, PLAIN};
use crate::effort;
use crate::grade::{fair_row, play_rounds};
use crate::parallel::Watch;
use crate::random::Random;
use crate::rules::Rules;
use crate::search::{NotPlanted, plant};
use crate::solver::{Knowledge, Position, memory};

const PLANT_NODES: u64 = 500;
/// Every so often an attempt searches for long enough to prove that the rules are impossible, or
/// to find the few solutions of very tight ones.
const LONG_PLANT_EVERY: u64 = 4096;
const FIRST_LONG_PLANT: u64 = 1000;
const LONG_PLANT_NODES: u64 = 500_000;
const REPAIRS: usize = 4;
const SHAKEN_PIECES: usize = 2;
const PROBES: u64 = 24;

/// More where a solution has more pieces than any plain board's.
pub(crate) fn plant_nodes(rules: &Rules) -> u64 {
    let pieces = (rules.load() * rules.grid.side) as u64;
    PLANT_NODES * pieces.div_ceil(100).pow(2)
}

/// Sets how much trouble the attempts of `plan` take, by what becomes of a few plain ones. Their seed
/// is fixed, so the answer depends on the rules and options alone.
pub(super) fn tune<const N: usize>(plan: &mut Plan) {
    use Rejection::{NothingPlanted, Stalled, TooEasy, TooManyGivens};
    let draws = *plan.clues.end() > 0 || !plan.rules.terrain().is_empty();
    plan.is_difficult = draws && plan.asked.symmetry.is_some();
    let may_lead = *plan.clues.end() > 0
        && !plan.banning_clues.is_empty()
        && !plan.counts_clues
        && !plan.has_scenery();
    let (mut stalled, mut too_easy, mut others) = (0, 0, 0);
    for index in 0..PROBES {
        // It stops as soon as none of the three answers is in doubt.
        let may_be_difficult = draws && !plan.is_difficult && too_easy + others == 0;
        let may_be_rare = plan.easier_gate.is_some() && stalled + others < 2;
        let may_mostly_stall = may_lead && too_easy + others <= stalled + 2;
        if !(may_be_difficult || may_be_rare || may_mostly_stall) {
            break;
        }
        match attempt::<N>(plan, 0, index, &mut Work::default()) {
            Err(NothingPlanted | Stalled | TooManyGivens) => stalled += 1,
            Err(TooEasy) => too_easy += 1,
            _ => others += 1,
        }
    }
    plan.is_difficult |= draws && stalled == PROBES;
    plan.steers = plan.asked.hardest.is_some() || too_easy + 1 >= PROBES;
    if may_lead && stalled > too_easy + others {
        plan.leading_clues = (plan.rules.grid.side * 2 / 3).min(*plan.clues.end() as usize);
    }
}

pub(super) fn attempt<const N: usize>(
    plan: &Plan,
    seed: u64,
    index: u64,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    // Each tier has streams of its own, or one seed would plant the same solutions for all three.
    let tier_streams = plan.asked.tier.map_or(0, |tier| (tier as u64 + 1) << 60);
    let own_streams = plan.asked.hardest.map_or(0, |technique| (technique as u64 + 1) << 52);
    let random = &mut Random::new(seed, index ^ tier_streams ^ own_streams);
    let node_limit = if index % LONG_PLANT_EVERY == FIRST_LONG_PLANT {
        LONG_PLANT_NODES
    } else {
        plant_nodes(&plan.rules)
    };
    let rules = &plan.rules;
    let takes_trouble = plan.is_difficult && random.below(2) == 0;
    if plan.has_scenery() {
        return with_scenery::<N>(plan, takes_trouble, random, work);
    }
    let (start, leeway) = (&plan.design.kept, &plan.leeway);
    let led = (plan.leading_clues > 0).then(|| plant_among_clues::<N>(plan, random, work));
    let planted = match led.flatten() {
        Some(solution) => Ok(solution),
        None => plant::<N>(rules, start, leeway, random, node_limit, &mut work.nodes),
    };
    let mut draft = match planted {
        Ok(solution) => Draft::<N>::new(rules, plan, solution),
        Err(NotPlanted::Impossible) if plan.design.asks_nothing() => {
            return Err(Rejection::Impossible);
        }
        Err(_) => return Err(Rejection::NothingPlanted),
    };
    draft.takes_trouble = takes_trouble;
    if plan.leading_clues > 0 {
        draft.show_all(draft.full.cells_of_any(plan.banning_clues), &Knowledge::nothing(rules));
    }
    build(rules, plan, &mut draft, random, work)?;
    judge(rules, plan, &draft, random, work)
}

/// Solutions that fit around a few clues are mostly those with room for many more, which stall less.
fn plant_among_clues<const N: usize>(
    plan: &Plan,
    random: &mut Random,
    work: &mut Work,
) -> Option<Board> {
    let (rules, mut start, mut clues) = (&plan.rules, Board::BLANK, Vec::new());
    for _ in 0..plan.leading_clues {
        let clue = plan.banning_clues.nth(random.below(plan.banning_clues.len()));
        let cells = Cells::of(rules.room_for(clue, &start, &start).random_cell(random)?);
        start.put(clue, cells);
        clues.push((clue, cells));
    }
    clues.into_iter().find_map(|(clue, cells)| {
        let planted = plant::<N>(rules, &start, &plan.leeway, random, CLUE_NODES, &mut work.nodes);
        start.take(clue, cells);
        planted.ok()
    })
}

/// Regions and terrain come before the solution, so that their shapes do not point to it. Their
/// borders then move to do what the clues and givens cannot.
#[inline(never)]
fn with_scenery<const N: usize>(
    plan: &Plan,
    takes_trouble: bool,
    random: &mut Random,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    let mut rules = plan.rules.clone();
    let has_regions = !PLAIN && rules.file.layout.has_own_regions();
    let scenery = Scenery {
        shapes: has_regions.then(|| Shapes::draw(&rules, plan.design.orbits, random)),
        patches: (!rules.terrain().is_empty())
            .then(|| Patches::draw(&rules, takes_trouble, random)),
    };
    let planted = (0..MAPS).find_map(|tried| {
        if let Some(shapes) = scenery.shapes() {
            rules.grid.lay(&shapes.regions(&plan.rules.grid, tried, random)?);
        }
        let (kept, mut leeway) = (plan.design.kept.clone(), plan.leeway);
        let start;
        (start, leeway.pieces) = match &scenery.patches {
            Some(patches) => patches.start(&rules, kept, tried, random),
            None => (kept, leeway.pieces),
        };
        // On a dense board a long search rarely ends well, and another map costs less.
        let share = if rules.is_dense() { (tried + 4).min(MAPS) } else { MAPS };
        let nodes = plant_nodes(&rules) * u64::from(share) / u64::from(MAPS);
        plant::<N>(&rules, &start, &leeway, random, nodes, &mut work.nodes).ok()
    });
    let mut full = planted.ok_or(Rejection::NothingPlanted)?;
    scenery.shapes().inspect(|shapes| shapes.stir(&mut rules, &full, random));
    scenery.patches.iter().for_each(|patches| patches.round_off(&rules, &mut full, random));
    let mut board = rules.terrain_of(&full);
    if *plan.clues.end() + *plan.givens.end() > 0 {
        let mut draft = Draft::<N>::new(&rules, plan, full);
        draft.takes_trouble = takes_trouble;
        let built = build(&rules, plan, &mut draft, random, work);
        let is_short = matches!(built, Err(Rejection::Stalled)) || draft.excess() > 0;
        if !is_short || (rules.is_dense() && scenery.patches.is_none()) {
            return built.and_then(|()| judge(&rules, plan, &draft, random, work));
        }
        draft.trim();
        (board, full) = (draft.board, draft.full);
    } else if rules.clues().any(|clue| full.cells_of(clue).any()) {
        return Err(Rejection::TooManyClues);
    }
    reshape::<N>(&mut rules, plan, &scenery, &board, &mut full, random, work)?;
    let mut draft = Draft::<N>::new(&rules, plan, full);
    draft.show_all(board.filled(), &Knowledge::nothing(&rules));
    draft.reduce(work);
    if draft.clues < *plan.clues.start() {
        return Err(Rejection::TooFewClues);
    }
    judge(&rules, plan, &draft, random, work)
}

#[inline]
fn build<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    draft: &mut Draft<N>,
    random: &mut Random,
    work: &mut Work,
) -> Result<(), Rejection> {
    draft.grow(random, work)?;
    draft.reduce(work);
    for _ in 0..REPAIRS {
        if draft.excess() == 0 {
            break;
        }
        let mut variant = draft.clone();
        variant.shake(SHAKEN_PIECES, random);
        if variant.givens < *plan.givens.end() && draft.clues > *plan.clues.end() {
            variant.add_given(Cells::NONE, random, &Knowledge::nothing(rules), work);
        }
        if variant.grow(random, work).is_ok() {
            variant.reduce(work);
            if variant.excess() <= draft.excess() {
                *draft = variant;
            }
        }
    }
    if let Some(easier) = plan.easier_gate.as_ref().filter(|_| plan.steers) {
        draft.steer(easier, random, work);
    }
    Ok(())
}

fn judge<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    draft: &Draft<N>,
    random: &mut Random,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    if draft.clues > *plan.clues.end() {
        return Err(Rejection::TooManyClues);
    }
    if draft.givens > *plan.givens.end() {
        return Err(Rejection::TooManyGivens);
    }
    if let Some(easier) = &plan.easier_gate
        && easier.is_monotone
        && easier.solve(&mut Position::<N>::new(rules, &draft.board), &mut work.passes)
    {
        return Err(if plan.asked.hardest.is_some() {
            Rejection::OtherHardest
        } else {
            Rejection::TooEasy
        });
    }
    // The search places entities in order and branches on early cells, so some boards come more
    // readily than their images. A design has fixed its own way up.
    let (board, regions) = match plan.design.asks_nothing() && !plan.design.keeps_layers {
        true => rules.random_image(&draft.board, random),
        false => (draft.board.clone(), Vec::new()),
    };
    let mut rules = Cow::Borrowed(rules);
    if !regions.is_empty() {
        rules.to_mut().grid.lay(&regions);
    }
    grade_as_asked::<N>(&rules, plan, &board, work)
}

fn grade_as_asked<const N: usize>(
    rules: &Rules,
    plan: &Plan,
    board: &Board,
    work: &mut Work,
) -> Result<Graded, Rejection> {
    let (grade, position) = play_rounds::<N>(rules, board, &mut work.passes);
    if grade.hardest.is_none() || plan.asked.tier.is_some_and(|tier| grade.tier != tier) {
        return Err(Rejection::TooEasy);
    }
    if plan.asked.hardest.is_some_and(|technique| grade.hardest != Some(technique)) {
        return Err(Rejection::OtherHardest);
    }
    if plan.asked.max_cases.is_some_and(|most| grade.cases > most) {
        return Err(Rejection::TooManyCases);
    }
    if plan.asked.max_notes.is_some_and(|most| memory(rules, &rules.canonical(board)).0 > most) {
        return Err(Rejection::TooManyNotes);
    }
    // The gate took a short cut; the grade is only reported for what the rounds really solve.
    let solution = position.to_board();
    if !rules.is_solution(&solution) {
        return Err(Rejection::Stalled);
    }
    // A fair puzzle's runs take milliseconds at most, so nothing needs to stop them.
    let measure =
        || effort::measure(rules, &rules.canonical(board), &solution, &Watch::none()).ok();
    let effort = plan.asked.effort.then(measure).flatten();
    Ok(Graded { effort, ..fair_row(rules, board, &solution, grade) })
}
