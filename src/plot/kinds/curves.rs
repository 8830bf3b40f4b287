//! Progress against the budget: the share solved, or the best conflicts so far.

use indexmap::IndexSet;

use super::{MeasuredAxis, absence_note, title};
use crate::analysis::{Sample, about_runs_counted, curves};
use crate::experiment::{Along, AxisSpec, Holds, PlotSpec};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::point::Point;
use crate::plot::slices::{Slice, Slices};
use crate::plot::theme::Pen;
use crate::search::{Algorithm, Measure, Unit};
use crate::stats::Estimate;
use crate::support::names::capitalised;
use crate::support::numbers::{duration, percent, rounded};

/// Curves have parted once they are this share of the highest value apart.
const PARTED: f64 = 0.03;

struct Curve {
    /// The place of its series. The baseline has none.
    series: Option<usize>,
    points: Vec<(f64, Estimate)>,
    /// If it has one, it is drawn as that less its values, which turns conflicts into fitness.
    ceiling: Option<f64>,
}

pub fn draw(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let is_ecdf = spec.kind.x() == Holds::Budget;
    let cost = match spec.metric.measure() {
        Some(measure) if is_ecdf => measure,
        _ => spec.along.measure(),
    };
    let points_of = |pool: &[&Sample]| match spec.kind.y() {
        Holds::Unsolved => unsolved(pool, cost),
        Holds::Solved => solved(pool, cost),
        _ => curves::convergence(pool, spec),
    };
    let curve_of = |series: Option<usize>, pool: &[&Sample]| {
        let ceilings = pool.iter().map(|sample| spec.metric.measure()?.ceiling(sample.entry.setting.n));
        let ceiling = ceilings.sum::<Option<f64>>().map(|sum| sum / pool.len() as f64);
        Curve { series, points: points_of(pool), ceiling }
    };
    let curves_of = |panel: &Slice| {
        let series = slices.series_of(panel).into_iter().map(|(index, pool)| curve_of(Some(index), &pool));
        let baseline = panel.baseline.map(|baseline| curve_of(None, &[baseline]));
        series.chain(baseline).filter(|curve| !curve.points.is_empty()).collect()
    };
    let mut panels: Vec<Vec<Curve>> = slices.panels.iter().map(curves_of).collect();

    let has_bands =
        panels.iter().flatten().flat_map(|curve| &curve.points).any(|(_, mean)| mean.interval.is_some());
    let means = if has_bands {
        "Curves are means over the runs, and bands are 95% intervals. A run that has ended keeps its last value."
    } else {
        "Each curve has too few runs for an interval."
    };
    let metric_title = spec.metric.title();
    let (heading, note, y_title, y_unit) = if spec.kind.y() == Holds::Unsolved {
        let note = "A curve ends with its longest run, and failed runs stay unsolved. A straight tail is a heavy one.";
        ("Runs still unsolved", note, "Unsolved", Unit::Share)
    } else if is_ecdf {
        let note = "Failed runs stay in the denominator. A curve ends with its longest run.";
        ("Runs solved within a budget", note, "Solved", Unit::Share)
    } else if let Some(series) = spec.recorded {
        let unit = if series.is_share { Unit::Share } else { Unit::Plain };
        (series.title, means, series.title, unit)
    } else {
        ("Convergence", means, &*metric_title, spec.metric.unit())
    };
    chart.title = title(heading, &[slices.varied_series()], slices.levels);
    chart.notes.push(note.to_owned());
    if !is_ecdf {
        chart.notes.extend(progress_notes(spec, slices));
    }
    let drawn: Vec<usize> = panels.iter().flatten().filter_map(|curve| curve.series).collect();
    chart.notes.extend(absence_note(slices, &drawn));
    let is_start_free = spec.x_axis.limits.is_none() && spec.x_axis.is_log != Some(false);
    if !is_ecdf && spec.recorded.is_none() && is_start_free {
        chart.notes.extend(skip_common_start(&mut panels, cost));
    }
    chart.legend.extend(slices.named_pens().map(|(pen, name)| (Symbol::MarkedLine(pen), name)));

    let marks: Vec<Vec<Mark>> = panels.iter().map(|curves| marks_of(curves, slices)).collect();
    let x_title = capitalised(cost.words);
    let x_axes = MeasuredAxis::x(&x_title, cost.unit, &spec.x_axis).axes(&marks, &mut chart.notes);
    let y_wanted = AxisSpec { is_log: spec.y_axis.is_log.or(Some(false)), ..spec.y_axis.clone() };
    let y_axes = MeasuredAxis::y(y_title, y_unit, &y_wanted).axes(&marks, &mut chart.notes);
    for (((panel, x), y), marks) in slices.panels.iter().zip(x_axes).zip(y_axes).zip(marks) {
        chart.panels.push(Panel { title: panel.title.clone(), x, y, marks });
    }
}

/// Says what the horizontal axis means, how much of a curve rests on held values, and which runs it lacks.
fn progress_notes(spec: &PlotSpec, slices: &Slices) -> Vec<String> {
    let pools: Vec<Vec<&Sample>> =
        slices.panels.iter().flat_map(|panel| slices.series_of(panel)).map(|(_, pool)| pool).collect();
    let mut notes = Vec::new();
    if spec.along == Along::Duration {
        notes.push(
            "A run's duration is shared equally among its nodes, which gives each point its time.".to_owned(),
        );
    }
    if spec.along == Along::Steps {
        let algorithms: IndexSet<&Algorithm> =
            pools.iter().flatten().map(|sample| sample.entry.setting.algorithm).collect();
        let meaning =
            |algorithm: &Algorithm| Some(format!("A step of {} is {}.", algorithm.name, algorithm.step?));
        notes.extend(algorithms.into_iter().filter_map(meaning));
    }
    if spec.metric.ignores_failures() {
        notes.extend(about_runs_counted(&slices.drawn(), spec.metric));
    }
    if spec.recorded.is_none() {
        return notes;
    }
    let ended = pools.iter().map(|pool| curves::ended_half_way(pool, spec)).fold(0.0, f64::max);
    if ended > 0.0 {
        let unit = spec.along.measure().words;
        notes.push(format!(
            "Up to {}% of a curve's runs end within half the {unit} of its longest run.",
            percent(ended)
        ));
    }
    if pools.iter().flatten().any(|sample| sample.summary.errors > 0) {
        notes.push("Runs that ended in an error are left out.".to_owned());
    }
    notes
}

/// The corners of the staircase.
fn solved(pool: &[&Sample], cost: Measure) -> Vec<(f64, Estimate)> {
    let mut corners = Vec::new();
    let mut so_far = 0.0;
    for (budget, share) in curves::solved_by(pool, cost) {
        corners.extend([so_far, share].map(|height| (budget, Estimate::exact(height))));
        so_far = share;
    }
    corners
}

/// A logarithmic axis has no place for none, so the last step down is left out.
fn unsolved(pool: &[&Sample], cost: Measure) -> Vec<(f64, Estimate)> {
    let corners = solved(pool, cost).into_iter().filter(|(_, share)| share.value < 1.0);
    corners.map(|(budget, share)| (budget, share.map(|solved| 1.0 - solved))).collect()
}

impl Curve {
    /// Its height at any budget. Before its start it has none, and after its end it keeps its last.
    fn at(&self, budget: f64) -> Option<f64> {
        let next = self.points.partition_point(|(x, _)| *x <= budget);
        let (x, before) = self.points[next.checked_sub(1)?];
        let Some(&(next_x, after)) = self.points.get(next) else { return Some(before.value) };
        Some(before.value + (after.value - before.value) * (budget - x) / (next_x - x))
    }
}

/// The first budget at which some of these curves have parted.
fn parting(curves: &[Curve]) -> Option<f64> {
    let all_points = || curves.iter().flat_map(|curve| &curve.points);
    let highest = all_points().map(|(_, estimate)| estimate.value).fold(0.0, f64::max);
    let have_parted = |&budget: &f64| {
        let heights = || curves.iter().filter_map(|curve| curve.at(budget));
        heights().fold(0.0, f64::max) - heights().fold(f64::INFINITY, f64::min) > PARTED * highest
    };
    all_points().map(|(budget, _)| *budget).filter(have_parted).reduce(f64::min)
}

/// A logarithmic axis would spend most of its length on a start that all the curves share. So they begin
/// at a round number shortly before they part. Returns a note if they do.
fn skip_common_start(panels: &mut [Vec<Curve>], along: Measure) -> Option<String> {
    let parting = panels.iter().filter_map(|curves| parting(curves)).reduce(f64::min)?;
    let start = libm::exp10(libm::log10(parting).floor());
    let is_longer = |curve: &Curve| curve.points[curve.points.len() - 1].0 > start;
    let has_earlier = panels.iter().flatten().any(|curve| curve.points[0].0 < start);
    // Durations are in microseconds, and their curves start at a nanosecond.
    let least_start = if along == Measure::DURATION { 0.01 } else { 10.0 };
    if start < least_start || !has_earlier || !panels.iter().flatten().all(is_longer) {
        return None;
    }
    for curve in panels.iter_mut().flatten() {
        let first = curve.at(start).map(|height| (start, Estimate::exact(height)));
        curve.points.retain(|(budget, _)| *budget > start);
        curve.points.splice(0..0, first);
    }
    let place = if along == Measure::DURATION {
        duration(start)
    } else {
        format!("{} {}", rounded(start), along.words)
    };
    Some(format!("The figure starts at {place}, and leaves out what came before."))
}

fn marks_of(curves: &[Curve], slices: &Slices) -> Vec<Mark> {
    let mut bands = Vec::new();
    let mut lines = Vec::new();
    for (place, curve) in curves.iter().enumerate() {
        let pen = curve.series.map_or(Pen::BASELINE, |index| slices.pens[index]);
        let intervals = || curve.points.iter().filter_map(|(x, estimate)| Some((*x, estimate.interval?)));
        let is_never_negative = curve.points.iter().all(|(_, estimate)| estimate.value >= 0.0);
        let lower = intervals().map(|(x, (low, _))| (x, if is_never_negative { low.max(0.0) } else { low }));
        let drawn = |(x, y): Point| (x, curve.ceiling.map_or(y, |ceiling| ceiling - y));
        let upper = intervals().rev().map(|(x, (_, high))| (x, high));
        let outline: Vec<Point> = lower.chain(upper).map(drawn).collect();
        bands.extend((!outline.is_empty()).then_some(Mark::Band { outline, colour: pen.colour }));
        let points: Vec<Point> =
            curve.points.iter().map(|(x, estimate)| drawn((*x, estimate.value))).collect();
        lines.push(match curve.series {
            _ if points.iter().all(|&point| point == points[0]) => Mark::marker(points[0], pen),
            None => Mark::Line { points, pen },
            Some(_) => Mark::Curve { points, pen, phase: (place as f64 + 0.5) / curves.len() as f64 },
        });
    }
    bands.append(&mut lines);
    bands
}
