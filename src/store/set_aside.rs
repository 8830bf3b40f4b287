//! Files of rows that are kept but not used: spare ones, and those of another revision.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::contents::{Contents, Identity, identity};
use super::results::SetAside;
use super::writer::{self, Columns};
use crate::search::Counter;
use crate::search::user_names;
use crate::support::error::Result;
use crate::support::files::{self, Draft};

/// The groups that go into one file, with the columns that they need.
#[derive(Default)]
struct Part<'a> {
    groups: Vec<&'a SetAside>,
    settings: IndexSet<&'a str>,
    own: IndexSet<&'a str>,
    counters: IndexSet<Counter>,
    has_trace: bool,
}

impl<'a> Part<'a> {
    fn of(group: &'a SetAside) -> Self {
        let mut part = Self {
            groups: vec![group],
            settings: group.cells.keys().map(String::as_str).collect(),
            ..Self::default()
        };
        for row in group.rows.iter() {
            part.own.extend(row.own_cells().map(|(column, _)| column));
            part.counters.extend(Counter::optional().filter(|&counter| row.counts[counter].is_some()));
            part.has_trace |= !row.trace.is_empty();
        }
        part
    }

    /// Whether a name is the user's column in one part, and a setting column in the other.
    fn clashes_with(&self, other: &Self) -> bool {
        !self.own.is_disjoint(&other.settings) || !self.settings.is_disjoint(&other.own)
    }

    fn join(&mut self, other: Self) {
        self.groups.extend(other.groups);
        self.settings.extend(other.settings);
        self.own.extend(other.own);
        self.counters.extend(other.counters);
        self.has_trace |= other.has_trace;
    }

    fn draft(&self, path: &Path) -> Result<(Draft, Contents)> {
        let with_name = |&counter: &Counter| (counter, user_names::prefixed(counter.name()));
        let columns = Columns {
            packs_numbers: false,
            settings: self.settings.iter().map(ToString::to_string).collect(),
            has_trace: self.has_trace,
            counters: self.counters.iter().map(with_name).collect(),
            own: self.own.iter().map(ToString::to_string).collect(),
        };
        // A setting's rows may have come from several files. They stand together, under its first label.
        let mut by_setting: IndexMap<Identity, Vec<&SetAside>> = IndexMap::new();
        for group in &self.groups {
            by_setting.entry(identity(&group.cells)).or_default().push(group);
        }
        let settings = by_setting.into_values().map(|groups| {
            let cell = |column: &String| groups[0].cells.get(column).cloned().unwrap_or_default();
            let cells = columns.settings.iter().map(cell).collect();
            (cells, groups.into_iter().flat_map(|group| group.rows.iter()))
        });
        writer::draft(path, &columns, settings)
    }
}

/// Drafts `STEM.csv` in the folder, and further files only where column names clash.
pub fn draft(folder: &Path, stem: &str, groups: &[SetAside]) -> Result<Vec<(Draft, Contents)>> {
    let mut parts: Vec<Part> = Vec::new();
    for part in groups.iter().map(Part::of) {
        match parts.iter_mut().find(|other| !other.clashes_with(&part)) {
            Some(other) => other.join(part),
            None => parts.push(part),
        }
    }
    let mut drafts = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        files::create_folder(folder)?;
        let name = if index == 0 { format!("{stem}.csv") } else { format!("{stem}-{}.csv", index + 1) };
        drafts.push(part.draft(&folder.join(name))?);
    }
    Ok(drafts)
}
