//! Whether a board obeys the rules and, if not, what is broken and where.

use super::{Bound, Rule, Rules};
use crate::board::{Board, Cell, Cells, Piece};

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
        let side = self.grid.side as u32;
        let once_a_unit = |cells: Cells| cells.len() == side && self.grid.meets_every_unit(cells);
        let pieces: u32 =
            (0..self.file.pieces.len()).map(|piece| board.cells_of(piece).len()).sum();
        self.entities().all(|entity| once_a_unit(board.cells_of(entity)))
            && pieces == board.filled().len()
            && self.keeps_upper_bounds(board)
            && self.needs.iter().all(|need| need.unmet_on(board).is_empty())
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
    #[inline]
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

    /// The first unit or rule that the pieces on `board` already break, in words.
    pub fn fault(&self, board: &Board) -> Option<String> {
        self.repeated_entity(board).or_else(|| {
            self.file.rules.iter().zip(1..).find_map(|(rule, number): (_, usize)| {
                let fault = rule.each.iter().find_map(|piece| {
                    board
                        .cells_of(piece)
                        .into_iter()
                        .find_map(|cell| self.breach(board, rule, piece, cell))
                })?;
                let text = rule.text.as_ref().map_or(String::new(), |text| format!(" ({text})"));
                Some(format!("rule {number} is broken{text}: {fault}"))
            })
        })
    }

    fn repeated_entity(&self, board: &Board) -> Option<String> {
        self.entities().find_map(|entity| {
            self.grid.units.iter().find_map(|&unit| {
                let cells = board.cells_of(entity) & self.grid.cells_of(unit);
                let name = &self.file.pieces[entity].name;
                (cells.len() > 1)
                    .then(|| format!("{unit} holds more than one {name}: {}", list(cells)))
            })
        })
    }

    fn breach(&self, board: &Board, rule: &Rule, piece: Piece, cell: Cell) -> Option<String> {
        let reach: Cells =
            rule.offsets.iter().filter_map(|&offset| self.grid.step(cell, offset)).collect();
        let seen = reach & board.cells_of_any(rule.sees);
        let player_can_help = rule.sees.iter().any(|piece| self.is_entity(piece));
        let open =
            if player_can_help { reach - board.filled() - board.marked } else { Cells::NONE };
        let name = |piece: Piece| self.file.pieces[piece].name.as_str();
        let what = match rule.at_most {
            Some(most) if seen.len() > most => {
                let allowed = if most == 0 { "none".to_owned() } else { format!("at most {most}") };
                let pieces = seen.into_iter().filter_map(|cell| {
                    Some(format!("the {} at {cell}", name(board.piece_at(cell)?)))
                });
                format!("sees {}, but may see {allowed}", pieces.collect::<Vec<_>>().join(", "))
            }
            _ if (seen | open).len() < rule.at_least => {
                let names = rule.sees.iter().map(name).collect::<Vec<_>>().join(" or ");
                format!(
                    "must see {} {names}, but can see at most {}",
                    rule.at_least,
                    (seen | open).len()
                )
            }
            _ => return None,
        };
        Some(format!("the {} at {cell} {what}", name(piece)))
    }
}

fn list(cells: Cells) -> String {
    cells.into_iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(", ")
}
