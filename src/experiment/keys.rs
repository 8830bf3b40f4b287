//! Whose each key of a grid is: nqbench's, an algorithm's or an external solver's.

use indexmap::IndexSet;

use super::fields::{Field, Fields};
use super::source::Diagnostic;
use super::values::{scalar, scalars};
pub use crate::external::options::RECORD;
use crate::external::options::{DEPENDS, STDIN};
use crate::external::{self, COMMAND};
use crate::search::instances::{self, INSTANCE};
use crate::search::{Algorithm, Parameter, user_names};
use crate::support::names;

pub const BASELINE: &str = "baseline";
pub const TUNE: &str = "tune";
pub const TUNE_RUNS: &str = "tune_runs";
pub const TUNINGS: &str = "tunings";
pub const RECORD_RUNS: &str = "record_runs";

/// The keys that say how a grid is built.
pub const STRUCTURE: [&str; 6] = ["algorithm", "repetitions", "label", "trace", "cases", "exclude"];
/// The keys that say what to do with its settings.
pub const CONTROLS: [&str; 6] = [BASELINE, TUNE, TUNE_RUNS, TUNINGS, RECORD, RECORD_RUNS];

/// One case of a grid.
pub struct GridKeys<'a> {
    pub fields: Fields<'a>,
    pub algorithms: IndexSet<&'static Algorithm>,
    /// The names that its command uses.
    pub placeholders: Vec<String>,
}

impl<'a> GridKeys<'a> {
    pub fn new(fields: Fields<'a>, algorithms: IndexSet<&'static Algorithm>) -> Result<Self, Diagnostic> {
        let arguments = fields.get(COMMAND.name).map_or(Ok(Vec::new()), scalars)?;
        Ok(Self { placeholders: external::placeholders(&arguments), fields, algorithms })
    }

    pub fn is_placeholder(&self, key: &str) -> bool {
        self.placeholders.iter().any(|name| names::same(name, key))
    }

    /// One of the [`CONTROLS`], unless a solver or a plug-in has taken its name.
    pub fn control(&self, key: &str) -> Option<&Field<'a>> {
        let is_declared = self.algorithms.iter().any(|algorithm| algorithm.parameter(key).is_some());
        let may_be_solvers = key == TUNINGS
            && self.fields.get(TUNE).is_none()
            && self.algorithms.iter().any(|algorithm| algorithm.takes_any_key);
        if is_declared || may_be_solvers || self.is_placeholder(key) { None } else { self.fields.get(key) }
    }

    /// Whether a field gives values to the product.
    pub fn is_axis(&self, field: &Field) -> bool {
        let is_control = CONTROLS.iter().any(|key| field.is(key) && self.control(key).is_some());
        !is_control && !STRUCTURE.iter().any(|key| field.is(key))
    }

    /// The algorithm's parameter that a key of the grid sets.
    pub fn parameter(&self, algorithm: &Algorithm, key: &str) -> Option<&'static Parameter> {
        let parameter = self.tunable(algorithm, key)?;
        if !parameter.is_users && instances::parameter(key).is_some() {
            return self.instance_key(key);
        }
        let is_solvers = user_names::gives_way_to_placeholder(parameter) && self.is_placeholder(key);
        (!is_solvers).then_some(parameter)
    }

    /// One of the keys of instances, unless a solver or a plug-in has taken its name.
    pub fn instance_key(&self, key: &str) -> Option<&'static Parameter> {
        let parameter = instances::parameter(key)?;
        let is_plug_ins =
            self.algorithms.iter().filter_map(|other| other.parameter(key)).any(|own| own.is_users);
        let texts =
            [STDIN, DEPENDS].iter().filter_map(|option| self.fields.get(option)).flat_map(Field::items);
        let elsewhere = external::placeholders(&Vec::from_iter(texts.filter_map(|text| scalar(&text).ok())));
        let is_placeholder = self.is_placeholder(key) || elsewhere.iter().any(|name| name == parameter.name);
        // Only instance files can do without `n`, so {instance} then stands for ours.
        let is_solvers =
            is_placeholder && (parameter.name != INSTANCE.name || self.fields.get("n").is_some());
        (!is_plug_ins && !is_solvers).then_some(parameter)
    }

    /// The field that names the grid's instance files.
    pub fn files(&self) -> Option<&Field<'a>> {
        self.instance_key(INSTANCE.name).and(self.fields.get(INSTANCE.name))
    }

    /// The algorithm's parameter that a key of the grid's `tune` table stands for.
    pub fn tunable(&self, algorithm: &Algorithm, key: &str) -> Option<&'static Parameter> {
        let parameter = algorithm.parameter(key)?;
        let mut namesakes = self.algorithms.iter().filter_map(|other| other.parameter(key));
        let is_plug_ins =
            user_names::gives_way_to_plug_in(parameter) && namesakes.any(|other| other.is_users);
        (!is_plug_ins).then_some(parameter)
    }

    /// Whether a key is no parameter of any of the grid's algorithms.
    pub fn is_undeclared(&self, key: &str) -> bool {
        self.algorithms.iter().all(|algorithm| self.parameter(algorithm, key).is_none())
    }
}
