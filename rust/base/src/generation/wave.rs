//! Attempts made side by side, and admitted in order as they end. The wave breaks off as soon as it
//! has enough, so no thread works on for rows that nobody wants.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Attempt, Generator, Ledger};
use crate::parallel::{self, Stopped, Watch};
use crate::results::Graded;

/// The most attempts that can be waiting behind a slow one.
const LARGEST_WAVE: u64 = 8192;
/// A thread claims attempts for about this much work at a time, so that cheap ones share a lock.
const WORK_PER_BLOCK: u64 = 2000;
const LARGEST_BLOCK: u64 = 32;

struct Queue<'a> {
    ledger: &'a mut Ledger,
    rows: &'a mut Vec<Graded>,
    wanted: usize,
    /// Blocks that ended before an earlier one, in the order of their first attempt.
    waiting: VecDeque<(u64, Vec<Attempt>)>,
}

impl Queue<'_> {
    /// Admits all that is now in order; true once nothing more is wanted.
    fn hand_in(&mut self, first: u64, block: Vec<Attempt>, watch: &Watch) -> bool {
        let place = self.waiting.partition_point(|&(other, _)| other < first);
        self.waiting.insert(place, (first, block));
        while self.waiting.front().is_some_and(|&(first, _)| first == self.ledger.next_attempt())
            && let Some((_, block)) = self.waiting.pop_front()
        {
            let before = self.rows.len();
            self.rows.extend(self.ledger.admit(block).take(self.wanted - before));
            watch.advance((self.rows.len() - before) as u64);
        }
        self.rows.len() == self.wanted || self.ledger.gave_up().is_some()
    }
}

/// Adds to `rows` until they are as many as `wanted`, `ledger` gives up, or the wave is over.
pub(super) fn run(
    generator: &Generator,
    ledger: &mut Ledger,
    rows: &mut Vec<Graded>,
    wanted: usize,
    threads: usize,
    watch: &Watch,
) -> Result<(), Stopped> {
    let end = ledger.next_attempt().saturating_add(LARGEST_WAVE);
    let (unclaimed, wave) = (AtomicU64::new(ledger.next_attempt()), watch.part());
    let queue = Mutex::new(Queue { ledger, rows, wanted, waiting: VecDeque::new() });
    let work = || {
        let mut size = 1;
        while let first = unclaimed.fetch_add(size, Relaxed)
            && first < end
        {
            wave.check()?;
            let mut block = Vec::with_capacity(size as usize);
            for index in first..end.min(first + size) {
                block.push(generator.attempt(index, &wave)?);
            }
            let cost: u64 = block.iter().map(|attempt| attempt.work.total()).sum();
            size = (WORK_PER_BLOCK * size / cost.max(1)).clamp(1, LARGEST_BLOCK.min(2 * size));
            if queue.lock().map_err(|_| Stopped)?.hand_in(first, block, watch) {
                wave.stop();
            }
        }
        Ok(())
    };
    // A wave that stopped itself has not failed.
    parallel::on_threads(threads, &wave, &work).or_else(|_| watch.check())
}
