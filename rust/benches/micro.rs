//! Micro-benchmarks: propagation, search and each technique, per puzzle.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use pawdoku_core::board::Board;
use pawdoku_core::generate::{Generator, Ledger, Options, PATIENCE};
use pawdoku_core::parallel::Watch;
use pawdoku_core::rules::{BUILT_IN, Rules, Technique, Tier};
use pawdoku_core::{grade, search, solver};

const NAMES: [&str; 4] = ["pets", "wolf-goat-cabbage", "monsters", "classic"];

fn main() {
    divan::main();
}

fn load(name: &str) -> Rules {
    let (_, source) = BUILT_IN.iter().find(|(known, _)| *known == name).unwrap();
    Rules::parse(source, name).unwrap()
}

/// Times `work` over enough puzzles that the branch predictor cannot learn them.
fn over_puzzles<T>(
    bencher: Bencher,
    rules: &Rules,
    tier: Option<Tier>,
    work: impl Fn(&Board, &Watch) -> T,
) {
    let watch = Watch::none();
    let generator = Generator::new(rules, &Options { tier, ..Options::default() }).unwrap();
    let rows = generator.take(1000, &mut Ledger::new(PATIENCE), 1, &watch).unwrap();
    let boards: Vec<_> =
        rows.iter().map(|row| rules.read_board(row.puzzle.as_str()).unwrap()).collect();
    bencher.counter(ItemsCount::new(boards.len())).bench_local(|| {
        for board in &boards {
            black_box(work(board, &watch));
        }
    });
}

/// The search's propagation solves easy puzzles without a branch.
#[divan::bench(args = NAMES)]
fn propagation(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, Some(Tier::Easy), |board, watch| {
        search::count(&rules, board, 2, watch, None)
    });
}

#[divan::bench(args = NAMES)]
fn search(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, Some(Tier::Hard), |board, watch| {
        search::count(&rules, board, 2, watch, None)
    });
}

#[divan::bench(args = NAMES)]
fn grading(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, None, |board, watch| grade::grade(&rules, board, watch));
}

/// One pass over a starting position, under the first rule set that uses the technique.
#[divan::bench(args = Technique::ALL)]
fn technique(bencher: Bencher, technique: Technique) {
    let rules = NAMES.into_iter().map(load).find(|rules| rules.applies(technique)).unwrap();
    over_puzzles(bencher, &rules, None, |board, _| {
        solver::makes_progress(&rules, technique, board)
    });
}
