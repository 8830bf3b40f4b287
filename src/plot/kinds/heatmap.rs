//! A metric in a grid of two parameters, with its value in each cell.

use super::{LOG_SPREAD, title};
use crate::analysis::{self, factors};
use crate::experiment::PlotSpec;
use crate::plot::axis::{Axis, Extent};
use crate::plot::chart::{Chart, Mark, Panel, Symbol};
use crate::plot::slices::Slices;
use crate::plot::theme::{NO_VALUE, ON_PALE, Pen, ramp};
use crate::search::Unit;
use crate::search::key::SETTING;
use crate::support::names::capitalised;

const MOST_COLUMNS: usize = 48;

pub fn draw(spec: &PlotSpec, slices: &Slices, chart: &mut Chart) {
    let (metric, across) = (spec.metric, slices.x.as_ref().unwrap_or(&SETTING));
    let columns = slices.first_levels(&slices.drawn(), across, MOST_COLUMNS, &mut chart.notes);
    let cells_of = |panel| {
        let mut cells = Vec::new();
        for (row, pool) in slices.series_of(panel) {
            let pools = factors::by(&pool, across);
            for (column, level) in columns.iter().enumerate() {
                let Some(pool) = pools.get(level) else { continue };
                let value = analysis::estimate(pool, metric).map(|found| found.value);
                cells.push(((column as f64, row as f64), value));
            }
        }
        cells
    };
    let cells: Vec<Vec<_>> = slices.panels.iter().map(cells_of).collect();
    let values: Vec<f64> = cells.iter().flatten().filter_map(|&(_, value)| value).collect();
    let extent = Extent::of(&values);
    let is_log = metric.unit() != Unit::Share && !extent.has_zero && extent.spread() >= LOG_SPREAD;
    let scale = if metric.unit() == Unit::Pairs && extent.high.is_finite() {
        Axis::spanning(&metric.title(), &[extent.low, extent.high])
    } else {
        Axis::measured(&metric.title(), metric.unit(), extent, extent.high, is_log)
    };

    let subject = capitalised(&metric.words_with_unit());
    chart.title = title(&subject, &[slices.series.as_ref(), slices.x.as_ref()], slices.levels);
    chart.notes.extend(analysis::about_runs_counted(&slices.drawn(), metric));
    chart.legend_title = Some(scale.title.clone());
    for (value, label) in &scale.ticks {
        let (colour, _) = ramp(scale.share(*value));
        chart.legend.push((Symbol::Swatch(Pen::plain(colour)), label.clone()));
    }
    for (panel, cells) in slices.panels.iter().zip(cells) {
        let mut marks = Vec::new();
        for ((x, y), value) in cells {
            let (colour, ink) = value.map_or((NO_VALUE, ON_PALE), |value| ramp(scale.share(value)));
            let text = value.map_or("none".to_owned(), |value| metric.show(value));
            let corners = [(x - 0.49, y - 0.48), (x + 0.49, y + 0.48)];
            marks.push(Mark::Rectangle { corners, pen: Pen::plain(colour) });
            marks.push(Mark::Text { at: (x, y), text, colour: ink, above: false, room: 1.0 });
        }
        chart.panels.push(Panel {
            title: panel.title.clone(),
            x: slices.categories(across, &columns),
            y: slices.categories(slices.series.as_ref().unwrap_or(&SETTING), &slices.series_levels),
            marks,
        });
    }
}
