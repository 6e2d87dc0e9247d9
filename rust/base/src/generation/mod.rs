//! A run of the generator: what is asked, and its attempts taken in order.

mod ledger;
mod pattern;
mod wave;

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::parallel::{self, InOrder, Stopped, Watch};
use crate::results::{Extras, Graded};
use crate::rule_file::{Technique, Tier};
use crate::work::{Meter, Work};
pub use ledger::{GaveUp, Ledger, Obstacle, PATIENCE, Rejection};
pub use pattern::Pattern;

/// Rises with any change to the puzzles that a seed gives.
pub const GENERATOR_VERSION: u32 = 8;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub tier: Option<Tier>,
    pub sides: Option<RangeInclusive<u32>>,
    pub clues: Option<RangeInclusive<u32>>,
    pub givens: Option<RangeInclusive<u32>>,
    pub extras: Extras,
    pub all_rules: bool,
    pub min_crux: Option<f64>,
    pub max_notes: Option<u32>,
    pub max_cases: Option<u32>,
    pub hardest: Option<Technique>,
    pub symmetry: Option<Pattern>,
    /// Puzzle text whose pieces and layers every puzzle keeps.
    pub sketch: Option<String>,
}

impl Options {
    pub fn filters_structure(&self) -> bool {
        self.all_rules || self.min_crux.is_some()
    }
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Result<Graded, Rejection>,
    pub work: Work,
}

/// What one rule set and one request give.
pub trait Attempts: Send + Sync {
    /// Attempt k depends only on the rules, the options and k.
    fn attempt(&self, index: u64, meter: &mut Meter) -> Result<Graded, Rejection>;

    /// Which rule or limit may be the cause of an obstacle.
    fn blame(&self, obstacle: Obstacle, meter: &mut Meter) -> Option<String>;
}

pub struct Generator {
    pub options: Options,
    pub source: Box<dyn Attempts>,
}

impl Generator {
    fn attempt(&self, index: u64, watch: &Watch) -> Result<Attempt, Stopped> {
        Meter::run(watch, |meter| Attempt {
            outcome: self.source.attempt(index, meter),
            work: meter.work,
        })
    }

    pub fn attempts(
        &self,
        range: Range<u64>,
        threads: usize,
        watch: &Watch,
    ) -> Result<InOrder<Attempt>, Stopped> {
        parallel::map(range.end.saturating_sub(range.start) as usize, threads, watch, |offset| {
            self.attempt(range.start + offset as u64, watch)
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
            wave::run(self, ledger, &mut rows, count, threads, watch)?;
        }
        Ok(rows)
    }

    /// Why `ledger` has given up, if it has.
    pub fn gave_up(&self, ledger: &Ledger, watch: &Watch) -> Result<Option<String>, Stopped> {
        let Some(reasons) = ledger.gave_up() else { return Ok(None) };
        let blame = |meter: &mut Meter| self.source.blame(ledger.obstacle()?, meter);
        Ok(Some(match Meter::run(watch, blame)? {
            Some(blame) => format!("{reasons}; {blame}"),
            None => reasons.to_string(),
        }))
    }
}
