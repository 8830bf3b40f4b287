//! From a TOML file to the settings, seeds and figures that it asks for.

mod entry;
mod entry_instances;
mod fields;
mod file;
mod filter;
mod grid;
mod import;
mod instance_files;
mod keys;
mod levels;
pub mod limits;
mod look;
mod measures;
pub mod metric;
mod namesakes;
pub mod paper;
mod plot;
mod plot_kind;
mod plugins;
mod product;
mod published;
mod record;
mod scatter;
mod seeds;
mod solver;
mod source;
mod table;
#[cfg(test)]
mod tests;
pub mod tune;
mod values;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

#[cfg(test)]
pub use entry::Imported;
pub use entry::{Entry, Grouping, factors_of, keys_of};
pub use entry_instances::InstanceName;
pub use file::{ExperimentFile, PublishedText};
pub use filter::{Filter, ignore, joint_factor};
pub use levels::{Levels, PALETTE};
pub use look::{AxisSpec, Look};
pub use measures::Measures;
pub use plot::{Along, Model, PlotSpec};
pub use plot_kind::{Holds, PlotKind};
pub use published::Published;
pub use seeds::Seeds;

use self::entry::Part;
use self::fields::Fields;
use self::file::folder_of;
use self::metric::{Criterion, Metric};
use self::published::Reference;
use self::source::{Diagnostic, Source};
use crate::external::Fingerprints;
use crate::plugins::python::Plugins;
use crate::search::{Algorithm, Key, Measure, Registry, Setting, choices};
use crate::support::error::{Error, Result};

const TOP_KEYS: [&str; 21] = [
    "title",
    "description",
    "metric",
    "measures",
    "cost",
    "seed",
    "published",
    plugins::PLUGINS,
    plugins::PYTHON,
    "grid",
    import::IMPORT,
    "plot",
    "style",
    "width",
    "levels",
    "table",
    "number",
    "n",
    "repetitions",
    "max_nodes",
    "timeout",
];

choices! {
    enum Cost { Nodes = "nodes" }
}

/// An experiment file, read and checked.
#[derive(Clone)]
pub struct Experiment {
    pub(crate) name: String,
    /// The file that the user named, which may be a manifest, and where the experiment file itself stands.
    pub(crate) path: PathBuf,
    pub(crate) origin: PathBuf,
    pub(crate) text: String,
    pub(crate) title: String,
    pub(crate) description: String,
    /// The question that leads.
    pub(crate) criterion: Criterion,
    pub(crate) measures: Measures,
    /// Whether the file declares that all its algorithms count the same kind of node.
    pub(crate) has_common_node: bool,
    pub(crate) seed: u64,
    pub(crate) registry: Registry,
    pub(crate) plugins: Option<&'static Plugins>,
    /// Whether it was opened by a command that only reads results, and so must execute none of its plug-ins.
    pub(crate) is_for_reading: bool,
    /// The settings that it runs and stores, and those whose runs it only reads.
    pub(crate) entries: Vec<Entry>,
    pub(crate) imported: Vec<Entry>,
    pub(crate) plots: Vec<PlotSpec>,
    /// How a figure looks unless its plot says otherwise.
    pub(crate) look: Look,
    pub(crate) levels: Levels,
    pub(crate) tables: Vec<paper::TableSpec>,
    pub(crate) numbers: Vec<paper::NumberSpec>,
    /// The text of the table of published figures.
    pub(crate) published: Option<String>,
    /// Whether it names such a table, but came from a manifest that does not hold it.
    pub(crate) lacks_published: bool,
    /// How the file and that table were understood.
    pub(crate) notes: Vec<String>,
}

impl Experiment {
    pub(crate) fn parse(file: ExperimentFile, registry: &Registry) -> Result<Self> {
        file.check_name()?;
        let source = Source::new(&file.path, file.text.clone());
        let (mut experiment, reference) =
            Self::from_source(&file, &source, registry).map_err(|diagnostic| source.explain(&diagnostic))?;
        if let Some(reference) = reference {
            experiment.published = file.published.read(&reference.path)?;
            experiment.lacks_published = experiment.published.is_none();
            if let Some(text) = &experiment.published {
                let notes =
                    published::attach(&reference, text, &mut experiment.entries, &experiment.registry)?;
                experiment.notes.extend(notes);
            }
        }
        let mut fingerprints = Fingerprints::new(experiment.folder());
        for entry in &mut experiment.entries {
            entry.take_fingerprint(&mut fingerprints);
        }
        experiment.entries = tune::repeat_tunings(experiment.entries);
        Ok(experiment)
    }

    /// The entries of an experiment's text, if it is sound. No other file is read.
    pub(crate) fn entries_in(text: &str, registry: &Registry) -> Option<Vec<Entry>> {
        let source = Source::new(Path::new(""), text.to_owned());
        let document = source.document().ok()?;
        let top = Fields::new(&document, 0..0, &source.text).ok()?;
        Some(grid::expand(&top, registry, Path::new("")).ok()?.into_vec())
    }

    /// Also returns the place of the table of published figures, which is yet to be read.
    fn from_source(
        file: &ExperimentFile,
        source: &Source,
        registry: &Registry,
    ) -> Result<(Self, Option<Reference>), Diagnostic> {
        let document = source.document()?;
        let top = Fields::new(&document, 0..0, &source.text)?;
        top.allow_only(&TOP_KEYS, "key")
            .map_err(|diagnostic| grid::with_placement_hint(diagnostic, &source.text, registry))?;
        let mut registry = registry.clone();
        let plugins = plugins::read(&top, file, &mut registry)?;
        let registry = &registry;
        let expanded = grid::expand(&top, registry, folder_of(&file.origin))?;
        let mut notes: Vec<String> = expanded.notes.iter().cloned().collect();
        let mut entries = expanded.into_vec();
        let own_count = entries.len();
        let seed = top.get("seed").map_or(Ok(1), |field| field.integer(0..=i64::MAX))?;
        notes.extend(import::read_all(&top, file, seed, registry, &mut entries)?);
        mark_baselines(&mut entries);
        tune::number_rival_tunings(&mut entries);
        let title = top.text("title")?.filter(|title| !title.trim().is_empty());
        let measures = Measures::read(&top, &entries)?;
        let criterion = top.read("metric", |name| measures.criterion(name))?;
        if let Some(Criterion::By(measure)) = criterion {
            tune::aim_at(measure, &mut entries);
        }
        let look = Look::of_file(&top)?;
        let plots = plot::read_all(&top, &entries, &measures, look)?;
        plot::record_steps(&plots, &mut entries);
        let experiment = Self {
            name: file.name.clone(),
            path: file.path.clone(),
            origin: file.origin.clone(),
            text: file.text.clone(),
            title: title.unwrap_or_else(|| file.name.clone()),
            description: top.text("description")?.unwrap_or_default(),
            criterion: criterion.unwrap_or(Criterion::Success),
            has_common_node: top.choice::<Cost>("cost")?.is_some(),
            seed,
            registry: registry.clone(),
            plugins,
            is_for_reading: file.is_for_reading,
            plots,
            look,
            levels: Levels::read(&top, &entries)?,
            tables: paper::read_tables(&top, &entries, &measures)?,
            numbers: paper::read_numbers(&top, &entries, &measures)?,
            measures,
            imported: entries.split_off(own_count),
            entries,
            published: None,
            lacks_published: false,
            notes,
        };
        let reference = top.get("published").map(|field| Reference::read(field, file)).transpose()?;
        Ok((experiment, reference))
    }

    /// The folder that relative paths in the file start from.
    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.origin)
    }

    pub(crate) fn all_entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().chain(&self.imported)
    }

    pub(crate) fn total_runs(&self) -> u64 {
        self.entries.iter().map(|entry| entry.own_repetitions().len() as u64).sum()
    }

    /// Finds a missing program once, before it could fail every run.
    pub(crate) fn check_ready(&self) -> Result<()> {
        let mut by_algorithm: IndexMap<&Algorithm, Vec<&Setting>> = IndexMap::new();
        for Entry { setting, .. } in &self.entries {
            by_algorithm.entry(setting.algorithm).or_default().push(setting);
        }
        for (algorithm, settings) in by_algorithm {
            let readiness = algorithm.executor.check_ready(&settings, self.folder());
            readiness.map_err(|problem| Error::BadInput(format!("{}: {problem}", self.path.display())))?;
        }
        Ok(())
    }

    /// The measures that its key `metric`, its plots, its tables and its numbers name.
    pub(crate) fn measures_in_use(&self) -> Vec<Measure> {
        let in_plots = self.plots.iter().map(|plot| plot.metric);
        let in_tables = self.tables.iter().flat_map(|table| &table.figures).map(|figure| figure.metric);
        let in_numbers = self.numbers.iter().map(|number| number.metric);
        let metrics = in_plots.chain(in_tables).chain(in_numbers);
        self.criterion.measure().into_iter().chain(metrics.filter_map(Metric::measure)).collect()
    }

    /// Whether some of its runs start another program.
    pub(crate) fn has_commands(&self) -> bool {
        self.entries.iter().any(|entry| entry.setting.command().is_some())
    }

    /// The setting columns of `runs.csv`.
    pub(crate) fn keys(&self) -> Vec<Key> {
        keys_of(&self.entries)
    }

    /// Those of `summary.csv`, which has the imported settings too.
    pub(crate) fn all_keys(&self) -> Vec<Key> {
        keys_of(self.all_entries())
    }
}

/// Random sampling is the baseline unless the file names one. A baseline needs something to be held against it.
fn mark_baselines(entries: &mut [Entry]) {
    if !entries.iter().any(Entry::is_baseline) {
        for entry in entries.iter_mut().filter(|entry| entry.setting.algorithm.is_baseline) {
            entry.part = Part::Baseline;
        }
    }
    if entries.iter().all(Entry::is_baseline) {
        entries.iter_mut().for_each(|entry| entry.part = Part::Contender);
    }
}
