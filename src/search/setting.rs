//! An algorithm, a board size, and every parameter and limit with the defaults filled in.

use std::sync::Arc;
use std::time::Duration;

use super::instances::{self, Instances};
use super::key::TUNING_ID;
use super::{Algorithm, Choice, Key, MAX_NODES, Parameter, Problem, TIMEOUT, Value};
use crate::queens::{Square, parse_squares};
use crate::support::error::Error;
use crate::support::names;
use crate::support::numbers::grouped;
use crate::support::order::Arrange;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub algorithm: &'static Algorithm,
    pub n: usize,
    /// In the order of declaration, then an external solver's own by name. Blank ones are left out.
    /// Copies share them, because each of up to 50,000 settings is the key of several maps.
    values: Arc<Vec<(Key, Value)>>,
}

/// What is wrong with a setting, and which key to blame.
#[derive(Debug)]
pub struct Mistake {
    pub key: String,
    pub message: String,
}

impl Mistake {
    pub fn new(key: &str, message: String) -> Self {
        Self { key: key.to_owned(), message }
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self::BadInput(mistake.message)
    }
}

impl Setting {
    /// Reads and checks a setting. `given` holds the text of `n` and of any parameters.
    pub fn parse(algorithm: &'static Algorithm, given: &[(&str, &str)]) -> Result<Self, Mistake> {
        let setting = Self::unchecked(algorithm, given)?;
        setting.check()?;
        Ok(setting)
    }

    /// Like [`Self::parse`], but leaves the rules that span several keys to [`Self::check`].
    pub fn unchecked(algorithm: &'static Algorithm, given: &[(&str, &str)]) -> Result<Self, Mistake> {
        let text_of = |name: &str| given.iter().rfind(|(key, _)| *key == name).map(|(_, text)| *text);
        let size = text_of("n")
            .ok_or_else(|| Mistake::new("n", "`n` is missing\ngive the board size, such as n = 8".into()))?;
        let n = Self::parse_n(size).map_err(|message| Mistake::new("n", message))?;
        let mut setting = Self { algorithm, n, values: Arc::default() };
        for parameter in algorithm.parameters_and_limits() {
            let value = match text_of(parameter.name) {
                Some(text) => {
                    parameter.parse_at(text, n).map_err(|message| Mistake::new(parameter.name, message))?
                }
                None if parameter.name == MAX_NODES.name => setting.default_max_nodes(),
                None => parameter.default(),
            };
            setting.values_mut().extend(value.map(|value| (parameter.key(), value)));
        }
        // A parameter may depend on a choice that is declared after it, so this waits until all are read.
        for parameter in algorithm.parameters {
            if !setting.uses(parameter) {
                setting.values_mut().retain(|(key, _)| key.name() != parameter.name);
            }
        }
        let declared = setting.values.len();
        let is_declared =
            |key: &str| key == "n" || algorithm.parameters_and_limits().any(|known| known.name == key);
        for &(key, text) in given.iter().filter(|(key, _)| !is_declared(key)) {
            if !algorithm.takes_any_key && key != TUNING_ID.name() {
                let allowed: Vec<&str> = algorithm.settable().map(|known| known.name).collect();
                return Err(Mistake::new(
                    key,
                    names::unknown(&format!("{} parameter", algorithm.name), key, &allowed),
                ));
            }
            setting.values_mut().push((Key::undeclared(key), Value::untyped(text.trim())));
        }
        setting.values_mut()[declared..].arrange_by(|a, b| a.0.cmp(&b.0));
        setting.adopt_instance_keys(given)?;
        setting.values_mut().shrink_to_fit();
        Ok(setting)
    }

    fn values_mut(&mut self) -> &mut Vec<(Key, Value)> {
        Arc::make_mut(&mut self.values)
    }

    /// An external solver declares no keys, because any name may be that of a user's placeholder.
    fn adopt_instance_keys(&mut self, given: &[(&str, &str)]) -> Result<(), Mistake> {
        for &(name, text) in given {
            if let Some(parameter) = instances::parameter(name)
                && self.algorithm.executor.adopts(self, name)
                && let Some(value) =
                    parameter.parse_at(text, self.n).map_err(|message| Mistake::new(name, message))?
            {
                self.set(&parameter.key(), value);
            }
        }
        Ok(())
    }

    pub fn parse_n(text: &str) -> Result<usize, String> {
        const N: Parameter = Parameter::integer("n", 8, 0..=1_000_000_000, "");
        Ok(N.parse(text)?.and_then(|n| n.number()).unwrap_or_default() as usize)
    }

    pub fn check(&self) -> Result<(), Mistake> {
        let Algorithm { name, max_n, check, .. } = self.algorithm;
        if self.n > *max_n {
            let message = format!(
                "n = {} is too large for {name}\nit takes n from 0 to {}",
                grouped(self.n),
                grouped(*max_n)
            );
            return Err(Mistake::new("n", message));
        }
        self.problem().check()?;
        instances::check(self)?;
        super::restarts::check(self)?;
        check(self)
    }

    pub fn problem(&self) -> Problem {
        Problem::of(self)
    }

    pub fn instances(&self) -> Option<Instances> {
        Instances::of(self)
    }

    /// Whether this setting's choices make the parameter matter.
    pub fn uses(&self, parameter: &Parameter) -> bool {
        match parameter.only_with {
            None => true,
            Some((other, [])) => self.get(other).is_some(),
            Some((other, wanted)) => self.text(other).is_some_and(|choice| wanted.contains(&choice)),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.values.iter().map(|(key, value)| (key, value))
    }

    /// The values that a row must state. The others are those that rows without their column have.
    pub fn stated_values(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.values().filter(|(key, value)| {
            let declared = self.algorithm.parameters.iter().find(|known| known.name == key.name());
            let is_implied = |known: &Parameter| known.is_optional && known.default().as_ref() == Some(value);
            !declared.is_some_and(is_implied)
        })
    }

    /// The value of one of nqbench's own parameters. A user's key of the same name may mean anything.
    pub fn built_in(&self, parameter: &Parameter) -> Option<&Value> {
        let value = self.get(parameter.name)?;
        self.algorithm.has_built_in(parameter).then_some(value)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values().find(|(key, _)| key.name() == name).map(|(_, value)| value)
    }

    /// Gives an undeclared key a value.
    pub fn set(&mut self, key: &Key, value: Value) {
        self.values_mut().retain(|(other, _)| other != key);
        let comes_later =
            |other: &Key| self.algorithm.parameter(other).is_none() && other.name() > key.name();
        let place = self.values.iter().position(|(other, _)| comes_later(other));
        let place = place.unwrap_or(self.values.len());
        self.values_mut().insert(place, (key.clone(), value));
    }

    pub fn default_max_nodes(&self) -> Option<Value> {
        let limit = self.algorithm.default_max_nodes.as_ref()?;
        Some(Value::Integer((limit.nodes)(self.n.min(self.algorithm.max_n) as u64) as i64))
    }

    pub fn max_nodes(&self) -> Option<u64> {
        self.optional_integer(&MAX_NODES)
    }

    pub fn timeout(&self) -> Option<Duration> {
        if let Some(&Value::Time(time)) = self.get(TIMEOUT.name) { Some(time) } else { None }
    }

    /// The command that a run starts, if it starts one.
    pub fn command(&self) -> Option<Vec<String>> {
        self.algorithm.executor.command(self)
    }

    pub fn uses_python(&self) -> bool {
        !self.algorithm.executor.plug_in_options(self).is_empty()
    }

    /// Instances differ from run to run, or from file to file, even for a search that draws nothing.
    pub fn is_deterministic(&self) -> bool {
        (self.algorithm.is_deterministic)(self) && self.instances().is_none()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let Some(Value::Text(text)) = self.get(name) { Some(text) } else { None }
    }

    // The typed readers below give a blank parameter its default, so a search can read all of its own.

    fn or_default(&self, parameter: &Parameter) -> Option<Value> {
        self.built_in(parameter).cloned().or_else(|| parameter.default())
    }

    fn built_in_text(&self, parameter: &Parameter) -> Option<&str> {
        if let Some(Value::Text(text)) = self.built_in(parameter) { Some(text) } else { None }
    }

    pub fn integer(&self, parameter: &Parameter) -> u64 {
        self.optional_integer(parameter).expect("declared as an integer with a default")
    }

    pub fn optional_integer(&self, parameter: &Parameter) -> Option<u64> {
        if let Value::Integer(integer) = self.or_default(parameter)? { Some(integer as u64) } else { None }
    }

    pub fn real(&self, parameter: &Parameter) -> f64 {
        self.or_default(parameter).and_then(|value| value.number()).expect("declared as a number")
    }

    pub fn flag(&self, parameter: &Parameter) -> bool {
        self.or_default(parameter) == Some(Value::Flag(true))
    }

    pub fn choice<C: Choice>(&self, parameter: &Parameter) -> C {
        let chosen = self.built_in_text(parameter);
        C::ALL[C::SPELLINGS.iter().position(|spellings| Some(spellings[0]) == chosen).unwrap_or(0)]
    }

    pub fn squares(&self, parameter: &Parameter) -> Vec<Square> {
        parse_squares(self.built_in_text(parameter).unwrap_or_default())
            .expect("squares are checked when read")
    }
}
