//! What each column of an imported table holds.

use super::spec::{Host, Spec};
use super::uses::{Use, may_be_scaled};
use crate::experiment::table::{Vocabulary, give_up_rivals, is_same_header};
use crate::external::FINGERPRINT;
use crate::rows::columns::{self, NOTE, REPETITION, SEED, STATUS, TRACE};
use crate::search::key::{self, Key};
use crate::search::{Counter, Measure};
use crate::support::names::{self, listed};

pub const NO_HEADER: &str = "found no header row\nit needs columns such as `solved` and `nodes`; say what \
    its columns are with columns = { \"Their name\" = \"nodes\" }\ncommas, semicolons, tabs or two spaces must set its cells apart";

pub struct Column {
    pub header: String,
    pub holds: Use,
    /// Whether the user said what it holds.
    is_given: bool,
}

pub struct Columns {
    pub all: Vec<Column>,
    /// Whether it is a `runs.csv`, whose settings mean what ours do.
    pub are_ours: bool,
}

impl Columns {
    /// A row of runs has a number in it, even if it also has the word `solved`.
    pub fn is_header(cells: &[String], spec: &Spec, host: &Host) -> bool {
        let is_of_a_run = |column: &Column| {
            column.is_given || !matches!(column.holds, Use::Setting(_) | Use::Ignored | Use::Unknown(_))
        };
        cells.iter().all(|cell| cell.parse::<f64>().is_err())
            && Self::of(cells, spec, host).all.iter().any(is_of_a_run)
    }

    fn of(header: &[String], spec: &Spec, host: &Host) -> Self {
        let has = |name: &str| header.iter().any(|cell| names::same(cell, name));
        let are_ours = columns::of_every_run().chain([key::ALGORITHM.name(), key::N.name()]).all(has);
        // In the order that nqbench writes, everything before the repetition belongs to the setting.
        let first_result = header.windows(3).position(|three| three == [REPETITION, SEED, STATUS]);
        let parameters = host.parameters();
        let parameter = |name: &str| names::find(&parameters, name).map(Key::to_string);
        let vocabulary = Vocabulary { keys: parameters.clone(), registry: host.registry };
        let mut guesses = vocabulary.each_column(header);
        give_up_rivals(&mut guesses);

        let mut all = Vec::new();
        for (place, name) in header.iter().enumerate() {
            let given = spec.given.iter().find(|(theirs, _)| is_same_header(theirs, name));
            let is_setting = first_result.is_some_and(|first| place < first) || parameter(name).is_some();
            let holds = match (given, Use::named(name)) {
                (Some((_, Use::Measure(ours))), _)
                    if !names::same(ours, name) && parameter(ours).is_some() =>
                {
                    Use::Setting(ours.clone())
                }
                (Some((_, given)), _) => given.clone(),
                (None, Some(Use::Ignored)) => Use::Ignored,
                (None, _)
                    if are_ours && [&FINGERPRINT, &key::TUNING_ID].iter().any(|key| key.name() == name) =>
                {
                    Use::Ignored
                }
                (None, _) if are_ours && is_setting => Use::Setting(parameter(name).unwrap_or(name.clone())),
                (None, _) if are_ours && name == NOTE => Use::Note,
                (None, _) if are_ours && name == TRACE => Use::Trace,
                (None, Some(named)) if !are_ours || !Self::is_users_in_our_file(name) => named,
                _ if are_ours => Use::Unknown(None),
                _ => Use::guessed(&guesses[place].meaning, name),
            };
            all.push(Column { header: name.clone(), holds, is_given: given.is_some() });
        }
        Self { all, are_ours }
    }

    /// In a `runs.csv`, a column such as `time` is a solver's extra measure.
    fn is_users_in_our_file(name: &str) -> bool {
        let keys = [&key::LABEL, &key::N, &key::ALGORITHM].map(Key::name);
        let mut ours = columns::of_every_run().chain(Counter::optional().map(Counter::name)).chain(keys);
        !ours.any(|known| names::same(known, name))
    }

    pub fn read(header: &[String], spec: &Spec, host: &Host) -> Result<Self, String> {
        for (theirs, _) in &spec.given {
            if !header.iter().any(|name| is_same_header(name, theirs)) {
                return Err(format!("under `columns`: {}", names::unknown("header", theirs, header)));
            }
        }
        let mut columns = Self::of(header, spec, host);
        let is_of_many_runs = |column: &&Column| {
            let names_many =
                ["runs", "trials", "repetitions"].iter().any(|name| names::same(name, &column.header));
            names_many && matches!(column.holds, Use::Unknown(_))
        };
        if let Some(column) = columns.all.iter().find(is_of_many_runs) {
            return Err(format!(
                "the column `{}` suggests that each row sums up many runs\nan import needs one row per run; for \
                 a table of means use `published`, or else say what that column is under `columns`",
                column.header
            ));
        }
        let is_fitness =
            |column: &&Column| !column.is_given && names::same(&column.header, Measure::FITNESS.name);
        if !columns.are_ours
            && let Some(Column { header, .. }) = columns.all.iter().find(is_fitness)
        {
            return Err(format!(
                "programs define `{header}` in different ways\nif it counts the pairs of queens that do not attack each \
                 other, add columns = {{ {header} = \"fitness\" }}; if not, call it \"measure\" or \"ignore\" there"
            ));
        }
        columns.check_rivals()?;
        let has_size = columns.has_size();
        if has_size && spec.has_given_n {
            return Err("a column gives the board size too\nremove `n` from the import".to_owned());
        }
        if !has_size && spec.n.is_none() {
            return Err("no column gives the board size\nadd it to the import, as in n = 8, or name its column under `columns`".to_owned());
        }
        let outcomes = [Use::Solved, Use::Failed, Use::Board, Use::Count(Counter::CONFLICTS), Use::Fitness];
        if !spec.is_all_solved && !outcomes.iter().any(|outcome| columns.has(outcome)) {
            return Err("no column says whether a run was solved\nname it with columns = { \"Their name\" = \"solved\" }, or add solved = true if all were".to_owned());
        }
        Ok(columns)
    }

    pub fn has(&self, wanted: &Use) -> bool {
        self.all.iter().any(|column| column.holds == *wanted)
    }

    pub fn has_size(&self) -> bool {
        self.has(&Use::Setting(key::N.to_string()))
    }

    /// Of two columns that seem to hold the same, the one that the user has named wins.
    fn check_rivals(&mut self) -> Result<(), String> {
        for place in 0..self.all.len() {
            let column = &self.all[place];
            let Some(name) = column.holds.name() else { continue };
            let mut rivals = self.all.iter().filter(|other| other.holds.name() == Some(name));
            if !column.is_given && rivals.clone().any(|other| other.is_given) {
                self.all[place].holds = Use::Unknown(None);
            } else if let Some(rival) =
                rivals.find(|other| other.is_given == column.is_given && other.header != column.header)
            {
                return Err(format!(
                    "the columns `{}` and `{}` both give {name}\nkeep one, and call the other \"ignore\" under `columns`",
                    column.header, rival.header
                ));
            }
        }
        Ok(())
    }

    /// `file` is the table's name.
    pub fn notes(&self, file: &str) -> Vec<String> {
        let about_unit = |Column { header, holds, .. }: &Column| {
            if matches!(holds, Use::Duration(Some(_)) | Use::Usage(..)) && may_be_scaled(header) {
                return Some(format!(
                    "in {file}, the header “{header}” may have a multiplier, and nqbench applies none; if it has one, convert that column to a plain unit first"
                ));
            }
            let unit = holds.assumed_unit(header)?;
            Some(format!(
                "in {file}, nqbench finds no unit in the header “{header}”, and takes it to be {unit}; if that is wrong, end that header with a unit such as (MB) or (ms)"
            ))
        };
        self.about_unnamed(file).into_iter().chain(self.all.iter().filter_map(about_unit)).collect()
    }

    /// What became of the columns that the user did not name.
    fn about_unnamed(&self, file: &str) -> Option<String> {
        let mut read = Vec::new();
        let mut unused = Vec::new();
        let mut measures = Vec::new();
        for Column { header, holds, .. } in self.all.iter().filter(|column| !column.is_given) {
            match (holds, holds.name()) {
                (Use::Unknown(_), _) => unused.push(format!("“{header}”")),
                _ if self.are_ours => {}
                (Use::Measure(name), _) => measures.push(format!("`{name}`")),
                (Use::Setting(name), _) if Use::named(name).is_none() => {
                    read.push(format!("“{header}” as the parameter {name}"));
                }
                (_, Some(ours)) if Use::named(header).is_none() => read.push(format!("“{header}” as {ours}")),
                _ => {}
            }
        }
        let plural = if measures.len() > 1 { "s" } else { "" };
        let clauses = [
            (!read.is_empty()).then(|| format!("reads {}", listed(read))),
            (!measures.is_empty()).then(|| format!("finds the extra measure{plural} {}", listed(measures))),
            (!unused.is_empty()).then(|| format!("does not use {}", listed(unused))),
        ];
        let clauses = names::joined(clauses.into_iter().flatten(), "; it ");
        (!clauses.is_empty()).then(|| format!("in {file}, nqbench {clauses}; `columns` can change that"))
    }
}
