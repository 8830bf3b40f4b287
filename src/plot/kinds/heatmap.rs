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
            let of_row =
                columns.iter().enumerate().filter_map(|(column, level)| Some((column, pools.get(level)?)));
            cells.extend(of_row.map(|(column, pool)| {
                ((column as f64, row as f64), analysis::estimate(pool, metric).map(|found| found.value))
            }));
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
    chart.legend = scale
        .ticks
        .iter()
        .map(|(value, label)| (Symbol::Swatch(Pen::plain(ramp(scale.share(*value)).0)), label.clone()))
        .collect();
    for (panel, cells) in slices.panels.iter().zip(cells) {
        let marks = cells.into_iter().flat_map(|((x, y), value)| {
            let (colour, ink) = value.map_or((NO_VALUE, ON_PALE), |value| ramp(scale.share(value)));
            let text = value.map_or("none".to_owned(), |value| metric.show(value));
            [
                Mark::Rectangle {
                    corners: [(x - 0.49, y - 0.48), (x + 0.49, y + 0.48)],
                    pen: Pen::plain(colour),
                },
                Mark::Text { at: (x, y), text, colour: ink, above: false, room: 1.0 },
            ]
        });
        chart.panels.push(Panel {
            title: panel.title.clone(),
            x: slices.categories(across, &columns),
            y: slices.categories(slices.series.as_ref().unwrap_or(&SETTING), &slices.series_levels),
            marks: marks.collect(),
        });
    }
}
