//! A run of the generator: what is asked, and its attempts taken in order.

mod ledger;
mod pattern;

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::parallel::{self, InOrder, Stopped, Watch};
use crate::results::Graded;
use crate::rule_file::{Technique, Tier};
pub use ledger::{GaveUp, Ledger, PATIENCE, Rejection};
pub use pattern::Pattern;

/// Rises with any change to the puzzles that a seed gives.
pub const GENERATOR_VERSION: u32 = 5;

/// Attempts made side by side before their results are taken in order.
const LARGEST_WAVE: u64 = 8192;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub tier: Option<Tier>,
    pub sides: Option<RangeInclusive<u32>>,
    pub clues: Option<RangeInclusive<u32>>,
    pub givens: Option<RangeInclusive<u32>>,
    pub effort: bool,
    pub max_notes: Option<u32>,
    pub max_cases: Option<u32>,
    pub hardest: Option<Technique>,
    pub symmetry: Option<Pattern>,
    /// Puzzle text whose pieces and layers every puzzle keeps.
    pub sketch: Option<String>,
}

/// The options ask for puzzles that cannot exist.
#[derive(Clone, Debug, thiserror::Error)]
pub enum OptionError {
    #[error("{0}")]
    Range(String),
    #[error(
        "these rules cannot reach the {0} tier: no {0} technique is enabled and applies to them"
    )]
    Tier(&'static str),
    #[error("{0}")]
    NoPuzzles(String),
}

/// Counts of work done. Unlike time, they repeat exactly.
#[derive(Clone, Copy, Default, Debug, Serialize, Deserialize)]
pub struct Work {
    /// Nodes of the exact search.
    pub nodes: u64,
    /// Runs of a technique's finder over a position.
    pub passes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Result<Graded, Rejection>,
    pub work: Work,
}

pub struct Generator {
    pub options: Options,
    /// Attempt k depends only on the rules, the options and k.
    pub attempt: Box<dyn Fn(u64) -> Attempt + Send + Sync>,
}

impl Generator {
    pub fn attempts(
        &self,
        range: Range<u64>,
        threads: usize,
        watch: &Watch,
    ) -> Result<InOrder<Attempt>, Stopped> {
        parallel::map(range.end.saturating_sub(range.start) as usize, threads, watch, |offset| {
            Ok((self.attempt)(range.start + offset as u64))
        })
    }

    /// The next `count` new puzzles, or fewer if `ledger` gives up.
    pub fn take(
        &self,
        count: usize,
        ledger: &mut Ledger,
        threads: usize,
        watch: &Watch,
    ) -> Result<Vec<Graded>, Stopped> {
        let mut rows = Vec::with_capacity(count.min(1 << 16));
        while rows.len() < count && ledger.gave_up().is_none() {
            let wave = ledger.attempts_for((count - rows.len()) as u64).min(LARGEST_WAVE);
            let first = ledger.next_attempt();
            let attempts = self.attempts(first..first.saturating_add(wave), threads, watch)?;
            let before = rows.len();
            rows.extend(ledger.admit(attempts).take(count - before));
            watch.advance((rows.len() - before) as u64);
        }
        Ok(rows)
    }
}
