//! What every algorithm is made of: its declaration, its parameters and the state of a run.

mod counter;
mod ending;
mod executor;
mod film;
mod formula;
pub mod generators;
pub mod instances;
pub mod key;
mod measure;
mod name;
mod outcome;
mod parameter;
mod patience;
mod problem;
mod registry;
pub mod restarts;
mod rng;
mod run;
pub mod series;
mod setting;
pub mod user_names;
mod value;

pub use counter::{Counter, Counts};
pub use ending::{Conclusion, Ending, Fault, Halt};
pub use executor::{Executor, PlugIn};
pub use film::{Birth, Detail, Film, Frame, Thumbnail};
pub use formula::Formula;
pub use key::{Key, Role};
pub use measure::{Better, Measure, Over, Source, Unit};
pub use name::{Name, NamePart};
pub use outcome::{Outcome, Status};
pub(crate) use parameter::choices;
pub use parameter::{Choice, Kind, MAX_NODES, Parameter, TIMEOUT};
pub use patience::PATIENCE;
pub use problem::{FIXED, GOAL, Goal, Problem};
pub use registry::Registry;
pub use restarts::{RESTART_AFTER, RESTART_SCHEDULE};
pub use rng::{Odds, Rng};
pub use run::Run;
pub use series::Series;
pub use setting::{Mistake, Setting};
pub use value::Value;

use std::path::Path;

/// All that the rest of nqbench knows of an algorithm.
#[derive(Clone, Copy)]
pub struct Algorithm {
    pub name: &'static str,
    /// One line on what it is.
    pub about: &'static str,
    /// Its exact rules, for the reference page.
    pub method: &'static str,
    /// Raised whenever a seed comes to give another row, so that old rows are never mixed with new.
    pub revision: u32,
    pub max_n: usize,
    pub parameters: &'static [Parameter],
    /// What a grid may `record`.
    pub series: &'static [Series],
    /// The extra measures that it reports.
    pub measures: &'static [Measure],
    /// The counters that it fills only if a grid records them.
    pub counters: &'static [Counter],
    /// What it seeks, if it has no `goal` parameter.
    pub goal: fn(&Setting) -> Goal,
    /// What counts as a node, a step and a backtrack. `None` leaves that column empty.
    pub node: Option<&'static str>,
    pub step: Option<&'static str>,
    pub backtrack: Option<&'static str>,
    /// For a search that could run for ever: `max_nodes` as a formula and as a function of n.
    pub default_max_nodes: Option<DefaultLimit>,
    /// Whether a key that it does not declare is a parameter all the same, and no mistake.
    pub takes_any_key: bool,
    pub executor: &'static dyn Executor,
    /// Whether it can show its steps in the viewer.
    pub shows_frames: bool,
    /// Whether its settings are the baseline of an experiment that has other algorithms too.
    pub is_baseline: bool,
    pub is_deterministic: fn(&Setting) -> bool,
    /// Whether a rare run may cost more than all the others together, which a small sample cannot show.
    pub has_heavy_tail: fn(&Setting) -> bool,
    /// Rules that span several parameters.
    pub check: fn(&Setting) -> Result<(), Mistake>,
    /// What the user should know of a setting that is allowed, but hardly what was meant.
    pub caution: fn(&Setting) -> Option<&'static str>,
    pub build: &'static (dyn Fn(&Setting) -> Box<dyn Search> + Sync),
}

#[derive(Clone, Copy)]
pub struct DefaultLimit {
    pub formula: &'static str,
    pub nodes: fn(u64) -> u64,
}

impl Algorithm {
    /// The fields that most algorithms leave alone.
    pub const BASE: Self = Self {
        name: "",
        about: "",
        method: "",
        revision: 1,
        max_n: 0,
        parameters: &[],
        series: &[],
        measures: &[],
        counters: &[],
        goal: |_| Goal::First,
        node: None,
        step: None,
        backtrack: None,
        default_max_nodes: None,
        takes_any_key: false,
        executor: &executor::BuiltIn,
        shows_frames: true,
        is_baseline: false,
        is_deterministic: |_| false,
        has_heavy_tail: |_| false,
        check: |_| Ok(()),
        caution: |_| None,
        build: &|_| unreachable!("every algorithm sets `build`"),
    };

    /// Its own parameters, then the limits that all algorithms take.
    pub fn parameters_and_limits(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().chain([&MAX_NODES, &TIMEOUT])
    }

    /// Those of them that a user may set. The others record the revisions of a plug-in's parts.
    pub fn settable(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters_and_limits().filter(|parameter| parameter.role != Role::Provenance)
    }

    pub fn may_report_measures(&self) -> bool {
        !self.executor.keeps_the_counts() || !self.measures.is_empty()
    }

    /// Whether it has this very parameter, and not a user's of the same name.
    pub fn has_built_in(&self, parameter: &Parameter) -> bool {
        self.parameters_and_limits().any(|known| known.name == parameter.name && !known.is_users)
    }

    pub fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        use crate::support::names::{is_american_for, same};

        let exact = self.parameters_and_limits().find(|parameter| same(parameter.name, name));
        let mut built_in = self.parameters.iter().filter(|parameter| !parameter.is_users);
        exact.or_else(|| built_in.find(|parameter| is_american_for(parameter.name, name)))
    }
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Algorithm {}

impl std::hash::Hash for Algorithm {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// One setting of an algorithm, ready to run. It may keep buffers between runs, but nothing that
/// changes a result.
pub trait Search: Send {
    fn search(&mut self, run: &mut Run) -> Ending;

    /// Named facts about the last run, for `nqbench solve`.
    fn facts(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Tells a search that starts programs where to start them.
    fn work_in(&mut self, _folder: &Path) {}
}
