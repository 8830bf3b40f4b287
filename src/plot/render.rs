//! A chart as SVG.

use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::{CoordTranslate, ranged1d::Ranged};
use plotters::prelude::{Color, IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, END, START};
use super::canvas::{Canvas, DETAIL, Type, units};
use super::chart::{Chart, Mark, Panel, Point, Symbol};
use super::layout::{KEY_WIDTH, LABEL, LONGEST_LABEL, Layout, PanelPlace, TICK, TICK_LINE};
use super::theme::{GRID, MUTED, PAPER, VALUE_SIZE};

pub fn svg(chart: &Chart, width: Option<u32>, height: Option<u32>) -> String {
    let layout = Layout::new(chart, width.map(f64::from), height.map(f64::from));
    let (full_width, full_height) = units(layout.size);
    let mut svg = String::new();
    {
        let canvas = Canvas(
            SVGBackend::with_string(&mut svg, (full_width as u32, full_height as u32)).into_drawing_area(),
        );
        canvas.rectangle([(0.0, 0.0), layout.size], PAPER);
        layout.heading.iter().for_each(|(line, at, style)| canvas.text(line, *at, *style));
        draw_legend(&canvas, chart, &layout.legend);
        chart.panels.iter().zip(&layout.panels).for_each(|(panel, place)| draw_panel(&canvas, panel, place));
    }
    let shown_width = width.map_or(layout.size.0.round(), f64::from);
    let shown_height = height.map_or((layout.size.1 * shown_width / layout.size.0).round(), f64::from);
    let drawn_size = format!(r#"width="{full_width}" height="{full_height}""#);
    svg.replacen(
        &drawn_size,
        &format!(r#"width="{shown_width}" height="{shown_height}" stroke-linejoin="round""#),
        1,
    )
    .replace(r#" opacity="1""#, "")
}

fn draw_legend(canvas: &Canvas, chart: &Chart, places: &[Point]) {
    let mut places = places.iter().copied();
    for (title, at) in chart.legend_title.iter().zip(&mut places) {
        canvas.text(&TICK.clipped(&format!("{title}:"), LONGEST_LABEL), at, Type { colour: MUTED, ..TICK });
    }
    for ((key, name), (x, y)) in chart.legend.iter().zip(places) {
        let (left, right) = (x, x + KEY_WIDTH - 6.0);
        match *key {
            Symbol::Swatch(colour) => canvas.rectangle([(right - 16.0, y - 6.0), (right, y + 6.0)], colour),
            Symbol::Line(pen) => canvas.series_line(&[(left, y), (right, y)], pen),
            Symbol::Marker { pen, hollow } => canvas.marker((right - 6.0, y), pen, hollow),
            Symbol::MarkedLine(pen) => {
                canvas.series_line(&[(left, y), (right, y)], pen);
                canvas.marker(((left + right) / 2.0, y), pen, false);
            }
        }
        canvas.text(&TICK.clipped(name, LONGEST_LABEL), (x + KEY_WIDTH, y), TICK);
    }
}

fn draw_panel(canvas: &Canvas, panel: &Panel, place: &PanelPlace) {
    let ((left, top), (right, bottom)) = (units(place.top_left), units(place.bottom_right));
    // Categories read from the top down, and numbers from the bottom up.
    let vertical = if panel.y.is_categorical { top..bottom } else { bottom..top };
    let plane: Cartesian2d<Axis, Axis> =
        Cartesian2d::new(panel.x.clone(), panel.y.clone(), (left..right, vertical));
    let pixel = |point: Point| {
        let (x, y) = plane.translate(&point);
        (f64::from(x) / DETAIL, f64::from(y) / DETAIL)
    };
    let gridded = |axis: &Axis, other: &Axis| {
        if axis.is_categorical && (other.is_categorical || std::ptr::eq(axis, &panel.x)) {
            Vec::new()
        } else {
            axis.key_points(0usize)
        }
    };
    gridded(&panel.x, &panel.y)
        .into_iter()
        .for_each(|x| canvas.line(&[(x, START), (x, END)].map(pixel), GRID, 1.0));
    gridded(&panel.y, &panel.x)
        .into_iter()
        .for_each(|y| canvas.line(&[(START, y), (END, y)].map(pixel), GRID, 1.0));
    if !(panel.x.is_categorical && panel.y.is_categorical) {
        canvas.line(
            &[place.top_left, (place.top_left.0, place.bottom_right.1), place.bottom_right],
            MUTED,
            1.0,
        );
    }
    draw_labels(canvas, panel, place, pixel);
    panel.marks.iter().for_each(|mark| draw_mark(canvas, mark, pixel));
}

fn draw_labels(canvas: &Canvas, panel: &Panel, place: &PanelPlace, pixel: impl Fn(Point) -> Point) {
    let ((left, top), (right, bottom)) = (place.top_left, place.bottom_right);
    let middle = (left + right) / 2.0;
    if let Some(title) = &panel.title {
        let style = Type { bold: true, ..LABEL };
        canvas.text(&style.clipped(title, right - left), (middle, top - 14.0), style);
    }
    canvas.text(&LABEL.clipped(&panel.x.title, right - left), (middle, bottom + place.x_title), LABEL);
    if let Some(distance) = place.y_title {
        canvas.text(
            &LABEL.clipped(&panel.y.title, bottom - top + 30.0),
            (left - distance, (top + bottom) / 2.0),
            Type { upright: true, ..LABEL },
        );
    }
    for (value, label) in panel.y.ticks.iter().filter(|_| place.shows_y_ticks) {
        canvas.text(
            &TICK.clipped(label, LONGEST_LABEL),
            (left - 7.0, pixel((START, *value)).1),
            TICK.aligned(HPos::Right),
        );
    }
    for ((value, _), lines) in panel.x.ticks.iter().zip(&place.x_labels.lines) {
        let x = pixel((*value, START)).0;
        for (index, line) in lines.iter().enumerate() {
            match place.x_labels.upright {
                true => {
                    canvas.text(line, (x, bottom + 7.0), Type { upright: true, ..TICK.aligned(HPos::Right) })
                }
                false => canvas.text(
                    line,
                    (x, bottom + 5.0 + (index as f64 + 0.5) * TICK_LINE),
                    TICK.aligned(HPos::Center),
                ),
            }
        }
    }
}

fn draw_mark(canvas: &Canvas, mark: &Mark, pixel: impl Fn(Point) -> Point) {
    let points: Vec<Point> = mark.points().iter().copied().map(&pixel).collect();
    match mark {
        Mark::Rectangle { colour, .. } => canvas.rectangle([points[0], points[1]], *colour),
        Mark::Line { pen, .. } => canvas.series_line(&points, *pen),
        Mark::Band { colour, .. } => canvas.polygon(&points, colour.mix(0.2)),
        Mark::Marker { pen, hollow, .. } => canvas.marker(points[0], *pen, *hollow),
        Mark::Whisker { ends, colour, is_rough } => {
            let (across, down) = if ends[0].0 == ends[1].0 { (3.0, 0.0) } else { (0.0, 3.0) };
            if *is_rough {
                canvas.dashed_line(&points, *colour, 1.125, 3);
            } else {
                canvas.line(&points, *colour, 1.125);
            }
            points.iter().for_each(|(x, y)| {
                canvas.line(&[(x - across, y - down), (x + across, y + down)], *colour, 1.125)
            });
        }
        Mark::Text { at, text, colour, above, room } => {
            let style = Type {
                colour: *colour,
                ..if *above { Type::new(VALUE_SIZE) } else { TICK }.aligned(HPos::Center)
            };
            if style.width(text) <= pixel((at.0 + room / 2.0, at.1)).0 - pixel((at.0 - room / 2.0, at.1)).0 {
                canvas.text(text, (points[0].0, points[0].1 - if *above { 12.0 } else { 0.0 }), style);
            }
        }
    }
}
