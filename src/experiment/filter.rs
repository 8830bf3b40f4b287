//! Picks settings by their values, for `exclude`, `where`, `--where` and published rows.

use std::collections::HashSet;
use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::fields::{Field, Fields};
use super::source::Diagnostic;
use super::values::values;
use super::{Entry, Experiment, Grouping, factors_of, keys_of, limits};
use crate::search::Value;
use crate::search::instances::INSTANCE;
use crate::search::key::{self, Key, Role, SETTING};
use crate::support::names;

/// Matches an entry that has, for every key, one of the key's values.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    wanted: IndexMap<Key, HashSet<Value>>,
}

impl Filter {
    /// Allows `text` for `key`, as each of the `readers` would read it. One of them must be able to.
    pub fn allow<'a>(
        &mut self,
        key: &Key,
        text: &str,
        readers: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<(), String> {
        let mut algorithms = HashSet::new();
        let mut readers: Vec<&Entry> =
            readers.into_iter().filter(|entry| algorithms.insert(entry.setting.algorithm)).collect();
        // An algorithm without the parameter would take any text, and hide a typing mistake.
        let knows =
            |entry: &&Entry| entry.setting.algorithm.parameter(key).is_some() || entry.get(key).is_some();
        if readers.iter().any(knows) {
            readers.retain(knows);
        }
        let readings: Vec<_> = readers.iter().map(|entry| entry.read(key, text)).collect();
        if readings.iter().all(Result::is_err)
            && let Some(Err(refusal)) = readings.first()
        {
            return Err(refusal.clone());
        }
        self.wanted.entry(key.clone()).or_default().extend(readings.into_iter().flatten().flatten());
        Ok(())
    }

    /// Allows a value that some entry has, and says what there is if none does.
    pub fn allow_existing(&mut self, key: &str, text: &str, entries: &[Entry]) -> Result<(), String> {
        let key = &existing_key(key, entries, None)?;
        let holders = || entries.iter().filter(|entry| entry.level(key).is_some());
        let mut alone = Self::default();
        alone.allow(key, text, holders())?;
        if !holders().any(|entry| alone.matches(entry)) {
            let present: IndexSet<String> =
                holders().filter_map(|entry| entry.level(key)).map(|value| value.to_string()).collect();
            return Err(names::unknown(key, text, &present.into_iter().take(50).collect::<Vec<_>>()));
        }
        self.allow(key, text, holders())
    }

    pub fn matches(&self, entry: &Entry) -> bool {
        self.wanted.iter().all(|(key, values)| has_one_of(entry, key, values))
    }

    /// The part that is up to a cell's tuner. `None` if the cell's own values do not match.
    pub fn left_open_by(&self, cell: &Entry) -> Option<Self> {
        let mut open = self.clone();
        open.wanted.retain(|key, _| cell.is_no_factor(key));
        let mut settled = self.wanted.iter().filter(|(key, _)| !open.constrains(key));
        (settled.all(|(key, values)| has_one_of(cell, key, values)) && !open.wanted.is_empty())
            .then_some(open)
    }

    pub fn constrains(&self, key: &Key) -> bool {
        self.wanted.contains_key(key)
    }
}

fn has_one_of(entry: &Entry, key: &Key, values: &HashSet<Value>) -> bool {
    let Some(level) = entry.level(key) else { return false };
    // A file would stand for its whole set, so only the pattern is a value.
    if entry.file.is_some() && *key == INSTANCE.key() {
        return values.contains(&level);
    }
    // A formula's setting answers both to the formula and to the number that it gives.
    values.contains(&level) || entry.get(key).is_some_and(|value| values.contains(&value))
}

/// This text goes into a cell's id, so it must stay as it is. The order in the file does not change it.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut conditions = std::collections::BTreeSet::new();
        for (key, values) in &self.wanted {
            conditions.extend(values.iter().map(|value| format!("{key} = {value}")));
        }
        f.write_str(&names::joined(conditions, ", "))
    }
}

/// The setting column that `typed` names, or the `other` key that it may name.
fn existing_key(typed: &str, entries: &[Entry], other: Option<&Key>) -> Result<Key, String> {
    let mut keys = factors_of(entries);
    if !keys.contains(&key::LABEL) {
        keys.push(key::LABEL.clone());
    }
    keys.extend(other.cloned());
    let key = names::find(&keys, typed).ok_or_else(|| names::unknown("parameter", typed, &keys))?;
    let is_hidden = entries.iter().any(|entry| entry.is_no_factor(key));
    if is_hidden && entries.iter().all(|entry| entry.level(key).is_none()) {
        return Err(format!(
            "`{key}` is tuned or ignored, so its value belongs to its cell and is no factor\nname a key of the grid itself; tuning.csv has the values that were chosen"
        ));
    }
    Ok(key.clone())
}

/// Takes a key's value to belong to each setting, as a tuned one does, so that it is no factor.
pub fn ignore(typed: &str, experiment: &mut Experiment) -> Result<(), String> {
    let keys = keys_of(experiment.all_entries());
    let parameters: Vec<&Key> =
        keys.iter().filter(|key| matches!(key.role, Role::Parameter | Role::Limit)).collect();
    let key = names::find(&parameters, typed);
    let key = *key.ok_or_else(|| names::unknown("parameter or limit", typed, &parameters))?;
    for entry in experiment.entries.iter_mut().chain(&mut experiment.imported) {
        entry.groupings.insert(0, (key.clone(), Grouping::NoFactor));
    }
    Ok(())
}

/// One factor from one or more names. Its levels are the combinations of theirs.
pub fn joint_factor(typed: &[impl AsRef<str>], entries: &[Entry]) -> Result<Key, String> {
    let parts: IndexSet<Key> = typed
        .iter()
        .map(|name| existing_key(name.as_ref(), entries, Some(&SETTING)))
        .collect::<Result<_, _>>()?;
    if parts.is_empty() {
        return Err("the list of factors is empty\nname one, or remove the key".to_owned());
    }
    if parts.len() > 1 && parts.contains(&SETTING) {
        return Err(format!("`{SETTING}` tells all settings apart already\nuse it alone"));
    }
    Ok(Key::joint(Vec::from_iter(parts)))
}

/// A factor is one name, or a list of names that are taken together.
pub fn factor(table: &Fields, key: &str, entries: &[Entry]) -> Result<Option<Key>, Diagnostic> {
    let Some(field) = table.get(key) else { return Ok(None) };
    let names: Vec<String> = field.items().iter().map(Field::text).collect::<Result<_, _>>()?;
    joint_factor(&names, entries).map(Some).map_err(|message| field.blame(message))
}

/// The level that `text` names, as the entries have it.
pub fn level_of(key: &Key, text: &str, entries: &[Entry]) -> Result<Value, String> {
    let mut filter = Filter::default();
    filter.allow_existing(key, text, entries)?;
    let holder = entries.iter().find(|entry| filter.matches(entry));
    Ok(holder.and_then(|entry| entry.level(key)).expect("some entry has that level"))
}

/// The table's `where`.
pub fn filter_of(table: &Fields, entries: &[Entry]) -> Result<Filter, Diagnostic> {
    table.get("where").map_or(Ok(Filter::default()), |field| conditions(field, entries))
}

/// A table of the values that settings must have.
pub fn conditions(field: &Field, entries: &[Entry]) -> Result<Filter, Diagnostic> {
    let mut filter = Filter::default();
    for condition in &field.table()?.all {
        let wanted = values(condition)?;
        if wanted.len() > limits::WHERE_VALUES {
            return Err(condition.blame(format!(
                "`where` may list at most {} values for a key\nlist fewer",
                limits::WHERE_VALUES
            )));
        }
        for value in wanted {
            value.read(|text| filter.allow_existing(condition.key, text, entries))?;
        }
    }
    if !entries.iter().any(|entry| filter.matches(entry)) {
        return Err(field.blame("no setting has all these values\nremove one of them"));
    }
    Ok(filter)
}
