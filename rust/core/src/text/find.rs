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
        let (mut findings, mut drawn) = (Findings::default(), Vec::new());
        for (number, text) in lines.enumerate() {
            match Line::of(self, text) {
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
        findings
    }

    pub fn holds(&self, text: &str) -> Holds {
        let Ok(board) = self.read_board(text) else { return Holds::Other };
        let placed = |entity| board.cells_of(entity).len() as usize >= self.grid.side;
        if self.entities().all(placed) { Holds::Solved } else { Holds::Unsolved }
    }
}
