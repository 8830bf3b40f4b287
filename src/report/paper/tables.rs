//! `[[table]]`: one figure for each combination of some factors.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::{cause, chosen};
use crate::analysis::compare::{self, Contest, Obstacle};
use crate::analysis::{self, Sample, Study, factors};
use crate::experiment::Levels;
use crate::experiment::metric::{Figure, Metric};
use crate::experiment::paper::TableSpec;
use crate::report::document::{Cell, Column, Table};
use crate::report::findings;
use crate::report::records::{Records, number};
use crate::search::{Choice, Key, Measure, Problem, Value, key};
use crate::stats::Estimate;
use crate::support::names::{capitalised, listed};
use crate::support::numbers::{counted, counted_range};
use crate::support::order::arrange_keys;

const NO_VALUE: &str = "–";

type Pool<'s, 'a> = Vec<&'s Sample<'a>>;
/// A row and a column.
type Place = (usize, usize);

/// The settings of a table, sorted into its cells.
struct Grid<'s, 'a> {
    /// For each row, its level of each factor. One that does not apply is `None`.
    rows: Vec<Vec<Option<Value>>>,
    columns: Vec<Option<Value>>,
    pools: IndexMap<Place, Pool<'s, 'a>>,
    left_out: usize,
}

impl<'s, 'a> Grid<'s, 'a> {
    fn new(spec: &TableSpec, samples: &[&'s Sample<'a>], levels: &Levels) -> Self {
        let order_of = |factor: &Key| {
            let mut values: Vec<Value> = factors::by(samples, factor).into_keys().collect();
            levels.sort(factor, &mut values);
            IndexSet::<Value>::from_iter(values)
        };
        let row_orders: Vec<IndexSet<Value>> = spec.rows.iter().map(order_of).collect();
        let column_order = spec.columns.as_ref().map(order_of);
        let mut by_row: IndexMap<Vec<Option<usize>>, Vec<(usize, &Sample)>> = IndexMap::new();
        for &sample in samples {
            let place_in =
                |factor: &Key, order: &IndexSet<Value>| order.get_index_of(&factors::level(sample, factor)?);
            let row: Vec<Option<usize>> =
                spec.rows.iter().zip(&row_orders).map(|(factor, order)| place_in(factor, order)).collect();
            let column = spec
                .columns
                .as_ref()
                .zip(column_order.as_ref())
                .map_or(Some(0), |(factor, order)| place_in(factor, order));
            if let Some(column) = column
                && row.iter().any(Option::is_some)
            {
                by_row.entry(row).or_default().push((column, sample));
            }
        }
        arrange_keys(&mut by_row, Ord::cmp);
        let mut pools: IndexMap<Place, Pool> = IndexMap::new();
        for (row, members) in by_row.values().enumerate() {
            members.iter().for_each(|&(column, sample)| pools.entry((row, column)).or_default().push(sample));
        }
        let levels_at = |row: &Vec<Option<usize>>| {
            row.iter().zip(&row_orders).map(|(place, order)| Some(order[(*place)?].clone())).collect()
        };
        Self {
            rows: by_row.keys().map(levels_at).collect(),
            columns: column_order.map_or(vec![None], |order| order.into_iter().map(Some).collect()),
            left_out: samples.len() - pools.values().map(Vec::len).sum::<usize>(),
            pools,
        }
    }

    /// The cells that are best or not separated from the best, among those of the same problem. It adds
    /// `remarks` on where it marks none.
    fn best(&self, factor: &Key, metric: Metric, remarks: &mut IndexSet<String>) -> HashSet<Place> {
        let mut by_problem: IndexMap<Problem, (Vec<Place>, Vec<&[&Sample]>)> = IndexMap::new();
        for (&place, pool) in
            self.pools.iter().filter(|(_, pool)| pool.iter().all(|sample| sample.summary.runs > 0))
        {
            let (places, pools) = by_problem.entry(pool[0].entry.problem()).or_default();
            places.push(place);
            pools.push(pool);
        }
        let mut best = HashSet::new();
        for (places, pools) in by_problem.values().filter(|(places, _)| places.len() > 1) {
            match Contest::new(pools, factor, metric, None) {
                Ok(contest) if contest.lacks_data() => {
                    remarks.insert("Nothing is bold where the runs are too few for a test.".to_owned());
                }
                Ok(contest) => best.extend(
                    (0..places.len())
                        .filter(|&level| contest.deserves_bold(level))
                        .map(|level| places[level]),
                ),
                Err(Obstacle::NoValue) => {}
                Err(obstacle) => {
                    remarks.insert(format!("{} has no bold, because {}.", metric.title(), cause(obstacle)));
                }
            }
        }
        best
    }
}

/// The table for people, and the same with every digit.
pub fn make(spec: &TableSpec, study: &Study) -> (Table, Records) {
    let levels = &study.experiment.levels;
    let all_factors: Vec<Key> =
        spec.rows.iter().chain(spec.columns.iter().flat_map(Key::parts)).cloned().collect();
    let grid = Grid::new(spec, &chosen(study, &spec.filter, &all_factors), levels);
    let joint = Key::joint(all_factors);
    let mut best: Vec<HashSet<Place>> = Vec::new();
    let mut remarks = IndexSet::new();
    for &Figure { metric, end } in &spec.figures {
        let is_compared = end.is_none() && !matches!(metric, Metric::Count(_));
        best.push(if is_compared { grid.best(&joint, metric, &mut remarks) } else { HashSet::new() });
    }

    let (mut table, mut records) = row_headings(spec, &grid, levels);
    for (column, level) in grid.columns.iter().enumerate() {
        let level = spec.columns.as_ref().zip(level.as_ref());
        let heading = level.map(|(factor, level)| levels.heading(factor, level));
        let suffix = level.map(|(factor, level)| format!(" ({factor} = {level})")).unwrap_or_default();
        let estimates = |figure: Figure| -> Vec<Option<Estimate>> {
            let in_row =
                |row| figure.part_of(analysis::estimate(grid.pools.get(&(row, column))?, figure.metric)?);
            (0..grid.rows.len()).map(in_row).collect()
        };
        for (&figure, best) in spec.figures.iter().zip(&best) {
            table.columns.push(match heading.clone() {
                Some(title) if spec.figures.len() == 1 => Column { group: None, title, is_numeric: true },
                group => Column { group, title: short_title(figure), is_numeric: true },
            });
            let has_intervals = spec.has_intervals && figure.end.is_none();
            let values = estimates(figure);
            add_records(&mut records, [&figure.name(), &suffix], &values, has_intervals);
            let mut deviations = vec![None; values.len()];
            if spec.has_deviations
                && let Some(metric) = figure.deviation()
            {
                deviations = estimates(metric.into());
                if !spec.figures.contains(&metric.into()) {
                    add_records(&mut records, [&metric.name(), &suffix], &deviations, false);
                }
            }
            for (row, (value, deviation)) in values.into_iter().zip(deviations).enumerate() {
                let mut cell = cell(value, deviation, figure.metric, has_intervals);
                cell.is_bold = best.contains(&(row, column));
                table.rows[row].push(cell);
            }
        }
    }
    table.caption = caption(spec, &grid, &table, remarks, levels);
    (table.with_rough_key(), records)
}

/// Both forms of the table, with only the columns that name the rows.
fn row_headings(spec: &TableSpec, grid: &Grid, levels: &Levels) -> (Table, Records) {
    let mut table =
        Table { name: spec.name.clone(), key_columns: spec.rows.len(), is_users: true, ..Table::default() };
    let mut records = Records { columns: spec.rows.iter().map(Key::to_string).collect(), rows: Vec::new() };
    let column = |factor: &Key| Column { group: None, title: levels.title(factor), is_numeric: false };
    table.columns.extend(spec.rows.iter().map(column));
    let name = |(factor, level): (&Key, &Option<Value>)| match level {
        Some(level) => Cell::new(levels.name(factor, level), level.number()),
        None => Cell::default(),
    };
    for row in &grid.rows {
        table.rows.push(spec.rows.iter().zip(row).map(name).collect());
        records.rows.push(row.iter().map(|level| json!(level.as_ref().map(Value::to_string))).collect());
    }
    (table, records)
}

/// Adds a column of figures, and one for each end of their intervals if those are wanted.
fn add_records(
    records: &mut Records,
    [name, suffix]: [&str; 2],
    estimates: &[Option<Estimate>],
    has_intervals: bool,
) {
    let parts: &[&str] = if has_intervals { &["", "_low", "_high"] } else { &[""] };
    records.columns.extend(parts.iter().map(|part| format!("{name}{part}{suffix}")));
    for (row, estimate) in records.rows.iter_mut().zip(estimates) {
        let (low, high) = estimate.and_then(|estimate| estimate.interval).unzip();
        let figures = [estimate.map(|estimate| estimate.value), low, high];
        row.extend(figures.into_iter().take(parts.len()).map(number));
    }
}

fn short_title(figure: Figure) -> String {
    let title = match figure.metric {
        Metric::SuccessRate => "Solved, %".to_owned(),
        Metric::FailureRate => "Failed, %".to_owned(),
        Metric::SolvableRate => "Solvable, %".to_owned(),
        Metric::ERT_TIME => "ERT (time)".to_owned(),
        Metric::Ert(_) => "ERT".to_owned(),
        metric => capitalised(&metric.words_with_unit()),
    };
    title + &figure.end.map(|end| format!(", {} end", end.name())).unwrap_or_default()
}

fn cell(estimate: Option<Estimate>, deviation: Option<Estimate>, metric: Metric, has_interval: bool) -> Cell {
    let Some(estimate) = estimate else { return Cell::text(NO_VALUE) };
    let show = |value: f64| metric.show(value).replace('-', "−");
    let mut text = show(estimate.value);
    if let Some(deviation) = deviation {
        text += &format!(" ± {}", show(deviation.value));
    }
    let cell = Cell::new(text, Some(estimate.value));
    if has_interval { cell.with_interval(estimate, &show) } else { cell }
}

/// A sentence that holds for only some of the table's metrics names them.
fn runs_counted(spec: &TableSpec, samples: &[&Sample]) -> Vec<String> {
    let mut subjects: IndexMap<String, IndexSet<String>> = IndexMap::new();
    for figure in &spec.figures {
        for sentence in analysis::about_runs_counted(samples, figure.metric) {
            subjects.entry(sentence).or_default().insert(figure.metric.words());
        }
    }
    let all: IndexSet<String> = spec.figures.iter().map(|figure| figure.metric.words()).collect();
    let sentence = |(sentence, metrics): (String, IndexSet<String>)| {
        if metrics == all {
            return sentence;
        }
        format!("For the {}, {}{}", listed(metrics), sentence[..1].to_lowercase(), &sentence[1..])
    };
    subjects.into_iter().map(sentence).collect()
}

/// What may make the bold cells unfair, as the largest problem shows it.
fn about_units(spec: &TableSpec, samples: &[&Sample]) -> IndexSet<String> {
    let problems = compare::by_problem(samples, None);
    let caveat_of = |figure: &Figure| {
        let measure =
            figure.metric.measure().or((figure.metric == Metric::ERT_TIME).then_some(Measure::DURATION))?;
        problems.values().rev().find_map(|rivals| compare::about_units(rivals, measure))
    };
    spec.figures
        .iter()
        .filter_map(caveat_of)
        .map(|caveat| format!("{}.", capitalised(&findings::clause(&caveat))))
        .collect()
}

fn caption(
    spec: &TableSpec,
    grid: &Grid,
    table: &Table,
    remarks: IndexSet<String>,
    levels: &Levels,
) -> String {
    let samples: Pool = grid.pools.values().flatten().copied().collect();
    let metrics: IndexSet<String> =
        spec.figures.iter().map(|figure| figure.metric.words_with_unit()).collect();
    let title = spec.title.clone().unwrap_or_else(|| capitalised(&listed(metrics)));
    let mut sentences = vec![format!("{}.", title.trim_end_matches('.'))];
    let runs = counted_range(samples.iter().map(|sample| sample.summary.runs), "run");
    let sizes = factors::by(&samples, &key::N);
    let size = match Vec::from_iter(sizes.keys())[..] {
        [n] => format!(" at n = {n}"),
        _ => String::new(),
    };
    sentences.push(format!("Each setting had {runs}{size}."));
    sentences.extend(crate::analysis::about_origins(&samples));
    let pooled: IndexSet<Key> =
        grid.pools.values().filter(|pool| pool.len() > 1).flat_map(|pool| factors::varied(pool)).collect();
    if !pooled.is_empty() {
        sentences.push(format!(
            "Cells are pooled over {}, on the seeds that their settings share.",
            listed(pooled.iter().map(|key| levels.title(key)))
        ));
    }
    let has_bold = table.rows.iter().flatten().any(|cell| cell.is_bold);
    if has_bold {
        let scope = if sizes.len() > 1 { " at each board size" } else { "" };
        let tests = if samples.iter().any(|sample| sample.entry.is_independent()) {
            "the tests"
        } else {
            "paired tests"
        };
        let are_repeatable = spec.figures.iter().all(|figure| figure.metric.is_repeatable());
        sentences.push(if are_repeatable && samples.iter().all(|sample| sample.is_certain()) {
            format!("Bold marks the best{scope}. The searches are deterministic, so no test is needed.")
        } else {
            format!("Bold marks the best{scope}, and those that are not significantly worse (by {tests}, with Holm's adjustment).")
        });
    }
    let is_thin = |pool: &Pool| spec.figures.iter().any(|figure| compare::is_thin(pool, figure.metric));
    let has_solved = |pool: &&Pool| pool.iter().any(|sample| sample.summary.successes() > 0);
    if has_bold && grid.pools.values().filter(has_solved).any(is_thin) {
        sentences.push("A random search's number from only one or two solved runs is never bold.".to_owned());
    }
    sentences.extend(remarks);
    if table.rows.iter().flatten().any(|cell| cell.text == NO_VALUE) {
        sentences.push("A dash means that no run gives a value.".to_owned());
    }
    sentences.extend(runs_counted(spec, &samples));
    sentences.extend(about_units(spec, &samples));
    sentences.extend(spec.has_deviations.then(|| "The number after ± is the standard deviation.".to_owned()));
    let has_ends = spec.figures.iter().any(|figure| figure.end.is_some());
    sentences.extend(has_ends.then(|| "The ends are those of 95% intervals.".to_owned()));
    sentences.extend(spec.has_intervals.then(|| "Brackets hold 95% intervals.".to_owned()));
    sentences.extend((grid.left_out > 0).then(|| {
        format!("It leaves out {} to which its factors do not apply.", counted(grid.left_out, "setting"))
    }));
    sentences.join(" ")
}
