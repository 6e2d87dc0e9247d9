//! Each bit-parallel short cut against a plain loop.

use pawdoku_base::locked_sets;
use pawdoku_base::rule_file::{Layout, ORTHOGONAL, Regions, RuleFile};
use proptest::prelude::*;

use super::seeded;
use crate::board::{Bands, Board, Cells, Grid, IndexSet, LineCounts, MAX_CELLS, MAX_SIDE, Span};
use crate::random::Random;
use crate::rules::{Scope, Sight, Units};

const ONE_CLUE: &str =
    "name = 'a'\nbox = [2, 2]\nentities = { lamp = 'L' }\nclues = { wall = 'W' }";

fn grid_and_cells() -> impl Strategy<Value = (Grid, Cells)> {
    let mut boxes = vec![(3, 3), (3, 3), (2, 2), (2, 3), (4, 2), (1, 5), (9, 1), (4, 4), (3, 5)];
    boxes.retain(|(rows, columns)| rows * columns <= MAX_SIDE);
    let picks = prop::collection::vec(0..MAX_CELLS, 0..50);
    (prop::sample::select(boxes), picks).prop_map(|((rows, columns), picks)| {
        let (regions, side) = (Regions::Boxes(rows, columns), rows * columns);
        let grid = Grid::new(
            &Layout {
                regions,
                side,
                per_unit: pawdoku_base::rule_file::PerUnit::Each(1),
                has_diagonals: false,
                groups: Vec::new(),
            },
            side,
        );
        let cells = picks.iter().map(|pick| grid.cells[pick % grid.cells.len()]).collect();
        (grid, cells)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn unit_masks_match_a_loop_over_units((grid, cells) in grid_and_cells(), seed: u64) {
        let kernel = Units { grid: &grid, bands: Bands::of(grid.box_shape) };
        for span in grid.spans() {
            let held = grid.units_in(span).iter().map(|&unit| grid.cells_of(unit) & cells);
            prop_assert_eq!(kernel.alone_in(span, cells), held.filter(|held| held.len() == 1).collect::<Cells>());
        }
        let (drawn, index) = (cells.random_cell(&mut Random::new(seed, 0)), Random::new(seed, 0).below(cells.len() as usize));
        prop_assert_eq!(drawn, cells.into_iter().nth(index));
        prop_assert_eq!((cells.first(), cells.last()), (cells.into_iter().min(), cells.into_iter().max()));
        let units = || grid.units.iter().map(|&unit| grid.cells_of(unit));
        let touched: Cells = units().filter(|&unit| (unit & cells).any()).collect();
        prop_assert_eq!(kernel.holding(cells) & grid.all, touched);
        prop_assert_eq!(kernel.all_hold(cells), units().all(|unit| (unit & cells).any()));
    }

    #[test]
    fn reaches_match_a_loop_over_offsets(
        (grid, cells) in grid_and_cells(),
        offsets in prop_oneof![
            Just(vec![(-1, 0), (0, -1), (0, 1), (1, 0)]),
            Just(vec![(0, -1), (0, 1)]),
            prop::sample::select(&[(0, 1), (1, 0)][..]).prop_map(|other| vec![(0, 0), other]),
            Just(vec![(-1, 0), (1, 0)]),
            Just(vec![(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]),
            prop::sample::select(&ORTHOGONAL[..]).prop_map(|(rows, columns)| (1..16).map(|far| (far * rows, far * columns)).collect()),
            prop::collection::btree_set((-8..9i8, -8..9i8), 1..60).prop_map(Vec::from_iter),
        ],
        count in prop_oneof![Just(2), 1..7usize],
    ) {
        let scope = Scope::around(&grid, &offsets);
        let sight = Sight { scope: &scope, grid: &grid, board: &Board::BLANK };
        let around = |cell| offsets.iter().filter_map(|&offset| grid.step(cell, offset)).collect::<Cells>();
        prop_assert_eq!(sight.seen_from(cells), cells.into_iter().map(around).collect::<Cells>());
        let watchers = grid.all.into_iter().filter(|&cell| (around(cell) & cells).len() as usize >= count);
        prop_assert_eq!(sight.seeing_at_least(count as u32, cells), watchers.collect::<Cells>());
        let is_seen_twice = |&cell: &_| cells.into_iter().filter(|&from| around(from).contains(cell)).count() > 1;
        prop_assert_eq!(sight.seen_twice_from(cells), grid.all.into_iter().filter(is_seen_twice).collect::<Cells>());
    }

    #[test]
    fn line_counts_match_a_loop_over_lines((grid, cells) in grid_and_cells(), is_inverted: bool, bounds in prop::array::uniform16(0..5u16)) {
        let cells = if is_inverted { grid.all - cells } else { cells };
        let bounds = bounds.map(|bound| if is_inverted { (grid.side as u16).saturating_sub(bound) } else { bound });
        for span in [Span::Rows, Span::Columns] {
            let counts = LineCounts::of(cells, span == Span::Columns);
            let lines = |holds: fn(u16, u16) -> bool| -> Cells {
                let lines = grid.units_in(span).iter().map(|&unit| grid.cells_of(unit));
                lines.zip(bounds).map(|(line, bound)| line.only_if(holds((line & cells).len() as u16, bound))).collect()
            };
            prop_assert_eq!(counts.at_least(bounds.into()) & grid.all, lines(|held, bound| held >= bound));
            prop_assert_eq!(counts.exactly(bounds.into()) & grid.all, lines(|held, bound| held == bound));
        }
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
        let options: [u16; 9] = std::array::from_fn(|item| bits.get(item).copied().unwrap_or(0));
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
        picks in prop::collection::vec(0..MAX_CELLS, 0..40),
    ) {
        let mut offsets = Vec::from_iter(ways.iter().flat_map(|&(rows, columns)| (1..16).map(move |far| (far * rows, far * columns))));
        offsets.sort_unstable();
        let cast = RuleFile::parse(ONE_CLUE, "test").unwrap().cast;
        let (scope, mut board) = (Scope::around(&grid, &offsets).up_to(IndexSet::of(1), cast), Board::BLANK);
        board.put(1, walls);
        let grid = &grid;
        let sight = Sight { scope: &scope, grid, board: &board };
        let cells: Cells = picks.iter().map(|pick| grid.cells[pick % grid.cells.len()]).collect();
        let seeing_two = sight.seeing_at_least(2, cells);
        for cell in grid.all {
            let walk = |&way| {
                let onward = move |&at: &_| grid.step(at, way).filter(|_| !walls.contains(at));
                std::iter::successors(grid.step(cell, way), onward).collect::<Cells>()
            };
            let seen: Cells = ways.iter().map(walk).collect();
            prop_assert_eq!(sight.around(cell), seen);
            prop_assert_eq!(seeing_two.contains(cell), (seen & cells).len() > 1);
            prop_assert!(seen.into_iter().all(|far| sight.around_back(far).contains(cell)));
        }
    }
}
