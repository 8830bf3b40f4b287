//! A user's key stays the user's own, although a built-in search has since got a parameter of its name.

use indexmap::IndexSet;

use super::product::Product;
use super::tune::read::TuneTable;
use super::{Entry, Grouping};
use crate::search::{Algorithm, Key, Role, user_names};

/// Hides such a parameter, unless the file gives it to that search. Its default would otherwise stand in the
/// user's column, and change the comparisons and figures.
pub fn keep_apart(mut entries: Vec<&mut Entry>, products: Vec<&Product>) {
    let keys: IndexSet<Key> = entries.iter().flat_map(|entry| users_keys(entry)).cloned().collect();
    for key in keys {
        let givers = products.iter().filter(|product| gives(product, &key));
        let given_to: IndexSet<&Algorithm> = givers.map(|product| product.algorithm).collect();
        for entry in &mut entries {
            let algorithm = entry.setting.algorithm;
            if has_newer_parameter(algorithm, &key) && !given_to.contains(algorithm) {
                entry.groupings.push((key.clone(), Grouping::Hidden));
            }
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

fn has_newer_parameter(algorithm: &Algorithm, key: &Key) -> bool {
    let parameter = algorithm.parameter(key);
    parameter.is_some_and(|parameter| !parameter.is_users && user_names::gives_way_to_plug_in(parameter))
}

fn gives(product: &Product, key: &Key) -> bool {
    let is_tuned = product.tune.iter().flat_map(TuneTable::keys).any(|tuned| tuned == key);
    is_tuned || product.axes.iter().any(|axis| axis.name == key.name())
}
