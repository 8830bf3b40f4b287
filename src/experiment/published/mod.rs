//! Other people's figures for the same settings.

mod cells;
mod layout;
mod notes;
mod proposal;
mod reference;
mod rows;
mod table;

use self::layout::Layout;
pub use self::reference::Reference;
use self::rows::Matches;
use self::table::Table;
use super::metric::Metric;
use super::table::Vocabulary;
use super::{Entry, keys_of};
use crate::search::{Parameter, Registry, Unit};
use crate::support::error::{Error, Result};

/// Gives each setting the figures that describe it, and returns notes on how the table was understood.
pub fn attach(
    reference: &Reference,
    text: &str,
    entries: &mut [Entry],
    registry: &Registry,
) -> Result<Vec<String>> {
    let mut keys = keys_of(&*entries);
    keys.extend(registry.stated_parameters().map(Parameter::key));
    let vocabulary = Vocabulary { keys, registry };
    let layout = Layout::read(reference, text, &vocabulary)?;
    let table = Table::new(layout, reference, &vocabulary, entries).map_err(|problem| {
        Error::BadInput(format!("{}: {}", reference.path.display(), problem.replace('\n', "; ")))
    })?;
    if let Some(note) = notes::about_single_runs(&table) {
        return Ok(vec![note]);
    }
    let matches = Matches::of(&table, entries);
    for (place, figures) in matches.figures() {
        entries[place].published = Some(figures.clone());
    }
    Ok(notes::all(&table, &matches, entries))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Published {
    pub runs: Option<f64>,
    pub failures: Option<f64>,
    figures: Vec<PublishedFigure>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PublishedFigure {
    metric: Metric,
    value: f64,
    /// What its last digit is worth.
    last_digit: f64,
}

impl Published {
    fn has_figures(&self) -> bool {
        self.failures.is_some() || !self.figures.is_empty()
    }

    /// With the other's figures too. `None` if the two give one figure differently.
    fn joined(mut self, other: &Self) -> Option<Self> {
        let both = Metric::publishable().map(|metric| (self.get(metric), other.get(metric)));
        let mut given_twice =
            both.chain([(self.runs, other.runs)]).filter_map(|(ours, theirs)| ours.zip(theirs));
        if given_twice.any(|(ours, theirs)| ours != theirs) {
            return None;
        }
        self.runs = self.runs.or(other.runs);
        self.failures = self.failures.or(other.failures);
        self.figures.extend(&other.figures);
        Some(self)
    }

    /// How far a figure may lie from the true one through rounding alone.
    pub fn rounding(&self, wanted: Metric) -> f64 {
        let is_rate = wanted.unit() == Unit::Share;
        if is_rate && self.failures.is_some() {
            return 0.0;
        }
        let is_meant = |metric: Metric| metric == wanted || (is_rate && metric.unit() == Unit::Share);
        let step = self
            .figures
            .iter()
            .find(|figure| is_meant(figure.metric))
            .map_or(0.0, |figure| figure.last_digit);
        // A rate that is written as 0 or 1 was not rounded to whole numbers.
        if is_rate { step.min(0.01) / 2.0 } else { step / 2.0 }
    }

    pub fn get(&self, wanted: Metric) -> Option<f64> {
        let given = |wanted: Metric| {
            self.figures.iter().find(|figure| figure.metric == wanted).map(|figure| figure.value)
        };
        let counted = self.failures.zip(self.runs).map(|(failures, runs)| failures / runs);
        let failure_rate =
            counted.or(given(Metric::FailureRate)).or(given(Metric::SuccessRate).map(|rate| 1.0 - rate));
        match wanted {
            Metric::FailureRate => failure_rate,
            Metric::SuccessRate => failure_rate.map(|rate| 1.0 - rate),
            _ => given(wanted),
        }
    }
}
