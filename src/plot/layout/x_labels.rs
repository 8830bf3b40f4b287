//! Fits the labels of an x axis side by side.

use super::{LONGEST_LABEL, TICK, TICK_LINE, largest};
use crate::plot::axis::Axis;

pub struct XLabels {
    /// The lines of each tick's label. A label with no room has none.
    pub lines: Vec<Vec<String>>,
    pub upright: bool,
    pub(super) height: f64,
}

impl XLabels {
    /// A reader can infer a missing number but not a missing name, so only numbers are ever left out.
    pub(super) fn new(axis: &Axis, width: f64) -> Self {
        if axis.is_categorical {
            Self::wrapped(axis, width).unwrap_or_else(|| Self::turned_upright(axis))
        } else {
            Self::thinned(axis, width)
        }
    }

    /// Leaves out each label that would touch the one before it.
    fn thinned(axis: &Axis, width: f64) -> Self {
        const LEAST_GAP: f64 = 7.0;

        let mut lines = Vec::new();
        let mut free_from = f64::NEG_INFINITY;
        for (value, label) in &axis.ticks {
            let centre = axis.share(*value) * width;
            let half_width = TICK.width(label) / 2.0;
            if centre - half_width >= free_from {
                lines.push(vec![label.clone()]);
                free_from = centre + half_width + LEAST_GAP;
            } else {
                lines.push(Vec::new());
            }
        }
        Self { lines, upright: false, height: TICK_LINE }
    }

    /// Breaks each label into a few lines, if that makes them all fit their slots.
    fn wrapped(axis: &Axis, width: f64) -> Option<Self> {
        const LEAST_GAP: f64 = 4.0;
        const MOST_LINES: usize = 4;

        let room = width / axis.ticks.len() as f64 - LEAST_GAP;
        let lines: Vec<Vec<String>> = axis.ticks.iter().map(|(_, label)| TICK.wrapped(label, room)).collect();
        let line_count = lines.iter().map(Vec::len).max().unwrap_or(0);
        let fits = line_count <= MOST_LINES && lines.iter().flatten().all(|line| TICK.width(line) <= room);
        fits.then_some(Self { lines, upright: false, height: line_count as f64 * TICK_LINE })
    }

    fn turned_upright(axis: &Axis) -> Self {
        const PADDING: f64 = 4.0;

        let lines: Vec<Vec<String>> =
            axis.ticks.iter().map(|(_, label)| vec![TICK.clipped(label, LONGEST_LABEL)]).collect();
        let longest = largest(lines.iter().flatten().map(|line| TICK.width(line)));
        Self { lines, upright: true, height: longest + PADDING }
    }
}
