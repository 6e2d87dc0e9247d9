//! The regression gate: work counters for fixed seeds against `benches/counters.json`.

use std::collections::BTreeMap;

use super::{GENERATOR_VERSION, Generator, Ledger, Options, PATIENCE};
use crate::parallel::Watch;
use crate::rules::{BUILT_IN, Rules, Tier};
use crate::search;

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/counters.json");
const TOLERANCE: f64 = 0.02;
const PUZZLES: usize = 200;

type Counters = BTreeMap<String, u64>;

fn measure(change: impl Fn(&mut Generator)) -> Counters {
    let (mut counters, watch) = (Counters::new(), Watch::none());
    for (source, tier) in
        BUILT_IN.iter().flat_map(|&(_, source)| [(source, None), (source, Some(Tier::Medium))])
    {
        let rules = Rules::parse(source, "built-in").unwrap();
        let mut generator =
            Generator::new(&rules, &Options { seed: 1, tier, ..Options::default() }).unwrap();
        change(&mut generator);
        let mut ledger = Ledger::new(PATIENCE);
        let rows = generator.take(PUZZLES, &mut ledger, 1, &watch).unwrap();
        let boards = rows.iter().map(|row| rules.read_board(row.puzzle.as_str()).unwrap());
        let counting =
            boards.map(|board| search::count(&rules, &board, 2, &watch, None).unwrap().nodes);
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

/// Less work fails too, so that a gain is kept. Rows must be the same exactly.
fn departures(counters: &Counters) -> Vec<String> {
    let baseline: Counters =
        serde_json::from_str(&std::fs::read_to_string(BASELINE).unwrap()).unwrap();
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
        std::fs::write(BASELINE, serde_json::to_string_pretty(&counters).unwrap() + "\n").unwrap();
    }
    let departures = departures(&counters);
    assert!(
        departures.is_empty(),
        "{departures:#?}\nIf this is meant, run `make counters`; if rows changed, first raise GENERATOR_VERSION."
    );
}

#[test]
fn the_gate_fails_for_a_slowed_generator() {
    // Forgets its deductions between removals: the same puzzles from more work.
    let departures = departures(&measure(|generator| generator.plan.is_monotone = false));
    assert!(departures.iter().any(|line| line.starts_with("pets any: technique passes")));
    assert!(departures.iter().all(|line| !line.contains("rows of")), "{departures:#?}");
}
