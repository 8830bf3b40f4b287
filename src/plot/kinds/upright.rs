//! Bars, lines and boxes: a metric upwards, against a parameter.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{LOG_SPREAD, MeasuredAxis, absence_note, no_value_for, published, title, whisker_note};
use crate::analysis::{self, Sample, factors};
use crate::experiment::metric::Metric;
use crate::experiment::{Holds, PlotSpec};
use crate::plot::axis::{Axis, END, Extent, START};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::slices::{MOST_CATEGORIES, Slice, Slices};
use crate::plot::theme::{INK, MUTED, Pen};
use crate::search::key::SETTING;
use crate::search::{Key, Unit, Value};
use crate::stats;
use crate::support::names::{capitalised, listed};

/// The part of a category's width that its bars fill.
const FILL: f64 = 0.8;
/// The share of a numeric axis over which series are spread that would hide each other. It fits in the margins.
const DODGE: f64 = 0.07;
const MOST_LABELLED_BARS: usize = 16;
/// Fewer runs than these have no quartiles worth the name.
const FEWEST_IN_A_BOX: usize = 5;

/// Where one series stands at one level.
struct Spot<'p, 's, 'a> {
    x: f64,
    width: f64,
    /// Whether the panel has few enough spots to write a value at each.
    has_label: bool,
    pool: &'p [&'s Sample<'a>],
}

/// How one series is drawn.
struct Style {
    marks: fn(&[Spot], Metric, Pen) -> Vec<Mark>,
    symbol: fn(Pen) -> Symbol,
    /// The width of a spot, given how many stand side by side.
    width: fn(f64) -> f64,
    /// How far to the right of a spot its published value stands, in widths, if it is shown.
    published_offset: Option<f64>,
}

const BARS: Style = Style {
    marks: |spots, metric, pen| spots.iter().flat_map(|spot| bar(spot, metric, pen)).collect(),
    symbol: Symbol::Swatch,
    width: |count| (FILL / count).min(0.6),
    // This is beside the whisker.
    published_offset: Some(0.27),
};
const LINES: Style = Style {
    marks: line,
    symbol: Symbol::MarkedLine,
    width: |count| (0.3 / count).min(0.05),
    published_offset: Some(0.0),
};
const BOXES: Style = Style {
    marks: |spots, metric, pen| spots.iter().flat_map(|spot| boxed(spot, metric, pen)).collect(),
    published_offset: None,
    ..BARS
};

pub fn bars(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    draw(&BARS, spec, slices, chart);
}

pub fn lines(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    draw(&LINES, spec, slices, chart);
}

pub fn boxes(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    draw(&BOXES, spec, slices, chart);
}

fn draw(style: &Style, spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let metric = spec.metric;
    let shows_spread = spec.kind.y() == Holds::Spread;
    let measured = &match metric.measure() {
        Some(measure) if shows_spread => capitalised(measure.words),
        _ => metric.title(),
    };
    chart.title = title(measured, &[slices.x.as_ref(), slices.series.as_ref()], slices.levels);
    let panels = shown_panels(spec, slices, &mut chart.notes);
    let has_bars = spec.kind.properties().has_bars;
    let (x_axes, mut marks): (Vec<Axis>, Vec<Vec<Mark>>) =
        panels.iter().map(|panel| panel_marks(style, spec, slices, panel, &mut chart.notes)).unzip();
    if has_bars {
        start_bars_at_zero(&mut marks);
    }
    let has_value = |pool: &[&Sample]| pool.iter().any(|sample| sample.get(metric).is_some());
    let series = slices.panels.iter().flat_map(|panel| slices.series_of(panel));
    let drawn: Vec<usize> = series.filter(|(_, pool)| has_value(pool)).map(|(index, _)| index).collect();
    chart.notes.extend(absence_note(slices, &drawn));
    // An empty place among bars would look like a zero.
    if has_bars && let Some(x) = &slices.x {
        let mut empty = factors::by(&slices.drawn(), x);
        empty.retain(|_, pool| !has_value(pool));
        if (1..=MOST_LABELLED_BARS).contains(&empty.len()) {
            let names = empty.keys().map(|level| slices.levels.name(x, level));
            chart.notes.push(no_value_for(x, names.collect(), slices.levels));
        }
    }
    if shows_spread {
        let has = |is_meant: fn(&Mark) -> bool| marks.iter().flatten().any(is_meant);
        if has(|mark| matches!(mark, Mark::Rectangle { .. })) {
            chart
                .notes
                .push("Boxes show the quartiles, and whiskers the 5th and 95th percentiles.".to_owned());
        }
        if has(|mark| matches!(mark, Mark::Marker { .. })) {
            chart.notes.push(format!("Fewer than {FEWEST_IN_A_BOX} runs are shown as single points."));
        }
    } else {
        chart.notes.extend(whisker_note(&marks));
    }
    chart.notes.extend(analysis::about_runs_counted(&slices.drawn(), metric));
    chart.legend.extend(slices.named_pens().map(|(pen, name)| ((style.symbol)(pen), name)));
    if marks.iter().flatten().any(|mark| matches!(mark, Mark::Marker { hollow: true, .. })) {
        let cause = if metric.ignores_failures() { "failed" } else { "have no value" };
        chart
            .legend
            .push((Symbol::Marker { pen: Pen::BASELINE, hollow: true }, format!("over 5% of runs {cause}")));
    }
    let y_axis = MeasuredAxis { has_bars, ..MeasuredAxis::y(measured, metric.unit(), &spec.y_axis) };
    let y_axes = y_axis.axes(&marks, &mut chart.notes);
    for (((panel, x), y), marks) in panels.iter().zip(x_axes).zip(y_axes).zip(marks) {
        chart.panels.push(Panel { title: panel.title.clone(), x, y, marks });
    }
}

/// Bars rise from the foot of the axis, which is not at zero where some value is negative.
fn start_bars_at_zero(panels: &mut [Vec<Mark>]) {
    let is_negative = |&(_, height): &(f64, f64)| height < 0.0 && height != START;
    if panels.iter().flatten().flat_map(Mark::points).any(is_negative) {
        for mark in panels.iter_mut().flatten() {
            if let Mark::Rectangle { corners: [(_, foot), _], .. } = mark {
                *foot = 0.0;
            }
        }
    }
}

/// An automatic figure of failures gives no room to a panel that has none, if another has some.
fn shown_panels<'p, 's, 'a>(
    spec: &PlotSpec,
    slices: &'p Slices<'s, 'a>,
    notes: &mut Vec<String>,
) -> Vec<&'p Slice<'s, 'a>> {
    let has_failures = |panel: &&Slice| {
        panel.samples.iter().chain(&panel.baseline).any(|sample| sample.summary.failures > 0)
    };
    let (failing, empty): (Vec<&Slice>, Vec<&Slice>) = slices.panels.iter().partition(has_failures);
    if !spec.is_automatic || spec.metric != Metric::FailureRate || failing.is_empty() || empty.is_empty() {
        return slices.panels.iter().collect();
    }
    let titles = listed(empty.iter().filter_map(|panel| panel.title.as_ref()));
    notes.push(format!("No run failed with {titles}."));
    failing
}

/// Whether some series lies on others at each of its points, so that it could not be seen.
fn hides_a_series(spec: &PlotSpec, pools: &[IndexMap<Value, Vec<&Sample>>]) -> bool {
    /// Markers this near to each other, as a share of the axis, cover each other.
    const NEAR: f64 = 0.015;
    let value_of = |pool: &Vec<&Sample>| analysis::estimate(pool, spec.metric).map(|estimate| estimate.value);
    let series: Vec<HashMap<&Value, f64>> = pools
        .iter()
        .map(|pools| pools.iter().filter_map(|(level, pool)| Some((level, value_of(pool)?))).collect())
        .collect();
    let extent = Extent::of(&Vec::from_iter(series.iter().flat_map(HashMap::values).copied()));
    let is_log = spec.y_axis.is_log.unwrap_or(extent.spread() >= LOG_SPREAD);
    let are_near = |a: f64, b: f64| match is_log {
        _ if a == b => true,
        true => libm::log(a / b).abs() <= NEAR * libm::log(extent.spread()),
        false => (a - b).abs() <= NEAR * extent.high,
    };
    series.iter().enumerate().any(|(place, own)| {
        let is_covered = |(level, &value): (&&Value, &f64)| {
            let mut drawn_later = series[place + 1..].iter().filter_map(|other| other.get(level));
            drawn_later.any(|&theirs| are_near(value, theirs))
        };
        !own.is_empty() && own.iter().all(is_covered)
    })
}

fn panel_marks(
    style: &Style,
    spec: &PlotSpec,
    slices: &Slices,
    panel: &Slice,
    notes: &mut Vec<String>,
) -> (Axis, Vec<Mark>) {
    let factor = slices.x.as_ref().unwrap_or(&SETTING);
    let (levels, numbers) = x_levels(spec, slices, panel, factor, notes);
    let series = slices.series_of(panel);
    let pools: Vec<_> = series.iter().map(|(_, pool)| factors::by(pool, factor)).collect();
    // Series that never meet at a level need not make room for each other.
    let side_by_side =
        levels.iter().any(|level| pools.iter().filter(|pools| pools.contains_key(level)).count() > 1);
    let axis = x_axis(spec, slices, factor, &levels, numbers.as_deref());
    let is_dodged = numbers.is_some() && hides_a_series(spec, &pools);
    if is_dodged {
        notes.push("Series that lie on each other are moved apart a little sideways.".to_owned());
    }
    let mut marks = Vec::new();
    let mut published_marks = Vec::new();
    for (place, ((index, _), pools)) in series.iter().zip(&pools).enumerate() {
        let (place, count) = if side_by_side { (place as f64, series.len() as f64) } else { (0.0, 1.0) };
        let width = (style.width)(count);
        let has_label = levels.len() * count as usize <= MOST_LABELLED_BARS;
        let spots = levels.iter().enumerate().map(|(position, level)| {
            let offset = place + 0.5 - count / 2.0;
            let x = match &numbers {
                Some(numbers) if is_dodged => {
                    axis.moved(numbers[position], offset * (DODGE / count).min(0.02))
                }
                Some(numbers) => numbers[position],
                None => position as f64 + offset * width,
            };
            pools.get(level).map(|pool| Spot { x, width, has_label, pool })
        });
        let spots: Vec<Spot> = spots.flatten().collect();
        marks.extend((style.marks)(&spots, spec.metric, slices.pens[*index]));
        if let Some(offset) = style.published_offset {
            published_marks.extend(spots.iter().filter_map(|spot| published_mark(spot, spec.metric, offset)));
        }
    }
    let baseline = panel.baseline.and_then(|baseline| baseline.value(spec.metric));
    marks.extend(
        baseline.map(|value| Mark::Line { points: vec![(START, value), (END, value)], pen: Pen::BASELINE }),
    );
    // A bar would hide its published value, but on a line that value would hide the measured one.
    let place = if spec.kind.x() == Holds::Numbers { 0 } else { marks.len() };
    marks.splice(place..place, published_marks);
    (axis, marks)
}

/// The levels along the x axis, and their numbers if they are placed by those.
fn x_levels(
    spec: &PlotSpec,
    slices: &Slices,
    panel: &Slice,
    factor: &Key,
    notes: &mut Vec<String>,
) -> (Vec<Value>, Option<Vec<f64>>) {
    if spec.kind.x() == Holds::Numbers {
        // A line must run from left to right, whatever order the user prefers elsewhere.
        let ascending: Vec<Value> = factors::by(&panel.samples, factor).into_keys().collect();
        let numbers: Option<Vec<f64>> = ascending.iter().map(Value::number).collect();
        if numbers.is_some() && !ascending.is_empty() {
            return (ascending, numbers);
        }
    }
    (slices.first_levels(&panel.samples, factor, MOST_CATEGORIES, notes), None)
}

fn published_mark(spot: &Spot, metric: Metric, offset: f64) -> Option<Mark> {
    let value = published(spot.pool, metric)?;
    Some(Mark::marker((spot.x + offset * spot.width, value), Pen::PUBLISHED))
}

fn x_axis(spec: &PlotSpec, slices: &Slices, factor: &Key, levels: &[Value], numbers: Option<&[f64]>) -> Axis {
    let Some(numbers) = numbers else {
        return slices.categories(factor, levels);
    };
    let extent = Extent::of(numbers);
    // Values that double each time crowd the left end of a linear axis.
    let is_crowded = extent.spread() >= 16.0 && numbers[numbers.len() / 2] < extent.high / 3.0;
    let is_log = extent.low >= 0.0 && spec.x_axis.is_log.unwrap_or(is_crowded);
    let unit = if matches!(levels[0], Value::Time(_)) { " (s)" } else { "" };
    let scale = if is_log { ", log scale" } else { "" };
    Axis::parameter(&format!("{}{unit}{scale}", slices.levels.title(factor)), numbers, is_log)
}

/// What stands in the place of a bar or a box without a value.
fn none(spot: &Spot) -> Mark {
    Mark::Text { at: (spot.x, START), text: "none".to_owned(), colour: MUTED, above: true, room: spot.width }
}

fn bar(spot: &Spot, metric: Metric, pen: Pen) -> Vec<Mark> {
    let &Spot { x, width, has_label, pool } = spot;
    let Some(estimate) = analysis::estimate(pool, metric) else {
        return if has_label { vec![none(spot)] } else { Vec::new() };
    };
    let corners = [(x - 0.47 * width, START), (x + 0.47 * width, estimate.value)];
    let mut marks = vec![Mark::Rectangle { corners, pen }];
    marks.extend(Mark::interval(estimate, INK, |value| (x, value)));
    // A bar of no height gets a marker in place of a label.
    if estimate.value == 0.0 {
        marks.push(Mark::marker((x, 0.0), Pen::plain(pen.colour)));
    }
    let above_it = [estimate.interval.map(|(_, high)| high), published(pool, metric)];
    let top = above_it.into_iter().flatten().fold(estimate.value, f64::max);
    let has_label =
        has_label && estimate.value > 0.0 && top.is_finite() && metric.unit() != Unit::Microseconds;
    // An empty label still tells the axis of the value.
    let text = if has_label { metric.show(estimate.value) } else { String::new() };
    marks.push(Mark::Text { at: (x, top), text, colour: INK, above: true, room: width });
    marks
}

fn line(spots: &[Spot], metric: Metric, pen: Pen) -> Vec<Mark> {
    let mut points = Vec::new();
    let mut markers = Vec::new();
    for &Spot { x, pool, .. } in spots {
        let estimate = analysis::estimate(pool, metric);
        points.push(estimate.map(|estimate| (x, estimate.value)));
        if let Some(estimate) = estimate {
            let hollow = analysis::left_out_share(pool, metric) > analysis::MOST_LEFT_OUT;
            markers.extend(Mark::interval(estimate, pen.colour, |value| (x, value)));
            markers.push(Mark::Marker { at: (x, estimate.value), pen, hollow });
        }
    }
    // The line breaks off where a value is missing or infinite.
    let stretches = points.split(|point| point.is_none_or(|(_, value)| value.is_infinite()));
    let lines = stretches
        .filter(|stretch| stretch.len() > 1)
        .map(|stretch| Mark::Line { points: stretch.iter().flatten().copied().collect(), pen });
    lines.chain(markers).collect()
}

fn boxed(spot: &Spot, metric: Metric, pen: Pen) -> Vec<Mark> {
    let &Spot { x, width, pool, .. } = spot;
    let mut values = analysis::values(pool, metric);
    if values.is_empty() {
        return vec![none(spot)];
    }
    if values.len() < FEWEST_IN_A_BOX {
        return values.iter().map(|&value| Mark::marker((x, value), pen)).collect();
    }
    let [low, first, median, third, high] =
        [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| stats::quantile(&mut values, share));
    let (left, right) = (x - 0.4 * width, x + 0.4 * width);

    vec![
        Mark::Whisker { ends: [(x, low), (x, high)], colour: INK, is_rough: false },
        Mark::Rectangle { corners: [(left, first), (right, third)], pen },
        Mark::Line { points: vec![(left, median), (right, median)], pen: Pen::plain(INK) },
    ]
}
