//! The walk through the search tree. What is left to try is kept on the heap, so that the deepest
//! search needs no more stack than the shallowest.

use std::ops::ControlFlow;

use pawdoku_base::work::Meter;

use super::branch::Failures;
use super::counts::Heat;
use super::state::{Problem, State};
use crate::board::{Board, Cell, Cells, Layers, Piece, Unit};
use crate::random::Random;
use crate::rules::{Propagation, entities_of};

/// Planting a small board picks cells anywhere for this many dead ends, then only where choices are fewest.
const FREE_DEAD_ENDS: u64 = 8;
const USUAL_DEPTH: usize = 8;
/// The nodes before the first fresh start; each later one waits a quarter longer.
const FIRST_RESTART: u64 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    Enough,
    /// At the node limit, or because the caller has stopped it.
    GaveUp,
    Restart,
}

/// Where the search branches.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub entity: Piece,
    pub cell: Cell,
    /// Otherwise it first tries to do without.
    pub places_first: bool,
}

pub(super) struct Search<'a, 'm, const N: usize> {
    pub problem: Problem<'a>,
    meter: &'a mut Meter<'m>,
    pub random: Option<&'a mut Random>,
    /// Whether planting goes on to each entity's density, once the rules are met.
    pub fills: bool,
    wanted: u64,
    node_limit: u64,
    pub solutions: u64,
    pub first: Layers<N>,
    /// A solution that does not count.
    pub known: Option<&'a Layers<N>>,
    /// Every solution, where that is asked for.
    pub all: Option<Vec<Board>>,
    pub nodes: u64,
    pub dead_ends: u64,
    failures: Failures,
    heat: Option<Box<Heat>>,
    last_solution_node: u64,
    restart_at: u64,
}

impl<'a, 'm, const N: usize> Search<'a, 'm, N> {
    #[inline]
    pub fn new(
        problem: Problem<'a>,
        wanted: u64,
        node_limit: u64,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        Self {
            problem,
            meter,
            random: None,
            fills: false,
            wanted,
            node_limit,
            solutions: 0,
            first: [Cells::NONE; N],
            known: None,
            all: None,
            nodes: 0,
            dead_ends: 0,
            failures: [0; Unit::SLOTS],
            heat: None,
            last_solution_node: 0,
            restart_at: u64::MAX,
        }
    }

    /// An early mistake can cost more than all else together. So until it has a solution, a search that
    /// learns from its failures starts afresh now and then.
    pub fn run(&mut self) -> ControlFlow<Halt> {
        let mut patience = if self.may_learn() { FIRST_RESTART } else { u64::MAX };
        while let Some(mut state) = State::start(self.problem) {
            self.restart_at = self.nodes.saturating_add(patience);
            match self.explore(&mut state) {
                ControlFlow::Break(Halt::Restart) => patience += patience / 4,
                outcome => return outcome,
            }
        }
        ControlFlow::Continue(())
    }

    /// Leaves `root` in no order.
    pub fn explore(&mut self, root: &mut State<N>) -> ControlFlow<Halt> {
        // Each is the one before it, with one more placement; that one goes on without it.
        let mut deeper: Vec<State<N>> = Vec::new();
        loop {
            self.visit(1)?;
            let (depth, state) = (deeper.len(), deeper.last_mut().unwrap_or(root));
            if state.propagate(self.problem).is_none() {
                self.note_dead_end(state)?;
            } else if let Some(Choice { entity, cell, places_first }) =
                self.choose(self.problem, state)
            {
                // With nothing more to place, a planted solution is mostly done.
                if self.problem.rules.has_wide_counts() && !places_first && self.random.is_some() {
                    let mut done = State { possible: state.settled, ..*state };
                    if done.propagate(self.problem).is_some() {
                        return self.record(&done);
                    }
                }
                state.possible[entity] -= Cells::of(cell);
                if depth == 0 {
                    deeper.reserve(USUAL_DEPTH);
                    deeper.extend_from_slice(std::slice::from_ref(root));
                } else {
                    deeper.extend_from_within(depth - 1..depth);
                }
                let with = match (places_first, depth) {
                    (true, _) => &mut deeper[depth],
                    (false, 0) => &mut *root,
                    (false, _) => &mut deeper[depth - 1],
                };
                with.possible[entity] |= Cells::of(cell);
                with.settle(self.problem, entity, Cells::of(cell));
                continue;
            } else {
                self.record(state)?;
            }
            if depth == 0 {
                return ControlFlow::Continue(());
            }
            deeper.truncate(depth - 1);
        }
    }

    /// Whether it steers by its failures. On a dense board that pays only in a long search.
    #[inline]
    fn learns(&self) -> bool {
        self.may_learn() && (!self.problem.rules.is_dense() || self.nodes > FIRST_RESTART / 2)
    }

    #[inline]
    fn may_learn(&self) -> bool {
        !self.problem.rules.has_short_searches() && self.random.is_none()
    }

    #[inline]
    fn note_dead_end(&mut self, state: &State<N>) -> ControlFlow<Halt> {
        self.dead_ends += 1;
        if !self.learns() {
            return ControlFlow::Continue(());
        }
        let (rules, units) = (self.problem.rules, state.culprits(self.problem.rules));
        for unit in &units {
            self.failures[unit.slot()] = self.failures[unit.slot()].saturating_add(1);
        }
        if rules.has_wide_counts() {
            let heat = self.heat.get_or_insert_with(|| Box::new(Heat::filled(0)));
            let cells = units.iter().map(|&unit| rules.grid.cells_of(unit)).chain(state.trouble);
            cells
                .collect::<Cells>()
                .into_iter()
                .for_each(|cell| heat[cell] = heat[cell].saturating_add(1));
        }
        match self.solutions == 0 && self.nodes >= self.restart_at {
            true => ControlFlow::Break(Halt::Restart),
            false => ControlFlow::Continue(()),
        }
    }

    #[inline]
    pub fn choose(&mut self, problem: Problem, state: &State<N>) -> Option<Choice> {
        if problem.rules.has_wide_counts() {
            let planting = self.random.as_deref_mut().map(|random| (random, self.fills));
            return state.choose_any_cell(problem, self.heat.as_deref(), planting);
        }
        self.choose_in_units(state).map(|(entity, cell)| Choice {
            entity,
            cell,
            places_first: true,
        })
    }

    #[inline]
    fn choose_in_units(&mut self, state: &State<N>) -> Option<(Piece, Cell)> {
        let (rules, learns) = (self.problem.rules, self.learns());
        match (&mut self.random, rules.propagation()) {
            // A free choice rarely suits the small regions of other boards.
            (Some(random), _) if !rules.is_small() => {
                state.narrowest_choice(rules, |count| random.below(count))
            }
            (Some(random), _) if self.dead_ends < FREE_DEAD_ENDS => {
                state.random_choice(rules, random)
            }
            (None, Propagation::Sudoku(_)) if N > 2 && self.wanted > 1 => {
                state.best_linked_choice(rules)
            }
            (None, Propagation::Tally) => state.weighted_choice(rules, &self.failures),
            (None, _) if learns && rules.is_dense() => state.weighted_cell(rules, &self.failures),
            _ => state.narrowest_choice(rules, |_| 0),
        }
    }

    /// One more node, which is `cost` times the work of a plain one.
    #[inline]
    pub fn visit(&mut self, cost: u64) -> ControlFlow<Halt> {
        self.nodes += 1;
        self.meter.work.nodes += cost;
        match self.nodes - self.last_solution_node > self.node_limit || self.meter.is_stopped() {
            true => ControlFlow::Break(Halt::GaveUp),
            false => ControlFlow::Continue(()),
        }
    }

    fn record(&mut self, state: &State<N>) -> ControlFlow<Halt> {
        if self.known == Some(&state.settled) {
            return ControlFlow::Continue(());
        }
        if self.solutions == 0 {
            self.first = state.settled;
        }
        if let Some(all) = &mut self.all {
            let Problem { rules, board, .. } = self.problem;
            all.push(board.solved_with(&state.settled[entities_of::<N>(rules)]));
        }
        self.solutions += 1;
        self.last_solution_node = self.nodes;
        match self.solutions < self.wanted {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(Halt::Enough),
        }
    }

    pub fn first_solution(&self) -> Board {
        self.problem.board.solved_with(&self.first[entities_of::<N>(self.problem.rules)])
    }
}
