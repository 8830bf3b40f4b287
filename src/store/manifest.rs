//! `manifest.toml`: what made the rows beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::contents::{Contents, cells_of};
use super::digest::Hash;
use super::origin::Origin;
use super::reader::FileOfRows;
use super::{Folders, Machine};
use crate::experiment::tune::Winner;
use crate::experiment::{Entry, Experiment};
use crate::search::Registry;
use crate::support::error::{Error, Result, cannot};
use crate::support::files;

const FORMAT: i64 = 1;

/// The first release wrote no `busy`, `runs`, `replaced` or `spare`, and ignores them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    format: i64,
    pub nqbench: String,
    /// The other versions that have written here, and so may have made some of the rows.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    earlier_versions: BTreeSet<String>,
    created: String,
    updated: String,
    /// Every setting column that any stored row may have.
    pub columns: BTreeSet<String>,
    /// How many shards the experiment was last split into.
    pub shards: Option<u32>,
    /// A hash of each setting whose durations were lengthened by other work on the machine.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    busy: BTreeSet<String>,
    pub(super) revisions: BTreeMap<String, u32>,
    #[serde(default)]
    pub machines: Vec<Machine>,
    pub(super) experiment: Origin,
    /// What `runs.csv` holds, or the finished shard that this manifest belongs to.
    pub(super) runs: Option<Contents>,
    pub(super) replaced: Option<Replaced>,
    /// What each spare file holds, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) spare: BTreeMap<String, Contents>,
    /// A shard's own winners, by the names of their files, so that its files are all that a merge needs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) winners: BTreeMap<String, Winner>,
    /// Only the first release wrote this, in place of `runs`.
    durations: Option<Durations>,
}

/// The manifest and `runs.csv` cannot be replaced at one moment. So the manifest goes first, and
/// says that the old contents still hold for as long as the new file's draft exists.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Replaced {
    pub draft: String,
    pub contents: Option<Contents>,
}

/// The rows of `runs.csv`, and their durations in all.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Durations {
    rows: u64,
    microseconds: f64,
}

impl Manifest {
    /// The manifest for rows made from now on, with the history of an earlier one.
    pub fn new(experiment: &Experiment, folders: &Folders, earlier: Option<&Self>) -> Self {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let algorithms = experiment.entries.iter().map(|entry| entry.setting.algorithm);
        let mut manifest = Self {
            format: FORMAT,
            nqbench: env!("CARGO_PKG_VERSION").to_owned(),
            earlier_versions: BTreeSet::new(),
            created: earlier.map_or(now.clone(), |earlier| earlier.created.clone()),
            updated: now,
            columns: experiment.keys().iter().map(ToString::to_string).collect(),
            shards: None,
            busy: BTreeSet::new(),
            revisions: algorithms.map(|algorithm| (algorithm.name.to_owned(), algorithm.revision)).collect(),
            machines: Vec::new(),
            experiment: Origin::of(experiment, folders),
            runs: earlier.and_then(|earlier| earlier.runs.clone()),
            replaced: None,
            spare: earlier.map(|earlier| earlier.spare.clone()).unwrap_or_default(),
            winners: BTreeMap::new(),
            durations: None,
        };
        if let Some(earlier) = earlier {
            manifest.absorb(earlier, &experiment.registry);
        }
        manifest
    }

    /// Takes in what describes another manifest's rows, once its outdated ones are set aside.
    pub fn absorb(&mut self, other: &Self, registry: &Registry) {
        self.shards = other.shards.or(self.shards);
        self.columns.extend(other.columns.iter().cloned());
        self.earlier_versions.extend(other.versions().filter(|version| **version != self.nqbench).cloned());
        self.busy.extend(other.busy.iter().cloned());
        for (name, &stored) in &other.revisions {
            let revision = registry.get(name).map_or(stored, |algorithm| algorithm.revision);
            self.revisions.entry(name.clone()).or_insert(revision);
        }
        for machine in &other.machines {
            self.add_machine(machine.clone());
        }
    }

    pub fn versions(&self) -> impl Iterator<Item = &String> {
        self.earlier_versions.iter().chain([&self.nqbench])
    }

    pub fn add_machine(&mut self, machine: Machine) {
        if !self.machines.contains(&machine) {
            self.machines.push(machine);
        }
    }

    pub fn mark_busy(&mut self, entry: &Entry) {
        self.busy.insert(setting_hash(entry));
    }

    pub fn was_busy(&self, entry: &Entry) -> bool {
        !self.busy.is_empty() && self.busy.contains(&setting_hash(entry))
    }

    /// The revision that made the rows of this algorithm.
    pub fn revision(&self, algorithm: &str) -> Option<u32> {
        self.revisions.get(algorithm).copied()
    }

    pub fn is_of_first_release(&self) -> bool {
        self.durations.is_some()
    }

    /// Tells `45,678` from `45.678` in a `runs.csv` of the first release.
    pub fn check_old_durations(&self, path: &Path, file: &FileOfRows) -> Result<()> {
        let Some(saved) = self.durations else { return Ok(()) };
        let rows: u64 = file.groups.iter().map(|group| group.digest.rows).sum();
        let microseconds: f64 = file.groups.iter().map(|group| group.digest.nanoseconds as f64 / 1e3).sum();
        let may_be_grouped = file.groups.iter().any(|group| group.durations.may_be_grouped);
        if may_be_grouped && rows == saved.rows && (microseconds - saved.microseconds).abs() > rows as f64 {
            return Err(Error::BadInput(format!(
                "{}: `duration_us` seems to have thousands separators, which read as decimals; save it without them",
                path.display()
            )));
        }
        Ok(())
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = text_of(path)? else { return Ok(None) };
        let damaged = |error: toml::de::Error| {
            let remedy =
                "restore the file, or start again with `nqbench run --fresh`, which keeps the old rows";
            Error::BadInput(format!("{} is damaged: {}; {remedy}", path.display(), error.message()))
        };
        let table: toml::Table = text.parse().map_err(damaged)?;
        refuse_newer_format(path, &table)?;
        let mut manifest: Self = table.try_into().map_err(damaged)?;
        if let Some(replaced) = manifest.replaced.take()
            && path.with_file_name(&replaced.draft).exists()
        {
            manifest.runs = replaced.contents;
        }
        Ok(Some(manifest))
    }

    /// Refuses a newer format, but lets a damaged or missing file pass.
    pub fn check_format(path: &Path) -> Result<()> {
        let table = text_of(path)?.and_then(|text| text.parse().ok());
        refuse_newer_format(path, &table.unwrap_or_default())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::replace_with(path, toml::to_string(self).expect("a manifest is plain data"))
    }
}

fn text_of(path: &Path) -> Result<Option<String>> {
    match files::read_text(path, u64::MAX) {
        Err(error) if files::is_absent(&error) => Ok(None),
        read => read.map(Some).map_err(cannot("read", path)),
    }
}

fn refuse_newer_format(path: &Path, table: &toml::Table) -> Result<()> {
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if format > FORMAT => Err(Error::BadInput(format!(
            "{}: these results have format {format}, and this nqbench reads up to format {FORMAT}; \
             upgrade it, or use another --out",
            path.display()
        ))),
        _ => Ok(()),
    }
}

fn setting_hash(entry: &Entry) -> String {
    let mut hash = Hash::default();
    for (column, text) in cells_of(&Entry::new(entry.setting.clone())) {
        hash.add_text(&column);
        hash.add_text(&text);
    }
    format!("{:016x}", hash.0)
}
