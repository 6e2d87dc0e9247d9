//! Finds the puzzles in what other tools write.

use serde::Serialize;

use super::grids;
use super::lines::Line;
use crate::board::Board;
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
    /// Why it is refused, where reading its text would not tell.
    pub problem: Option<String>,
    #[serde(skip)]
    pub(super) is_damaged: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Findings {
    pub puzzles: Vec<Found>,
    /// The lines that are plainly no puzzle. Comments, borders and blank lines are not listed.
    pub skipped: Vec<usize>,
}

/// What a table's cell holds: a puzzle, a solution or one layer.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    Unsolved,
    Solved,
    Cells,
    Regions,
    Terrain,
    Other,
}

impl Holds {
    pub(super) fn of(rules: &Rules, board: &Board) -> Self {
        if rules.is_filled(board) { Self::Solved } else { Self::Unsolved }
    }
}

impl Findings {
    /// Skips each board that is the one before it with all its entities placed.
    pub(super) fn drop_solutions(&mut self, solves: impl Fn(&str, &str) -> bool) {
        self.puzzles.dedup_by(|next, puzzle| {
            let is_solution = solves(&next.text, &puzzle.text);
            if is_solution {
                self.skipped.extend(next.line..=next.last_line);
                puzzle.last_line = next.last_line;
            }
            is_solution
        });
    }
}

impl Rules {
    pub(super) fn find_puzzles<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Findings {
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
        findings.drop_solutions(|next, puzzle| {
            let next = self.read_cells(next).ok().filter(|board| self.is_filled(board));
            next.is_some_and(|next| {
                self.read_cells(puzzle).is_ok_and(|puzzle| self.completes(&next, &puzzle))
            })
        });
        findings
    }

    pub(super) fn completes(&self, next: &Board, puzzle: &Board) -> bool {
        let is_kept = |piece| (puzzle.cells_of(piece) - next.cells_of(piece)).is_empty();
        self.is_filled(next) && !self.is_filled(puzzle) && (0..self.file.pieces.len()).all(is_kept)
    }

    pub(super) fn holds(&self, text: &str) -> Holds {
        self.read_boxed(text).map_or(Holds::Other, |board| Holds::of(self, &board))
    }
}
