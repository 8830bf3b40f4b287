//! Stopping searches from outside.
//!
//! A node may cost a nanosecond or a millisecond, so no count of nodes says when to read the clock.
//! A search watches one shared counter instead, and looks at the clock and at its cancel flag only
//! when that has moved.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::parallel::locked;

static PULSE: AtomicU64 = AtomicU64::new(0);

#[inline(always)]
pub fn pulse() -> u64 {
    PULSE.load(Ordering::Acquire)
}

/// It rises just before the process is paused, and again when it goes on.
pub static PAUSES: AtomicU64 = AtomicU64::new(0);

/// Keeps the pulse beating every millisecond for as long as it lives.
pub struct Heartbeat {
    _alive: Arc<()>,
}

impl Heartbeat {
    pub fn start() -> Self {
        static CURRENT: Mutex<Weak<()>> = Mutex::new(Weak::new());
        let mut current = locked(&CURRENT);
        let alive = current.upgrade().unwrap_or_else(|| {
            let alive = Arc::new(());
            let watched = Arc::downgrade(&alive);
            *current = watched.clone();
            thread::spawn(move || {
                while watched.strong_count() > 0 {
                    thread::sleep(Duration::from_millis(1));
                    PULSE.fetch_add(1, Ordering::Release);
                }
            });
            alive
        });
        Self { _alive: alive }
    }
}

/// A request to stop, shared between its clones. [`Runner`](crate::Runner) has an example.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the work. It may be called from any thread, and cannot be undone.
    pub fn request(&self) {
        self.0.store(true, Ordering::Release);
        PULSE.fetch_add(1, Ordering::Release);
    }

    /// Whether a stop has been requested.
    pub fn requested(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}
