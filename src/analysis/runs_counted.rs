//! Which runs a metric is over, and what the captions of figures and tables must say of that.

use super::pooled::failure_rate;
use super::{Sample, Solvability, those};
use crate::experiment::metric::Metric;
use crate::search::{Measure, Over};
use crate::support::numbers::{counted, grouped, percent};

/// A figure that leaves out more than this share of its runs is unreliable. It is drawn hollow, and no fit uses it.
pub const MOST_LEFT_OUT: f64 = 0.05;

/// The largest share of a setting's runs that the metric leaves out. A setting without any value does not count.
pub fn left_out_share(samples: &[&Sample], metric: Metric) -> f64 {
    let Metric::Of(_, measure, over) = metric else { return 0.0 };
    let share_of = |sample: &&Sample| match sample.statistics(measure, over).runs {
        0 => 0.0,
        runs => (sample.summary.runs - runs) as f64 / sample.summary.runs as f64,
    };
    samples.iter().map(share_of).fold(0.0, f64::max)
}

/// The share of the setting's runs, or of its solved ones, that have no value of the measure.
pub fn share_without_value(sample: &Sample, measure: Measure, over: Over) -> f64 {
    let wanted = if over == Over::All { sample.summary.runs } else { sample.summary.successes() };
    (wanted - sample.statistics(measure, over).runs) as f64 / wanted.max(1) as f64
}

pub fn failed_with_value(sample: &Sample, measure: Measure) -> u64 {
    sample.statistics(measure, Over::All).runs - sample.statistics(measure, Over::Solved).runs
}

/// Sentences on the runs that a metric is over. A mean over solved runs flatters an unreliable setting.
pub fn about_runs_counted(samples: &[&Sample], metric: Metric) -> Vec<String> {
    if metric == Metric::SolvableRate {
        return vec![about_undecided(Solvability::of(samples))];
    }
    let Metric::Of(_, measure, over) = metric else { return Vec::new() };
    let samples = those(samples, |sample| over == Over::Solved || sample.has(measure));
    let failed_share = |sample: &&Sample| match over {
        Over::Solved => failure_rate(&[sample]),
        Over::All => failed_with_value(sample, measure) as f64 / sample.summary.runs as f64,
    };
    let failed = samples.iter().map(failed_share).fold(0.0, f64::max);
    let up_to = |share: f64| format!("(up to {}% of a setting's runs)", percent(share));
    let mut sentences = Vec::new();
    match over {
        Over::Solved if failed > 0.0 => {
            sentences.push(format!("Failed runs are left out {}.", up_to(failed)))
        }
        Over::All if failed > 0.0 && measure.over == Over::Solved => {
            sentences.push(format!(
                "Failed runs are included {}, with the values that they had when they ended.",
                up_to(failed)
            ));
        }
        Over::All if samples.iter().all(|sample| failed_share(sample) == 1.0) && failed > 0.0 => {
            sentences.push("No run was solved, and all are included.".to_owned())
        }
        Over::All if failed > 0.0 => sentences.push(format!("Failed runs are included {}.", up_to(failed))),
        _ if over != measure.over && failure_rate(&samples) == 0.0 => {
            sentences.push("All runs are included, and none failed.".to_owned())
        }
        _ => {}
    }
    let shares = samples.iter().map(|sample| share_without_value(sample, measure, over));
    let lacking = shares.filter(|&share| share < 1.0).fold(0.0, f64::max);
    if lacking > 0.0 {
        sentences.push(format!("Runs without {} are left out {}.", measure.what_gives_it(), up_to(lacking)));
    }
    sentences
}

fn about_undecided(found: Solvability) -> String {
    let all = counted(found.total(), "instance");
    match found.undecided {
        _ if found.total() == 0 => "These settings have no instances.".to_owned(),
        0 => "No instance is undecided.".to_owned(),
        count => format!(
            "The share leaves out {} of the {all}, which no run decided; its intervals allow for them.",
            grouped(count)
        ),
    }
}
