//! How far each setting gets, in words.

use super::{name, names};
use crate::analysis::Sample;
use crate::analysis::answer::Reach;
use crate::analysis::growth::Fit;
use crate::experiment::metric::Metric;
use crate::experiment::{Levels, Model};
use crate::report::document::{Cell, Table, TableOf};
use crate::search::Measure;
use crate::support::names::listed;
use crate::support::numbers::{grouped, rounded};

/// A sentence follows at most this many settings.
const MOST_FOLLOWED: usize = 3;

/// The reaches are in descending order, and the first has solved.
pub fn sentences(reaches: &[Reach], levels: &Levels) -> Vec<String> {
    let size = |reach: &Reach| reach.furthest.map(|sample| sample.entry.setting.n);
    let solving: Vec<&Reach> = reaches.iter().filter(|reach| reach.furthest.is_some()).collect();
    // Settings that get equally far are all named, or all left to the table.
    let first_unnamed = solving.get(MOST_FOLLOWED).and_then(|reach| size(reach));
    let named: Vec<&Reach> = solving.iter().copied().filter(|reach| size(reach) > first_unnamed).collect();
    let up_to = |reach: &&Reach| {
        format!("{} (n = {})", name(reach.samples[0], levels), grouped(size(reach).unwrap_or(0)))
    };
    let furthest = grouped(size(&reaches[0]).unwrap_or(0));
    let mut sentences = vec![match named.len() {
        0 => format!("Several settings get equally far, and solve most runs at n = {furthest}."),
        _ if reaches.len() == 1 => format!(
            "The largest size at which {} solves most runs is n = {furthest}.",
            name(reaches[0].samples[0], levels)
        ),
        _ => format!("The largest boards are solved by {}.", listed(named.iter().map(up_to))),
    }];
    let open: Vec<&Sample> =
        reaches.iter().filter(|reach| reach.is_at_last_size()).map(|reach| reach.samples[0]).collect();
    sentences.extend(match open.len() {
        0 if reaches.len() == 1 => Some("On larger boards, it mostly fails.".to_owned()),
        0 => None,
        all if all == reaches.len() => Some("Larger boards were not tried.".to_owned()),
        _ => Some(format!("Larger boards were not tried for {}.", names(&open, levels))),
    });
    let growing = named.iter().copied().filter(|reach| reach.unit == reaches[0].unit);
    let rate = |reach: &Reach| {
        Some(format!("{} for {}", formula(reach.growth.as_ref()?), name(reach.samples[0], levels)))
    };
    let rates: Vec<String> = growing.filter_map(rate).collect();
    if !rates.is_empty() {
        let cost = if reaches[0].unit == Measure::NODES {
            "nodes per solution grow"
        } else {
            "time per solution grows"
        };
        sentences.push(format!("Over the largest sizes, the {cost} roughly as {}.", listed(rates)));
    }
    sentences
}

fn formula(fit: &Fit) -> String {
    match fit.model {
        Model::Power => format!("n^{:.1}", fit.rate.value).replace("-0.0", "0.0").replace('-', "−"),
        Model::Exponential => format!("{}^n", fit.show(fit.rate.value)),
    }
}

pub fn table(reaches: &[Reach], levels: &Levels) -> Table {
    let mut caption =
        "The largest size at which each setting solves over half of its runs, and its time there.".to_owned();
    if reaches.iter().any(|reach| reach.growth.is_some()) {
        caption += " Growth is a rough fit, and may not hold beyond its sizes.";
    }
    let size = |n: usize| Cell::new(grouped(n), Some(n as f64));
    let growth = |reach: &Reach| {
        let fit = reach.growth.as_ref()?;
        let unit = if reach.unit == Measure::NODES { "nodes" } else { "time" };
        let [first, last] = [fit.sizes[0], fit.sizes[fit.sizes.len() - 1]].map(rounded);
        Some(Cell::text(format!("{} in {unit}, for n = {first} to {last}", formula(fit))))
    };
    let time = |reach: &Reach| reach.furthest.and_then(|sample| sample.value(Metric::ERT_TIME));
    TableOf::new("best-1", caption, reaches)
        .column("Setting", |reach| Cell::text(levels.setting_name(&reach.samples[0].short_name)))
        .column("Largest n solved", |reach| {
            reach
                .furthest
                .map_or(Cell::new("none".to_owned(), Some(0.0)), |sample| size(sample.entry.setting.n))
        })
        .column("Tried up to n", |reach| size(reach.samples[reach.samples.len() - 1].entry.setting.n))
        .column("Time per solution", |reach| Cell::number(time(reach), |time| Metric::ERT_TIME.show(time)))
        .column("Growth", |reach| growth(reach).unwrap_or_default())
        .done()
}
