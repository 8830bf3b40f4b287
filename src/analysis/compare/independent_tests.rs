//! Simulated studies against imported runs, which share no seeds with ours.

use std::sync::Arc;

use super::{Criterion, Pair, Query, Verdict, compare};
use crate::analysis::Study;
use crate::experiment::{Experiment, Imported};
use crate::rows::{Row, Runs};
use crate::search::{Counter, Measure, Rng, Status, key};
use crate::store::Results;

const STUDIES: u32 = 1000;
const CRITERIA: [Criterion; 4] =
    [Criterion::Success, Criterion::Ert, Criterion::By(Measure::NODES), Criterion::By(Measure::CONFLICTS)];

#[derive(Clone, Copy)]
struct Side {
    runs: u32,
    chance: f64,
    mean_nodes: f64,
}

/// The nodes have a long tail. A side's settings share their luck on most seeds.
fn runs_of(side: Side, settings: usize, rng: &mut Rng) -> Vec<Runs> {
    let mut all: Vec<Runs> = (0..settings).map(|_| Runs::new()).collect();
    for repetition in 1..=side.runs {
        let shared = [rng.unit(), rng.unit()];
        for runs in &mut all {
            let [luck, work] = if rng.chance(0.7) { shared } else { [rng.unit(), rng.unit()] };
            let is_solved = luck < side.chance;
            let status = if is_solved { Status::Solved } else { Status::Failed };
            let mut row = Row { repetition, status, ..Row::default() };
            row.counts[Counter::NODES] =
                Some(1 + (side.mean_nodes * libm::log(1.0 - work).powi(2) / 2.0) as u64);
            row.counts[Counter::CONFLICTS] = Some(if is_solved { 0 } else { 1 + (3.0 * work) as u64 });
            runs.put(&row);
        }
    }
    all
}

/// The share of studies whose pair of ours against theirs passes the test.
fn share_of(sides: [Side; 2], widths: &str, criterion: Criterion, passes: impl Fn(&Pair) -> bool) -> f64 {
    let mut experiment =
        Experiment::from_text(format!("[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = {widths}"));
    experiment.imported = experiment.entries.clone();
    let settings = experiment.entries.len();
    let mut rng = Rng::new(1);
    let mut passed = 0;
    for _ in 0..STUDIES {
        let mut results = Results::default();
        for (entry, runs) in experiment.entries.iter().zip(runs_of(sides[0], settings, &mut rng)) {
            *results.runs_mut(&entry.setting) = runs;
        }
        for (entry, runs) in experiment.imported.iter_mut().zip(runs_of(sides[1], settings, &mut rng)) {
            let imported = Imported {
                name: "".into(),
                path: "".into(),
                runs,
                is_paired: false,
                unverified: 0,
                has_tunings: false,
            };
            entry.label = Some("theirs".to_owned());
            entry.imported = Some(Arc::new(imported));
        }
        let study = Study::new(&experiment, &results, None);
        let found = compare(&study.measured(), Query { criterion, seeks_best: false, by: Some(&key::LABEL) });
        let pair = found[0].factors[0].family.pair(0, 1).unwrap();
        assert_eq!(pair.runs, sides.map(|side| side.runs as usize));
        passed += u32::from(passes(&pair));
    }
    f64::from(passed) / f64::from(STUDIES)
}

const USUAL: Side = Side { runs: 100, chance: 0.7, mean_nodes: 1e4 };

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn like_samples_of_any_sizes_are_seldom_called_different() {
    for sizes in [[8, 400], [30, 30], [300, 20]] {
        for widths in ["4", "[4, 5, 6]"] {
            for criterion in CRITERIA {
                let sides = sizes.map(|runs| Side { runs, ..USUAL });
                let share = share_of(sides, widths, criterion, |pair| pair.p.unwrap() < 0.05);
                println!("{sizes:?} {widths} {}: {share}", criterion.name());
                assert!(share <= 0.07, "{sizes:?} {widths} {}: {share}", criterion.name());
            }
        }
    }
}

#[test]
fn samples_that_cost_the_same_in_unlike_ways_are_seldom_called_different() {
    for sizes in [[40, 400], [400, 40]] {
        let reliable = Side { runs: sizes[0], chance: 1.0, mean_nodes: 1e4 };
        let quick = Side { runs: sizes[1], chance: 0.2, mean_nodes: 2e3 };
        let share = share_of([reliable, quick], "4", Criterion::Ert, |pair| pair.verdict.is_clear());
        assert!(share <= 0.07, "{sizes:?}: {share}");
    }
}

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn a_real_difference_is_found() {
    let worse = Side { runs: 60, chance: 0.35, mean_nodes: 2e4 };
    for widths in ["4", "[4, 5, 6]"] {
        for criterion in CRITERIA {
            let sides = [Side { runs: 300, ..USUAL }, worse];
            let share = share_of(sides, widths, criterion, |pair| pair.verdict == Verdict::Ahead);
            assert!(share >= 0.8, "{widths} {}: {share}", criterion.name());
        }
    }
}
