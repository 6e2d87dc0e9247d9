//! The exact search's own propagation. It shares no deduction with the techniques, so that each
//! checks the other.

use std::cmp::Ordering;

use super::scan::scan;
use crate::board::{Board, Cells, Piece, Unit};
use crate::rules::{Bound, Rules, entities_of};

/// What stays the same throughout one search.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub rules: &'a Rules,
    pub board: &'a Board,
    /// While clues are being planted: by piece, the cells where one may yet go. Otherwise empty.
    pub room_for_clues: &'a [Cells],
}

impl<'a> Problem<'a> {
    pub fn of(rules: &'a Rules, board: &'a Board) -> Self {
        Self { rules, board, room_for_clues: &[] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct State<const N: usize> {
    /// Where each entity may stand, `settled` cells included: a unit without any is a dead end.
    pub possible: [Cells; N],
    pub settled: [Cells; N],
    /// `possible` as it was when last scanned.
    scanned: [Cells; N],
}

impl<const N: usize> State<N> {
    /// `None` if the clues break a rule among themselves.
    pub fn start(Problem { rules, board, .. }: Problem) -> Option<Self> {
        let mut state = Self {
            possible: [Cells::NONE; N],
            settled: [Cells::NONE; N],
            scanned: [rules.grid.all; N],
        };
        let open = rules.grid.all - board.filled() - board.marked;
        for entity in entities_of::<N>(rules) {
            state.possible[entity] = open | board.cells_of(entity);
        }
        for clue in rules.clues() {
            let cells = board.cells_of(clue);
            state.apply_bans(rules, clue, cells);
            let mut bans = rules.clue_bans[clue].iter();
            if bans.any(|ban| (ban.reach.seen_from(cells) & board.cells_of(ban.piece)).any()) {
                return None;
            }
        }
        for entity in entities_of::<N>(rules) {
            state.settle(rules, entity, board.cells_of(entity));
        }
        Some(state)
    }

    #[inline]
    fn apply_bans(&mut self, rules: &Rules, piece: Piece, cells: Cells) {
        for ban in &rules.entity_bans[piece] {
            self.possible[ban.piece] -= ban.reach.seen_from(cells);
        }
    }

    pub fn draw_clue(&mut self, rules: &Rules, clue: Piece, cells: Cells) {
        self.possible.iter_mut().for_each(|possible| *possible -= cells);
        self.apply_bans(rules, clue, cells);
    }

    /// Settled cells that clash remove each other, which is then seen as a dead end.
    #[inline]
    pub fn settle(&mut self, rules: &Rules, entity: Piece, cells: Cells) {
        let (grid, settled) = (&rules.grid, self.settled[entity] | cells);
        let closed_in =
            |unit: &Unit| match (grid.cells_of(*unit) & settled).len().cmp(&grid.quota()) {
                Ordering::Less => Cells::NONE,
                Ordering::Equal => grid.cells_of(*unit) - settled,
                Ordering::Greater => grid.cells_of(*unit),
            };
        let peers = |cell| match grid.quota() {
            1 => grid.peers(cell),
            _ => grid.units_of(cell).iter().map(closed_in).collect(),
        };
        let peers: Cells = cells.into_iter().map(peers).collect();
        let own = self.possible[entity] - peers;
        self.possible.iter_mut().for_each(|possible| *possible -= cells);
        self.possible[entity] = own;
        self.settled[entity] |= cells;
        self.apply_bans(rules, entity, cells);
    }

    /// Follows what is forced; `None` at a dead end.
    #[inline]
    pub fn propagate(&mut self, problem: Problem) -> Option<()> {
        let rules = problem.rules;
        loop {
            for need in rules.needs.iter() {
                self.apply_need(problem, need)?;
            }
            for cap in rules.caps.iter() {
                self.apply_cap(problem, cap)?;
            }
            if N > 2 && rules.is_dense() {
                self.fill_cells(rules)?;
            }
            let mut changed = false;
            for entity in entities_of::<N>(rules) {
                let possible = self.possible[entity];
                if possible != self.scanned[entity] {
                    self.scanned[entity] = possible;
                    changed = true;
                    if rules.grid.quota() > 1 && (self.settled[entity] - possible).any() {
                        return None;
                    }
                    let forced = scan(&rules.grid, possible)? - self.settled[entity];
                    if forced.any() {
                        self.settle(rules, entity, forced);
                    }
                }
            }
            if !changed {
                return Some(());
            }
        }
    }

    /// Where entities fill the board, each cell needs one.
    #[inline]
    fn fill_cells(&mut self, rules: &Rules) -> Option<()> {
        let (mut once, mut twice, mut settled) = (Cells::NONE, Cells::NONE, Cells::NONE);
        for entity in 0..N {
            twice |= once & self.possible[entity];
            once |= self.possible[entity];
            settled |= self.settled[entity];
        }
        let forced = once - twice - settled;
        if forced.any() {
            for entity in entities_of::<N>(rules) {
                let cells = forced & self.possible[entity];
                if cells.any() {
                    self.settle(rules, entity, cells);
                }
            }
        }
        (once == rules.grid.all).then_some(())
    }

    /// The pieces that a bound holds for, and the pieces that it counts, so far.
    #[inline]
    fn holders_and_seen(&self, problem: Problem, bound: &Bound) -> (Cells, Cells) {
        let is_entity = problem.rules.is_entity(bound.each);
        let holders =
            if is_entity { self.settled[bound.each] } else { problem.board.cells_of(bound.each) };
        let entities: Cells = bound.entities.iter().map(|entity| self.settled[entity]).collect();
        (holders, entities | problem.board.cells_of_any(bound.clues))
    }

    #[inline]
    fn apply_need(&mut self, problem: Problem, need: &Bound) -> Option<()> {
        let rules = problem.rules;
        let (holders, seen) = self.holders_and_seen(problem, need);
        let mut available =
            seen | need.entities.iter().map(|entity| self.possible[entity]).collect();
        let waits_for_clues = !problem.room_for_clues.is_empty() && !need.clues.is_empty();
        if waits_for_clues {
            available |= need.clues.iter().map(|clue| problem.room_for_clues[clue]).collect();
        }
        let supported = need.reach.seeing_at_least(need.count, available);
        if (holders - supported).any() {
            return None;
        }
        if rules.is_entity(need.each) {
            self.possible[need.each] &= supported;
        }
        let Some(partner) = need.entities.only().filter(|_| !waits_for_clues) else {
            return Some(());
        };
        let peers = |cell| rules.grid.peers(cell);
        for holder in holders - need.reach.seeing_at_least(need.count, seen) {
            let in_reach = need.reach.around(holder) & available;
            let spots = (in_reach - seen).into_iter().map(peers);
            self.possible[partner] -= if need.count > 1 && in_reach.len() == need.count {
                spots.collect()
            } else {
                spots.fold(rules.grid.all, |shared, peers| shared & peers)
            };
        }
        Some(())
    }

    fn apply_cap(&mut self, problem: Problem, cap: &Bound) -> Option<()> {
        let (holders, seen) = self.holders_and_seen(problem, cap);
        let over = cap.reach.seeing_at_least(cap.count + 1, seen);
        if problem.rules.is_entity(cap.each) {
            self.possible[cap.each] -= over;
        }
        let closed =
            cap.reach.seen_from(holders & cap.reach.seeing_at_least(cap.count, seen)) - seen;
        cap.entities.iter().for_each(|entity| self.possible[entity] -= closed);
        (holders & over).is_empty().then_some(())
    }
}
