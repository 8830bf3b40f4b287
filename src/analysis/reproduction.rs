//! Whether our runs give the published figures again, within the sampling error of both sides.

use super::{MOST_LEFT_OUT, Sample, Study, groups, pooled};
use crate::experiment::Published;
use crate::experiment::metric::{Metric, Statistic};
use crate::search::{Counter, Unit};
use crate::stats::{self, ALPHA, Estimate, LogRatio};

#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    Agrees,
    Differs,
    /// Our runs give no such figure, or are too few to say how much it varies.
    CannotTell,
    /// It is a duration.
    OtherHardware,
}

/// One published figure beside ours.
pub struct Check<'s, 'a> {
    pub sample: &'s Sample<'a>,
    pub metric: Metric,
    pub ours: Option<Estimate>,
    pub theirs: f64,
    pub agreement: Agreement,
    /// Whether the figure has no sampling error, and must agree to its last published digit.
    pub is_exact: bool,
    /// Whether the table leaves out how many runs the figure is over, so that only our error is known.
    pub lacks_runs: bool,
    /// It is adjusted over all the figures, because one in twenty would differ by chance.
    pub p_holm: Option<f64>,
}

pub fn checks<'s, 'a>(study: &'s Study<'a>) -> Vec<Check<'s, 'a>> {
    let mut checks = Vec::new();
    for sample in study.measured() {
        let Some(published) = &sample.entry.published else { continue };
        let metrics = Metric::publishable().filter(|metric| *metric != Metric::SuccessRate);
        checks.extend(metrics.filter_map(|metric| check(sample, metric, published)));
    }
    // All the settings of a problem have the same share of solvable instances, which is one figure.
    let mut problems = foldhash::HashSet::default();
    checks.retain(|check| {
        check.metric != Metric::SolvableRate || problems.insert(check.sample.entry.problem())
    });
    let p_values: Vec<f64> = checks.iter().filter_map(|check| check.p_holm).collect();
    let adjusted = stats::holm(&p_values, p_values.len());
    for (check, p) in checks.iter_mut().filter(|check| check.p_holm.is_some()).zip(adjusted) {
        check.p_holm = Some(p);
        check.agreement = match check.ours {
            _ if p >= ALPHA => Agreement::Agrees,
            Some(ours) if ours.is_rough && check.sample.summary.runs < MANY_RUNS => Agreement::CannotTell,
            _ => Agreement::Differs,
        };
    }
    checks
}

/// A figure from fewer runs than these is not called different if its interval is rough.
const MANY_RUNS: u64 = 500;

/// Its `p_holm` is not yet adjusted.
fn check<'s, 'a>(sample: &'s Sample<'a>, metric: Metric, published: &Published) -> Option<Check<'s, 'a>> {
    let theirs = published.get(metric)?;
    let ours = pooled::estimate(&[sample], metric);
    let is_exact = sample.is_certain() || metric.measure() == Some(Counter::SOLUTIONS.measure());
    let mut check = Check {
        sample,
        metric,
        ours,
        theirs,
        agreement: Agreement::CannotTell,
        is_exact,
        lacks_runs: published.runs.is_none(),
        p_holm: None,
    };
    if metric.unit() == Unit::Microseconds {
        check.agreement = Agreement::OtherHardware;
    } else if let Some(ours) = ours {
        // Of all the values that round to the published one, the nearest to ours is tested.
        let rounding = published.rounding(metric);
        let nearest = ours.value.clamp(theirs - rounding, theirs + rounding);
        if is_exact {
            check.agreement = if nearest == ours.value { Agreement::Agrees } else { Agreement::Differs };
        } else if !sample.is_dependent() {
            check.p_holm = p_value(sample, metric, nearest, published);
        }
    }
    Some(check)
}

/// Their runs are taken to vary as ours do, because tables rarely say how much.
fn p_value(sample: &Sample, metric: Metric, theirs: f64, published: &Published) -> Option<f64> {
    let summary = &sample.summary;
    let both_errors = (1.0 + published.runs.map_or(0.0, |runs| summary.runs as f64 / runs)).sqrt();
    let of_share = |count: u64, total: u64| match published.runs {
        Some(runs) => stats::fisher_test((count, total), ((theirs * runs).round() as u64, runs as u64)),
        None => stats::binomial_test(count, total, theirs.clamp(0.0, 1.0)),
    };
    match metric {
        Metric::SolvableRate
            if (sample.solvability.undecided + sample.solvability.unconfirmed) as f64
                > MOST_LEFT_OUT * sample.solvability.total() as f64 =>
        {
            None
        }
        Metric::SolvableRate => Some(of_share(sample.solvability.solvable, sample.solvability.decided())),
        // These two tests take each run as a unit.
        Metric::FailureRate | Metric::Of(Statistic::Median, ..) if groups::count(&[sample]).is_some() => None,
        Metric::FailureRate => Some(of_share(summary.failures, summary.runs)),
        Metric::Of(Statistic::Median, ..) => {
            let values = pooled::values(&[sample], metric);
            let count = values.len() as f64;
            let below = values.iter().filter(|&&value| value < theirs).count() as f64;
            let above = values.iter().filter(|&&value| value > theirs).count() as f64;
            let excess = (below.max(above) - count / 2.0).max(0.0);
            (count > 1.0).then(|| stats::t_tail(excess / (both_errors * count.sqrt() / 2.0), count))
        }
        _ => {
            let groups = groups::count(&[sample]).unwrap_or(sample.last_repetition() as usize);
            let ours = LogRatio::of(pooled::units_in_groups(&[sample], metric, groups).iter().copied())
                .filter(|ours| ours.units > 1.0)?;
            if ours.value == theirs {
                return Some(1.0);
            }
            let t = libm::log(ours.value / theirs.max(0.0)) / (ours.error * both_errors);
            Some(if t.is_finite() { stats::t_tail(t, ours.units) } else { 0.0 })
        }
    }
}
