//! Exact search: propagation and backtracking.
//!
//! A `state` applies the families, those of the units by one of the `kernels`. Where nothing more is
//! forced it must `branch`, and the `walk` keeps what is left to try. To `plant` is to walk at random.
//! `counts` applies the families that no kernel does, and branches where units are not enough.

mod branch;
mod counts;
mod kernels;
mod plant;
mod state;
mod walk;

use std::ops::ControlFlow;

use pawdoku_base::results::Count;
use pawdoku_base::work::Meter;

use crate::board::{Board, Cell, Cells, Layers, Piece};
use crate::rules::{Propagation, Rules, entities_of, sized};
pub(crate) use plant::{DRAWING_COST, Leeway, NotPlanted, plant, plant_nodes, refutes};
use state::{Problem, State};
use walk::{Halt, Search};

/// The search gives up after this many nodes in a row without a solution.
pub const NODE_LIMIT: u64 = 2_000_000;
const BRIEF_NODES: u64 = 100;

/// Counts the solutions of `board` up to `limit`, which is at least 1, and hands the first to `first`.
pub fn count(
    rules: &Rules,
    board: &Board,
    limit: u64,
    meter: &mut Meter,
    first: Option<&mut Board>,
) -> Count {
    sized!(rules, N => {
        let mut search = Search::<N>::new(Problem::of(rules, board), limit, NODE_LIMIT, meter);
        let decided = search.run() != ControlFlow::Break(Halt::GaveUp);
        if let Some(first) = first.filter(|_| search.solutions > 0) {
            *first = search.first_solution();
        }
        Count { solutions: search.solutions, decided, nodes: search.nodes }
    })
}

/// The solutions of `board` up to `limit`, which is at least 1; `None` at the node limit.
pub fn solutions(
    rules: &Rules,
    board: &Board,
    limit: u64,
    meter: &mut Meter,
) -> Option<Vec<Board>> {
    sized!(rules, N => {
        let mut search = Search::<N>::new(Problem::of(rules, board), limit, NODE_LIMIT, meter);
        search.all = Some(Vec::new());
        let is_decided = search.run() != ControlFlow::Break(Halt::GaveUp);
        search.all.filter(|_| is_decided)
    })
}

/// Whether the search's propagation is quicker than even the simplest techniques.
#[inline]
pub(crate) fn outruns_singles(rules: &Rules) -> bool {
    matches!(rules.propagation(), Propagation::Sudoku(_))
}

/// How a second solution must differ from the one that is known.
#[derive(Clone, Copy)]
pub(crate) enum Rival<const N: usize> {
    Any,
    Without(Piece, Cell),
    /// It has some entity in one of these cells.
    Using(Layers<N>),
}

/// A `rival` of the `known` solution, if a brief search finds one with each entity within its `possible`
/// cells. Those leave out all that the pieces of `board` close.
pub(crate) fn find_rival<const N: usize>(
    rules: &Rules,
    board: &Board,
    possible: Layers<N>,
    (known, rival): (&Layers<N>, Rival<N>),
    meter: &mut Meter,
) -> Option<Layers<N>> {
    let (problem, mut state) = (Problem::of(rules, board), State::within(rules, possible));
    // A given of an entity with a quota is soon the last in its unit. Nothing would hold any other.
    if rules.has_free_entities() {
        for entity in entities_of::<N>(rules) {
            state.settle(problem, entity, board.cells_of(entity));
        }
    }
    let mut search = Search::new(problem, 1, BRIEF_NODES, meter);
    let outcome = match rival {
        Rival::Any => {
            search.known = Some(known);
            search.explore(&mut state)
        }
        Rival::Without(entity, cell) => {
            state.possible[entity] -= Cells::of(cell);
            search.explore(&mut state)
        }
        Rival::Using(leads) => entities_of::<N>(rules).try_for_each(|entity| {
            (leads[entity] & state.possible[entity]).into_iter().try_for_each(|cell| {
                let mut with = state;
                with.settle(problem, entity, Cells::of(cell));
                state.possible[entity] -= Cells::of(cell);
                search.explore(&mut with)
            })
        }),
    };
    (outcome == ControlFlow::Break(Halt::Enough)).then_some(search.first)
}
