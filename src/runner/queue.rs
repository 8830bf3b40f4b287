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
    pub entry: usize,
    pub repetitions: &'a [u32],
}

struct Share<'a> {
    repetitions: &'a [u32],
    handed_out: usize,
    batch_size: usize,
}

pub struct Queue<'a> {
    shares: Vec<Share<'a>>,
    /// Entries with work left, by the part of it that is handed out. A lot breaks ties: in a fixed
    /// order, a setting would keep landing on the same core, and its durations would show that core.
    behind: BinaryHeap<Reverse<(u64, u64, usize)>>,
    lots: Rng,
}

impl<'a> Queue<'a> {
    pub fn new(missing: &'a [Vec<u32>]) -> Self {
        Self {
            shares: missing
                .iter()
                .map(|repetitions| Share { repetitions, handed_out: 0, batch_size: 1 })
                .collect(),
            behind: (0..missing.len())
                .filter(|&entry| !missing[entry].is_empty())
                .map(|entry| Reverse((0, 0, entry)))
                .collect(),
            lots: Rng::new(0),
        }
    }

    pub fn next_batch(&mut self) -> Option<Batch<'a>> {
        let Reverse((.., entry)) = self.behind.pop()?;
        let share = &mut self.shares[entry];
        let (start, total) = (share.handed_out, share.repetitions.len());
        share.handed_out = total.min(start + share.batch_size);
        if share.handed_out < total {
            let part = ((share.handed_out as u64) << 32) / total as u64;
            self.behind.push(Reverse((part, self.lots.coins(), entry)));
        }
        Some(Batch { entry, repetitions: &share.repetitions[start..share.handed_out] })
    }

    /// Sizes a setting's next batch by how long its last one took.
    pub fn learn(&mut self, batch: &Batch, took: Duration) {
        let (share, size) = (&mut self.shares[batch.entry], batch.repetitions.len());
        let fitting = (size as u128 * BATCH_TIME.as_nanos() / took.as_nanos().max(1)) as usize;
        share.batch_size = fitting.min(2 * size).min(share.repetitions.len() / FEWEST_BATCHES).max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_advance_together_and_every_run_is_handed_out_once() {
        let missing: Vec<Vec<u32>> = vec![(1..=10_000).collect(), vec![], (1..=1000).collect()];
        let (mut queue, mut seen) = (Queue::new(&missing), vec![Vec::<u32>::new(); 3]);
        while let Some(batch) = queue.next_batch() {
            seen[batch.entry].extend(batch.repetitions);
            queue.learn(&batch, Duration::from_micros(1));
            assert!((seen[0].len() as f64 / 10_000.0 - seen[2].len() as f64 / 1000.0).abs() <= 1.0 / 64.0);
        }
        assert_eq!(seen, missing);
    }
}
