//! `[[plot]]` tables.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::fields::{Field, Fields};
use super::filter::{factor, filter_of};
use super::measures::apply_over;
use super::metric::{Metric, Statistic};
use super::plot_kind::{Holds, PlotKind};
use super::source::Diagnostic;
use super::{AxisSpec, Entry, Filter, Look, Measures, limits};
use crate::search::{Choice, Counter, Key, Measure, Role, Series, Unit, choices, key};
use crate::support::names;

choices! {
    /// What a convergence figure has on its horizontal axis.
    pub enum Along { Nodes = "nodes", Steps = "steps", Duration = "duration" | "duration_us" | "time" }
}

impl Along {
    pub fn measure(self) -> Measure {
        match self {
            Self::Nodes => Measure::NODES,
            Self::Steps => Counter::STEPS.measure(),
            Self::Duration => Measure::DURATION,
        }
    }
}

choices! {
    /// How a figure may grow with n.
    pub enum Model { Power = "power", Exponential = "exponential" }
}

const BEST_SO_FAR: [Metric; 2] = [Metric::MEAN_CONFLICTS, Metric::mean(Measure::FITNESS)];

const KEYS: [&str; 22] = [
    "name", "kind", "x", "y", "value", "series", "facet", "where", "log_x", "log_y", "title", "size",
    "width", "height", "style", "x_label", "y_label", "x_limits", "y_limits", "fit", "over", "across",
];

/// A figure that is asked for. Every name in it is one that the experiment has.
#[derive(Clone, Debug)]
pub struct PlotSpec {
    pub name: String,
    pub kind: PlotKind,
    pub metric: Metric,
    /// The series that a convergence figure shows in place of the best conflicts.
    pub recorded: Option<Series>,
    pub along: Along,
    pub fit: Option<Model>,
    /// What varies along the horizontal axis, for the kinds that have a parameter there.
    pub x: Option<Key>,
    /// What has a colour of its own; in a heat map, a row.
    pub series: Option<Key>,
    pub facet: Option<Key>,
    pub filter: Filter,
    /// The places of the settings that an automatic figure is about, if it is not about all.
    pub only: Option<Vec<usize>>,
    /// The key of the problem that a ranks plot is over, if it names one.
    pub across: Option<Key>,
    /// The settings on the two axes of a scatter plot.
    pub sides: Vec<Filter>,
    pub x_axis: AxisSpec,
    pub y_axis: AxisSpec,
    pub title: Option<String>,
    pub look: Look,
    /// Whether nqbench chose it, and may leave out a panel that shows nothing.
    pub is_automatic: bool,
}

impl PlotSpec {
    pub fn new(name: &str, kind: PlotKind, metric: Metric) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            metric,
            recorded: None,
            along: Along::Nodes,
            fit: None,
            x: None,
            series: None,
            facet: None,
            filter: Filter::default(),
            only: None,
            across: None,
            sides: Vec::new(),
            x_axis: AxisSpec::default(),
            y_axis: AxisSpec::default(),
            title: None,
            look: Look::default(),
            is_automatic: true,
        }
    }

    pub fn shows_times(&self) -> bool {
        self.metric.unit() == Unit::Microseconds || self.along == Along::Duration
    }

    /// The series that its curves come from, if they do not come from traces.
    pub fn series_needed(&self) -> Option<Series> {
        self.recorded.or((self.along == Along::Steps).then_some(Series::BEST_CONFLICTS))
    }
}

pub fn read_all(
    top: &Fields,
    entries: &[Entry],
    measures: &Measures,
    look: Look,
) -> Result<Vec<PlotSpec>, Diagnostic> {
    let read = |table: &Fields, number| read(table, number, entries, measures, look);
    read_named(top, "plot", limits::PLOTS, read, |plot| &plot.name)
}

/// Reads each table under `key`, with its number from 1. Their names must differ.
pub fn read_named<T>(
    top: &Fields,
    key: &str,
    most: usize,
    read: impl Fn(&Fields, usize) -> Result<T, Diagnostic>,
    name_of: fn(&T) -> &str,
) -> Result<Vec<T>, Diagnostic> {
    let mut specs = Vec::new();
    let mut names = HashSet::new();
    for table in top.tables(key)? {
        if specs.len() == most {
            let message = format!("an experiment may have at most {most} {key}s\nremove some");
            return Err(table.blame(message));
        }
        let spec = read(&table, specs.len() + 1)?;
        let name = name_of(&spec);
        // Some file systems ignore letter case.
        if !names.insert(name.to_lowercase()) {
            let message = format!("two {key}s are named `{name}`\ngive each its own name");
            return Err(table.get("name").map_or(table.blame(&message), |field| field.blame(&message)));
        }
        specs.push(spec);
    }
    Ok(specs)
}

fn read(
    table: &Fields,
    number: usize,
    entries: &[Entry],
    measures: &Measures,
    look: Look,
) -> Result<PlotSpec, Diagnostic> {
    table.allow_only(&KEYS, "plot key")?;
    let kind = table.read("kind", |name| PlotKind::parse("plot kind", name))?.unwrap_or(PlotKind::Bar);
    let read_factor = |key: &str| factor(table, key, entries);
    let name = table.get("name").map_or(Ok(format!("{}-{number}", kind.name())), file_name)?;
    let metric_key = metric_key(table, kind, entries, measures)?;
    let mut plot = PlotSpec::new(&name, kind, metric_of(table, metric_key, kind, measures)?);
    (plot.series, plot.facet) = (read_factor("series")?, read_factor("facet")?);
    if matches!(kind.x(), Holds::Levels | Holds::Numbers | Holds::Ranks) {
        plot.x = read_factor("x")?;
    }
    if kind.y() == Holds::Levels
        && metric_key == "value"
        && let Some(rows) = table.get("y")
    {
        if plot.series.is_some() {
            return Err(rows.blame("`y` and `series` both name the heat map's rows\nremove one"));
        }
        plot.series = read_factor("y")?;
    }
    plot.filter = filter_of(table, entries)?;
    if kind.x() == Holds::Side {
        plot.sides = super::scatter::sides(table, &plot.filter, entries)?;
    }
    plot.across = read_factor("across")?;
    if let Some(field) = table.get("across")
        && (kind.x() != Holds::Ranks || plot.across.as_ref().is_some_and(|key| key.role != Role::Problem))
    {
        return Err(field.blame(
            "`across` is for a ranks plot, and names a key of the problem\nuse n, or one such as blocked",
        ));
    }
    if kind.y() == Holds::Series {
        read_convergence(table, &mut plot, entries)?;
    }
    if kind.x() == Holds::Budget
        && let Some(field) = table.get("over")
    {
        return Err(field.blame_key("this kind of plot is always over all runs\nremove `over`"));
    }
    apply_over(table, [&mut plot.metric])?;
    if kind.x() == Holds::Ranks {
        check_ranks(&plot, entries).map_err(|message| table.blame(message))?;
    }
    if let Some(field) = table.get("fit") {
        let is_cost =
            matches!(plot.metric, Metric::Ert(_) | Metric::Of(Statistic::Mean | Statistic::Median, ..));
        if kind.x() != Holds::Numbers || plot.x != Some(key::N.clone()) || !is_cost {
            return Err(field.blame_key("a fit is for a cost against the board size\nuse kind = \"line\" and x = \"n\", with a `y` such as nodes or ert"));
        }
        plot.fit = table.choice("fit")?;
    }
    let [x_unit, y_unit] = [kind.x(), kind.y()].map(|holds| unit(holds, &plot));
    plot.x_axis = AxisSpec::read(table, ["x_label", "log_x", "x_limits"], x_unit)?;
    plot.y_axis = AxisSpec::read(table, ["y_label", "log_y", "y_limits"], y_unit)?;
    // A power is a straight line on two logarithmic axes, and an exponential on one.
    if kind.properties().is_log_log || plot.fit.is_some() {
        plot.x_axis.is_log.get_or_insert(plot.fit != Some(Model::Exponential));
        plot.y_axis.is_log.get_or_insert(true);
    }
    plot.title = table.text("title")?;
    plot.look = look.overridden_by(table)?;
    plot.is_automatic = false;
    Ok(plot)
}

/// What an axis measures. One that holds names has no unit.
fn unit(holds: Holds, plot: &PlotSpec) -> Option<Unit> {
    match holds {
        Holds::Levels | Holds::Settings => None,
        Holds::Progress if plot.along == Along::Duration => Some(Unit::Microseconds),
        Holds::Numbers | Holds::Ranks | Holds::Progress => Some(Unit::Plain),
        Holds::Solved | Holds::Unsolved => Some(Unit::Share),
        Holds::Series if plot.recorded.is_some_and(|series| series.is_share) => Some(Unit::Share),
        Holds::Metric | Holds::Spread | Holds::Side | Holds::Budget | Holds::Series => {
            Some(plot.metric.unit())
        }
    }
}

fn read_convergence(table: &Fields, plot: &mut PlotSpec, entries: &[Entry]) -> Result<(), Diagnostic> {
    let shown: Vec<&Entry> = entries.iter().filter(|entry| plot.filter.matches(entry)).collect();
    let offered = || shown.iter().flat_map(|entry| entry.setting.algorithm.series);
    let name = table.text("y")?.unwrap_or_else(|| Measure::CONFLICTS.name.to_owned());
    let is_recorded = shown.iter().any(|entry| entry.recording.has(&name));
    let best = Measures::default().metric(&name).ok().filter(|metric| BEST_SO_FAR.contains(metric));
    plot.along = table.choice("x")?.unwrap_or(Along::Nodes);
    // A plug-in may have a series of its own called `fitness`.
    if let Some(field) = table.get("y")
        && (best.is_none() || (is_recorded && best != Some(Metric::MEAN_CONFLICTS)))
    {
        let Some(series) = offered().find(|series| names::same(series.name, &name)) else {
            let known: IndexSet<&str> =
                ["conflicts", "fitness"].into_iter().chain(offered().map(|series| series.name)).collect();
            return Err(field.blame(names::unknown("series", &name, &Vec::from_iter(known))));
        };
        if !shown.iter().any(|entry| entry.recording.has(series.name)) {
            return Err(field
                .blame(format!("no grid records this series\nput record = [\"{}\"] in one", series.name)));
        }
        plot.recorded = Some(*series);
        return Ok(());
    }
    if !shown.iter().any(|entry| entry.trace) {
        let remedy = "put `trace = true` in a grid, or name a recorded series in `y`";
        return Err(table.blame(format!("a convergence plot needs traces\n{remedy}")));
    }
    plot.metric = best.unwrap_or(plot.metric);
    Ok(())
}

/// Has the steps of each new best board recorded, for the settings that some plot shows against steps.
pub fn record_steps(plots: &[PlotSpec], entries: &mut [Entry]) {
    for plot in plots.iter().filter(|plot| plot.series_needed() == Some(Series::BEST_CONFLICTS)) {
        for entry in entries.iter_mut().filter(|entry| plot.filter.matches(entry)) {
            if entry.trace && entry.setting.algorithm.step.is_some() && entry.imported.is_none() {
                entry.recording.add_unasked(Series::BEST_CONFLICTS);
            }
        }
    }
}

fn check_ranks(plot: &PlotSpec, entries: &[Entry]) -> Result<(), &'static str> {
    let shown = entries.iter().filter(|entry| plot.filter.matches(entry));
    let sizes: HashSet<_> =
        shown.map(|entry| (entry.setting.n, entry.setting.instances().and(Some(entry.problem())))).collect();
    let mut factors = [&plot.x, &plot.series, &plot.facet].into_iter().flatten();
    if sizes.len() < 2 && plot.across.is_none() {
        Err("a ranks plot needs two board sizes or more\nadd sizes, or use kind = \"ranking\"")
    } else if factors.any(|factor| factor.covers(plot.across.as_ref().unwrap_or(&key::N))) {
        Err("a ranks plot is over all board sizes, so `n` is no factor in it\nname a parameter")
    } else if plot.x.is_some() && plot.series.is_some() {
        Err("`x` and `series` both name what is ranked\nkeep one, and give it a list of factors")
    } else {
        Ok(())
    }
}

pub fn file_name(field: &Field) -> Result<String, Diagnostic> {
    let name = field.text()?;
    let is_safe = name.chars().all(|c| c.is_alphanumeric() || "-_ .".contains(c))
        && name.starts_with(char::is_alphanumeric);
    if !is_safe || name.len() > 100 {
        let remedy = "use up to 100 letters, digits, spaces, `-`, `_` and `.`, starting with a letter or \
                      digit; other text goes in `title`";
        return Err(field.blame(format!("this cannot name a file\n{remedy}")));
    }
    Ok(name)
}

/// The key among `x`, `y` and `value` that names the metric. It also checks that the other axis fits the kind.
fn metric_key(
    table: &Fields,
    kind: PlotKind,
    entries: &[Entry],
    measures: &Measures,
) -> Result<&'static str, Diagnostic> {
    let fixed = |key: &str, only: &[&str]| match table.get(key) {
        Some(field) if !field.text().is_ok_and(|text| only.iter().any(|name| names::same(name, &text))) => {
            Err(field.blame(format!("in this kind of plot, `{key}` is always {}\nremove the key", only[0])))
        }
        _ => Ok(()),
    };
    // `max_nodes` is both a factor and a metric, and the factor comes first.
    let has_metric = |key: &str| {
        factor(table, key, entries).is_err() && table.read(key, |name| measures.metric(name)).is_ok()
    };
    match (kind.x(), kind.y()) {
        (Holds::Side, _) => Ok("value"),
        (Holds::Levels, Holds::Levels) if !has_metric("y") => Ok("value"),
        (_, Holds::Settings) if has_metric("x") => fixed("y", &["setting"]).and(Ok("x")),
        (_, Holds::Settings) => fixed("x", &["setting"]).and(Ok("y")),
        (_, Holds::Solved) => fixed("y", &["success_rate", "success", "solved"]).and(Ok("x")),
        (_, Holds::Unsolved) => fixed("y", &["unsolved"]).and(Ok("x")),
        _ => Ok("y"),
    }
}

fn metric_of(table: &Fields, key: &str, kind: PlotKind, measures: &Measures) -> Result<Metric, Diagnostic> {
    if key != "value"
        && let Some(field) = table.get("value")
    {
        return Err(field.blame_key(format!(
            "`value` is for a heat map whose `y` is a parameter\nname the metric in `{key}`"
        )));
    }
    let properties = kind.properties();
    let field = match table.get(key) {
        Some(field) if properties.y != Holds::Series => field,
        _ => return Ok(properties.default_metric),
    };
    let metric = field.read(|name| measures.metric(name))?;
    (properties.objection)(metric).map_or(Ok(metric), |message| Err(field.blame(message)))
}
