//! The generator. Attempt k depends only on the rules, the options, the seed and k.

mod attempt;
mod clues;
mod draft;
mod ledger;
mod options;
mod rivals;
#[cfg(test)]
mod work_gate;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use ledger::{GaveUp, Ledger, PATIENCE, Rejection};
pub use options::{OptionError, Options};

use crate::grade::Graded;
use crate::parallel::{self, InOrder, Stopped, Watch};
use crate::rules::{Rules, sized};
use options::Plan;

/// Rises with any change to the puzzles that a seed gives.
pub const GENERATOR_VERSION: u32 = 2;

/// Attempts made side by side before their results are taken in order.
const LARGEST_WAVE: u64 = 8192;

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

#[derive(Clone, Debug)]
pub struct Generator {
    rules: Rules,
    plan: Plan,
}

impl Generator {
    pub fn new(rules: &Rules, options: &Options) -> Result<Self, OptionError> {
        Ok(Self { plan: Plan::new(rules, options)?, rules: rules.clone() })
    }

    pub fn options(&self) -> &Options {
        &self.plan.asked
    }

    pub fn attempts(
        &self,
        range: Range<u64>,
        threads: usize,
        watch: &Watch,
    ) -> Result<InOrder<Attempt>, Stopped> {
        parallel::map(range.end.saturating_sub(range.start) as usize, threads, watch, |offset| {
            let (rules, index, mut work) =
                (&self.rules, range.start + offset as u64, Work::default());
            let outcome =
                sized!(rules, N => attempt::attempt::<N>(rules, &self.plan, index, &mut work));
            Ok(Attempt { outcome, work })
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
