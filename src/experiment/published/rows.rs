//! Finds the settings that each published figure describes.

use indexmap::{IndexMap, IndexSet};

use super::Published;
use super::cells::RowFigures;
use super::layout::Row;
use super::table::Table;
use crate::experiment::metric::Metric;
use crate::experiment::table::{Column, Meaning, is_blank, words};
use crate::experiment::{Entry, Filter};
use crate::search::key::{self, Key};
use crate::search::{Kind, Parameter};

const NO_SUCH_SETTING: &str = "the experiment has no such setting";

/// What became of a table's rows.
#[derive(Default)]
pub struct Matches {
    /// The figures of the entries at these places, each with the lines that gave them.
    figures: IndexMap<usize, (Option<Published>, Vec<u64>)>,
    /// The lines that were left out, by the reason.
    pub left_out: IndexMap<String, IndexSet<u64>>,
    /// The keys whose value some row would have to give.
    pub open_keys: IndexSet<Key>,
    /// The size and the algorithm, where the table lacks them, each with the values that the text around it names.
    pub in_prose: Vec<(Key, Filter)>,
}

impl Matches {
    pub fn of(table: &Table, entries: &[Entry]) -> Self {
        let lacking = [&key::N, &key::ALGORITHM]
            .into_iter()
            .filter(|key| !table.gives(key) && !table.has_heading_with(key));
        let in_prose = lacking.map(|key| (key.clone(), table.named_in_prose(key))).collect();
        let mut matches = Self { in_prose, ..Self::default() };
        let figures = table.columns.iter().filter(|column| column.meaning.is_figure());
        let settings: IndexSet<&[(Key, String)]> = figures.map(|column| &column.setting[..]).collect();
        for row in &table.rows {
            for setting in &settings {
                if let Err(reason) = matches.add(table, row, setting, entries) {
                    matches.left_out.entry(reason).or_default().insert(row.line);
                }
            }
        }
        for (place, (_, lines)) in matches.figures.iter().filter(|(_, (figures, _))| figures.is_none()) {
            let remedy = "add a column that tells them apart, or read a table of single runs with [[import]]";
            let reason = format!("they all describe {}; {remedy}", entries[*place].describe());
            matches.left_out.entry(reason).or_default().extend(lines);
        }
        matches
    }

    /// Places among the entries, each with its figures.
    pub fn figures(&self) -> impl Iterator<Item = (usize, &Published)> {
        self.figures.iter().filter_map(|(place, (figures, _))| Some((*place, figures.as_ref()?)))
    }

    /// Adds a row's figures in the columns of one setting. An error is the reason to leave them out.
    fn add(
        &mut self,
        table: &Table,
        row: &Row,
        setting: &[(Key, String)],
        entries: &[Entry],
    ) -> Result<(), String> {
        row.fault.clone().map_or(Ok(()), Err)?;
        let published = table.figures(row, setting)?;
        if !published.has_figures() {
            return Ok(());
        }
        let Some(filter) = table.filter(row, setting)? else { return Ok(()) };
        let mut places: Vec<usize> =
            (0..entries.len()).filter(|&place| filter.matches(&entries[place])).collect();
        table.check_unknown_columns(row, &filter, places.iter().map(|&place| &entries[place]))?;

        // Every algorithm finds the same number of solutions, and the same solvable instances.
        let is_any_algorithms = Metric::publishable().all(|metric| {
            [Metric::SOLUTIONS, Metric::SolvableRate].contains(&metric) || published.get(metric).is_none()
        });
        for (key, named) in &self.in_prose {
            if *key == key::ALGORITHM && is_any_algorithms {
                continue;
            }
            let values: IndexSet<_> = places.iter().map(|&place| entries[place].get(key)).collect();
            let doubt = if values.len() > 1 {
                "the experiment has several"
            } else if places.iter().any(|&place| !named.matches(&entries[place])) {
                "the text around it names another"
            } else {
                continue;
            };
            self.open_keys.insert(key.clone());
            return Err(format!("the table does not give the {key}, and {doubt}"));
        }
        // Where a row is silent, it means the settings that keep the most defaults.
        let departures =
            |&place: &usize| entries[place].chosen().filter(|(key, _)| !filter.constrains(key)).count();
        let fewest = places.iter().map(departures).min().ok_or(NO_SUCH_SETTING)?;
        places.retain(|place| departures(place) == fewest);
        for place in places {
            let (figures, lines) =
                self.figures.entry(place).or_insert((Some(Published::default()), Vec::new()));
            *figures = figures.take().and_then(|earlier| earlier.joined(&published));
            lines.push(row.line);
        }
        Ok(())
    }
}

impl Table<'_> {
    fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (&'r String, &'r Column)> {
        row.cells.iter().zip(&self.columns).filter(|(cell, _)| !is_blank(cell))
    }

    fn figures(&self, row: &Row, setting: &[(Key, String)]) -> Result<Published, String> {
        let mut figures = RowFigures::default();
        for (cell, column) in self.filled(row) {
            let is_wanted =
                column.setting == setting || (column.meaning == Meaning::Runs && column.setting.is_empty());
            if is_wanted && column.meaning.is_figure() && self.numbers.is_figure(cell) {
                figures.add(cell, column, self.numbers)?;
            }
        }
        figures.finish(self.reference.runs)
    }

    /// `None` if `values` says to ignore the row.
    fn filter(&self, row: &Row, setting: &[(Key, String)]) -> Result<Option<Filter>, String> {
        let in_cells = self.filled(row).filter_map(|(cell, column)| match &column.meaning {
            Meaning::Key(key) => Some((key, cell)),
            _ => None,
        });
        let given = setting.iter().chain(&self.setting).map(|(key, value)| (key, value));
        let values: Vec<(&Key, &String)> = in_cells.chain(given).collect();
        if values.iter().map(|(_, value)| *value).chain(&row.heading).any(|value| self.is_ignored(value)) {
            return Ok(None);
        }
        let mut filter = Filter::default();
        for (key, value) in values {
            if !filter.constrains(key) {
                self.allow(&mut filter, key, value)
                    .map_err(|_| format!("“{value}” is no value of `{key}`"))?;
            }
        }
        if let Some(heading) = &row.heading {
            let [key] = &self.keys_with_value(heading)[..] else {
                return Err(format!(
                    "the heading “{heading}” may describe other settings; name it under `values`, or remove it"
                ));
            };
            if !filter.constrains(key) {
                self.allow(&mut filter, key, heading)?;
            }
        }
        Ok(Some(filter))
    }

    fn has_heading_with(&self, key: &Key) -> bool {
        self.rows.iter().filter_map(|row| row.heading.as_ref()).any(|heading| self.can_be(key, heading))
    }

    /// The keys that some words could give the value of: the algorithm, the size, or a choice.
    pub fn keys_with_value(&self, text: &str) -> Vec<Key> {
        let parameters = self.readers.iter().flat_map(|entry| entry.setting.algorithm.parameters);
        let choices =
            parameters.filter(|parameter| matches!(parameter.kind, Kind::Choice(_))).map(Parameter::key);
        let keys: IndexSet<Key> =
            [key::ALGORITHM.clone(), key::N.clone()].into_iter().chain(choices).collect();
        keys.into_iter().filter(|key| self.can_be(key, text)).collect()
    }

    /// A column of unknown meaning may say that the row is about other settings than these.
    fn check_unknown_columns<'e>(
        &self,
        row: &Row,
        filter: &Filter,
        entries: impl Iterator<Item = &'e Entry> + Clone,
    ) -> Result<(), String> {
        let first_figure = self.columns.iter().position(|column| column.meaning.is_figure());
        let has_algorithm = filter.constrains(&key::ALGORITHM) || filter.constrains(&key::LABEL);
        for (place, (cell, column)) in row.cells.iter().zip(&self.columns).enumerate() {
            if is_blank(cell) || !column.may_be_parameter() {
                continue;
            }
            let name = &column.name;
            if self.holds_words(place) && (!has_algorithm || Some(place) < first_figure) {
                return Err(format!("the column “{name}” may name the algorithm, or a variant of it"));
            }
            if let Some(key) = entries.clone().find_map(|entry| likely_key(entry, filter, column, cell))
                && !name.is_empty()
            {
                return Err(format!("the column “{name}” may be a parameter, such as `{key}`"));
            }
        }
        Ok(())
    }
}

/// A parameter that the row is silent on, and that a column of unknown meaning could be about.
fn likely_key(entry: &Entry, filter: &Filter, column: &Column, cell: &str) -> Option<Key> {
    let header = words::words(&column.name);
    let is_hinted = |key: &Key| {
        key.split('_')
            .chain([entry.setting.algorithm.name])
            .any(|word| header.iter().any(|theirs| theirs == word))
    };
    let chosen = entry.chosen().map(|(key, _)| key).filter(|key| key.name() != crate::external::COMMAND.name);
    let hinted = entry.setting.values().map(|(key, _)| key).filter(|key| is_hinted(key));
    let mut open = [&key::N]
        .into_iter()
        .chain(chosen)
        .chain(hinted)
        .filter(|key| key.is_chosen() && !filter.constrains(key));
    open.find(|key| entry.read(key, &words::undecorated(cell)).is_ok()).cloned()
}
