//! Random boards.

use crate::search::{Parameter, Rng, choices};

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
