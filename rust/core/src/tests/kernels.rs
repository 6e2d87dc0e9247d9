//! No kernel, gate or silent finder changes a result.

use std::fmt;
use std::sync::LazyLock;

use pawdoku_base::generation::{Ledger, Options};
use pawdoku_base::parallel::Watch;
use pawdoku_base::results::Extras;
use pawdoku_base::rule_file::{BUILT_IN, RuleFile};
use pawdoku_base::work::Meter;
use proptest::prelude::*;

use super::seeded;
use crate::board::{Board, Cells, MAX_SIDE, PLAIN};
use crate::generate::generator;
use crate::grade::{grade, play_rounds};
use crate::rules::{RuleSet, Rules, Tier, sized};
use crate::search;
use crate::solver::{Conclusions, Gate, Position, techniques};

#[derive(Clone)]
struct Sample {
    rules: Box<Rules>,
    board: Board,
}

/// Some puzzles of each built-in game that this build is chosen for.
static PUZZLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let files = BUILT_IN.iter().map(|(name, source)| RuleFile::parse(source, name).unwrap());
    let mut puzzles = Vec::new();
    for file in files.filter(|file| file.is_plain() == PLAIN) {
        let set = RuleSet::new(file.into());
        let generator = generator(&set, &Options::default(), &mut Meter::unwatched()).unwrap();
        let count = if PLAIN { 12 } else { 2 };
        for row in generator.take(count, &mut Ledger::new(1000), 1, &Watch::none()).unwrap() {
            let (rules, board) = set.read(&row.puzzle).unwrap();
            puzzles.push(Sample { rules: rules.into_owned(), board });
        }
    }
    puzzles
});

impl fmt::Debug for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.rules.file.name, self.rules.write_board(&self.board))
    }
}

impl Sample {
    /// Less one number, mark or piece, or else with one more cell of terrain or one in another region, so that the
    /// techniques stall somewhere interesting.
    fn weakened(&self, choice: usize) -> Self {
        let Self { mut rules, mut board } = self.clone();
        let choose = |cells: Cells| cells.into_iter().nth(choice % cells.len() as usize).unwrap();
        let entries = rules.entries(&board);
        if let Some(&(layer, cell)) = entries.get(choice % entries.len().max(1)) {
            board.lay(layer, board.cells_of(layer) - Cells::of(cell));
        } else if board.filled().any() {
            let cell = choose(board.filled());
            board.take(board.piece_at(cell).unwrap(), Cells::of(cell));
        } else if let Some(kind) = rules.terrain().next() {
            board.lay(
                kind,
                board.cells_of(kind) | Cells::of(choose(rules.vacant_for(kind, &board))),
            );
        } else {
            // One that stays empty, so that the solution still is one.
            let taken =
                play_rounds::<MAX_SIDE>(&rules, &board, None, &mut Meter::unwatched()).1.taken();
            let mut regions = rules.grid.regions().to_vec();
            let largest = (0..regions.len()).max_by_key(|&index| regions[index].len()).unwrap();
            let cell = Cells::of(choose(rules.grid.all - taken - regions[largest]));
            regions.iter_mut().for_each(|region| *region -= cell);
            regions[largest] |= cell;
            rules.grid.lay(&regions);
        }
        Self { rules, board }
    }

    /// Without its wall a board may have none, and then any conclusion follows.
    fn has_a_solution(&self) -> bool {
        search::count(&self.rules, &self.board, 1, &mut Meter::unwatched(), None).solutions > 0
    }

    fn without_kernels(&self) -> Box<Rules> {
        let general = Rules::new(self.rules.file.clone(), self.rules.grid.side, false);
        match self.rules.grid.regions() {
            [] => general,
            regions => general.with_regions(regions),
        }
    }
}

fn puzzle() -> impl Strategy<Value = Sample> {
    (0..PUZZLES.len()).prop_map(|index| PUZZLES[index].clone())
}

fn weakened_puzzle() -> impl Strategy<Value = Sample> {
    (puzzle(), 0..256usize).prop_map(|(puzzle, choice)| puzzle.weakened(choice))
}

#[test]
fn every_puzzle_is_weakened() {
    let text = |sample: &Sample| sample.rules.write_board(&sample.board);
    for puzzle in PUZZLES.iter() {
        for choice in [0, 39, 255] {
            assert_ne!(text(&puzzle.weakened(choice)), text(puzzle));
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn kernels_change_no_grade_and_no_count(sample in prop_oneof![puzzle(), weakened_puzzle()]) {
        let results = |rules: &Rules| {
            let meter = &mut Meter::unwatched();
            let count = search::count(rules, &sample.board, 3, meter, None);
            (format!("{:?}", grade(rules, &sample.board, Extras::default(), meter)), count.solutions)
        };
        prop_assert_eq!(results(&sample.rules), results(&sample.without_kernels()));
    }

    #[test]
    fn the_gate_ends_where_the_rounds_end(sample in weakened_puzzle()) {
        prop_assume!(sample.has_a_solution());
        let (Sample { rules, board }, meter) = (sample, &mut Meter::unwatched());
        let (_, by_rounds) = play_rounds::<MAX_SIDE>(&rules, &board, None, meter);
        sized!(rules, N => {
            let mut by_gate = Position::<N>::new(&rules, &board);
            Gate::new(&rules, Tier::Hard).solve(&mut by_gate, meter);
            prop_assert_eq!(&by_gate.candidates[..], &by_rounds.candidates[..N]);
            prop_assert_eq!(&by_gate.placed[..], &by_rounds.placed[..N]);
        });
    }

    #[test]
    fn silent_finders_conclude_what_their_instances_do(sample in weakened_puzzle(), is_stalled: bool) {
        let (Sample { rules, board }, general) = (&sample, sample.without_kernels());
        let mut position = Position::<MAX_SIDE>::new(rules, board);
        // The easy techniques have something to say only before they stall.
        if is_stalled {
            Gate::new(rules, Tier::Easy).solve(&mut position, &mut Meter::unwatched());
        }
        let by_counts = Position::<MAX_SIDE>::at(&general, board, &position.knowledge());
        for &technique in rules.techniques() {
            let mut silent = Conclusions::<MAX_SIDE, false>::new();
            techniques::find(technique, &position, &mut silent);
            let mut some = Conclusions::<MAX_SIDE, false>::new();
            some.takes_any = true;
            techniques::find(technique, &position, &mut some);
            prop_assert_eq!(some.any(), silent.any(), "{:?}", technique);
            for position in [&position, &by_counts] {
                let mut counted = Conclusions::<MAX_SIDE, true>::new();
                techniques::find(technique, position, &mut counted);
                prop_assert_eq!((silent.placements, silent.eliminations), (counted.placements, counted.eliminations), "{:?}", technique);
            }
        }
    }
}
