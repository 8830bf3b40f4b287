//! How a figure grows with n: a straight line through its logarithms.

use super::pooled::{estimate, shared_runs};
use super::runs_counted::{MOST_LEFT_OUT, left_out_share};
use super::sample::Sample;
use super::{groups, intervals};
use crate::experiment::Model;
use crate::experiment::metric::{Metric, Statistic};
use crate::search::Rng;
use crate::stats::{self, Estimate};
use crate::support::order::Arrange;

const FEWEST_SIZES: usize = 3;
const RESAMPLES: usize = 200;
/// A size that the line misses by more than this factor, and by more than chance explains, shows a bad model.
const WORST_MISS: f64 = 1.25;
const CHANCE_ERRORS: f64 = 3.0;

pub struct Fit {
    pub model: Model,
    /// The exponent of n, or the factor for each further queen.
    pub rate: Estimate,
    line: Line,
    pub sizes: Vec<f64>,
    /// The largest distance of a logarithm from the line.
    pub largest_gap: f64,
    /// The size that it misses most, and by what factor, if the model fits badly.
    pub miss: Option<(f64, f64)>,
}

#[derive(Clone, Copy)]
struct Line {
    intercept: f64,
    slope: f64,
}

/// A line, with the logarithms that it was laid through.
type Resample = (Line, Vec<f64>);

impl Line {
    /// By least squares.
    fn through(xs: &[f64], ys: &[f64]) -> Self {
        let [mean_x, mean_y] = [xs, ys].map(stats::average);
        let together: f64 = xs.iter().zip(ys).map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
        let slope = together / xs.iter().map(|x| (x - mean_x).powi(2)).sum::<f64>();
        Self { intercept: mean_y - slope * mean_x, slope }
    }

    fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

fn x_of(model: Model, n: f64) -> f64 {
    if model == Model::Power { libm::log(n) } else { n }
}

/// A run that a limit has cut would have cost more, so its size would bend the line downwards.
pub fn is_cut(pool: &[&Sample]) -> bool {
    pool.iter().any(|sample| sample.summary.at_node_limit + sample.summary.timeouts > 0)
}

/// Whether so many runs gave up that the figure is infinite, or describes only the lucky ones.
pub fn fails_too_often(pool: &[&Sample], metric: Metric) -> bool {
    match estimate(pool, metric).filter(|found| found.value.is_finite()) {
        Some(_) => left_out_share(pool, metric) > MOST_LEFT_OUT,
        None => pool.iter().any(|sample| sample.summary.failures > 0),
    }
}

impl Fit {
    /// `pools` has the settings of each size. `None` if too few sizes are left.
    pub fn of(pools: &[(f64, &[&Sample])], metric: Metric, model: Model) -> Option<Self> {
        let mut sizes = Vec::new();
        let mut logs = Vec::new();
        let mut runs = Vec::new();
        let mut used: Vec<&Sample> = Vec::new();
        let mut is_rough = false;
        for &(n, pool) in
            pools.iter().filter(|(n, pool)| *n > 0.0 && !is_cut(pool) && !fails_too_often(pool, metric))
        {
            if let Some(found) =
                estimate(pool, metric).filter(|found| found.value > 0.0 && found.value.is_finite())
            {
                sizes.push(n);
                logs.push(libm::log(found.value));
                runs.push(Runs::of(pool, metric));
                used.extend(pool);
                is_rough |= found.is_rough;
            }
        }
        if sizes.len() < FEWEST_SIZES {
            return None;
        }
        let xs: Vec<f64> = sizes.iter().map(|&n| x_of(model, n)).collect();
        let line = Line::through(&xs, &logs);
        let resample = |groups: usize| -> Vec<Resample> {
            resamples(&runs, metric, groups)
                .into_iter()
                .map(|logs| (Line::through(&xs, &logs), logs))
                .collect()
        };
        let slope_from = |resampled: &[Resample], units: usize| {
            let units = units as f64;
            // These resamples vary less than the estimate does, by this factor.
            let error = error_of(resampled, |(line, _)| line.slope) * ((units + 1.0) / (units - 1.0)).sqrt();
            if units > 1.0 && error > 1e-12 {
                stats::with_error(line.slope, error, units)
            } else {
                Estimate::exact(line.slope)
            }
        };
        let repetitions = used.iter().map(|sample| sample.last_repetition()).max().unwrap_or(0);
        let seeds = runs.iter().map(Runs::seeds).filter(|&seeds| seeds > 1).min().unwrap_or(1);
        let mut resampled = resample(repetitions as usize);
        let mut slope =
            intervals::marked(slope_from(&resampled, seeds), is_rough || seeds < intervals::FEWEST_RUNS);
        if let Some(groups) = groups::count(&used) {
            resampled = resample(groups);
            slope = groups::widened(slope, Some(slope_from(&resampled, groups)), groups);
        }
        if used.iter().any(|sample| sample.is_dependent()) {
            slope = Estimate::exact(line.slope);
        }
        let gap_at = |place: usize| (logs[place] - line.at(xs[place])).abs();
        let miss_at = |place: usize| {
            let gap = gap_at(place);
            let by_chance =
                CHANCE_ERRORS * error_of(&resampled, |(line, logs)| logs[place] - line.at(xs[place]));
            (gap > by_chance.max(libm::log(WORST_MISS))).then(|| (sizes[place], libm::exp(gap)))
        };
        let miss = (0..sizes.len()).filter_map(miss_at).max_by(|a, b| a.1.total_cmp(&b.1));
        Some(Self {
            model,
            rate: if model == Model::Power { slope } else { slope.map(libm::exp) },
            line,
            largest_gap: (0..sizes.len()).map(gap_at).fold(0.0, f64::max),
            sizes,
            miss,
        })
    }

    /// A rate for people. A factor near 1 needs more digits.
    pub fn show(&self, rate: f64) -> String {
        let is_near_one = self.model == Model::Exponential && (self.rate.value - 1.0).abs() < 0.1;
        if is_near_one { format!("{rate:.4}") } else { format!("{rate:.2}") }
    }

    pub fn at(&self, n: f64) -> f64 {
        libm::exp(self.line.at(x_of(self.model, n)))
    }
}

fn error_of(resampled: &[Resample], figure: impl Fn(&Resample) -> f64) -> f64 {
    let mut figures: Vec<f64> = resampled.iter().map(figure).collect();
    stats::Description::of(&mut figures).and_then(|spread| spread.deviation).unwrap_or(0.0)
}

/// One size's runs in ascending order of their value, each with its repetition and whether it counts.
struct Runs(Vec<(f64, u32, bool)>);

impl Runs {
    fn of(pool: &[&Sample], metric: Metric) -> Self {
        let mut runs: Vec<(f64, u32, bool)> = match metric {
            Metric::Ert(measure) => shared_runs(pool, measure)
                .filter_map(|run| Some((run.value?, run.repetition, run.is_solved)))
                .collect(),
            Metric::Of(_, measure, over) => shared_runs(pool, measure)
                .filter_map(|run| Some((run.counted(over)?, run.repetition, true)))
                .collect(),
            _ => Vec::new(),
        };
        runs.arrange_by(|a, b| a.0.total_cmp(&b.0));
        Self(runs)
    }

    fn seeds(&self) -> usize {
        self.0.iter().map(|run| run.1).collect::<foldhash::HashSet<u32>>().len()
    }

    fn weighted(&self, weights: &[f64], metric: Metric) -> f64 {
        let weight = |repetition: u32| weights[(repetition as usize - 1) % weights.len()];
        let counted: f64 = self.0.iter().filter(|run| run.2).map(|run| weight(run.1)).sum();
        if !matches!(metric, Metric::Of(Statistic::Median, ..)) {
            return self.0.iter().map(|&(value, repetition, _)| value * weight(repetition)).sum::<f64>()
                / counted;
        }
        let mut below = 0.0;
        let middle = self.0.iter().find(|run| {
            below += weight(run.1);
            below >= counted / 2.0
        });
        middle.map_or(f64::NAN, |run| run.0)
    }
}

/// The Bayesian bootstrap: each resample gives every group of seeds a random weight, which is the same at all sizes.
/// The draws are seeded, so the same runs give the same interval.
fn resamples(sizes: &[Runs], metric: Metric, groups: usize) -> Vec<Vec<f64>> {
    let mut rng = Rng::new(0);
    let mut resample = |_| {
        let weights: Vec<f64> = (0..groups).map(|_| -libm::log(1.0 - rng.unit())).collect();
        let logs: Vec<f64> = sizes.iter().map(|runs| libm::log(runs.weighted(&weights, metric))).collect();
        logs.iter().all(|log| log.is_finite()).then_some(logs)
    };
    (0..RESAMPLES).filter_map(&mut resample).collect()
}
