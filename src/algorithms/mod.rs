//! The built-in searches. A new one is a file here and a line in [`BUILT_IN`].

mod annealing;
mod beam;
mod brute_force;
pub mod complete;
pub mod count;

pub mod genetic;
mod greedy;
mod hill_climbing;
mod min_conflicts;
mod moves;
mod random_sampling;
mod start;
mod swap_repair;
mod tabu;

use crate::search::Algorithm;

pub static BUILT_IN: &[&Algorithm] = &[
    &beam::BEAM,
    &tabu::TABU,
    &hill_climbing::HILL_CLIMBING,
    &annealing::ANNEALING,
    &genetic::GENETIC,
    &random_sampling::RANDOM_SAMPLING,
    &min_conflicts::MIN_CONFLICTS,
    &swap_repair::SWAP_REPAIR,
    &brute_force::BRUTE_FORCE,
    &complete::BACKTRACKING,
    &complete::BACKJUMPING,
    &complete::FORWARD_CHECKING,
    &complete::DAC,
    &complete::MAC,
    &count::COUNT,
];
