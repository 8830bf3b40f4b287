//! Bars, lines and boxes: a metric upwards, against a parameter.

use plotters::style::RGBColor;

use super::{Measure, axis_title, failure_note, published, title, whisker_note};
use crate::analysis::{self, Sample, factors};
use crate::experiment::metric::{Metric, Unit};
use crate::experiment::{PlotKind, PlotSpec};
use crate::plot::axis::{Axis, END, Extent, START};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::slices::{MOST_CATEGORIES, Slice, Slices};
use crate::plot::theme::{INK, MUTED, Pen};
use crate::search::key::SETTING;
use crate::search::{Key, Value};
use crate::stats;
use crate::support::names::capitalised;

/// The part of a category's width that its bars fill.
const FILL: f64 = 0.8;
const MOST_LABELLED_BARS: usize = 16;
/// A point whose runs failed more often than this is drawn hollow.
const UNRELIABLE: f64 = 0.05;

/// Where one series stands at one level.
struct Spot<'p, 's, 'a> {
    x: f64,
    width: f64,
    pool: &'p [&'s Sample<'a>],
}

pub fn draw(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let metric = spec.metric;
    let quantity =
        metric.quantity().filter(|_| spec.kind == PlotKind::Box).map(|quantity| capitalised(quantity.name()));
    let measured = quantity.as_deref().unwrap_or(metric.title);
    chart.title = title(measured, &[&slices.x, &slices.series]);
    let (x_axes, marks): (Vec<Axis>, Vec<Vec<Mark>>) =
        slices.panels.iter().map(|panel| panel_marks(spec, slices, panel, &mut chart.notes)).unzip();
    let any = |wanted: fn(&Mark) -> bool| marks.iter().flatten().any(wanted);
    match spec.kind {
        PlotKind::Box => chart
            .notes
            .push("Boxes show the quartiles, and whiskers the 5th and 95th percentiles.".to_owned()),
        _ => chart.notes.extend(whisker_note(&marks)),
    }
    chart.notes.extend(failure_note(metric, slices));
    let key = |pen: Pen| {
        if spec.kind == PlotKind::Line { Symbol::MarkedLine(pen) } else { Symbol::Swatch(pen.colour) }
    };
    chart.legend.extend(slices.named_pens().map(|(pen, name)| (key(pen), name)));
    if any(|mark| matches!(mark, Mark::Marker { hollow: true, .. })) {
        chart
            .legend
            .push((Symbol::Marker { pen: Pen::BASELINE, hollow: true }, "over 5% of runs failed".to_owned()));
    }
    let y_axes = Measure { title: measured, unit: metric.unit(), log: spec.log_y, along: |point| point.1 }
        .axes(&marks, &mut chart.notes);
    for (((panel, x), (y, extent)), marks) in slices.panels.iter().zip(x_axes).zip(y_axes).zip(marks) {
        let y = if spec.kind == PlotKind::Bar && extent.high.is_finite() {
            y.with_headroom(extent.high)
        } else {
            y
        };
        chart.panels.push(Panel { title: panel.title.clone(), x, y, marks });
    }
}

fn panel_marks(
    spec: &PlotSpec,
    slices: &Slices,
    panel: &Slice,
    notes: &mut Vec<String>,
) -> (Axis, Vec<Mark>) {
    let factor = slices.x.as_ref().unwrap_or(&SETTING);
    let mut levels: Vec<Value> = factors::by(&panel.samples, factor).into_keys().collect();
    let numbers: Option<Vec<f64>> = levels.iter().map(Value::number).collect();
    let numbers = numbers.filter(|numbers| spec.kind == PlotKind::Line && !numbers.is_empty());
    let note = format!("Shows the first {MOST_CATEGORIES} values of {factor}.");
    if numbers.is_none() && levels.len() > MOST_CATEGORIES {
        levels.truncate(MOST_CATEGORIES);
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    let series = slices.series_of(panel);
    let pools: Vec<_> = series.iter().map(|(_, pool)| factors::by(pool, factor)).collect();
    // Series that never meet at a level need not make room for each other.
    let side_by_side =
        levels.iter().any(|level| pools.iter().filter(|pools| pools.contains_key(level)).count() > 1);
    let (mut marks, mut on_top) = (Vec::new(), Vec::new());
    for (place, ((index, _), pools)) in series.iter().zip(&pools).enumerate() {
        let (place, count) = if side_by_side { (place as f64, series.len() as f64) } else { (0.0, 1.0) };
        let width =
            if spec.kind == PlotKind::Line { (0.3 / count).min(0.05) } else { (FILL / count).min(0.6) };
        let spots = levels.iter().enumerate().map(|(position, level)| {
            let x = numbers
                .as_ref()
                .map_or(position as f64 + (place + 0.5 - count / 2.0) * width, |numbers| numbers[position]);
            pools.get(level).map(|pool| Spot { x, width, pool })
        });
        let spots: Vec<Spot> = spots.flatten().collect();
        let pen = Pen::of_series(*index);
        match spec.kind {
            PlotKind::Line => line(&spots, spec.metric, pen, &mut marks),
            PlotKind::Box => spots.iter().for_each(|spot| marks.extend(boxed(spot, spec.metric, pen.colour))),
            _ => spots.iter().for_each(|spot| {
                bar(
                    spot,
                    spec.metric,
                    pen.colour,
                    levels.len() * count as usize <= MOST_LABELLED_BARS,
                    &mut marks,
                )
            }),
        }
        let references = spots
            .iter()
            .filter(|_| spec.kind != PlotKind::Box)
            .filter_map(|spot| Some((spot, published(spot.pool, spec.metric)?)));
        let beside = if spec.kind == PlotKind::Bar { 0.27 } else { 0.0 };
        on_top.extend(references.map(|(spot, value)| Mark::Marker {
            at: (spot.x + beside * spot.width, value),
            pen: Pen::PUBLISHED,
            hollow: false,
        }));
    }
    let baseline = panel
        .baseline
        .filter(|_| spec.kind != PlotKind::Box)
        .and_then(|baseline| baseline.summary.value(spec.metric));
    marks.extend(
        baseline.map(|value| Mark::Line { points: vec![(START, value), (END, value)], pen: Pen::BASELINE }),
    );
    marks.append(&mut on_top);
    (x_axis(spec, factor, &levels, numbers), marks)
}

fn x_axis(spec: &PlotSpec, factor: &Key, levels: &[Value], numbers: Option<Vec<f64>>) -> Axis {
    let Some(numbers) = numbers else {
        return Axis::categories(axis_title(factor), levels.iter().map(Value::to_string));
    };
    let extent = Extent::of(numbers.iter().map(|&number| (number, true)));
    // Values that double each time crowd the left end of a linear axis.
    let is_log = extent.low >= 0.0
        && spec.log_x.unwrap_or(extent.spread() >= 16.0 && numbers[numbers.len() / 2] < extent.high / 3.0);
    let unit = if matches!(levels[0], Value::Time(_)) { " (s)" } else { "" };
    Axis::parameter(&format!("{factor}{unit}{}", if is_log { ", log scale" } else { "" }), &numbers, is_log)
}

fn bar(spot: &Spot, metric: &Metric, colour: RGBColor, labelled: bool, marks: &mut Vec<Mark>) {
    let &Spot { x, width, pool } = spot;
    let Some(estimate) = analysis::estimate(pool, metric) else {
        return marks.extend(labelled.then(|| Mark::Text {
            at: (x, START),
            text: "none".to_owned(),
            colour: MUTED,
            above: true,
            room: width,
        }));
    };
    marks.push(Mark::Rectangle {
        corners: [(x - 0.47 * width, START), (x + 0.47 * width, estimate.value)],
        colour,
    });
    marks.extend(estimate.interval.map(|(low, high)| Mark::Whisker {
        ends: [(x, low), (x, high)],
        colour: INK,
        is_rough: estimate.is_rough,
    }));
    let top = [estimate.interval.map(|(_, high)| high), published(pool, metric)]
        .into_iter()
        .flatten()
        .fold(estimate.value, f64::max);
    // A label on top of a whisker that dwarfs its bar would seem to name the whisker's end.
    let labelled = labelled && estimate.value > 0.0;
    marks.extend((estimate.value == 0.0).then_some(Mark::Marker {
        at: (x, 0.0),
        pen: Pen { colour, ..Pen::of_series(0) },
        hollow: false,
    }));
    // An empty label still tells the axis of the value.
    let text = if labelled && top.is_finite() && metric.unit() != Unit::Microseconds {
        metric.show(estimate.value)
    } else {
        String::new()
    };
    marks.push(Mark::Text { at: (x, top), text, colour: INK, above: true, room: width });
}

fn line(spots: &[Spot], metric: &Metric, pen: Pen, marks: &mut Vec<Mark>) {
    let estimates: Vec<_> = spots.iter().map(|spot| analysis::estimate(spot.pool, metric)).collect();
    let points: Vec<_> = spots
        .iter()
        .zip(&estimates)
        .map(|(spot, estimate)| estimate.map(|estimate| (spot.x, estimate.value)))
        .collect();
    let stretches = points
        .split(|point| point.is_none_or(|(_, value)| value.is_infinite()))
        .filter(|stretch| stretch.len() > 1);
    marks.extend(
        stretches.map(|stretch| Mark::Line { points: stretch.iter().flatten().copied().collect(), pen }),
    );
    for (Spot { x, pool, .. }, estimate) in
        spots.iter().zip(estimates).filter_map(|(spot, estimate)| Some((spot, estimate?)))
    {
        marks.extend(estimate.interval.map(|(low, high)| Mark::Whisker {
            ends: [(*x, low), (*x, high)],
            colour: pen.colour,
            is_rough: estimate.is_rough,
        }));
        marks.push(Mark::Marker {
            at: (*x, estimate.value),
            pen,
            hollow: metric.ignores_failures() && analysis::failure_rate(pool) > UNRELIABLE,
        });
    }
}

fn boxed(&Spot { x, width, pool }: &Spot, metric: &Metric, colour: RGBColor) -> Vec<Mark> {
    let mut values = metric.quantity().map(|quantity| analysis::values(pool, quantity)).unwrap_or_default();
    if values.is_empty() {
        return Vec::new();
    }
    let [low, first, median, third, high] =
        [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| stats::quantile(&mut values, share));
    let (left, right) = (x - 0.4 * width, x + 0.4 * width);

    vec![
        Mark::Whisker { ends: [(x, low), (x, high)], colour: INK, is_rough: false },
        Mark::Rectangle { corners: [(left, first), (right, third)], colour },
        Mark::Line {
            points: vec![(left, median), (right, median)],
            pen: Pen { colour: INK, ..Pen::of_series(0) },
        },
    ]
}
