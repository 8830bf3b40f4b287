//! Progress against the budget: the share solved, or the best conflicts so far.

use super::{Measure, title};
use crate::analysis::{Sample, curves};
use crate::experiment::metric::{Quantity, Unit};
use crate::experiment::{PlotKind, PlotSpec};
use crate::plot::chart::{Chart, Mark, Panel, Point, Symbol};
use crate::plot::slices::Slices;
use crate::plot::theme::Pen;
use crate::support::names::capitalised;

pub fn draw(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let is_ecdf = spec.kind == PlotKind::Ecdf;
    let cost = spec.metric.quantity().filter(|_| is_ecdf).unwrap_or(Quantity::NODES);
    let curve =
        |pool: &[&Sample], pen: Pen| if is_ecdf { solved(pool, cost, pen) } else { convergence(pool, pen) };
    let marks_of = |panel| {
        let series =
            slices.series_of(panel).into_iter().flat_map(|(index, pool)| curve(&pool, Pen::of_series(index)));
        series
            .chain(panel.baseline.into_iter().flat_map(|baseline| curve(&[baseline], Pen::BASELINE)))
            .collect()
    };
    let marks: Vec<Vec<Mark>> = slices.panels.iter().map(marks_of).collect();
    let (heading, note, y_title, y_unit) = match is_ecdf {
        true => (
            "Runs solved within a budget",
            "Failed runs stay in the denominator. A curve ends with its longest run.",
            "Solved",
            Unit::Share,
        ),
        false => (
            "Convergence",
            "Bands are 95% intervals. A run that has ended keeps its last value.",
            spec.metric.title,
            Unit::Count,
        ),
    };
    chart.title = title(heading, &[&slices.series.clone().filter(|_| slices.series_levels.len() > 1)]);
    chart.notes.push(note.to_owned());
    chart.legend.extend(slices.named_pens().map(|(pen, name)| (Symbol::Line(pen), name)));
    let x_unit = if cost == Quantity::Duration { Unit::Microseconds } else { Unit::Count };
    let x_axes =
        Measure { title: &capitalised(cost.name()), unit: x_unit, log: spec.log_x, along: |point| point.0 }
            .axes(&marks, &mut chart.notes);
    let y_axes =
        Measure { title: y_title, unit: y_unit, log: spec.log_y.or(Some(false)), along: |point| point.1 }
            .axes(&marks, &mut chart.notes);
    chart.notes.dedup();
    for (((panel, (x, _)), (y, _)), marks) in slices.panels.iter().zip(x_axes).zip(y_axes).zip(marks) {
        chart.panels.push(Panel { title: panel.title.clone(), x, y, marks });
    }
}

/// A curve that never leaves its first point is drawn as that point.
fn stroke(points: Vec<Point>, pen: Pen) -> Option<Mark> {
    let first = *points.first()?;
    Some(if points.iter().all(|&point| point == first) {
        Mark::Marker { at: first, pen, hollow: false }
    } else {
        Mark::Line { points, pen }
    })
}

fn solved(pool: &[&Sample], cost: Quantity, pen: Pen) -> Vec<Mark> {
    let mut so_far = 0.0;
    let steps = curves::solved_by(pool, cost)
        .into_iter()
        .flat_map(|(budget, share)| [(budget, std::mem::replace(&mut so_far, share)), (budget, share)]);
    stroke(steps.collect(), pen).into_iter().collect()
}

fn convergence(pool: &[&Sample], pen: Pen) -> Vec<Mark> {
    let curve = curves::convergence(pool);
    let intervals = || curve.iter().filter_map(|(nodes, estimate)| Some((*nodes, estimate.interval?)));
    let lower = intervals().map(|(nodes, (low, _))| (nodes, low.max(0.0)));
    let outline: Vec<Point> =
        lower.chain(intervals().rev().map(|(nodes, (_, high))| (nodes, high))).collect();
    let band = (!outline.is_empty()).then_some(Mark::Band { outline, colour: pen.colour });
    band.into_iter()
        .chain(stroke(curve.iter().map(|(nodes, estimate)| (*nodes, estimate.value)).collect(), pen))
        .collect()
}
