//! A grid's `record`: what to keep from inside its runs.

use indexmap::IndexSet;

use super::keys::{GridKeys, RECORD, RECORD_RUNS};
use super::limits;
use super::source::Diagnostic;
use super::values::values;
use crate::external::usage;
use crate::search::{Algorithm, Counter, Series};
use crate::support::names;

#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub series: Vec<Series>,
    pub counters: Vec<Counter>,
    /// The series are kept for this many of the first repetitions.
    pub runs: u32,
}

impl Recording {
    /// What one algorithm offers of the names. Each name must be offered by some algorithm of the grid.
    pub fn read(algorithm: &Algorithm, grid: &GridKeys) -> Result<Self, Diagnostic> {
        let mut recording = Self::default();
        let Some(field) = grid.control(RECORD) else {
            let refusal = "this grid records nothing\nname a series in `record`, or remove the key";
            return grid.control(RECORD_RUNS).map_or(Ok(recording), |field| Err(field.blame_key(refusal)));
        };
        let mut offered: IndexSet<&str> =
            grid.algorithms.iter().flat_map(|other| other.series).map(|series| series.name).collect();
        offered.extend(grid.algorithms.iter().flat_map(|other| other.counters).map(|counter| counter.name()));
        if grid.algorithms.iter().any(|other| other.takes_any_key) {
            offered.extend(usage::OFFERED.map(|(name, _)| name));
        }
        if offered.is_empty() {
            return Err(field.blame_key("this grid's algorithms have nothing to record\nremove the key; `nqbench algorithms NAME` says what each one offers"));
        }
        for written in values(field)? {
            let Some(&name) = offered.iter().find(|name| names::same(name, &written.text)) else {
                let mut problem =
                    names::unknown("series or measure", &written.text, &Vec::from_iter(offered));
                if usage::OFFERED.iter().any(|(name, _)| names::same(name, &written.text)) {
                    problem += "\nonly an external solver has a process of its own, whose memory and CPU time can be recorded";
                }
                return Err(written.blame(problem));
            };
            add_new(
                &mut recording.counters,
                algorithm.counters.iter().filter(|counter| counter.name() == name),
            );
            add_new(&mut recording.series, algorithm.series.iter().filter(|series| series.name == name));
        }
        let runs =
            grid.control(RECORD_RUNS).map(|field| field.integer(1..=limits::RUNS as i64)).transpose()?;
        recording.runs = runs.unwrap_or(limits::RUNS) as u32;
        Ok(recording)
    }

    /// Adds a series that a figure needs. It is kept for as many runs as the others, or else for the first thousand.
    pub fn add_unasked(&mut self, series: Series) {
        const USUAL_RUNS: u32 = 1000;
        if self.series.is_empty() {
            self.runs = USUAL_RUNS;
        }
        add_new(&mut self.series, [&series]);
    }

    /// Takes in what another grid asks of the same setting.
    pub fn join(&mut self, other: &Self) {
        add_new(&mut self.series, &other.series);
        add_new(&mut self.counters, &other.counters);
        self.runs = self.runs.max(other.runs);
    }

    pub fn has(&self, name: &str) -> bool {
        self.series.iter().any(|series| series.name == name)
    }
}

fn add_new<'a, T: Copy + PartialEq + 'a>(list: &mut Vec<T>, items: impl IntoIterator<Item = &'a T>) {
    for item in items {
        if !list.contains(item) {
            list.push(*item);
        }
    }
}
