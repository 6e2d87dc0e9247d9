//! The regression gate: work counters for fixed seeds against `benches/counters.json`.

use std::collections::BTreeMap;

use pawdoku_api::{Game, Request, start_generating};
use pawdoku_base::generation::{Attempts, GENERATOR_VERSION, Generator, Obstacle, Rejection};
use pawdoku_base::parallel::Watch;
use pawdoku_base::results::Graded;
use pawdoku_base::rule_file::{BUILT_IN, RuleFile};
use pawdoku_base::work::Meter;
use serde_json::json;

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/counters.json");
const TOLERANCE: f64 = 0.02;

type Counters = BTreeMap<String, u64>;

fn measure(change: impl Fn(Generator) -> Generator) -> Counters {
    let (mut counters, watch) = (Counters::new(), Watch::none());
    for (name, tier) in BUILT_IN
        .iter()
        .flat_map(|&(name, _)| [(name, None), (name, Some("medium"))])
        .chain([("classic", Some("hard")), ("monsters", Some("hard"))])
    {
        let (_, source) = BUILT_IN.iter().find(|one| one.0 == name).unwrap();
        let engine = Game::new(&name.into(), None, None).unwrap().engine;
        let mut request = Request::parse(&json!({"seed": 1, "tier": tier}).to_string()).unwrap();
        let (generator, mut ledger) = start_generating(&engine, &mut request, &watch).unwrap();
        let puzzles = if RuleFile::parse(source, name).unwrap().is_plain() && tier != Some("hard") {
            200
        } else {
            10
        };
        let rows = change(generator).take(puzzles, &mut ledger, 1, &watch).unwrap();
        let counting =
            rows.iter().map(|row| engine.count(&row.puzzle, 2, &watch).unwrap().unwrap().nodes);
        let digest = rows.iter().fold(0u32, |digest, row| digest.rotate_left(1) ^ row.id.0 as u32);
        let rows_key = format!("rows of generator {GENERATOR_VERSION}");
        for (what, count) in [
            ("attempts", ledger.next_attempt()),
            ("generator nodes", ledger.work.nodes),
            ("technique passes", ledger.work.passes),
            ("counting nodes", counting.sum()),
            (&rows_key, digest.into()),
        ] {
            counters.insert(format!("{name} {}: {what}", tier.unwrap_or("any")), count);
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
    let counters = measure(|generator| generator);
    if std::env::var_os("PAWDOKU_WRITE_COUNTERS").is_some() {
        std::fs::write(BASELINE, serde_json::to_string_pretty(&counters).unwrap() + "\n").unwrap();
    }
    let departures = departures(&counters);
    assert!(
        departures.is_empty(),
        "{departures:#?}\nIf this is meant, run `make counters`; if rows changed, first raise GENERATOR_VERSION."
    );
}

/// The same puzzles from more work: every tenth attempt is made twice.
struct Slowed(Box<dyn Attempts>);

impl Attempts for Slowed {
    fn attempt(&self, index: u64, meter: &mut Meter) -> Result<Graded, Rejection> {
        if index.is_multiple_of(10) {
            drop(self.0.attempt(index, meter));
        }
        self.0.attempt(index, meter)
    }

    fn blame(&self, obstacle: Obstacle, meter: &mut Meter) -> Option<String> {
        self.0.blame(obstacle, meter)
    }
}

#[test]
fn the_gate_fails_for_a_slowed_generator() {
    let slowed =
        |Generator { options, source }| Generator { options, source: Box::new(Slowed(source)) };
    let departures = departures(&measure(slowed));
    assert!(departures.iter().any(|line| line.starts_with("pets any: technique passes")));
    assert!(departures.iter().all(|line| !line.contains("rows of")), "{departures:#?}");
}
