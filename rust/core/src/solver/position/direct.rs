//! Direct eliminations: what the upper bounds close as soon as a piece stands. They cost no round.

use std::array::from_fn;

use super::Position;
use crate::board::{Cell, Cells, Layers, Piece};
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
        self.entities().for_each(|entity| self.settle(entity, layers[entity]));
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
            None => cells.into_iter().map(full).collect(),
        };
        self.apply_bans(entity, cells);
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
            let closed = self.sight(cap).seen_from(self.full_holders(cap)) - self.seen(cap);
            cap.entities.iter().for_each(|entity| self.candidates[entity] -= closed);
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
        let closed = if let Some(tables) = self.rules.closings::<N>(entity) {
            from_fn(|other| tables[other][cell] | peers.only_if(N == 1 || other == entity))
        } else {
            let mut closed = [Cells::of(cell); N];
            closed[entity] = peers;
            for ban in &plan.bans[entity] {
                closed[ban.counted()] |= self.sight(ban).around(cell);
            }
            closed
        };
        if plan.caps.is_empty() { closed } else { self.closed_by_caps(entity, cell, closed) }
    }

    /// Adds what upper bounds above zero would close: around a piece that would then be full, and
    /// where a piece would see too many.
    fn closed_by_caps(&self, entity: Piece, cell: Cell, mut closed: Layers<N>) -> Layers<N> {
        let is_direct = |cap: &&Family| cap.is_direct();
        for cap in self.rules.plan.caps.iter().filter(is_direct) {
            let (sight, binding, own) = (self.sight(cap), self.binding(cap), Cells::of(cell));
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
