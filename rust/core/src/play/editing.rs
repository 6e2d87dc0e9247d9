//! What a designer asks about a puzzle that is not fair yet: its solutions, and where they differ.

use pawdoku_base::results::Status;
use pawdoku_base::work::Meter;

use super::{PlayError, Puzzle};
use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::Tier;
use crate::search;
use crate::solver::{Gate, Position};

impl Puzzle<'_> {
    /// The position in which the techniques stall, or end.
    pub(super) fn deduced(&self, meter: &mut Meter) -> Position<'_, MAX_SIDE> {
        let mut position = Position::new(&self.rules, &self.board);
        Gate::new(&self.rules, Tier::Hard).solve(&mut position, meter);
        position
    }

    fn search(
        &self,
        board: &Board,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<Vec<Board>, PlayError> {
        let wanted = "list of solutions";
        search::solutions(&self.rules, board, limit, meter).ok_or(PlayError::NotUnique {
            status: Status::Undecided,
            wanted,
            fault: None,
        })
    }

    /// Up to `limit`, which is at least 1.
    pub fn solutions(&self, limit: u64, meter: &mut Meter) -> Result<Vec<String>, PlayError> {
        let found = match self.deduced(meter).solution() {
            Some(only) => vec![only],
            None => self.search(&self.board, limit, meter)?,
        };
        Ok(found.iter().map(|board| self.rules.write_board(board)).collect())
    }

    /// Every cell on which two solutions disagree.
    pub fn differences(&self, meter: &mut Meter) -> Result<Vec<usize>, PlayError> {
        let (rules, position) = (&**self.rules, self.deduced(meter));
        let mut start = position.to_board();
        start.marked = self.board.marked;
        let Some(first) = self.search(&start, 1, meter)?.pop() else { return Ok(Vec::new()) };
        let mut differing = Cells::NONE;
        for cell in position.open() {
            let entities =
                rules.entities().filter(|&entity| position.candidates[entity].contains(cell));
            for content in entities.map(Some).chain([None]) {
                if differing.contains(cell) || content == first.piece_at(cell) {
                    continue;
                }
                let mut board = start.clone();
                match content {
                    Some(entity) => board.put(entity, Cells::of(cell)),
                    None => board.marked |= Cells::of(cell),
                }
                for other in self.search(&board, 1, meter)? {
                    let moved = |entity| other.cells_of(entity) ^ first.cells_of(entity);
                    differing |= rules.entities().map(moved).collect();
                }
            }
        }
        Ok(rules.grid.numbers(differing))
    }
}
