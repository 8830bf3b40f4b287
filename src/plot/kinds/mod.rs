//! One file for each family of figures, and what they share.

mod curves;
mod fits;
mod heatmap;
mod ranking;
mod ranks;
mod scatter;
mod upright;

use indexmap::IndexSet;

use super::axis::{Axis, Extent, titled_time};
use super::chart::{Chart, Mark, Symbol};
use super::point::Point;
use super::slices::Slices;
use super::theme::Pen;
use crate::analysis::{Sample, Study, compare};
use crate::experiment::metric::Metric;
use crate::experiment::{AxisSpec, Holds, Levels, PlotKind, PlotSpec};
use crate::search::key::SETTING;
use crate::search::{Key, Unit, key};
use crate::support::names::{capitalised, listed, within_a_sentence};

/// Values that span this factor get a logarithmic axis, unless the plot says otherwise.
const LOG_SPREAD: f64 = 100.0;
/// Panels share a scale unless one's values are this many times another's.
const SHARED_SPREAD: f64 = 4.0;
const NO_VALUES: &str = "No run has a value to show here.";

pub fn chart(spec: &PlotSpec, slices: &Slices, study: &Study) -> Chart {
    let draw = match spec.kind {
        PlotKind::Bar => upright::bars,
        PlotKind::Line => upright::lines,
        PlotKind::Box => upright::boxes,
        PlotKind::Heatmap => heatmap::draw,
        PlotKind::Ranking => ranking::draw,
        PlotKind::Ecdf | PlotKind::Survival | PlotKind::Convergence => curves::draw,
        PlotKind::Scatter => return finished(scatter::chart(spec, study), spec),
        PlotKind::Ranks => return finished(ranks::chart(spec, study), spec),
    };
    let legend_title = slices.varied_series().and_then(|series| slices.title_of(series));
    let mut chart = Chart { notes: slices.notes.clone(), legend_title, ..Chart::default() };
    draw(spec, slices, &mut chart);
    if let Some(model) = spec.fit {
        fits::add(model, spec, slices, &mut chart);
    }
    let is_published =
        |mark: &Mark| matches!(mark, Mark::Marker { pen, .. } if pen.shape == Pen::PUBLISHED.shape);
    if chart.panels.iter().flat_map(|panel| &panel.marks).any(is_published) {
        chart.legend.push((Symbol::Marker { pen: Pen::PUBLISHED, hollow: false }, "published".to_owned()));
    }
    if let Some(baseline) = slices.panels.iter().find_map(|panel| panel.baseline) {
        chart.legend.push((Symbol::Line(Pen::BASELINE), slices.levels.setting_name(&baseline.name)));
    }
    if spec.shows_times() {
        chart.notes.extend(times_note(&slices.drawn()));
    }
    if chart.is_empty() {
        chart.legend.clear();
        chart.legend_title = None;
        chart.notes = [slices.notes.clone(), vec![NO_VALUES.to_owned()]].concat();
    }
    finished(chart, spec)
}

/// Gives the chart the titles and limits that the user asked for, and each of its notes once.
fn finished(mut chart: Chart, spec: &PlotSpec) -> Chart {
    let mut hides_values = false;
    for panel in &mut chart.panels {
        for (axis, wanted) in [(&mut panel.x, &spec.x_axis), (&mut panel.y, &spec.y_axis)] {
            // The title of an axis of times goes with its unit, and has been settled with it.
            if !axis.holds_times
                && let Some(title) = &wanted.title
            {
                axis.title.clone_from(title);
            }
            if !axis.is_categorical
                && let Some(limits) = wanted.limits
            {
                axis.limit(limits);
            }
        }
        let mut values = panel
            .marks
            .iter()
            .filter(|mark| mark.is_value() || spec.kind.y() == Holds::Spread)
            .flat_map(Mark::points);
        hides_values |= values.any(|&(x, y)| !panel.x.shows(x) || !panel.y.shows(y));
    }
    if hides_values && spec.x_axis.limits.or(spec.y_axis.limits).is_some() {
        chart.notes.push("Some values lie beyond the ends of the axes.".to_owned());
    }
    if spec.kind.properties().has_bars && spec.y_axis.limits.is_some_and(|[low, _]| low > 0.0) {
        chart.notes.push("The bars do not start at zero.".to_owned());
    }
    // Several panels, or both axes, may call for the same note.
    let notes: IndexSet<String> = chart.notes.into_iter().collect();
    Chart { title: spec.title.clone().unwrap_or(chart.title), notes: notes.into_iter().collect(), ..chart }
}

/// Names the series that have no mark in any panel. `drawn` are the places of the others.
fn absence_note(slices: &Slices, drawn: &[usize]) -> Option<String> {
    let series = slices.series.as_ref()?;
    let absent = (0..slices.series_levels.len()).filter(|index| !drawn.contains(index));
    let names: Vec<String> = absent.map(|index| slices.series_name(index)).collect();
    if names.is_empty() || drawn.is_empty() {
        return None;
    }
    Some(no_value_for(series, names, slices.levels))
}

fn no_value_for(factor: &Key, names: Vec<String>, levels: &Levels) -> String {
    let prefix = if factor.is_naming() { String::new() } else { format!("{} = ", levels.title(factor)) };
    format!("No run gives a value for {prefix}{}.", listed(names))
}

fn times_note(samples: &[&Sample]) -> Option<String> {
    compare::about_times(samples).map(|clause| format!("{}.", capitalised(&clause)))
}

/// The title for a metric against some factors.
fn title(subject: &str, factors: &[Option<&Key>], levels: &Levels) -> String {
    let mut named: Vec<&Key> = factors.iter().copied().flatten().flat_map(Key::parts).collect();
    named.retain(|factor| **factor != key::LABEL);
    named.dedup();
    if named.len() > 1 {
        named.retain(|factor| **factor != SETTING);
    }
    if named.is_empty() {
        subject.to_owned()
    } else {
        format!(
            "{subject} by {}",
            listed(named.iter().map(|factor| within_a_sentence(&levels.title(factor))))
        )
    }
}

fn whisker_note(panels: &[Vec<Mark>]) -> Option<String> {
    let roughness = panels.iter().flatten().filter_map(|mark| match mark {
        Mark::Whisker { is_rough, .. } => Some(*is_rough),
        _ => None,
    });
    let note = match roughness.max()? {
        false => "Whiskers are 95% intervals.",
        true => "Whiskers are 95% intervals; dashed ones are rough, and may be too short.",
    };
    Some(note.to_owned())
}

/// The published value of a mark that stands for one setting. Durations are from other hardware.
fn published(pool: &[&Sample], metric: Metric) -> Option<f64> {
    if metric == Metric::SolvableRate && compare::by_problem(pool, None).len() == 1 {
        return pool.iter().find_map(|sample| sample.entry.published.as_ref()?.get(metric));
    }
    let [only] = pool else { return None };
    if metric.unit() == Unit::Microseconds {
        return None;
    }
    only.entry.published.as_ref()?.get(metric)
}

/// What a kind asks of its measured axis.
struct MeasuredAxis<'t> {
    title: &'t str,
    unit: Unit,
    wanted: &'t AxisSpec,
    /// Bars need an axis from zero, whatever they measure.
    has_bars: bool,
    along: fn(&Point) -> f64,
}

impl<'t> MeasuredAxis<'t> {
    fn x(title: &'t str, unit: Unit, wanted: &'t AxisSpec) -> Self {
        Self { title, unit, wanted, has_bars: false, along: |point| point.0 }
    }

    fn y(title: &'t str, unit: Unit, wanted: &'t AxisSpec) -> Self {
        Self { along: |point| point.1, ..Self::x(title, unit, wanted) }
    }

    fn extent<'m>(&self, marks: impl Iterator<Item = &'m Mark>) -> Extent {
        let mut extent = Extent::EMPTY;
        for mark in marks {
            mark.points().iter().for_each(|point| extent.include((self.along)(point), mark.is_value()));
        }
        extent
    }

    /// One axis for each panel's marks.
    fn axes(&self, panels: &[Vec<Mark>], notes: &mut Vec<String>) -> Vec<Axis> {
        let own: Vec<Extent> = panels.iter().map(|marks| self.extent(marks.iter())).collect();
        let common = self.extent(panels.iter().flatten());
        let value_spread =
            |marks: &Vec<Mark>| self.extent(marks.iter().filter(|mark| mark.is_value())).spread();
        let may_be_log = ![Unit::Share, Unit::Pairs].contains(&self.unit) && common.low >= 0.0;
        let is_log = self
            .wanted
            .is_log
            .unwrap_or(may_be_log && panels.iter().any(|marks| value_spread(marks) >= LOG_SPREAD));
        let is_close_up = self.unit == Unit::Pairs && !self.has_bars && !is_log && common.high.is_finite();
        let are_alike = |extent: &Extent| match extent.high {
            high if !high.is_finite() => true,
            high if is_close_up => (high - extent.low) * SHARED_SPREAD >= common.high - common.low,
            high => high.max(-extent.low) * SHARED_SPREAD >= common.high.max(-common.low),
        };
        let is_shared =
            is_log || self.wanted.limits.is_some() || self.unit == Unit::Share || own.iter().all(are_alike);
        if !is_shared {
            notes.push("Each panel has its own scale.".to_owned());
        }
        let own_title = if self.unit == Unit::Microseconds { self.wanted.title.as_ref() } else { None };
        let (own_title, highest) = own_title.map(|title| titled_time(title, common.high)).unzip();
        let axis = |extent: Extent| {
            if is_close_up && extent.high.is_finite() {
                return Axis::spanning(self.title, &[extent.low, extent.high]);
            }
            let mut axis =
                Axis::measured(self.title, self.unit, extent, highest.unwrap_or(common.high), is_log);
            axis.title = own_title.clone().unwrap_or(axis.title);
            if self.has_bars && extent.high.is_finite() { axis.with_headroom(extent.high) } else { axis }
        };
        own.into_iter().map(|extent| axis(if is_shared { common } else { extent })).collect()
    }
}
