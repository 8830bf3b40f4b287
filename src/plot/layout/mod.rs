//! Finds room for every part of a chart, so that no text covers other text or data.
//! A unit of length is a pixel on a screen, and two thirds of a point on paper. y grows downwards.

mod labels;
mod panels;

use plotters::style::text_anchor::HPos;

pub use panels::PanelPlace;

use super::chart::Chart;
use super::font::{Type, Weight};
use super::point::Point;
use super::theme::{LINE_HEIGHT, MUTED, NOTE_SIZE, TICK_SIZE, TITLE_SIZE};
use crate::support::names::shortened;

const TITLE: Type = Type { weight: Weight::Bold, ..Type::new(TITLE_SIZE) };
const NOTE: Type = Type { colour: MUTED, ..Type::new(NOTE_SIZE) };
pub const TICK: Type = Type::new(TICK_SIZE);
pub const LABEL: Type = TICK.aligned(HPos::Center);
pub const PANEL_TITLE: Type = Type { weight: Weight::Bold, ..LABEL };

/// The room for a symbol in the legend, before its name.
pub const KEY_WIDTH: f64 = 34.0;
/// The height of one line of a label.
pub const TICK_LINE: f64 = TICK_SIZE * 1.25;

/// A pixel is three quarters of a point, so this many units make one on paper.
const PAPER_UNITS_A_PIXEL: f64 = 1.125;

/// The size that a figure is asked for, in units.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub is_for_paper: bool,
    pub width: f64,
    /// Without it, the chart is as tall as its parts need.
    pub height: Option<f64>,
}

impl Sheet {
    /// The sides are in pixels, of which 96 make an inch.
    pub fn new(is_for_paper: bool, width: Option<f64>, height: Option<f64>) -> Self {
        const USUAL_ON_SCREEN: f64 = 860.0;
        const USUAL_ON_PAPER: f64 = 8.0 / 2.54 * 96.0;
        let (scale, usual) =
            if is_for_paper { (PAPER_UNITS_A_PIXEL, USUAL_ON_PAPER) } else { (1.0, USUAL_ON_SCREEN) };
        Self {
            is_for_paper,
            width: scale * width.unwrap_or(usual),
            height: height.map(|height| scale * height),
        }
    }

    pub fn shown_width(self) -> f64 {
        if self.is_for_paper { self.width / PAPER_UNITS_A_PIXEL } else { self.width }
    }

    /// On paper, the page has the margins.
    fn margin(self) -> f64 {
        if self.is_for_paper {
            2.0
        } else if self.is_small() {
            8.0
        } else {
            16.0
        }
    }

    fn room(self) -> f64 {
        self.width - 2.0 * self.margin()
    }

    /// Whether its panels should be small too, as in one column of a paper or on a phone.
    fn is_small(self) -> bool {
        self.is_for_paper || self.width < 500.0
    }
}

pub struct Layout {
    pub size: Point,
    /// The title, the notes and the legend, line by line.
    pub texts: Vec<(String, Point, Type)>,
    /// Where each entry of the legend has its symbol.
    pub symbols: Vec<Point>,
    pub panels: Vec<PanelPlace>,
    /// Whether every panel is large enough to read.
    fits: bool,
}

impl Layout {
    /// A size that is too small for the chart is laid out larger, in the same proportions.
    pub fn new(chart: &Chart, sheet: Sheet) -> Self {
        const GROWTH_PER_STEP: f64 = 1.1;
        const MOST_STEPS: i32 = 40;
        let enlarged = |steps: i32| {
            let growth = GROWTH_PER_STEP.powi(steps);
            let height = sheet.height.map(|height| height * growth);
            Self::at_size(chart, Sheet { width: sheet.width * growth, height, ..sheet })
        };
        let first_to_fit = (0..MOST_STEPS).map(enlarged).find(|layout| layout.fits);
        first_to_fit.unwrap_or_else(|| enlarged(MOST_STEPS))
    }

    fn at_size(chart: &Chart, sheet: Sheet) -> Self {
        let mut layout = Self {
            size: (sheet.width, 0.0),
            texts: Vec::new(),
            symbols: Vec::new(),
            panels: Vec::new(),
            fits: true,
        };
        let mut top = sheet.margin();
        // On paper the title and the notes are in the caption, unless there is nothing else to show.
        if !sheet.is_for_paper || chart.panels.is_empty() {
            top = layout.place_heading(chart, sheet, top);
        }
        top = layout.place_legend(chart, sheet, top);
        let grid = panels::place(&chart.panels, sheet, top);
        Self {
            size: (sheet.width, sheet.height.unwrap_or(grid.bottom.ceil())),
            panels: grid.places,
            fits: grid.fits,
            ..layout
        }
    }

    /// Returns the top of what follows.
    fn place_heading(&mut self, chart: &Chart, sheet: Sheet, mut top: f64) -> f64 {
        const LONGEST_TITLE: usize = 300;
        const LONGEST_NOTES: usize = 2000;
        const PARAGRAPH_GAP: f64 = 4.0;
        let title = shortened(&chart.title, LONGEST_TITLE);
        let notes = shortened(&chart.notes.join(" "), LONGEST_NOTES);
        for (text, style) in [(title, TITLE), (notes, NOTE)] {
            let line_height = style.size * LINE_HEIGHT;
            for line in style.flowed(&text, sheet.room()) {
                self.texts.push((line, (sheet.margin(), top + line_height / 2.0), style));
                top += line_height;
            }
            top += PARAGRAPH_GAP;
        }
        top + PARAGRAPH_GAP
    }

    /// Places the legend's title and entries in rows, like words in a paragraph. Returns the top of what follows.
    fn place_legend(&mut self, chart: &Chart, sheet: Sheet, mut top: f64) -> f64 {
        const ENTRY_GAP: f64 = 14.0;
        const ROW_GAP: f64 = 3.0;
        let title = chart.legend_title.iter().map(|title| TICK.wrapped(&format!("{title}:"), sheet.room()));
        let title = title.map(|lines| (0.0, lines, Type { colour: MUTED, ..TICK }));
        let names = labels::fitted(chart.legend.iter().map(|(_, name)| name), TICK, sheet.room() - KEY_WIDTH);
        let mut filled = 0.0;
        let mut row_height = 0.0;
        for (key_width, lines, style) in title.chain(names.into_iter().map(|lines| (KEY_WIDTH, lines, TICK)))
        {
            let width = key_width + largest(lines.iter().map(|line| style.width(line)));
            if filled > 0.0 && filled + width > sheet.room() {
                top += row_height;
                filled = 0.0;
                row_height = 0.0;
            }
            let left = sheet.margin() + filled;
            let middle_of = |line: usize| top + (line as f64 + 0.5) * TICK_LINE;
            self.symbols.extend((key_width > 0.0).then(|| (left, middle_of(0))));
            row_height = f64::max(row_height, lines.len().max(1) as f64 * TICK_LINE + ROW_GAP);
            let placed = lines
                .into_iter()
                .enumerate()
                .map(|(index, line)| (line, (left + key_width, middle_of(index)), style));
            self.texts.extend(placed);
            filled += width + ENTRY_GAP;
        }
        top + row_height
    }
}

/// The largest of some lengths, or zero if none is positive.
fn largest(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(0.0, f64::max)
}
