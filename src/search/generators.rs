//! Random instances, by the rules of Gent, Jefferson and Nightingale.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::Rng;
use crate::queens::Square;
use crate::queens::instances::{Diagonal, Instance};
use crate::support::parallel::locked;

/// What the authors leave of each row and column when they exclude diagonals.
pub const FEWEST_FREE: usize = 4;
/// Keeps an instance's draws apart from those of the search that has the same seed.
const STREAM: u64 = 0x696e_7374_616e_6365;
/// A count is within reach if one of so many attempts gets there. A run may make far more.
const TRIAL_ATTEMPTS: usize = 20;
const MOST_ATTEMPTS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Generator {
    Diagonals(usize),
    Blocked { count: usize, fewest_free: usize },
    Placed(usize),
}

impl Generator {
    /// An attempt that falls short of the count is dropped, and the draws go on.
    pub fn draw(self, n: usize, seed: u64) -> Option<Instance> {
        let mut rng = Rng::new(seed ^ STREAM);
        (0..MOST_ATTEMPTS).find_map(|_| self.attempt(n, &mut rng).ok())
    }

    /// The error is the highest count that was reached instead.
    pub fn check_reach(self, n: usize) -> Result<(), usize> {
        // A trial on a large board takes long, and a grid asks again for each of its settings.
        static REACHED: Mutex<BTreeSet<(Generator, usize)>> = Mutex::new(BTreeSet::new());
        if !locked(&REACHED).contains(&(self, n)) {
            self.try_to_reach(n)?;
            locked(&REACHED).insert((self, n));
        }
        Ok(())
    }

    fn try_to_reach(self, n: usize) -> Result<(), usize> {
        let mut rng = Rng::new(STREAM);
        let mut highest = 0;
        for _ in 0..TRIAL_ATTEMPTS {
            match self.attempt(n, &mut rng) {
                Ok(_) => return Ok(()),
                Err(reached) => highest = highest.max(reached),
            }
        }
        Err(highest)
    }

    fn attempt(self, n: usize, rng: &mut Rng) -> Result<Instance, usize> {
        match self {
            Self::Diagonals(count) => exclude_diagonals(n, count, rng),
            Self::Blocked { count, fewest_free } => block_squares(n, count, fewest_free, rng),
            Self::Placed(count) => place_queens(n, count, rng),
        }
    }
}

/// The free squares of a board, which no row and no column may run short of.
struct Room {
    n: usize,
    fewest: usize,
    is_free: Vec<bool>,
    in_row: Vec<usize>,
    in_column: Vec<usize>,
}

impl Room {
    fn new(n: usize, fewest: usize) -> Self {
        Self { n, fewest, is_free: vec![true; n * n], in_row: vec![n; n], in_column: vec![n; n] }
    }

    /// Takes all of the squares or none. No two of them share a row or a column.
    fn take(&mut self, squares: impl Iterator<Item = (usize, usize)> + Clone) -> bool {
        let is_needed = |(row, column): (usize, usize)| {
            self.is_free[row * self.n + column] && self.in_row[row].min(self.in_column[column]) <= self.fewest
        };
        if squares.clone().any(is_needed) {
            return false;
        }
        for (row, column) in squares {
            if std::mem::take(&mut self.is_free[row * self.n + column]) {
                self.in_row[row] -= 1;
                self.in_column[column] -= 1;
            }
        }
        true
    }
}

fn shuffled(count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..count).collect();
    rng.shuffle(&mut numbers);
    numbers
}

fn exclude_diagonals(n: usize, count: usize, rng: &mut Rng) -> Result<Instance, usize> {
    let mut sums = shuffled(2 * n - 1, rng);
    let mut differences = shuffled(2 * n - 1, rng);
    let mut room = Room::new(n, FEWEST_FREE);
    let mut excluded = Vec::new();
    while excluded.len() < count {
        let is_sum = differences.is_empty() || (!sums.is_empty() && rng.chance(0.5));
        let next = if is_sum { sums.pop() } else { differences.pop() };
        let diagonal = Diagonal { number: next.ok_or(excluded.len())?, is_sum };
        if room.take(diagonal.squares(n)) {
            excluded.push(diagonal);
        }
    }
    Ok(Instance::with_diagonals(n, &excluded))
}

fn block_squares(n: usize, count: usize, fewest_free: usize, rng: &mut Rng) -> Result<Instance, usize> {
    let mut room = Room::new(n, fewest_free);
    let squares = shuffled(n * n, rng).into_iter().map(|place| (place / n, place % n));
    let blocked: Vec<(usize, usize)> =
        squares.filter(|&square| room.take(std::iter::once(square))).take(count).collect();
    if blocked.len() == count { Ok(Instance::blocked(n, blocked)) } else { Err(blocked.len()) }
}

/// Going through shuffled squares is the same as drawing until a square is safe, and it ends when none is.
fn place_queens(n: usize, count: usize, rng: &mut Rng) -> Result<Instance, usize> {
    let mut queens: Vec<Square> = Vec::new();
    let mut squares = shuffled(n * n, rng).into_iter();
    let mut is_taken = vec![false; 6 * n];
    while queens.len() < count {
        let place = squares.next().ok_or(queens.len())?;
        let (row, column) = (place / n, place % n);
        let lines = [row, n + column, 2 * n + row + column, 5 * n + row - column];
        if lines.iter().all(|&line| !is_taken[line]) {
            lines.iter().for_each(|&line| is_taken[line] = true);
            queens.push(Square { row: row as u32, column: column as u32 });
        }
    }
    Ok(Instance::completion(n, queens))
}
