//! The values that the tuner chose, and how widely they vary between a cell's tunings.

use indexmap::IndexMap;

use super::document::{Cell, Table};
use super::summary::by_named_setting;
use crate::analysis::Sample;
use crate::analysis::tuned::Tuned;
use crate::experiment::Levels;
use crate::experiment::tune::Dimension;
use crate::search::{Key, Value};
use crate::stats;
use crate::support::names::listed;
use crate::support::numbers::rounded;
use crate::support::order::Arrange;

pub fn table(cells: &[Tuned], samples: &[&Sample], levels: &Levels) -> Table {
    let mut by_key: IndexMap<&Key, Vec<(&Tuned, &Dimension)>> = IndexMap::new();
    for cell in cells {
        for dimension in &cell.tuning.cell.dimensions {
            by_key.entry(&dimension.key).or_default().push((cell, dimension));
        }
    }
    let mut caption = "The values that the tuner chose for each cell.".to_owned();
    if cells.iter().any(|cell| cell.winners.len() > 1) {
        let dimensions = || by_key.values().flatten().map(|(_, dimension)| dimension);
        if dimensions().any(|dimension| dimension.is_ordered()) {
            caption +=
                " A number is the median over the tunings, with the lowest and the highest in brackets.";
        }
        if !dimensions().all(|dimension| dimension.is_ordered()) {
            caption += " A choice is given with the number of tunings that made it, and no other was made more often.";
        }
        caption += &spreads(&by_key);
    }
    let mut table = by_named_setting("tuned-values", &caption, samples, levels).with_items(cells);
    for key in by_key.keys() {
        table = table.column(levels.title(key), |cell| {
            cell.tuning
                .cell
                .dimension(key)
                .and_then(|dimension| chosen(cell, dimension, levels))
                .unwrap_or_default()
        });
    }
    table.done()
}

fn chosen(cell: &Tuned, dimension: &Dimension, levels: &Levels) -> Option<Cell> {
    let mut values = cell.chosen(dimension);
    let (commonest, count) = cell.commonest(dimension)?;
    let name = levels.name(&dimension.key, commonest);
    if cell.winners.len() == 1 {
        return Some(Cell::new(name, commonest.number()));
    }
    if !dimension.is_ordered() {
        return Some(Cell::text(format!("{name} ({count} of {})", values.len())));
    }
    let place = |value: &Value| dimension.place_of(value).unwrap_or(0.0);
    values.arrange_by(|a, b| place(a).total_cmp(&place(b)));
    let mut numbers: Vec<f64> = values.iter().filter_map(|value| value.number()).collect();
    let median = stats::quantile(&mut numbers, 0.5);
    let text = format!("{} ({} to {})", rounded(median), values[0], values[values.len() - 1]);
    Some(Cell::new(text, Some(median)))
}

/// Lists the numeric parameters by how much of their range the middle half of a cell's tunings spans.
fn spreads(by_key: &IndexMap<&Key, Vec<(&Tuned, &Dimension)>>) -> String {
    /// The middle half of fewer winners is mostly chance.
    const FEWEST: usize = 8;
    let spread = |&(cell, dimension): &(&Tuned, &Dimension)| {
        let mut places: Vec<f64> =
            cell.chosen(dimension).iter().filter_map(|value| dimension.place_of(value)).collect();
        let has_spread = dimension.is_ordered() && places.len() >= FEWEST;
        has_spread.then(|| stats::quantile(&mut places, 0.75) - stats::quantile(&mut places, 0.25))
    };
    let mut spreads: Vec<(&Key, f64)> = Vec::new();
    for (key, cells) in by_key {
        let of_cells: Vec<f64> = cells.iter().filter_map(spread).collect();
        spreads.extend(stats::mean(&of_cells).map(|mean| (*key, mean.value)));
    }
    if spreads.is_empty() {
        return String::new();
    }
    spreads.arrange_by(|a, b| a.1.total_cmp(&b.1));
    format!(
        " On average, the middle half of a cell's tunings spans {}. A narrow span hints that a parameter matters, but even one without any effect may span under 20%.",
        listed(spreads.iter().map(|(key, spread)| format!("{:.0}% of the range of {key}", 100.0 * spread)))
    )
}
