//! Colours and type sizes.

use plotters::style::RGBColor;

pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const MUTED: RGBColor = RGBColor(0x5f, 0x5f, 0x5f);
pub const GRID: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);

pub const TITLE_SIZE: f64 = 17.0;
pub const LABEL_SIZE: f64 = 13.0;
pub const TICK_SIZE: f64 = 12.0;
pub const NOTE_SIZE: f64 = 11.0;
pub const VALUE_SIZE: f64 = 10.0;
pub const LINE_HEIGHT: f64 = 1.35;

/// Okabe and Ito's palette for colour-blind readers, with a wine red for its faint yellow.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x44, 0x44, 0x44),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
}

/// How one series is drawn. Shapes and dashes keep series apart in print, and past eight colours.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: RGBColor,
    pub shape: Shape,
    /// The length of a dash in pixels, or 0 for a solid line.
    pub dash: u32,
}

impl Pen {
    pub const BASELINE: Self = Self { colour: MUTED, shape: Shape::Circle, dash: 5 };
    pub const PUBLISHED: Self = Self { colour: RGBColor(0, 0, 0), shape: Shape::Cross, dash: 0 };

    pub fn of_series(index: usize) -> Self {
        let round = index / PALETTE.len();
        let shape = [Shape::Circle, Shape::Square, Shape::Triangle, Shape::Diamond][(index + round) % 4];
        Self { colour: PALETTE[index % PALETTE.len()], shape, dash: [0, 7, 3, 12, 2, 18][round % 6] }
    }
}

/// A colour from pale (0) to deep blue (1), and the ink that reads on it.
pub fn ramp(share: f64) -> (RGBColor, RGBColor) {
    const STOPS: [[f64; 3]; 3] = [[244.0, 248.0, 252.0], [106.0, 172.0, 214.0], [8.0, 56.0, 118.0]];
    let place = share.clamp(0.0, 1.0) * 2.0;
    let stop = (place as usize).min(1);
    let channel = |i: usize| {
        (STOPS[stop][i] + (STOPS[stop + 1][i] - STOPS[stop][i]) * (place - stop as f64)).round() as u8
    };
    (RGBColor(channel(0), channel(1), channel(2)), if share > 0.66 { PAPER } else { INK })
}
