//! Sorts a figure's settings into panels and series, and says what that pools or leaves out.

use indexmap::{IndexMap, IndexSet};

use super::axis::Axis;
use super::theme::Pen;
use crate::analysis::{Sample, Study, compare, factors};
use crate::experiment::metric::Metric;
use crate::experiment::{Along, Holds, Levels, PlotSpec};
use crate::search::key::SETTING;
use crate::search::{Key, MAX_NODES, Measure, Role, Value, instances, key};
use crate::support::names::{capitalised, joined, listed};
use crate::support::numbers::{counted, counted_range, grouped};

const MOST_PANELS: usize = 12;
const MOST_SERIES: usize = 48;
pub const MOST_CATEGORIES: usize = 100;
/// With more settings than colours, curves are pooled by a factor instead.
const MOST_CURVES: usize = 8;

pub type Pool<'s, 'a> = Vec<&'s Sample<'a>>;

pub struct Slices<'s, 'a> {
    pub x: Option<Key>,
    pub series: Option<Key>,
    /// Every series of the figure, so that each has one pen in all panels.
    pub series_levels: Vec<Value>,
    /// One for each series, once the pens of all figures are known.
    pub pens: Vec<Pen>,
    pub levels: &'a Levels,
    pub panels: Vec<Slice<'s, 'a>>,
    pub notes: Vec<String>,
}

pub struct Slice<'s, 'a> {
    pub title: Option<String>,
    pub samples: Pool<'s, 'a>,
    pub baseline: Option<&'s Sample<'a>>,
}

impl<'s, 'a> Slices<'s, 'a> {
    pub fn new(spec: &PlotSpec, study: &'s Study<'a>) -> Self {
        let mut all: Pool = study.measured();
        all.retain(|sample| {
            spec.only.as_ref().is_none_or(|places| places.binary_search(&sample.index).is_ok())
        });
        let has_curves = |sample: &&Sample| {
            spec.recorded.map_or(sample.entry.trace, |series| sample.entry.recording.has(series.name))
        };
        if spec.kind.y() == Holds::Series {
            all.retain(has_curves);
        }
        let mut samples: Pool =
            all.iter().copied().filter(|sample| spec.filter.matches(sample.entry)).collect();
        let mut notes = Vec::from_iter(drop_those_without_data(&mut samples, spec));
        let has_x = !matches!(spec.kind.x(), Holds::Budget | Holds::Progress);
        let x = has_x.then(|| spec.x.clone().unwrap_or_else(|| SETTING.clone()));
        let series = spec.series.clone().or_else(|| (!has_x).then(|| default_series(&samples)).flatten());
        let series = series.map(|factor| simplest(factor, &all));
        let levels = &study.experiment.levels;
        let several_sizes = factors::by(&samples, &key::N).len() > 1;
        let x_and_series = || [&x, &series].into_iter().flatten().flat_map(Key::parts);
        // Board sizes and instances are never pooled unless the figure has no place left for them.
        let of_problem =
            several_sizes.then(|| key::N.clone()).into_iter().chain(factors::varied_instance_keys(&samples));
        let mut unshown = of_problem.filter(|key| !x_and_series().any(|part| part == key));
        let facet = spec.facet.clone().or_else(|| unshown.next());
        let used: Vec<&Key> = [&x, &series, &facet].into_iter().flatten().collect();

        let baselines = take_baselines(&mut samples, spec, &used);
        notes.extend(drop_those_without_levels(&mut samples, &used));
        let series_levels = series
            .as_ref()
            .map(|series| keep_first(&mut samples, series, levels, MOST_SERIES, &mut notes))
            .unwrap_or_default();
        let groups: Vec<(Option<String>, Pool)> = match &facet {
            Some(facet) => {
                let shown = keep_first(&mut samples, facet, levels, MOST_PANELS, &mut notes);
                let pools = factors::by(&samples, facet);
                shown.iter().map(|level| (Some(levels.heading(facet, level)), pools[level].clone())).collect()
            }
            None => vec![(None, samples.clone())],
        };
        // Without an axis of their own, different problems would share a curve or a ranking.
        let shows_problem = x_and_series().any(|key| key.role == Role::Problem);
        let mixes_instances = factors::varied_instance_keys(&samples)
            .iter()
            .any(|key| !used.iter().any(|factor| factor.covers(key)));
        let must_split = spec.kind.y() == Holds::Settings || (!shows_problem && (!has_x || mixes_instances));
        let groups = if must_split { split_by_problem(groups, &mut notes) } else { groups };
        notes.insert(0, scope(&samples, &all, &used, spec, levels));
        // Whether an instance has a solution does not depend on who tries it.
        let is_pooled = |key: &Key| spec.metric != Metric::SolvableRate || key.role == Role::Problem;
        notes.extend(pooling(&groups, &used, levels, is_pooled));
        let has_baseline_line = spec.kind.properties().has_baseline_line;
        let panel = |(title, samples): (Option<String>, Pool<'s, 'a>)| {
            let baseline = if has_baseline_line { baseline_of(&samples, &baselines) } else { None };
            Slice { baseline, title, samples }
        };
        let panels: Vec<Slice> = groups.into_iter().map(panel).collect();
        if !baselines.is_empty() && panels.iter().all(|panel| panel.baseline.is_none()) {
            notes.push("The figure leaves out the baseline.".to_owned());
        }
        Self { x, series, series_levels, pens: Vec::new(), levels, panels, notes }
    }

    /// A panel's series, each with its place among all series.
    pub fn series_of(&self, panel: &Slice<'s, 'a>) -> Vec<(usize, Pool<'s, 'a>)> {
        let Some(series) = &self.series else { return vec![(0, panel.samples.clone())] };
        let mut pools = factors::by(&panel.samples, series);
        self.series_levels
            .iter()
            .enumerate()
            .filter_map(|(index, level)| Some((index, pools.swap_remove(level)?)))
            .collect()
    }

    /// The factor of the series, if there is more than one.
    pub fn varied_series(&self) -> Option<&Key> {
        if self.series_levels.len() > 1 { self.series.as_ref() } else { None }
    }

    /// Each series' pen and name, if there is more than one.
    pub fn named_pens(&self) -> impl Iterator<Item = (Pen, String)> {
        let count = if self.series_levels.len() > 1 { self.series_levels.len() } else { 0 };
        (0..count).map(|index| (self.pens[index], self.series_name(index)))
    }

    pub fn series_name(&self, index: usize) -> String {
        self.series
            .as_ref()
            .map(|series| self.levels.name(series, &self.series_levels[index]))
            .unwrap_or_default()
    }

    /// The first levels of a factor among these settings, in the order in which they are shown.
    pub fn first_levels(
        &self,
        samples: &[&Sample],
        factor: &Key,
        most: usize,
        notes: &mut Vec<String>,
    ) -> Vec<Value> {
        let mut values: Vec<Value> = factors::by(samples, factor).into_keys().collect();
        self.levels.sort(factor, &mut values);
        if values.len() > most {
            values.truncate(most);
            notes.push(format!("The figure shows the first {most} values of {factor}."));
        }
        values
    }

    /// Levels that are names speak for themselves, unless the user has given their factor a title.
    pub fn title_of(&self, factor: &Key) -> Option<String> {
        let needs_title = !factor.is_naming() || self.levels.own_title(factor).is_some();
        needs_title.then(|| self.levels.title(factor))
    }

    /// An axis with a place for each of these levels.
    pub fn categories(&self, factor: &Key, values: &[Value]) -> Axis {
        let title = self.title_of(factor).unwrap_or_default();
        Axis::categories(&title, values.iter().map(|value| self.levels.name(factor, value)))
    }

    /// The settings that are drawn, baselines included.
    pub fn drawn(&self) -> Pool<'s, 'a> {
        let samples = self.panels.iter().flat_map(|panel| panel.samples.iter().copied());
        samples.chain(self.panels.iter().filter_map(|panel| panel.baseline)).collect()
    }
}

/// A search may not report what the figure needs. Returns a note if any setting is dropped.
fn drop_those_without_data(samples: &mut Pool, spec: &PlotSpec) -> Option<String> {
    if spec.kind.x() == Holds::Budget && spec.metric.measure() == Some(Measure::NODES) {
        let uncounted = samples.extract_if(.., |sample| sample.summary.uncounted > 0).count();
        return (uncounted > 0).then(|| {
            format!("The figure leaves out {} without node counts.", counted(uncounted, "setting"))
        });
    }
    if spec.kind.y() != Holds::Series {
        return None;
    }
    if spec.along == Along::Steps {
        let stepless = samples.extract_if(.., |sample| {
            sample.entry.setting.algorithm.step.is_none() || sample.entry.imported.is_some()
        });
        let names: IndexSet<Value> = stepless.filter_map(|sample| sample.entry.level(&key::LABEL)).collect();
        return (!names.is_empty())
            .then(|| format!("The figure leaves out what records no steps: {}.", listed(&names)));
    }
    let has_curve =
        |sample: &Sample| sample.rows().any(|row| !row.trace.is_empty() && row.counts.nodes().is_some());
    let silent = samples.extract_if(.., |sample| sample.entry.has_others_counts() && !has_curve(sample));
    let names: IndexSet<&str> = silent.map(|sample| &*sample.name).collect();
    let named = if names.len() > 3 { counted(names.len(), "setting") } else { listed(&names) };
    (!names.is_empty())
        .then(|| format!("The figure leaves out {named}, whose stored runs have no trace or no nodes."))
}

/// Takes out the baselines that are drawn as dashed lines, and not like any other setting.
fn take_baselines<'s, 'a>(samples: &mut Pool<'s, 'a>, spec: &PlotSpec, used: &[&Key]) -> Pool<'s, 'a> {
    let is_ranking = spec.kind.y() == Holds::Settings;
    let names_algorithms = used.iter().flat_map(|factor| factor.parts()).any(Key::is_naming);
    let stands_apart = |sample: &Sample| sample.entry.stands_apart() && (is_ranking || !names_algorithms);
    let apart: Pool = samples.iter().copied().filter(|sample| stands_apart(sample)).collect();
    // A single dashed line cannot stand for several baselines, so a ranking lists those like any setting.
    let are_several = compare::by_problem(&apart, None).len() < apart.len();
    if apart.len() == samples.len() || (are_several && is_ranking) {
        return Vec::new();
    }
    samples.retain(|sample| !stands_apart(sample));
    apart
}

/// Drops the settings to which one of the factors does not apply, and returns a note if there are any.
fn drop_those_without_levels(samples: &mut Pool, used: &[&Key]) -> Option<String> {
    let lacks = |sample: &Sample, factor: &Key| factors::level(sample, factor).is_none();
    let lacking: Vec<&&Key> =
        used.iter().filter(|factor| samples.iter().any(|sample| lacks(sample, factor))).collect();
    let dropped = samples.extract_if(.., |sample| used.iter().any(|factor| lacks(sample, factor))).count();
    (dropped > 0).then(|| {
        format!(
            "The figure leaves out {} with no value for {}.",
            counted(dropped, "setting"),
            joined(lacking, " or ")
        )
    })
}

/// Where one factor alone tells the settings apart, it stands for them, so that they have its colours.
fn simplest(factor: Key, all: &[&Sample]) -> Key {
    let mut varied = factors::varied(all);
    varied.retain(|key| key.role != Role::Problem || instances::parameter(key).is_none());
    match &varied[..] {
        [only] if factor == SETTING && all.iter().all(|sample| factors::level(sample, only).is_some()) => {
            only.clone()
        }
        _ => factor,
    }
}

fn default_series(samples: &[&Sample]) -> Option<Key> {
    let contenders: Pool = samples.iter().copied().filter(|sample| !sample.entry.stands_apart()).collect();
    if factors::by(samples, &SETTING).len() <= MOST_CURVES {
        Some(SETTING.clone())
    } else {
        factors::varied(&contenders).into_iter().next()
    }
}

/// Keeps the settings of a factor's first levels, and returns those levels.
fn keep_first(
    samples: &mut Pool,
    factor: &Key,
    order: &Levels,
    most: usize,
    notes: &mut Vec<String>,
) -> Vec<Value> {
    let mut levels: Vec<Value> = factors::by(samples, factor).into_keys().collect();
    order.sort(factor, &mut levels);
    if levels.len() > most {
        notes.push(format!(
            "The figure shows the first {most} of {} values of {factor}.",
            grouped(levels.len())
        ));
        levels.truncate(most);
        samples.retain(|sample| factors::level(sample, factor).is_some_and(|level| levels.contains(&level)));
    }
    levels
}

/// Different problems are never ranked together.
fn split_by_problem<'s, 'a>(
    panels: Vec<(Option<String>, Pool<'s, 'a>)>,
    notes: &mut Vec<String>,
) -> Vec<(Option<String>, Pool<'s, 'a>)> {
    let mut split = Vec::new();
    for (title, pool) in panels {
        let problems = compare::by_problem(&pool, None);
        if problems.len() <= 1 {
            split.push((title, pool));
            continue;
        }
        for (problem, pool) in problems {
            let described = problem.to_string();
            let own_title = title.iter().filter(|title| !described.starts_with(*title));
            split.push((Some(joined(own_title.chain([&described]), ", ")), pool));
        }
    }
    if split.len() > MOST_PANELS {
        notes.push(format!("The figure shows the first {MOST_PANELS} of {} problems.", grouped(split.len())));
        split.truncate(MOST_PANELS);
    }
    split
}

/// The one baseline of a panel whose settings all have the same problem.
fn baseline_of<'s, 'a>(samples: &[&Sample], baselines: &[&'s Sample<'a>]) -> Option<&'s Sample<'a>> {
    let mut fitting = baselines
        .iter()
        .filter(|baseline| samples.iter().all(|sample| sample.entry.problem() == baseline.entry.problem()));
    match (fitting.next(), fitting.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

/// What all the figure's settings have in common, and how many runs they had.
fn scope(samples: &[&Sample], all: &[&Sample], used: &[&Key], spec: &PlotSpec, names: &Levels) -> String {
    let mut keys: IndexSet<Key> =
        [key::ALGORITHM.clone(), key::N.clone()].into_iter().chain(factors::varied(all)).collect();
    let of_instances = samples.iter().filter(|sample| sample.entry.setting.instances().is_some());
    let values = of_instances.flat_map(|sample| sample.entry.setting.stated_values());
    keys.extend(values.map(|(key, _)| key.clone()).filter(|key| instances::parameter(key).is_some()));
    if samples.iter().all(|sample| sample.entry.has_given_limit && sample.entry.setting.max_nodes().is_some())
    {
        keys.insert(MAX_NODES.key());
    }
    let constant = |key: &Key| {
        let levels = factors::by(samples, key);
        let is_shown = *key != key::ALGORITHM && used.iter().any(|factor| factor.covers(key));
        if levels.len() > 1 || is_shown {
            return None;
        }
        let (level, pool) = levels.first()?;
        // A solver goes by its label, unless the figure names that anyway.
        if *key == key::ALGORITHM && pool[0].entry.setting.command().is_some() {
            let labels = factors::by(samples, &key::LABEL);
            if labels.len() > 1 || keys.contains(&key::LABEL) {
                return None;
            }
            return labels.keys().next().map(|label| names.name(&key::LABEL, label));
        }
        let has_own_name = *key == key::LABEL && pool[0].entry.label.is_none();
        (pool.len() == samples.len() && !has_own_name).then(|| names.heading(key, level))
    };
    let count = runs_in_words(samples, spec);
    let common = joined(keys.iter().filter_map(constant), ", ");
    let first = if common.is_empty() { capitalised(&count) } else { format!("For {common}, with {count}") };
    [vec![format!("{first}.")], crate::analysis::about_origins(samples)].concat().join(" ")
}

/// Such as `30 runs on 5 files per setting`.
fn runs_in_words(samples: &[&Sample], spec: &PlotSpec) -> String {
    if samples.is_empty() {
        return "no runs to show yet".to_owned();
    }
    let shown = |sample: &&Sample| match spec.series_needed() {
        Some(_) => sample.summary.runs.min(sample.entry.recorded_runs().into()),
        None => sample.summary.runs,
    };
    let mut words = counted_range(samples.iter().map(shown), "run");
    if samples.iter().all(|sample| sample.entry.file.is_some()) {
        let files = samples.iter().map(|sample| sample.parts.len() as u64);
        words += &format!(" on {}", counted_range(files, "file"));
    }
    words + " per setting"
}

fn pooling(
    panels: &[(Option<String>, Pool)],
    used: &[&Key],
    names: &Levels,
    matters: impl Fn(&Key) -> bool,
) -> Option<String> {
    let mut marks: IndexMap<(usize, Vec<Option<Value>>), Pool> = IndexMap::new();
    for (panel, (_, samples)) in panels.iter().enumerate() {
        for &sample in samples {
            let levels = used.iter().map(|factor| factors::level(sample, factor)).collect();
            marks.entry((panel, levels)).or_default().push(sample);
        }
    }
    let mut pooled = IndexSet::new();
    for pool in marks.values().filter(|pool| pool.len() > 1) {
        pooled.extend((factors::by(pool, &key::N).len() > 1).then(|| key::N.clone()));
        pooled.extend(factors::varied_instance_keys(pool));
        pooled.extend(factors::varied(pool).into_iter().filter(&matters));
    }
    let is_uneven =
        marks.values().any(|pool| pool.iter().any(|sample| sample.summary.runs != pool[0].summary.runs));
    let seeds = if is_uneven { ", on the seeds that the pooled settings share" } else { "" };
    (!pooled.is_empty())
        .then(|| format!("Pooled over {}{seeds}.", listed(pooled.iter().map(|key| names.title(key)))))
}
