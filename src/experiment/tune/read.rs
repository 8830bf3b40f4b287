//! Reads a grid's `tune` table, its `tune_runs` and its `tunings`.

use indexmap::IndexSet;
use toml::de::DeValue;

use super::dimension::Range;
use super::{Cell, Dimension};
use crate::experiment::fields::{Field, Fields};
use crate::experiment::keys::{GridKeys, TUNE, TUNE_RUNS, TUNINGS};
use crate::experiment::source::Diagnostic;
use crate::experiment::values::{scalar, values};
use crate::experiment::{limits, solver};
use crate::external::options::{STDIN, is_option};
use crate::external::{self, ALWAYS_FILLED, COMMAND};
use crate::search::key::TUNING_ID;
use crate::search::{Algorithm, Key, Kind, Parameter, Role, Setting, Value};
use crate::support::names;
use crate::support::order::Arrange;

const DEFAULT_RUNS: u64 = 2000;

/// The part of a `tune` table that is for one algorithm.
pub struct TuneTable<'a> {
    pub table: Field<'a>,
    keys: Vec<(Key, Field<'a>)>,
    runs: u64,
    pub tunings: u32,
}

impl<'a> TuneTable<'a> {
    /// `None` if the grid tunes nothing.
    pub fn read(algorithm: &Algorithm, grid: &GridKeys<'a>) -> Result<Option<Self>, Diagnostic> {
        let Some(table) = grid.control(TUNE) else {
            let refusal =
                "this grid has nothing to tune\nadd a [grid.tune] table below it, or remove the key";
            let stray = grid.control(TUNE_RUNS).or(grid.control(TUNINGS));
            return stray.map_or(Ok(None), |field| Err(field.blame_key(refusal)));
        };
        let example = "for example [grid.tune], and below it population = { from = 4, to = 200 }";
        let fields = table.table().map_err(|_| table.blame(format!("`tune` takes one table\n{example}")))?;
        if fields.all.is_empty() {
            return Err(table.blame_key(format!("`tune` names no parameter\n{example}")));
        }
        if let Some(field) = grid.fields.get(&TUNING_ID) {
            return Err(field.blame_key(format!(
                "a tuned grid needs the column `{TUNING_ID}`\ngive the parameter another name"
            )));
        }
        let mut keys = Vec::new();
        for field in &fields.all {
            check_tunable(field, grid)?;
            let is_solvers = grid.is_undeclared(field.key) || grid.is_placeholder(field.key);
            match grid.tunable(algorithm, field.key) {
                Some(parameter) => keys.push((parameter.key(), field.clone())),
                None if algorithm.takes_any_key && is_solvers => {
                    keys.push((Key::undeclared(&solver::own_key(field, &grid.placeholders)?), field.clone()));
                }
                None => {}
            }
        }
        keys.arrange_by(|a, b| a.0.cmp(&b.0));
        let runs =
            grid.control(TUNE_RUNS).map_or(Ok(DEFAULT_RUNS), |field| field.integer(limits::TUNE_RUNS))?;
        let tunings = grid.control(TUNINGS).map_or(Ok(1), |field| field.integer(limits::TUNINGS))? as u32;
        Ok(Some(Self { table: table.clone(), keys, runs, tunings }))
    }

    /// The cell for one combination of the grid's values, of which `untuned` is the setting. `None` if
    /// none of the tuned parameters matters there.
    pub fn cell(&self, untuned: &Setting, given: Vec<(String, String)>) -> Result<Option<Cell>, Diagnostic> {
        let algorithm = untuned.algorithm;
        let mut dimensions = Vec::new();
        for (key, field) in &self.keys {
            let range = range(field, algorithm.parameter(key), untuned.n)?;
            dimensions.push(Dimension { key: key.clone(), range });
        }
        let mut cell = Cell {
            algorithm,
            n: untuned.n,
            given,
            dimensions,
            exclusions: Vec::new(),
            runs: self.runs,
            objective: None,
        };
        let can_matter = |dimension: &&Dimension| {
            let Some(parameter) = algorithm.parameter(&dimension.key) else { return true };
            let on_tuned = parameter
                .only_with
                .and_then(|(other, wanted)| Some(cell.dimension(other)?.has_any_of(wanted)));
            on_tuned.unwrap_or_else(|| cell.can_use(parameter))
        };
        cell.dimensions = cell.dimensions.iter().filter(can_matter).cloned().collect();
        if cell.dimensions.is_empty() {
            return Ok(None);
        }
        if untuned.max_nodes().is_none() && untuned.timeout().is_none() {
            return Err(self.table.blame_key(
                "tuning needs a limit, which says what a failed run costs\ngive the grid `max_nodes`, or `timeout` for a solver that counts no nodes",
            ));
        }
        Ok(Some(cell))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().map(|(key, _)| key)
    }

    pub fn field(&self, name: &str) -> Option<&Field<'a>> {
        self.keys.iter().find(|(key, _)| key.name() == name).map(|(_, field)| field)
    }
}

fn check_tunable(field: &Field, grid: &GridKeys) -> Result<(), Diagnostic> {
    let GridKeys { fields, algorithms, placeholders } = grid;
    let key = field.key;
    let is_tunable =
        |parameter: &&Parameter| parameter.role == Role::Parameter && parameter.name != COMMAND.name;
    let in_stdin = external::placeholders(&Vec::from_iter(fields.text(STDIN)?));
    let used = || placeholders.iter().chain(&in_stdin);
    let is_placeholder = used().any(|name| field.is(name));
    let is_fixed = match algorithms.iter().find_map(|algorithm| algorithm.parameter(key)) {
        Some(parameter) => !is_tunable(&parameter),
        None => {
            ALWAYS_FILLED.iter().any(|name| field.is(name)) || is_option(&names::canonical(key), placeholders)
        }
    };
    if is_fixed {
        return Err(field.blame_key(format!(
            "`{key}` cannot be tuned, because it is no parameter of the search\nmove it above the [grid.tune] line"
        )));
    }
    let is_known = is_placeholder || algorithms.iter().any(|algorithm| algorithm.parameter(key).is_some());
    if is_known && fields.get(key).is_some() {
        return Err(field.blame_key(format!(
            "`{key}` is both in the grid and in `tune`\nkeep it in the grid to compare its values, or in `tune` to have one chosen"
        )));
    }
    if is_known {
        return Ok(());
    }
    let declared = algorithms.iter().flat_map(|algorithm| algorithm.parameters).filter(is_tunable);
    let own = used().map(String::as_str).filter(|name| !ALWAYS_FILLED.contains(name));
    let allowed: IndexSet<&str> = declared.map(|parameter| parameter.name).chain(own).collect();

    let refusal = names::unknown("parameter to tune", key, &Vec::from_iter(allowed));
    Err(field.blame_key(format!(
        "{refusal}\nevery key below [grid.tune] belongs to it, so put the grid's own keys above it"
    )))
}

/// An external solver's placeholder has no `parameter`.
fn range(field: &Field, parameter: Option<&Parameter>, n: usize) -> Result<Range, Diagnostic> {
    if field.is_table() {
        let table = field.table()?;
        if table.get("step").is_none() && table.get("times").is_none() {
            return numbers(field, &table, parameter, n);
        }
    }
    list(field, parameter, n)
}

fn value_of(text: &str, parameter: Option<&Parameter>, n: usize) -> Result<Value, String> {
    let Some(parameter) = parameter else { return Ok(Value::untyped(text.trim())) };
    parameter.parse_at(text, n)?.ok_or_else(|| "this value is empty\nremove it".to_owned())
}

fn list(field: &Field, parameter: Option<&Parameter>, n: usize) -> Result<Range, Diagnostic> {
    let written = values(field)?;
    if written.len() < 2 {
        return Err(field.blame(format!(
            "one value leaves nothing to choose\ngive `{}` a list or a range, or move it above the [grid.tune] line",
            field.key
        )));
    }
    let mut list: IndexSet<Value> = IndexSet::new();
    for item in written {
        list.insert(item.read(|text| value_of(text, parameter, n))?);
    }
    let place = |value: &Value| value.number().unwrap_or(f64::INFINITY);
    let mut list = Vec::from_iter(list);
    list.arrange_by(|a, b| place(a).total_cmp(&place(b)));
    Ok(Range::List(list))
}

fn numbers(
    field: &Field,
    table: &Fields,
    parameter: Option<&Parameter>,
    n: usize,
) -> Result<Range, Diagnostic> {
    table.allow_only(&["from", "to", "log", "step", "times"], "range key")?;
    if let Some(parameter) =
        parameter.filter(|known| !matches!(known.kind, Kind::Integer { .. } | Kind::Real { .. }))
    {
        return Err(field.blame(format!(
            "`{}` is no number, so it has no range\nlist some of {}",
            field.key,
            parameter.allowed()
        )));
    }
    let (Some(from), Some(to)) = (table.get("from"), table.get("to")) else {
        return Err(
            field.blame("a range needs `from` and `to`\nfor example { from = 4, to = 200, log = true }")
        );
    };
    let is_whole = match parameter {
        Some(parameter) => matches!(parameter.kind, Kind::Integer { .. }),
        None => [from, to].iter().all(|end| matches!(end.value.get_ref(), DeValue::Integer(_))),
    };
    let number = |end: &Field| {
        let value = value_of(&scalar(end)?, parameter, n).map_err(|message| end.blame(message))?;
        let number = value.number().or_else(|| value.to_string().parse().ok());
        let number = number.filter(|number: &f64| number.abs() < 1e15);
        number.ok_or_else(|| {
            end.blame(format!("`{}` must be a number below 10^15\nwrite one, or list the values", end.key))
        })
    };
    let low = number(from)?;
    let high = number(to)?;
    let is_log = table.flag("log")?.unwrap_or(false);
    if low >= high {
        return Err(field.blame(format!("this range runs from {low} to {high}, and so leaves nothing to choose\nmake `from` smaller than `to`")));
    }
    if is_log && low <= 0.0 {
        return Err(from.blame("a logarithmic range must start above 0\nraise `from`, or remove `log`"));
    }
    if parameter.is_none() && is_whole && high - low == 1.0 {
        return Err(field.blame(format!(
            "this could mean two whole numbers, or all numbers between them\nwrite [{low}, {high}], or {{ from = {low}.0, to = {high}.0 }}"
        )));
    }
    Ok(Range::Numbers { from: low, to: high, is_log, is_whole })
}
