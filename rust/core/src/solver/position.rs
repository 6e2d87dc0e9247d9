//! What a player knows: the entities placed, and where each other one may still go.

use std::array::from_fn;
use std::ops::Range;

use crate::board::{Board, Cell, Cells, Grid, Layers, PLAIN, Piece, Unit};
use crate::rules::{Bound, Rules, Side, entities_of};

/// The part of a position that changes; `N` is the room for entities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knowledge<const N: usize> {
    pub candidates: [Cells; N],
    pub placed: [Cells; N],
}

impl<const N: usize> Knowledge<N> {
    #[inline]
    pub fn nothing(rules: &Rules) -> Self {
        let mut candidates = [Cells::NONE; N];
        candidates[entities_of::<N>(rules)].fill(rules.grid.all);
        Self { candidates, placed: [Cells::NONE; N] }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Position<'a, const N: usize> {
    pub rules: &'a Rules,
    /// The puzzle: its clues, givens and empty marks.
    pub board: &'a Board,
    pub candidates: [Cells; N],
    pub placed: [Cells; N],
}

impl<'a, const N: usize> Position<'a, N> {
    /// The position after the direct eliminations of `board`.
    #[inline]
    pub fn new(rules: &'a Rules, board: &'a Board) -> Self {
        Self::resume(rules, board, &Knowledge::nothing(rules))
    }

    /// The same, starting from what was deduced with only some of `board`'s pieces.
    #[inline]
    pub fn resume(rules: &'a Rules, board: &'a Board, known: &Knowledge<N>) -> Self {
        let mut position = Self::at(rules, board, known);
        position.close(board.filled() | board.marked);
        for piece in rules.cast.drawn() {
            position.apply_bans(piece, board.cells_of(piece));
        }
        for &(entity, terrain) in rules.grounds.iter() {
            position.candidates[entity] &= board.cells_of_any(terrain);
        }
        for entity in position.entities() {
            let givens = board.cells_of(entity);
            if N > 2 || givens.any() {
                position.settle(entity, givens);
            }
        }
        position.apply_caps();
        position
    }

    /// Where `known` was reached on this very `board`.
    #[inline]
    pub fn at(rules: &'a Rules, board: &'a Board, known: &Knowledge<N>) -> Self {
        Self { rules, board, candidates: known.candidates, placed: known.placed }
    }

    /// The same position with room for `M` entities, which must be enough.
    #[inline]
    pub fn narrowed<const M: usize>(&self) -> Position<'a, M> {
        let [candidates, placed] =
            [&self.candidates, &self.placed].map(|layers| from_fn(|entity| layers[entity]));
        Position { rules: self.rules, board: self.board, candidates, placed }
    }

    #[inline]
    pub fn knowledge(&self) -> Knowledge<N> {
        Knowledge { candidates: self.candidates, placed: self.placed }
    }

    #[inline]
    pub fn grid(&self) -> &'a Grid {
        &self.rules.grid
    }

    #[inline]
    pub fn entities(&self) -> Range<Piece> {
        entities_of::<N>(self.rules)
    }

    /// The entities, and on a plain board the empty layers too, as that saves counting them.
    #[inline(always)]
    pub fn layers(&self) -> Range<Piece> {
        if PLAIN { 0..N } else { self.entities() }
    }

    /// The cells that can still hold an entity.
    #[inline]
    pub fn open(&self) -> Cells {
        self.candidates[self.layers()].iter().copied().collect()
    }

    /// The cells that hold an entity.
    #[inline]
    pub fn taken(&self) -> Cells {
        self.placed[self.layers()].iter().copied().collect()
    }

    /// The open cells with exactly one candidate.
    #[inline]
    pub fn with_one_candidate(&self) -> Cells {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        for &cells in &self.candidates[self.layers()] {
            twice |= once & cells;
            once |= cells;
        }
        once - twice
    }

    /// The puzzle with the entities placed so far.
    pub fn to_board(self) -> Board {
        self.board.solved_with(&self.placed[self.entities()])
    }

    /// Places entities and makes their direct eliminations, but for [`Self::apply_caps`].
    #[inline]
    pub fn place(&mut self, entity: Piece, cells: Cells) {
        self.close(cells);
        self.settle(entity, cells);
    }

    /// The same for several entities at once, upper bounds included.
    #[inline(always)]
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
    #[inline(always)]
    fn settle(&mut self, entity: Piece, cells: Cells) {
        self.placed[entity] |= cells;
        let grid = self.grid();
        let full = |cell| grid.around(cell, |unit| self.lacking(unit, entity) == 0);
        self.candidates[entity] -= if grid.quota() == 1 {
            grid.whole_units(cells)
        } else {
            cells.into_iter().map(full).collect()
        };
        self.apply_bans(entity, cells);
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn apply_bans(&mut self, piece: Piece, cells: Cells) {
        for ban in &self.rules.entity_bans[piece] {
            self.candidates[ban.piece] -= ban.reach.seen_from(cells, self.board);
        }
    }

    /// The direct eliminations of upper bounds that are no bans.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply_caps(&mut self) {
        if !self.rules.caps.is_empty() {
            self.apply_each_cap();
        }
    }

    fn apply_each_cap(&mut self) {
        for cap in self.rules.caps.iter().filter(|cap| cap.is_direct()) {
            let (seen, board) = (self.seen(cap), self.board);
            let closed = cap.reach.seen_from(self.full_holders(cap), board) - seen;
            cap.entities.iter().for_each(|entity| self.candidates[entity] -= closed);
            if self.rules.is_entity(cap.each) {
                self.candidates[cap.each] -= self.binding(cap) & cap.broken_by(seen, board);
            }
        }
    }

    /// The cells from which a piece can no longer keep a bound, exception aside.
    #[inline]
    pub fn lost(&self, bound: &Bound) -> Cells {
        let spots = if bound.side == Side::Least { self.spots(bound) } else { Cells::NONE };
        bound.broken_by(self.seen(bound) | spots, self.board)
    }

    /// The cells where no exception to a bound can hold.
    #[inline]
    pub fn binding(&self, bound: &Bound) -> Cells {
        bound.unless.as_ref().map_or(self.grid().all, |unless| self.lost(unless))
    }

    /// The pieces on the board that a bound is about, even if they may be excused.
    #[inline]
    pub fn subjects(&self, bound: &Bound) -> Cells {
        if self.rules.is_entity(bound.each) {
            self.placed[bound.each]
        } else {
            self.board.cells_of(bound.each)
        }
    }

    /// Those that it binds.
    #[inline]
    pub fn holders(&self, bound: &Bound) -> Cells {
        self.subjects(bound) & self.binding(bound)
    }

    /// Those that see all that an upper bound allows.
    #[inline]
    pub fn full_holders(&self, cap: &Bound) -> Cells {
        self.holders(cap) & cap.reach.seeing_at_least(cap.count, self.seen(cap), self.board)
    }

    /// The cells that a bound counts already.
    #[inline]
    pub fn seen(&self, bound: &Bound) -> Cells {
        let entities: Cells = bound.entities.iter().map(|entity| self.placed[entity]).collect();
        entities | self.board.cells_of_any(bound.drawn)
    }

    /// The other cells that can still hold a piece that it counts. A cell counts once, so an
    /// entity adds nothing on terrain that is counted.
    #[inline]
    pub fn spots(&self, bound: &Bound) -> Cells {
        let open: Cells = bound.entities.iter().map(|entity| self.candidates[entity]).collect();
        open - self.board.cells_of_any(bound.drawn)
    }

    /// The key of a message: the first where a unit holds one of each entity, else the second.
    pub fn by_quota(&self, keys: [&'static str; 2]) -> &'static str {
        keys[usize::from(self.grid().quota() > 1)]
    }

    /// How many more of `entity` a unit needs.
    #[inline]
    pub fn lacking(&self, unit: Unit, entity: Piece) -> u32 {
        self.grid().lacking(unit, self.placed[entity])
    }

    /// The other cells of the units that `entity` would fill from `cell`.
    #[inline(always)]
    pub fn peers(&self, entity: Piece, cell: Cell) -> Cells {
        match self.grid().quota() {
            1 => self.grid().peers(cell),
            _ => self.grid().around(cell, |unit| self.lacking(unit, entity) <= 1),
        }
    }

    /// For each entity, the cells that placing `entity` in `cell` would close directly.
    #[inline(always)]
    pub fn closed_by(&self, entity: Piece, cell: Cell) -> [Cells; N] {
        let mut closed = [Cells::of(cell); N];
        closed[entity] = self.peers(entity, cell);
        for ban in &self.rules.entity_bans[entity] {
            closed[ban.piece] |= ban.reach.around(cell, self.board);
        }
        if self.rules.caps.is_empty() { closed } else { self.closed_by_caps(entity, cell, closed) }
    }

    /// Adds what upper bounds above zero would close: around a piece that would then be full, and
    /// where a piece would see too many.
    fn closed_by_caps(&self, entity: Piece, cell: Cell, mut closed: [Cells; N]) -> [Cells; N] {
        for cap in self.rules.caps.iter().filter(|cap| cap.is_direct()) {
            let (binding, counted) = (self.binding(cap), self.seen(cap));
            let (is_counted, is_holder) = (cap.entities.contains(entity), cap.each == entity);
            let watchers = if is_counted {
                cap.reach.around_back(cell, self.board) & binding
            } else {
                Cells::NONE
            };
            let near = watchers & self.subjects(cap);
            let own = if is_holder { Cells::of(cell) & binding } else { Cells::NONE };
            let would_be = if self.rules.is_entity(cap.each) {
                watchers & self.candidates[cap.each]
            } else {
                Cells::NONE
            };
            for holder in near | own | would_be {
                let around = cap.reach.around(holder, self.board);
                let seen = (around
                    & (counted | if is_counted { Cells::of(cell) } else { Cells::NONE }))
                .len();
                if (near | own).contains(holder) && seen >= cap.count {
                    cap.entities
                        .iter()
                        .for_each(|other| closed[other] |= around - counted - Cells::of(cell));
                } else if seen > cap.count {
                    closed[cap.each] |= Cells::of(holder);
                }
            }
        }
        closed
    }

    /// Whether a player would see that this position cannot be finished.
    pub fn is_contradictory(&self) -> bool {
        let grid = self.grid();
        let homeless =
            |entity: Piece| !grid.meets_every_unit(self.candidates[entity] | self.placed[entity]);
        let repeated = |entity: Piece| grid.overfills_a_unit(self.placed[entity]);
        let usable = self.open() | self.taken();
        let crowded = || {
            let too_small =
                |&unit| ((grid.cells_of(unit) & usable).len() as usize) < self.rules.load();
            if self.rules.is_dense() {
                usable != grid.all
            } else {
                grid.units.iter().any(too_small)
            }
        };
        let mut starved = false;
        self.for_each_lack(|lack| starved |= lack.spots.len() < lack.missing);
        starved
            || self.entities().any(homeless)
            || crowded()
            || self.entities().any(repeated)
            || !self.rules.keeps_bans(&self.to_board())
            || self.rules.caps.iter().any(|cap| (self.holders(cap) & self.lost(cap)).any())
    }
}
