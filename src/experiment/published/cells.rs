//! The figures in a published table's cells.

use super::{Published, PublishedFigure};
use crate::experiment::metric::Metric;
use crate::experiment::table::words::{microseconds_in, scale_of};
use crate::experiment::table::{Column, Meaning, Numbers, number_and_unit};
use crate::search::Unit;
use crate::support::spelling;

const PLAIN_UNITS: [&str; 3] = ["", "nodes", "steps"];
const LARGEST_FIGURE: f64 = 1e30;

impl Numbers {
    /// Whether the cell is a number or a count such as `45/50`, and not a remark such as `> 1000`.
    pub fn is_figure(self, cell: &str) -> bool {
        let is_number = |text: &str| {
            let (number, unit) = number_and_unit(text);
            (PLAIN_UNITS.contains(&unit.as_str()) || scale_of(&unit).is_some())
                && self.value(&number) != Ok(None)
        };
        is_number(cell)
            || cell.split_once('/').is_some_and(|(part, whole)| is_number(part) && is_number(whole))
    }

    fn count(self, cell: &str) -> Result<f64, String> {
        let is_whole = |count: &f64| (0.0..=LARGEST_FIGURE).contains(count) && count.fract() == 0.0;
        self.value(cell)?.filter(is_whole).ok_or_else(|| {
            format!("cannot use `{cell}`; `runs` and `failures` must be whole numbers, 0 or more")
        })
    }

    fn figure(self, cell: &str, metric: Metric, column: &Column) -> Result<PublishedFigure, String> {
        let (number, unit) = number_and_unit(cell);
        let in_header = column.unit.as_deref().and_then(scale_of);
        let scale = match (metric.unit(), unit.as_str()) {
            (Unit::Share, "") => in_header.or(Some(1.0)),
            (Unit::Share, unit) => (unit == "%").then_some(0.01),
            (Unit::Microseconds, "") => in_header.or((!column.is_guess).then_some(1.0)),
            (Unit::Microseconds, unit) => microseconds_in(unit),
            (_, unit) => PLAIN_UNITS.contains(&unit).then_some(1.0),
        };
        let (highest, wanted) = match metric.unit() {
            Unit::Share => (1.0, "a share from 0 to 1, or a percentage with its % sign"),
            Unit::Microseconds => {
                (LARGEST_FIGURE, "a time, with a unit such as ms in the cell or in the header")
            }
            _ => (LARGEST_FIGURE, "a plain number, 0 or more"),
        };
        let factor = column.scale.unwrap_or(1.0);
        let plain = self.plain(&number)?;
        // Dividing gives the nearest value to 34.1%, and multiplying by 0.01 does not.
        let scaled =
            |value: f64, scale: f64| if scale < 1.0 { value / scale.recip().round() } else { value * scale };
        let figure = plain.parse::<f64>().ok().zip(scale).map(|(value, scale)| PublishedFigure {
            metric,
            value: factor * scaled(value, scale),
            last_digit: factor * scale * spelling::last_digit_value(&plain),
        });
        figure
            .filter(|figure| (0.0..=highest).contains(&figure.value))
            .ok_or_else(|| format!("cannot use `{cell}`; write {wanted}"))
    }
}

/// The figures of one row, as far as they have been read.
#[derive(Default)]
pub struct RowFigures {
    published: Published,
    successes: Option<f64>,
}

impl RowFigures {
    pub fn add(&mut self, cell: &str, column: &Column, numbers: Numbers) -> Result<(), String> {
        let is_success = [Meaning::Successes, Meaning::Figure(Metric::SuccessRate)].contains(&column.meaning);
        let is_failure = [Meaning::Failures, Meaning::Figure(Metric::FailureRate)].contains(&column.meaning);
        let count = if is_success { &mut self.successes } else { &mut self.published.failures };
        if (is_success || is_failure)
            && let Some((part, whole)) = cell.split_once('/')
        {
            *count = Some(numbers.count(part)?);
            self.published.runs = Some(numbers.count(whole)?);
        } else if let Meaning::Figure(metric) = column.meaning {
            self.published.figures.push(numbers.figure(cell, metric, column)?);
        } else if column.meaning == Meaning::Runs {
            self.published.runs = Some(numbers.count(cell)?);
        } else if cell.contains('%') || column.unit.is_some() {
            let rate = if is_success { Metric::SuccessRate } else { Metric::FailureRate };
            self.published.figures.push(numbers.figure(cell, rate, column)?);
        } else {
            *count = Some(numbers.count(cell)?);
        }
        Ok(())
    }

    /// Whether it has a number of runs that were solved or failed, but not the number of all runs.
    pub fn lacks_runs(&self) -> bool {
        self.published.runs.is_none() && self.published.failures.or(self.successes).is_some()
    }

    /// `runs` is for a row that gives no number of its own.
    pub fn finish(mut self, runs: Option<u64>) -> Result<Published, String> {
        self.published.runs = self.published.runs.or(runs.map(|runs| runs as f64));
        if self.lacks_runs() {
            return Err(
                "they have a count of runs that were solved or failed, but not that of all runs".to_owned()
            );
        }
        let Some(runs) = self.published.runs else { return Ok(self.published) };
        self.published.failures =
            self.published.failures.or(self.successes.map(|successes| runs - successes));
        if runs < 1.0 || self.published.failures.is_some_and(|failures| !(0.0..=runs).contains(&failures)) {
            return Err("they have no runs, or more successes or failures than runs".to_owned());
        }
        Ok(self.published)
    }
}
