//! `series.csv`: the recorded series, one point on each line.
//!
//! Every series can be made again by replaying its run. So a file that is not as nqbench left it is made anew.

use std::collections::BTreeMap;
use std::io::Write;

use foldhash::HashMap;

use super::contents::{Identity, cells_of, identity};
use super::{Folders, writer};
use crate::experiment::{Entry, Experiment, Seeds};
use crate::rows::columns;
use crate::search::series::Point;
use crate::search::user_names;
use crate::search::{Key, Role};
use crate::support::error::Result;
use crate::support::files::{self, Draft};
use crate::support::sheet;

/// Its first line is the checksum of `series.csv`, and each other line names a run that the clock ended.
const CHECKSUM: &str = ".series-checksum";
const COLUMNS: [&str; 6] = [columns::REPETITION, columns::SEED, "series", "steps", "nodes", "value"];

/// An entry's place in the experiment, the name of a series, and a repetition.
pub type SeriesId = (usize, &'static str, u32);
/// An entry's place, and a repetition.
pub type RunId = (usize, u32);

#[derive(Default)]
pub struct Recorded {
    pub points: HashMap<SeriesId, Vec<Point>>,
    /// The nodes of each recorded run that the clock ended.
    cuts: BTreeMap<RunId, u64>,
    /// Whether the file holds exactly these points, under the columns that the experiment now has.
    pub is_as_stored: bool,
}

/// Each series that the experiment asks for, in the order of the file.
pub fn wanted_series(experiment: &Experiment) -> impl Iterator<Item = SeriesId> {
    experiment.entries.iter().enumerate().flat_map(|(index, entry)| {
        let of_run = move |repetition: u32| {
            entry.recording.series.iter().map(move |series| (index, series.name, repetition))
        };
        entry.own_repetitions().take_while(|&repetition| repetition <= entry.recorded_runs()).flat_map(of_run)
    })
}

fn checksum_of(path: &std::path::Path) -> Option<String> {
    files::sha256(path).map(|hash| format!("{hash:x}"))
}

fn header(keys: &[Key]) -> Vec<String> {
    let mut header: Vec<String> = keys.iter().map(Key::to_string).collect();
    for name in COLUMNS {
        header.push(user_names::our_column(name, &header));
    }
    header
}

impl Recorded {
    pub fn load(experiment: &Experiment, folders: &Folders) -> Self {
        let saved = std::fs::read_to_string(folders.results.join(CHECKSUM)).unwrap_or_default();
        let mut lines = saved.lines();
        if lines.next().is_none_or(|checksum| Some(checksum) != checksum_of(&folders.series()).as_deref()) {
            return Self::default();
        }
        let places: HashMap<String, usize> =
            experiment.entries.iter().map(Entry::describe).zip(0..).collect();
        let read_cut = |line: &str| {
            let (setting, repetition, nodes): (String, u32, u64) = serde_json::from_str(line).ok()?;
            Some(((*places.get(&setting)?, repetition), nodes))
        };
        Self {
            cuts: lines.filter_map(read_cut).collect(),
            ..Self::read(experiment, folders).unwrap_or_default()
        }
    }

    /// `keeps` is given each series' run, and its nodes if the clock ended it.
    pub fn retain(&mut self, keeps: impl Fn(RunId, Option<u64>) -> bool) {
        let before = self.points.len();
        self.points.retain(|&(index, _, repetition), _| {
            keeps((index, repetition), self.cuts.get(&(index, repetition)).copied())
        });
        self.cuts.retain(|&run, &mut nodes| keeps(run, Some(nodes)));
        self.is_as_stored &= self.points.len() == before;
    }

    pub fn add(
        &mut self,
        (index, repetition): RunId,
        name: &'static str,
        points: Vec<Point>,
        cut: Option<u64>,
    ) {
        if !points.is_empty() {
            self.points.insert((index, name, repetition), points);
            self.cuts.extend(cut.map(|nodes| ((index, repetition), nodes)));
            self.is_as_stored = false;
        }
    }

    fn read(experiment: &Experiment, folders: &Folders) -> Option<Self> {
        let mut reader = csv::Reader::from_path(folders.series()).ok()?;
        let names: Vec<String> = reader.headers().ok()?.iter().map(str::to_owned).collect();
        let setting_columns = names.len().checked_sub(COLUMNS.len())?;
        let keys = experiment.keys();
        let identities = experiment.entries.iter().map(|entry| identity(&cells_of(entry)));
        let places: HashMap<Identity, usize> = identities.zip(0..).collect();
        let label_column = keys.iter().position(|key| key.role == Role::Label);
        let seeds = Seeds::new(experiment.seed);
        let mut recorded = Self { is_as_stored: names == header(&keys), ..Self::default() };
        let mut line = csv::StringRecord::new();
        // The lines of a setting follow each other, so it is looked up only when its cells change.
        let mut setting_cells: Vec<String> = Vec::new();
        let mut entry_index: Option<usize> = None;
        while reader.read_record(&mut line).ok()? {
            if !line.iter().take(setting_columns).eq(&setting_cells) {
                setting_cells = line.iter().take(setting_columns).map(str::to_owned).collect();
                entry_index = places.get(&identity(names.iter().zip(&setting_cells))).copied();
                let label = entry_index
                    .and_then(|index| experiment.entries[index].label.as_deref())
                    .unwrap_or_default();
                recorded.is_as_stored &=
                    label_column.is_none_or(|column| line.get(column) == Some(&sheet::guarded(label)));
            }
            let [repetition, seed, name, steps, nodes, value] =
                std::array::from_fn(|place| &line[setting_columns + place]);
            let repetition: u32 = repetition.parse().ok()?;
            let point =
                Point { steps: steps.parse().ok()?, nodes: nodes.parse().ok()?, value: value.parse().ok()? };
            let id = entry_index.and_then(|index| {
                let entry = &experiment.entries[index];
                let series = entry.recording.series.iter().find(|series| series.name == name)?;
                let is_recorded =
                    (1..=entry.recorded_runs()).contains(&repetition) && entry.has_repetition(repetition);
                let has_right_seed = seed.parse() == Ok(seeds.of(repetition));
                (is_recorded && has_right_seed).then_some((index, series.name, repetition))
            });
            match id {
                Some(id) => recorded.points.entry(id).or_default().push(point),
                None => recorded.is_as_stored = false,
            }
        }
        Some(recorded)
    }

    pub fn save(&self, experiment: &Experiment, folders: &Folders) -> Result<()> {
        let keys = experiment.keys();
        let seeds = Seeds::new(experiment.seed);
        files::remove_drafts(&folders.results, &files::name_of(&folders.series()))?;
        let draft = Draft::write(&folders.series(), |file| {
            file.write_all(&sheet::to_csv([header(&keys)]))?;
            for id @ (index, name, repetition) in wanted_series(experiment) {
                let Some(points) = self.points.get(&id) else { continue };
                let mut start = writer::line_start(experiment.entries[index].cells(&keys).collect());
                write!(start, ",{repetition},{},{name}", seeds.of(repetition))?;
                for Point { steps, nodes, value } in points {
                    file.write_all(&start)?;
                    writeln!(file, ",{steps},{nodes},{value}")?;
                }
            }
            Ok(())
        })?;
        let mut lines = vec![checksum_of(&draft.path).unwrap_or_default()];
        for (&(index, repetition), nodes) in &self.cuts {
            let setting = experiment.entries[index].describe();
            lines.push(serde_json::json!([setting, repetition, nodes]).to_string());
        }
        draft.commit()?;
        files::replace_with(&folders.results.join(CHECKSUM), lines.join("\n"))
    }
}
