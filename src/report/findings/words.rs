//! The phrases that all findings share.

use indexmap::IndexSet;

use crate::analysis::Sample;
use crate::analysis::compare::{Basis, Comparison, Verdict};
use crate::analysis::tuned::TUNED_ONCE;
use crate::experiment::metric::Metric;
use crate::experiment::tune::{TUNED, UNTUNED};
use crate::search::{Better, Formula, Key, Measure, Role, Value, key};
use crate::support::names::{capitalised, joined, listed, one_line};
use crate::support::numbers::{counted, duration, grouped, percent, rounded};

/// A sentence names at most this many settings or values, and counts them if there are more.
pub const MOST_NAMED: usize = 4;

/// A name of several words gets quotes, so that a list of such names can be read.
pub fn quoted(name: &str) -> String {
    let name = one_line(name);
    if name.contains([' ', ',']) { format!("“{name}”") } else { name }
}

pub fn setting(sample: &Sample) -> String {
    quoted(&sample.short_name)
}

pub fn settings<'s, 'a: 's>(samples: impl IntoIterator<Item = &'s Sample<'a>>) -> String {
    named_or_counted(samples.into_iter().map(setting).collect(), "setting")
}

/// The same for a negative sentence, which needs "or".
pub fn any_of(samples: &[&Sample]) -> String {
    if samples.len() > MOST_NAMED {
        settings(samples.iter().copied())
    } else {
        joined(samples.iter().map(|sample| setting(sample)), " or ")
    }
}

pub fn named_or_counted(names: Vec<String>, noun: &str) -> String {
    if names.len() > MOST_NAMED { counted(names.len(), noun) } else { listed(names) }
}

/// A choice speaks for itself once its key has been named, but a number or a truth value does not.
pub fn level(key: &Key, value: &Value) -> String {
    match value {
        Value::Text(text) if key.role != Role::Tuning && !Formula::is_one(text) => quoted(text),
        Value::Name(name) => quoted(name),
        _ => level_in_full(key, value),
    }
}

pub fn level_in_full(key: &Key, value: &Value) -> String {
    let text = quoted(&value.to_string());
    match key.role {
        Role::Tuning if [TUNED, UNTUNED].contains(value) => format!("{text} values"),
        _ if key.is_naming() => text,
        _ => format!("{key} = {text}"),
    }
}

/// What one level of the factor is called.
pub fn noun(key: &Key) -> String {
    match key.role {
        Role::Joint => "combination".to_owned(),
        Role::Tuning => "kind of tuning".to_owned(),
        _ if *key == key::LABEL => "group".to_owned(),
        _ if key.is_naming() => key.to_string(),
        _ => format!("value of {key}"),
    }
}

/// The same in one word, for "3 other values".
pub fn rival_noun(key: &Key) -> String {
    Some(noun(key)).filter(|noun| !noun.contains(' ')).unwrap_or_else(|| "value".to_owned())
}

pub fn plural_noun(key: &Key) -> String {
    let noun = noun(key);
    match noun.split_once(' ') {
        Some((first, rest)) => format!("{first}s {rest}"),
        None => format!("{noun}s"),
    }
}

/// A figure with its unit.
pub fn amount(basis: Basis, value: f64) -> String {
    match basis {
        Basis::Solved | Basis::Wins(_) => format!("{}%", percent(value)),
        Basis::Mean(Measure::CONFLICTS) => {
            format!("{} conflict{}", rounded(value), if value == 1.0 { "" } else { "s" })
        }
        Basis::Mean(measure) => measure.unit.amount(value).replace('-', "−"),
        Basis::Cost(_) if value.is_infinite() => "no solution at all".to_owned(),
        Basis::Cost(Measure::DURATION) => duration(value),
        Basis::Cost(_) => format!("{} node{}", rounded(value), if value == 1.0 { "" } else { "s" }),
    }
}

/// A figure for a table whose header has its unit.
pub fn figure(basis: Basis, value: f64) -> String {
    match basis {
        Basis::Cost(unit) if value.is_finite() => Metric::Ert(unit).show(value),
        Basis::Cost(_) => rounded(value),
        Basis::Mean(measure) => measure.unit.show(value).replace('-', "−"),
        _ => percent(value),
    }
}

pub fn title(basis: Basis) -> String {
    match basis {
        Basis::Solved => "Solved, %".to_owned(),
        Basis::Cost(Measure::DURATION) => "Time per solution".to_owned(),
        Basis::Cost(_) => "Nodes per solution".to_owned(),
        Basis::Mean(measure) => capitalised(&Metric::mean(measure).words_with_unit()),
        Basis::Wins(_) => format!("Wins by {}, %", aim(basis)),
    }
}

pub fn aim(basis: Basis) -> String {
    match basis {
        Basis::Solved => "how often they solve".to_owned(),
        Basis::Cost(_) => "the cost per solution".to_owned(),
        Basis::Mean(measure) => Metric::mean(measure).words(),
        Basis::Wins(measure) => measure.best_words(),
    }
}

/// What the leader by a measure's mean does, as in "… has the lowest mean peak memory, 12 MB".
pub fn best_mean(measure: Measure, value: f64, is_plural: bool) -> String {
    let figure = amount(Basis::Mean(measure), value);
    let [gets, has] = if is_plural { ["get", "have"] } else { ["gets", "has"] };
    match (measure, measure.better) {
        (Measure::CONFLICTS, _) => format!("{gets} closest to a solution, with {figure} on average"),
        (_, Better::Lower) => format!("{has} the lowest mean {}, {figure}", measure.words),
        (_, Better::Higher) => format!("{has} the highest mean {}, {figure}", measure.words),
    }
}

/// What follows a verdict on these settings, if it rests on a single tuning. It starts with a space.
pub fn tuned_once(is_tuned_once: bool) -> String {
    if is_tuned_once { format!(" {}.", capitalised(TUNED_ONCE)) } else { String::new() }
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ahead => "better",
        Verdict::Behind => "worse",
        Verdict::NotSeparated => "not significant",
        Verdict::TooFewSeeds => "too few to tell",
        Verdict::NotCompared => "not comparable",
    }
}

/// Programs rely on these.
pub fn verdict_in_json(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ahead => "ahead",
        Verdict::Behind => "behind",
        Verdict::NotSeparated => "not separated",
        Verdict::TooFewSeeds => "too few seeds to tell",
        Verdict::NotCompared => "could not be compared",
    }
}

/// `n = 8, with a queen on 1A, counting all solutions`.
pub fn problem(comparison: &Comparison) -> String {
    match comparison.n() {
        Some(_) => comparison.problem.to_string(),
        None => comparison.problem.described_after("All board sizes".to_owned()),
    }
}

/// `n = 8 and 16`, or each problem in full where they differ in more than their size.
pub fn problems(comparisons: &[&Comparison]) -> String {
    let conditions = comparisons[0].problem.conditions();
    let sizes: IndexSet<String> = comparisons.iter().map(|found| grouped(found.problem.n)).collect();
    if comparisons.iter().all(|found| found.n().is_some() && found.problem.conditions() == conditions) {
        let aside =
            if conditions.is_empty() { String::new() } else { format!(" ({})", conditions.join(", ")) };
        format!("n = {}{aside}", listed(sizes))
    } else if comparisons.len() > 2 {
        format!("{} of the problems with n = {}", grouped(comparisons.len()), listed(sizes))
    } else {
        joined(comparisons.iter().map(|found| problem(found)), "; ")
    }
}

/// What the tests say of one `subject` against its rivals, each of which comes with the subject's verdict.
pub fn verdicts(subject: &str, rivals: &[(String, Verdict)], noun: &str, all_rivals: usize) -> Vec<String> {
    let with = |wanted: Verdict| {
        let names: Vec<String> =
            rivals.iter().filter(|(_, found)| *found == wanted).map(|(name, _)| name.clone()).collect();
        match names.len() {
            0 => None,
            count if count == all_rivals && count > 2 => {
                let all = if wanted == Verdict::Ahead { "all" } else { "the" };
                Some(format!("{all} {} other {noun}s", grouped(count)))
            }
            _ => Some(named_or_counted(names, &format!("other {noun}"))),
        }
    };
    // A name keeps its spelling, so it cannot start a sentence.
    let opening =
        if subject.starts_with("the ") { capitalised(subject) } else { format!("The {noun} {subject}") };
    let tested = match (with(Verdict::Ahead), with(Verdict::NotSeparated)) {
        (Some(beaten), None) => Some(format!("{opening} is significantly better than {beaten}.")),
        (Some(beaten), Some(close)) => Some(format!(
            "{opening} is significantly better than {beaten}. The difference from {close} is not significant."
        )),
        (None, Some(close)) => Some(format!("{opening} does not differ significantly from {close}.")),
        (None, None) => None,
    };
    let behind = with(Verdict::Behind).map(|better| {
        format!("On the runs that can be paired, however, {subject} is significantly worse than {better}.")
    });
    let too_few = with(Verdict::TooFewSeeds)
        .map(|others| format!("There are too few independent runs to tell {subject} from {others}."));
    let not_compared = with(Verdict::NotCompared)
        .map(|others| format!("It was not possible to compare {subject} with {others}."));
    [tested, behind, too_few, not_compared].into_iter().flatten().collect()
}
