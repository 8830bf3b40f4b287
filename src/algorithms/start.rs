//! Random boards.

use crate::queens::{Lines, Restriction};
use crate::search::{Parameter, Rng, Run, choices};

choices! {
    pub enum Start { Random = "random", Permutation = "permutation" }
}

pub const START: Parameter = Parameter::choice::<Start>(
    "start",
    "Draw each row's column independently, or give each column one queen",
);

/// The viewer's caption for a board that has just been drawn.
pub const RANDOM_BOARD: &str = "A random board";

impl Start {
    /// Starts `lines` again with a random board.
    #[inline]
    pub fn draw_onto<R: Restriction>(self, lines: &mut Lines<R>, run: &mut Run) {
        lines.reset(run.n, |board| self.draw(&mut run.rng, board));
    }

    pub fn draw<C: Copy + num_traits::FromPrimitive>(self, rng: &mut Rng, board: &mut [C]) {
        let n = board.len();
        for (row, column) in board.iter_mut().enumerate() {
            let drawn = if self == Self::Random { rng.below(n) } else { row };
            *column = C::from_usize(drawn).expect("a board's type holds its columns");
        }
        if self == Self::Permutation {
            rng.shuffle(board);
        }
    }
}
