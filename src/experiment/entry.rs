//! A setting as an experiment asks for it.

use indexmap::IndexSet;

use super::Published;
use crate::external::FINGERPRINT;
use crate::search::{MAX_NODES, Setting, TIMEOUT, Value};
use crate::support::names;

#[derive(Clone, Debug)]
pub struct Entry {
    pub setting: Setting,
    pub label: Option<String>,
    pub repetitions: u32,
    pub trace: bool,
    /// Whether the other settings are held against this one.
    pub is_baseline: bool,
    pub published: Option<Published>,
}

impl Entry {
    pub fn new(setting: Setting) -> Self {
        Self { setting, label: None, repetitions: 1, trace: false, is_baseline: false, published: None }
    }

    /// The value in one of the setting columns.
    pub fn get(&self, key: &str) -> Option<Value> {
        match key {
            "algorithm" => Some(Value::Text(self.setting.algorithm.name.into())),
            "n" => Some(Value::Integer(self.setting.n as i64)),
            "label" => self.label.clone().map(|label| Value::Text(label.into())),
            _ => self.setting.get(key).cloned(),
        }
    }

    /// The value to group by. A setting without a label goes by its algorithm.
    pub fn level(&self, key: &str) -> Option<Value> {
        self.get(key).or_else(|| if key == "label" { self.get("algorithm") } else { None })
    }

    /// The cells of these setting columns.
    pub fn cells<'a>(&'a self, keys: &'a [String]) -> impl Iterator<Item = String> + 'a {
        keys.iter().map(|key| self.get(key).map(|value| value.to_string()).unwrap_or_default())
    }

    /// What `text` would mean as this entry's value for `key`.
    pub fn read(&self, key: &str, text: &str) -> Result<Option<Value>, String> {
        match (key, self.setting.algorithm.parameter(key)) {
            ("algorithm", _) => {
                let name = self.setting.algorithm.name;
                Ok(names::same(name, text).then(|| Value::Text(name.into())))
            }
            ("n", _) => Setting::parse_n(text).map(|n| Some(Value::Integer(n as i64))),
            ("label", _) => Ok(Some(Value::Text(text.trim().to_owned().into()))),
            (_, Some(parameter)) => parameter.parse(text),
            (_, None) => Ok(Some(Value::untyped(text.trim()))),
        }
    }

    /// Whether the value is one that nobody chose, and so tells settings apart only by accident.
    pub fn is_incidental(&self, key: &str) -> bool {
        key == FINGERPRINT || (key == MAX_NODES.name && self.get(key) == self.setting.default_max_nodes())
    }

    /// The values that are not defaults.
    pub fn chosen(&self) -> impl Iterator<Item = (&str, &Value)> {
        let default = |key: &str| self.setting.algorithm.parameter(key).and_then(|known| known.default());
        self.setting
            .values()
            .filter(move |(key, value)| !self.is_incidental(key) && default(key).as_ref() != Some(value))
    }

    /// The setting in a few words, for messages.
    pub fn describe(&self) -> String {
        let pairs: String = self.chosen().map(|(key, value)| format!(", {key} = {value}")).collect();
        names::one_line(&format!("{}, n = {}{pairs}", self.setting.algorithm.name, self.setting.n))
    }
}

/// The setting columns that these entries need: algorithm, n, parameters, limits and label.
pub fn keys_of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<String> {
    let mut keys = IndexSet::from(["algorithm", "n"]);
    for entry in entries {
        keys.extend(entry.setting.values().map(|(key, _)| key));
        keys.extend(entry.label.as_ref().map(|_| "label"));
    }
    keys.sort_by_key(|key| {
        [MAX_NODES.name, TIMEOUT.name, FINGERPRINT, "label"].iter().position(|late| late == key)
    });
    keys.into_iter().map(str::to_owned).collect()
}
