//! Finds the puzzles in what other tools write.

use serde::Serialize;

use super::grids;
use super::lines::Line;
use crate::rules::Rules;

/// A puzzle, or what is left of a damaged one. Lines count from 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Found {
    pub line: usize,
    pub last_line: usize,
    pub text: String,
    /// The rest of a one-line puzzle's line.
    pub before: String,
    pub after: String,
    /// Whether its line holds another unsolved board.
    pub has_rival: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Findings {
    pub puzzles: Vec<Found>,
    /// The lines that are plainly no puzzle. Comments, borders and blank lines are not listed.
    pub skipped: Vec<usize>,
}

/// What a table's cell holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    Unsolved,
    Solved,
    Other,
}

impl Rules {
    pub fn find_puzzles<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Findings {
        let (mut findings, mut drawn, mut is_saved_game) = (Findings::default(), Vec::new(), false);
        for (number, text) in lines.enumerate() {
            // SadMan's files keep a player's position in a section after the puzzle.
            is_saved_game =
                text.trim() == "[State]" || (is_saved_game && text.trim() != "[Puzzle]");
            match if is_saved_game { Line::Text } else { Line::of(self, text) } {
                Line::Comment => {}
                Line::Drawn(stroke) => drawn.push((number, stroke)),
                other => {
                    grids::assemble(self, std::mem::take(&mut drawn), &mut findings);
                    match other {
                        Line::Puzzle(found) => {
                            findings.puzzles.push(Found {
                                line: number,
                                last_line: number,
                                ..found
                            });
                        }
                        _ => findings.skipped.push(number),
                    }
                }
            }
        }
        grids::assemble(self, drawn, &mut findings);
        findings.puzzles.dedup_by(|next, puzzle| {
            let is_solution = self.solves(&next.text, &puzzle.text);
            if is_solution {
                findings.skipped.extend(next.line..=next.last_line);
                puzzle.last_line = next.last_line;
            }
            is_solution
        });
        findings
    }

    /// Whether `next` is `puzzle` with all its entities placed.
    fn solves(&self, next: &str, puzzle: &str) -> bool {
        let Some(next) = self.read_cells(next).ok().filter(|board| self.is_filled(board)) else {
            return false;
        };
        self.read_cells(puzzle).is_ok_and(|puzzle| {
            let is_kept = |piece| (puzzle.cells_of(piece) - next.cells_of(piece)).is_empty();
            !self.is_filled(&puzzle) && (0..self.file.pieces.len()).all(is_kept)
        })
    }

    pub fn holds(&self, text: &str) -> Holds {
        match self.read_board(text) {
            Ok(board) if self.is_filled(&board) => Holds::Solved,
            Ok(_) => Holds::Unsolved,
            Err(_) => Holds::Other,
        }
    }
}
