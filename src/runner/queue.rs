//! Hands out runs in small batches, always from the setting that is furthest behind. So a machine
//! that drifts, and a stop half-way, treat all settings alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use crate::search::Rng;

/// Long enough to hide the cost of the queue, and short enough that threads end together.
const BATCH_TIME: Duration = Duration::from_millis(2);
/// Every setting is cut into at least this many batches, if it has the runs.
const FEWEST_BATCHES: usize = 64;

pub struct Batch<'a> {
    pub request: usize,
    pub repetitions: &'a [u32],
    /// An earlier repetition of the same setting that is known to be short.
    pub short_run: Option<u32>,
}

struct Share<'a> {
    repetitions: &'a [u32],
    handed_out: usize,
    batch_size: usize,
    short_run: Option<u32>,
}

pub struct Queue<'a> {
    shares: Vec<Share<'a>>,
    /// The requests with work left, the furthest behind first.
    behind: BinaryHeap<Reverse<Turn>>,
    rng: Rng,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    /// The share of its runs that is handed out, in units of 2⁻³².
    progress: u64,
    /// A random number breaks ties. In a fixed order, a setting would keep landing on the same core,
    /// and its durations would show that core.
    tie_break: u64,
    request: usize,
}

impl<'a> Queue<'a> {
    pub fn new(requests: impl Iterator<Item = &'a [u32]>) -> Self {
        let shares: Vec<Share> = requests
            .map(|repetitions| Share { repetitions, handed_out: 0, batch_size: 1, short_run: None })
            .collect();
        let with_work = (0..shares.len()).filter(|&request| !shares[request].repetitions.is_empty());
        let behind = with_work.map(|request| Reverse(Turn { progress: 0, tie_break: 0, request })).collect();
        Self { shares, behind, rng: Rng::new(0) }
    }

    pub fn next_batch(&mut self) -> Option<Batch<'a>> {
        let Reverse(Turn { request, .. }) = self.behind.pop()?;
        let share = &mut self.shares[request];
        let start = share.handed_out;
        let total = share.repetitions.len();
        share.handed_out = total.min(start + share.batch_size);
        if share.handed_out < total {
            let progress = ((share.handed_out as u64) << 32) / total as u64;
            self.behind.push(Reverse(Turn { progress, tie_break: self.rng.coins(), request }));
        }
        Some(Batch {
            request,
            repetitions: &share.repetitions[start..share.handed_out],
            short_run: share.short_run,
        })
    }

    /// Sizes a setting's next batch by how long its last one took.
    pub fn learn(&mut self, batch: &Batch, took: Duration, short_run: Option<u32>) {
        let share = &mut self.shares[batch.request];
        let size = batch.repetitions.len();
        let fitting = (size as u128 * BATCH_TIME.as_nanos() / took.as_nanos().max(1)) as usize;
        share.batch_size = fitting.min(2 * size).min(share.repetitions.len() / FEWEST_BATCHES).max(1);
        share.short_run = short_run;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_advance_together_and_every_run_is_handed_out_once() {
        let missing: Vec<Vec<u32>> = vec![(1..=10_000).collect(), vec![], (1..=1000).collect()];
        let (mut queue, mut seen) =
            (Queue::new(missing.iter().map(Vec::as_slice)), vec![Vec::<u32>::new(); 3]);
        while let Some(batch) = queue.next_batch() {
            seen[batch.request].extend(batch.repetitions);
            queue.learn(&batch, Duration::from_micros(1), None);
            assert!((seen[0].len() as f64 / 10_000.0 - seen[2].len() as f64 / 1000.0).abs() <= 1.0 / 64.0);
        }
        assert_eq!(seen, missing);
    }
}
