//! A setting as an experiment asks for it.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Published;
use super::instance_files::InstanceFile;
use super::record::Recording;
use super::tune::{Tuning, UNTUNED};
use crate::external::{COMMAND, Sources};
use crate::rows::Runs;
use crate::search::key::{self, Key, Role};
use crate::search::{Formula, MAX_NODES, Setting, Value};
use crate::support::names;
use crate::support::order::Arrange;

#[derive(Clone, Debug)]
pub struct Entry {
    pub setting: Setting,
    pub label: Option<String>,
    pub repetitions: u32,
    pub trace: bool,
    pub recording: Recording,
    /// Whether the user gave `max_nodes`, even if it equals the default.
    pub has_given_limit: bool,
    pub part: Part,
    pub published: Option<Published>,
    pub tuning: Option<Box<Tuning>>,
    /// The keys that do not group settings by their value.
    pub groupings: Vec<(Key, Grouping)>,
    /// The files of an external solver.
    pub sources: Sources,
    /// Whether the setting has the fingerprint of stored rows, and not that of the solver as it is now.
    pub has_former_solver: bool,
    pub imported: Option<Arc<Imported>>,
    pub file: Option<Arc<InstanceFile>>,
}

/// The runs of a setting that come from elsewhere.
#[derive(Debug)]
pub struct Imported {
    /// Their file or folder as the user wrote it, and the file that was read.
    pub name: String,
    pub path: PathBuf,
    pub runs: Runs,
    /// Whether each has the seed of our run of the same repetition. If not, its repetition is only a number.
    pub is_paired: bool,
    /// The runs that are called solved or give their conflicts, but have no board to check.
    pub unverified: u64,
    /// Whether their folder has tuned cells, each winner of which is a setting of its own here.
    pub has_tunings: bool,
}

impl Imported {
    /// The algorithm of a setting that this nqbench could not run.
    pub const FOREIGN: &str = "(imported)";
}

/// How a key groups a setting with others.
#[derive(Clone, Debug, PartialEq)]
pub enum Grouping {
    ByValue,
    /// By what the grid says, such as a formula, which is the same choice at every n.
    As(Value),
    /// The value belongs to the setting, as a tuned one does, and is no level of a factor.
    NoFactor,
    /// The name is the user's in this experiment, so the setting shows no value for its own parameter.
    Hidden,
}

/// The part that a setting plays in comparisons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Contender,
    /// The other settings are held against it.
    Baseline,
    /// One grid makes it the baseline, and another has it as an ordinary setting.
    Both,
}

impl Entry {
    pub fn new(setting: Setting) -> Self {
        Self {
            setting,
            label: None,
            repetitions: 1,
            trace: false,
            recording: Recording::default(),
            has_given_limit: false,
            part: Part::Contender,
            published: None,
            tuning: None,
            groupings: Vec::new(),
            sources: Sources::default(),
            has_former_solver: false,
            imported: None,
            file: None,
        }
    }

    /// Whether a row with or without a trace is what it asks for. An external solver may not give one.
    pub fn accepts_trace(&self, has_trace: bool) -> bool {
        has_trace == self.trace || (self.trace && !self.setting.algorithm.executor.keeps_the_counts())
    }

    /// How many of its first repetitions have their series kept.
    pub fn recorded_runs(&self) -> u32 {
        if self.recording.series.is_empty() { 0 } else { self.recording.runs.min(self.repetitions) }
    }

    /// Tells the program that makes its runs from any other: by the label of its import, and by its command.
    pub fn program(&self) -> [Option<&str>; 2] {
        let command = self.setting.text(COMMAND.name);
        // Elsewhere, the same command may have started another program.
        let is_strangers = self.imported.is_some() && (self.is_foreign() || command.is_some());
        [if is_strangers { self.label.as_deref() } else { None }, command]
    }

    /// Whether nothing is known of its algorithm, which then goes by its label.
    pub fn is_foreign(&self) -> bool {
        self.setting.algorithm.name == Imported::FOREIGN
    }

    /// Whether its runs share no seeds with the experiment's.
    pub fn is_independent(&self) -> bool {
        self.imported.as_ref().is_some_and(|imported| !imported.is_paired)
    }

    /// Whether its runs may lack any of the counts, or add extra measures that nobody has declared.
    pub fn has_others_counts(&self) -> bool {
        self.imported.is_some() || !self.setting.algorithm.executor.keeps_the_counts()
    }

    pub fn is_baseline(&self) -> bool {
        self.part != Part::Contender
    }

    /// Whether it is only the baseline, and so no level of any factor.
    pub fn stands_apart(&self) -> bool {
        self.part == Part::Baseline
    }

    /// The value in one of the setting columns.
    pub fn get(&self, key: &Key) -> Option<Value> {
        match key.role {
            Role::Algorithm if self.is_foreign() => self.get(&key::LABEL),
            Role::Algorithm => Some(Value::Text(self.setting.algorithm.name.into())),
            Role::Label => self.label.clone().map(|label| Value::Text(label.into())),
            Role::Tuning => Some(self.tuning.as_ref().map_or(UNTUNED, |tuning| tuning.level.clone())),
            _ if *key == key::N => Some(Value::Integer(self.setting.n as i64)),
            _ if self.is_undecided(key) || *self.grouping(key) == Grouping::Hidden => None,
            _ => self.setting.get(key).cloned(),
        }
    }

    /// Whether the tuner has yet to choose this value.
    fn is_undecided(&self, key: &Key) -> bool {
        self.awaits_tuning() && self.is_no_factor(key)
    }

    /// The value to group by. A setting without a label goes by its algorithm.
    pub fn level(&self, key: &Key) -> Option<Value> {
        match self.grouping(key) {
            Grouping::As(level) => Some(level.clone()),
            Grouping::NoFactor | Grouping::Hidden => None,
            Grouping::ByValue if key.role == Role::Label => {
                self.get(key).or_else(|| self.get(&key::ALGORITHM))
            }
            Grouping::ByValue => self.get(key),
        }
    }

    pub fn grouping(&self, key: &Key) -> &Grouping {
        let special = self.groupings.iter().find(|(other, _)| other == key);
        special.map_or(&Grouping::ByValue, |(_, grouping)| grouping)
    }

    pub fn is_no_factor(&self, key: &Key) -> bool {
        *self.grouping(key) == Grouping::NoFactor
    }

    /// The cells of these setting columns.
    pub fn cells<'a>(&'a self, keys: &'a [Key]) -> impl Iterator<Item = String> + 'a {
        keys.iter().map(|key| self.get(key).map(|value| value.to_string()).unwrap_or_default())
    }

    /// What `text` would mean as this entry's value for `key`.
    pub fn read(&self, key: &Key, text: &str) -> Result<Option<Value>, String> {
        match (key.role, self.setting.algorithm.parameter(key)) {
            (Role::Algorithm, _) if !self.is_foreign() => {
                let name = self.setting.algorithm.name;
                Ok(names::same(name, text).then(|| Value::Text(name.into())))
            }
            _ if *key == key::N => Setting::parse_n(text).map(|n| Some(Value::Integer(n as i64))),
            (Role::Algorithm | Role::Label | Role::Tuning, _) => {
                Ok(Some(Value::Text(text.trim().to_owned().into())))
            }
            (_, Some(parameter)) => match Formula::read(parameter, text) {
                Some(formula) => Ok(Some(Value::Text(formula.to_string().into()))),
                None => parameter.parse(text),
            },
            (_, None) => Ok(Some(Value::untyped(text.trim()))),
        }
    }

    /// Whether the value is one that nobody chose, and so tells settings apart only by accident.
    pub fn is_incidental(&self, key: &Key) -> bool {
        let is_default_limit = key.name() == MAX_NODES.name
            && !self.has_given_limit
            && self.get(key) == self.setting.default_max_nodes();
        key.role == Role::Provenance || is_default_limit
    }

    /// The values that are not defaults.
    pub fn chosen(&self) -> impl Iterator<Item = (&Key, &Value)> {
        let default = |key: &str| self.setting.algorithm.parameter(key).and_then(|known| known.default());
        self.setting.values().filter(move |(key, value)| {
            !self.is_incidental(key) && !self.is_undecided(key) && default(key).as_ref() != Some(value)
        })
    }

    /// The setting in a few words, for messages.
    pub fn describe(&self) -> String {
        let pairs: String = self.chosen().map(|(key, value)| format!(", {key} = {value}")).collect();
        let import = self.imported.as_ref().and(self.label.as_deref());
        let name = import.unwrap_or(self.setting.algorithm.name);
        names::one_line(&format!("{name}, n = {}{pairs}", self.setting.n))
    }
}

/// The setting columns that these entries need: algorithm, n, parameters, limits and label.
pub fn keys_of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Key> {
    let mut keys: IndexSet<&Key> = IndexSet::from([&key::ALGORITHM, &key::N]);
    for entry in entries {
        keys.extend(entry.setting.stated_values().map(|(key, _)| key));
        if entry.label.is_some() {
            keys.insert(&key::LABEL);
        }
    }
    in_column_order(keys)
}

/// The sort is stable, so parameters stay in the order in which they first appear.
fn in_column_order(keys: IndexSet<&Key>) -> Vec<Key> {
    let mut keys: Vec<Key> = keys.into_iter().cloned().collect();
    keys.arrange_by_key(|key| match key.role {
        Role::Algorithm | Role::Problem | Role::Parameter => 0,
        Role::Limit if key.name() == MAX_NODES.name => 1,
        Role::Limit => 2,
        Role::Protocol => 3,
        Role::Provenance => 4,
        Role::Label | Role::Tuning | Role::Joint => 5,
    });
    keys
}

/// The keys that these entries can be grouped by: their columns, and `tuning` if some are tuned.
pub fn factors_of<'a>(entries: impl IntoIterator<Item = &'a Entry> + Clone) -> Vec<Key> {
    let mut keys = keys_of(entries.clone());
    // The tuner may have switched a parameter off in every cell, whose value still tells the cells apart.
    for (key, grouping) in entries.clone().into_iter().flat_map(|entry| &entry.groupings) {
        if matches!(grouping, Grouping::As(_)) && !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    if entries.into_iter().any(|entry| entry.tuning.is_some()) && !keys.contains(&key::TUNING) {
        keys.push(key::TUNING.clone());
    }
    keys
}
