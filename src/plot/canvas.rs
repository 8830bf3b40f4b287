//! Drawing in pixels, on top of plotters.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::Point;
use super::theme::{INK, PAPER, Pen, Shape};
use crate::support::names::one_line;

/// Plotters rounds to whole units, so it draws this much larger and the SVG's view box scales back.
pub const DETAIL: f64 = 8.0;
/// Viewers without the embedded font fall back on one with nearly the same widths.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters divides font sizes by this.
const FONT_FACTOR: f64 = 1.24;

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: RGBColor,
    pub bold: bool,
    pub align: HPos,
    /// Turned to read from bottom to top.
    pub upright: bool,
}

impl Type {
    pub const fn new(size: f64) -> Self {
        Self { size, colour: INK, bold: false, align: HPos::Left, upright: false }
    }

    pub const fn aligned(self, align: HPos) -> Self {
        Self { align, ..self }
    }

    fn font(self, size: f64) -> FontDesc<'static> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| {
            for (style, bytes) in
                [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())]
            {
                assert!(register_font(FAMILY, style, bytes).is_ok(), "the embedded font is valid");
            }
        });
        FontDesc::new(
            FontFamily::Name(FAMILY),
            size,
            if self.bold { FontStyle::Bold } else { FontStyle::Normal },
        )
    }

    pub fn width(self, text: &str) -> f64 {
        // Measuring goes by the line's height, which in DejaVu Sans is 1.164 times the type size.
        self.font(self.size * DETAIL * 1.164)
            .box_size(text)
            .map_or(0.0, |(width, _)| f64::from(width) / DETAIL)
    }

    /// Shortens the text until it fits.
    pub fn clipped(self, text: &str, room: f64) -> String {
        let letters: Vec<char> = one_line(text).chars().take(400).collect();
        let cut = |length: usize| {
            letters[..length].iter().chain((length < letters.len()).then_some(&'…')).collect::<String>()
        };
        let lengths: Vec<usize> = (1..=letters.len()).collect();
        cut(if self.width(&cut(letters.len())) <= room {
            letters.len()
        } else {
            lengths.partition_point(|&length| self.width(&cut(length)) <= room)
        })
    }

    /// Breaks the text at spaces and after underscores. A word that is too long overflows its line.
    pub fn wrapped(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in one_line(text).split_inclusive([' ', '_']).take(300) {
            match lines.last_mut() {
                Some(line) if self.width(format!("{line}{word}").trim_end()) <= room => line.push_str(word),
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }
}

pub struct Canvas<'a>(pub DrawingArea<SVGBackend<'a>, Shift>);

pub fn units((x, y): Point) -> (i32, i32) {
    ((x * DETAIL).round() as i32, (y * DETAIL).round() as i32)
}

fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width((width * DETAIL) as u32)
}

/// Drawing into a string cannot fail.
fn done<T, E: std::fmt::Debug>(drawn: Result<T, E>) {
    drawn.expect("the SVG is in memory");
}

impl Canvas<'_> {
    /// `at` is at the height of the text's middle.
    pub fn text(&self, text: &str, at: Point, style: Type) {
        let font = style.font(style.size * DETAIL * FONT_FACTOR).transform(if style.upright {
            FontTransform::Rotate270
        } else {
            FontTransform::None
        });
        if !text.is_empty() {
            done(self.0.draw_text(
                &one_line(text),
                &font.color(&style.colour).pos(Pos::new(style.align, VPos::Center)),
                units(at),
            ));
        }
    }

    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64) {
        let mut points: Vec<(i32, i32)> = points.iter().copied().map(units).collect();
        points.dedup();
        done(self.0.draw(&PathElement::new(points, stroke(colour, width))));
    }

    pub fn series_line(&self, points: &[Point], pen: Pen) {
        if pen.dash == 0 {
            return self.line(points, pen.colour, 1.75);
        }
        self.dashed_line(points, pen.colour, 1.75, pen.dash);
    }

    pub fn dashed_line(&self, points: &[Point], colour: RGBColor, width: f64, dash: u32) {
        let dash = dash * DETAIL as u32;
        let gap = 3 * DETAIL as u32;
        done(self.0.draw(&plotters::element::DashedPathElement::new(
            points.iter().copied().map(units).collect::<Vec<_>>(),
            dash,
            gap,
            stroke(colour, width),
        )));
    }

    pub fn rectangle(&self, [a, b]: [Point; 2], colour: RGBColor) {
        let corners = [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))];
        done(self.0.draw(&Rectangle::new(corners.map(units), colour.filled())));
    }

    pub fn polygon(&self, outline: &[Point], colour: impl Color) {
        done(
            self.0
                .draw(&Polygon::new(outline.iter().copied().map(units).collect::<Vec<_>>(), colour.filled())),
        );
    }

    pub fn marker(&self, (x, y): Point, pen: Pen, hollow: bool) {
        let solid = |radius: f64, colour: RGBColor| {
            let scaled = |corners: &[Point]| {
                corners
                    .iter()
                    .map(|(right, down)| (x + right * radius, y + down * radius))
                    .collect::<Vec<_>>()
            };
            match pen.shape {
                Shape::Circle | Shape::Cross => {
                    done(self.0.draw(&Circle::new(units((x, y)), (radius * DETAIL) as u32, colour.filled())))
                }
                Shape::Square => {
                    self.polygon(&scaled(&[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]), colour)
                }
                Shape::Triangle => self.polygon(&scaled(&[(0.0, -1.35), (1.25, 0.8), (-1.25, 0.8)]), colour),
                Shape::Diamond => {
                    self.polygon(&scaled(&[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)]), colour)
                }
            }
        };
        if pen.shape == Shape::Cross {
            // A white edge keeps it visible on a dark bar.
            for (colour, width, reach) in [(PAPER, 3.25, 4.25), (pen.colour, 1.5, 3.5)] {
                [reach, -reach].into_iter().for_each(|down| {
                    self.line(&[(x - reach, y - down), (x + reach, y + down)], colour, width)
                });
            }
            return;
        }
        solid(3.75, pen.colour);
        if hollow {
            solid(2.25, PAPER);
        }
    }
}
