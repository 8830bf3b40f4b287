//! "Best" rests on two tests in a row, which together must not crown one of two twins too often.

use super::{Population, Tallies};
use crate::analysis::Study;
use crate::analysis::answer::{self, Answer};
use crate::analysis::compare::{Across, Criterion, rank_across};
use crate::rows::Row;
use crate::search::Rng;
use crate::store::Results;

/// The bound is close to the true share, which fewer studies could not tell apart.
const STUDIES: usize = 2000;

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn one_of_two_twins_is_seldom_called_best() {
    let mut rng = Rng::new(1);
    let mut tallies = Tallies::default();
    for width in [4, 16, 32] {
        let population = Population::of(&format!(
            "repetitions = 3000\n[[grid]]\nalgorithm = 'beam'\nn = [8, 9]\nwidth = {width}\nheuristic = ['local', 'global']"
        ));
        for seeds in [30, 300] {
            for _ in 0..STUDIES {
                let mut results = Results::default();
                for (index, entry) in population.experiment.entries.iter().enumerate() {
                    let runs = results.runs_mut(&entry.setting);
                    for repetition in 1..=seeds {
                        runs.put(&Row { repetition, ..population.any_row(index, &mut rng) });
                    }
                }
                let study = Study::new(&population.experiment, &results, None);
                let comparisons = answer::comparisons(&study.measured(), Criterion::Success);
                let answer = Answer::new(&study.measured(), &comparisons, Criterion::Success);
                let case = format!("width {width}, {seeds} seeds");
                tallies.add(format!("{case}, one size"), answer.leaders[0].sole_winner().is_some());
                let ranks =
                    rank_across(&study.measured(), &Across(crate::search::key::N.clone()), None, None)
                        .remove(0);
                tallies.add(format!("{case}, both sizes"), ranks.factor.family.verdict(0, 1).is_clear());
            }
        }
    }
    tallies.check(0.0..=0.07, 12);
}
