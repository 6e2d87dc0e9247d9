//! Each bit-parallel short cut against the plain way of doing the same.

use std::sync::LazyLock;

use pawdoku_base::generation::{Ledger, Options};
use pawdoku_base::rule_file::{BUILT_IN, Layout, ORTHOGONAL, Regions, RuleFile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::board::{Board, Cells, Grid, IndexSet, MAX_CELLS, MAX_SIDE, PLAIN, UnitKind};
use crate::generate::generator;
use crate::grade::play_rounds;
use crate::parallel::{self, Stopped, Watch};
use crate::random::Random;
use crate::rules::{Reach, RuleSet, Rules, Tier};
use crate::search;
use crate::solver::techniques::intersection;
use crate::solver::{Conclusions, Gate, Position, locked_sets, techniques};

/// Some puzzles of each built-in game that this build is chosen for.
static PUZZLES: LazyLock<Vec<(Box<Rules>, Board)>> = LazyLock::new(|| {
    let files = BUILT_IN.iter().map(|(name, source)| RuleFile::parse(source, name).unwrap());
    let mut puzzles = Vec::new();
    for file in files.filter(|file| file.layout.is_plain() == PLAIN) {
        let set = RuleSet::new(file.into());
        let generator = generator(&set, &Options::default()).unwrap();
        let count = if PLAIN { 12 } else { 2 };
        for row in generator.take(count, &mut Ledger::new(1000), 1, &Watch::none()).unwrap() {
            let (rules, board) = set.read(&row.puzzle).unwrap();
            puzzles.push((rules.into_owned(), board));
        }
    }
    puzzles
});

fn grid_and_cells() -> impl Strategy<Value = (Grid, Cells)> {
    let mut boxes = vec![(3, 3), (3, 3), (2, 2), (2, 3), (4, 2), (1, 5), (9, 1), (4, 4), (3, 5)];
    boxes.retain(|(rows, columns)| rows * columns <= MAX_SIDE);
    let picks = prop::collection::vec(0..MAX_CELLS, 0..50);
    (prop::sample::select(boxes), picks).prop_map(|((rows, columns), picks)| {
        let (regions, side) = (Regions::Boxes(rows, columns), rows * columns);
        let grid = Grid::new(
            &Layout { regions, side, per_unit: 1, has_diagonals: false, groups: Vec::new() },
            side,
        );
        let cells = picks.iter().map(|pick| grid.cells[pick % grid.cells.len()]).collect();
        (grid, cells)
    })
}

/// A generated puzzle less one piece, or with one cell in another region, so that the techniques
/// stall somewhere interesting.
fn weakened_puzzle() -> impl Strategy<Value = (Box<Rules>, Board)> {
    (0..PUZZLES.len(), 0..64usize).prop_map(|(index, changed)| {
        let (mut rules, mut board) = PUZZLES[index].clone();
        if let Some(cell) = board.filled().into_iter().nth(changed % 40) {
            board.take(board.piece_at(cell).unwrap(), Cells::of(cell));
        } else if board.filled().is_empty() && !rules.grid.regions().is_empty() {
            // One that stays empty, so that the solution still is one.
            let taken = play_rounds::<MAX_SIDE>(&rules, &board, &mut 0).1.taken();
            let cell = (rules.grid.all - taken).into_iter().skip(changed).take(1).collect();
            let mut regions = rules.grid.regions().to_vec();
            regions.iter_mut().for_each(|region| *region -= cell);
            *regions.iter_mut().max_by_key(|region| region.len()).unwrap() |= cell;
            rules.grid.lay(&regions);
        }
        (rules, board)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: if PLAIN { 256 } else { 48 }, ..ProptestConfig::default() })]

    #[test]
    fn unit_masks_match_a_loop_over_units((grid, cells) in grid_and_cells(), seed: u64) {
        let held = |in_box: bool| {
            let units = grid.units.iter().filter(|unit| (unit.kind() == UnitKind::Box) == in_box);
            units.map(|&unit| grid.cells_of(unit) & cells).filter(|held| held.len() == 1).collect::<Cells>()
        };
        prop_assert_eq!(grid.alone_in_an_area(cells), held(true));
        prop_assert_eq!(cells.alone_in_a_row() | cells.alone_in_a_column(), held(false));
        let (drawn, index) = (cells.random_cell(&mut Random::new(seed, 0)), Random::new(seed, 0).below(cells.len() as usize));
        prop_assert_eq!(drawn, cells.into_iter().nth(index));
        prop_assert_eq!((cells.first(), cells.last()), (cells.into_iter().min(), cells.into_iter().max()));
        let units = || grid.units.iter().map(|&unit| grid.cells_of(unit));
        let touched: Cells = units().filter(|&unit| (unit & cells).any()).collect();
        prop_assert_eq!(grid.whole_units(cells) & grid.all, touched);
        prop_assert_eq!(grid.meets_every_unit(cells), units().all(|unit| (unit & cells).any()));
    }

    #[test]
    fn reaches_match_a_loop_over_offsets(
        (grid, cells) in grid_and_cells(),
        offsets in prop_oneof![
            Just(vec![(-1, 0), (0, -1), (0, 1), (1, 0)]),
            Just(vec![(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]),
            prop::sample::select(&ORTHOGONAL[..]).prop_map(|(rows, columns)| (1..16).map(|far| (far * rows, far * columns)).collect()),
            prop::collection::btree_set((-8..9i8, -8..9i8), 1..60).prop_map(Vec::from_iter),
        ],
        count in 1..7usize,
    ) {
        let reach = Reach::new(&grid, &offsets, IndexSet::default());
        let around = |cell| offsets.iter().filter_map(|&offset| grid.step(cell, offset)).collect::<Cells>();
        prop_assert_eq!(reach.seen_from(cells, &Board::BLANK), cells.into_iter().map(around).collect::<Cells>());
        let watchers = grid.all.into_iter().filter(|&cell| (around(cell) & cells).len() as usize >= count);
        prop_assert_eq!(reach.seeing_at_least(count as u32, cells, &Board::BLANK), watchers.collect::<Cells>());
    }

    #[test]
    fn all_options_serve_just_where_each_is_in_some_pairing(bits in prop::collection::vec(1..32u16, 5)) {
        fn pairs(options: &[u16], free: u16) -> bool {
            let Some((first, rest)) = options.split_first() else { return true };
            IndexSet((first & free).into()).iter().any(|option| pairs(rest, free ^ 1 << option))
        }
        let serves = |item: usize, option: usize| {
            let mut narrowed = bits.clone();
            narrowed[item] = 1 << option;
            pairs(&narrowed, 31)
        };
        let expected = (0..5).all(|item| IndexSet(bits[item].into()).iter().all(|option| serves(item, option)));
        let options = std::array::from_fn(|item| bits.get(item).copied().unwrap_or(0));
        prop_assert_eq!(locked_sets::all_options_serve(&options), expected);
    }

    #[test]
    fn sorting_matches_the_standard(mut items in prop::collection::vec((0..9u8, 0..99u8), 0..60)) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        crate::sorting::sort_by_key(&mut items, |item| item.0);
        prop_assert_eq!(items, expected);
    }

    #[test]
    fn blocked_rays_match_a_walk(
        (grid, walls) in grid_and_cells(),
        ways in prop::sample::subsequence(vec![(-1i8, 0i8), (0, -1), (0, 1), (1, 0)], 1..=4),
    ) {
        let (reach, mut board) = (Reach::new(&grid, &ways, IndexSet::of(0)), Board::BLANK);
        board.put(0, walls);
        let grid = &grid;
        for cell in grid.all {
            let walk = |&way| {
                let onward = move |&at: &_| grid.step(at, way).filter(|_| !walls.contains(at));
                std::iter::successors(grid.step(cell, way), onward).collect::<Cells>()
            };
            let seen: Cells = ways.iter().map(walk).collect();
            prop_assert_eq!(reach.around(cell, &board), seen);
            prop_assert!(seen.into_iter().all(|far| reach.around_back(far, &board).contains(cell)));
        }
    }

    #[test]
    fn the_gate_ends_where_the_rounds_end((rules, board) in weakened_puzzle()) {
        // Without its wall a board may have no solution, and then any conclusion follows.
        prop_assume!(search::count(&rules, &board, 1, &Watch::none(), None).unwrap().solutions > 0);
        let (_, by_rounds) = play_rounds::<MAX_SIDE>(&rules, &board, &mut 0);
        crate::rules::sized!(rules, N => {
            let mut by_gate = Position::<N>::new(&rules, &board);
            Gate::new(&rules, Tier::Hard).solve(&mut by_gate, &mut 0);
            prop_assert_eq!(&by_gate.candidates[..], &by_rounds.candidates[..N]);
            prop_assert_eq!(&by_gate.placed[..], &by_rounds.placed[..N]);
        });
    }

    #[test]
    fn silent_finders_conclude_what_their_instances_do((rules, board) in weakened_puzzle()) {
        let mut position = Position::<MAX_SIDE>::new(&rules, &board);
        Gate::new(&rules, Tier::Easy).solve(&mut position, &mut 0);
        for entity in position.entities() {
            let (grid, mut closed) = (position.grid(), Cells::NONE);
            intersection::unit_by_unit(&position, entity, |unit, other| closed |= grid.cells_of(other) - grid.cells_of(unit));
            prop_assert_eq!(intersection::eliminations(&position, entity), closed & position.candidates[entity]);
        }
        for &technique in rules.techniques() {
            let (mut silent, mut counted) = (Conclusions::<MAX_SIDE, false>::new(), Conclusions::<MAX_SIDE, true>::new());
            techniques::find(technique, &position, &mut silent);
            techniques::find(technique, &position, &mut counted);
            prop_assert_eq!((silent.placements, silent.eliminations), (counted.placements, counted.eliminations));
        }
    }
}

#[test]
fn parallel_results_keep_their_order() {
    let squares = parallel::map(1000, 4, &Watch::none(), |index| Ok(index * index));
    assert!(squares.unwrap().eq((0..1000).map(|index| index * index)));
}

#[test]
fn a_watch_stops_endless_work_on_every_thread() {
    let watch = Watch::new(&|_| false);
    let endless = parallel::map::<()>(100, 3, &watch, |_| {
        loop {
            watch.check()?;
        }
    });
    assert_eq!(endless.err(), Some(Stopped));
}
