//! The exact search's own propagation. It shares no deduction with the techniques, so that each
//! checks the other.

#[cfg(not(feature = "plain"))]
use super::tally::Tally;
use crate::board::{Board, Cell, Cells, IndexSet, PLAIN, Piece, Unit};
use crate::rules::{Bound, Rules, Side, entities_of};

/// What stays the same throughout one search.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub rules: &'a Rules,
    pub board: &'a Board,
    /// `board`, with the clues and terrain that planting may yet add.
    pub maybe: &'a Board,
}

impl<'a> Problem<'a> {
    pub fn of(rules: &'a Rules, board: &'a Board) -> Self {
        Self { rules, board, maybe: board }
    }
}

#[derive(Clone, Copy)]
pub(super) struct State<const N: usize> {
    /// Where each entity may stand, `settled` cells included: a unit without any is a dead end.
    pub possible: [Cells; N],
    pub settled: [Cells; N],
    /// `possible` as it was when last scanned.
    pub scanned: [Cells; N],
    #[cfg(not(feature = "plain"))]
    pub tallies: [Tally; N],
    /// Whether the next scan is the first, which looks at every unit.
    pub is_new: bool,
    /// After a dead end, any unit that was left too few cells.
    pub culprit: Option<Unit>,
}

impl<const N: usize> State<N> {
    /// With nothing settled yet.
    #[inline]
    pub fn within(rules: &Rules, possible: [Cells; N]) -> Self {
        let (settled, scanned) = ([Cells::NONE; N], [rules.grid.all; N]);
        Self {
            possible,
            settled,
            scanned,
            #[cfg(not(feature = "plain"))]
            tallies: [Tally::UNCOUNTED; N],
            is_new: !PLAIN,
            culprit: None,
        }
    }

    /// `None` if the clues break a rule among themselves.
    pub fn start(problem: Problem) -> Option<Self> {
        let Problem { rules, board, maybe } = problem;
        let mut state = Self::within(rules, [Cells::NONE; N]);
        #[cfg(feature = "plain")]
        if Self::goes_by_bands(rules) {
            state.open_bands(&rules.grid, board);
            return Some(state);
        }
        let open = rules.grid.all - board.filled() - board.marked;
        for entity in entities_of::<N>(rules) {
            state.possible[entity] = open | board.cells_of(entity);
        }
        for piece in rules.cast.drawn() {
            let cells = board.cells_of(piece);
            state.apply_bans(problem, piece, cells);
            let mut bans = rules.drawn_bans[piece].iter();
            if bans.any(|ban| (ban.reach.seen_from(cells, maybe) & board.cells_of(ban.piece)).any())
            {
                return None;
            }
        }
        for entity in entities_of::<N>(rules) {
            state.settle(problem, entity, board.cells_of(entity));
        }
        Some(state)
    }

    #[cfg(feature = "plain")]
    #[inline]
    pub fn goes_by_bands(rules: &Rules) -> bool {
        N == 9 && super::outruns_singles(rules)
    }

    /// The cells that at least one entity may take, at least two, and at least three.
    #[inline(always)]
    pub fn depths(&self, entities: usize) -> [Cells; 3] {
        self.possible[..entities].iter().fold([Cells::NONE; 3], |[once, twice, thrice], &cells| {
            [once | cells, twice | once & cells, thrice | twice & cells]
        })
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply_bans(&mut self, problem: Problem, piece: Piece, cells: Cells) {
        for ban in &problem.rules.entity_bans[piece] {
            self.possible[ban.piece] -= ban.reach.seen_from(cells, problem.maybe);
        }
    }

    /// Settled cells that clash remove each other, which is then seen as a dead end. Other entities
    /// lose the cells in [`Self::apply_counts`].
    #[inline]
    pub fn settle(&mut self, problem: Problem, entity: Piece, cells: Cells) {
        let (grid, settled) = (&problem.rules.grid, self.settled[entity] | cells);
        let closed_in = |unit: Unit, cell: Cell| {
            let (whole, most) = (grid.cells_of(unit), grid.quota() - 1);
            match ((whole & settled) - Cells::of(cell)).len_up_to(most) {
                Some(others) => (whole - settled).only_if(others == most),
                None => whole,
            }
        };
        let peers = |cell| match grid.quota() {
            1 => grid.peers(cell),
            _ => grid.units_of(cell).iter().map(|&unit| closed_in(unit, cell)).collect(),
        };
        let peers: Cells = cells.into_iter().map(peers).collect();
        self.possible[entity] -= peers;
        self.settled[entity] |= cells;
        self.apply_bans(problem, entity, cells);
    }

    /// Follows what is forced; `None` at a dead end.
    #[inline]
    pub fn propagate(&mut self, problem: Problem) -> Option<()> {
        let rules = problem.rules;
        #[cfg(feature = "plain")]
        if Self::goes_by_bands(rules) {
            return self.propagate_bands(rules.grid.all);
        } else if rules.grid.has_3x3_boxes() {
            return self.propagate_pairings(problem);
        }
        loop {
            self.apply_counts(problem)?;
            let is_changed =
                |entity: Piece| (self.possible[entity] != self.scanned[entity]) | self.is_new;
            let changed = IndexSet(
                entities_of::<N>(rules).map(|entity| u64::from(is_changed(entity)) << entity).sum(),
            );
            if changed.is_empty() {
                return Some(());
            }
            for entity in changed.iter() {
                let forced = self.forced(problem, entity)? - self.settled[entity];
                if forced.any() {
                    self.settle(problem, entity, forced);
                }
            }
            self.is_new = false;
        }
    }

    #[inline(always)]
    fn forced(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        #[cfg(not(feature = "plain"))]
        if !problem.rules.is_dense() || problem.rules.grid.quota() > 1 {
            return self.tally(problem, entity);
        }
        self.scan(&problem.rules.grid, entity)
    }

    /// One entity to a cell, and the bounds of the rules.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply_counts(&mut self, problem: Problem) -> Option<()> {
        let rules = problem.rules;
        while let taken = self.close_taken(rules)?
            && N > 2
            && rules.is_dense()
            && self.fill_cells(problem, taken)?
        {}
        for need in rules.needs.iter() {
            self.apply_need(problem, need)?;
        }
        for cap in rules.caps.iter() {
            self.apply_cap(problem, cap)?;
        }
        Some(())
    }

    /// Keeps the others out of each entity's settled cells, and gives all of those.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn close_taken(&mut self, rules: &Rules) -> Option<Cells> {
        let (mut taken, mut clashes) = (Cells::NONE, Cells::NONE);
        for &settled in &self.settled[entities_of::<N>(rules)] {
            (taken, clashes) = (taken | settled, clashes | taken & settled);
        }
        entities_of::<N>(rules)
            .for_each(|entity| self.possible[entity] -= taken - self.settled[entity]);
        clashes.is_empty().then_some(taken)
    }

    /// Where entities fill the board, each cell needs one. Tells whether it settled any.
    #[inline]
    fn fill_cells(&mut self, problem: Problem, taken: Cells) -> Option<bool> {
        let entities = entities_of::<N>(problem.rules);
        let [once, twice, _] = self.depths(entities.end);
        let forced = (once == problem.rules.grid.all).then_some(once - twice - taken)?;
        if forced.any() {
            let has_some =
                |entity: Piece| u64::from((forced & self.possible[entity]).any()) << entity;
            for entity in IndexSet(entities.map(has_some).sum()).iter() {
                self.settle(problem, entity, forced & self.possible[entity]);
            }
        }
        Some(forced.any())
    }

    /// The pieces that a bound counts so far.
    #[inline]
    fn seen(&self, problem: Problem, bound: &Bound) -> Cells {
        let entities: Cells = bound.entities.iter().map(|entity| self.settled[entity]).collect();
        entities | problem.board.cells_of_any(bound.drawn)
    }

    /// The cells that it may count in the end.
    #[inline]
    fn available(&self, problem: Problem, bound: &Bound) -> Cells {
        let entities: Cells = bound.entities.iter().map(|entity| self.possible[entity]).collect();
        entities | problem.maybe.cells_of_any(bound.drawn)
    }

    /// The cells where no exception can hold, and the pieces there that a bound is about.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn binding(&self, problem: Problem, bound: &Bound) -> (Cells, Cells) {
        let binding = match bound.unless.as_deref() {
            None => problem.rules.grid.all,
            Some(need) if need.side == Side::Least => {
                need.broken_by(self.available(problem, need), problem.board)
            }
            Some(cap) => cap.broken_by(self.seen(problem, cap), problem.maybe),
        };
        let is_entity = problem.rules.is_entity(bound.each);
        let holders =
            if is_entity { self.settled[bound.each] } else { problem.board.cells_of(bound.each) };
        (binding, holders & binding)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn apply_need(&mut self, problem: Problem, need: &Bound) -> Option<()> {
        let Problem { rules, board, maybe } = problem;
        let ((binding, holders), seen) = (self.binding(problem, need), self.seen(problem, need));
        let available = seen | self.available(problem, need);
        let supported = need.reach.seeing_at_least(need.count, available, board);
        if (holders - supported).any() {
            return None;
        }
        if rules.is_entity(need.each) {
            self.possible[need.each] -= binding - supported;
        }
        let waits_for_drawn = || (maybe.cells_of_any(need.drawn) - seen).any();
        let Some(partner) = need.entities.only().filter(|_| !waits_for_drawn()) else {
            return Some(());
        };
        let peers = |cell| rules.grid.peers(cell);
        for holder in holders - need.reach.seeing_at_least(need.count, seen, board) {
            let in_reach = need.reach.around(holder, board) & available;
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
        let ((binding, holders), seen) = (self.binding(problem, cap), self.seen(problem, cap));
        let over = cap.reach.seeing_at_least(cap.count + 1, seen, problem.maybe);
        if problem.rules.is_entity(cap.each) {
            self.possible[cap.each] -= over & binding;
        }
        let full = holders & cap.reach.seeing_at_least(cap.count, seen, problem.maybe);
        let closed = cap.reach.seen_from(full, problem.maybe) - seen;
        cap.entities.iter().for_each(|entity| self.possible[entity] -= closed);
        (holders & over).is_empty().then_some(())
    }
}
