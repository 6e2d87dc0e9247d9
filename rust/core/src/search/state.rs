//! The exact search's own propagation. It shares no deduction with the techniques, so that each
//! checks the other.

use super::kernels::Tally;
use crate::board::{Board, Cell, Cells, IndexSet, Piece, Unit, union_of};
use crate::rules::{Family, Guard, Outlook, Propagation, Rules, Side, TALLIES, entities_of};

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
    pub tallies: [[Tally; N]; TALLIES],
    /// Whether the next scan is the first, which looks at every unit.
    pub is_new: bool,
    /// After a dead end, any unit that was left too few cells.
    pub culprit: Option<Unit>,
    /// And the cells of any other count that was broken.
    pub trouble: [Cells; TALLIES],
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
            tallies: [[Tally::UNCOUNTED; N]; TALLIES],
            is_new: !matches!(
                rules.propagation(),
                Propagation::Sudoku(_) | Propagation::Pairing(_)
            ),
            culprit: None,
            trouble: [Cells::NONE; TALLIES],
        }
    }

    /// `None` if the clues break a rule among themselves.
    pub fn start(problem: Problem) -> Option<Self> {
        let Problem { rules, board, maybe } = problem;
        let mut state = Self::within(rules, [Cells::NONE; N]);
        if N > 2 && super::outruns_singles(rules) {
            state.open_sudoku(rules, board);
            return Some(state);
        }
        let open = rules.grid.all - board.filled() - board.marked;
        for entity in entities_of::<N>(rules) {
            state.possible[entity] = open | board.cells_of(entity);
        }
        for piece in rules.cast.drawn() {
            state.apply_bans(problem, piece, board.cells_of(piece));
        }
        let is_broken =
            |ban: &Family| Outlook::between(&rules.grid, board, maybe).broken(ban).any();
        if rules.plan.drawn_bans.iter().any(is_broken) {
            return None;
        }
        for entity in entities_of::<N>(rules) {
            state.settle(problem, entity, board.cells_of(entity));
        }
        Some(state)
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
        for ban in &problem.rules.plan.bans[piece] {
            self.possible[ban.counted()] -=
                ban.on(&problem.rules.grid, problem.maybe).seen_from(cells);
        }
    }

    /// Settled cells that clash remove each other, which is then seen as a dead end. Other entities
    /// lose the cells in [`Self::apply_counts`].
    #[inline]
    pub fn settle(&mut self, problem: Problem, entity: Piece, cells: Cells) {
        let (grid, settled) = (&problem.rules.grid, self.settled[entity] | cells);
        let closed_in = |unit: Unit, cell: Cell| {
            let (whole, most) = (grid.cells_of(unit), problem.rules.quota(entity) - 1);
            match ((whole & settled) - Cells::of(cell)).len_up_to(most) {
                Some(others) => (whole - settled).only_if(others == most),
                None => whole,
            }
        };
        let peers = |cell| match problem.rules.one_each() {
            Some(_) => grid.peers(cell),
            None if !problem.rules.has_quota(entity) => Cells::NONE,
            None => grid.units_of(cell).iter().map(|&unit| closed_in(unit, cell)).collect(),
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
        match rules.propagation() {
            Propagation::Sudoku(bands) if N > 2 => {
                return self.propagate_sudoku(bands, rules.grid.all);
            }
            Propagation::Pairing(bands) => return self.propagate_pairings(bands, problem),
            _ if rules.has_wide_counts() => return self.propagate_every_count(problem),
            _ => {}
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
    pub fn forced(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        match problem.rules.propagation() {
            Propagation::Tally => self.tally(problem, entity),
            Propagation::CountByCount => self.count_by_count(problem, entity),
            _ => self.scan(problem.rules, entity),
        }
    }

    /// The cells that some unit cannot spare, or `None` if one has too few.
    fn count_by_count(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        let (rules, cells, mut forced) = (problem.rules, self.possible[entity], Cells::NONE);
        self.scanned[entity] = cells;
        for family in
            rules.families.of_units.iter().filter(|one| one.entities == IndexSet::of(entity))
        {
            let sight = family.on(&rules.grid, problem.board);
            sight.seeing_fewer_than(family.count, cells).is_empty().then_some(())?;
            forced |= cells & sight.seeing_fewer_than(family.count + 1, cells);
        }
        (self.settled[entity] - cells).is_empty().then_some(forced)
    }

    /// After a dead end: the units that were left too few cells, or those of a cell that was left nothing.
    pub fn culprits(&self, rules: &Rules) -> Vec<Unit> {
        if let Some(unit) = self.culprit {
            return vec![unit];
        }
        let mut found = Vec::new();
        if rules.is_dense() {
            let bare = rules.grid.all - self.depths(entities_of::<N>(rules).end)[0];
            bare.first().inspect(|&cell| found.extend(rules.grid.units_of(cell)));
            for entity in entities_of::<N>(rules) {
                found.extend(
                    rules.grid.units_where(|unit| (unit & self.possible[entity]).is_empty()),
                );
            }
        }
        found
    }

    /// One entity to a cell, and the bounds of the rules.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply_counts(&mut self, problem: Problem) -> Option<()> {
        let rules = problem.rules;
        while let taken = self.close_taken(rules)?
            && Rules::may_be_dense::<N>()
            && rules.is_dense()
            && self.fill_cells(problem, taken)?
        {}
        for need in rules.plan.needs.iter() {
            self.apply_need(problem, need)?;
        }
        for cap in rules.plan.caps.iter() {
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
    fn seen(&self, problem: Problem, bound: &Family) -> Cells {
        union_of(&self.settled, bound.entities) | problem.board.cells_of_any(bound.drawn)
    }

    /// The cells that it may count in the end.
    #[inline]
    fn available(&self, problem: Problem, bound: &Family) -> Cells {
        union_of(&self.possible, bound.entities) | problem.maybe.cells_of_any(bound.drawn)
    }

    /// The cells where no exception can hold, and those of them where the family's guard does.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn binding(&self, problem: Problem, family: &Family) -> (Cells, Cells) {
        let grid = &problem.rules.grid;
        let binding = match family.unless.as_deref() {
            None => grid.all,
            Some(need) if need.side == Side::Least => {
                need.broken_by(need.side, self.available(problem, need), grid, problem.board)
            }
            Some(cap) => cap.broken_by(cap.side, self.seen(problem, cap), grid, problem.maybe),
        };
        let subjects = match family.guard {
            Guard::Entity(entity) => self.settled[entity],
            _ => family.subjects(grid, problem.board),
        };
        (binding, subjects & binding)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn apply_need(&mut self, problem: Problem, need: &Family) -> Option<()> {
        let Problem { rules, board, maybe } = problem;
        let ((binding, holders), seen) = (self.binding(problem, need), self.seen(problem, need));
        let (sight, available) =
            (need.on(&rules.grid, board), seen | self.available(problem, need));
        let supported = sight.seeing_at_least(need.count, available);
        if (holders - supported).any() {
            return None;
        }
        if let Guard::Entity(entity) = need.guard {
            self.possible[entity] -= binding - supported;
        }
        // A partner that must come closes its units to others, where they hold one.
        let waits_for_drawn = || (maybe.cells_of_any(need.drawn) - seen).any();
        let partner =
            need.entities.only().filter(|&partner| rules.quota(partner) == 1 && !waits_for_drawn());
        let Some(partner) = partner else { return Some(()) };
        let peers = |cell| rules.grid.peers(cell);
        for holder in holders - sight.seeing_at_least(need.count, seen) {
            let in_reach = sight.around(holder) & available;
            let spots = (in_reach - seen).into_iter().map(peers);
            self.possible[partner] -= if need.count > 1 && in_reach.len() == need.count {
                spots.collect()
            } else {
                spots.fold(rules.grid.all, |shared, peers| shared & peers)
            };
        }
        Some(())
    }

    fn apply_cap(&mut self, problem: Problem, cap: &Family) -> Option<()> {
        let ((binding, holders), seen) = (self.binding(problem, cap), self.seen(problem, cap));
        let sight = cap.on(&problem.rules.grid, problem.maybe);
        let over = sight.seeing_at_least(cap.count + 1, seen);
        if let Guard::Entity(entity) = cap.guard {
            self.possible[entity] -= over & binding;
        }
        if holders.is_empty() {
            return Some(());
        }
        let closed = sight.seen_from(holders & sight.seeing_at_least(cap.count, seen)) - seen;
        cap.entities.iter().for_each(|entity| self.possible[entity] -= closed);
        (holders & over).is_empty().then_some(())
    }
}
