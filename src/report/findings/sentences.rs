//! What a comparison found, in plain words that claim no more than its tests do.

use crate::analysis::Sample;
use crate::analysis::compare::{Baseline, Comparison, Criterion, Factor};
use crate::experiment::metric;
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped, p_value, percent, rounded};

/// A sentence names at most this many settings or levels.
const MOST_NAMED: usize = 4;

pub fn heading(comparison: &Comparison) -> String {
    let size = comparison.n.map_or("All board sizes".to_owned(), |n| format!("n = {}", grouped(n)));
    let most_nodes = comparison.samples.iter().filter_map(|sample| sample.summary.most_nodes).max();
    let budget =
        most_nodes.map(|most| format!(", up to {} a run", counted(most, "node"))).unwrap_or_default();
    format!(
        "{size}: {} × {}{budget}",
        counted(comparison.samples.len(), "setting"),
        counted(comparison.shared_seeds, "shared seed")
    )
}

pub fn all(comparison: &Comparison) -> Vec<String> {
    let mut sentences = Vec::new();
    if comparison.left_out > 0 {
        sentences.push(format!(
            "This leaves out {} without node counts.",
            counted(comparison.left_out, "setting")
        ));
    }
    sentences.push(best(comparison));
    sentences.extend(comparison.baseline.as_ref().map(|found| baseline(found, comparison.criterion)));
    sentences.extend(comparison.factors.iter().map(|found| factor(found, comparison.criterion)));
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

pub fn aim(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Success => "runs solved",
        Criterion::Nodes => "fewest nodes",
        Criterion::Duration => "least time",
    }
}

/// `solves 80.0%`.
fn solves(sample: &Sample) -> String {
    let share = percent(sample.summary.value(&metric::SUCCESS_RATE).unwrap_or(0.0));
    if sample.summary.proofs > 0 {
        format!("proves in {share}% of its runs that there is no solution")
    } else {
        format!("solves {share}%")
    }
}

fn best(comparison: &Comparison) -> String {
    let (samples, aim) = (&comparison.samples, aim(comparison.criterion));
    let Some(best) = &comparison.best else {
        return match samples[..] {
            [] => "No setting can be compared this way.".to_owned(),
            [only] => {
                let nodes = only
                    .summary
                    .nodes
                    .map(|nodes| format!(", in {} nodes on average", rounded(nodes.mean.value)));
                format!(
                    "The one setting {}{}; there is nothing to compare it with.",
                    solves(only),
                    nodes.unwrap_or_default()
                )
            }
            _ if samples.iter().all(|sample| sample.summary.successes() == 0) => {
                "No run was solved, so no setting is best.".to_owned()
            }
            _ => String::new(),
        };
    };
    let leader = best.tied[0].0;
    match best.tied.len() {
        1 => format!(
            "The best setting by {aim} is {}, which {}; it is clearly ahead of every other.",
            leader.name,
            solves(leader)
        ),
        all if all == samples.len() => format!("By {aim}, the data single out no best setting."),
        tied => format!(
            "By {aim}, {} settings are tied for best, led by {}, which {}.",
            grouped(tied),
            leader.name,
            solves(leader)
        ),
    }
}

fn baseline(baseline: &Baseline, criterion: Criterion) -> String {
    let Baseline { sample, worse, clearly_worse, clearly_better } = *baseline;
    let by = if criterion == Criterion::Success { String::new() } else { format!("by {}, ", aim(criterion)) };
    let verb = |count: usize| if count == 1 { "does" } else { "do" };
    format!(
        "Random sampling {}; {by}{} {} worse ({clearly_worse} clearly), and {clearly_better} {} clearly \
         better.",
        solves(sample),
        counted(worse, "setting"),
        verb(worse),
        verb(clearly_better)
    )
}

fn factor(factor: &Factor, criterion: Criterion) -> String {
    let name = |level: usize| factor.levels[level].name.as_str();
    let named = |levels: &[usize]| {
        if levels.len() > MOST_NAMED {
            format!("{} levels", levels.len())
        } else {
            listed(levels.iter().map(|&level| name(level)))
        }
    };
    let (ranking, key, pairs) = (factor.ranking(), &factor.name, &factor.pairs);
    if pairs.is_empty() {
        return format!("The levels of {key} have no runs in common to compare.");
    }
    let identical: Vec<String> =
        pairs.iter().filter(|(_, _, pair)| pair.is_identical).map(|&(a, b, _)| named(&[a, b])).collect();
    let identity = match identical.len() {
        0 => String::new(),
        count if count == ranking.len() * (ranking.len() - 1) / 2 => {
            format!("{} were identical in all runs", named(&Vec::from_iter(0..ranking.len())))
        }
        1..=2 => format!("{} were identical in all runs", identical.join(", and also ")),
        count => format!("{count} pairs of levels were identical in all runs"),
    };
    let identity = if criterion == Criterion::Duration && !identity.is_empty() {
        format!("durations aside, {identity}")
    } else {
        identity
    };
    let (leader, others) = (ranking[0], &ranking[1..]);
    let with = |wanted: fn(Option<i8>) -> bool| -> Vec<usize> {
        others.iter().copied().filter(|&other| wanted(factor.verdict(leader, other))).collect()
    };
    let (beaten, ahead, rest) = (
        with(|verdict| verdict == Some(1)),
        with(|verdict| verdict == Some(-1)),
        with(|verdict| verdict.unwrap_or(0) == 0),
    );
    let decided = pairs.iter().filter(|(_, _, pair)| pair.verdict() != 0).count();
    let finding = match (beaten.len(), decided) {
        _ if !ahead.is_empty() => format!(
            "{} leads overall, but loses to {} on the runs that they share",
            name(leader),
            named(&ahead)
        ),
        (0, 0) if identical.len() == pairs.len() && criterion != Criterion::Duration => String::new(),
        (0, 0) => format!(
            "no level is clearly ahead of another{}",
            factor.p.map(|p| format!(" (Friedman p = {})", p_value(p))).unwrap_or_default()
        ),
        (0, _) => format!(
            "{} leads, but not clearly; there is a clear difference in {}",
            name(leader),
            counted(decided, "other pair")
        ),
        _ if rest.is_empty() => format!(
            "{} beats {}",
            name(leader),
            if beaten.len() > 2 { "every other level".to_owned() } else { named(&beaten) }
        ),
        _ => format!("{} beats {}, but is not shown to beat {}", name(leader), named(&beaten), named(&rest)),
    };
    format!(
        "For {key}, {}.",
        [finding, identity].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    )
}
