//! Ordered work on scoped threads.
//!
//! There is no pool: a forked child would inherit its locks but not its threads, and hang.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{panic, thread};

use crate::Result;
use crate::interrupt::{self, Signal};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Applies `work` to every job on up to `threads` threads, and returns the results in order.
///
/// Each thread gets one `scratch()`. Jobs are handed out one at a time under a lock, so each
/// should be worth many microseconds: pass chunks, such as `items.chunks(256)` or the zipped
/// `chunks_mut` of an output. On failure the error is the earliest job's, whatever `threads` is.
pub fn map<Jobs, Scratch, Output>(
    jobs: Jobs,
    threads: usize,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Jobs::Item) -> Result<Output> + Sync,
) -> Result<Vec<Output>>
where
    Jobs: ExactSizeIterator + Send,
    Output: Send,
{
    let threads = threads.min(jobs.len());
    let queue = Mutex::new(jobs.enumerate());
    let failed = AtomicBool::new(false);
    let drain = || {
        let mut scratch = scratch();
        let mut done = Vec::new();
        while !failed.load(Ordering::Relaxed) {
            let Some((index, job)) = queue.lock().expect("jobs don't panic").next() else { break };
            let output = interrupt::check().and_then(|()| work(&mut scratch, job));
            failed.fetch_or(output.is_err(), Ordering::Relaxed);
            done.push((index, output));
        }
        done
    };
    let mut done = if threads > 1 { on_threads(threads, drain)? } else { drain() };
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, output)| output).collect()
}

/// [`map`] for work that writes its results in place.
pub fn for_each<Jobs: ExactSizeIterator + Send, Scratch>(
    jobs: Jobs,
    threads: usize,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Jobs::Item) -> Result<()> + Sync,
) -> Result<()> {
    map(jobs, threads, scratch, work).map(drop)
}

/// Runs `drain` on this thread and `threads - 1` others, passing an interruption on to them.
fn on_threads<T: Send>(threads: usize, drain: impl Fn() -> Vec<T> + Sync) -> Result<Vec<T>> {
    let stop = Arc::new(AtomicBool::new(false));
    let (alive, all_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        // If the system refuses a thread, the others take its share.
        let workers: Vec<_> = (1..threads)
            .map_while(|_| {
                let (signal, alive, drain) = (Signal::Flag(stop.clone()), alive.clone(), &drain);
                let worker = move || {
                    let _alive = alive;
                    interrupt::watch(signal, drain)
                };
                thread::Builder::new().spawn_scoped(scope, worker).ok()
            })
            .collect();
        drop(alive);

        let mut done = drain();
        let mut outcome = Ok(());
        while outcome.is_ok()
            && all_ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
        {
            outcome = interrupt::check();
        }
        stop.store(outcome.is_err(), Ordering::Relaxed);
        for worker in workers {
            done.extend(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        outcome.map(|()| done)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, invalid};

    #[test]
    fn results_keep_their_order() {
        for threads in [0, 1, 2, 7] {
            let doubled = map(0..500_usize, threads, || (), |(), n| Ok(2 * n));
            assert_eq!(doubled, Ok((0..500).map(|n| 2 * n).collect()));
        }
    }

    #[test]
    fn the_earliest_failure_is_reported() {
        for threads in [1, 4] {
            let fail_late = |(): &mut (), n| if n < 40 { Ok(()) } else { Err(invalid!("{n}")) };
            assert_eq!(for_each(0..500_usize, threads, || (), fail_late), Err(invalid!("40")));
        }
    }

    #[test]
    fn an_interruption_reaches_endless_workers() {
        let endless = |(): &mut (), _| loop {
            interrupt::check()?;
        };
        let outcome =
            interrupt::watch(Signal::Poll(|| true), || for_each(0..4_usize, 4, || (), endless));
        assert_eq!(outcome, Err(Error::Interrupted));
    }
}
