//! A user's key stays the user's own factor, although a built-in search has since got a parameter of its name.

use indexmap::IndexSet;

use super::{Entry, Grouping};
use crate::search::{Key, Role, user_names};

/// A built-in search would otherwise join that factor with its default, and change the comparisons and figures.
/// It stays a member if the file gives it a value too.
pub fn keep_apart(entries: &mut [Entry]) {
    let keys: IndexSet<Key> = entries.iter().flat_map(users_keys).cloned().collect();
    for key in keys {
        let is_wanted = entries.iter().any(|entry| has_newer_parameter(entry, &key) && is_given(entry, &key));
        if is_wanted {
            continue;
        }
        for entry in entries.iter_mut().filter(|entry| has_newer_parameter(entry, &key)) {
            entry.groupings.push((key.clone(), Grouping::NoFactor));
        }
    }
}

/// An external solver's placeholders, and a plug-in's parameters.
fn users_keys(entry: &Entry) -> impl Iterator<Item = &Key> {
    let algorithm = entry.setting.algorithm;
    let is_users = |key: &&Key| {
        let declared = algorithm.parameters.iter().find(|parameter| parameter.name == key.name());
        key.role == Role::Parameter && declared.is_none_or(|parameter| parameter.is_users)
    };
    entry.setting.values().map(|(key, _)| key).filter(is_users)
}

fn has_newer_parameter(entry: &Entry, key: &Key) -> bool {
    let parameter = entry.setting.algorithm.parameter(key);
    parameter.is_some_and(|parameter| !parameter.is_users && user_names::gives_way_to_plug_in(parameter))
}

fn is_given(entry: &Entry, key: &Key) -> bool {
    *entry.grouping(key) != Grouping::ByValue || entry.setting.stated_values().any(|(other, _)| other == key)
}
