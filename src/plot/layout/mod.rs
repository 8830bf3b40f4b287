//! Finds room for every part of a chart, so that no text covers other text or data.
//! All lengths are in pixels, and y grows downwards.

mod panels;
mod x_labels;

use plotters::style::text_anchor::HPos;

pub use panels::PanelPlace;

use super::canvas::Type;
use super::chart::{Chart, Point};
use super::theme::{LABEL_SIZE, LINE_HEIGHT, MUTED, NOTE_SIZE, TICK_SIZE, TITLE_SIZE};

pub const TITLE: Type = Type { bold: true, ..Type::new(TITLE_SIZE) };
pub const NOTE: Type = Type { colour: MUTED, ..Type::new(NOTE_SIZE) };
pub const LABEL: Type = Type::new(LABEL_SIZE).aligned(HPos::Center);
pub const TICK: Type = Type::new(TICK_SIZE);

pub const MARGIN: f64 = 16.0;
/// The room for a symbol in the legend, before its name.
pub const KEY_WIDTH: f64 = 30.0;
/// The height of one line of a tick's label.
pub const TICK_LINE: f64 = TICK_SIZE * LINE_HEIGHT;
/// The label of a tick or of a legend entry is clipped to this width.
pub const LONGEST_LABEL: f64 = 340.0;

const USUAL_WIDTH: f64 = 860.0;
const TOP_MARGIN: f64 = 14.0;
const GAP_ABOVE_PANELS: f64 = 10.0;

pub struct Layout {
    pub size: Point,
    /// The title and the notes, line by line.
    pub heading: Vec<(String, Point, Type)>,
    /// Where the legend's title starts, if it has one, and then each entry.
    pub legend: Vec<Point>,
    pub panels: Vec<PanelPlace>,
    /// Whether every panel is large enough to read.
    fits: bool,
}

impl Layout {
    /// A size that is too small for the chart is laid out larger, in the same proportions.
    pub fn new(chart: &Chart, width: Option<f64>, height: Option<f64>) -> Self {
        const GROWTH_PER_STEP: f64 = 1.1;
        const MOST_STEPS: i32 = 40;

        let width = width.unwrap_or(USUAL_WIDTH);
        let enlarged = |steps: i32| {
            let growth = GROWTH_PER_STEP.powi(steps);
            Self::at_size(chart, width * growth, height.map(|height| height * growth))
        };
        let first_to_fit = (0..MOST_STEPS).map(enlarged).find(|layout| layout.fits);
        first_to_fit.unwrap_or_else(|| enlarged(MOST_STEPS))
    }

    /// Without a `height`, the chart is as tall as its parts need.
    fn at_size(chart: &Chart, width: f64, height: Option<f64>) -> Self {
        let room = width - 2.0 * MARGIN;
        let mut top = TOP_MARGIN;
        let heading = place_heading(chart, room, &mut top);
        let legend = place_legend(chart, room, &mut top);
        let grid = panels::place(&chart.panels, room, top + GAP_ABOVE_PANELS, height);
        let height = height.unwrap_or(grid.bottom).ceil();
        Self { size: (width, height), heading, legend, panels: grid.places, fits: grid.fits }
    }
}

/// Places the lines of the title and the notes, and moves `top` below them.
fn place_heading(chart: &Chart, room: f64, top: &mut f64) -> Vec<(String, Point, Type)> {
    const MOST_TITLE_LINES: usize = 4;
    const MOST_NOTE_LINES: usize = 10;
    const PARAGRAPH_GAP: f64 = 3.0;

    let notes = chart.notes.join(" ");
    let mut heading = Vec::new();
    for (text, style, most_lines) in
        [(&chart.title, TITLE, MOST_TITLE_LINES), (&notes, NOTE, MOST_NOTE_LINES)]
    {
        let line_height = style.size * LINE_HEIGHT;
        for line in paragraph(text, style, room, most_lines) {
            let middle = *top + line_height / 2.0;
            heading.push((line, (MARGIN, middle), style));
            *top += line_height;
        }
        *top += PARAGRAPH_GAP;
    }
    heading
}

/// Breaks a text into at most `most_lines` lines that fit the room.
fn paragraph(text: &str, style: Type, room: f64, most_lines: usize) -> Vec<String> {
    let mut lines = style.wrapped(text, room);
    if lines.len() > most_lines {
        // The last line takes all the rest, so that clipping ends it with an ellipsis.
        let rest = lines.split_off(most_lines - 1).join(" ");
        lines.push(rest);
    }
    lines.iter().map(|line| style.clipped(line, room)).collect()
}

/// Places the legend's title and entries in rows, like words in a paragraph, and moves `top` below them.
fn place_legend(chart: &Chart, room: f64, top: &mut f64) -> Vec<Point> {
    const GAP_AFTER_TITLE: f64 = 14.0;
    const GAP_AFTER_ENTRY: f64 = 18.0;
    const ROW_HEIGHT: f64 = 19.0;
    const LAST_ROW_HEIGHT: f64 = 24.0;
    /// How far below the top of its row the middle of the text lies.
    const TEXT_DROP: f64 = 14.0;

    let text_width = |text: &str| TICK.width(&TICK.clipped(text, LONGEST_LABEL));
    let title_width = chart.legend_title.iter().map(|title| text_width(title) + GAP_AFTER_TITLE);
    let entry_widths = chart.legend.iter().map(|(_, name)| KEY_WIDTH + text_width(name) + GAP_AFTER_ENTRY);

    let mut places = Vec::new();
    let mut filled = 0.0;
    for width in title_width.chain(entry_widths) {
        // The gap after a row's last entry is empty, so it may reach into the margin.
        let overflows = filled + width > room + GAP_AFTER_ENTRY;
        if overflows && filled > 0.0 {
            filled = 0.0;
            *top += ROW_HEIGHT;
        }
        places.push((MARGIN + filled, *top + TEXT_DROP));
        filled += width;
    }
    if !places.is_empty() {
        *top += LAST_ROW_HEIGHT;
    }
    places
}

/// The largest of some lengths, or zero if none is positive.
fn largest(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(0.0, f64::max)
}
