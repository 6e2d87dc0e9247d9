//! Counts the engine's work, and lets the caller stop it.

use serde::{Deserialize, Serialize};

use crate::parallel::{Stopped, Watch};

/// Asking the watch reads a clock, which costs about as much as a pass on a small board.
const WORK_BETWEEN_LOOKS: u64 = 128;

/// Counts of work done. Unlike time, they repeat exactly.
#[derive(Clone, Copy, Default, Debug, Serialize, Deserialize)]
pub struct Work {
    /// Nodes of the exact search.
    pub nodes: u64,
    /// Runs of a technique's finder over a position.
    pub passes: u64,
}

impl Work {
    #[inline]
    pub fn total(self) -> u64 {
        self.nodes + self.passes
    }
}

/// Goes wherever work is done. Once it is stopped, the search gives up and the techniques stall, so
/// whatever is built on them ends soon. [`Self::run`] then throws the outcome away.
pub struct Meter<'a> {
    pub work: Work,
    watch: &'a Watch<'a>,
    next_look: u64,
    was_stopped: bool,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn run<T>(watch: &'a Watch<'a>, job: impl FnOnce(&mut Self) -> T) -> Result<T, Stopped> {
        let mut meter = Self { watch, ..Self::unwatched() };
        let outcome = job(&mut meter);
        if meter.was_stopped { Err(Stopped) } else { Ok(outcome) }
    }

    #[inline]
    pub fn unwatched() -> Self {
        static NONE: Watch = Watch::none();
        let work = Work::default();
        Self { work, watch: &NONE, next_look: WORK_BETWEEN_LOOKS, was_stopped: false }
    }

    /// For work that is shared among threads, or counted apart.
    pub fn watch(&self) -> &'a Watch<'a> {
        self.watch
    }

    #[inline]
    pub fn is_stopped(&mut self) -> bool {
        self.work.total() >= self.next_look && self.look()
    }

    #[cold]
    fn look(&mut self) -> bool {
        self.was_stopped = self.watch.check().is_err();
        if !self.was_stopped {
            self.next_look = self.work.total() + WORK_BETWEEN_LOOKS;
        }
        self.was_stopped
    }
}
