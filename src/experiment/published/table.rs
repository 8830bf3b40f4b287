//! A published table, with the meaning of its columns and of its cells.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::Reference;
use super::cells::RowFigures;
use super::layout::{Layout, Row};
use super::reference::Pairs;
use crate::experiment::table::{
    Column, DecimalMarks, IGNORE, Meaning, Numbers, Vocabulary, give_up_rivals, is_blank, is_same_header,
    number_and_unit, words,
};
use crate::experiment::{Entry, Filter};
use crate::search::Unit;
use crate::search::key::{self, Key};
use crate::support::{names, spelling};

const MOST_PHRASES: usize = 2000;

pub struct Table<'a> {
    pub reference: &'a Reference,
    pub vocabulary: &'a Vocabulary<'a>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The values that hold for every row.
    pub setting: Vec<(Key, String)>,
    pub numbers: Numbers,
    pub loose_lines: Vec<String>,
    pub has_merged_cells: bool,
    /// One entry of each algorithm and label, to read values with.
    pub readers: Vec<Entry>,
}

impl<'a> Table<'a> {
    /// An error is a mistake in the `published` key.
    pub fn new(
        layout: Layout,
        reference: &'a Reference,
        vocabulary: &'a Vocabulary<'a>,
        entries: &[Entry],
    ) -> Result<Self, String> {
        let mut marks = DecimalMarks::default();
        let mut kinds = HashSet::new();
        let is_new = |entry: &&Entry| kinds.insert((entry.setting.algorithm, entry.label.clone()));
        let mut table = Self {
            reference,
            vocabulary,
            columns: vocabulary.each_column(&layout.header),
            rows: layout.rows,
            setting: Vec::new(),
            numbers: marks.numbers(layout.delimiter),
            loose_lines: layout.loose_lines,
            has_merged_cells: false,
            readers: entries.iter().filter(is_new).cloned().collect(),
        };
        table.setting = table.read_setting(&reference.setting)?;
        table.ignore_our_other_columns();
        table.find_settings_in_headers();
        table.declare_columns().map_err(|problem| format!("under `columns`: {problem}"))?;
        give_up_rivals(&mut table.columns);
        table.find_algorithm_column();
        for place in (0..table.columns.len()).filter(|&place| table.columns[place].meaning.name().is_some()) {
            table.cells(place).for_each(|cell| marks.look_at(cell));
        }
        table.numbers = marks.numbers(layout.delimiter);

        // In a CSV file with our own column names, a blank cell means any value.
        let has_ordinary_words =
            table.columns.iter().any(|column| column.is_guess && column.meaning.name().is_some());
        let is_for_people = layout.is_converted || has_ordinary_words;
        if is_for_people || layout.delimiter == b'\t' {
            table.take_out_headings();
        } else {
            table.loose_lines.clear();
        }
        if is_for_people {
            table.fill_merged_cells();
        }
        for place in 0..table.columns.len() {
            table.scale_parameter(place);
            table.check_meaning(place);
        }
        Ok(table)
    }

    /// The filled cells of a column.
    pub fn cells(&self, place: usize) -> impl Iterator<Item = &String> {
        let full = self.rows.iter().filter(|row| row.is_full());
        full.map(move |row| &row.cells[place]).filter(|cell| !is_blank(cell))
    }

    /// Those of them that are numbers, and no remarks.
    pub fn figure_cells(&self, place: usize) -> impl Iterator<Item = &String> {
        self.cells(place).filter(|cell| self.numbers.is_figure(cell))
    }

    pub fn holds_words(&self, place: usize) -> bool {
        let is_words = |cell: &String| words::undecorated(cell).starts_with(char::is_alphabetic);
        self.cells(place).next().is_some() && self.cells(place).all(is_words)
    }

    pub fn has(&self, meaning: &Meaning) -> bool {
        self.columns.iter().any(|column| column.meaning == *meaning)
    }

    /// Whether a column, a header or `where` gives this key's value.
    pub fn gives(&self, key: &Key) -> bool {
        let in_headers = self.columns.iter().flat_map(|column| &column.setting);
        self.has(&Meaning::Key(key.clone())) || in_headers.chain(&self.setting).any(|(given, _)| given == key)
    }

    fn read_setting(&self, pairs: &Pairs) -> Result<Vec<(Key, String)>, String> {
        let read = |(name, value): &(String, String)| {
            let keys = &self.vocabulary.keys;
            let key = names::find(keys, name);
            let key = key.ok_or_else(|| names::unknown("parameter", name, keys))?;
            self.allow(&mut Filter::default(), key, value)?;
            Ok((key.clone(), value.clone()))
        };
        let setting: Result<_, String> = pairs.iter().map(read).collect();
        setting.map_err(|problem| format!("under `where`: {problem}"))
    }

    fn declare_columns(&mut self) -> Result<(), String> {
        for (theirs, declared) in &self.reference.columns {
            let header: Vec<&String> = self.columns.iter().map(|column| &column.name).collect();
            if !header.iter().any(|name| is_same_header(name, theirs)) {
                return Err(names::unknown("header", theirs, &header));
            }
            let meaning = self.vocabulary.given_meaning(&declared.meaning)?;
            let takes_unit = |unit: &String| match (&meaning, unit.as_str()) {
                (Meaning::Figure(metric), "%") => metric.unit() == Unit::Share,
                (Meaning::Figure(metric), _) => metric.unit() == Unit::Microseconds,
                (other, unit) => unit == "%" && *other != Meaning::Runs,
            };
            if let Some(unit) = declared.unit.as_ref().filter(|unit| !takes_unit(unit)) {
                return Err(format!(
                    "{} cannot be in `{unit}`\nremove `unit`, or give a `scale`",
                    declared.meaning
                ));
            }
            let mut setting = self.read_setting(&declared.setting)?;
            if meaning.is_figure() && setting.is_empty() && self.can_be(&key::N, theirs) {
                setting.push((key::N.clone(), theirs.clone()));
            }
            for column in self.columns.iter_mut().filter(|column| is_same_header(&column.name, theirs)) {
                column.meaning = meaning.clone();
                column.is_guess = false;
                column.unit = declared.unit.clone().or(column.unit.take());
                column.scale = declared.scale;
                column.setting.clone_from(&setting);
            }
        }
        Ok(())
    }

    /// A `summary.csv` has many more columns than a published table can give.
    fn ignore_our_other_columns(&mut self) {
        let has = |name: &str| self.columns.iter().any(|column| column.name == name);
        if ["runs", "failures", "failure_rate_low"].into_iter().all(has) {
            let first_result = self.columns.iter().position(|column| column.name == "runs").unwrap_or(0);
            for (place, column) in self.columns.iter_mut().enumerate() {
                let is_no_parameter =
                    place > first_result || column.name == crate::external::FINGERPRINT.name();
                if column.is_guess && is_no_parameter {
                    column.meaning = Meaning::Ignored;
                }
            }
        }
    }

    /// Sizes or algorithms may run across the columns, as in `8 x 8` or `Annealing time (s)`. A header that
    /// names nothing else has its figure in the corner of the table, or in the caption.
    fn find_settings_in_headers(&mut self) {
        let titles = [&self.columns[0].name].into_iter().chain(&self.loose_lines);
        let title =
            titles.map(|title| self.vocabulary.column(title, false)).find(|title| title.meaning.is_figure());
        for key in [&key::N, &key::ALGORITHM] {
            let mut found = Vec::new();
            for (place, column) in self.columns.iter().enumerate().skip(1) {
                if column.meaning == Meaning::Unknown {
                    found.extend(self.split_header(&column.name, key).map(|parts| (place, parts)));
                }
            }
            if found.len() < 2 || self.gives(key) {
                continue;
            }
            if self.columns[0].meaning.is_figure() {
                self.columns[0].meaning = Meaning::Unknown;
            }
            for (place, (value, rest)) in found {
                let own = self.vocabulary.column(&rest, false);
                let figure = if rest.is_empty() { title.as_ref().unwrap_or(&own) } else { &own };
                let column = &mut self.columns[place];
                column.setting.push((key.clone(), value));
                if figure.meaning.is_figure() {
                    column.meaning = figure.meaning.clone();
                    column.unit = column.unit.take().or(figure.unit.clone());
                }
            }
        }
    }

    /// The words at one end of a header that are a value of the key, and the other words.
    fn split_header(&self, header: &str, key: &Key) -> Option<(String, String)> {
        if self.can_be(key, header) {
            return Some((words::undecorated(header).into_owned(), String::new()));
        }
        let words = words::words(header);
        let mut splits = Vec::new();
        for length in (1..words.len()).rev() {
            splits.push((words[..length].join(" "), words[length..].join(" ")));
            let start = words.len() - length;
            splits.push((words[start..].join(" "), words[..start].join(" ")));
        }
        // In `Run 8`, the number is no size.
        splits.into_iter().find(|(value, _)| value.parse::<u64>().is_err() && self.can_be(key, value))
    }

    /// A column that names algorithms is theirs, whatever its header.
    fn find_algorithm_column(&mut self) {
        let names_algorithms = |&place: &usize| {
            let is_unknown = matches!(self.columns[place].meaning, Meaning::Unknown | Meaning::Rejected(_));
            is_unknown && self.cells(place).any(|cell| self.can_be(&key::ALGORITHM, cell))
        };
        if !self.gives(&key::ALGORITHM)
            && let Some(place) = (0..self.columns.len()).find(names_algorithms)
        {
            self.columns[place].meaning = Meaning::Key(key::ALGORITHM.clone());
        }
    }

    /// Takes out the lines that have only a text at their start, and gives it to the rows below.
    fn take_out_headings(&mut self) {
        let mut heading = None;
        for row in std::mem::take(&mut self.rows) {
            let is_value =
                matches!(&self.columns[0].meaning, Meaning::Key(key) if self.can_be(key, &row.cells[0]));
            let is_text = row.cells[0].contains(char::is_alphabetic) || (is_value && row.cells.len() > 2);
            if is_text && !row.is_full() {
                heading = Some(words::undecorated(&row.cells[0]).into_owned());
            } else {
                self.rows.push(Row { heading: heading.clone(), ..row });
            }
        }
    }

    /// Empty cells at the start of a row repeat those above them.
    fn fill_merged_cells(&mut self) {
        let rows = &mut self.rows;
        for below in 1..rows.len() {
            for (place, column) in self.columns.iter().enumerate() {
                let is_open =
                    rows[below].cells[place].is_empty() && rows[below].heading == rows[below - 1].heading;
                if !is_open || column.meaning.is_figure() {
                    break;
                }
                rows[below].cells[place] = rows[below - 1].cells[place].clone();
                self.has_merged_cells |= !rows[below].cells[place].is_empty();
            }
        }
    }

    /// A parameter may be given in percent, or with a `scale`.
    fn scale_parameter(&mut self, place: usize) {
        let Column { meaning: Meaning::Key(_), unit, scale, .. } = &self.columns[place] else { return };
        let is_in_percent = unit.as_deref().and_then(words::scale_of) == words::scale_of("%");
        for cell in self.rows.iter_mut().map(|row| &mut row.cells[place]) {
            let (number, own_unit) = number_and_unit(cell);
            let is_percent = own_unit == "%" || is_in_percent;
            if !is_percent && scale.is_none() {
                continue;
            }
            let scaled = || {
                let value = spelling::decimal(&self.numbers.plain(&number).ok()?)?;
                let value = value.checked_mul(spelling::decimal(&scale.unwrap_or(1.0).to_string())?)?;
                if is_percent { value.checked_div(Decimal::ONE_HUNDRED) } else { Some(value) }
            };
            // A word stays. As an empty cell, it would stand for the default.
            if let Some(value) = scaled() {
                *cell = value.normalize().to_string();
            }
        }
    }

    /// The sizes or the algorithms that the text around the table names.
    pub fn named_in_prose(&self, key: &Key) -> Filter {
        let words = words::words(&self.loose_lines.join(" "));
        let mut named = Filter::default();
        for phrase in
            (1..=2).flat_map(|length| words.windows(length)).take(MOST_PHRASES).map(|words| words.join(" "))
        {
            // A bare number may be anything, and so may the word `count`.
            if phrase.parse::<u64>().is_err() && !phrase.contains("count") {
                let _ = self.allow(&mut named, key, &phrase);
            }
        }
        named
    }

    /// Gives up a column's meaning if its cells do not bear it out.
    fn check_meaning(&mut self, place: usize) {
        let column = &self.columns[place];
        if let Meaning::Key(key) = &column.meaning {
            if column.is_guess && !self.cells(place).any(|cell| self.can_be(key, cell)) {
                self.columns[place].meaning = Meaning::Unknown;
            }
        } else if column.meaning.is_figure()
            && let Some(reason) = self.objection(place)
        {
            self.columns[place].meaning = Meaning::Rejected(reason);
        }
    }

    /// Why a column cannot hold its figures. One number that does not fit casts doubt on all the others.
    fn objection(&self, place: usize) -> Option<String> {
        let column = &self.columns[place];
        let has_runs = self.reference.runs.is_some() || self.has(&Meaning::Runs);
        self.figure_cells(place).find_map(|cell| {
            let mut figures = RowFigures::default();
            let problem = figures.add(cell, column, self.numbers).err();
            let lacks_runs = figures.lacks_runs() && !has_runs;
            problem.or(lacks_runs.then(|| "nothing gives the number of runs".to_owned()))
        })
    }

    /// What a cell stands for, by `values`.
    pub fn meant<'c>(&'c self, cell: &'c str) -> &'c str {
        let declared = self.reference.values.iter().find(|(theirs, _)| is_same_header(theirs, cell));
        declared.map_or(cell, |(_, ours)| ours)
    }

    pub fn is_ignored(&self, cell: &str) -> bool {
        self.meant(cell) == IGNORE
    }

    pub fn can_be(&self, key: &Key, cell: &str) -> bool {
        self.allow(&mut Filter::default(), key, cell).is_ok()
    }

    /// Takes the cell as it stands if it can, and otherwise in ordinary words.
    pub fn allow(&self, filter: &mut Filter, key: &Key, cell: &str) -> Result<(), String> {
        let cell = self.meant(cell);
        let mut attempt = |text: &str| {
            if *key == key::ALGORITHM
                && let Err(problem) = self.vocabulary.registry.find(text)
            {
                let mut labels = self.readers.iter().filter_map(|entry| entry.label.as_deref());
                let label = labels.find(|label| names::same(label, text)).ok_or(problem)?;
                return filter.allow(&key::LABEL, label, &self.readers);
            }
            filter.allow(key, &self.numbers.plain(text)?, &self.readers)
        };
        let Err(problem) = attempt(cell) else { return Ok(()) };
        let in_words = if *key == key::N { words::plain_size(cell) } else { words::plain_choice(cell) };
        // Without its marks, `0.5-0.9` would read as one number.
        let is_sound = *key == key::N || !words::undecorated(cell).contains(|c: char| c.is_ascii_digit());
        attempt(&words::undecorated(cell))
            .or_else(|refusal| if is_sound { attempt(&in_words) } else { Err(refusal) })
            .map_err(|_| problem)
    }
}
