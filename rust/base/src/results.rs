//! What grading says of a puzzle.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rule_file::{Technique, Tier};

/// Rises with any change to what a technique deduces, or to the defaults.
pub const GRADER_VERSION: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Status {
    Fair,
    NeedsTrial,
    Ambiguous,
    Unsolvable,
    Invalid,
    Undecided,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["fair", "needs_trial", "ambiguous", "unsolvable", "invalid", "undecided"][self as usize]
    }
}

/// What the exact search found.
#[derive(Clone, Debug)]
pub struct Count {
    /// How many solutions were found, up to the limit.
    pub solutions: u64,
    /// False if the node limit cut the search short.
    pub decided: bool,
    pub nodes: u64,
}

/// How the techniques solve a fair puzzle.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Grade {
    pub tier: Tier,
    /// `None` for a board that is already finished.
    pub hardest: Option<Technique>,
    pub rounds: u32,
    pub score: f64,
    pub uses: [u16; Technique::COUNT],
    pub opportunities: f64,
    pub bottlenecks: u32,
    pub cases: u32,
}

/// The results for a board that could be read.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Graded {
    pub id: PuzzleId,
    pub puzzle: String,
    pub solution: Option<String>,
    pub status: Status,
    pub error: Option<String>,
    pub side: u32,
    pub clues: u32,
    pub givens: u32,
    pub grade: Option<Grade>,
    pub trial_depth: Option<u32>,
    /// Only on request, and only for a puzzle with one solution.
    pub effort: Option<Effort>,
    /// Only on request, and only for a fair puzzle.
    pub structure: Option<Box<Structure>>,
}

/// The results that take work of their own, and so are given only on request.
#[derive(Clone, Copy, Default, Debug)]
pub struct Extras {
    pub effort: bool,
    pub structure: bool,
}

impl Extras {
    pub const EFFORT: Self = Self { effort: true, structure: false };
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Structure {
    /// For each rule of the file, whether the puzzle is no longer fair without it.
    pub needs: Vec<bool>,
    /// The share of the pieces to be placed that stand when the last round of the hardest technique
    /// begins. `None` for a board that is already finished.
    pub crux: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Effort {
    pub effort: f64,
    pub notes: u32,
    pub empty_marks: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct PuzzleId(pub u128);

impl PuzzleId {
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('p').filter(|digits| digits.len() == 32)?;
        u128::from_str_radix(digits, 16).ok().map(Self)
    }
}

impl fmt::Display for PuzzleId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // In one piece, so that a string need not grow for it.
        let mut text = [b'p'; 33];
        for (place, digit) in text[1..].iter_mut().rev().enumerate() {
            *digit = b"0123456789abcdef"[(self.0 >> (4 * place)) as usize % 16];
        }
        out.write_str(std::str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}
