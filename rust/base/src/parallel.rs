//! Runs independent jobs on several threads, in order, and lets the caller stop them.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::sorting::sort_by_key;

const POLL_EVERY: Duration = Duration::from_millis(50);
/// Jobs claimed at a time: few enough to share the tail, enough to keep the counter uncontended.
const BLOCK: usize = 16;
pub const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("stopped by the caller")]
pub struct Stopped;

struct Watcher<'a> {
    poll: &'a (dyn Fn(u64) -> bool + Sync),
    thread: ThreadId,
    last_poll: Mutex<Instant>,
}

/// Carries progress out of long work, and a request to stop into it.
pub struct Watch<'a> {
    watcher: Option<Watcher<'a>>,
    /// Whatever stops that stops this too.
    outer: Option<&'a Watch<'a>>,
    done: AtomicU64,
    stopped: AtomicBool,
}

impl<'a> Watch<'a> {
    /// `poll` is called on this thread, some twenty times a second, with the rows done so far. It
    /// returns whether to go on.
    pub fn new(poll: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        let (thread, last_poll) = (thread::current().id(), Mutex::new(Instant::now()));
        Self { watcher: Some(Watcher { poll, thread, last_poll }), ..Self::none() }
    }

    /// A watch that never stops the work. It reads no clock, as WebAssembly has none.
    pub const fn none() -> Self {
        Self {
            watcher: None,
            outer: None,
            done: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
        }
    }

    /// A watch over one part of the work, which can be stopped without the rest.
    pub fn part(&'a self) -> Self {
        Self { outer: Some(self), ..Self::none() }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    #[inline]
    pub fn advance(&self, rows: u64) {
        self.done.fetch_add(rows, Relaxed);
    }

    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        self.outer.map_or(Ok(()), Self::check)?;
        if let Some(watcher) = &self.watcher
            && !self.stopped.load(Relaxed)
            && thread::current().id() == watcher.thread
            && let Ok(mut last_poll) = watcher.last_poll.try_lock()
            && last_poll.elapsed() >= POLL_EVERY
        {
            self.stopped.store(!(watcher.poll)(self.done.load(Relaxed)), Relaxed);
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
    let (next, finished) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        let mut blocks = Vec::new();
        while let start = next.fetch_add(BLOCK, Relaxed)
            && start < count
        {
            let mut block = Vec::with_capacity(BLOCK);
            for index in start..count.min(start + BLOCK) {
                watch.check()?;
                block.push(job(index)?);
            }
            blocks.push((start, block));
        }
        finished.lock().map_err(|_| Stopped)?.extend(blocks);
        Ok(())
    };
    on_threads(threads.min(count.div_ceil(BLOCK)), watch, &work)?;
    let mut blocks = finished.into_inner().map_err(|_| Stopped)?;
    sort_by_key(&mut blocks, |&(start, _)| start);
    let blocks: Vec<_> = blocks.into_iter().map(|(_, block)| block).collect();
    Ok(blocks.into_iter().flatten())
}

/// Runs `work` once on each thread, the calling one included. Threads live for one call only: a
/// forked child would inherit a lasting pool without its threads.
pub(crate) fn on_threads(
    threads: usize,
    watch: &Watch,
    work: &(dyn Fn() -> Result<(), Stopped> + Sync),
) -> Result<(), Stopped> {
    let helpers = threads.min(MAX_THREADS).saturating_sub(1);
    if helpers == 0 || cfg!(target_family = "wasm") {
        return work();
    }
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; helpers] {
            // Where the system refuses a thread, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, move || sender.send(work())));
        }
        work()?;
        loop {
            match receiver.recv_timeout(POLL_EVERY) {
                Ok(outcome) => outcome?,
                Err(mpsc::RecvTimeoutError::Timeout) => watch.check()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    })
}
