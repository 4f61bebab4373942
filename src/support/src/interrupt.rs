//! Lets a caller stop a long computation, as Ctrl-C must.
//!
//! The request travels by thread rather than by argument, so that a loop deep inside a kernel
//! needs only [`check`]. [`crate::parallel`] passes it on to its workers.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// How a thread learns that it should stop.
#[derive(Clone)]
pub enum Signal {
    /// Ask a function, which must be cheap: it is called at every [`check`].
    Poll(fn() -> bool),
    /// Read a flag that another thread sets.
    Flag(Arc<AtomicBool>),
}

thread_local! {
    static SIGNAL: RefCell<Option<Signal>> = const { RefCell::new(None) };
}

/// Runs `work` with [`check`] on this thread answering to `signal`.
#[inline]
pub fn watch<R>(signal: Signal, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Signal>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SIGNAL.set(self.0.take());
        }
    }
    let _restore = Restore(SIGNAL.replace(Some(signal)));
    work()
}

/// Fails if the caller asked to stop. Costs tens of nanoseconds; tight loops use a [`Pacer`].
pub fn check() -> Result<()> {
    // Cloned so that no borrow is held while polling, which may run a signal handler that calls us.
    let stop = match SIGNAL.with_borrow(Clone::clone) {
        Some(Signal::Poll(poll)) => poll(),
        Some(Signal::Flag(flag)) => flag.load(Ordering::Relaxed),
        None => false,
    };
    if stop { Err(Error::Interrupted) } else { Ok(()) }
}

/// Calls [`check`] once in every so much work, so that short calls never pay for it.
#[derive(Debug, Default)]
pub struct Pacer {
    spent: usize,
}

impl Pacer {
    const WORK_BETWEEN_CHECKS: usize = 1 << 18;

    /// Accounts for `work` small operations, such as arcs relaxed or characters read.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.spent += work;
        if self.spent < Self::WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        self.spent = 0;
        check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_holds_only_inside_its_watch() {
        assert_eq!(watch(Signal::Poll(|| true), check), Err(Error::Interrupted));
        assert_eq!(check(), Ok(()));
    }

    #[test]
    fn a_pacer_checks_only_after_much_work() {
        watch(Signal::Poll(|| true), || {
            let mut pacer = Pacer::default();
            assert_eq!(pacer.spend(100), Ok(()));
            assert_eq!(pacer.spend(1 << 20), Err(Error::Interrupted));
        });
    }
}
