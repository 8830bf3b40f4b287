//! Draws a chart on a canvas, where the layout has found room for its parts.

use plotters::style::text_anchor::HPos;

use super::axis::{END, START};
use super::canvas::Canvas;
use super::chart::{Chart, Mark, Panel, Symbol};
use super::clip::Frame;
use super::font::Type;
use super::layout::{KEY_WIDTH, LABEL, Layout, PANEL_TITLE, PanelPlace, Sheet, TICK, TICK_LINE};
use super::point::Point;
use super::theme::{GRID, MUTED, PAPER, Pen, TICK_SIZE, VALUE_SIZE, dash};

/// The distance between a curve's markers.
const MARKER_SPACING: f64 = 90.0;

pub fn draw(chart: &Chart, sheet: Sheet) -> Canvas {
    let layout = Layout::new(chart, sheet);
    let mut canvas = Canvas {
        size: layout.size,
        shown_width: sheet.shown_width(),
        is_for_paper: sheet.is_for_paper,
        items: Vec::new(),
    };
    canvas.rectangle([(0.0, 0.0), layout.size], Pen::plain(PAPER));
    for (line, at, style) in &layout.texts {
        canvas.text(line, *at, *style);
    }
    for ((symbol, _), &at) in chart.legend.iter().zip(&layout.symbols) {
        draw_symbol(&mut canvas, *symbol, at);
    }
    for (panel, place) in chart.panels.iter().zip(&layout.panels) {
        let plane = Plane { panel, frame: place.frame };
        plane.draw_grid(&mut canvas);
        plane.draw_labels(&mut canvas, place);
        panel.marks.iter().for_each(|mark| plane.draw_mark(&mut canvas, mark));
    }
    canvas
}

fn draw_symbol(canvas: &mut Canvas, symbol: Symbol, (left, y): Point) {
    let right = left + KEY_WIDTH - 6.0;
    match symbol {
        Symbol::Swatch(pen) => canvas.rectangle([(right - 20.0, y - 6.0), (right, y + 6.0)], pen),
        Symbol::Line(pen) => canvas.series_line(&[(left, y), (right, y)], pen),
        Symbol::Marker { pen, hollow } => canvas.marker((right - 6.0, y), pen, hollow),
        Symbol::MarkedLine(pen) => {
            canvas.series_line(&[(left, y), (right, y)], pen);
            canvas.marker(((left + right) / 2.0, y), pen, false);
        }
    }
}

/// Lines of text, one below the other, with their middle at `at`. Upright ones stand side by side.
fn draw_lines(canvas: &mut Canvas, lines: &[String], (x, y): Point, style: Type) {
    for (index, line) in lines.iter().enumerate() {
        let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * TICK_LINE;
        canvas.text(line, if style.upright { (x + offset, y) } else { (x, y + offset) }, style);
    }
}

fn half_height(lines: &[String]) -> f64 {
    lines.len() as f64 * TICK_LINE / 2.0
}

/// A panel in its place.
struct Plane<'p> {
    panel: &'p Panel,
    frame: Frame,
}

impl Plane<'_> {
    fn place_of(&self, (x, y): Point) -> Point {
        let Frame { top_left: (left, top), bottom_right: (right, bottom) } = self.frame;
        let up = self.panel.y.share(y);
        // Categories read from the top down, and numbers from the bottom up.
        let down = if self.panel.y.is_categorical { up } else { 1.0 - up };
        (left + self.panel.x.share(x) * (right - left), top + down * (bottom - top))
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        let Panel { x, y, .. } = self.panel;
        if x.is_categorical && y.is_categorical {
            return;
        }
        if !x.is_categorical {
            for &(x, _) in &x.ticks {
                canvas.line(&[self.place_of((x, START)), self.place_of((x, END))], GRID, 1.0);
            }
        }
        for &(y, _) in &y.ticks {
            canvas.line(&[self.place_of((START, y)), self.place_of((END, y))], GRID, 1.0);
        }
        let Frame { top_left, bottom_right } = self.frame;
        canvas.line(&[top_left, (top_left.0, bottom_right.1), bottom_right], MUTED, 1.0);
    }

    fn draw_labels(&self, canvas: &mut Canvas, place: &PanelPlace) {
        const TICK_GAP: f64 = 6.0;
        const BEFORE_TICK: Type = TICK.aligned(HPos::Right);
        let Frame { top_left: (left, top), bottom_right: (right, bottom) } = self.frame;
        let middle = (left + right) / 2.0;
        draw_lines(canvas, &place.title, (middle, top - TICK_GAP - half_height(&place.title)), PANEL_TITLE);
        draw_lines(canvas, &place.x_title, (middle, place.x_title_top + half_height(&place.x_title)), LABEL);
        let y_title_middle = (place.y_title_left + half_height(&place.y_title), (top + bottom) / 2.0);
        draw_lines(canvas, &place.y_title, y_title_middle, Type { upright: true, ..LABEL });
        for ((value, _), lines) in self.panel.y.ticks.iter().zip(&place.y_labels) {
            let y = self.place_of((START, *value)).1;
            draw_lines(canvas, lines, (left - TICK_GAP, y), BEFORE_TICK);
        }
        for ((value, _), lines) in self.panel.x.ticks.iter().zip(&place.x_labels.lines) {
            let x = self.place_of((*value, START)).0;
            if place.x_labels.upright {
                draw_lines(canvas, lines, (x, bottom + TICK_GAP), Type { upright: true, ..BEFORE_TICK });
            } else {
                draw_lines(canvas, lines, (x, bottom + TICK_GAP - 1.0 + half_height(lines)), LABEL);
            }
        }
    }

    fn draw_mark(&self, canvas: &mut Canvas, mark: &Mark) {
        let frame = self.frame;
        let points: Vec<Point> = mark.points().iter().map(|&point| self.place_of(point)).collect();
        match *mark {
            Mark::Rectangle { pen, .. } => {
                canvas.rectangle([points[0], points[1]].map(|corner| frame.nearest(corner)), pen)
            }
            Mark::Line { pen, .. } | Mark::Fitted { pen, .. } => {
                frame.line(&points).iter().for_each(|stretch| canvas.series_line(stretch, pen))
            }
            Mark::Curve { pen, phase, .. } => {
                frame.line(&points).iter().for_each(|stretch| canvas.series_line(stretch, pen));
                let visible: Vec<Point> =
                    points.iter().copied().filter(|&point| frame.holds(point)).collect();
                marker_places(&visible, phase).into_iter().for_each(|at| canvas.marker(at, pen, false));
            }
            Mark::Band { colour, .. } => {
                let outline = frame.area(points);
                if !outline.is_empty() {
                    canvas.band(outline, colour);
                }
            }
            Mark::Whisker { ends, colour, is_rough } => {
                const WIDTH: f64 = 1.125;
                let dashes = if is_rough { dash(3.0, 3.0) } else { None };
                for stretch in frame.line(&points) {
                    canvas.dashed_line(&stretch, colour, WIDTH, dashes);
                }
                let (across, down) = if ends[0].0 == ends[1].0 { (3.0, 0.0) } else { (0.0, 3.0) };
                for &(x, y) in points.iter().filter(|&&end| frame.holds(end)) {
                    canvas.line(&[(x - across, y - down), (x + across, y + down)], colour, WIDTH);
                }
            }
            Mark::Marker { .. } | Mark::Text { .. } if !frame.holds(points[0]) => {}
            Mark::Marker { pen, hollow, .. } => canvas.marker(points[0], pen, hollow),
            Mark::Text { at, ref text, colour, above, room } => {
                let size = if above && !canvas.is_for_paper { VALUE_SIZE } else { TICK_SIZE };
                let style = Type { colour, size, ..LABEL };
                let [from, to] = [-room, room].map(|reach| self.place_of((at.0 + reach / 2.0, at.1)).0);
                let (x, y) = points[0];
                if style.width(text) <= to - from {
                    canvas.text(text, (x, if above { y - size } else { y }), style);
                }
            }
        }
    }
}

/// Some of a curve's own points, at roughly even distances, and its end.
fn marker_places(points: &[Point], phase: f64) -> Vec<Point> {
    let distance = |pair: &[Point]| libm::hypot(pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
    let length: f64 = points.windows(2).map(distance).sum();
    let mut to_next = phase * MARKER_SPACING.min(length);
    let mut places = Vec::new();
    for pair in points.windows(2) {
        to_next -= distance(pair);
        if to_next <= 0.0 {
            places.push(pair[1]);
            to_next = MARKER_SPACING;
        }
    }
    places.extend(points.last());
    places.dedup();
    places
}
