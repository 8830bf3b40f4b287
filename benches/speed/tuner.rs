//! How good the tuner's winners are. Nothing here is timed, so the figures are the same on any machine.

use std::collections::HashMap;

use crate::measure::{Bench, Target, median, number, report};

const GENETIC: &str = "algorithm = 'genetic'; n = 16; max_nodes = 5000; generations = 1_000_000_000; [grid.tune];\
    selection = ['tournament', 'roulette', 'rank', 'sus'];\
    crossover = ['pmx', 'cycle', 'single_point', 'arithmetic', 'order', 'uniform'];\
    mutation = ['swap', 'inversion', 'random_reset']; repair = [false, true];\
    population = { from = 4, to = 200, log = true }; crossover_probability = { from = 0, to = 1 };\
    mutation_probability = { from = 0, to = 1 }; tournament_size = { from = 2, to = 10 }; elite = { from = 0, to = 3 }";

/// Other tasks show whether the tuner is merely fitted to the first. Each has its limits, its ranges,
/// and a grid over those ranges.
const OTHERS: [(&str, &str, &str, &str); 2] = [
    (
        "annealing",
        "n = 24; max_nodes = 20_000; min_temperature = 0.001",
        "temperature = { from = 0.05, to = 12.8, log = true }; cooling = { from = 0.5, to = 0.99 }; moves_per_temperature = { from = 1, to = 4096, log = true }",
        "temperature = { from = 0.05, to = 12.8, times = 2 }; cooling = [0.5, 0.8, 0.95, 0.99]; moves_per_temperature = { from = 1, to = 4096, times = 4 }",
    ),
    (
        "tabu",
        "n = 16; max_nodes = 20_000",
        "tabu_size = { from = 1, to = 512, log = true }; heuristic = ['global', 'local', 'moved']; strategy = ['frontier', 'classic']",
        "tabu_size = { from = 1, to = 512, times = 2 }; heuristic = ['global', 'local', 'moved']; strategy = ['frontier', 'classic']",
    ),
];

/// The winner's mean cost on 2,000 fresh seeds, for each of this many experiment seeds.
fn scores(bench: &Bench, grid: &str, runs: u32, seeds: u32) -> Vec<f64> {
    let score = |seed: u32| {
        bench.prepare(&format!("seed = {seed}; [[grid]]; repetitions = 2000; tune_runs = {runs}; {grid}"));
        bench.cost("run e.toml --no-report");
        number(&bench.rows("tuning.csv").next().expect("one cell"), "fresh_score")
    };
    (1..=seeds).map(score).collect()
}

fn spread(scores: &[f64]) -> String {
    let best = scores.iter().copied().fold(f64::INFINITY, f64::min);
    let worst = scores.iter().copied().fold(0.0, f64::max);
    format!("{best:.0} to {worst:.0} over {} seeds", scores.len())
}

pub fn winners(bench: &Bench) {
    for (runs, seeds, target) in [(2000, 41, 1900.0), (20_000, 11, 1250.0)] {
        let scores = scores(bench, GENETIC, runs, seeds);
        let work = format!("Tuning `genetic` with {runs} runs, median score");
        report(&work, median(scores.clone()), "", Target::AtMost(target), &spread(&scores));
    }
    for (name, limits, ranges, grid) in OTHERS {
        let scores =
            scores(bench, &format!("algorithm = '{name}'; {limits}; [grid.tune]; {ranges}"), 2000, 11);
        bench.prepare(&format!("[[grid]]; repetitions = 500; algorithm = '{name}'; {limits}; {grid}"));
        bench.cost("run e.toml --no-report");
        let cost = |row: HashMap<String, String>| {
            let failures = number(&row, "failure_rate");
            let solved = row["mean_nodes"].parse().unwrap_or(0.0);
            failures * 10.0 * number(&row, "max_nodes") + (1.0 - failures) * solved
        };
        let costs: Vec<f64> = bench.rows("summary.csv").map(cost).collect();
        let best = costs.iter().copied().fold(f64::INFINITY, f64::min);
        let work = format!(
            "Tuning `{name}` with 2000 runs, median score over the best of a grid of {} runs",
            500 * costs.len()
        );
        report(
            &work,
            median(scores.clone()) / best,
            "×",
            Target::None,
            &format!("{}, against {best:.0}", spread(&scores)),
        );
    }
}
