//! Whether a board obeys the rules.

use super::{Bound, Rules};
use crate::board::{Board, Cells, Piece};

impl Bound {
    /// The pieces on `board` that see `count` or more of what this bound counts.
    pub(crate) fn holders_seeing(&self, count: u32, board: &Board) -> Cells {
        board.cells_of(self.each)
            & self.reach.seeing_at_least(count, board.cells_of_any(self.sees()))
    }

    /// For a lower bound: the pieces on `board` that see too few.
    pub(crate) fn unmet_on(&self, board: &Board) -> Cells {
        board.cells_of(self.each) - self.holders_seeing(self.count, board)
    }
}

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
        let pieces: u32 =
            (0..self.file.pieces.len()).map(|piece| board.cells_of(piece).len()).sum();
        self.entities().all(|entity| fills_units(board.cells_of(entity)))
            && pieces == board.filled().len()
            && self.keeps_upper_bounds(board)
            && self.needs.iter().all(|need| need.unmet_on(board).is_empty())
    }

    /// How many of each entity a solution has.
    pub(crate) fn of_each_entity(&self) -> u32 {
        self.grid.side as u32 * self.grid.quota()
    }

    /// Whether `board` has as many of each entity as a solution.
    pub(crate) fn is_filled(&self, board: &Board) -> bool {
        self.entities().all(|entity| board.cells_of(entity).len() >= self.of_each_entity())
    }

    /// Whether no piece on `board` sees more than a rule allows.
    pub(crate) fn keeps_upper_bounds(&self, board: &Board) -> bool {
        let apart = |piece: Piece| {
            let cells = board.cells_of(piece);
            let mut bans = self.entity_bans[piece].iter().chain(&self.clue_bans[piece]);
            // Bans are stored both ways, so one way is enough.
            bans.all(|ban| {
                ban.piece > piece
                    || (ban.reach.seen_from(cells) & board.cells_of(ban.piece)).is_empty()
            })
        };
        (0..self.file.pieces.len()).all(apart)
            && self.caps.iter().all(|cap| cap.holders_seeing(cap.count + 1, board).is_empty())
    }

    /// The free cells of `board` where `clue` would break no ban and no upper bound of its own.
    pub(crate) fn room_for(&self, clue: Piece, board: &Board) -> Cells {
        let mut room = self.grid.all - board.filled();
        for ban in self.entity_bans[clue].iter().chain(&self.clue_bans[clue]) {
            room -= ban.reach.seeing(board.cells_of(ban.piece));
        }
        for cap in self.caps.iter().filter(|cap| cap.each == clue) {
            room -= cap.reach.seeing_at_least(cap.count + 1, board.cells_of_any(cap.sees()));
        }
        room
    }
}
