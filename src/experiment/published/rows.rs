//! Gives each setting the published row that describes it, and says what became of the rest of the table.

use std::collections::HashSet;
use std::io::Cursor;

use csv::ByteRecord;
use indexmap::IndexMap;

use super::cells::{Numbers, Tally, is_blank};
use super::columns::{Column, Meaning, Vocabulary, is_same_header};
use super::{Published, Reference, pasted, words};
use crate::experiment::{Entry, Filter, keys_of};
use crate::search::key::{self, Key};
use crate::search::{Parameter, Registry};
use crate::support::error::{Error, Result};
use crate::support::names::{self, listed};
use crate::support::numbers::counted;
use crate::support::sheet::{self, Sheet};

const MOST_LINES_NAMED: usize = 8;
const NO_HEADER: &str = "found no header row; it needs parameter columns such as `n`, and figures such as \
    `mean_nodes` or `runs` and `failures`; say what its columns are with \
    published = { file = \"…\", columns = { \"Their name\" = \"n\" } }";

struct Row {
    line: u64,
    cells: Vec<String>,
}

struct Table<'a> {
    columns: Vec<Column>,
    numbers: Numbers,
    registry: &'a Registry,
    /// One entry of each algorithm, to read parameters with.
    readers: Vec<Entry>,
}

/// Returns notes on how the table was understood.
pub fn attach(
    reference: &Reference,
    text: &str,
    entries: &mut [Entry],
    registry: &Registry,
) -> Result<Vec<String>> {
    let mut keys = keys_of(&*entries);
    keys.extend(registry.original_parameters().map(Parameter::key));
    let vocabulary = Vocabulary { keys, registry, given: &reference.columns };
    let (table, rows) = Table::read(reference, text, &vocabulary, entries)?;
    let mut unused: IndexMap<String, Vec<u64>> = IndexMap::new();
    for row in &rows {
        let refuse = |problem: String| {
            Error::BadInput(format!("{}:{}: {problem}", reference.path.display(), row.line))
        };
        let published = table.figures(row).map_err(refuse)?;
        if published == Published::default() {
            continue;
        }
        let described =
            table.filter(row).map_err(refuse)?.and_then(|filter| table.described(row, &filter, entries));
        let places = described.unwrap_or_else(|reason| {
            unused.entry(reason).or_default().push(row.line);
            Vec::new()
        });
        for place in places {
            let entry = &mut entries[place];
            if entry.published.replace(published.clone()).is_some_and(|earlier| earlier != published) {
                return Err(refuse(format!(
                    "an earlier row also describes {}; add a column that tells them apart",
                    entry.describe()
                )));
            }
        }
    }
    let mut notes = table.notes();
    for (reason, lines) in unused {
        let named = if lines.len() > MOST_LINES_NAMED {
            String::new()
        } else {
            format!(" (line{} {})", if lines.len() > 1 { "s" } else { "" }, listed(&lines))
        };
        notes.push(format!(
            "this leaves out {}{named}, because {reason}",
            counted(lines.len(), "published row")
        ));
    }
    if entries.iter().all(|entry| entry.published.is_none()) {
        notes.push("no row of the published file matches a setting of this experiment".to_owned());
    }
    Ok(notes)
}

fn open(reference: &Reference, text: &str, vocabulary: &Vocabulary) -> Result<Sheet> {
    let refuse = |problem: String| Error::BadInput(format!("{}: {problem}", reference.path.display()));
    for (_, ours) in &reference.columns {
        vocabulary.given_meaning(ours).map_err(|problem| refuse(format!("under `columns`: {problem}")))?;
    }
    let is_header = |cells: &[String]| {
        let columns = vocabulary.columns(cells);
        columns.iter().any(|column| matches!(column.meaning, Meaning::Key(_)))
            && columns.iter().any(|column| column.meaning.is_figure())
    };
    let sheet_of = |text: String| Sheet::new(&reference.path, Cursor::new(text), is_header);
    let sheet = match sheet_of(pasted::from_markup(text).map_err(refuse)?.unwrap_or_else(|| text.to_owned()))?
    {
        Some(sheet) => sheet,
        None => sheet_of(pasted::from_aligned(text))?.ok_or_else(|| refuse(NO_HEADER.to_owned()))?,
    };
    sheet.check_names(names::same)?;
    for (theirs, _) in &reference.columns {
        if !sheet.header.iter().any(|name| is_same_header(name, theirs)) {
            return Err(refuse(format!(
                "under `columns`: {}",
                names::unknown("header", theirs, &sheet.header).replace('\n', "; ")
            )));
        }
    }
    Ok(sheet)
}

impl<'a> Table<'a> {
    fn read(
        reference: &Reference,
        text: &str,
        vocabulary: &Vocabulary<'a>,
        entries: &[Entry],
    ) -> Result<(Self, Vec<Row>)> {
        let mut sheet = open(reference, text, vocabulary)?;
        let columns = vocabulary.columns(&sheet.header);
        vocabulary
            .check_spelling(&columns)
            .map_err(|problem| Error::BadInput(format!("{}: {problem}", reference.path.display())))?;
        let mut rows = Vec::new();
        let mut record = ByteRecord::new();
        while sheet.next(&mut record)? {
            sheet.check_width(&record).map_err(|problem| sheet.error(&record, problem))?;
            let mut cells: Vec<String> = record.iter().map(|cell| sheet::text(cell).into_owned()).collect();
            cells.resize(columns.len(), String::new());
            rows.push(Row { line: sheet::line(&record), cells });
        }
        let understood = rows
            .iter()
            .flat_map(|row| row.cells.iter().zip(&columns))
            .filter(|(_, column)| column.meaning.name().is_some());
        let numbers = Numbers::of(understood.map(|(cell, _)| cell), sheet.delimiter);
        let mut algorithms = HashSet::new();
        let readers =
            entries.iter().filter(|entry| algorithms.insert(entry.setting.algorithm)).cloned().collect();
        let mut table = Self { columns, numbers, registry: vocabulary.registry, readers };
        for place in 0..table.columns.len() {
            if let Some(reason) = table.objection(place, &rows) {
                table.columns[place].meaning = Meaning::Unknown(reason);
            }
        }
        Ok((table, rows))
    }

    /// Why a column's cells do not bear out the guess at its meaning.
    fn objection(&self, place: usize, rows: &[Row]) -> Option<String> {
        let column = Some(&self.columns[place]).filter(|column| column.is_guess)?;
        let mut cells = rows.iter().map(|row| &row.cells[place]).filter(|cell| !is_blank(cell));
        if let Meaning::Key(key) = &column.meaning {
            let fits = cells.any(|cell| self.allow(&mut Filter::default(), key, cell).is_ok());
            return (!fits).then(String::new);
        }
        let has_runs = self.columns.iter().any(|column| column.meaning == Meaning::Runs);
        cells.filter(|_| column.meaning.is_figure()).find_map(|cell| {
            let mut tally = Tally::default();
            let problem = tally.add(cell, column, self.numbers).err();
            problem
                .or((tally.lacks_runs() && !has_runs)
                    .then(|| "no column gives the number of runs".to_owned()))
        })
    }

    fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (&'r String, &'r Column)> {
        row.cells.iter().zip(&self.columns).filter(|(cell, _)| !is_blank(cell))
    }

    fn figures(&self, row: &Row) -> Result<Published, String> {
        let mut tally = Tally::default();
        for (cell, column) in self.filled(row).filter(|(_, column)| column.meaning.is_figure()) {
            tally.add(cell, column, self.numbers).map_err(|problem| in_column(column, &problem))?;
        }
        tally.finish()
    }

    /// The inner error is the reason to leave the row out.
    fn filter(&self, row: &Row) -> Result<Result<Filter, String>, String> {
        let mut filter = Filter::default();
        for (cell, column) in self.filled(row) {
            let Meaning::Key(key) = &column.meaning else { continue };
            let Err(problem) = self.allow(&mut filter, key, cell) else { continue };
            // A paper may well have algorithms that nqbench lacks.
            let is_near =
                |name: &str| strsim::damerau_levenshtein(name, &names::canonical(cell)) <= name.len() / 4;
            let is_foreign = *key == key::ALGORITHM && !self.registry.iter().any(|known| is_near(known.name));
            if column.is_guess || is_foreign {
                return Ok(Err(format!("nqbench has no {key} “{cell}”")));
            }
            return Err(in_column(column, &problem));
        }
        Ok(Ok(filter))
    }

    /// Takes the cell as it stands if it can, and otherwise in ordinary words.
    fn allow(&self, filter: &mut Filter, key: &Key, cell: &str) -> Result<(), String> {
        let mut attempt = |text: &str| {
            if *key == key::ALGORITHM {
                self.registry.find(text)?;
            }
            filter.allow(key, &self.numbers.plain(text)?, &self.readers)
        };
        let Err(problem) = attempt(cell) else { return Ok(()) };
        let in_words = if *key == key::N { words::plain_size(cell) } else { words::plain_choice(cell) };
        // Without its marks, `0.5-0.9` would read as one number.
        let is_sound = *key == key::N || !cell.contains(|c: char| c.is_ascii_digit());
        attempt(&words::undecorated(cell))
            .or_else(|refusal| if is_sound { attempt(&in_words) } else { Err(refusal) })
            .map_err(|_| problem)
    }

    /// Of the entries that match a row, the places of those that keep the most defaults where it is silent.
    fn described(&self, row: &Row, filter: &Filter, entries: &[Entry]) -> Result<Vec<usize>, String> {
        let mut places: Vec<usize> =
            (0..entries.len()).filter(|&place| filter.matches(&entries[place])).collect();
        for (cell, column) in self.filled(row).filter(|(_, column)| column.may_be_parameter()) {
            if let Some(key) =
                places.iter().find_map(|&place| likely_key(&entries[place], filter, column, cell))
            {
                return Err(format!(
                    "the column “{}” may be a parameter such as {key}; say what it is, or that it is \"ignore\", under `columns`",
                    column.name
                ));
            }
        }
        let departures =
            |&place: &usize| entries[place].chosen().filter(|(key, _)| !filter.constrains(key)).count();
        let fewest = places.iter().map(departures).min().ok_or("the experiment has no such setting")?;
        places.retain(|place| departures(place) == fewest);
        Ok(places)
    }

    fn notes(&self) -> Vec<String> {
        let renamed = self.columns.iter().filter_map(|column| {
            let ours = column.meaning.name().filter(|ours| !names::same(ours, &column.name))?;
            Some(format!("“{}” as {ours}", column.name))
        });
        let renamed: Vec<String> = renamed.collect();
        let mut notes = Vec::new();
        notes.extend(
            (!renamed.is_empty())
                .then(|| format!("in the published table, nqbench reads {}", listed(renamed))),
        );
        let unknown = self.columns.iter().filter(|column| !column.name.is_empty()).filter_map(|column| {
            match &column.meaning {
                Meaning::Unknown(reason) if reason.is_empty() => Some(format!("“{}”", column.name)),
                Meaning::Unknown(reason) => Some(format!("“{}” ({reason})", column.name)),
                _ => None,
            }
        });
        let unknown: Vec<String> = unknown.collect();
        notes.extend((!unknown.is_empty()).then(|| format!(
            "in the published table, nqbench does not use {}; to name a column, write published = {{ file = \"…\", columns = {{ \"Their name\" = \"ours\" }} }}, with \"ignore\" for one that does not matter",
            listed(unknown)
        )));
        notes
    }
}

fn in_column(column: &Column, problem: &str) -> String {
    format!("column `{}`: {}", column.name, problem.replace('\n', "; "))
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
