//! `[[number]]`: single results, which a paper's prose takes by name.

use super::{cause, chosen};
use crate::analysis::compare::Contest;
use crate::analysis::{self, Sample, Study, factors};
use crate::experiment::metric::Metric;
use crate::experiment::paper::{NumberOf, NumberSpec, Show};
use crate::report::document::{Cell, Table, TableOf};
use crate::report::findings::ratio;
use crate::report::markup::latex;
use crate::search::{Key, Over, Value};
use crate::stats::Estimate;
use crate::support::names::{joined, listed};
use crate::support::numbers::{counted, p_value};

/// Every experiment's file defines these in the same way, so a paper may read several. A name that two of
/// them have must then be given with its experiment.
const MACROS: &str = r"\providecommand{\nq}[1]{\ifcsname nq@\detokenize{#1}\endcsname\csname nq@\detokenize{#1}\expandafter\endcsname
  \else\PackageError{nqbench}{Unknown number `\detokenize{#1}'}{Add it as a [[number]], and run nqbench again.}\fi}%
\providecommand{\nqdefine}[3]{%
  \ifcsname nq@\detokenize{#1/#2}\endcsname\else\ifcsname nq@\detokenize{#2}\endcsname
    \expandafter\gdef\csname nq@\detokenize{#2}\endcsname{\PackageError{nqbench}%
      {Several experiments have `\detokenize{#2}'; name one, as in `\detokenize{#1/#2}'}{}}%
  \else\expandafter\gdef\csname nq@\detokenize{#2}\endcsname{\csname nq@\detokenize{#1/#2}\endcsname}\fi\fi
  \expandafter\gdef\csname nq@\detokenize{#1/#2}\endcsname{#3}}%
";

/// What a writer should know before printing a number, as a clause that follows "it".
enum Remark {
    Plain(String),
    /// The terminal shows it too.
    Warning(String),
}

impl Remark {
    fn text(&self) -> &str {
        let (Self::Plain(text) | Self::Warning(text)) = self;
        text
    }
}

pub struct Number<'e> {
    spec: &'e NumberSpec,
    /// Its text, or why it has none, as a clause that follows "because".
    text: Result<String, String>,
    remarks: Vec<Remark>,
}

pub fn evaluate<'e>(study: &Study<'e>) -> Vec<Number<'e>> {
    let number = |spec: &'e NumberSpec| {
        let mut remarks = Vec::new();
        let text = text_of(spec, study, &mut remarks);
        Number { spec, text, remarks }
    };
    study.experiment.numbers.iter().map(number).collect()
}

fn text_of(spec: &NumberSpec, study: &Study, remarks: &mut Vec<Remark>) -> Result<String, String> {
    let by = match &spec.of {
        NumberOf::Pool => None,
        NumberOf::Levels(by) | NumberOf::Pair(by, _) => Some(by),
    };
    let samples = chosen(study, &spec.filter, by.map_or(&[], std::slice::from_ref));
    if samples.iter().any(|sample| sample.summary.runs == 0) {
        return Err("some of its settings have no runs yet".to_owned());
    }
    if let Metric::Of(_, measure, over) = spec.metric {
        let mut samples = samples.clone();
        if let NumberOf::Pair(by, levels) = &spec.of {
            let is_named = |level: Value| levels.iter().any(|named| named.to_string() == level.to_string());
            samples.retain(|sample| factors::level(sample, by).is_some_and(is_named));
        }
        let matters = |sample: &&Sample| match over {
            Over::All => analysis::failed_with_value(sample, measure) > 0,
            Over::Solved => sample.summary.failures > 0,
        };
        if samples.iter().any(matters) {
            let verb = if over == Over::All { "includes" } else { "leaves out" };
            remarks.push(Remark::Plain(format!("{verb} failed runs")));
        }
        if samples.iter().any(|sample| analysis::share_without_value(sample, measure, over) > 0.0) {
            remarks.push(Remark::Warning(format!("leaves out runs without {}", measure.what_gives_it())));
        }
    }
    if by.is_some() && analysis::groups::any_is_tuned_once(&samples) {
        remarks.push(Remark::Warning(
            "compares only the values that one tuning chose (`tunings` is 1)".to_owned(),
        ));
    }
    match &spec.of {
        NumberOf::Pool => of_pool(spec, &samples, remarks),
        NumberOf::Levels(by) => leaders(spec, by, &samples, study, remarks),
        NumberOf::Pair(by, levels) => of_pair(spec, by, levels, &samples, remarks),
    }
}

fn of_pool(spec: &NumberSpec, samples: &[&Sample], remarks: &mut Vec<Remark>) -> Result<String, String> {
    let metric = spec.metric;
    if samples.len() > 1 {
        remarks.push(Remark::Plain(format!("is pooled over {}", listed(factors::varied(samples)))));
        remarks.extend(fewer_seeds(analysis::shared_repetitions(samples).count(), samples));
    }
    let estimate = analysis::estimate(samples, metric).ok_or("no run gives a value")?;
    let text = |value: f64| metric.unit().amount(value).replace(' ', "\u{a0}").replace('-', "−");
    part(estimate, spec.show, text, remarks)
}

fn part(
    estimate: Estimate,
    show: Show,
    text: impl Fn(f64) -> String,
    remarks: &mut Vec<Remark>,
) -> Result<String, String> {
    if show == Show::Value {
        return Ok(text(estimate.value));
    }
    let (low, high) = estimate.interval.ok_or("that figure has no interval")?;
    if estimate.is_rough {
        remarks.push(Remark::Plain("is a rough interval, from too few independent runs".to_owned()));
    }
    Ok(match show {
        Show::Low => text(low),
        Show::High => text(high),
        _ => format!("{} to {}", text(low), text(high)),
    })
}

fn leaders(
    spec: &NumberSpec,
    by: &Key,
    samples: &[&Sample],
    study: &Study,
    remarks: &mut Vec<Remark>,
) -> Result<String, String> {
    let groups = factors::by(samples, by);
    let pools: Vec<&[&Sample]> = groups.values().map(Vec::as_slice).collect();
    let contest = Contest::new(&pools, by, spec.metric, None).map_err(cause)?;
    let names = |is_meant: &dyn Fn(usize) -> bool| {
        let meant = groups.keys().enumerate().filter(|(place, _)| is_meant(*place));
        listed(meant.map(|(_, level)| study.experiment.levels.name(by, level)))
    };
    if spec.show == Show::Best {
        return Ok(names(&|level| contest.is_among_best(level)));
    }
    let close = names(&|level| contest.is_among_best(level) && !contest.ties_with_leader(level));
    if !close.is_empty() {
        remarks
            .push(Remark::Warning(format!("names a leader that is not significantly better than {close}")));
    }
    Ok(names(&|level| contest.ties_with_leader(level)))
}

fn of_pair(
    spec: &NumberSpec,
    by: &Key,
    levels: &[Value; 2],
    samples: &[&Sample],
    remarks: &mut Vec<Remark>,
) -> Result<String, String> {
    let groups = factors::by(samples, by);
    let place_of = |level: &Value| {
        let known = || joined(groups.keys().take(8).map(|level| format!("`{level}`")), ", ");
        // The user names a combination by its text.
        groups
            .keys()
            .position(|other| other.to_string() == level.to_string())
            .ok_or_else(|| format!("none of its settings has `{level}`; they have {}", known()))
    };
    let a = place_of(&levels[0])?;
    let b = place_of(&levels[1])?;
    let pools: Vec<&[&Sample]> = groups.values().map(Vec::as_slice).collect();
    let contest = Contest::new(&pools, by, spec.metric, Some(a)).map_err(cause)?;
    let pair = contest.family.pair(a, b).ok_or("the two have no like runs")?;
    if pair.scope.is_independent {
        remarks.push(Remark::Plain("compares independent samples".to_owned()));
    } else {
        remarks.extend(fewer_seeds(pair.seeds, &[pools[a], pools[b]].concat()));
    }
    if pair.scope.unmatched > 0 || !pair.scope.held.is_empty() {
        remarks
            .push(Remark::Warning("uses only the settings that have a partner on the other side".to_owned()));
    }
    if !pair.scope.averaged.is_empty() {
        remarks.push(Remark::Plain(format!("is averaged over {}", listed(&pair.scope.averaged))));
    }
    if !pair.scope.confounded.is_empty() {
        remarks.push(Remark::Plain(format!(
            "compares values that also differ in {}",
            listed(&pair.scope.confounded)
        )));
    }
    if spec.show == Show::P {
        return pair
            .p_holm
            .map(p_value)
            .ok_or("deterministic searches are compared without a test".to_owned());
    }
    if !pair.verdict.is_clear() {
        remarks.push(Remark::Plain("compares two values whose difference is not significant".to_owned()));
    }
    let [first, second] = levels;
    let Some(unit) = contest.difference_unit else {
        remarks.insert(0, Remark::Plain(format!("is the figure for {second} divided by that for {first}")));
        return part(pair.effect.map(libm::exp), spec.show, ratio, remarks);
    };
    remarks.insert(0, Remark::Plain(format!("is the figure for {first} minus that for {second}")));
    part(
        pair.effect.map(|gap| unit * gap + 0.0),
        spec.show,
        |gap| spec.metric.show(gap).replace('-', "−"),
        remarks,
    )
}

/// Says so if a figure rests on fewer seeds than some of its settings have.
fn fewer_seeds(seeds: usize, samples: &[&Sample]) -> Option<Remark> {
    let has_more = samples.iter().any(|sample| !sample.is_certain() && sample.summary.runs > seeds as u64);
    has_more
        .then(|| Remark::Warning(format!("uses only the {} that its settings share", counted(seeds, "seed"))))
}

/// `numbers.tex`. A number without a value stops LaTeX where it is used.
pub fn tex(numbers: &[Number], experiment: &str) -> String {
    let definition = |number: &Number| {
        let name = &number.spec.name;
        let body = match &number.text {
            Ok(text) if number.spec.show == Show::P => p_in_latex(text),
            Ok(text) => latex::escape_anywhere(text),
            Err(_) => format!(
                r"\PackageError{{nqbench}}{{The number `\detokenize{{{name}}}' has no value; the report says why}}{{}}"
            ),
        };
        format!("\\nqdefine{{{experiment}}}{{{name}}}{{{body}}}%\n")
    };
    numbers.iter().map(definition).fold(MACROS.to_owned(), |file, line| file + &line)
}

/// The digits are text, as in every other number. In a formula, Spanish would give them a decimal comma.
fn p_in_latex(text: &str) -> String {
    let Some((digits, exponent)) = text.split_once('e') else { return latex::escape_anywhere(text) };
    format!(r"\ensuremath{{\mbox{{{}}}\times10^{{{exponent}}}}}", latex::escape(digits))
}

/// Clauses that follow "note:".
pub fn warnings(numbers: &[Number]) -> Vec<String> {
    let warning = |number: &Number| {
        let name = &number.spec.name;
        match &number.text {
            Err(cause) => Some(format!("the number `{name}` has no value, because {cause}")),
            Ok(_) => {
                let warnings = number.remarks.iter().filter(|remark| matches!(remark, Remark::Warning(_)));
                let weighty: Vec<&str> = warnings.map(Remark::text).collect();
                (!weighty.is_empty()).then(|| format!("the number `{name}` {}", listed(weighty)))
            }
        }
    };
    numbers.iter().filter_map(warning).collect()
}

pub fn table(numbers: &[Number]) -> Option<Table> {
    let remarks = |number: &Number| match &number.text {
        Ok(_) if number.remarks.is_empty() => String::new(),
        Ok(_) => format!("It {}.", listed(number.remarks.iter().map(Remark::text))),
        Err(cause) => format!("It has no value, because {cause}."),
    };
    let table = TableOf::new("paper-numbers", "The numbers that numbers.tex defines.", numbers)
        .column("Name", |number| Cell::text(&number.spec.name))
        .column("Value", |number| number.text.as_ref().map(Cell::text).unwrap_or_default())
        .column("Remarks", |number| Cell::text(remarks(number)));
    (!numbers.is_empty()).then(|| table.done())
}
