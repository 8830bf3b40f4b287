//! Gives each level one pen for all of an experiment's figures.
//!
//! The pens that are in use are remembered between reports. So a level keeps its colour when another is
//! added, wherever the new one stands in the order.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use super::theme::Pen;
use crate::experiment::{Levels, PALETTE};
use crate::search::{Key, Value};

/// The number of each level's pen, by factor and level.
pub type PenNumbers = BTreeMap<String, BTreeMap<String, usize>>;

/// Up to this many pens all look different, both as lines and as bars.
const DISTINCT_PENS: usize = 56;

pub struct Pens<'e> {
    levels: &'e Levels,
    pub numbers: PenNumbers,
}

impl<'e> Pens<'e> {
    /// `series` has each figure's factor with its levels. A level that none of them has frees its pen.
    pub fn new(series: &[(&Key, &[Value])], mut earlier: PenNumbers, levels: &'e Levels) -> Self {
        let mut numbers = PenNumbers::new();
        let each_level = || {
            series
                .iter()
                .flat_map(|&(factor, values)| values.iter().map(move |value| (factor, value.to_string())))
        };
        let is_free = |factor: &Key, level: &str, number: usize, taken: &BTreeMap<String, usize>| {
            let looks_like_another = levels.colour(factor, level).is_none()
                && number < PALETTE.len()
                && levels.has_colour(factor, PALETTE[number].1);
            !looks_like_another && !taken.values().any(|&other| other == number)
        };
        for (factor, level) in each_level() {
            let taken = numbers.entry(factor.to_string()).or_default();
            let kept = earlier.get_mut(factor.name()).and_then(|of_factor| of_factor.remove(&level));
            if let Some(number) =
                kept.filter(|&number| number < DISTINCT_PENS && is_free(factor, &level, number, taken))
            {
                taken.insert(level, number);
            }
        }
        for (factor, level) in each_level() {
            let taken = numbers.entry(factor.to_string()).or_default();
            if !taken.contains_key(&level) {
                let number = (0..).find(|&number| is_free(factor, &level, number, taken)).unwrap_or_default();
                taken.insert(level, number);
            }
        }
        Self { levels, numbers }
    }

    /// The pens of one figure's series. Without a factor, there is one series.
    pub fn of(&self, factor: Option<&Key>, series: &[Value], is_for_paper: bool) -> Vec<Pen> {
        let Some((factor, known)) =
            factor.and_then(|factor| Some((factor, self.numbers.get(factor.name())?)))
        else {
            return vec![Pen::numbered(0, is_for_paper); series.len().max(1)];
        };
        let names: Vec<String> = series.iter().map(Value::to_string).collect();
        // Where the figures have more levels in all than there are pens, it matters more that this one's differ.
        let are_distinct = names.iter().all(|name| known[name] < DISTINCT_PENS);
        let pen = |(place, name): (usize, &String)| {
            let pen = Pen::numbered(if are_distinct { known[name] } else { place }, is_for_paper);
            let own_colour =
                self.levels.colour(factor, name).map(|[red, green, blue]| RGBColor(red, green, blue));
            Pen { colour: own_colour.unwrap_or(pen.colour), ..pen }
        };
        names.iter().enumerate().map(pen).collect()
    }
}
