//! The regression gate: work counters for fixed seeds against `benches/counters.json`.

use std::collections::BTreeMap;

use pawdoku_base::generation::{GENERATOR_VERSION, Ledger, Options, PATIENCE};

use super::{Plan, following};
use crate::board::PLAIN;
use crate::parallel::Watch;
use crate::rules::{RuleSet, Tier};
use crate::search;
use crate::tests::built_in;

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/counters.json");
const TOLERANCE: f64 = 0.02;
const PUZZLES: usize = if PLAIN { 200 } else { 10 };

type Counters = BTreeMap<String, u64>;

fn measure(change: impl Fn(&mut Plan)) -> Counters {
    let (mut counters, watch) = (Counters::new(), Watch::none());
    let with_tiers = |rules| [(rules, None), (rules, Some(Tier::Medium))];
    for (rules, tier) in built_in().iter().flat_map(with_tiers) {
        let options = Options { seed: 1, tier, ..Options::default() };
        let mut plans = Plan::for_each_side(rules, &options).unwrap();
        plans.iter_mut().for_each(&change);
        let generator = following(plans, &options);
        let mut ledger = Ledger::new(PATIENCE);
        let rows = generator.take(PUZZLES, &mut ledger, 1, &watch).unwrap();
        let boards = rows.iter().map(|row| RuleSet::read(rules, &row.puzzle).unwrap());
        let counting = boards
            .map(|(rules, board)| search::count(&rules, &board, 2, &watch, None).unwrap().nodes);
        let digest = rows.iter().fold(0u32, |digest, row| digest.rotate_left(1) ^ row.id.0 as u32);
        let rows_key = format!("rows of generator {GENERATOR_VERSION}");
        for (what, count) in [
            ("attempts", ledger.next_attempt()),
            ("generator nodes", ledger.work.nodes),
            ("technique passes", ledger.work.passes),
            ("counting nodes", counting.sum()),
            (&rows_key, digest.into()),
        ] {
            counters.insert(
                format!("{} {}: {what}", rules.file.name, tier.map_or("any", Tier::name)),
                count,
            );
        }
    }
    counters
}

/// It holds the games of both builds.
fn baseline() -> Counters {
    serde_json::from_str(&std::fs::read_to_string(BASELINE).unwrap()).unwrap()
}

/// Less work fails too, so that a gain is kept. Rows must be the same exactly.
fn departures(counters: &Counters) -> Vec<String> {
    let baseline = baseline();
    let departure = |(key, &now): (&String, &u64)| {
        let before = baseline.get(key).copied().unwrap_or(0);
        let allowed = if key.contains("rows of") { 0.0 } else { TOLERANCE * before as f64 };
        (now.abs_diff(before) as f64 > allowed).then(|| format!("{key}: {before} -> {now}"))
    };
    counters.iter().filter_map(departure).collect()
}

#[test]
fn work_matches_the_baseline() {
    let counters = measure(|_| {});
    if std::env::var_os("PAWDOKU_WRITE_COUNTERS").is_some() {
        let all: Counters = baseline().into_iter().chain(counters.clone()).collect();
        std::fs::write(BASELINE, serde_json::to_string_pretty(&all).unwrap() + "\n").unwrap();
    }
    let departures = departures(&counters);
    assert!(
        departures.is_empty(),
        "{departures:#?}\nIf this is meant, run `make counters`; if rows changed, first raise GENERATOR_VERSION."
    );
}

#[cfg(feature = "plain")]
#[test]
fn the_gate_fails_for_a_slowed_generator() {
    // Forgets its deductions between removals: the same puzzles from more work.
    let departures = departures(&measure(|plan| plan.is_monotone = false));
    assert!(departures.iter().any(|line| line.starts_with("pets any: technique passes")));
    assert!(departures.iter().all(|line| !line.contains("rows of")), "{departures:#?}");
}
