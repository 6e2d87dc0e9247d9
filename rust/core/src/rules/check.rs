//! Whether a board obeys its families, and where it has room for one more piece.

use super::{Family, Outlook, Rules};
use crate::board::{Board, Cells, Piece};

impl Rules {
    /// Whether `board` is finished and obeys every unit and rule.
    pub fn is_solution(&self, board: &Board) -> bool {
        let keeps_units = match self.one_each().filter(|_| self.grid.extra_units().is_empty()) {
            Some(units) => self
                .entities()
                .map(|entity| board.cells_of(entity))
                .all(|cells| cells.without_row_firsts().is_empty() && units.all_hold(cells)),
            None => self.keeps(&self.families.of_units, board),
        };
        keeps_units
            && board.held_twice(self.families.of_cells.sees()).is_empty()
            && self.keeps_rules(board)
    }

    /// Whether each piece on `board` sees what it should.
    pub(crate) fn keeps_rules(&self, board: &Board) -> bool {
        let outlook = &Outlook::between(&self.grid, board, board);
        self.keeps(&self.families.of_rules, board)
            && self.matchings().iter().all(|matching| matching.hopeless(outlook).is_none())
    }

    pub(crate) fn keeps(&self, families: &[Family], board: &Board) -> bool {
        families.iter().all(|one| one.is_implied || one.broken_on(&self.grid, board).is_empty())
    }

    /// Whether every unit has as many of `cells` as it holds of `entity`.
    pub(crate) fn has_room(&self, entity: Piece, cells: Cells) -> bool {
        match self.one_each() {
            Some(units) => units.all_hold(cells),
            None => self.grid.units.iter().all(|&unit| self.lacking(unit, entity, cells) == 0),
        }
    }

    /// Whether some unit has more.
    pub(crate) fn overfills(&self, entity: Piece, cells: Cells) -> bool {
        let grid = &self.grid;
        match self.one_each() {
            Some(units) => grid
                .spans()
                .any(|span| units.alone_in(span, cells) != cells & grid.covered_by(span)),
            None => {
                let is_over = |&unit| (grid.cells_of(unit) & cells).len() > self.quota(entity);
                self.has_quota(entity) && grid.units.iter().any(is_over)
            }
        }
    }

    /// How many entities a solution has, at most.
    pub(crate) fn entities_in_all(&self) -> u32 {
        (self.grid.side * if self.has_free_entities() { self.grid.side } else { self.load() })
            as u32
    }

    /// Whether `board` has as many of each entity as a solution. Without quotas, only a solution tells.
    pub(crate) fn is_filled(&self, board: &Board) -> bool {
        if self.has_free_entities() {
            return self.entities().any(|entity| board.cells_of(entity).any())
                && self.is_solution(board);
        }
        self.entities().all(|entity| {
            board.cells_of(entity).len() >= self.grid.side as u32 * self.quota(entity)
        })
    }

    /// How many clues, marks and numbers `board` has that the generator could hide, and how many entities.
    pub(crate) fn count_shown(&self, board: &Board) -> (u32, u32) {
        let givens = self.entities().map(|entity| board.cells_of(entity)).collect::<Cells>().len();
        let marks: u32 = self.cast.edges().map(|layer| board.cells_of(layer).len()).sum();
        let pieces = (board.filled() - board.cells_of_any(self.scenery())).len();
        (pieces - givens + marks + self.count_hideable_numbers(board), givens)
    }

    /// The terrain of `board`, with only the clues on it that are scenery.
    #[inline]
    pub(crate) fn scenery_of(&self, board: &Board) -> Board {
        let mut bare = Board::BLANK;
        self.terrain().for_each(|kind| bare.lay(kind, board.cells_of(kind)));
        self.scenery().iter().for_each(|clue| bare.put(clue, board.cells_of(clue)));
        bare
    }

    /// The cells that `piece` could be added to, for all that they hold.
    #[inline]
    pub(crate) fn vacant_for(&self, piece: Piece, board: &Board) -> Cells {
        if self.cast.edges().contains(&piece) {
            let way = usize::from(!self.cast.marks().contains(&piece));
            let marks =
                self.cast.marks().map(|mark| board.cells_of(self.cast.layers_of(mark)[way]));
            return self.grid.edges(way == 1) - marks.collect();
        }
        let is_terrain = self.terrain().contains(&piece);
        let terrain = || self.terrain().map(|kind| board.cells_of(kind)).collect();
        self.grid.all - if is_terrain { terrain() } else { board.filled() }
    }

    /// `board`, where each of `pieces` may also take any vacant cell.
    pub(crate) fn with_room_for(
        &self,
        pieces: impl Iterator<Item = Piece>,
        board: &Board,
    ) -> Board {
        let mut maybe = board.clone();
        for piece in pieces {
            maybe.lay(piece, board.cells_of(piece) | self.vacant_for(piece, board));
        }
        maybe
    }

    /// The vacant cells where one more `piece` does not at once break a rule. The pieces of `sure`
    /// stay, and others may come where `maybe` has them.
    pub(crate) fn room_for(&self, piece: Piece, sure: &Board, maybe: &Board) -> Cells {
        let (grid, mut room) = (&self.grid, self.vacant_for(piece, sure));
        let outlook = Outlook::between(grid, sure, maybe);
        for family in &self.plan.guarded_by[piece] {
            room -= match family.is_ban() {
                true => family.on(grid, maybe).seeing(sure.cells_of(family.counted())),
                false => outlook.hopeless(family),
            };
        }
        // A blocker hides what is behind it, so it need not add to the count.
        let counting = self.plan.caps.iter().filter(|cap| cap.sees().contains(piece));
        for cap in counting.filter(|cap| !cap.scope.blocked_by.contains(piece)) {
            let (sight, seen) = (cap.on(grid, maybe), sure.cells_of_any(cap.sees()));
            let full = cap.subjects(grid, sure) & sight.seeing_at_least(cap.count, seen);
            room -= sight.seen_from(full & outlook.binding(cap)) - seen;
        }
        room
    }
}
