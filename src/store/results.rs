//! Reads every file of a results folder, and sorts its rows by what the experiment asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::manifest::Durations;
use super::reader::{Reader, Texts};
use super::shards::ShardFile;
use super::{Folders, Machine, Manifest, Row, Rows, Runs};
use crate::search::{Key, Setting, Status};

use crate::experiment::{Entry, Experiment, Seeds};
use crate::support::error::{Error, Result};
use crate::support::files;

/// The rows of a setting that are kept, but not used.
pub struct Group {
    pub entry: Entry,
    pub rows: Rows,
}

/// A row of `runs.csv` that repeats an earlier one's run.
pub struct Repeat {
    pub line: u64,
    pub entry: usize,
    pub repetition: u32,
    pub differs: bool,
}

#[derive(Default)]
pub struct Results {
    /// For each entry of the experiment.
    pub runs: Vec<Runs>,
    pub manifest: Option<Manifest>,
    pub repeats: Vec<Repeat>,
    pub shards: Vec<ShardFile>,
    /// How many rows the experiment does not ask for, how many of those are in `runs.csv`, and how
    /// many are of another revision.
    pub spare_rows: u64,
    pub newly_spare_rows: u64,
    pub outdated_rows: u64,
    pub(super) spare: Vec<Group>,
    pub(super) outdated: Vec<Group>,
    pub(super) own_columns: Vec<String>,
    pub(super) journals: Vec<PathBuf>,
    pub(super) spare_files: Vec<PathBuf>,
    pub(super) spare_changed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Main,
    Spare,
    Journal,
}

impl Results {
    pub fn none(experiment: &Experiment) -> Self {
        Self { runs: experiment.entries.iter().map(|_| Runs::default()).collect(), ..Self::default() }
    }

    /// Reads the results, and refuses a `runs.csv` that gives one run two different rows.
    pub fn load(experiment: &Experiment, folders: &Folders) -> Result<Self> {
        let results = Self::load_as_is(experiment, folders)?;
        match results.repeats.iter().find(|repeat| repeat.differs) {
            Some(&Repeat { line, entry, repetition, .. }) => Err(Error::BadInput(format!(
                "{}:{line}: an earlier row gives repetition {repetition} of {} other results; remove the \
                 wrong one, or both",
                folders.runs().display(),
                experiment.entries[entry].describe()
            ))),
            None => Ok(results),
        }
    }

    pub fn load_as_is(experiment: &Experiment, folders: &Folders) -> Result<Self> {
        let manifest = Manifest::read(&folders.manifest())?;
        if let Some(rival) = manifest.as_ref().and_then(|manifest| manifest.rival(experiment, folders)) {
            return Err(Error::BadInput(format!(
                "{} holds the results of another experiment with the same name, {}; rename one of the \
                 files, use another --out, or set those results aside with `nqbench run --fresh`",
                folders.results.display(),
                rival.display()
            )));
        }
        let mut loader = Loader::new(experiment);
        let (spare_files, journals) =
            (files::files_in(&folders.spare(), ".csv")?, files::files_in(&folders.journals(), ".csv")?);
        loader.read(&folders.runs(), Kind::Main, manifest.as_ref())?;
        spare_files.iter().try_for_each(|path| loader.read(path, Kind::Spare, manifest.as_ref()))?;
        journals.iter().try_for_each(|path| loader.read(path, Kind::Journal, manifest.as_ref()))?;
        let mut shards = ShardFile::all_in(folders)?;
        for shard in &mut shards {
            let (spare, outdated) = (loader.results.spare_rows, loader.results.outdated_rows);
            loader.read(&shard.path, Kind::Journal, Some(&shard.manifest))?;
            (shard.foreign, shard.outdated) =
                (loader.results.spare_rows - spare, loader.results.outdated_rows - outdated);
        }
        Ok(Self { manifest, shards, journals, spare_files, ..loader.results })
    }

    /// Refuses to add to rows of unknown origin.
    pub fn check_extendable(&self, folders: &Folders) -> Result<()> {
        // The manifest is looked for again, because a merge may have written both files just now.
        if self.manifest.is_none() && folders.runs().exists() && !folders.manifest().exists() {
            return Err(Error::BadInput(format!(
                "{} is missing, so nothing says which revision made the stored rows; restore it, or set \
                 them aside with `nqbench run --fresh`",
                folders.manifest().display()
            )));
        }
        Ok(())
    }

    /// The machines that made the rows.
    pub fn machines(&self) -> impl Iterator<Item = &Machine> {
        self.manifest
            .iter()
            .chain(self.shards.iter().map(|shard| &shard.manifest))
            .flat_map(|manifest| &manifest.machines)
    }

    /// How many of the experiment's runs have a row.
    pub fn stored(&self) -> u64 {
        self.runs.iter().map(Runs::len).sum()
    }
}

/// A setting as one file spells it.
struct Spelled {
    entry: Entry,
    /// Its place in the experiment, if it has one.
    index: Option<usize>,
    is_current: bool,
    /// Its place among the spare or the outdated groups, once it has one.
    group: Option<usize>,
}

struct Loader<'a> {
    experiment: &'a Experiment,
    index_of: HashMap<&'a Setting, usize>,
    keys: BTreeSet<String>,
    seeds: Seeds,
    results: Results,
}

impl<'a> Loader<'a> {
    fn new(experiment: &'a Experiment) -> Self {
        Self {
            experiment,
            index_of: experiment.entries.iter().map(|entry| &entry.setting).zip(0..).collect(),
            keys: experiment.keys().iter().map(Key::to_string).collect(),
            seeds: Seeds::new(experiment.seed),
            results: Results::none(experiment),
        }
    }

    fn read(&mut self, path: &Path, kind: Kind, manifest: Option<&Manifest>) -> Result<()> {
        let declared = self
            .experiment
            .registry
            .iter()
            .flat_map(|known| known.parameters_and_limits())
            .map(|known| known.name.to_owned());
        let keys = manifest
            .map_or_else(|| declared.chain(self.keys.clone()).collect(), |manifest| manifest.columns.clone());
        let Some(mut reader) = Reader::open(path, &keys, kind == Kind::Journal)? else { return Ok(()) };
        let bad = |problem: &str| Error::BadInput(format!("{}: {problem}", path.display()));
        if let Some(name) = reader.own_column_among(&self.keys) {
            return Err(bad(&format!(
                "the experiment now needs the name of your own column `{name}`; rename that column"
            )));
        }
        let (mut durations, mut may_be_grouped) = (Durations::default(), false);
        let mut known: HashMap<Vec<u8>, Spelled> = HashMap::default();
        let (mut bytes, mut texts) = (Vec::new(), Texts::default());
        while reader.advance()? {
            reader.setting_bytes(&mut bytes);
            let spelled = match known.get_mut(&bytes) {
                Some(spelled) => spelled,
                None => known.entry(bytes.clone()).or_insert(self.identify(&reader, manifest)?),
            };
            let row = reader.row(&mut texts, &mut self.results.own_columns)?;
            match spelled.index.filter(|&index| spelled.is_current && self.asks_for(index, &row)) {
                Some(index) => self.take(index, &row, kind, reader.line()),
                None => self.set_aside(spelled, &row, kind),
            }
            durations.add(&row);
            may_be_grouped = may_be_grouped || reader.has_ambiguous_duration();
        }
        let saved = manifest.and_then(|manifest| manifest.durations);
        if kind == Kind::Main && may_be_grouped && saved.is_some_and(|saved| durations.contradict(saved)) {
            return Err(bad("`duration_us` seems to have thousands separators, which read as decimals; \
                            save it without them"));
        }
        Ok(())
    }

    fn identify(&self, reader: &Reader, manifest: Option<&Manifest>) -> Result<Spelled> {
        let index_of = |entry: &Entry| self.index_of.get(&entry.setting).copied();
        let (exact, tidied) = (reader.entry(false, &self.experiment.registry), || {
            reader.entry(true, &self.experiment.registry).ok().filter(|tidied| index_of(tidied).is_some())
        });
        let entry = match exact {
            Ok(entry) if index_of(&entry).is_some() => entry,
            exact => tidied().map_or(exact, Ok)?,
        };
        let is_current = manifest.is_none_or(|manifest| manifest.is_current(entry.setting.algorithm));
        Ok(Spelled { index: index_of(&entry), entry, is_current, group: None })
    }

    fn asks_for(&self, index: usize, row: &Row) -> bool {
        let entry = &self.experiment.entries[index];
        // A run without a best board has an empty trace either way.
        let trace_fits = row.counts.conflicts().is_none() || row.trace.is_empty() != entry.trace;
        row.repetition <= entry.repetitions && row.seed == self.seeds.of(row.repetition) && trace_fits
    }

    /// The first row of a run stands, unless it is an error and the run was tried again.
    fn take(&mut self, entry: usize, row: &Row, kind: Kind, line: u64) {
        let results = &mut self.results;
        results.spare_changed |= kind == Kind::Spare;
        match results.runs[entry].get(row.repetition) {
            Some(first) if kind == Kind::Main => {
                results.repeats.push(Repeat {
                    line,
                    entry,
                    repetition: row.repetition,
                    differs: first.repeatable() != row.repeatable(),
                });
            }
            Some(first) if first.status != Status::Error => {}
            _ => results.runs[entry].put(row),
        }
    }

    fn set_aside(&mut self, spelled: &mut Spelled, row: &Row, kind: Kind) {
        let results = &mut self.results;
        results.spare_changed |= (kind == Kind::Spare) != spelled.is_current;
        results.newly_spare_rows += u64::from(spelled.is_current && kind == Kind::Main);
        let (groups, count) = match spelled.is_current {
            true => (&mut results.spare, &mut results.spare_rows),
            false => (&mut results.outdated, &mut results.outdated_rows),
        };
        let index = *spelled.group.get_or_insert_with(|| {
            groups.push(Group { entry: spelled.entry.clone(), rows: Rows::default() });
            groups.len() - 1
        });
        groups[index].entry.trace |= !row.trace.is_empty();
        groups[index].rows.push(row);
        *count += 1;
    }
}
