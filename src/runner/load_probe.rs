//! Finds out whether a worker's core is shared with other work.
//!
//! The time that an external solver spends waiting for a core cannot be taken out of its duration. So
//! between runs the worker spins for a moment, and sees how much of that moment it was given.

use std::time::{Duration, Instant};

const PROBE_EVERY: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_millis(15);
/// One interruption can spoil the first look, so a longer one has to confirm it.
const SECOND_LOOK: Duration = Duration::from_millis(120);
/// Two readings of the clock lie this far apart only if the thread was not running between them.
const GAP: Duration = Duration::from_micros(100);
/// A core is busy if more than this share of its time goes elsewhere.
const MOST_LOST: f64 = 0.25;

#[derive(Default)]
pub struct LoadProbe {
    /// When it last looked, and what it found.
    last: Option<(Instant, bool)>,
}

impl LoadProbe {
    pub fn is_busy(&mut self) -> bool {
        if let Some((_, was_busy)) = self.last.filter(|(looked, _)| looked.elapsed() < PROBE_EVERY) {
            return was_busy;
        }
        let is_busy = lost_share(FIRST_LOOK) > MOST_LOST && lost_share(SECOND_LOOK) > MOST_LOST;
        self.last = Some((Instant::now(), is_busy));
        is_busy
    }
}

fn lost_share(span: Duration) -> f64 {
    let started = Instant::now();
    let mut previous = started;
    let mut lost = Duration::ZERO;
    while previous - started < span {
        let now = Instant::now();
        if now - previous > GAP {
            lost += now - previous;
        }
        previous = now;
    }
    lost.div_duration_f64(previous - started)
}
