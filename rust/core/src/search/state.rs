//! The exact search's own propagation. It shares no deduction with the techniques, so that each
//! checks the other.

use crate::board::lanes::{
    BOX_STARTS, ONE_ROW, ROW_GUARDS, ROW_STARTS, across_the_box, down_the_lane, first_rows,
    once_twice, other_lanes,
};
use crate::board::{Board, Cells, Grid, Piece};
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

/// The cells alone in a unit, or `None` if some unit has no cell.
#[inline]
fn scan(grid: &Grid, cells: Cells) -> Option<Cells> {
    let x = cells.0;
    let borrowed = (x | ROW_GUARDS) - ROW_STARTS;
    let crowded_rows = Cells(x & borrowed).whole_rows();
    let (once, twice) = once_twice(x, x >> 10u32, x >> 20u32);
    let ((once_b, once_c), (twice_b, twice_c)) = (other_lanes(once), other_lanes(twice));
    let (columns, crowded_columns) = once_twice(once, once_b, once_c);
    let crowded_columns = crowded_columns | twice | twice_b | twice_c;
    if grid.has_3x3_boxes() {
        let (boxes, crowded_boxes) = once_twice(once, once >> 1u32, once >> 2u32);
        let starts = first_rows(BOX_STARTS);
        let vacant = ROW_GUARDS & !borrowed | ONE_ROW & !columns | starts & !boxes;
        let crowded_boxes =
            across_the_box((crowded_boxes | twice | twice >> 1u32 | twice >> 2u32) & starts);
        let crowded = Cells(down_the_lane(crowded_columns & crowded_boxes)) & crowded_rows;
        return Cells(vacant).is_empty().then_some(cells - crowded);
    }
    let mut alone = cells - (Cells(down_the_lane(crowded_columns & ONE_ROW)) & crowded_rows);
    for held in grid.boxes().iter().map(|&unit| unit & cells) {
        alone |= if held.is_single() { held } else { Cells::NONE };
    }
    grid.meets_every_unit(cells).then_some(alone)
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

    /// Two settled cells that clash remove each other, which leaves a unit without any.
    #[inline]
    pub fn settle(&mut self, rules: &Rules, entity: Piece, cells: Cells) {
        let peers: Cells = cells.into_iter().map(|cell| rules.grid.peers[cell]).collect();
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
            for need in &rules.needs {
                self.apply_need(problem, need)?;
            }
            for cap in &rules.caps {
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
        let peers = |cell| rules.grid.peers[cell];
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
