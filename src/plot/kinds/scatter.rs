//! Two settings against each other, with one point for each seed or instance that they share.

use super::{MeasuredAxis, NO_VALUES, times_note};
use crate::analysis::{Sample, Study, compare};
use crate::experiment::{AxisSpec, PlotSpec};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::theme::Pen;
use crate::search::{Measure, Status, Unit};
use crate::support::names::capitalised;
use crate::support::numbers::{counted, grouped};

const MOST_PANELS: usize = 12;
/// More than these would only hide each other.
const MOST_POINTS: usize = 1000;

/// What the two runs of a point found.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Solution,
    Proof,
    Failure,
}

const LEGEND: [(Found, &str); 3] = [
    (Found::Solution, "solution found"),
    (Found::Proof, "proof of no solution"),
    (Found::Failure, "one or both runs failed"),
];

struct Point {
    at: (f64, f64),
    found: Found,
}

pub fn chart(spec: &PlotSpec, study: &Study) -> Chart {
    let measure = spec.metric.measure().unwrap_or(Measure::NODES);
    let mut samples = study.measured();
    samples.retain(|sample| spec.filter.matches(sample.entry));
    let mut pairs = Vec::new();
    for (problem, rivals) in compare::by_problem(&samples, None) {
        let mut sides =
            spec.sides.iter().map(|side| rivals.iter().copied().find(|rival| side.matches(rival.entry)));
        if let (Some(Some(across)), Some(Some(upwards))) = (sides.next(), sides.next()) {
            pairs.push((problem, [across, upwards]));
        }
    }
    let Some(&(_, first_pair)) = pairs.first() else {
        return Chart { notes: vec![NO_VALUES.to_owned()], ..Chart::default() };
    };
    let names = first_pair.map(|sample| study.experiment.levels.setting_name(&sample.short_name));
    let mut chart = Chart {
        title: format!("{}: {} against {}", capitalised(measure.words), names[1], names[0]),
        notes: notes(&first_pair, &names[1], measure),
        ..Chart::default()
    };
    if pairs.len() > MOST_PANELS {
        chart
            .notes
            .push(format!("The figure shows the first {MOST_PANELS} of {} problems.", grouped(pairs.len())));
        pairs.truncate(MOST_PANELS);
    }
    let mut panels: Vec<Vec<Point>> = pairs.iter().map(|(_, pair)| points(*pair, measure)).collect();
    if panels.iter().any(|points| points.len() > MOST_POINTS) {
        chart.notes.push(format!("Each panel shows only its first {}.", counted(MOST_POINTS, "point")));
        panels.iter_mut().for_each(|points| points.truncate(MOST_POINTS));
    }
    let pen = |found: Found| Pen::numbered(found as usize, spec.look.is_for_paper);
    let occurs = |found: Found| panels.iter().flatten().any(|point| point.found == found);
    for (found, name) in LEGEND.into_iter().filter(|&(found, _)| occurs(found)) {
        chart
            .legend
            .push((Symbol::Marker { pen: pen(found), hollow: found == Found::Failure }, name.to_owned()));
    }
    if occurs(Found::Failure) {
        chart.notes.push("A failed run stands at the value that it had when it ended.".to_owned());
    }
    let marker =
        |&Point { at, found }: &Point| Mark::Marker { at, pen: pen(found), hollow: found == Found::Failure };
    let marks = panels.iter().map(|points| points.iter().map(marker).chain(diagonal(points)).collect());
    // Both axes span the values of both settings, so that the diagonal runs from corner to corner.
    let mut axes = |name: &str, wanted: &AxisSpec| {
        let mirrored = |points: &Vec<Point>| -> Vec<Mark> {
            let values = points.iter().flat_map(|point| [point.at.0, point.at.1]);
            values.map(|value| Mark::marker((value, value), Pen::BASELINE)).collect()
        };
        let title = format!("{} of {name}", capitalised(measure.words));
        let axis = MeasuredAxis::x(&title, measure.unit, wanted);
        axis.axes(&Vec::from_iter(panels.iter().map(mirrored)), &mut chart.notes)
    };
    let both = axes(&names[0], &spec.x_axis).into_iter().zip(axes(&names[1], &spec.y_axis));
    for (((problem, _), marks), (x, y)) in pairs.iter().zip(marks).zip(both) {
        chart.panels.push(Panel { title: Some(problem.to_string()), x, y, marks });
    }
    chart
}

fn notes(pair: &[&Sample; 2], upper_name: &str, measure: Measure) -> Vec<String> {
    let entry = pair[0].entry;
    let unit = match (&entry.file, entry.setting.instances()) {
        (Some(_), _) if entry.repetitions > 1 => "one repetition of a file",
        (_, Some(_)) => "an instance",
        (_, None) => "a seed",
    };
    let mut notes =
        vec![format!("Each point is {unit}. Below the dashed line, {upper_name} has the lower value.")];
    if measure.unit == Unit::Microseconds {
        notes.extend(times_note(pair));
    }
    if !compare::count_alike(pair, measure) {
        notes.push(format!("The two do not count the same work as {}.", measure.words));
    }
    notes
}

fn points(pair: [&Sample; 2], measure: Measure) -> Vec<Point> {
    let point = |repetition: u32| {
        let rows = [pair[0].row(repetition)?, pair[1].row(repetition)?];
        let at = (pair[0].observe(&rows[0], &measure).value?, pair[1].observe(&rows[1], &measure).value?);
        let found = match rows[0].status {
            _ if rows.iter().any(|row| row.status.is_failure()) => Found::Failure,
            Status::NoSolution => Found::Proof,
            _ => Found::Solution,
        };
        Some(Point { at, found })
    };
    if pair.iter().any(|sample| sample.entry.is_independent()) {
        return Vec::new();
    }
    crate::analysis::shared_repetitions(&pair).filter_map(point).collect()
}

/// The line on which the two are equal. A logarithmic axis has no place for zero on it.
fn diagonal(points: &[Point]) -> Option<Mark> {
    let values = || points.iter().flat_map(|point| [point.at.0, point.at.1]).filter(|&value| value != 0.0);
    let ends = [values().reduce(f64::min)?, values().reduce(f64::max)?];
    Some(Mark::Line { points: ends.map(|end| (end, end)).to_vec(), pen: Pen::BASELINE })
}
