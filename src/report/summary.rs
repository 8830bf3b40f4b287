//! One row for each setting.

use serde_json::Value as Json;

use super::document::{Cell, Table, TableOf};
use super::records::{self, Records};
use crate::analysis::{Sample, Study, factors};
use crate::experiment::metric::Metric;
use crate::experiment::metric::{Counted, End, Figure, Statistic};
use crate::experiment::{Levels, Measures};
use crate::external::COMMAND;
use crate::rows::columns::ROUGH_INTERVALS;
use crate::search::key::SETTING;
use crate::search::{Counter, Key, Measure, Over, key};
use crate::search::{Unit, user_names};
use crate::support::names::capitalised;
use crate::support::numbers::{percent, rounded};

/// With more varied parameters than this, one column names the setting.
const MOST_KEY_COLUMNS: usize = 5;

/// The columns that every `summary.csv` has after its setting. Programs rely on their order.
const FIGURES: &str = "runs failures failure_rate mean_nodes mean_duration_us failure_rate_low failure_rate_high \
    mean_nodes_low mean_nodes_high sd_nodes q1_nodes median_nodes q3_nodes mean_duration_us_low \
    mean_duration_us_high sd_duration_us q1_duration_us median_duration_us q3_duration_us mean_conflicts ert \
    mean_steps mean_backtracks solutions timeouts errors ert_low ert_high ert_us ert_us_low ert_us_high";

/// The columns of `summary.csv` that hold numbers.
pub struct FigureColumns {
    pub all: Vec<(String, Figure)>,
    /// The columns of other measures follow `rough_intervals`, which was the last column first.
    before_rough_intervals: usize,
}

impl FigureColumns {
    pub fn of(study: &Study) -> Self {
        let read = |name: &str| Measures::default().figure(name).expect("these are built in");
        let mut figures: Vec<Figure> = FIGURES.split(' ').map(read).collect();
        for metric in Counter::optional().map(|counter| Metric::mean(counter.measure())) {
            if study.samples.iter().any(|sample| sample.value(metric).is_some()) {
                figures.push(metric.into());
            }
        }
        let before_rough_intervals = figures.len();
        let measures = study.extra_measures().into_iter().chain(study.experiment.criterion.measure());
        for figure in measures.flat_map(figures_of) {
            if !figures.contains(&figure) {
                figures.push(figure);
            }
        }
        if study.samples.iter().any(|sample| sample.solvability.total() > 0) {
            figures.extend(
                [None, Some(End::Low), Some(End::High)]
                    .map(|end| Figure { metric: Metric::SolvableRate, end }),
            );
            figures.push(Metric::Count(Counted::Undecided).into());
        }
        // The user's names come first, so that ours give way.
        let mut taken = records::header(&study.experiment.all_keys(), []);
        let is_users = |figure: &&Figure| figure.metric.measure().is_some_and(|measure| measure.is_extra());
        let of_settings = taken.clone();
        taken.extend(figures.iter().filter(is_users).map(|figure| figure.name()));
        let named = |figure: &Figure| {
            let others = if is_users(&figure) { &of_settings } else { &taken };
            (user_names::our_column(&figure.name(), others), *figure)
        };
        Self { all: figures.iter().map(named).collect(), before_rough_intervals }
    }

    /// The columns whose intervals the setting's runs cannot support.
    pub fn rough_intervals(&self, sample: &Sample) -> Vec<String> {
        let with_intervals = self.all.iter().filter(|(_, figure)| figure.end == Some(End::Low));
        let metrics = with_intervals.map(|(_, figure)| figure.metric);
        metrics
            .filter(|&metric| sample.get(metric).is_some_and(|found| found.is_rough))
            .map(Metric::name)
            .collect()
    }
}

fn figures_of(measure: Measure) -> impl Iterator<Item = Figure> {
    let mean =
        [None, Some(End::Low), Some(End::High)].map(|end| Figure { metric: Metric::mean(measure), end });
    let others = [Statistic::Deviation, Statistic::Min, Statistic::Median, Statistic::Max];
    mean.into_iter().chain(others.map(|statistic| Metric::of(statistic, measure).into()))
}

pub fn records(study: &Study) -> Records {
    let keys = study.experiment.all_keys();
    let columns = FigureColumns::of(study);
    let rough_place = keys.len() + columns.before_rough_intervals;
    let mut header = records::header(&keys, columns.all.iter().map(|(name, _)| name.as_str()));
    header.insert(rough_place, user_names::our_column(ROUGH_INTERVALS, &header));
    let row = |sample: &Sample| {
        let numbers = columns.all.iter().map(|(_, figure)| records::number(sample.figure(*figure)));
        let mut row: Vec<Json> = records::sample_cells(sample, &keys).chain(numbers).collect();
        row.insert(rough_place, records::text(&columns.rough_intervals(sample).join(" ")));
        row
    };
    Records { rows: study.samples.iter().map(row).collect(), columns: header }
}

const ERT_KEY: &str = " ERT is the nodes per solution, including failed runs.";

pub fn measured(sample: &Sample, metric: Metric) -> Cell {
    match metric.unit() {
        // Repeats of a deterministic search leave nothing to estimate.
        Unit::Share if !sample.is_certain() => Cell::estimate(sample.get(metric), percent),
        _ => Cell::number(sample.value(metric), |value| metric.show(value)),
    }
}

fn published(sample: &Sample, metric: Metric) -> Cell {
    Cell::number(sample.entry.published.as_ref().and_then(|published| published.get(metric)), |value| {
        metric.show(value)
    })
}

/// A table that starts with the columns that tell these settings apart.
pub fn by_setting<'i, 's, 'a>(
    name: &str,
    caption: &str,
    samples: &'i [&'s Sample<'a>],
) -> TableOf<'i, &'s Sample<'a>> {
    by_named_setting(name, caption, samples, &Levels::default())
}

/// The same with the user's own titles and names.
pub fn by_named_setting<'i, 's, 'a>(
    name: &str,
    caption: &str,
    samples: &'i [&'s Sample<'a>],
    levels: &Levels,
) -> TableOf<'i, &'s Sample<'a>> {
    let level = |sample: &Sample, key: &Key| {
        factors::level(sample, key)
            .map_or(Cell::default(), |level| Cell::new(levels.name(key, &level), level.number()))
    };
    let mut keys = factors::varied(samples);
    // A label alone does not say what it stands for.
    let parameters =
        factors::varied_parameters(&samples.iter().map(|sample| sample.entry).collect::<Vec<_>>());
    let labels = factors::by(samples, &key::LABEL);
    let is_in_labels = |key: &Key| factors::by(samples, key).keys().all(|level| labels.contains_key(level));
    keys.extend(
        parameters
            .into_iter()
            .filter(|key| key.name() != COMMAND.name && !keys.contains(key) && !is_in_labels(key))
            .collect::<Vec<_>>(),
    );
    if keys.is_empty() || keys.len() > MOST_KEY_COLUMNS {
        keys = vec![SETTING.clone()];
    }
    for key in factors::varied_instance_keys(samples) {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    let place = usize::from(keys[0].is_naming());
    keys.insert(place, key::N.clone());
    keys.iter()
        .fold(TableOf::new(name, caption, samples), |table, key| {
            table.column(levels.title(key), |sample| level(sample, key))
        })
        .keys_so_far()
}

/// The summary for people. `with_published` puts each published figure beside ours.
pub fn table(study: &Study, with_published: bool) -> Table {
    let samples: Vec<&Sample> = study.samples.iter().collect();
    let any_failed = samples.iter().any(|sample| sample.summary.failures > 0);
    let ert_key = if samples.iter().any(|sample| sample.value(Metric::ERT).is_some()) { ERT_KEY } else { "" };
    let deciding = study.experiment.criterion.measure().map(Metric::mean);
    let caption = match deciding {
        _ if !any_failed => "No run failed.".to_owned(),
        Some(metric @ Metric::Of(.., Over::All))
            if samples.iter().any(|sample| sample.value(metric).is_some()) =>
        {
            format!(
                "The column “{}” includes the failed runs that have a value, and the other means do not.{ert_key}",
                metric.title()
            )
        }
        _ => format!("Means are over the runs that did not fail.{ert_key}"),
    };
    let title = study.experiment.title.trim();
    let caption = format!("{title}{} {caption}", if title.ends_with(['.', '?', '!']) { "" } else { "." });
    let mut table = by_setting("summary", &caption, &samples)
        .column("Runs", |sample| Cell::number(Some(sample.summary.runs as f64), rounded));
    let columns = [
        ("Failed, % [95%]", Metric::FailureRate),
        ("Solvable, % [95%]", Metric::SolvableRate),
        ("Mean nodes", Metric::MEAN_NODES),
        ("ERT", Metric::ERT),
        ("Backtracks", Metric::MEAN_BACKTRACKS),
        ("Checks", Metric::mean(Counter::CHECKS.measure())),
        ("Boards held", Metric::mean(Counter::HELD.measure())),
        ("Solutions", Metric::SOLUTIONS),
        ("Mean time", Metric::MEAN_DURATION),
    ];
    for (title, metric) in columns.into_iter().filter(|(_, metric)| any_failed || *metric != Metric::ERT) {
        table = table.column(title, |sample| measured(sample, metric));
        if with_published {
            table = table.column("Published", |sample| published(sample, metric));
        }
    }
    if samples.iter().any(|sample| sample.solvability.undecided > 0) {
        table = table.column("Undecided", |sample| measured(sample, Metric::Count(Counted::Undecided)));
    }
    if let Some(metric) = deciding.filter(|metric| columns.iter().all(|(_, shown)| shown != metric)) {
        table = table.column(capitalised(&metric.words_with_unit()), |sample| measured(sample, metric));
    }
    table.done()
}
