//! Counts symmetry classes by Burnside's lemma, from the few solutions that a turn leaves unchanged.

use crate::queens::{Square, symmetry};
use crate::search::{Halt, Run};

/// The number of fundamental solutions, given the number of all.
pub fn classes(solutions: u64, run: &mut Run) -> Result<u64, Halt> {
    if run.n < 2 {
        return Ok(solutions);
    }
    // No reflection leaves a solution unchanged, and both quarter turns leave the same ones.
    let half_turn = unchanged_by(&[0, 2], Taken::default(), run)?;
    let quarter_turn = unchanged_by(&[0, 1, 2, 3], Taken::default(), run)?;
    Ok((solutions + half_turn + 2 * quarter_turn) / 8)
}

/// The rows, columns and diagonals of both kinds that hold a queen.
type Taken = [u64; 4];

/// The completions that hold each queen's image under each of the `turns`.
fn unchanged_by(turns: &[usize], taken: Taken, run: &mut Run) -> Result<u64, Halt> {
    let (n, row) = (run.n as u32, taken[0].trailing_ones());
    if row == n {
        return Ok(1);
    }
    run.poll()?;
    let mut total = 0;
    for column in (0..n).filter(|column| taken[1] >> column & 1 == 0) {
        let images = symmetry::images(Square { row, column }, run.n);
        let is_centre = images[0] == images[2];
        let with_images =
            turns[..if is_centre { 1 } else { turns.len() }].iter().try_fold(taken, |taken, &turn| {
                let Square { row, column } = images[turn];
                let lines = [row, column, row + column, n + row - column].map(|line| 1u64 << line);
                (0..4)
                    .all(|kind| taken[kind] & lines[kind] == 0)
                    .then(|| std::array::from_fn(|kind| taken[kind] | lines[kind]))
            });
        if let Some(taken) = with_images {
            total += unchanged_by(turns, taken, run)?;
        }
    }
    Ok(total)
}
