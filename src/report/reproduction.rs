//! Says whether the published figures were reproduced.

use indexmap::IndexSet;

use super::document::{Cell, Table};
use super::summary::by_setting;
use crate::analysis::Sample;
use crate::analysis::reproduction::{Agreement, Check};
use crate::experiment::metric::Metric;
use crate::search::Unit;
use crate::support::numbers::{counted, grouped, p_value, percent, rounded};
use crate::support::order::Arrange;

/// What there is to say beyond the headline, in whole sentences.
pub fn remarks(checks: &[Check]) -> Option<String> {
    let with = |agreement: Agreement| -> Vec<&Check> {
        checks.iter().filter(|check| check.agreement == agreement).collect()
    };
    let differing = with(Agreement::Differs);
    let judged = [with(Agreement::Agrees), differing.clone()].concat();
    let mut sentences = Vec::new();
    for metric in Metric::publishable() {
        let of_metric: Vec<&Check> =
            differing.iter().copied().filter(|check| check.metric == metric).collect();
        sentences.extend(differences(of_metric));
    }
    sentences.extend(our_units(&judged));
    let without_runs = judged.iter().filter(|check| check.lacks_runs && !check.is_exact).count();
    if without_runs > 0 {
        sentences.push(format!("The number of published runs is not given for {}, so only our error and the rounding are allowed for there.", counted(without_runs, "figure")));
    }
    if let count @ 1.. = with(Agreement::CannotTell).len() {
        sentences.push(format!(
            "There is no verdict on {}, because our runs are too few, are not independent, give no such figure, or leave instances undecided.",
            counted(count, "published figure")
        ));
    }
    if !with(Agreement::OtherHardware).is_empty() {
        sentences.push("Published durations come from other hardware, and are not judged.".to_owned());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Another program's iteration is rarely our step, so a verdict on one says what ours is.
fn our_units(judged: &[&Check]) -> IndexSet<String> {
    let of_check = |check: &&Check| {
        let algorithm = check.sample.entry.setting.algorithm;
        let (unit, meaning) = match check.metric {
            Metric::MEAN_STEPS => ("step", algorithm.step?),
            Metric::MEAN_NODES | Metric::MEDIAN_NODES | Metric::ERT => ("node", algorithm.node?),
            _ => return None,
        };
        Some(format!("In our {}, a {unit} is {meaning}.", algorithm.name))
    };
    judged.iter().filter_map(of_check).collect()
}

/// Only how many of the figures agree.
pub fn headline(checks: &[Check]) -> Option<String> {
    let judged: Vec<&Check> = checks
        .iter()
        .filter(|check| matches!(check.agreement, Agreement::Agrees | Agreement::Differs))
        .collect();
    let differing = judged.iter().filter(|check| check.agreement == Agreement::Differs).count();
    (!judged.is_empty()).then(|| tally(&judged, differing))
}

fn tally(judged: &[&Check], differing: usize) -> String {
    let is_rounded = |check: &&Check| check.agreement == Agreement::Agrees && size_of_gap(check) > 1e-9;
    let how = match judged.iter().filter(|check| check.is_exact).count() {
        0 => "within sampling error",
        exact if exact == judged.len() && judged.iter().any(is_rounded) => "to the last published digit",
        exact if exact == judged.len() => "exactly",
        _ => "within sampling error, or exactly where a search is deterministic",
    };
    match (judged.len(), judged.len() - differing) {
        (1, 1) => format!("The published figure is reproduced {how}."),
        (1, _) => format!("The published figure is not reproduced {how}."),
        (2, 2) => format!("Both published figures are reproduced {how}."),
        (all, _) if differing == 0 => format!("All {} published figures are reproduced {how}.", grouped(all)),
        (all, agreeing) => format!(
            "Of the {} published figures, {} {} reproduced {how}.",
            grouped(all),
            grouped(agreeing),
            if agreeing == 1 { "is" } else { "are" }
        ),
    }
}

/// How far off the figures of one metric are.
fn differences(mut checks: Vec<&Check>) -> Option<String> {
    checks.arrange_by(|a, b| size_of_gap(a).total_cmp(&size_of_gap(b)));
    let largest = checks.last()?;
    let title = largest.metric.words();
    let setting = format!("“{}” at {}", largest.sample.name, largest.sample.size_and_instances());
    let ours = shown(largest, largest.ours?.value);
    let theirs = shown(largest, largest.theirs);
    let figures = format!("{ours} against a published {theirs}, a difference of {}", gap(largest).text);
    if let [only] = checks[..] {
        let chance = if only.is_exact { "" } else { ", which is more than chance explains" };
        return Some(format!("Our {title} for {setting} is {figures}{chance}."));
    }
    let settings = counted(checks.len(), "setting");
    if checks.iter().any(|check| is_gap_relative(check) != is_gap_relative(largest)) {
        return Some(format!("Our figure for {title} differs in {settings}, such as {setting}: {figures}."));
    }
    Some(format!(
        "Our figure for {title} differs in {settings}, by {} at the least. The largest gap is for {setting}: {figures}.",
        gap_in_words(checks[0])
    ))
}

fn size_of_gap(check: &Check) -> f64 {
    let gap = check.ours.map_or(0.0, |ours| (ours.value - check.theirs).abs());
    if is_gap_relative(check) { gap / check.theirs } else { gap }
}

fn is_gap_relative(check: &Check) -> bool {
    check.metric.unit() != Unit::Share && !check.is_exact && check.theirs != 0.0
}

fn shown(check: &Check, value: f64) -> String {
    check.metric.show(value) + if check.metric.unit() == Unit::Share { "%" } else { "" }
}

/// Ours less theirs: in points for a rate, and otherwise in percent of theirs or as it is.
fn gap(check: &Check) -> Cell {
    let gap = match check.ours {
        Some(ours) if check.agreement != Agreement::OtherHardware => ours.value - check.theirs,
        _ => return Cell::default(),
    };
    let sign = match gap {
        0.0 => "",
        ..0.0 => "−",
        _ => "+",
    };
    Cell::new(format!("{sign}{}", gap_in_words(check)), Some(size_of_gap(check).copysign(gap)))
}

fn gap_in_words(check: &Check) -> String {
    let size = size_of_gap(check);
    match check.metric.unit() {
        Unit::Share => format!("{} points", percent(size)),
        _ if is_gap_relative(check) && size.is_finite() => format!("{:.1}%", 100.0 * size),
        _ => rounded(size),
    }
}

pub fn table(checks: &[Check]) -> Option<Table> {
    let caption = "Our figures beside the published ones. The difference is ours minus theirs, and p is adjusted by Holm's method for the number of figures.";
    let samples: Vec<&Sample> = checks.iter().map(|check| check.sample).collect();
    let table = by_setting("published", caption, &samples)
        .with_items(checks)
        .column("Figure", |check| {
            Cell::text(format!(
                "{}{}",
                check.metric.title(),
                if check.metric.unit() == Unit::Share { ", %" } else { "" }
            ))
        })
        .column("Ours [95%]", |check| Cell::estimate(check.ours, |value| check.metric.show(value)))
        .column("Published", |check| Cell::number(Some(check.theirs), |value| check.metric.show(value)))
        .column("Difference", gap)
        .column("p", |check| Cell::number(check.p_holm, p_value))
        .column("Verdict", |check| {
            Cell::text(match check.agreement {
                Agreement::Agrees => "agrees",
                Agreement::Differs => "differs",
                Agreement::CannotTell => "cannot tell",
                Agreement::OtherHardware => "other hardware",
            })
        });
    (!checks.is_empty()).then(|| table.done())
}
