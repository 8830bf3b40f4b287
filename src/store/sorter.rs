//! Sorts the rows of a file into those that the experiment asks for, spare ones and outdated ones.

use std::path::Path;

use foldhash::HashMap;

use super::contents::{Cells, cells_of};
use super::identify::{self, Spelling};
use super::reader::{FileOfRows, Group};
use super::results::{Repeat, SetAside};
use super::{Manifest, Results};
use crate::experiment::{Entry, Experiment, Seeds};
use crate::rows::{Row, Rows, Runs};
use crate::search::{Algorithm, Setting, Status, key};
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Runs,
    Spare,
    /// A journal, or a shard.
    Journal,
}

/// How many of a file's rows the experiment has no use for.
#[derive(Default)]
pub struct Unused {
    /// Rows of a known algorithm that it does not ask for.
    pub unwanted: u64,
    pub outdated: u64,
}

pub struct Sorter<'a> {
    experiment: &'a Experiment,
    manifest: Option<&'a Manifest>,
    entries: HashMap<&'a Setting, &'a Entry>,
    seeds: Seeds,
    pub results: Results,
}

impl<'a> Sorter<'a> {
    pub fn new(experiment: &'a Experiment, manifest: Option<&'a Manifest>) -> Self {
        // Rows under a narrower fingerprint count for their solver as it is now, and are saved under its full one.
        let of_entry = |entry: &'a Entry| entry.sources.narrower.iter().map(move |setting| (setting, entry));
        let narrower = experiment.entries.iter().flat_map(of_entry);
        let current = experiment.entries.iter().map(|entry| (&entry.setting, entry));
        Self {
            experiment,
            manifest,
            entries: narrower.chain(current).collect(),
            seeds: Seeds::new(experiment.seed),
            results: Results::default(),
        }
    }

    /// `made_under` is the manifest that says which revisions made the file's rows.
    pub fn sort(
        &mut self,
        path: &Path,
        file: FileOfRows,
        source: Source,
        made_under: Option<&Manifest>,
    ) -> Result<Unused> {
        if let Some(what) = file.loose_text {
            self.results.sources.worth_keeping.insert(path.to_owned(), what);
        }
        if source == Source::Runs {
            self.results.own_columns.extend(file.own_columns.into_iter().map(|name| (name, path.to_owned())));
        }
        let mut unused = Unused::default();
        for mut group in file.groups {
            if let Some(doubt) = group.doubt.take() {
                return Err(doubt);
            }
            let setting = self.identify(&group, source, file.delimiter).map_err(|problem| {
                Error::BadInput(format!("{}:{}: {problem}", path.display(), group.lines[0]))
            })?;
            let label = group.labels.first().cloned();
            let mut cells =
                setting.clone().map_or_else(|| group.cells.clone(), |setting| cells_of(&Entry::new(setting)));
            cells.extend(label.map(|label| (key::LABEL.to_string(), label)));
            if !self.is_current(algorithm_name(&cells), made_under) {
                unused.outdated += group.rows.len();
                self.results.sources.must_rewrite_spare |= source == Source::Spare;
                self.results.outdated.push(SetAside { cells, rows: group.rows });
                continue;
            }
            let rows = match setting.and_then(|setting| self.entries.get(&setting).copied()) {
                Some(entry) => self.take_wanted(path, group, entry, source),
                None => group.rows,
            };
            if self.algorithm_of(&cells).is_some() {
                unused.unwanted += rows.len();
            } else if source != Source::Spare {
                self.results.unknown_rows += rows.len();
            }
            if rows.len() > 0 {
                self.results.sources.must_rewrite_spare |= source != Source::Spare;
                self.results.spare.push(SetAside { cells, rows });
            }
        }
        if source == Source::Runs {
            self.results.drop_vacated_columns();
        }
        Ok(unused)
    }

    pub fn algorithm_of(&self, cells: &Cells) -> Option<&'static Algorithm> {
        self.experiment.registry.get(algorithm_name(cells))
    }

    /// The experiment's entry that has exactly these cells.
    pub fn entry_with(&self, cells: &Cells) -> Option<&'a Entry> {
        let setting = identify::as_written(cells, &self.experiment.registry)?;
        self.entries.get(&setting).copied()
    }

    /// Whether rows of this algorithm may stay with the others. For one that this program does not
    /// know, the folder's own manifest says which revision that takes.
    pub fn is_current(&self, name: &str, made_under: Option<&Manifest>) -> bool {
        let Some(made_under) = made_under else { return true };
        match self.experiment.registry.get(name) {
            Some(algorithm) => made_under.revision(algorithm.name) == Some(algorithm.revision),
            None => {
                let kept = self.manifest.and_then(|manifest| manifest.revision(name));
                kept.is_none_or(|kept| made_under.revision(name) == Some(kept))
            }
        }
    }

    /// `None` is a setting that another program can run, but not this one. Its rows are kept as text.
    fn identify(&self, group: &Group, source: Source, delimiter: u8) -> Result<Option<Setting>, String> {
        if super::cells::is_blank(algorithm_name(&group.cells)) {
            return Err("the row has no `algorithm`; restore that cell, or remove the row".to_owned());
        }
        let Some(algorithm) = self.algorithm_of(&group.cells) else { return Ok(None) };
        let exact = identify::setting(algorithm, &group.cells, Spelling::Exact, delimiter);
        if group.is_confirmed {
            return Ok(exact.ok());
        }
        let tidied = identify::setting(algorithm, &group.cells, Spelling::Tidied, delimiter);
        if source != Source::Runs {
            return Ok(exact.or(tidied).ok());
        }
        let is_wanted = |reading: &Result<Setting, String>| {
            reading.as_ref().is_ok_and(|setting| self.entries.contains_key(setting))
        };
        let prefers_tidied = !is_wanted(&exact) && (is_wanted(&tidied) || exact.is_err());
        if prefers_tidied { tidied } else { exact }.map(Some)
    }

    /// Takes the rows that the entry asks for, and returns the others.
    fn take_wanted(&mut self, path: &Path, group: Group, entry: &Entry, source: Source) -> Rows {
        let mut runs = std::mem::take(self.results.runs_mut(&entry.setting));
        let mut others = Rows::default();
        let offered = group.rows.len();
        // Mostly a file holds each wanted row once and no others, and then nothing need be copied.
        let is_plain = |row: &Row| row.own.is_empty() && self.asks_for(entry, row);
        let left = runs.adopt(group.rows, is_plain).err().unwrap_or_default();
        for (row, line) in left.iter().zip(group.lines) {
            if !self.asks_for(entry, &row) {
                others.push(&row);
                continue;
            }
            if source == Source::Runs
                && let Some(first) = runs.get(row.repetition)
            {
                let differs = first.repeatable() != row.repeatable();
                let setting = entry.describe();
                self.results.repeats.push(Repeat { line, setting, repetition: row.repetition, differs });
            }
            self.take(path, &row, &mut runs);
        }
        // The spare files are rewritten only if a row enters or leaves them.
        self.results.sources.must_rewrite_spare |= source == Source::Spare && others.len() < offered;
        *self.results.runs_mut(&entry.setting) = runs;
        others
    }

    fn asks_for(&self, entry: &Entry, row: &Row) -> bool {
        // A run without a best board has an empty trace either way.
        let trace_fits = row.counts.conflicts().is_none() || entry.accepts_trace(!row.trace.is_empty());
        entry.has_repetition(row.repetition) && row.seed == self.seeds.of(row.repetition) && trace_fits
    }

    /// The first row of a run stands, unless it is an error and the run was tried again.
    fn take(&mut self, path: &Path, row: &Row, runs: &mut Runs) {
        for (column, _) in row.own_cells() {
            if !self.results.own_columns.contains_key(column) {
                self.results.own_columns.insert(column.to_owned(), path.to_owned());
            }
        }
        let Some(first) = runs.get(row.repetition) else { return runs.put(row) };
        let overwrites_no_cell =
            first.own_cells().all(|(column, cell)| row.own_cell(column).is_none_or(|new| new == cell));
        if first.status == Status::Error && overwrites_no_cell {
            return runs.put(row);
        }
        let repeats_first = row.status == Status::Error
            || (row.repeatable() == first.repeatable() && (row.note.is_empty() || row.note == first.note));
        let adds_own_cells = !row.own.is_empty() && row.own != first.own;
        let worth_keeping = &mut self.results.sources.worth_keeping;
        if repeats_first && adds_own_cells && first.own.is_empty() {
            runs.annotate(row.repetition, row.own);
        } else if adds_own_cells {
            worth_keeping.insert(path.to_owned(), "a second row of one run, with other cells of yours");
        } else if !repeats_first {
            worth_keeping.insert(path.to_owned(), "a second row of one run, with other results");
        }
    }
}

fn algorithm_name(cells: &Cells) -> &str {
    cells.get(key::ALGORITHM.name()).map_or("", String::as_str)
}
