//! Finds room for every part of a chart, so that no text covers other text or data.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::Type;
use super::chart::{Chart, Panel, Point};
use super::theme::{LABEL_SIZE, LINE_HEIGHT, MUTED, NOTE_SIZE, TICK_SIZE, TITLE_SIZE};

pub const TITLE: Type = Type { bold: true, ..Type::new(TITLE_SIZE) };
pub const NOTE: Type = Type { colour: MUTED, ..Type::new(NOTE_SIZE) };
pub const LABEL: Type = Type::new(LABEL_SIZE).aligned(HPos::Center);
pub const TICK: Type = Type::new(TICK_SIZE);

pub const MARGIN: f64 = 16.0;
pub const KEY_WIDTH: f64 = 30.0;
pub const TICK_LINE: f64 = TICK_SIZE * LINE_HEIGHT;
pub const LONGEST_LABEL: f64 = 340.0;
const AXIS_TITLE: f64 = 24.0;
const PANEL_TITLE: f64 = 24.0;
const PANEL_GAP: f64 = 22.0;
const USUAL_WIDTH: f64 = 860.0;

pub struct Layout {
    pub size: Point,
    /// The title and the notes, line by line.
    pub heading: Vec<(String, Point, Type)>,
    /// Where the legend's title starts, if it has one, and then each entry.
    pub legend: Vec<Point>,
    pub panels: Vec<PanelPlace>,
}

pub struct PanelPlace {
    pub top_left: Point,
    pub bottom_right: Point,
    /// How far left of the panel its y title stands, if it has one.
    pub y_title: Option<f64>,
    pub shows_y_ticks: bool,
    pub x_labels: XLabels,
    pub x_title: f64,
}

/// The lines of each tick's label. A label with no room has none.
pub struct XLabels {
    pub lines: Vec<Vec<String>>,
    pub upright: bool,
    height: f64,
}

impl Layout {
    /// A size that is too small for the chart is laid out larger, in the same proportions.
    pub fn new(chart: &Chart, width: Option<f64>, height: Option<f64>) -> Self {
        let attempt = |step: i32| {
            Self::at(
                chart,
                width.unwrap_or(USUAL_WIDTH) * 1.1f64.powi(step),
                height.map(|height| height * 1.1f64.powi(step)),
            )
        };
        (0..40).map(attempt).find(|(_, fits)| *fits).unwrap_or_else(|| attempt(40)).0
    }

    fn at(chart: &Chart, width: f64, height: Option<f64>) -> (Self, bool) {
        let room = width - 2.0 * MARGIN;
        let (mut heading, mut top) = (Vec::new(), MARGIN - 2.0);
        for (text, style, most_lines) in [(chart.title.clone(), TITLE, 4), (chart.notes.join(" "), NOTE, 10)]
        {
            let mut lines = style.wrapped(&text, room);
            if lines.len() > most_lines {
                let rest = lines.split_off(most_lines - 1).join(" ");
                lines.push(rest);
            }
            for line in lines {
                heading.push((
                    style.clipped(&line, room),
                    (MARGIN, top + style.size * LINE_HEIGHT / 2.0),
                    style,
                ));
                top += style.size * LINE_HEIGHT;
            }
            top += 3.0;
        }
        let legend = flow_legend(chart, room, &mut top);
        let (panels, bottom, fits) = place_panels(&chart.panels, room, top + 10.0, height);
        (Self { size: (width, height.unwrap_or(bottom).ceil()), heading, legend, panels }, fits)
    }
}

fn flow_legend(chart: &Chart, room: f64, top: &mut f64) -> Vec<Point> {
    let width_of = |text: &str| TICK.width(&TICK.clipped(text, LONGEST_LABEL));
    let title = chart.legend_title.iter().map(|title| width_of(title) + 14.0);
    let mut left = 0.0;
    let places: Vec<Point> = (title
        .chain(chart.legend.iter().map(|(_, name)| KEY_WIDTH + width_of(name) + 18.0)))
    .map(|width| {
        if left > 0.0 && left + width > room + 18.0 {
            (left, *top) = (0.0, *top + 19.0);
        }
        left += width;
        (MARGIN + left - width, *top + 14.0)
    })
    .collect();
    *top += if places.is_empty() { 0.0 } else { 24.0 };
    places
}

/// Returns the places, the bottom of the chart, and whether every panel is large enough.
fn place_panels(
    panels: &[Panel],
    room: f64,
    mut top: f64,
    height: Option<f64>,
) -> (Vec<PanelPlace>, f64, bool) {
    let Some(first) = panels.first() else { return (Vec::new(), top + MARGIN, true) };
    let shares_y = panels.iter().all(|panel| panel.y.ticks == first.y.ticks);
    let labels =
        panels.iter().flat_map(|panel| &panel.y.ticks).map(|(_, label)| TICK.width(label).min(LONGEST_LABEL));
    let tick_room = labels.fold(0.0, f64::max) + 9.0;
    let title_room = if first.y.title.is_empty() { 0.0 } else { AXIS_TITLE };

    let last_labels =
        panels.iter().filter(|panel| !panel.x.is_categorical).filter_map(|panel| panel.x.ticks.last());
    let overhang = last_labels.map(|(_, label)| TICK.width(label) / 2.0 - 8.0).fold(0.0, f64::max);
    let inner_room = PANEL_GAP + overhang + if shares_y { 0.0 } else { tick_room };
    let width_with = |columns: usize| {
        (room - overhang - title_room - tick_room - (columns - 1) as f64 * inner_room) / columns as f64
    };
    let least_width = panels.iter().map(least_width).fold(0.0, f64::max);
    let most_columns = if panels.len() == 4 { 2 } else { panels.len().min(3) };
    let columns =
        (1..=most_columns).rev().find(|&columns| width_with(columns) >= least_width.max(200.0)).unwrap_or(1);
    let (width, rows) = (width_with(columns), panels.len().div_ceil(columns));

    let x_labels: Vec<XLabels> = panels.iter().map(|panel| XLabels::new(&panel.x, width)).collect();
    let label_room = x_labels.iter().map(|labels| labels.height).fold(0.0, f64::max) + 8.0;
    let above = if first.title.is_some() { PANEL_TITLE } else { 6.0 };
    let below = label_room + if first.x.title.is_empty() { 0.0 } else { AXIS_TITLE };
    let categories = panels
        .iter()
        .filter(|panel| panel.y.is_categorical)
        .map(|panel| panel.y.ticks.len() as f64)
        .reduce(f64::max);
    let least_height = categories
        .map_or(130.0, |count| count * (TICK_SIZE + 2.0))
        .max(LABEL.width(&first.y.title).min(260.0) - above);
    let usual_height = categories
        .map_or(if rows > 1 { 220.0 } else { 300.0 }, |count| (count * 40.0).min(120.0 + count * 16.0))
        .max(least_height);
    let panel_height =
        height.map_or(usual_height, |height| (height - top - 8.0) / rows as f64 - above - below);

    let mut places = Vec::new();
    for (index, x_labels) in x_labels.into_iter().enumerate() {
        let column = index % columns;
        if column == 0 && index > 0 {
            top += above + panel_height + below;
        }
        let left = MARGIN + title_room + tick_room + column as f64 * (width + inner_room);
        places.push(PanelPlace {
            top_left: (left, top + above),
            bottom_right: (left + width, top + above + panel_height),
            y_title: (column == 0).then_some(tick_room + AXIS_TITLE / 2.0 + 3.0),
            shows_y_ticks: column == 0 || !shares_y,
            x_title: label_room + AXIS_TITLE / 2.0 - 2.0,
            x_labels,
        });
    }
    (places, top + above + panel_height + below + 8.0, width >= least_width && panel_height >= least_height)
}

fn least_width(panel: &Panel) -> f64 {
    let slot = if panel.y.is_categorical { 52.0 } else { TICK_SIZE + 2.0 };
    if panel.x.is_categorical { (panel.x.ticks.len() as f64 * slot).max(120.0) } else { 180.0 }
}

impl XLabels {
    fn new(axis: &Axis, width: f64) -> Self {
        let labels = || axis.ticks.iter().map(|(_, label)| label);
        if !axis.is_categorical {
            let mut free_from = f64::NEG_INFINITY;
            let lines = axis.ticks.iter().map(|(value, label)| {
                let (centre, reach) = (axis.share(*value) * width, TICK.width(label) / 2.0);
                let fits = centre - reach >= free_from;
                free_from = if fits { centre + reach + 7.0 } else { free_from };
                fits.then(|| label.clone()).into_iter().collect()
            });
            return Self { lines: lines.collect(), upright: false, height: TICK_LINE };
        }
        let slot = width / axis.ticks.len() as f64 - 4.0;
        let lines: Vec<Vec<String>> = labels().map(|label| TICK.wrapped(label, slot)).collect();
        let most_lines = lines.iter().map(Vec::len).max().unwrap_or(0);
        if most_lines <= 4 && lines.iter().flatten().all(|line| TICK.width(line) <= slot) {
            return Self { lines, upright: false, height: most_lines as f64 * TICK_LINE };
        }
        let lines: Vec<Vec<String>> =
            labels().map(|label| vec![TICK.clipped(label, LONGEST_LABEL)]).collect();
        Self {
            height: lines.iter().map(|line| TICK.width(&line[0])).fold(0.0, f64::max) + 4.0,
            lines,
            upright: true,
        }
    }
}
