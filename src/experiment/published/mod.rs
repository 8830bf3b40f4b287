//! Other people's figures for the same settings.

use std::collections::HashSet;
use std::path::Path;

use csv::ByteRecord;

use super::metric::{self, Metric, Unit};
use super::{Entry, Filter, keys_of};
use crate::search::key::{self, Key};
use crate::search::{Parameter, Registry};
use crate::support::error::{Error, Result};
use crate::support::names;
use crate::support::sheet::{self, Sheet};
use crate::support::spelling::{self, Comma};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Published {
    pub runs: Option<f64>,
    pub failures: Option<f64>,
    figures: Vec<(&'static Metric, f64)>,
    /// For each figure, what its last digit is worth.
    steps: Vec<(&'static Metric, f64)>,
}

impl Published {
    /// How far a figure may lie from the true one through rounding alone.
    pub fn rounding(&self, wanted: &Metric) -> f64 {
        let is_rate = wanted.unit() == Unit::Share;
        if is_rate && self.failures.is_some() {
            return 0.0;
        }
        let step = self
            .steps
            .iter()
            .find(|(metric, _)| *metric == wanted || (is_rate && metric.unit() == Unit::Share));
        let step = step.map_or(0.0, |(_, step)| *step);
        // A rate that is written as 0 or 1 was not rounded to whole numbers.
        if is_rate { step.min(0.01) / 2.0 } else { step / 2.0 }
    }

    pub fn get(&self, wanted: &Metric) -> Option<f64> {
        let given = |wanted: &Metric| {
            self.figures.iter().find(|(metric, _)| *metric == wanted).map(|(_, value)| *value)
        };
        let counted = self.failures.zip(self.runs).map(|(failures, runs)| failures / runs);
        let failure_rate =
            counted.or(given(&metric::FAILURE_RATE)).or(given(&metric::SUCCESS_RATE).map(|rate| 1.0 - rate));
        match wanted.statistic {
            metric::Statistic::FailureRate => failure_rate,
            metric::Statistic::SuccessRate => failure_rate.map(|rate| 1.0 - rate),
            _ => given(wanted),
        }
    }
}

enum Column {
    Key(Key),
    Runs,
    Failures,
    Figure(&'static Metric),
}

/// Gives each entry the row of the file that describes it.
pub fn attach(path: &Path, text: &str, entries: &mut [Entry], registry: &Registry) -> Result<()> {
    let bad = |problem: String| Error::BadInput(format!("{}: {problem}", path.display()));
    let mut keys = keys_of(&*entries);
    keys.extend(registry.original_parameters().map(Parameter::key));
    let is_header = |cells: &[String]| {
        let is_key = || {
            cells.iter().filter_map(|cell| column(cell, &keys)).map(|column| matches!(column, Column::Key(_)))
        };
        is_key().any(|is_key| is_key) && is_key().any(|is_key| !is_key)
    };
    let no_header = "found no header row; it needs parameter columns such as `n`, and figures such as \
                     `mean_nodes` or `runs` and `failures`";
    let mut sheet = Sheet::new(path, std::io::Cursor::new(text.to_owned()), is_header)?
        .ok_or_else(|| bad(no_header.to_owned()))?;
    sheet.check_names(names::same)?;
    check_spelling(&sheet, &keys).map_err(bad)?;
    let columns: Vec<Option<Column>> = sheet.header.iter().map(|name| column(name, &keys)).collect();
    let (mut rows, mut row) = (Vec::new(), ByteRecord::new());
    while sheet.next(&mut row)? {
        sheet.check_width(&row).map_err(|problem| sheet.error(&row, problem))?;
        rows.push(row.clone());
    }
    let numbers = Numbers::of(&rows, &columns, sheet.delimiter);
    let mut algorithms = HashSet::new();
    let samples: Vec<Entry> =
        entries.iter().filter(|entry| algorithms.insert(entry.setting.algorithm)).cloned().collect();
    for row in &rows {
        let (filter, published) = read_row(row, &columns, &sheet.header, &samples, registry, numbers)
            .map_err(|problem| sheet.error(row, problem))?;
        for entry in closest(entries, &filter).filter(|_| published != Published::default()) {
            if entry.published.replace(published.clone()).is_some_and(|earlier| earlier != published) {
                let problem = format!(
                    "an earlier row also describes {}; add a column that tells them apart",
                    entry.describe()
                );
                return Err(sheet.error(row, problem));
            }
        }
    }
    Ok(())
}

/// `None` is a column of the user's own.
fn column(name: &str, keys: &[Key]) -> Option<Column> {
    if let Some(key) = keys.iter().find(|key| names::same(key, name)) {
        return Some(Column::Key(key.clone()));
    }
    match names::canonical(name).as_str() {
        "runs" => Some(Column::Runs),
        "failures" => Some(Column::Failures),
        _ => metric::all().find(|metric| names::same(metric.name(), name)).map(Column::Figure),
    }
}

/// A misspelt column would pass for one of the user's own, and its figures would go missing.
fn check_spelling(sheet: &Sheet, keys: &[Key]) -> Result<(), String> {
    let known =
        keys.iter().map(Key::name).chain(["runs", "failures"]).chain(metric::ORIGINAL.map(Metric::name));
    let absent: Vec<&str> = known.filter(|name| name.len() > 3 && sheet.column(name).is_none()).collect();
    for name in sheet.header.iter().filter(|name| column(name, keys).is_none()) {
        let near = absent
            .iter()
            .copied()
            .find(|known| strsim::damerau_levenshtein(&names::canonical(name), known) == 1);
        if let Some(meant) =
            near.or(metric::find(name).ok().map(Metric::name).filter(|meant| absent.contains(meant)))
        {
            return Err(format!(
                "unknown column `{name}`; call it `{meant}` if it is that, or give it a clearly different \
                 name"
            ));
        }
    }
    Ok(())
}

/// What a file's own numbers say of `1,665` and `1.665`.
#[derive(Clone, Copy)]
struct Numbers {
    comma: Comma,
    point_is_decimal: bool,
}

impl Numbers {
    fn of(rows: &[ByteRecord], columns: &[Option<Column>], delimiter: u8) -> Self {
        let cells =
            || rows.iter().flat_map(|row| row.iter().zip(columns)).filter(|(_, column)| column.is_some());
        let is_decimal = |mark: char| {
            cells().map(|(cell, _)| sheet::text(cell)).any(|cell| {
                let number = cell.trim_end_matches(['%', ' ']);
                let is_numeric = number.chars().all(|c| c.is_ascii_digit() || c == ',' || c == '.');
                is_numeric
                    && number.matches(mark).count() == 1
                    && number.rfind([',', '.']) == number.rfind(mark)
                    && !spelling::is_grouped(number, mark)
            })
        };
        let comma = match (is_decimal(','), is_decimal('.')) {
            (true, false) => Comma::Decimal,
            (false, true) => Comma::Thousands,
            (false, false) if delimiter == b',' => Comma::Thousands,
            _ => Comma::Unknown,
        };
        Self { comma, point_is_decimal: is_decimal('.') || (delimiter != b';' && !is_decimal(',')) }
    }

    fn plain(self, cell: &str) -> Result<String, String> {
        if !self.point_is_decimal && cell.matches('.').count() == 1 && spelling::is_grouped(cell, '.') {
            return Err(format!(
                "`{cell}` may mean {} or a fraction; write it without a thousands separator, or with a \
                 fourth decimal",
                cell.replace('.', "")
            ));
        }
        spelling::plain(cell, self.comma)
    }
}

fn read_row(
    row: &ByteRecord,
    columns: &[Option<Column>],
    header: &[String],
    samples: &[Entry],
    registry: &Registry,
    numbers: Numbers,
) -> Result<(Filter, Published), String> {
    let (mut filter, mut published) = (Filter::default(), Published::default());
    for ((cell, column), name) in row.iter().map(sheet::text).zip(columns).zip(header) {
        let is_blank =
            ["", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"].contains(&cell.to_lowercase().as_str());
        let Some(column) = column.as_ref().filter(|_| !is_blank) else { continue };
        let in_column = |problem: String| format!("column `{name}`: {}", problem.replace('\n', "; "));
        let number = |is_share: bool| {
            let (digits, scale) =
                cell.strip_suffix('%').filter(|_| is_share).map_or((&*cell, 1.0), |digits| (digits, 100.0));
            let value = numbers.plain(digits).map_err(in_column)?.parse::<f64>().map(|value| value / scale);
            let wanted = if is_share {
                "a share from 0 to 1, or a percentage with its % sign"
            } else {
                "a plain number, 0 or more"
            };
            let highest = if is_share { 1.0 } else { 1e30 };
            value
                .ok()
                .filter(|value| (0.0..=highest).contains(value))
                .ok_or_else(|| in_column(format!("cannot use `{cell}`; write {wanted}")))
        };
        match column {
            Column::Key(key) => {
                if *key == key::ALGORITHM {
                    registry.find(&cell).map_err(in_column)?;
                }
                filter.allow(key, &numbers.plain(&cell).map_err(in_column)?, samples).map_err(in_column)?
            }
            Column::Runs => published.runs = Some(number(false)?),
            Column::Failures => published.failures = Some(number(false)?),
            Column::Figure(metric) => {
                published.figures.push((metric, number(metric.unit() == Unit::Share)?));
                let (digits, scale) = cell.strip_suffix('%').map_or((&*cell, 1.0), |digits| (digits, 0.01));
                published.steps.push((
                    metric,
                    scale * spelling::last_digit_value(&numbers.plain(digits).map_err(in_column)?),
                ));
            }
        }
    }
    let are_whole = [published.runs, published.failures].iter().flatten().all(|count| count.fract() == 0.0);
    match (published.runs, published.failures) {
        (Some(runs), failures) if !are_whole || runs < failures.unwrap_or(0.0).max(1.0) => {
            Err("`runs` and `failures` must be whole numbers without separators, with at least one run and \
                 no more failures than runs"
                .to_owned())
        }
        (None, Some(_)) => {
            Err("`failures` needs `runs` beside it; add that, or give `failure_rate`".to_owned())
        }
        _ => Ok((filter, published)),
    }
}

/// Of the entries that match a row, those that keep the most defaults where the row is silent.
fn closest<'a>(entries: &'a mut [Entry], filter: &'a Filter) -> impl Iterator<Item = &'a mut Entry> {
    let departures = |entry: &Entry| entry.chosen().filter(|(key, _)| !filter.constrains(key)).count();
    let fewest = entries.iter().filter(|entry| filter.matches(entry)).map(departures).min();
    entries.iter_mut().filter(move |entry| filter.matches(entry) && Some(departures(entry)) == fewest)
}
