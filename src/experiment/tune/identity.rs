//! What tells tunings apart: the id that their rows and winners are stored under, and their names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use sha2::{Digest, Sha256};

use super::{Cell, TUNED, Tuning, Way};
use crate::experiment::{Entry, Filter, Grouping};
use crate::search::key::TUNING_ID;
use crate::search::{Choice, Key, Measure, Mistake, Parameter, Role, Setting, Value};

impl Cell {
    /// The entry that holds the cell's place until it is tuned. `table` is where its `tune` table starts in the file,
    /// and `formulas` are the grid's.
    pub(in crate::experiment) fn into_entry(
        mut self,
        table: usize,
        tunings: u32,
        formulas: Vec<(Key, Grouping)>,
        exclusions: &[&Filter],
    ) -> Result<Entry, Mistake> {
        let mut entry = Entry::new(self.start()?.1);
        entry.groupings = [formulas, self.groupings()].concat();
        self.exclusions = exclusions.iter().filter_map(|filter| filter.left_open_by(&entry)).collect();
        entry.setting = self.start()?.1;

        let id = hash_of(&self.description(&entry.setting, usize::MAX));
        let first_id = hash_of(&self.description(&entry.setting, 1));
        let way = (table, self.runs, self.given.iter().map(|(key, _)| key.clone()).collect());
        let tuning = Tuning {
            cell: Arc::new(self),
            count: tunings,
            place: 0,
            way,
            former_id: (tunings == 1 && first_id != id).then_some(first_id),
            id,
            level: TUNED,
            solver: None,
            winner: None,
        };
        entry.tuning = Some(Box::new(tuning));
        entry.change_id(|tuning| tuning.id.clone());
        Ok(entry)
    }

    /// How many links of "matters only with" lead from a parameter to a tuned one, if any do.
    fn distance(&self, name: &str) -> Option<usize> {
        if self.tunes(name) {
            return Some(0);
        }
        let (other, _) = self.algorithm.parameter(name)?.only_with?;
        Some(self.distance(other)? + 1)
    }

    /// The parameters that the tuner may switch on or off, with how far they are from a tuned one.
    fn dependents(&self) -> impl Iterator<Item = (&'static Parameter, usize)> {
        let with_distance = |parameter: &'static Parameter| Some((parameter, self.distance(parameter.name)?));
        self.algorithm.parameters.iter().filter_map(with_distance).filter(|(_, distance)| *distance > 0)
    }

    /// A dependent parameter has a level only if the grid gives it one.
    fn level_of(&self, parameter: &Parameter, distance: usize) -> Option<Value> {
        match parameter.role {
            // A new revision of an operator that the tuner may choose calls for a new tuning.
            Role::Provenance if self.can_use(parameter) => parameter.default(),
            _ if distance > 1 && !self.can_use(parameter) => None,
            _ => self.given_value(parameter),
        }
    }

    /// The levels of the keys whose values are up to the tuner.
    fn groupings(&self) -> Vec<(Key, Grouping)> {
        let tuned = self.dimensions.iter().map(|dimension| (dimension.key.clone(), Grouping::NoFactor));
        let dependents = self.dependents().map(|(parameter, distance)| {
            (parameter.key(), self.level_of(parameter, distance).map_or(Grouping::NoFactor, Grouping::As))
        });
        tuned.chain(dependents).collect()
    }

    /// All that decides what the tuner does. Ids are stored, so a cell's lines and their order must never change.
    /// It has the dependent parameters that are at most `furthest` links from a tuned one.
    fn description(&self, start: &Setting, furthest: usize) -> String {
        let mut lines = vec![self.algorithm.name.to_owned(), self.n.to_string()];
        for (key, value) in start.stated_values() {
            if self.distance(key).is_none_or(|distance| distance > 1) {
                lines.push(format!("{key} = {value}"));
            }
        }
        for (parameter, distance) in self.dependents().filter(|(_, distance)| *distance <= furthest) {
            let Some(level) = self.level_of(parameter, distance) else { continue };
            let is_implied =
                start.get(parameter.name).is_some() || parameter.default().as_ref() == Some(&level);
            if distance == 1 || !is_implied {
                lines.push(format!("{} = {level}", parameter.name));
            }
        }
        lines.extend(self.dimensions.iter().map(|dimension| format!("{}: {dimension}", dimension.key)));
        let mut exclusions: Vec<String> =
            self.exclusions.iter().map(|filter| format!("not {filter}")).collect();
        exclusions.sort_unstable();
        lines.extend(exclusions);
        lines.push(self.runs.to_string());
        lines.join("\n")
    }
}

pub(super) fn hash_of(description: &str) -> String {
    // The letter keeps a spreadsheet from reading the digits as a number.
    format!("t{:.12x}", Sha256::digest(description))
}

impl Entry {
    fn change_id(&mut self, new_id: impl FnOnce(&mut Tuning) -> String) {
        let Some(tuning) = &mut self.tuning else { return };
        tuning.id = new_id(tuning);
        self.setting.set(&TUNING_ID, Value::Text(tuning.id.clone().into()));
    }
}

/// Makes the tuner go by a measure. That is another tuning, so each cell gets another id.
pub fn aim_at(measure: Measure, entries: &mut [Entry]) {
    // The usual cost is in nodes already.
    if measure == Measure::NODES {
        return;
    }
    for entry in entries {
        entry.change_id(|tuning| {
            Arc::make_mut(&mut tuning.cell).objective = Some(measure);
            tuning.former_id = None;
            let Measure { name, better, over, .. } = measure;
            hash_of(&format!("{} {name} {} {}", tuning.id, better.name(), over.name()))
        });
    }
}

/// Gives each tuning of a cell an entry of its own. An id does not depend on how many there are, so more can be added.
pub fn repeat_tunings(cells: Vec<Entry>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for cell in cells {
        let later = |place: u32| {
            let mut entry = cell.clone();
            entry.change_id(|tuning| {
                tuning.place = place;
                hash_of(&format!("{} {place}", tuning.id))
            });
            entry
        };
        let later: Vec<Entry> = (1..cell.tunings()).map(later).collect();
        entries.push(cell);
        entries.extend(later);
    }
    entries
}

/// Where cells may differ only in how they are tuned, this numbers the ways, so that comparisons can tell them apart.
pub fn number_rival_tunings(entries: &mut [Entry]) {
    let tuned = || entries.iter().filter_map(|entry| Some((entry, entry.tuning.as_deref()?)));
    // A key that one cell leaves to the tuner cannot tell that cell from another.
    let mut open: HashSet<(&str, &Key)> = HashSet::new();
    for (entry, _) in tuned() {
        let keys = entry.groupings.iter().map(|(key, _)| key).filter(|key| entry.is_no_factor(key));
        open.extend(keys.map(|key| (entry.setting.algorithm.name, key)));
    }
    let mut appearances: IndexMap<&Way, IndexSet<String>> = IndexMap::new();
    for (entry, tuning) in tuned() {
        let algorithm = entry.setting.algorithm.name;
        let mut keys: IndexSet<&Key> = entry.setting.values().map(|(key, _)| key).collect();
        keys.extend(entry.groupings.iter().map(|(key, _)| key));
        let levels = |is_factor: &dyn Fn(&Key) -> bool| {
            let factors = keys.iter().filter(|&&key| *key != TUNING_ID && is_factor(key));
            let mut levels: Vec<String> =
                factors.filter_map(|key| Some(format!("{key} = {}", entry.level(key)?))).collect();
            levels.sort_unstable();
            format!("{algorithm} {} {levels:?}", entry.setting.n)
        };
        // Rivals have the very same values, or the same label and nothing else that is sure to tell them apart.
        let under_label = format!("{:?} {}", entry.label, levels(&|key| !open.contains(&(algorithm, key))));
        appearances.entry(&tuning.way).or_default().extend([levels(&|_| true), under_label]);
    }

    // Each way takes the lowest number that none of its cells has seen yet.
    let mut taken: HashSet<(&String, u32)> = HashSet::new();
    let mut numbers: HashMap<Way, u32> = HashMap::new();
    for (&way, cells) in &appearances {
        let is_free = |&number: &u32| cells.iter().all(|cell| !taken.contains(&(cell, number)));
        let number = (1..).find(is_free).expect("some number is free");
        taken.extend(cells.iter().map(|cell| (cell, number)));
        numbers.insert(way.clone(), number);
    }
    if numbers.values().any(|&number| number > 1) {
        for tuning in entries.iter_mut().filter_map(|entry| entry.tuning.as_mut()) {
            tuning.level = Value::Text(format!("tuning {}", numbers[&tuning.way]).into());
        }
    }
}
