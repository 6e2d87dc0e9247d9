//! Whether a board obeys the rules.

use super::Rules;
use crate::board::{Board, Cells, Piece};

impl Rules {
    /// Whether `board` is finished and obeys every unit and rule.
    pub fn is_solution(&self, board: &Board) -> bool {
        let grid = &self.grid;
        // Extra units part nothing, so the total does not keep them from holding too many.
        let fills_units = |cells: Cells| {
            cells.len() == self.of_each_entity()
                && grid.meets_every_unit(cells)
                && (grid.extra_units().is_empty() || !grid.overfills_a_unit(cells))
        };
        let pieces: u32 = self.cast.standing().map(|piece| board.cells_of(piece).len()).sum();
        self.entities().all(|entity| fills_units(board.cells_of(entity)))
            && pieces == board.filled().len()
            && self.keeps_rules(board)
    }

    /// Whether each piece on `board` sees what it should.
    pub(crate) fn keeps_rules(&self, board: &Board) -> bool {
        self.keeps_bans(board) && self.bounds().all(|bound| bound.breakers_on(board).is_empty())
    }

    /// How many of each entity a solution has.
    pub(crate) fn of_each_entity(&self) -> u32 {
        self.grid.side as u32 * self.grid.quota()
    }

    /// How many clues `board` has, and how many entities.
    pub(crate) fn count_shown(&self, board: &Board) -> (u32, u32) {
        let givens = self.entities().map(|entity| board.cells_of(entity)).collect::<Cells>().len();
        (board.filled().len() - givens, givens)
    }

    /// Whether `board` has as many of each entity as a solution.
    pub(crate) fn is_filled(&self, board: &Board) -> bool {
        self.entities().all(|entity| board.cells_of(entity).len() >= self.of_each_entity())
    }

    pub(crate) fn keeps_bans(&self, board: &Board) -> bool {
        let apart = |piece: Piece| {
            let cells = board.cells_of(piece);
            // Bans are stored both ways, so one way is enough.
            self.bans_of(piece).all(|ban| {
                ban.piece > piece
                    || (ban.reach.seen_from(cells, board) & board.cells_of(ban.piece)).is_empty()
            })
        };
        (0..self.file.pieces.len()).all(apart)
    }

    /// The terrain of `board`, with nothing on it.
    #[inline]
    pub(crate) fn terrain_of(&self, board: &Board) -> Board {
        let mut bare = Board::BLANK;
        self.terrain().for_each(|kind| bare.lay(kind, board.cells_of(kind)));
        bare
    }

    /// The cells that `piece` could be added to, for all that they hold.
    #[inline]
    pub(crate) fn vacant_for(&self, piece: Piece, board: &Board) -> Cells {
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
        let mut room = self.vacant_for(piece, sure);
        for ban in self.bans_of(piece) {
            room -= ban.reach.seeing(sure.cells_of(ban.piece), maybe);
        }
        for bound in self.bounds().filter(|bound| bound.each == piece) {
            room -= bound.hopeless(sure, maybe);
        }
        // A blocker hides what is behind it, so it need not add to the count.
        let counting = self.caps.iter().filter(|cap| cap.sees().contains(piece));
        for cap in counting.filter(|cap| !cap.reach.blocked_by.contains(piece)) {
            let seen = sure.cells_of_any(cap.sees());
            let full = sure.cells_of(cap.each) & cap.reach.seeing_at_least(cap.count, seen, maybe);
            room -= cap.reach.seen_from(full & cap.binding(sure, maybe), maybe) - seen;
        }
        room
    }
}
