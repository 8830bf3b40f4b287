//! What a comparison's seeds can find, in words and as JSON.

use serde_json::{Value as Json, json};

use super::words;
use crate::analysis::compare::{Basis, Comparison, Factor, Power};
use crate::analysis::groups::SamplingUnit;
use crate::experiment::limits;
use crate::support::names::listed;
use crate::support::numbers::{counted, rounded};

/// What is compared, as in "between two settings", with the power of those tests.
pub type NamedPower<'p> = (String, &'p Power);

/// The leading ranking, and the factors that are more than that ranking over again.
pub fn subjects<'p>(comparison: &'p Comparison) -> Vec<NamedPower<'p>> {
    let ranking = comparison.rankings.first();
    let of_settings = ranking.and_then(|ranking| ranking.power.as_ref());
    let is_news =
        |factor: &&Factor| of_settings.is_none() || factor.levels.iter().any(|level| level.size > 1);
    let of_factors = comparison.leading_factors().filter(is_news).filter_map(of_factor);
    of_settings.map(|power| ("two settings".to_owned(), power)).into_iter().chain(of_factors).collect()
}

pub fn of_factor(factor: &Factor) -> Option<NamedPower<'_>> {
    Some((format!("two {}", words::plural_noun(&factor.key)), factor.power.as_ref()?))
}

/// `detect` is a difference that the user wants to know the seeds for.
pub fn paragraph(subjects: &[NamedPower], detect: Option<f64>) -> Option<String> {
    let basis = subjects.first()?.1.basis;
    let units = format!("{}s", subjects[0].1.unit.noun());
    let mut found = Vec::new();
    let mut missed = Vec::new();
    for (subject, power) in subjects {
        match power.detectable() {
            Some(difference) => {
                found.push(format!("{} between {subject}", gap(basis, in_points(basis, difference))))
            }
            None => missed.push(subject.as_str()),
        }
    }
    let mut sentences = Vec::new();
    if !found.is_empty() {
        sentences.push(format!(
            "With these {units}, a difference from the leader in {} may go undetected if it is under about {} (80% power).",
            measure(basis),
            listed(found)
        ));
    }
    if !missed.is_empty() {
        sentences.push(format!(
            "The {units} are too few to find even the largest gap reliably between {}.",
            missed.join(", or between ")
        ));
    }
    if let Some(points) = detect {
        let needed = |(subject, power): &NamedPower| {
            Some(format!("{} for {subject}", counted(power.units_for(points)?, power.unit.noun())))
        };
        let possible: Vec<String> = subjects.iter().filter_map(needed).collect();
        let gap = gap(basis, points);
        sentences.push(if possible.is_empty() {
            format!("No rival can be {gap} behind the leader, so choose a smaller gap.")
        } else {
            format!("Detecting a gap of {gap} with 80% power takes {}.", listed(possible))
        });
    }
    let most_tunings = *limits::TUNINGS.end() as u64;
    let needs_too_many = |(_, power): &NamedPower| {
        let needed = detect.and_then(|points| power.units_for(points));
        power.unit == SamplingUnit::Tuning && needed.is_some_and(|count| count > most_tunings)
    };
    if subjects.iter().any(needs_too_many) {
        sentences.push(format!(
            "A cell may have only {most_tunings} tunings, so raise `repetitions` and `tune_runs` too."
        ));
    }
    if subjects.iter().any(|(_, power)| power.is_rough) {
        sentences.push("That is a rough figure, and may well be too hopeful, because the leader's own interval is rough.".to_owned());
    }
    Some(sentences.join(" "))
}

fn measure(basis: Basis) -> &'static str {
    match basis {
        Basis::Solved => "the success rate",
        Basis::Cost(_) => "cost",
        Basis::Mean(_) => "the mean",
        Basis::Wins(_) => "the share of wins",
    }
}

/// It is rounded up, so that the promise holds.
fn in_points(basis: Basis, difference: f64) -> f64 {
    let points = 100.0 * if basis.is_by_cost() { libm::expm1(difference) } else { difference };
    if points < 10.0 { (points * 10.0).ceil() / 10.0 } else { points.ceil() }
}

fn gap(basis: Basis, points: f64) -> String {
    let number = if points.fract() == 0.0 { rounded(points) } else { points.to_string() };
    match basis {
        Basis::Cost(_) => format!("{number}%"),
        _ if points == 1.0 => "1 point".to_owned(),
        _ => format!("{number} points"),
    }
}

pub fn json(subjects: &[NamedPower], detect: Option<f64>) -> Json {
    let record = |(subject, power): &NamedPower| {
        let needed = detect.and_then(|points| power.units_for(points));
        let tunings = power.groups.as_ref().map(|tunings| tunings.count);
        json!({
            "between": subject,
            "seeds": power.seeds,
            "detectable": power.detectable(),
            "seeds_needed": needed.map(|units| tunings.map_or(units, |count| units.saturating_mul(power.seeds).div_ceil(count))),
            "tunings": tunings,
            "tunings_needed": tunings.and(needed),
            "rough": power.is_rough,
        })
    };
    subjects.iter().map(record).collect()
}
