//! `manifest.toml`: what made the rows beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Folders, Row};
use crate::experiment::Experiment;
use crate::experiment::metric::Quantity;
use crate::search::{Algorithm, Key, Registry};
use crate::support::error::{Error, Result, cannot};
use crate::support::{files, simd};

const FORMAT: i64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    format: i64,
    pub nqbench: String,
    created: String,
    updated: String,
    /// Every setting column that a stored row may have. Any other column is the user's own.
    pub columns: BTreeSet<String>,
    /// One for each setting of `runs.csv`. They tell `verify` which settings to replay in full.
    #[serde(default)]
    pub checksums: Vec<String>,
    /// The rows of `runs.csv`, and their durations in all. They tell `45,678` from `45.678`.
    pub durations: Option<Durations>,
    /// How many shards the experiment was last split into.
    pub shards: Option<u32>,
    revisions: BTreeMap<String, u32>,
    #[serde(default)]
    pub machines: Vec<Machine>,
    experiment: Origin,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Durations {
    rows: u64,
    microseconds: f64,
}

impl Durations {
    pub fn add(&mut self, row: &Row) {
        self.rows += 1;
        self.microseconds += row.get(Quantity::Duration).unwrap_or(0.0);
    }

    /// Whether these are as many rows, but with other durations than rounding explains.
    pub fn contradict(self, saved: Self) -> bool {
        self.rows == saved.rows && (self.microseconds - saved.microseconds).abs() > self.rows as f64
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    /// From the results folder, so that a project can move.
    file: String,
    text: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub system: String,
    pub vectors: String,
    pub threads: usize,
}

impl Machine {
    pub fn this(threads: usize) -> Self {
        let described = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = described.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        let cpu = model
            .map(|(_, name)| name.trim().to_owned())
            .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok());
        Self {
            cpu: cpu.unwrap_or_else(|| format!("{} processor", std::env::consts::ARCH)),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            vectors: simd::name().unwrap_or("baseline").to_owned(),
            threads,
        }
    }
}

impl Manifest {
    /// The manifest for rows made from now on, with the history of an earlier one.
    pub fn new(experiment: &Experiment, folders: &Folders, earlier: Option<&Self>) -> Self {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let file = real_path(&experiment.path);
        let file = pathdiff::diff_paths(&file, real_path(&folders.results)).unwrap_or(file);
        let mut manifest = Self {
            format: FORMAT,
            nqbench: env!("CARGO_PKG_VERSION").to_owned(),
            created: earlier.map_or(now.clone(), |earlier| earlier.created.clone()),
            updated: now,
            columns: experiment.keys().iter().map(Key::to_string).collect(),
            checksums: earlier.map(|earlier| earlier.checksums.clone()).unwrap_or_default(),
            durations: earlier.and_then(|earlier| earlier.durations),
            shards: None,
            revisions: BTreeMap::new(),
            machines: Vec::new(),
            experiment: Origin { file: file.to_string_lossy().into_owned(), text: experiment.text.clone() },
        };
        experiment.entries.iter().for_each(|entry| manifest.add_algorithm(entry.setting.algorithm));
        earlier.into_iter().for_each(|earlier| manifest.absorb(earlier, &experiment.registry));
        manifest
    }

    /// Takes in what describes another manifest's rows, once its outdated ones are set aside.
    pub fn absorb(&mut self, other: &Self, registry: &Registry) {
        self.shards = other.shards.or(self.shards);
        self.columns.extend(other.columns.iter().cloned());
        registry
            .iter()
            .filter(|known| other.revisions.contains_key(known.name))
            .for_each(|known| self.add_algorithm(known));
        other.machines.iter().for_each(|machine| self.add_machine(machine.clone()));
    }

    fn add_algorithm(&mut self, algorithm: &Algorithm) {
        self.revisions.insert(algorithm.name.to_owned(), algorithm.revision);
    }

    pub fn add_machine(&mut self, machine: Machine) {
        if !self.machines.contains(&machine) {
            self.machines.push(machine);
        }
    }

    /// Whether today's code would make the same rows of this algorithm.
    pub fn is_current(&self, algorithm: &Algorithm) -> bool {
        self.revisions.get(algorithm.name) == Some(&algorithm.revision)
    }

    /// The file that these results belong to, if it is another than `experiment`, with other contents.
    pub fn rival(&self, experiment: &Experiment, folders: &Folders) -> Option<PathBuf> {
        let owner = real_path(&folders.results).join(&self.experiment.file).canonicalize().ok()?;
        (owner != real_path(&experiment.path) && self.experiment.text != experiment.text).then_some(owner)
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = Self::check_format(path)? else { return Ok(None) };
        toml::from_str(&text).map(Some).map_err(|error| {
            let remedy =
                "restore the file, or start again with `nqbench run --fresh`, which keeps the old rows";
            Error::BadInput(format!("{} is damaged: {}; {remedy}", path.display(), error.message()))
        })
    }

    /// Refuses a newer format, and returns the file's text if it exists.
    pub fn check_format(path: &Path) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        match files::open_text(path).and_then(|mut file| file.read_to_end(&mut bytes)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            read => read.map_err(cannot("read", path))?,
        };
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let table: toml::Table = text.parse().unwrap_or_default();
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format > FORMAT => Err(Error::BadInput(format!(
                "{}: these results have format {format}, and this nqbench reads up to format {FORMAT}; \
                 upgrade it, or use another --out",
                path.display()
            ))),
            _ => Ok(Some(text)),
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::replace_with(path, toml::to_string(self).expect("a manifest is plain data"))
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
