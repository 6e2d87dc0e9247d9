//! Runs independent jobs on several threads, in order, and lets the caller stop them.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

const POLL_EVERY: Duration = Duration::from_millis(50);
/// Jobs claimed at a time: few enough to share the tail, enough to keep the counter uncontended.
const BLOCK: usize = 16;
pub const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("stopped by the caller")]
pub struct Stopped;

/// Carries progress out of long work, and a request to stop into it.
pub struct Watch<'a> {
    poll: &'a (dyn Fn(u64) -> bool + Sync),
    owner: ThreadId,
    last_poll: Mutex<Instant>,
    done: AtomicU64,
    stopped: AtomicBool,
}

impl<'a> Watch<'a> {
    /// `poll` is called on this thread, some twenty times a second, with the rows done so far. It
    /// returns whether to go on.
    pub fn new(poll: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        let (owner, last_poll) = (thread::current().id(), Mutex::new(Instant::now()));
        Self { poll, owner, last_poll, done: AtomicU64::new(0), stopped: AtomicBool::new(false) }
    }

    /// A watch that never stops the work.
    pub fn none() -> Self {
        Self::new(&|_| true)
    }

    pub fn advance(&self, rows: u64) {
        self.done.fetch_add(rows, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if !self.stopped.load(Relaxed)
            && thread::current().id() == self.owner
            && let Ok(mut last_poll) = self.last_poll.try_lock()
            && last_poll.elapsed() >= POLL_EVERY
        {
            self.stopped.store(!(self.poll)(self.done.load(Relaxed)), Relaxed);
            *last_poll = Instant::now();
        }
        if self.stopped.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

/// The results of [`map`] in order. They stay in their blocks: joining them is work for one thread.
pub type InOrder<T> = std::iter::Flatten<std::vec::IntoIter<Vec<T>>>;

/// `job(0)` to `job(count - 1)`, on at most `threads` threads, the calling one included.
pub fn map<T: Send>(
    count: usize,
    threads: usize,
    watch: &Watch,
    job: impl Fn(usize) -> Result<T, Stopped> + Sync,
) -> Result<InOrder<T>, Stopped> {
    let run = |range: std::ops::Range<usize>| {
        let mut results = Vec::with_capacity(range.len());
        for index in range {
            watch.check()?;
            results.push(job(index)?);
        }
        Ok(results)
    };
    let helpers = threads.min(MAX_THREADS).min(count.div_ceil(BLOCK)).saturating_sub(1);
    // A pool lives for one call only: a forked child would inherit a lasting one without its threads.
    let pool = (helpers > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(helpers).build());
    let Some(Ok(pool)) = pool else { return Ok(vec![run(0..count)?].into_iter().flatten()) };

    let next = AtomicUsize::new(0);
    let work = || {
        let starts = std::iter::repeat_with(|| next.fetch_add(BLOCK, Relaxed));
        let blocks = starts.take_while(|&start| start < count);
        blocks
            .map(|start| Ok((start, run(start..count.min(start + BLOCK))?)))
            .collect::<Result<Vec<_>, _>>()
    };
    let mut blocks = pool.in_place_scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let work = &work;
        scope.spawn_broadcast(move |_, _| drop(sender.send(work())));
        let mut blocks = work()?;
        loop {
            match receiver.recv_timeout(POLL_EVERY) {
                Ok(more) => blocks.extend(more?),
                Err(mpsc::RecvTimeoutError::Timeout) => watch.check()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(blocks),
            }
        }
    })?;
    blocks.sort_unstable_by_key(|&(start, _)| start);
    let blocks: Vec<_> = blocks.into_iter().map(|(_, block)| block).collect();
    Ok(blocks.into_iter().flatten())
}
