//! One file for each family of figures, and what they share.

mod curves;
mod heatmap;
mod ranking;
mod ranks;
mod upright;

use super::axis::{Axis, Extent};
use super::chart::{Chart, Mark, Point, Symbol};
use super::slices::Slices;
use super::theme::Pen;
use crate::analysis::{self, Sample, Study};
use crate::experiment::metric::{Metric, Unit};
use crate::experiment::{PlotKind, PlotSpec};
use crate::search::key::SETTING;
use crate::search::{Key, key};
use crate::support::names::listed;
use crate::support::numbers::percent;

/// Values that span this factor get a logarithmic axis, unless the plot says otherwise.
const LOG_SPREAD: f64 = 300.0;
/// Panels share a scale unless one's values are this many times another's.
const SHARED_SPREAD: f64 = 4.0;

pub fn chart(spec: &PlotSpec, study: &Study) -> Chart {
    let draw = match spec.kind {
        PlotKind::Bar | PlotKind::Line | PlotKind::Box => upright::draw,
        PlotKind::Heatmap => heatmap::draw,
        PlotKind::Ranking => ranking::draw,
        PlotKind::Ecdf | PlotKind::Convergence => curves::draw,
        PlotKind::Ranks => return with_own_title(ranks::chart(spec, study), spec),
    };
    let slices = Slices::new(spec, study);
    let has_plain_names = slices.series.as_ref().is_none_or(|series| series.is_naming());
    let legend_title = slices
        .series
        .as_ref()
        .map(Key::to_string)
        .filter(|_| !has_plain_names && slices.series_levels.len() > 1);
    let mut chart = Chart {
        title: String::new(),
        notes: slices.notes.clone(),
        legend_title,
        legend: Vec::new(),
        panels: Vec::new(),
    };
    draw(spec, &slices, &mut chart);
    let has = |shape| {
        chart
            .panels
            .iter()
            .flat_map(|panel| &panel.marks)
            .any(|mark| matches!(mark, Mark::Marker { pen, .. } if pen.shape == shape))
    };
    if has(Pen::PUBLISHED.shape) {
        chart.legend.push((Symbol::Marker { pen: Pen::PUBLISHED, hollow: false }, "published".to_owned()));
    }
    if let Some(baseline) = slices
        .panels
        .iter()
        .find_map(|panel| panel.baseline)
        .filter(|_| !matches!(spec.kind, PlotKind::Heatmap | PlotKind::Box))
    {
        chart.legend.push((Symbol::Line(Pen::BASELINE), baseline.name.clone()));
    }
    if chart.panels.iter().all(|panel| panel.marks.is_empty()) {
        chart.notes.push("No run has a value to show here.".to_owned());
    }
    with_own_title(chart, spec)
}

fn with_own_title(chart: Chart, spec: &PlotSpec) -> Chart {
    Chart { title: spec.title.clone().unwrap_or(chart.title), ..chart }
}

fn axis_title(factor: &Key) -> &str {
    if factor.is_naming() { "" } else { factor }
}

/// The title for a metric against some factors.
fn title(subject: &str, factors: &[&Option<Key>]) -> String {
    let mut named: Vec<&Key> = factors
        .iter()
        .copied()
        .flatten()
        .flat_map(Key::parts)
        .filter(|factor| **factor != key::LABEL)
        .collect();
    named.dedup();
    if named.len() > 1 {
        named.retain(|factor| **factor != SETTING);
    }
    if named.is_empty() { subject.to_owned() } else { format!("{subject} by {}", listed(named)) }
}

fn whisker_note(panels: &[Vec<Mark>]) -> Option<String> {
    let roughness = panels.iter().flatten().filter_map(|mark| match mark {
        Mark::Whisker { is_rough, .. } => Some(*is_rough),
        _ => None,
    });
    let note = match roughness.max()? {
        false => "Whiskers are 95% intervals.",
        true => "Whiskers are 95% intervals; dashed ones rest on too few runs to be trusted.",
    };
    Some(note.to_owned())
}

/// A mean over solved runs flatters an unreliable setting, so the figure says how many failed.
fn failure_note(metric: &Metric, slices: &Slices) -> Option<String> {
    let worst = slices.samples().map(|sample| analysis::failure_rate(&[sample])).fold(0.0, f64::max);
    (metric.ignores_failures() && worst > 0.0)
        .then(|| format!("Failed runs are left out (up to {}% of a setting).", percent(worst)))
}

/// The published value of a mark that stands for one setting. Durations are from other hardware.
fn published(pool: &[&Sample], metric: &Metric) -> Option<f64> {
    let [only] = pool else { return None };
    only.entry.published.as_ref()?.get(metric).filter(|_| metric.unit() != Unit::Microseconds)
}

/// What a kind asks of its measured axis.
struct Measure<'t> {
    title: &'t str,
    unit: Unit,
    log: Option<bool>,
    along: fn(&Point) -> f64,
}

impl Measure<'_> {
    /// One axis for each panel's marks.
    fn axes(&self, panels: &[Vec<Mark>], notes: &mut Vec<String>) -> Vec<(Axis, Extent)> {
        let extent =
            |marks: &mut dyn Iterator<Item = &Mark>| {
                Extent::of(marks.flat_map(|mark| {
                    mark.points().iter().map(|point| ((self.along)(point), mark.is_value()))
                }))
            };
        let own: Vec<Extent> = panels.iter().map(|marks| extent(&mut marks.iter())).collect();
        let common = extent(&mut panels.iter().flatten());
        let value_spread =
            |marks: &Vec<Mark>| extent(&mut marks.iter().filter(|mark| mark.is_value())).spread();
        let is_log = self.log.unwrap_or(
            self.unit != Unit::Share && panels.iter().any(|marks| value_spread(marks) > LOG_SPREAD),
        );
        let is_shared = is_log
            || self.unit == Unit::Share
            || own
                .iter()
                .all(|extent| !extent.high.is_finite() || extent.high * SHARED_SPREAD >= common.high);
        notes.extend((!is_shared).then(|| "Each panel has its own scale.".to_owned()));
        let axis =
            |extent: Extent| (Axis::measured(self.title, self.unit, extent, common.high, is_log), extent);
        own.into_iter().map(|extent| axis(if is_shared { common } else { extent })).collect()
    }
}
