//! A plain product of values, and the settings that it adds to an experiment.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::entry::Part;
use super::fields::Field;
use super::instance_files::InstanceFile;
use super::keys::{BASELINE, GridKeys, RECORD, TUNE, TUNE_RUNS, TUNINGS};
use super::record::Recording;
use super::source::Diagnostic;
use super::tune::Dimension;
use super::tune::read::TuneTable;
use super::values::{DECIMAL_COMMA_HINT, Written, scalar};
use super::{Entry, Filter, Grouping, limits};
use crate::search::{Algorithm, Formula, Key, MAX_NODES, Mistake, Setting, Value};
use crate::support::numbers::{counted, grouped};

const MOST_NOTES: usize = 3;

/// One key of a product, with all its values.
pub struct Axis<'a> {
    pub name: String,
    pub field: Field<'a>,
    pub values: Vec<Written>,
}

/// One algorithm in one case of one grid: a plain product.
pub struct Product<'a> {
    pub algorithm: &'static Algorithm,
    pub grid: Rc<GridKeys<'a>>,
    pub axes: Vec<Axis<'a>>,
    pub tune: Option<TuneTable<'a>>,
    pub recording: Recording,
    /// If there are any, each choice of values is a setting for each of them.
    pub files: Rc<[Arc<InstanceFile>]>,
}

#[derive(Default)]
pub struct Entries {
    by_setting: IndexMap<Setting, Entry>,
    totals: Totals,
    pub notes: IndexSet<String>,
}

#[derive(Default)]
pub struct Added {
    pub settings: usize,
    pub tuned: usize,
}

/// What the limits are on.
#[derive(Default)]
struct Totals {
    settings: i64,
    runs: i64,
    tuning_runs: i64,
    tuned_values: i64,
    recorded_series: i64,
}

impl Totals {
    /// A `sign` of −1 takes the entry out again.
    fn count(&mut self, entry: &Entry, sign: i64) {
        self.settings += sign * if entry.file.is_some() { 0 } else { i64::from(entry.tunings()) };
        self.runs += sign * i64::from(entry.repetitions);
        self.recorded_series += sign * i64::from(entry.recorded_runs()) * entry.recording.series.len() as i64;
        if let Some(tuning) = &entry.tuning {
            let cell = &tuning.cell;
            self.tuning_runs += sign * (cell.runs * u64::from(tuning.count) + cell.default_runs()) as i64;
            self.tuned_values +=
                sign * cell.dimensions.iter().map(Dimension::list_length).sum::<usize>() as i64;
        }
    }
}

impl Entries {
    /// A setting that is named twice keeps its first label, and gets all that either grid asks for.
    fn add(&mut self, entry: Entry) {
        let Some(first) = self.by_setting.get_mut(&entry.setting) else {
            self.notes.extend((entry.setting.algorithm.caution)(&entry.setting).map(str::to_owned));
            self.totals.count(&entry, 1);
            self.by_setting.insert(entry.setting.clone(), entry);
            return;
        };
        if self.notes.len() < MOST_NOTES {
            self.notes.extend(coincidences(first, &entry));
        }
        self.totals.count(first, -1);
        first.repetitions = first.repetitions.max(entry.repetitions);
        first.recording.join(&entry.recording);
        if let Some(tuning) = &mut first.tuning {
            tuning.count = tuning.count.max(entry.tunings());
        }
        self.totals.count(first, 1);
        first.trace |= entry.trace;
        first.has_given_limit |= entry.has_given_limit;
        first.label = first.label.take().or(entry.label);
        if first.part != entry.part {
            first.part = Part::Both;
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.by_setting.values_mut()
    }

    pub fn into_vec(self) -> Vec<Entry> {
        self.by_setting.into_values().collect()
    }
}

/// A formula may give the same setting as another value at some n. It can then have only one of the two levels.
fn coincidences(first: &Entry, second: &Entry) -> Vec<String> {
    let mut notes = Vec::new();
    for (key, _) in first.groupings.iter().chain(&second.groupings) {
        if let Some((kept, lost)) =
            first.level(key).zip(second.level(key)).filter(|(kept, lost)| kept != lost)
        {
            notes.push(format!(
                "at n = {}, `{key} = {lost}` is the same setting as `{key} = {kept}`; it runs once and counts as the latter, so ranks over all sizes may leave that size out",
                first.setting.n
            ));
        }
    }
    notes
}

impl Product<'_> {
    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size: u64, axis| size.saturating_mul(axis.values.len() as u64))
    }

    /// One value for each axis. The last axis turns fastest.
    pub fn choice(&self, mut index: usize) -> Vec<&Written> {
        let mut choice = Vec::new();
        for axis in self.axes.iter().rev() {
            choice.push(&axis.values[index % axis.values.len()]);
            index /= axis.values.len();
        }
        choice.reverse();
        choice
    }

    pub fn entry(&self, choice: &[&Written], file: Option<&Arc<InstanceFile>>) -> Result<Entry, Diagnostic> {
        let given: Vec<(&str, &str)> =
            self.axes.iter().zip(choice).map(|(axis, value)| (&*axis.name, &*value.text)).collect();
        let entry = match file {
            Some(file) => Entry::of_file(self.algorithm, &given, file),
            None => Setting::unchecked(self.algorithm, &given).map(Entry::new),
        };
        let mut entry = entry.map_err(|mistake| self.locate(mistake, choice))?;
        entry.groupings.extend(self.formulas(choice, &entry.setting));
        Ok(entry)
    }

    /// Checks an entry as a whole. If it is to be tuned, the entry of its cell takes its place.
    fn checked(
        &self,
        untuned: Entry,
        choice: &[&Written],
        exclusions: &[&Filter],
    ) -> Result<Entry, Diagnostic> {
        let given =
            || self.axes.iter().zip(choice).map(|(axis, value)| (axis.name.clone(), value.text.clone()));
        if let Some(tune) = &self.tune
            && let Some(cell) = tune.cell(&untuned.setting, given().collect())?
        {
            let table_start = tune.table.value.span().start;
            let entry = cell.into_entry(table_start, tune.tunings, untuned.groupings, exclusions);
            let culprit =
                |key: &str| tune.field(key).or(self.grid.fields.get(key).filter(|field| field.is("exclude")));
            return entry.map_err(|mistake| match culprit(&mistake.key) {
                Some(field) => field.blame(mistake.message),
                None => self.locate(mistake, choice),
            });
        }
        untuned.check().map_err(|mistake| self.locate(mistake, choice))?;
        Ok(untuned)
    }

    /// The formulas among these values, for the parameters that the setting uses.
    fn formulas(&self, choice: &[&Written], setting: &Setting) -> Vec<(Key, Grouping)> {
        let formula_of = |(axis, value): (&Axis, &&Written)| {
            let parameter =
                self.algorithm.parameter(&axis.name).or_else(|| self.grid.instance_key(&axis.name));
            let parameter = parameter.filter(|known| setting.uses(known))?;
            let formula = Formula::read(parameter, &value.text)?;
            Some((parameter.key(), Grouping::As(Value::Text(formula.to_string().into()))))
        };
        self.axes.iter().zip(choice).filter_map(formula_of).collect()
    }

    fn locate(&self, Mistake { key, message }: Mistake, choice: &[&Written]) -> Diagnostic {
        let Some((axis, value)) = self.axes.iter().zip(choice).find(|(axis, _)| axis.name == key) else {
            return self.grid.fields.blame(message);
        };
        let follows_zero =
            ["[0,", " 0,"].iter().any(|start| axis.field.source[..value.span.start].ends_with(start));
        value.blame(if follows_zero { format!("{message}\n{DECIMAL_COMMA_HINT}") } else { message })
    }

    /// Adds the product's settings that are not excluded.
    pub fn add_to(&self, entries: &mut Entries, exclusions: &[Filter]) -> Result<Added, Diagnostic> {
        let fields = &self.grid.fields;
        let repetitions =
            fields.get("repetitions").map_or(Ok(1), |field| field.integer(1..=limits::RUNS as i64))?;
        let label = fields.get("label").map(scalar).transpose()?;
        let label = label.map(|label| label.trim().to_owned()).filter(|label| !label.is_empty());
        let is_baseline = self.grid.control(BASELINE).is_some() && fields.flag(BASELINE)? == Some(true);
        let trace = fields.flag("trace")?.unwrap_or(false);
        self.check_tunings(repetitions)?;
        let is_tuned =
            |filter: &&Filter| self.tune.iter().flat_map(TuneTable::keys).any(|key| filter.constrains(key));
        let (for_the_tuner, exclusions): (Vec<&Filter>, Vec<&Filter>) = exclusions.iter().partition(is_tuned);
        let mut added = Added::default();
        let files = self.files.len().max(1);
        for index in 0..self.size() as usize * files {
            let choice = self.choice(index / files);
            let entry = self.entry(&choice, self.files.get(index % files))?;
            if exclusions.iter().any(|filter| filter.matches(&entry)) {
                continue;
            }
            let entry = self.checked(entry, &choice, &for_the_tuner)?;
            added.settings += 1;
            added.tuned += usize::from(entry.tuning.is_some());
            entries.add(Entry {
                label: label.clone(),
                repetitions: repetitions as u32,
                trace,
                recording: self.recording.clone(),
                has_given_limit: fields.get(MAX_NODES.name).is_some(),
                part: if is_baseline { Part::Baseline } else { Part::Contender },
                ..entry
            });
            self.check_totals(&entries.totals)?;
        }
        Ok(added)
    }

    fn refuse(&self, key: &str, message: String) -> Result<(), Diagnostic> {
        let fields = &self.grid.fields;
        Err(fields.get(key).map_or(fields.blame(&message), |field| field.blame(&message)))
    }

    fn check_tunings(&self, repetitions: u64) -> Result<(), Diagnostic> {
        let tunings = self.tune.as_ref().map_or(1, |tune| u64::from(tune.tunings));
        if tunings > repetitions {
            let problem = format!("{tunings} tunings cannot share {}", counted(repetitions, "repetition"));
            return self
                .refuse(TUNINGS, format!("{problem}\nraise `repetitions`, to ten or more for each tuning"));
        }
        // Each tuning's rows have a place in memory for every repetition of the cell.
        if tunings * repetitions > limits::RUNS {
            let most = grouped(limits::RUNS);
            return self.refuse(
                TUNINGS,
                format!("`tunings` times `repetitions` may be at most {most}\nlower one of them"),
            );
        }
        Ok(())
    }

    fn check_totals(&self, totals: &Totals) -> Result<(), Diagnostic> {
        let check = |total: i64, limit: u64, what: &str, key: &str, remedy: &str| {
            if total as u64 <= limit {
                return Ok(());
            }
            self.refuse(key, format!("the experiment has more than {} {what}\n{remedy}", grouped(limit)))
        };
        let remedy = "record only the first few runs, as with record_runs = 100";
        check(totals.recorded_series, limits::RECORDED_SERIES, "recorded series", RECORD, remedy)?;
        check(totals.runs, limits::RUNS, "runs", "repetitions", "lower `repetitions`, or split it")?;
        let remedy = "lower `tune_runs` or `tunings`, or split it";
        let all_runs = totals.runs + totals.tuning_runs;
        check(all_runs, limits::RUNS, "runs, with those of the tuner", TUNE_RUNS, remedy)?;
        let remedy = "lower `tunings`, or split it";
        check(totals.settings, limits::SETTINGS, "settings, with one for each tuning", TUNINGS, remedy)?;
        let remedy = "give a long list as a range without `step`";
        check(totals.tuned_values, limits::TUNED_VALUES, "values in `tune`, over all its cells", TUNE, remedy)
    }
}
