//! The built-in searches. A new one is a file here and a line in [`BUILT_IN`].

mod annealing;
mod beam;
mod best_first;
mod brute_force;
pub mod complete;
pub mod count;
pub mod genetic;
mod greedy;
mod hill_climbing;
mod mimic;
mod min_conflicts;
mod moves;
mod random_sampling;
mod start;
mod swap_repair;
mod swaps;
mod tabu;

use crate::search::Algorithm;

pub static BUILT_IN: &[&Algorithm] = &[
    &beam::BEAM,
    &tabu::TABU,
    &hill_climbing::HILL_CLIMBING,
    &annealing::ANNEALING,
    &genetic::GENETIC,
    &mimic::MIMIC,
    &random_sampling::RANDOM_SAMPLING,
    &min_conflicts::MIN_CONFLICTS,
    &swap_repair::SWAP_REPAIR,
    &brute_force::BRUTE_FORCE,
    &best_first::BEST_FIRST,
    &complete::BREADTH_FIRST,
    &complete::ITERATIVE_DEEPENING,
    &complete::BACKTRACKING,
    &complete::BACKJUMPING,
    &complete::FORWARD_CHECKING,
    &complete::DAC,
    &complete::MAC,
    &complete::EXACT_COVER,
    &count::COUNT,
];

/// The replay of a setting's run with seed 1.
#[cfg(test)]
fn film_of(setting: &crate::search::Setting) -> crate::search::Film {
    use crate::search::{Film, Run};

    let mut search = (setting.algorithm.build)(setting);
    let mut run = Run::new(setting, &Default::default());
    let mut shoot = |film: Film| {
        run.film = Some(film);
        run.start(1);
        search.search(&mut run).unwrap();
        run.film.take().unwrap()
    };
    let counted = shoot(Film::counting());
    shoot(Film::after(&counted))
}
