//! Progress against the budget, over the runs of one or more settings.

use super::pooled::{shared_repetitions, shared_runs};
use super::{Sample, groups};
use crate::experiment::{Along, PlotSpec};
use crate::search::series::Point;
use crate::search::{Counter, Measure, Over};
use crate::stats::{self, Estimate, Moments};

/// A curve has about this many points at most, each of them exact.
const POINTS: usize = 400;

/// The share of all runs that is solved within each cost, up to the highest cost of any run.
/// Failures stay in the denominator.
pub fn solved_by(samples: &[&Sample], cost: Measure) -> Vec<(f64, f64)> {
    let mut costs = Vec::new();
    let mut highest: Option<f64> = None;
    for run in shared_runs(samples, cost) {
        costs.extend(run.counted(Over::Solved));
        if let Some(spent) = run.value {
            highest = Some(highest.map_or(spent, |so_far| so_far.max(spent)));
        }
    }
    let Some(end) = highest else { return Vec::new() };
    costs.sort_unstable_by(f64::total_cmp);
    let runs = shared_repetitions(samples).count() * samples.len();
    let at = |budget: f64| (budget, costs.partition_point(|&cost| cost <= budget) as f64 / runs as f64);
    // The slowest runs are all kept, because they are the tail that a survival curve is about.
    let (bulk, tail) = costs.split_at(costs.len().saturating_sub(POINTS / 4));
    let budgets = bulk.iter().step_by(bulk.len() / POINTS + 1).chain(tail).copied().chain([end]);
    let mut curve: Vec<(f64, f64)> = budgets.map(at).collect();
    curve.dedup();
    curve
}

/// One run's values along the horizontal axis of a convergence figure. Times are in nanoseconds.
struct Track {
    points: Vec<(u64, f64)>,
    end: u64,
}

impl Track {
    /// `None` if the run has nothing to show, or is not among those that the figure is over.
    fn of(sample: &Sample, repetition: u32, spec: &PlotSpec) -> Option<Self> {
        let row = sample.row(repetition)?;
        if spec.metric.ignores_failures() && row.status.is_failure() {
            return None;
        }
        let nodes = row.counts.nodes()?;
        let total = match spec.along {
            Along::Nodes => nodes,
            Along::Steps => row.counts[Counter::STEPS]?,
            Along::Duration => row.nanoseconds?,
        };
        let place = |point: &Point| match spec.along {
            Along::Nodes => point.nodes,
            Along::Steps => point.steps,
            // Reading the clock inside a run would slow it down, so each node is taken to last equally long.
            Along::Duration => (total as f64 * point.nodes as f64 / nodes.max(1) as f64).round() as u64,
        };
        let points: Vec<(u64, f64)> = match spec.series_needed() {
            Some(series) => {
                let recorded = sample.series(series.name, repetition)?;
                recorded.iter().map(|point| (place(point), point.value)).collect()
            }
            None => {
                let point =
                    |(nodes, conflicts): (u64, u64)| Point { steps: 0, nodes, value: conflicts as f64 };
                row.improvements().map(point).map(|point| (place(&point), point.value)).collect()
            }
        };
        let (last, _) = *points.last()?;
        Some(Self { end: if spec.recorded.is_some() { last } else { total }, points })
    }

    /// A best board stands until the next one, but a recorded series goes straight from point to point.
    fn value_at(&self, x: u64, goes_straight: bool) -> f64 {
        let next = self.points.partition_point(|&(place, _)| place <= x);
        let (start, before) = self.points[next.saturating_sub(1)];
        match self.points.get(next) {
            Some(&(end, after)) if goes_straight && next > 0 => {
                let share = x.saturating_sub(start) as f64 / end.saturating_sub(start).max(1) as f64;
                before + share * (after - before)
            }
            _ => before,
        }
    }
}

/// The mean of the best conflicts so far, or of a recorded series, from where every run has a value. A run that
/// has ended keeps its last value. Leaving it out would bend the curve towards the unlucky ones.
pub fn convergence(samples: &[&Sample], spec: &PlotSpec) -> Vec<(f64, Estimate)> {
    let ends = tracks_by_seed(samples, spec)
        .flat_map(|(_, tracks)| tracks)
        .map(|track| (track.points[0].0, track.end));
    let Some((start, end)) = ends.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return Vec::new() };
    let mut tracks = tracks_by_seed(samples, spec).flat_map(|(_, tracks)| tracks);
    let places = match (tracks.next(), tracks.next()) {
        // Between the points of a lone run, nothing was recorded.
        (Some(only), None) if spec.recorded.is_some() => {
            only.points.iter().map(|&(place, _)| place).collect()
        }
        _ => grid_between(start, end),
    };
    let groups = groups::count(samples);
    let mut heights =
        vec![Heights { by_group: vec![(0.0, 0.0); groups.unwrap_or(0)], ..Heights::default() }; places.len()];
    for (repetition, tracks) in tracks_by_seed(samples, spec) {
        for (heights, &x) in heights.iter_mut().zip(&places) {
            let sum: f64 = tracks.iter().map(|track| track.value_at(x, spec.recorded.is_some())).sum();
            heights.add(repetition, sum / tracks.len() as f64);
        }
    }
    let per_unit = if spec.along == Along::Duration { 1e3 } else { 1.0 };
    let may_lack_unsolved = spec.recorded.is_none()
        && !spec.metric.ignores_failures()
        && !samples.iter().all(|sample| sample.is_certain());
    let is_share = spec.recorded.is_some_and(|series| series.is_share);
    let point = |(x, heights): (u64, Heights)| {
        let seeds = heights.moments.count();
        let mut mean = heights.mean()?;
        if samples.iter().any(|sample| sample.is_dependent()) {
            mean = Estimate::exact(mean.value);
        }
        // Where all these runs are solved, another might not be, and would have a conflict at least.
        if may_lack_unsolved && mean.interval == Some((0.0, 0.0)) {
            mean.interval = stats::wilson(0, seeds as u64)?.interval;
        }
        Some((x as f64 / per_unit, if is_share { mean.map(|share| share.clamp(0.0, 1.0)) } else { mean }))
    };
    places.into_iter().zip(heights).filter_map(point).collect()
}

/// The seeds' values at one place of a curve.
#[derive(Clone, Default)]
struct Heights {
    moments: Moments,
    /// Their sum and their number for each tuning, if there are several.
    by_group: Vec<(f64, f64)>,
}

impl Heights {
    fn add(&mut self, repetition: u32, height: f64) {
        self.moments.add(height);
        if let Some(place) = (repetition as usize - 1).checked_rem(self.by_group.len()) {
            self.by_group[place].0 += height;
            self.by_group[place].1 += 1.0;
        }
    }

    fn mean(mut self) -> Option<Estimate> {
        let over_runs = self.moments.mean()?;
        if self.by_group.is_empty() {
            return Some(over_runs);
        }
        self.by_group.retain(|&(_, runs)| runs > 0.0);
        Some(groups::widened(over_runs, stats::ratio(&self.by_group), self.by_group.len()))
    }
}

/// Even steps suit a linear axis and geometric ones a logarithmic axis, so this takes both.
fn grid_between(start: u64, end: u64) -> Vec<u64> {
    let span = end.saturating_sub(start) as f64;
    let parts = (0..=POINTS / 4).map(|step| step as f64 / (POINTS / 4) as f64);
    let offsets = parts.flat_map(|part| [span * part, libm::pow(span + 1.0, part) - 1.0]);
    let mut places: Vec<u64> = offsets.map(|offset| start + offset.round() as u64).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// The share of the runs that ended within half the length of the longest.
pub fn ended_half_way(samples: &[&Sample], spec: &PlotSpec) -> f64 {
    let ends: Vec<u64> =
        tracks_by_seed(samples, spec).flat_map(|(_, tracks)| tracks).map(|track| track.end).collect();
    let half_way = ends.iter().max().map_or(0, |end| end / 2);
    ends.iter().filter(|&&end| end < half_way).count() as f64 / ends.len().max(1) as f64
}

fn tracks_by_seed(samples: &[&Sample], spec: &PlotSpec) -> impl Iterator<Item = (u32, Vec<Track>)> {
    let last = match spec.series_needed() {
        Some(_) => samples.iter().map(|sample| sample.entry.recorded_runs()).min().unwrap_or(0),
        None => u32::MAX,
    };
    let tracks_of = |repetition: u32| -> Vec<Track> {
        samples.iter().filter_map(|sample| Track::of(sample, repetition, spec)).collect()
    };
    let repetitions = shared_repetitions(samples).take_while(move |&repetition| repetition <= last);
    repetitions
        .map(move |repetition| (repetition, tracks_of(repetition)))
        .filter(|(_, tracks)| !tracks.is_empty())
}
