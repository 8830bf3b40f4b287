//! The measures that an experiment knows, and the names of their metrics.

use super::Entry;
use super::fields::{Field, Fields};
use super::metric::{Counted, Criterion, End, Figure, Metric, Statistic};
use super::source::Diagnostic;
use crate::external::usage;
use crate::search::{Choice, Measure, Over, Unit, user_names};
use crate::support::names;

/// The metrics that are no statistic of a measure, in all their spellings.
const RATES_AND_COSTS: [(&str, Metric); 8] = [
    ("failure_rate", Metric::FailureRate),
    ("success_rate", Metric::SuccessRate),
    ("success", Metric::SuccessRate),
    ("solved", Metric::SuccessRate),
    ("solvable_rate", Metric::SolvableRate),
    ("ert", Metric::ERT),
    ("ert_us", Metric::ERT_TIME),
    ("ert_time", Metric::ERT_TIME),
];

const HOW_TO_DECLARE: &str = "a measure of your own is declared under [measures]";

#[derive(Clone)]
pub struct Measures {
    /// Each under all its names. The user's come first, and so hide any of ours.
    named: Vec<(&'static str, Measure)>,
    /// Whether the runs may have measures that nobody has declared.
    is_open: bool,
}

impl Default for Measures {
    fn default() -> Self {
        let mut named: Vec<_> = Measure::built_in().map(|measure| (measure.name, measure)).collect();
        named.extend([("duration", Measure::DURATION), ("time", Measure::DURATION)]);
        Self { named, is_open: false }
    }
}

impl Measures {
    pub fn read(top: &Fields, entries: &[Entry]) -> Result<Self, Diagnostic> {
        let mut measures = Self::default();
        let recorded = entries.iter().flat_map(|entry| usage::recorded_by(&entry.setting));
        for (key, measure) in recorded {
            measures.add(key, measure);
            measures.add(measure.name, measure);
        }
        for &measure in entries.iter().flat_map(|entry| entry.setting.algorithm.measures) {
            measures.add(measure.name, measure);
        }
        for field in top.tables("measures")?.iter().flat_map(|table| &table.all) {
            let measure = measures.declare(field)?;
            measures.add(names::kept(&names::canonical(field.key)), measure);
        }
        measures.is_open = entries.iter().any(Entry::has_others_counts);
        Ok(measures)
    }

    /// It takes the place of any measure that has the same column.
    fn add(&mut self, name: &'static str, measure: Measure) {
        self.named.retain(|(known, _)| *known != name);
        for (_, known) in self.named.iter_mut().filter(|(_, known)| known.name == measure.name) {
            *known = measure;
        }
        self.named.insert(0, (name, measure));
    }

    fn declare(&self, field: &Field) -> Result<Measure, Diagnostic> {
        let name = names::canonical(field.key);
        if user_names::is_result_name(&name) || !names::is_column_name(&name) {
            let remedy = "use letters, digits and `_`, and no name of nqbench's own results";
            return Err(field.blame_key(format!("`{}` cannot name a measure\n{remedy}", field.key)));
        }
        let table = field.table()?;
        table.allow_only(&["title", "unit", "better", "over"], "measure key")?;
        let mut measure = self.of_column(&name);
        // A user's own `fitness` is better when it is higher too.
        if let Some((_, ours)) = self.named.iter().find(|(known, _)| *known == name) {
            measure.better = ours.better;
        }
        if let Some(title) = table.text("title")?.filter(|title| !title.trim().is_empty()) {
            measure = measure.titled(&title);
        }
        if let Some(field) = table.get("unit") {
            let unit = Unit::named(&field.text()?);
            if ![Unit::Plain, unit].contains(&extra(measure.name).unit) {
                let problem = format!("`{}` has its own unit, and `unit` converts nothing", measure.name);
                return Err(field.blame_key(format!("{problem}\nremove the key")));
            }
            measure.unit = unit;
        }
        measure.better = table.choice("better")?.unwrap_or(measure.better);
        measure.over = table.choice("over")?.unwrap_or(measure.over);
        Ok(measure)
    }

    /// The measure in an extra column of this name.
    pub fn of_column(&self, column: &str) -> Measure {
        let known = self.declared().find(|measure| names::same(measure.name, column));
        known.unwrap_or_else(|| extra(column))
    }

    /// Those that a plug-in, `record` or the file has declared.
    pub fn declared(&self) -> impl Iterator<Item = Measure> {
        self.named.iter().map(|(_, measure)| *measure).filter(Measure::is_extra)
    }

    /// A measure's own name stands for its mean.
    fn known_metric(&self, typed: &str) -> Option<Metric> {
        let means = self.named.iter().map(|&(name, measure)| (name, Metric::mean(measure)));
        let counts = Counted::ALL.iter().map(|&kind| (kind.name(), Metric::Count(kind)));
        let mut plain = means.chain(RATES_AND_COSTS).chain(counts);
        if let Some((_, metric)) = plain.find(|(name, _)| names::same(name, typed)) {
            return Some(metric);
        }
        for &(name, measure) in &self.named {
            let is_meant =
                |statistic: &&Statistic| names::same(&format!("{}_{name}", statistic.name()), typed);
            if let Some(&statistic) = Statistic::ALL.iter().find(is_meant) {
                return Some(Metric::of(statistic, measure));
            }
        }
        None
    }

    /// A measure that only the runs can confirm. A slip of one letter in a name of ours does not pass for one.
    fn undeclared(&self, name: &str) -> Option<Measure> {
        let is_slip = self.names().iter().any(|known| strsim::damerau_levenshtein(known, name) <= 1);
        let is_possible = self.is_open && names::is_column_name(name) && !user_names::is_result_name(name);
        (is_possible && !is_slip).then(|| extra(name))
    }

    fn names(&self) -> Vec<&'static str> {
        let others = RATES_AND_COSTS.iter().map(|(name, _)| *name);
        self.named.iter().map(|(name, _)| *name).chain(others).collect()
    }

    pub fn metric(&self, typed: &str) -> Result<Metric, String> {
        let name = names::canonical(typed);
        let with_statistic =
            name.split_once('_').and_then(|(start, rest)| Some((Statistic::parse("", start).ok()?, rest)));
        let (statistic, rest) = with_statistic.unwrap_or((Statistic::Mean, &name));
        let is_slip =
            Metric::publishable().any(|known| strsim::damerau_levenshtein(&known.name(), &name) <= 1);
        match (self.known_metric(typed), self.undeclared(rest)) {
            (Some(metric), _) => Ok(metric),
            (None, Some(measure)) if !is_slip => Ok(Metric::of(statistic, measure)),
            _ => {
                let mut known: Vec<String> = Metric::publishable().map(Metric::name).collect();
                let others = self.declared().chain([Measure::FITNESS]);
                known.extend(others.map(|measure| Metric::mean(measure).name()));
                let statistics = "in place of `mean`, a metric may have median, sd, min, max, q1 or q3";
                Err(format!("{}\n{statistics}\n{HOW_TO_DECLARE}", names::unknown("metric", typed, &known)))
            }
        }
    }

    /// A metric, or with `_low` or `_high` an end of its interval.
    pub fn figure(&self, typed: &str) -> Result<Figure, String> {
        if let Some(metric) = self.known_metric(typed) {
            return Ok(metric.into());
        }
        let name = names::canonical(typed);
        for &end in End::ALL {
            if let Some(start) = name.strip_suffix(&format!("_{}", end.name())) {
                return Ok(Figure { metric: self.metric(start)?, end: Some(end) });
            }
        }
        self.metric(typed).map(Figure::from)
    }

    pub fn criterion(&self, typed: &str) -> Result<Criterion, String> {
        let name = names::canonical(typed);
        let measure = match self.known_metric(typed) {
            None if name == "cost" => return Ok(Criterion::Ert),
            Some(Metric::ERT) => return Ok(Criterion::Ert),
            Some(Metric::SuccessRate) => return Ok(Criterion::Success),
            Some(Metric::Of(Statistic::Mean, measure, _)) => Some(measure),
            Some(_) => None,
            None => self.undeclared(name.strip_prefix("mean_").unwrap_or(&name)),
        };
        measure.map(Criterion::By).ok_or_else(|| {
            let measures = self.named.iter().map(|(_, measure)| measure.short_name());
            let known: indexmap::IndexSet<&str> =
                ["success", "cost", "ert"].into_iter().chain(measures).collect();
            format!("{}\n{HOW_TO_DECLARE}", names::unknown("metric", typed, &Vec::from_iter(known)))
        })
    }
}

/// Memory and CPU time have their titles and units even where they are imported.
fn extra(name: &str) -> Measure {
    let mut metered = usage::OFFERED.into_iter().map(|(_, measure)| measure);
    metered.find(|measure| measure.name == name).unwrap_or_else(|| Measure::extra(names::kept(name)))
}

/// Gives these metrics the table's `over`.
pub fn apply_over<'m>(
    table: &Fields,
    metrics: impl IntoIterator<Item = &'m mut Metric>,
) -> Result<(), Diagnostic> {
    let Some(field) = table.get("over") else { return Ok(()) };
    let wanted = field.read(|text| Over::parse("over", text))?;
    let mut applies = false;
    for metric in metrics {
        if let Metric::Of(.., over) = metric {
            *over = wanted;
            applies = true;
        }
    }
    let refusal = "rates, counts of runs and expected costs are always over all runs\nremove `over`, or name a measure such as nodes";
    if applies { Ok(()) } else { Err(field.blame_key(refusal)) }
}
