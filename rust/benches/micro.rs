//! Micro-benchmarks: propagation, search and each technique, per puzzle.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use pawdoku_base::generation::{Ledger, Options, PATIENCE};
use pawdoku_base::parallel::Watch;
use pawdoku_base::results::Extras;
use pawdoku_base::rule_file::{BUILT_IN, RuleFile, Technique, Tier};
use pawdoku_base::work::Meter;
use pawdoku_plain::board::Board;
use pawdoku_plain::rules::RuleSet;
use pawdoku_plain::{generate, grade, search, solver};

const NAMES: [&str; 4] = ["pets", "wolf-goat-cabbage", "monsters", "classic"];

fn main() {
    divan::main();
}

fn load(name: &str) -> RuleSet {
    let (_, source) = BUILT_IN.iter().find(|(known, _)| *known == name).unwrap();
    RuleSet::new(RuleFile::parse(source, name).unwrap().into())
}

/// Times `work` over enough puzzles that the branch predictor cannot learn them.
fn over_puzzles<T>(
    bencher: Bencher,
    rules: &RuleSet,
    tier: Option<Tier>,
    work: impl Fn(&Board, &mut Meter) -> T,
) {
    let (watch, meter) = (Watch::none(), &mut Meter::unwatched());
    let generator =
        generate::generator(rules, &Options { tier, ..Options::default() }, meter).unwrap();
    let rows = generator.take(1000, &mut Ledger::new(PATIENCE), 1, &watch).unwrap();
    let boards: Vec<_> = rows.iter().map(|row| rules.read(&row.puzzle).unwrap().1).collect();
    bencher.counter(ItemsCount::new(boards.len())).bench_local(|| {
        for board in &boards {
            black_box(work(board, meter));
        }
    });
}

/// The search's propagation solves easy puzzles without a branch.
#[divan::bench(args = NAMES)]
fn propagation(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, Some(Tier::Easy), |board, meter| {
        search::count(&rules.usual(), board, 2, meter, None)
    });
}

#[divan::bench(args = NAMES)]
fn search(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, Some(Tier::Hard), |board, meter| {
        search::count(&rules.usual(), board, 2, meter, None)
    });
}

#[divan::bench(args = NAMES)]
fn grading(bencher: Bencher, name: &str) {
    let rules = load(name);
    over_puzzles(bencher, &rules, None, |board, meter| {
        grade::grade(&rules.usual(), board, Extras::default(), meter)
    });
}

/// One pass over a starting position, under the first rule set that uses the technique, if one does.
#[divan::bench(args = Technique::ALL)]
fn technique(bencher: Bencher, technique: Technique) {
    let rules = NAMES.into_iter().map(load).find(|rules| rules.usual().applies(technique));
    let Some(rules) = rules else { return };
    over_puzzles(bencher, &rules, None, |board, _| {
        solver::makes_progress(&rules.usual(), technique, board)
    });
}
