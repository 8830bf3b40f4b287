//! `[[table]]` and `[[number]]`: the tables and the single figures that a paper takes from the runs.

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::fields::{Field, Fields};
use super::filter::{factor, filter_of, level_of};
use super::measures::apply_over;
use super::metric::{End, Figure, Metric};
use super::plot::{file_name, read_named};
use super::source::Diagnostic;
use super::{Entry, Filter, Measures, keys_of, limits};
use crate::rows::columns::ROUGH_INTERVALS;
use crate::search::key::{N, SETTING};
use crate::search::{GOAL, Key, Role, Value, choices};
use crate::support::names;

/// The names that the automatic tables have.
static TAKEN: LazyLock<Regex> = LazyLock::new(|| {
    let of_tests =
        r"(best|factors|pairs|variance|two-way-\d+)(-(success|ert|nodes|duration))?(-n\d+(-\d+)?|-\d+)?";
    let others =
        r"summary|statuses|numbers|paper-numbers|published|replays|tuning|tuned-values|fit-.*|ranks-\d+";
    Regex::new(&format!("(?i)^({of_tests}|{others})$")).expect("the pattern is valid")
});

#[derive(Clone)]
pub struct TableSpec {
    pub name: String,
    pub title: Option<String>,
    pub rows: Vec<Key>,
    pub columns: Option<Key>,
    pub figures: Vec<Figure>,
    pub filter: Filter,
    pub has_intervals: bool,
    /// Whether each mean has its standard deviation beside it.
    pub has_deviations: bool,
}

choices! {
    /// The part of a result that a number is.
    pub enum Show {
        Value = "value" | "effect",
        Interval = "interval",
        Low = "low",
        High = "high",
        P = "p" | "p_value" | "p_holm",
        Leader = "leader",
        Best = "best",
    }
}

#[derive(Clone)]
pub enum NumberOf {
    /// All the settings that the filter keeps, pooled.
    Pool,
    Levels(Key),
    Pair(Key, [Value; 2]),
}

#[derive(Clone)]
pub struct NumberSpec {
    pub name: String,
    pub metric: Metric,
    pub filter: Filter,
    pub of: NumberOf,
    pub show: Show,
}

pub fn read_tables(
    top: &Fields,
    entries: &[Entry],
    measures: &Measures,
) -> Result<Vec<TableSpec>, Diagnostic> {
    let read = |table: &Fields, _| read_table(table, entries, measures);
    let specs = read_named(top, "table", limits::PLOTS, read, |spec: &TableSpec| &spec.name)?;
    for (table, spec) in top.tables("table")?.iter().zip(&specs) {
        let is_its_caption =
            |other: &&TableSpec| format!("{}.caption", other.name).to_lowercase() == spec.name.to_lowercase();
        if let Some(other) = specs.iter().find(is_its_caption) {
            let problem = format!(
                "the caption of the table `{}` is written under this name\nchoose another",
                other.name
            );
            return Err(name_of(table, "table")?.blame(problem));
        }
    }
    Ok(specs)
}

pub fn read_numbers(
    top: &Fields,
    entries: &[Entry],
    measures: &Measures,
) -> Result<Vec<NumberSpec>, Diagnostic> {
    let read = |table: &Fields, _| read_number(table, entries, measures);
    read_named(top, "number", limits::NUMBERS, read, |spec| &spec.name)
}

fn name_of<'t>(table: &'t Fields, what: &str) -> Result<&'t Field<'t>, Diagnostic> {
    let message = || format!("this {what} has no `name`\ngive it one, such as name = \"solved\"");
    table.get("name").ok_or_else(|| table.blame(message()))
}

fn figure_of(field: &Field, measures: &Measures) -> Result<Figure, Diagnostic> {
    if names::same(&field.text()?, ROUGH_INTERVALS) {
        return Err(field.blame("this column holds names, and no number\nwith intervals = true, a table marks each rough interval"));
    }
    field.read(|name| measures.figure(name))
}

fn read_table(table: &Fields, entries: &[Entry], measures: &Measures) -> Result<TableSpec, Diagnostic> {
    let name = name_of(table, "table")?;
    table.allow_only(
        &["name", "title", "rows", "columns", "value", "where", "over", "intervals", "sd"],
        "table key",
    )?;
    if TAKEN.is_match(&name.text()?) {
        return Err(name.blame("an automatic table has this name\nchoose another"));
    }
    let columns = factor(table, "columns", entries)?;
    let filter = filter_of(table, entries)?;
    let rows = match factor(table, "rows", entries)? {
        Some(rows) => rows.parts().to_vec(),
        None => usual_rows(entries, &filter, columns.as_ref()),
    };
    if let Some(twice) = columns.iter().flat_map(Key::parts).find(|key| rows.contains(key)) {
        return Err(table.blame(format!("`{twice}` is in both `rows` and `columns`\nkeep it in one")));
    }
    let items = table.get("value").map(Field::items).unwrap_or_default();
    let mut figures: Vec<Figure> =
        items.iter().map(|item| figure_of(item, measures)).collect::<Result<_, _>>()?;
    if figures.is_empty() {
        figures.push(Metric::SuccessRate.into());
    }
    apply_over(table, figures.iter_mut().map(|figure| &mut figure.metric))?;
    let has_deviations = table.flag("sd")?.unwrap_or(false);
    if has_deviations && figures.iter().all(|figure| figure.deviation().is_none()) {
        let message =
            "`sd` goes beside a mean, and this table has none\nname one in `value`, such as mean_nodes";
        return Err(table.blame(message));
    }
    let spec = TableSpec {
        name: file_name(name)?,
        title: table.text("title")?,
        rows,
        figures,
        has_deviations,
        filter,
        has_intervals: table.flag("intervals")?.unwrap_or(false),
        columns,
    };
    let factors: Vec<&Key> = spec.rows.iter().chain(spec.columns.iter().flat_map(Key::parts)).collect();
    check_one_problem(table, entries, &spec.filter, &factors, "name it in `rows`, `columns` or `where`")?;
    Ok(spec)
}

/// A row for each setting, at each size that the columns do not tell apart.
fn usual_rows(entries: &[Entry], filter: &Filter, columns: Option<&Key>) -> Vec<Key> {
    let shown = entries.iter().filter(|entry| filter.matches(entry));
    let sizes: BTreeSet<usize> = shown.map(|entry| entry.setting.n).collect();
    let mut rows = vec![SETTING.clone()];
    if sizes.len() > 1 && columns.is_none_or(|columns| !columns.covers(&N)) {
        rows.push(N.clone());
    }
    rows
}

/// An average over board sizes, or over different goals, would mean nothing.
fn check_one_problem(
    table: &Fields,
    entries: &[Entry],
    filter: &Filter,
    factors: &[&Key],
    remedy: &str,
) -> Result<(), Diagnostic> {
    let mut first_of_cell: HashMap<Vec<Option<Value>>, &Entry> = HashMap::new();
    for entry in entries.iter().filter(|entry| filter.matches(entry)) {
        let mut cell: Vec<Option<Value>> = factors.iter().map(|key| entry.level(key)).collect();
        if factors.contains(&&SETTING) {
            let of_problem = entry.setting.values().filter(|(key, _)| key.role == Role::Problem);
            cell.extend(of_problem.map(|(_, value)| Some(value.clone())));
        }
        let first = *first_of_cell.entry(cell).or_insert(entry);
        if entry.problem() != first.problem() {
            // Not every algorithm has its goal as a key, so that is what remains.
            let differs = |key: &Key| {
                key.role == Role::Problem && *key != GOAL.key() && first.level(key) != entry.level(key)
            };
            let key = keys_of([first, entry]).into_iter().find(differs).unwrap_or(GOAL.key());
            return Err(
                table.blame(format!("this would mix different problems, which differ in `{key}`\n{remedy}"))
            );
        }
    }
    Ok(())
}

fn read_number(table: &Fields, entries: &[Entry], measures: &Measures) -> Result<NumberSpec, Diagnostic> {
    let name = name_of(table, "number")?;
    table.allow_only(&["name", "value", "where", "over", "show", "by", "pair"], "number key")?;
    let text = name.text()?;
    if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
        return Err(
            name.blame("LaTeX could not use this name\nuse the letters a to z, digits, `-`, `_` and `.`")
        );
    }
    let by = factor(table, "by", entries)?;
    let figure =
        table.get("value").map_or(Ok(Metric::SuccessRate.into()), |field| figure_of(field, measures))?;
    let default_show = match figure.end {
        Some(_) if by.is_some() || table.get("show").is_some() => {
            return Err(table.blame(
                "this `value` is one end of an interval\nname the metric alone, and choose the end with `show`",
            ));
        }
        Some(End::Low) => Show::Low,
        Some(End::High) => Show::High,
        None if by.is_some() && table.get("pair").is_none() => Show::Leader,
        None => Show::Value,
    };
    let show = table.choice("show")?.unwrap_or(default_show);
    let filter = filter_of(table, entries)?;
    let across: Vec<&Key> = by.iter().flat_map(Key::parts).filter(|key| key.role == Role::Problem).collect();
    check_one_problem(table, entries, &filter, &across, "choose one in `where`")?;
    let of = match (by, table.get("pair"), show) {
        (by, None, Show::Leader | Show::Best) => NumberOf::Levels(by.unwrap_or(SETTING.clone())),
        (_, Some(_), Show::Leader | Show::Best) => {
            return Err(table.blame("a leader is chosen among all values, and not in a pair\nremove `pair`"));
        }
        (None, Some(_), _) => {
            return Err(table.blame("`pair` names two values of a factor\nname that factor in `by`"));
        }
        (Some(by), Some(pair), _) => {
            let levels = pair_of(pair, &by, entries)?;
            NumberOf::Pair(by, levels)
        }
        (_, None, Show::P) | (Some(_), None, _) => {
            return Err(table.blame(
                "this number compares two values\nname them, as in by = \"crossover\" and pair = [\"pmx\", \"order\"]",
            ));
        }
        (None, None, _) => NumberOf::Pool,
    };
    let mut metric = figure.metric;
    apply_over(table, [&mut metric])?;
    Ok(NumberSpec { name: text, metric, filter, of, show })
}

fn pair_of(field: &Field, by: &Key, entries: &[Entry]) -> Result<[Value; 2], Diagnostic> {
    let level = |item: &Field| {
        // A combination goes by its name in the report, which only the analysis can check.
        if by.role == Role::Joint || *by == SETTING {
            return Ok(Value::Text(item.text()?.into()));
        }
        level_of(by, &super::values::scalar(item)?, entries).map_err(|message| item.blame(message))
    };
    let levels: Vec<Value> = field.items().iter().map(level).collect::<Result<_, _>>()?;
    let pair = <[Value; 2]>::try_from(levels).ok().filter(|[a, b]| a != b);
    pair.ok_or_else(|| field.blame("a pair is two different values\nfor example pair = [\"pmx\", \"order\"]"))
}
