//! Simulated studies in which nothing differs, but some seeds are far easier than others.

use super::{Criterion, Factor, compare};
use crate::analysis::Study;
use crate::experiment::Experiment;
use crate::search::{Counter, Key, Rng, Status};
use crate::stats::ALPHA;
use crate::store::{Results, Row};

const STUDIES: u32 = 1000;

/// The share of studies in which the first pair, and Friedman's test, find a difference.
fn false_positives(grid: &str, by: &str, criterion: Criterion, expected_test: &str) -> (f64, f64) {
    let experiment = Experiment::from_text(format!("n = 8\n[[grid]]\nalgorithm = 'genetic'\n{grid}"));
    let (mut rng, mut pairs, mut friedman) = (Rng::new(1), 0, 0);
    for _ in 0..STUDIES {
        let mut results = Results::default();
        for repetition in 1..=100 {
            let (ease, is_solved_at_start) = (rng.unit(), rng.chance(0.2));
            // Settings with the same selection also share their luck, as real ones share their draws.
            let luck = [rng.unit(), rng.unit(), rng.unit()];
            for entry in &experiment.entries {
                let selection = ["rank", "sus", "tournament"]
                    .iter()
                    .position(|name| entry.setting.text("selection") == Some(name));
                let draw = if rng.chance(0.7) { luck[selection.unwrap()] } else { rng.unit() };
                let status =
                    if is_solved_at_start || draw < ease * ease { Status::Solved } else { Status::Failed };
                let nodes = if is_solved_at_start { 50 } else { 100 + (9900.0 * draw) as u64 };
                let mut row = Row { repetition, status, ..Row::default() };
                row.counts[Counter::NODES] = Some(nodes);
                results.runs_mut(&entry.setting).put(&row);
            }
        }
        let study = Study::new(&experiment, &results, None);
        let comparisons = compare(&study.measured(), Some(&Key::undeclared(by)), |_| criterion);
        let Factor { p, pairs: found, .. } = &comparisons[0].factors[0];
        assert_eq!(found[0].2.test, expected_test);
        pairs += u32::from(found[0].2.p.unwrap() < ALPHA);
        friedman += u32::from(p.is_some_and(|p| p < ALPHA));
    }
    let rates = (f64::from(pairs) / f64::from(STUDIES), f64::from(friedman) / f64::from(STUDIES));
    println!("{expected_test}, {criterion:?}: {rates:?}");
    rates
}

#[test]
fn wilcoxon_and_friedman_hold_their_level() {
    let grid =
        "selection = ['rank', 'sus', 'tournament']\nmutation = ['swap', 'inversion']\nrepair = [true, false]";
    for criterion in [Criterion::Success, Criterion::Nodes] {
        let (pairs, friedman) = false_positives(grid, "selection", criterion, "Wilcoxon");
        assert!((0.025..=0.07).contains(&pairs) && (0.025..=0.07).contains(&friedman));
    }
}

#[test]
fn the_exact_tests_stay_under_their_level() {
    for (criterion, test) in [(Criterion::Success, "exact McNemar"), (Criterion::Nodes, "exact sign")] {
        let (pairs, friedman) =
            false_positives("selection = ['rank', 'sus', 'tournament']", "selection", criterion, test);
        assert!(pairs <= 0.07 && (0.025..=0.07).contains(&friedman));
    }
}

#[test]
fn one_setting_against_an_average_of_many_holds_its_level() {
    let grid = "selection = ['rank', 'tournament']\ntournament_size = { from = 1, to = 8 }";
    assert!((0.025..=0.07).contains(&false_positives(grid, "selection", Criterion::Success, "paired t").0));
}
