//! Exact search: propagation and backtracking.

#[cfg(feature = "plain")]
mod bands;
mod branch;
mod plant;
mod scan;
mod state;
#[cfg(not(feature = "plain"))]
mod tally;

use std::ops::ControlFlow;

use pawdoku_base::results::Count;

use crate::board::{Board, Cell, Cells, PLAIN, Piece, Unit};
use crate::parallel::{Stopped, Watch};
use crate::random::Random;
use crate::rules::{Rules, entities_of, sized};
use branch::Failures;
pub(crate) use plant::{DRAWING_COST, Leeway, NotPlanted, plant};
use state::{Problem, State};

/// The search gives up after this many nodes in a row without a solution.
pub const NODE_LIMIT: u64 = 2_000_000;
const BRIEF_NODES: u64 = 100;
const NODES_BETWEEN_CHECKS: u64 = 256;
/// Planting a plain board picks cells anywhere for this many dead ends, then only where choices are fewest.
const FREE_DEAD_ENDS: u64 = 8;

enum Halt {
    Enough,
    NodeLimit,
    Stopped,
}

struct Search<'a, const N: usize> {
    problem: Problem<'a>,
    watch: Option<&'a Watch<'a>>,
    random: Option<&'a mut Random>,
    wanted: u64,
    node_limit: u64,
    solutions: u64,
    first: [Cells; N],
    /// Every solution, where that is asked for.
    all: Option<Vec<Board>>,
    nodes: u64,
    dead_ends: u64,
    failures: Failures,
    last_solution_node: u64,
}

impl<'a, const N: usize> Search<'a, N> {
    fn new(problem: Problem<'a>, wanted: u64, node_limit: u64) -> Self {
        Self {
            problem,
            watch: None,
            random: None,
            wanted,
            node_limit,
            solutions: 0,
            first: [Cells::NONE; N],
            all: None,
            nodes: 0,
            dead_ends: 0,
            failures: [0; Unit::SLOTS],
            last_solution_node: 0,
        }
    }

    fn run(&mut self) -> ControlFlow<Halt> {
        State::start(self.problem)
            .map_or(ControlFlow::Continue(()), |mut state| self.explore(&mut state))
    }

    /// Recurses once for each placement, so at most as deep as the board has cells.
    fn explore(&mut self, state: &mut State<N>) -> ControlFlow<Halt> {
        loop {
            self.visit()?;
            if state.propagate(self.problem).is_none() {
                self.dead_ends += 1;
                if let Some(unit) = state.culprit.filter(|_| self.learns()) {
                    self.failures[unit.slot()] = self.failures[unit.slot()].saturating_add(1);
                }
                return ControlFlow::Continue(());
            }
            let Some((entity, cell)) = self.choose(state) else { return self.record(state) };
            self.branch(state, entity, cell)?;
        }
    }

    /// Explores `state` with `entity` in `cell`, and leaves it without.
    #[inline]
    fn branch(&mut self, state: &mut State<N>, entity: Piece, cell: Cell) -> ControlFlow<Halt> {
        let mut child = *state;
        child.settle(self.problem, entity, Cells::of(cell));
        state.possible[entity] -= Cells::of(cell);
        self.explore(&mut child)
    }

    /// Whether it steers by its failures.
    #[inline]
    fn learns(&self) -> bool {
        !PLAIN && self.random.is_none() && !self.problem.rules.is_dense()
    }

    #[inline]
    fn choose(&mut self, state: &State<N>) -> Option<(Piece, Cell)> {
        let rules = self.problem.rules;
        #[cfg(not(feature = "plain"))]
        if self.learns() {
            return state.weighted_choice(rules, &self.failures);
        }
        match &mut self.random {
            // A free choice rarely suits the small regions of other boards.
            Some(random) if !PLAIN => state.narrowest_choice(rules, |count| random.below(count)),
            Some(random) if self.dead_ends < FREE_DEAD_ENDS => state.random_choice(rules, random),
            #[cfg(feature = "plain")]
            None if self.wanted > 1 && State::<N>::goes_by_bands(rules) => {
                let [_, twice, thrice] = state.depths(N);
                match bands::best_linked(&rules.grid, twice - thrice) {
                    Some(cell) => {
                        Some((state.possible.iter().position(|cells| cells.contains(cell))?, cell))
                    }
                    None => state.narrowest_choice(rules, |_| 0),
                }
            }
            _ => state.narrowest_choice(rules, |_| 0),
        }
    }

    #[inline]
    fn visit(&mut self) -> ControlFlow<Halt> {
        self.nodes += 1;
        if self.nodes - self.last_solution_node > self.node_limit {
            return ControlFlow::Break(Halt::NodeLimit);
        }
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS)
            && self.watch.is_some_and(|watch| watch.check().is_err())
        {
            return ControlFlow::Break(Halt::Stopped);
        }
        ControlFlow::Continue(())
    }

    fn record(&mut self, state: &State<N>) -> ControlFlow<Halt> {
        if self.solutions == 0 {
            self.first = state.settled;
        }
        if let Some(all) = &mut self.all {
            let Problem { rules, board, .. } = self.problem;
            all.push(board.solved_with(&state.settled[entities_of::<N>(rules)]));
        }
        self.solutions += 1;
        self.last_solution_node = self.nodes;
        if self.solutions < self.wanted {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(Halt::Enough)
        }
    }

    fn first_solution(&self) -> Board {
        self.problem.board.solved_with(&self.first[entities_of::<N>(self.problem.rules)])
    }
}

/// Counts the solutions of `board` up to `limit`, which is at least 1, and hands the first to `first`.
pub fn count(
    rules: &Rules,
    board: &Board,
    limit: u64,
    watch: &Watch,
    first: Option<&mut Board>,
) -> Result<Count, Stopped> {
    sized!(rules, N => {
        let mut search = Search::<N>::new(Problem::of(rules, board), limit, NODE_LIMIT);
        search.watch = Some(watch);
        let decided = match search.run() {
            ControlFlow::Break(Halt::Stopped) => return Err(Stopped),
            ControlFlow::Break(Halt::NodeLimit) => false,
            _ => true,
        };
        if let Some(first) = first.filter(|_| search.solutions > 0) {
            *first = search.first_solution();
        }
        Ok(Count { solutions: search.solutions, decided, nodes: search.nodes })
    })
}

/// The solutions of `board` up to `limit`, which is at least 1; `None` at the node limit.
pub fn solutions(rules: &Rules, board: &Board, limit: u64) -> Option<Vec<Board>> {
    sized!(rules, N => {
        let mut search = Search::<N>::new(Problem::of(rules, board), limit, NODE_LIMIT);
        search.all = Some(Vec::new());
        let is_decided = !matches!(search.run(), ControlFlow::Break(Halt::NodeLimit));
        search.all.filter(|_| is_decided)
    })
}

/// Whether the search's propagation is quicker than even the simplest techniques.
#[inline]
pub(crate) fn outruns_singles(rules: &Rules) -> bool {
    PLAIN && rules.grid.box_shape == Some((3, 3)) && rules.is_dense() && rules.has_only_units()
}

/// How a second solution must differ from the one that is known.
#[derive(Clone, Copy)]
pub(crate) enum Rival<const N: usize> {
    Any,
    Without(Piece, Cell),
    /// It has some entity in one of these cells.
    Using([Cells; N]),
}

/// Whether a brief search finds a `rival` with each entity within its `possible` cells, which
/// leave out all that the pieces of `board` close.
pub(crate) fn finds<const N: usize>(
    rules: &Rules,
    board: &Board,
    possible: [Cells; N],
    rival: Rival<N>,
    nodes: &mut u64,
) -> bool {
    let problem = Problem::of(rules, board);
    let mut state = State::within(rules, possible);
    let mut search = Search::new(problem, 1 + u64::from(matches!(rival, Rival::Any)), BRIEF_NODES);
    let outcome = match rival {
        Rival::Any => search.explore(&mut state),
        Rival::Without(entity, cell) => {
            state.possible[entity] -= Cells::of(cell);
            search.explore(&mut state)
        }
        Rival::Using(leads) => entities_of::<N>(rules).try_for_each(|entity| {
            let mut cells = (leads[entity] & state.possible[entity]).into_iter();
            cells.try_for_each(|cell| search.branch(&mut state, entity, cell))
        }),
    };
    *nodes += search.nodes;
    matches!(outcome, ControlFlow::Break(Halt::Enough))
}
