//! Why a request can give no puzzle.

use pawdoku_base::work::Meter;

use super::blame;
use super::facts::Limit;
use super::plan::Plan;
use crate::board::{Board, Cell, Cells};
use crate::grade::is_fair;
use crate::random::Random;
use crate::rules::{Rules, sized};
use crate::search::{Leeway, NotPlanted, plant, plant_nodes, refutes};

/// How long to search for a proof that no board obeys the rules.
const PROOF_NODES: u64 = 20_000;

/// What can be seen at once to leave no puzzle at all.
pub(super) fn why_hopeless(plan: &Plan, meter: &mut Meter) -> Option<String> {
    why_no_solution(plan, meter).or_else(|| why_not_unique(plan, meter))
}

fn why_no_solution(plan: &Plan, meter: &mut Meter) -> Option<String> {
    let (rules, design, side) = (&*plan.rules, &plan.design, plan.rules.grid.side);
    let free = Leeway::of(design.may_add(rules).iter());
    if !design.keeps_layers && is_impossible(rules, &Board::BLANK, &free, meter) {
        let of_side =
            if rules.grid.box_shape.is_some() { String::new() } else { format!(" of side {side}") };
        let blame =
            blame::for_no_board(plan, meter).map_or(String::new(), |blame| format!("; {blame}"));
        return Some(format!(
            "no board{of_side} obeys these rules: an exhaustive search found no way to place the pieces{blame}"
        ));
    }
    for clue in rules.scenery().iter().filter(|_| !design.keeps_layers) {
        let is_misplaced = |&cell: &Cell| {
            let mut board = Board::BLANK;
            board.put(clue, Cells::of(cell));
            let random = &mut Random::new(0, 0);
            sized!(rules, N => plant::<N>(rules, &board, &free, random, plant_nodes(rules), meter))
                == Err(NotPlanted::Impossible)
        };
        if rules.file.pieces[clue].density > Some(0.0) && rules.grid.cells.iter().all(is_misplaced)
        {
            let name = &rules.file.pieces[clue].name;
            return Some(format!(
                "no board obeys these rules with even one {name}, which [density] asks for"
            ));
        }
    }
    let around_sketch = Leeway { barred: design.barred, ..free };
    if plan.asked.sketch.is_some() && is_impossible(rules, &design.kept, &around_sketch, meter) {
        return Some("the sketch has no solution, whatever is added to it".into());
    }
    let pattern = plan.asked.symmetry?.name();
    let cause = match plan.leeway.turns_solution {
        true => {
            "a puzzle that shows at most one kind of piece is then its own image, so its only solution would be too, and no solution is"
        }
        false => "no solution lets the cells that must be shown have it",
    };
    is_impossible(rules, &design.kept, &Leeway { pieces: free.pieces, ..plan.leeway }, meter)
        .then(|| format!("no puzzle of side {side} has {pattern} symmetry: {cause}"))
}

/// From the cheapest proof to the dearest. Most rules have a board, which ends it at once.
fn is_impossible(rules: &Rules, start: &Board, leeway: &Leeway, meter: &mut Meter) -> bool {
    let random = &mut Random::new(0, 0);
    sized!(rules, N => match plant::<N>(rules, start, leeway, random, plant_nodes(rules), meter) {
        Ok(_) => false,
        Err(NotPlanted::Impossible) => true,
        Err(NotPlanted::NodeLimit) => {
            refutes::<N>(rules, start, leeway, meter)
                || plant::<N>(rules, start, leeway, random, PROOF_NODES, meter) == Err(NotPlanted::Impossible)
        }
    })
}

fn why_not_unique(plan: &Plan, meter: &mut Meter) -> Option<String> {
    let (rules, kept) = (&*plan.rules, &plan.design.kept);
    let (most_givens, twins) =
        (plan.most(Limit::Givens) as usize, |entity| rules.file.roles.twins_of(entity));
    if let Some(entity) = rules.entities().find(|&entity| twins(entity) > most_givens + 1) {
        return Some(format!(
            "no puzzle has one solution: {} entities, such as {:?}, can trade places in any solution, which takes at least {} givens to settle, and {most_givens} are allowed",
            twins(entity),
            rules.file.pieces[entity].name,
            twins(entity) - 1
        ));
    }
    let is_used_up = |limit: Limit| limit.count_on(rules, kept) == plan.most(limit);
    let varies = plan.draws_layers() || rules.has_numbers() || !rules.scenery().is_empty();
    let is_whole = Limit::ALL.into_iter().all(is_used_up) && !varies;
    (is_whole && !is_fair(rules, kept, meter)).then(|| {
        let only = match plan.asked.sketch {
            Some(_) => "with no clue or given to add, the only puzzle is the sketch",
            None => "with no clues, no givens and no regions of its own, the only puzzle is the blank board",
        };
        format!("{only}, which is not fair; allow givens with max_givens")
    })
}
