//! Settings sorted from best to worst, each with its interval.

use foldhash::HashMap;

use super::{MeasuredAxis, published, whisker_note};
use crate::analysis::{self, compare};
use crate::experiment::metric::Metric;
use crate::experiment::{AxisSpec, PlotSpec};
use crate::plot::axis::{Axis, END, START};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::slices::{MOST_CATEGORIES, Slice, Slices};
use crate::plot::theme::Pen;
use crate::search::Measure;
use crate::stats::Estimate;
use crate::support::numbers::percent;
use crate::support::order::Arrange;

pub fn draw(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let metric = spec.metric;
    chart.title = format!("{}: settings from best to worst", metric.title());
    let (names, marks): (Vec<Vec<String>>, Vec<Vec<Mark>>) =
        slices.panels.iter().map(|panel| rows(spec, slices, panel)).unzip();
    chart.notes.extend(whisker_note(&marks));
    if names.iter().any(|names| names.len() == MOST_CATEGORIES) {
        chart.notes.push(format!("The figure shows at most the best {MOST_CATEGORIES}."));
    }
    chart.notes.extend(analysis::about_runs_counted(&slices.drawn(), metric));
    let mixes_nodes = metric == Metric::ERT || metric.measure() == Some(Measure::NODES);
    if mixes_nodes && slices.panels.iter().any(|panel| !compare::count_alike(&panel.samples, Measure::NODES))
    {
        chart.notes.push(
            "A node is different work in different algorithms, so the findings rank them by time.".to_owned(),
        );
    }
    chart.legend.extend(slices.named_pens().map(|(pen, name)| (Symbol::Marker { pen, hollow: false }, name)));
    let wanted = AxisSpec { is_log: spec.x_axis.is_log.or(spec.y_axis.is_log), ..spec.x_axis.clone() };
    let axes = MeasuredAxis::x(&metric.title(), metric.unit(), &wanted).axes(&marks, &mut chart.notes);
    for (((panel, x), names), marks) in slices.panels.iter().zip(axes).zip(names).zip(marks) {
        chart.panels.push(Panel { title: panel.title.clone(), x, y: Axis::categories("", names), marks });
    }
}

fn rows(spec: &PlotSpec, slices: &Slices, panel: &Slice) -> (Vec<String>, Vec<Mark>) {
    let metric = spec.metric;
    let mut rows = Vec::new();
    for (index, pool) in slices.series_of(panel) {
        for sample in pool {
            rows.push((sample, slices.pens[index], analysis::estimate(&[sample], metric)));
        }
    }
    // The order is that of the findings, wherever the figure's own metric leaves it open.
    let mut ordered = panel.samples.clone();
    compare::sort_by_success(&mut ordered);
    let place_of: HashMap<usize, usize> = ordered.iter().map(|sample| sample.index).zip(0..).collect();
    rows.arrange_by_key(|(sample, ..)| place_of[&sample.index]);
    let direction = if metric.higher_is_better() { -1.0 } else { 1.0 };
    let badness =
        |estimate: &Option<Estimate>| estimate.map_or(f64::INFINITY, |estimate| direction * estimate.value);
    rows.arrange_by(|a, b| badness(&a.2).total_cmp(&badness(&b.2)));
    rows.truncate(MOST_CATEGORIES);

    let baseline = panel.baseline.and_then(|baseline| baseline.value(metric));
    let line = |value: f64| Mark::Line { points: vec![(value, START), (value, END)], pen: Pen::BASELINE };
    let mut marks = Vec::from_iter(baseline.map(line));
    let mut names = Vec::new();
    for (sample, pen, estimate) in rows {
        let name = slices.levels.setting_name(&sample.short_name);
        let pool = [sample];
        let y = names.len() as f64;
        let failed = analysis::failure_rate(&pool);
        names.push(if estimate.is_none() {
            format!("{name} (no value)")
        } else if metric.ignores_failures() && failed > 0.0 {
            format!("{name} ({}% failed)", percent(failed))
        } else if let lacking = analysis::left_out_share(&pool, metric)
            && lacking > analysis::MOST_LEFT_OUT
        {
            format!("{name} ({}% without a value)", percent(lacking))
        } else {
            name
        });
        if let Some(estimate) = estimate {
            marks.extend(Mark::interval(estimate, pen.colour, |value| (value, y)));
            marks.push(Mark::marker((estimate.value, y), pen));
        }
        marks.extend(published(&pool, metric).map(|value| Mark::marker((value, y), Pen::PUBLISHED)));
    }
    (names, marks)
}
