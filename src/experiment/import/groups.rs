//! An imported table's runs by setting, and how their seeds stand to ours.

use std::sync::Arc;

use csv::ByteRecord;
use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use sha2::{Digest, Sha256};

use super::columns::Columns;
use super::spec::{Host, Spec};
use super::uses::Use;
use crate::experiment::entry::{Imported, Part};
use crate::experiment::table::words::plain_size;
use crate::experiment::table::{Numbers, is_blank};
use crate::experiment::{Entry, limits};
use crate::external::set_options_apart;
use crate::rows::{Row, Rows, Runs};
use crate::search::{Algorithm, Counter, FIXED, GOAL, Problem, Rng, Setting, key};
use crate::support::error::{Error, Result};
use crate::support::names::one_line;
use crate::support::numbers::grouped;
use crate::support::{sheet, spelling};

/// It stands for any program that this nqbench does not have.
static FOREIGN: Algorithm = Algorithm {
    name: Imported::FOREIGN,
    max_n: 1_000_000_000,
    parameters: &[GOAL.optional(), FIXED.optional()],
    takes_any_key: true,
    ..Algorithm::BASE
};

/// The runs of one setting.
pub struct Group {
    setting: Setting,
    /// The table's name for them, if their algorithm is foreign.
    family: Option<String>,
    pub problem: Problem,
    pub unverified: u64,
    rows: Rows,
    /// Each row's seed, if it has one, and its line.
    seeds: Vec<(Option<u64>, u64)>,
}

impl Group {
    pub fn add(&mut self, row: &Row, seed: &str, line: u64) {
        let number = || seed.parse().ok().or_else(|| spelling::whole(seed)?.try_into().ok());
        let hash = || u64::from_le_bytes(Sha256::digest(seed)[..8].try_into().expect("a hash is longer"));
        self.seeds.push(((!seed.is_empty()).then(|| number().unwrap_or_else(hash)), line));
        self.rows.push(row);
    }

    /// Our repetition for each run, if all have seeds of ours, and enough of them would find a partner.
    fn shared_repetitions(&self, host: &Host) -> Option<Vec<u32>> {
        let most_own = host.entries.iter().map(|entry| u64::from(entry.repetitions)).max().unwrap_or(0);
        // Any seed is that of some repetition, but a stranger's is hardly ever that of an early one.
        let last = most_own.max(2 * self.rows.len());
        let repetition = |&(seed, _): &(Option<u64>, u64)| {
            host.seeds.repetition_with(seed?).filter(|&repetition| (1..=last).contains(&repetition.into()))
        };
        let repetitions: Vec<u32> = self.seeds.iter().map(repetition).collect::<Option<_>>()?;
        let of_rival = if host.entries.is_empty() { self.rows.len() } else { most_own };
        let with_partner =
            repetitions.iter().filter(|&&repetition| u64::from(repetition) <= of_rival).count();
        (2 * with_partner as u64 >= of_rival.min(self.rows.len())).then_some(repetitions)
    }

    /// A table may be sorted by its results, so its runs are numbered in a random order. Settings that share
    /// their seeds get the same one.
    fn shuffled_repetitions(&self) -> Vec<u32> {
        let draw = |(&(seed, _), place): (&(Option<u64>, u64), u64)| {
            (Rng::new(seed.unwrap_or(place)).unit().to_bits(), place)
        };
        let mut order: Vec<(u64, u64)> = self.seeds.iter().zip(0..).map(draw).collect();
        order.sort_unstable();
        let mut repetitions = vec![0; order.len()];
        for ((_, place), repetition) in order.into_iter().zip(1..) {
            repetitions[place as usize] = repetition;
        }
        repetitions
    }

    /// The lines of two runs that have the same seed.
    fn repeated_seed(&self) -> Option<(u64, u64)> {
        let mut seeds: Vec<(u64, u64)> =
            self.seeds.iter().filter_map(|&(seed, line)| Some((seed?, line))).collect();
        seeds.sort_unstable();
        seeds.windows(2).filter(|two| two[0].0 == two[1].0).map(|two| (two[1].1, two[0].1)).min()
    }
}

pub struct Groups<'a> {
    columns: &'a Columns,
    numbers: Numbers,
    spec: &'a Spec<'a>,
    host: &'a Host<'a>,
    all: IndexMap<(Option<String>, Setting), Group>,
    /// The group of each way of writing a setting's cells, so that each is parsed only once.
    places: HashMap<Vec<u8>, usize>,
    cells: Vec<u8>,
}

impl<'a> Groups<'a> {
    pub fn new(columns: &'a Columns, numbers: Numbers, spec: &'a Spec, host: &'a Host) -> Self {
        Self {
            columns,
            numbers,
            spec,
            host,
            all: IndexMap::new(),
            places: HashMap::default(),
            cells: Vec::new(),
        }
    }

    /// The group that a line belongs to.
    pub fn of(&mut self, record: &ByteRecord) -> Result<&mut Group, String> {
        push_setting_cells(record, self.columns, &mut self.cells);
        if let Some(&place) = self.places.get(&self.cells) {
            return Ok(&mut self.all[place]);
        }
        if self.places.len() as u64 == limits::SETTINGS {
            return Err(too_many_settings());
        }
        let (family, setting) = self.setting_in(record)?;
        let entry = self.all.entry((family.clone(), setting.clone()));
        self.places.insert(self.cells.clone(), entry.index());
        let problem = setting.problem();
        Ok(entry.or_insert(Group {
            setting,
            family,
            problem,
            unverified: 0,
            rows: Rows::default(),
            seeds: Vec::new(),
        }))
    }

    fn setting_in(&self, record: &ByteRecord) -> Result<(Option<String>, Setting), String> {
        let mut values: IndexMap<&str, String> = IndexMap::new();
        for (column, cell) in self.columns.all.iter().zip(record) {
            let (Use::Setting(name), cell) = (&column.holds, sheet::text(cell)) else { continue };
            let is_name = [key::ALGORITHM.name(), key::LABEL.name()].contains(&name.as_str());
            let cell = if name == key::N.name() { plain_size(&cell) } else { cell.into_owned() };
            if !is_blank(&cell) {
                values.insert(name, if is_name { one_line(&cell) } else { self.plain_value(&cell)? });
            }
        }
        if let (false, Some(n)) = (self.columns.has_size(), self.spec.n) {
            values.insert(key::N.name(), n.to_string());
        }
        let algorithm = values.shift_remove(key::ALGORITHM.name());
        let label = values.shift_remove(key::LABEL.name());
        let given: Vec<(&str, &str)> = values.iter().map(|(name, value)| (*name, value.as_str())).collect();

        let known = algorithm.as_ref().and_then(|name| self.host.registry.get(name));
        if self.columns.are_ours
            && let Some(mut setting) = known.and_then(|known| Setting::parse(known, &given).ok())
        {
            if setting.instances().is_some() {
                return Err(
                    "runs on instances cannot be imported\nadd their grid to this experiment instead"
                        .to_owned(),
                );
            }
            if setting.command().is_some() {
                set_options_apart(&mut setting);
            }
            // A label that the user gives stands for the whole folder, as `before` or `laptop` does.
            return Ok((if self.spec.has_given_label { None } else { label }, setting));
        }
        let setting = Setting::parse(&FOREIGN, &given).map_err(|mistake| mistake.message)?;
        let family = match (label, algorithm) {
            (Some(label), Some(algorithm)) => Some(format!("{label}, {algorithm}")),
            (label, algorithm) => label.or(algorithm),
        };
        Ok((family, setting))
    }

    /// One spelling for `0,50` and `0.5`.
    fn plain_value(&self, cell: &str) -> Result<String, String> {
        let plain = self.numbers.plain(cell)?;
        Ok(spelling::decimal(&plain).map_or(cell.to_owned(), |number| number.to_string()))
    }

    pub fn into_entries(self) -> Result<Vec<Entry>> {
        let Self { columns, spec, host, all, .. } = self;
        let families: IndexSet<Option<String>> = all.keys().map(|(family, _)| family.clone()).collect();
        let mut entries = Vec::new();
        for group in all.into_values() {
            if let Some((line, earlier)) = group.repeated_seed() {
                return Err(Error::BadInput(format!(
                    "{}:{line}: line {earlier} has the same setting and the same seed\nif another column tells them \
                     apart, call it \"parameter\" under `columns`; if they are separate runs, call the seed \"ignore\"",
                    spec.path.display()
                )));
            }
            let shared = group.shared_repetitions(host);
            let is_paired = shared.is_some();
            let repetitions = shared.unwrap_or_else(|| group.shuffled_repetitions());
            let mut runs = Runs::new();
            // If no failed run gives its conflicts, the zeros of the solved ones would pass for the mean of all.
            let failed = || group.rows.iter().filter(|row| row.status.is_failure());
            let lacks_conflicts = !columns.are_ours
                && failed().next().is_some()
                && failed().all(|row| row.counts.conflicts().is_none());
            for (mut row, repetition) in group.rows.iter().zip(repetitions) {
                if lacks_conflicts {
                    row.counts[Counter::CONFLICTS] = None;
                }
                runs.put(&Row { repetition, ..row });
            }

            let mut entry = Entry::new(group.setting);
            entry.label = Some(match &group.family {
                Some(family) if families.len() > 1 => format!("{}: {family}", spec.label),
                _ => spec.label.clone(),
            });
            entry.repetitions = runs.len() as u32;
            entry.trace = runs.iter().any(|row| !row.trace.is_empty());
            entry.part = if spec.is_baseline { Part::Baseline } else { Part::Contender };
            let (name, path) = (spec.name.clone(), spec.path.clone());
            let has_tunings =
                columns.are_ours && columns.all.iter().any(|column| column.header == key::TUNING_ID.name());
            entry.imported = Some(Arc::new(Imported {
                name,
                path,
                runs,
                is_paired,
                has_tunings,
                unverified: group.unverified,
            }));
            entries.push(entry);
        }
        Ok(entries)
    }
}

/// Fills `cells` with the cells of a line that tell its setting.
pub fn push_setting_cells(record: &ByteRecord, columns: &Columns, cells: &mut Vec<u8>) {
    cells.clear();
    for (column, cell) in columns.all.iter().zip(record) {
        if matches!(column.holds, Use::Setting(_)) {
            cells.extend_from_slice(cell);
            cells.push(0);
        }
    }
}

pub fn too_many_settings() -> String {
    format!(
        "the table has more than {} settings\nif one of its parameters is a result, call it \"measure\" under `columns`",
        grouped(limits::SETTINGS)
    )
}
