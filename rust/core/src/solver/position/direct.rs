//! Direct eliminations: what the upper bounds close as soon as a piece stands. They cost no round.

use std::array::from_fn;

use super::Position;
use crate::board::{Cell, Cells, Layers, LineCounts, PerLine, Piece};
use crate::rules::{Family, Guard};

impl<const N: usize> Position<'_, N> {
    /// Makes all those of the puzzle's own pieces.
    #[inline]
    pub(super) fn take_in_board(&mut self) {
        let (rules, board) = (self.rules, self.board);
        self.close(board.filled() | board.marked);
        for piece in rules.cast.drawn() {
            self.apply_bans(piece, board.cells_of(piece));
        }
        for ground in rules.plan.grounds.iter() {
            if let Guard::Entity(entity) = ground.guard {
                self.candidates[entity] &= board.cells_of_any(ground.drawn);
            }
        }
        for entity in self.entities() {
            let givens = board.cells_of(entity);
            if N > 2 || givens.any() {
                self.settle(entity, givens);
            }
        }
        self.apply_caps();
    }

    /// Places entities and makes their direct eliminations, but for [`Self::apply_caps`].
    #[inline]
    pub fn place(&mut self, entity: Piece, cells: Cells) {
        self.close(cells);
        self.settle(entity, cells);
    }

    /// The same for several entities at once, upper bounds included.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn place_all(&mut self, layers: &Layers<N>) {
        self.close(layers[self.layers()].iter().copied().collect());
        for entity in self.entities() {
            self.settle(entity, layers[entity]);
        }
        self.apply_caps();
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn close(&mut self, cells: Cells) {
        self.layers().for_each(|entity| self.candidates[entity] -= cells);
    }

    /// Places entities in cells that are already closed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn settle(&mut self, entity: Piece, cells: Cells) {
        self.placed[entity] |= cells;
        let full = |cell| self.grid().around(cell, |unit| self.lacking(unit, entity) == 0);
        self.candidates[entity] -= match self.rules.one_each() {
            Some(units) => units.holding(cells),
            None if !self.rules.has_quota(entity) => Cells::NONE,
            None if cells.len() > 1 && self.rules.has_kernels() => self.full_units(entity),
            None => cells.into_iter().map(full).collect(),
        };
        self.apply_bans(entity, cells);
    }

    /// All the units that hold their quota of `entity`.
    #[inline]
    fn full_units(&self, entity: Piece) -> Cells {
        let (grid, placed, quota) = (self.grid(), self.placed[entity], self.rules.quota(entity));
        let lines = |are_columns| {
            LineCounts::of(placed, are_columns).at_least(PerLine::splat(quota as u16))
        };
        let extras = grid.extra_units().iter().map(|&unit| grid.cells_of(unit));
        let others = grid.areas().iter().copied().chain(extras);
        lines(false)
            | lines(true)
            | others.map(|unit| unit.only_if((unit & placed).len() >= quota)).collect()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn apply_bans(&mut self, piece: Piece, cells: Cells) {
        for ban in &self.rules.plan.bans[piece] {
            self.candidates[ban.counted()] -= self.sight(ban).seen_from(cells);
        }
    }

    /// The direct eliminations of upper bounds that are no bans.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply_caps(&mut self) {
        if !self.rules.plan.caps.is_empty() {
            self.apply_caps_that(Family::is_direct);
        }
    }

    /// Those of some upper bounds that have no kernel.
    pub fn apply_caps_that(&mut self, are_meant: impl Fn(&Family) -> bool) {
        for cap in self.rules.plan.caps.iter().filter(|cap| are_meant(cap)) {
            if self.subjects(cap).any() {
                let closed = self.sight(cap).seen_from(self.full_holders(cap)) - self.seen(cap);
                cap.entities.iter().for_each(|entity| self.candidates[entity] -= closed);
            }
            if let Guard::Entity(entity) = cap.guard {
                self.candidates[entity] -= self.binding(cap) & self.lost(cap);
            }
        }
    }

    /// The other cells of the units that `entity` would fill from `cell`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn peers(&self, entity: Piece, cell: Cell) -> Cells {
        match self.rules.one_each() {
            Some(_) => self.grid().peers(cell),
            None if !self.rules.has_quota(entity) => Cells::NONE,
            None => self.grid().around(cell, |unit| self.lacking(unit, entity) <= 1),
        }
    }

    /// For each entity, the cells that placing `entity` in `cell` would close directly.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn closed_by(&self, entity: Piece, cell: Cell) -> Layers<N> {
        let (plan, peers) = (&self.rules.plan, self.peers(entity, cell));
        // Layer by layer, which keeps them in registers.
        let mut closed = [Cells::NONE; N];
        let mut add = |more: &Layers<N>| (0..N).for_each(|other| closed[other] |= more[other]);
        if let Some(tables) = self.rules.closings::<N>(entity) {
            add(&from_fn(|other| tables[other][cell] | peers.only_if(N == 1 || other == entity)));
        } else {
            let mut banned = [Cells::of(cell); N];
            banned[entity] = peers;
            for ban in &plan.bans[entity] {
                banned[ban.counted()] |= self.sight(ban).around(cell);
            }
            if N > 2 && !plan.capped.contains(entity) {
                return banned;
            }
            add(&banned);
        }
        if plan.capped.contains(entity) {
            add(&self.closed_by_caps(entity, cell));
        }
        closed
    }

    /// What upper bounds above zero would close: around a piece that would then be full, and
    /// where a piece would see too many.
    fn closed_by_caps(&self, entity: Piece, cell: Cell) -> Layers<N> {
        let mut closed = [Cells::NONE; N];
        let is_direct = |cap: &&Family| cap.is_direct();
        for cap in self.rules.plan.caps.iter().filter(is_direct) {
            let sight = self.sight(cap);
            // The commonest case, for all its holders at once.
            if matches!(cap.guard, Guard::Drawn(_))
                && cap.drawn.is_empty()
                && self.rules.has_kernels()
            {
                let holders = self.holders(cap) & sight.around_back(cell);
                if holders.is_empty() {
                    continue;
                }
                let seen = self.seen(cap);
                let filled = if cap.count > 1 {
                    holders & sight.seeing_at_least(cap.count - 1, seen)
                } else {
                    holders
                };
                let rest = (sight.seen_from(filled) - seen - Cells::of(cell))
                    .only_if(cap.entities.contains(entity));
                for other in self.entities() {
                    closed[other] |= rest.only_if(cap.entities.contains(other));
                }
                continue;
            }
            let (binding, own) = (self.binding(cap), Cells::of(cell));
            let is_counted = cap.entities.contains(entity);
            let counted = self.seen(cap) | own.only_if(is_counted);
            let watchers = if is_counted { sight.around_back(cell) & binding } else { Cells::NONE };
            let holders = (watchers & self.subjects(cap))
                | (own & binding).only_if(cap.guard == Guard::Entity(entity));
            let guard = cap.guard.entity();
            let would_be = guard.map_or(Cells::NONE, |guard| watchers & self.candidates[guard]);
            for holder in holders | would_be {
                let around = sight.around(holder);
                let seen = (around & counted).len();
                if holders.contains(holder) && seen >= cap.count {
                    cap.entities.iter().for_each(|other| closed[other] |= around - counted - own);
                } else if let Some(guard) = guard.filter(|_| seen > cap.count) {
                    closed[guard] |= Cells::of(holder);
                }
            }
        }
        closed
    }
}
