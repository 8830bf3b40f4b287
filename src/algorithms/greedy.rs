//! A first board on which each row in turn takes a least attacked column.
//!
//! Scoring every column of every row would take n² steps. But a uniform draw among the best columns
//! can also be made by trying random ones until a best one turns up, and that takes about 3 n.

use crate::search::{Frame, Halt, Run};

#[derive(Default)]
pub struct Greedy {
    pub board: Vec<u32>,
    /// The queens on each line. Bytes keep a million rows in the processor's cache.
    columns: Vec<u8>,
    rising: Vec<u8>,
    falling: Vec<u8>,
    /// The columns without a queen.
    unused: Vec<u32>,
}

/// Random columns that are tried for a single attacker, before all are scored.
const TRIES: usize = 100;

impl Greedy {
    pub fn fill(&mut self, run: &mut Run) -> Result<(), Halt> {
        let n = run.n;
        for counters in [&mut self.columns, &mut self.rising, &mut self.falling] {
            counters.clear();
            counters.resize(2 * n, 0);
        }
        self.unused.clear();
        self.unused.extend(0..n as u32);
        self.board.clear();
        for row in 0..n {
            let column = match self.free_column(row, run)? {
                Some(column) => column,
                None => self.attacked_column(row, run)?,
            };
            for counter in [
                &mut self.columns[column],
                &mut self.rising[column + row],
                &mut self.falling[column + n - row],
            ] {
                *counter = counter.saturating_add(1);
            }
            self.board.push(column as u32);
            run.show(|| {
                Frame::partial(
                    (0..n).map(|row| self.board.get(row).copied()).collect(),
                    "Gave the next row a least attacked column",
                )
            });
        }
        Ok(())
    }

    #[inline(always)]
    fn on_diagonals(&self, row: usize, column: usize) -> u32 {
        let n = self.columns.len() / 2;
        u32::from(self.rising[column + row]) + u32::from(self.falling[column + n - row])
    }

    /// Tries the unused columns in random order, and takes the first that nothing attacks.
    #[inline(always)]
    fn free_column(&mut self, row: usize, run: &mut Run) -> Result<Option<usize>, Halt> {
        for untried in (1..=self.unused.len()).rev() {
            run.count(1)?;
            let place = run.rng.below(untried);
            let column = self.unused[place] as usize;
            if self.on_diagonals(row, column) == 0 {
                self.unused.swap_remove(place);
                return Ok(Some(column));
            }
            self.unused.swap(place, untried - 1);
        }
        Ok(None)
    }

    /// Every column is attacked, so one with a single attacker is among the best.
    fn attacked_column(&mut self, row: usize, run: &mut Run) -> Result<usize, Halt> {
        let threats = |column: usize| u32::from(self.columns[column]) + self.on_diagonals(row, column);
        let mut found = None;
        for _ in 0..TRIES.min(run.n) {
            run.count(1)?;
            found = Some(run.rng.below(run.n)).filter(|&column| threats(column) == 1);
            if found.is_some() {
                break;
            }
        }
        let column = match found {
            Some(column) => column,
            None => {
                run.count(run.n as u64)?;
                let fewest = (0..run.n).map(threats).min();
                let tied: Vec<usize> = (0..run.n).filter(|&column| Some(threats(column)) == fewest).collect();
                tied[run.rng.below(tied.len())]
            }
        };
        self.unused.retain(|&other| other as usize != column);
        Ok(column)
    }
}
