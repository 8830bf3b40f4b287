//! A figure in the coordinates of its data, before any layout.

use plotters::style::RGBColor;

use super::axis::Axis;
use super::point::Point;
use super::theme::Pen;
use crate::analysis::growth::Fit;
use crate::experiment::Model;
use crate::stats::Estimate;

#[derive(Default)]
pub struct Chart {
    pub title: String,
    /// Sentences under the title: what the marks mean, and what was pooled or left out.
    pub notes: Vec<String>,
    pub legend_title: Option<String>,
    pub legend: Vec<(Symbol, String)>,
    pub panels: Vec<Panel>,
    pub growth: Vec<Growth>,
}

/// How one series grows with n.
pub struct Growth {
    pub name: String,
    pub model: Model,
    pub fit: Option<Fit>,
    /// The sizes that the fit leaves out, because a limit cut runs there.
    pub cut_sizes: Vec<f64>,
    /// The sizes that are left out because too many runs gave up.
    pub failing_sizes: Vec<f64>,
    pub leaves_out_failures: bool,
}

/// A sample of a mark, for the legend.
#[derive(Clone, Copy)]
pub enum Symbol {
    Swatch(Pen),
    Line(Pen),
    MarkedLine(Pen),
    Marker { pen: Pen, hollow: bool },
}

pub struct Panel {
    pub title: Option<String>,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
}

pub enum Mark {
    Rectangle {
        corners: [Point; 2],
        pen: Pen,
    },
    Line {
        points: Vec<Point>,
        pen: Pen,
    },
    /// A line with markers along it. Each curve of a panel has another `phase`, from 0 to 1, so the
    /// markers of a curve that lies under another can still be seen.
    Curve {
        points: Vec<Point>,
        pen: Pen,
        phase: f64,
    },
    /// A model, which may run beyond the axes.
    Fitted {
        points: Vec<Point>,
        pen: Pen,
    },
    /// A see-through area, given by its outline.
    Band {
        outline: Vec<Point>,
        colour: RGBColor,
    },
    /// A thin line with a cap at each end. A rough one is dashed.
    Whisker {
        ends: [Point; 2],
        colour: RGBColor,
        is_rough: bool,
    },
    Marker {
        at: Point,
        pen: Pen,
        hollow: bool,
    },
    /// Centred on the point, or just above it. It is left out if it is wider than `room` along x.
    Text {
        at: Point,
        text: String,
        colour: RGBColor,
        above: bool,
        room: f64,
    },
}

impl Mark {
    pub fn marker(at: Point, pen: Pen) -> Self {
        Self::Marker { at, pen, hollow: false }
    }

    /// An estimate's interval, if it has one. `place` gives the point of a value.
    pub fn interval(estimate: Estimate, colour: RGBColor, place: impl Fn(f64) -> Point) -> Option<Self> {
        let (low, high) = estimate.interval?;
        Some(Self::Whisker { ends: [place(low), place(high)], colour, is_rough: estimate.is_rough })
    }

    pub fn points(&self) -> &[Point] {
        match self {
            Self::Rectangle { corners: points, .. } | Self::Whisker { ends: points, .. } => points,
            Self::Line { points, .. }
            | Self::Fitted { points, .. }
            | Self::Curve { points, .. }
            | Self::Band { outline: points, .. } => points,
            Self::Marker { at, .. } | Self::Text { at, .. } => std::slice::from_ref(at),
        }
    }

    /// Whether it shows a measured value, as opposed to the reach of an interval or the foot of a bar.
    pub fn is_value(&self) -> bool {
        matches!(self, Self::Line { .. } | Self::Curve { .. } | Self::Marker { .. } | Self::Text { .. })
    }
}

impl Chart {
    /// Whether it shows no value. The word "none" in place of one does not count.
    pub fn is_empty(&self) -> bool {
        self.panels.iter().flat_map(|panel| &panel.marks).all(|mark| matches!(mark, Mark::Text { .. }))
    }
}
