//! The algorithms and their registry. A new one is a file here and a line in [`REGISTRY`].

mod annealing;
mod beam;
mod brute_force;
pub mod complete;

pub mod count;

mod genetic;
mod hill_climbing;
mod min_conflicts;
mod moves;
mod random_sampling;
mod start;
mod swap_repair;
mod tabu;

use crate::search::Algorithm;
use crate::support::names;

pub static REGISTRY: &[&Algorithm] = &[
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
    &complete::FORWARD_CHECKING,
    &complete::DAC,
    &complete::MAC,
    &count::COUNT,
    &crate::external::EXTERNAL,
];

/// The algorithm that others are held against in comparisons and figures.
pub static BASELINE: &Algorithm = &random_sampling::RANDOM_SAMPLING;

pub fn find(name: &str) -> Result<&'static Algorithm, String> {
    let found = REGISTRY.iter().copied().find(|algorithm| names::same(algorithm.name, name));
    found.ok_or_else(|| {
        names::unknown("algorithm", name, &REGISTRY.iter().map(|known| known.name).collect::<Vec<_>>())
    })
}
