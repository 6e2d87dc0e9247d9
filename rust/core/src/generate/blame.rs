//! Which rule or limit keeps the generator from its puzzles.

use pawdoku_base::generation::{Options, Rejection};
use pawdoku_base::results::Extras;
use pawdoku_base::work::Meter;

use super::attempt::{attempt, draw_and_plant};
use super::plan::Plan;
use super::scenery;
use crate::random::Random;
use crate::rules::sized;
use crate::search::{Leeway, refutes};

/// How much work goes into looking for a board without one rule, and into all of one blame.
const WORK_FOR_A_RULE: u64 = 50_000;
const WORK_FOR_BLAME: u64 = 500_000;
const ATTEMPTS_FOR_A_RULE: u64 = 8;
const ATTEMPTS_FOR_STRUCTURE: u64 = 1000;

fn named(plan: &Plan, index: usize) -> String {
    let text = plan.rules.file.rules[index].text.as_ref();
    format!("rule {}{}", index + 1, text.map_or(String::new(), |text| format!(" ({text})")))
}

/// The rules without any one of which there is a board.
pub(super) fn for_no_board(plan: &Plan, meter: &mut Meter) -> Option<String> {
    let count = plan.rules.file.rules.len();
    let work = WORK_FOR_A_RULE.min(WORK_FOR_BLAME / count.max(1) as u64);
    let asked = Options { tier: None, hardest: None, ..plan.asked.clone() };
    let mut blamed = Vec::new();
    for index in 0..count {
        let Some(rules) = plan.rules.without_rule(index) else { continue };
        let eased =
            Plan::new(rules.into_owned(), &asked, &plan.design.sketch(), plan.design.keeps_layers);
        if eased.is_ok_and(|eased| finds_a_board(&eased, work, meter)) {
            blamed.push(named(plan, index));
        }
    }
    (!blamed.is_empty())
        .then(|| format!("there are boards without {}", blamed.join(", or without ")))
}

fn finds_a_board(plan: &Plan, work: u64, meter: &mut Meter) -> bool {
    let (rules, design, end) = (&*plan.rules, &plan.design, meter.work.total() + work);
    let free = Leeway::of(design.may_add(rules).iter());
    if sized!(rules, N => refutes::<N>(rules, &design.kept, &free, meter)) {
        return false;
    }
    for index in 0..ATTEMPTS_FOR_A_RULE {
        let random = &mut Random::new(0, index);
        let scenery = scenery::choose(plan, index, random);
        match sized!(rules, N => draw_and_plant::<N>(plan, &scenery, 0, random, meter)) {
            Ok(_) => return true,
            Err(Rejection::NothingPlanted) if meter.work.total() < end && !meter.is_stopped() => {}
            Err(_) => break,
        }
    }
    false
}

/// What puzzles are like without the filters: the rules that the fewest need, and the highest crux.
pub(super) fn for_structure(plan: &Plan, meter: &mut Meter) -> Option<String> {
    let extras = Extras { structure: true, effort: false };
    let asked = Options { all_rules: false, min_crux: None, extras, ..plan.asked.clone() };
    let (sketch, keeps_layers) = (plan.design.sketch(), plan.design.keeps_layers);
    let free = &Plan::new(plan.rules.clone(), &asked, &sketch, keeps_layers).ok()?;
    let (mut puzzles, mut needing, mut highest) = (0, vec![0; free.rules.file.rules.len()], 0.0);
    for index in 0..ATTEMPTS_FOR_STRUCTURE {
        let row = sized!(free.rules, N => attempt::<N>(free, index, meter));
        if let Some(found) = row.ok().and_then(|row| row.structure) {
            puzzles += 1;
            needing.iter_mut().zip(found.needs).for_each(|(count, is)| *count += u32::from(is));
            highest = f64::max(highest, found.crux?);
        }
        if meter.work.total() > WORK_FOR_BLAME || meter.is_stopped() {
            break;
        }
    }
    let fewest = needing.iter().copied().min().filter(|&n| plan.asked.all_rules && n < puzzles);
    let rules = fewest.map(|fewest| {
        let rarest = (0..needing.len()).filter(|&index| needing[index] == fewest);
        let names = Vec::from_iter(rarest.map(|index| named(plan, index))).join(" or ");
        format!("{fewest} needed {names}, which all_rules asks for")
    });
    let crux = plan.asked.min_crux.map(|least| {
        format!(
            "the highest crux was {}, and min_crux is {least}",
            (highest * 100.0).floor() / 100.0
        )
    });
    let causes = Vec::from_iter(rules.into_iter().chain(crux)).join("; ");
    (puzzles > 0 && !causes.is_empty())
        .then(|| format!("of {puzzles} puzzles made without those filters, {causes}"))
}
