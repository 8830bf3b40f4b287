//! Arranges a chart's panels in a grid, with room for their titles and axes.

use super::x_labels::XLabels;
use super::{LABEL, LONGEST_LABEL, MARGIN, TICK, largest};
use crate::plot::chart::{Panel, Point};
use crate::plot::theme::TICK_SIZE;

const AXIS_TITLE_ROOM: f64 = 24.0;
const BOTTOM_MARGIN: f64 = 8.0;
/// Categories can be no closer than this, or their labels would touch.
const LEAST_SLOT: f64 = TICK_SIZE + 2.0;

pub struct PanelPlace {
    pub top_left: Point,
    pub bottom_right: Point,
    /// How far left of the panel its y title stands, if it has one.
    pub y_title: Option<f64>,
    pub shows_y_ticks: bool,
    pub x_labels: XLabels,
    /// How far below the panel its x title stands.
    pub x_title: f64,
}

pub struct Grid {
    pub places: Vec<PanelPlace>,
    /// The bottom edge of the whole chart.
    pub bottom: f64,
    /// Whether every panel is large enough to read.
    pub fits: bool,
}

/// Places the panels below `top`, row by row. `room` is the width between the chart's margins.
pub fn place(panels: &[Panel], room: f64, mut top: f64, chart_height: Option<f64>) -> Grid {
    // The middle of each axis title lies this much further left, or higher, than the middle of its room.
    const Y_TITLE_SHIFT: f64 = 3.0;
    const X_TITLE_SHIFT: f64 = 2.0;

    if panels.is_empty() {
        return Grid { places: Vec::new(), bottom: top + MARGIN, fits: true };
    }
    let columns = Columns::new(panels, room);
    let x_labels: Vec<XLabels> =
        panels.iter().map(|panel| XLabels::new(&panel.x, columns.panel_width)).collect();
    let row_count = panels.len().div_ceil(columns.count);
    let grid_height = chart_height.map(|height| height - top - BOTTOM_MARGIN);
    let rows = Rows::new(panels, &x_labels, row_count, grid_height);
    let y_title = columns.label_room + AXIS_TITLE_ROOM / 2.0 + Y_TITLE_SHIFT;
    let x_title = rows.label_room + AXIS_TITLE_ROOM / 2.0 - X_TITLE_SHIFT;

    let mut places = Vec::new();
    for (index, x_labels) in x_labels.into_iter().enumerate() {
        let column = index % columns.count;
        let starts_row = column == 0;
        if starts_row && index > 0 {
            top += rows.above + rows.panel_height + rows.below;
        }
        let left = columns.left + column as f64 * (columns.panel_width + columns.gap);
        let panel_top = top + rows.above;
        places.push(PanelPlace {
            top_left: (left, panel_top),
            bottom_right: (left + columns.panel_width, panel_top + rows.panel_height),
            y_title: starts_row.then_some(y_title),
            shows_y_ticks: starts_row || !columns.share_y_ticks,
            x_labels,
            x_title,
        });
    }
    let bottom = top + rows.above + rows.panel_height + rows.below + BOTTOM_MARGIN;
    Grid { places, bottom, fits: columns.fit && rows.fit }
}

/// How the grid divides its width.
struct Columns {
    count: usize,
    /// The left edge of the first panel.
    left: f64,
    panel_width: f64,
    gap: f64,
    /// The width that the labels of the y ticks take.
    label_room: f64,
    /// If all panels have the same y ticks, only the first column labels them.
    share_y_ticks: bool,
    fit: bool,
}

impl Columns {
    /// Takes as many columns as leave the panels wide enough.
    fn new(panels: &[Panel], room: f64) -> Self {
        const PANEL_GAP: f64 = 22.0;
        const MOST_COLUMNS: usize = 3;
        const LEAST_WIDTH_SIDE_BY_SIDE: f64 = 200.0;

        let first = &panels[0];
        let title_room = if first.y.title.is_empty() { 0.0 } else { AXIS_TITLE_ROOM };
        let label_room = y_label_room(panels);
        let overhang = largest(panels.iter().map(overhang));
        let share_y_ticks = panels.iter().all(|panel| panel.y.ticks == first.y.ticks);
        let inner_label_room = if share_y_ticks { 0.0 } else { label_room };
        let gap = PANEL_GAP + overhang + inner_label_room;

        let grid_width = room - overhang - title_room - label_room;
        let width_with = |count: usize| (grid_width - (count - 1) as f64 * gap) / count as f64;
        let least_width = largest(panels.iter().map(least_width));
        let is_wide_enough = |&count: &usize| width_with(count) >= least_width.max(LEAST_WIDTH_SIDE_BY_SIDE);
        // Four panels look better as a square than as a row of three and a row of one.
        let most_columns = if panels.len() == 4 { 2 } else { panels.len().min(MOST_COLUMNS) };
        let count = (1..=most_columns).rev().find(is_wide_enough).unwrap_or(1);

        let left = MARGIN + title_room + label_room;
        let panel_width = width_with(count);
        Self { count, left, panel_width, gap, label_room, share_y_ticks, fit: panel_width >= least_width }
    }
}

fn y_label_room(panels: &[Panel]) -> f64 {
    const PADDING: f64 = 9.0;

    let ticks = panels.iter().flat_map(|panel| &panel.y.ticks);
    let widest = largest(ticks.map(|(_, label)| TICK.width(label)));
    widest.min(LONGEST_LABEL) + PADDING
}

/// The room needed to the right of a panel, because its last x label may be centred on its edge.
fn overhang(panel: &Panel) -> f64 {
    /// A label may reach this far into the margin, or into the gap between panels.
    const ALLOWED: f64 = 8.0;

    match panel.x.ticks.last() {
        Some((_, label)) if !panel.x.is_categorical => TICK.width(label) / 2.0 - ALLOWED,
        _ => 0.0,
    }
}

fn least_width(panel: &Panel) -> f64 {
    const FOR_NUMBERS: f64 = 180.0;
    const FOR_CATEGORIES: f64 = 120.0;
    /// A heatmap's cell must be wide enough for the number in it.
    const LEAST_CELL: f64 = 52.0;

    if !panel.x.is_categorical {
        return FOR_NUMBERS;
    }
    let slot = if panel.y.is_categorical { LEAST_CELL } else { LEAST_SLOT };
    let categories = panel.x.ticks.len() as f64;
    (categories * slot).max(FOR_CATEGORIES)
}

/// How the grid divides its height.
struct Rows {
    /// The room above each panel, for its title.
    above: f64,
    panel_height: f64,
    /// The room below each panel, for the labels and the title of its x axis.
    below: f64,
    /// The part of `below` that the labels take.
    label_room: f64,
    fit: bool,
}

impl Rows {
    /// The rows share `grid_height` if it is given, and otherwise take the height that suits them.
    fn new(panels: &[Panel], x_labels: &[XLabels], count: usize, grid_height: Option<f64>) -> Self {
        const ABOVE_WITH_TITLE: f64 = 24.0;
        const ABOVE_WITHOUT_TITLE: f64 = 6.0;
        const LABEL_PADDING: f64 = 8.0;
        /// A y title that is longer than this makes the panel no taller.
        const LONGEST_Y_TITLE: f64 = 260.0;

        let first = &panels[0];
        let above = if first.title.is_some() { ABOVE_WITH_TITLE } else { ABOVE_WITHOUT_TITLE };
        let label_room = largest(x_labels.iter().map(|labels| labels.height)) + LABEL_PADDING;
        let title_room = if first.x.title.is_empty() { 0.0 } else { AXIS_TITLE_ROOM };
        let below = label_room + title_room;

        let categories = most_y_categories(panels);
        let y_title_length = LABEL.width(&first.y.title).min(LONGEST_Y_TITLE);
        let least_height = least_height(categories).max(y_title_length - above);
        let panel_height = match grid_height {
            Some(height) => height / count as f64 - above - below,
            None => usual_height(categories, count).max(least_height),
        };
        Self { above, panel_height, below, label_room, fit: panel_height >= least_height }
    }
}

/// The most categories on any y axis, or `None` if all the y axes hold numbers.
fn most_y_categories(panels: &[Panel]) -> Option<usize> {
    let categorical = panels.iter().filter(|panel| panel.y.is_categorical);
    categorical.map(|panel| panel.y.ticks.len()).max()
}

fn least_height(categories: Option<usize>) -> f64 {
    const FOR_NUMBERS: f64 = 130.0;

    categories.map_or(FOR_NUMBERS, |count| count as f64 * LEAST_SLOT)
}

fn usual_height(categories: Option<usize>, row_count: usize) -> f64 {
    const IN_ONE_ROW: f64 = 300.0;
    const IN_SEVERAL_ROWS: f64 = 220.0;
    // A few categories get roomy slots. Many get tight ones, and share some spare height.
    const ROOMY_SLOT: f64 = 40.0;
    const TIGHT_SLOT: f64 = 16.0;
    const SPARE_HEIGHT: f64 = 120.0;

    match categories {
        Some(count) => {
            let roomy = count as f64 * ROOMY_SLOT;
            let tight = SPARE_HEIGHT + count as f64 * TIGHT_SLOT;
            roomy.min(tight)
        }
        None if row_count > 1 => IN_SEVERAL_ROWS,
        None => IN_ONE_ROW,
    }
}
