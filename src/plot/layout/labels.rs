//! Fits labels into their room. No name is ever cut off, because two could then look the same.

use super::{TICK, TICK_LINE, largest};
use crate::plot::axis::Axis;
use crate::plot::font::Type;

/// Labels that would need more lines than these first drop what they all share.
const USUAL_LINES: usize = 3;

/// The lines of each label.
pub fn fitted<'t>(labels: impl Iterator<Item = &'t String>, style: Type, room: f64) -> Vec<Vec<String>> {
    let labels: Vec<&str> = labels.map(String::as_str).collect();
    let lines: Vec<Vec<String>> = labels.iter().map(|label| style.wrapped(label, room)).collect();
    if labels.len() < 2 || most_lines(&lines) <= USUAL_LINES {
        return lines;
    }
    without_shared_words(&labels).iter().map(|label| style.wrapped(label, room)).collect()
}

pub fn most_lines(labels: &[Vec<String>]) -> usize {
    labels.iter().map(Vec::len).max().unwrap_or(0)
}

pub fn widest(labels: &[Vec<String>]) -> f64 {
    largest(labels.iter().flatten().map(|line| TICK.width(line)))
}

/// Puts an ellipsis for a long start or end that all the labels have. The words next to the difference stay.
fn without_shared_words(labels: &[&str]) -> Vec<String> {
    const CONTEXT: usize = 2;
    let words: Vec<Vec<&str>> = labels.iter().map(|label| label.split(' ').collect()).collect();
    let fewest = words.iter().map(Vec::len).min().unwrap_or(0);
    let shared_start =
        (0..fewest).take_while(|&index| words.iter().all(|own| own[index] == words[0][index])).count();
    let from_end = |own: &[&'_ str], index: usize| own[own.len() - 1 - index].to_owned();
    let is_shared =
        |&index: &usize| words.iter().all(|own| from_end(own, index) == from_end(&words[0], index));
    let shared_end = (0..fewest - shared_start).take_while(is_shared).count();
    let [start, end] = [shared_start, shared_end].map(|count| count.saturating_sub(CONTEXT));
    let mark = |count: usize| if count > 0 { "…" } else { "" };
    words
        .iter()
        .map(|own| format!("{}{}{}", mark(start), own[start..own.len() - end].join(" "), mark(end)))
        .collect()
}

pub struct XLabels {
    /// The lines of each tick's label. A number with no room has none.
    pub lines: Vec<Vec<String>>,
    pub upright: bool,
    pub(super) height: f64,
}

impl XLabels {
    /// A reader can infer a missing number but not a missing name, so only numbers are ever left out.
    pub(super) fn new(axis: &Axis, width: f64) -> Self {
        if !axis.is_categorical {
            return Self::thinned(axis, width);
        }
        let slot = width / axis.ticks.len() as f64;
        Self::wrapped(axis, slot).unwrap_or_else(|| Self::turned_upright(axis, slot))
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

    /// Breaks each label into a few lines, if that makes them all fit their slots with their words whole.
    fn wrapped(axis: &Axis, slot: f64) -> Option<Self> {
        const LEAST_GAP: f64 = 4.0;
        const MOST_LINES: usize = 4;
        let room = slot - LEAST_GAP;
        let mut words = axis.ticks.iter().flat_map(|(_, label)| label.split_inclusive([' ', '_']));
        if words.any(|word| TICK.width(word.trim_end()) > room) {
            return None;
        }
        let lines: Vec<Vec<String>> = axis.ticks.iter().map(|(_, label)| TICK.wrapped(label, room)).collect();
        let count = most_lines(&lines);
        (count <= MOST_LINES).then_some(Self { lines, upright: false, height: count as f64 * TICK_LINE })
    }

    /// Upright labels get as many lines as their slots have room for, and grow as long as they then must.
    fn turned_upright(axis: &Axis, slot: f64) -> Self {
        const SHORTEST: f64 = 110.0;
        const PADDING: f64 = 4.0;
        let allowed = ((slot / TICK_LINE) as usize).max(1);
        let mut length = SHORTEST;
        loop {
            let lines = fitted(axis.ticks.iter().map(|(_, label)| label), TICK, length);
            if most_lines(&lines) <= allowed {
                return Self { height: widest(&lines) + PADDING, lines, upright: true };
            }
            length *= 1.25;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shared_words_go_and_the_differences_stay() {
        let short = super::without_shared_words(&["a b c d = 1, e f g h", "a b c d = 20 or 3, e f g h"]);
        assert_eq!(short, ["…d = 1, e f…", "…d = 20 or 3, e f…"]);
    }
}
