//! Caveats in words. Each is a clause that follows "note:".

use super::words::{setting, settings};
use crate::analysis::compare::{Caveat, given_budget};
use crate::analysis::groups::SamplingUnit;
use crate::analysis::tuned::TUNED_ONCE;
use crate::search::{Measure, Value};
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped, percent};

/// More limits than these are given by their two ends.
const MOST_LIMITS: usize = 4;
const COST_ALLOWS: &str = "the cost per solution allows for that, but the success rate does not";

pub fn clause(caveat: &Caveat) -> String {
    match caveat {
        Caveat::UnequalLimits { limit, values } => {
            let shown = |value: &Option<Value>| match value {
                None => "no limit".to_owned(),
                Some(Value::Integer(nodes)) => grouped(*nodes),
                Some(other) => other.to_string(),
            };
            let values = match &values[..] {
                [first, .., last] if values.len() > MOST_LIMITS => format!("from {} to {}", shown(first), shown(last)),
                _ => listed(values.iter().map(shown)),
            };
            format!("the budgets differ: the settings' values of {limit} are {values}, and some runs reached theirs; {COST_ALLOWS}")
        }
        Caveat::EndsEarly(early) => {
            let soonest = early[0];
            let nodes = counted(soonest.summary.most_nodes_given_up.unwrap_or(0), "node");
            let budget = grouped(given_budget(soonest).unwrap_or(0));
            let more = if early.len() > 1 { format!(", and the failed runs of {} also ended below half their budget", settings(early[1..].iter().copied())) } else { String::new() };
            format!("the budget was not all used: the failed runs of {} were ended by its own rule after at most {nodes} of the {budget} allowed{more}; to compare at equal budgets, change the parameters that end them", setting(soonest))
        }
        Caveat::UnequalEffort { least, most } => format!(
            "the settings do unequal amounts of work: {} gave up after at most {}, while {} used up to {}; {COST_ALLOWS}",
            setting(least), counted(least.summary.most_nodes.unwrap_or(0), "node"), setting(most), grouped(most.summary.most_nodes.unwrap_or(0))
        ),
        Caveat::DifferentWork(Measure::NODES) => "a node is different work in different algorithms, so fewer nodes need not mean less time; --metric ert compares algorithms by time".to_owned(),
        Caveat::DifferentWork(measure) => format!("each algorithm counts its {} in its own way, so fewer of them need not mean less time", measure.words),
        Caveat::UnequalPace { fastest, slowest, factor } => format!(
            "equal budgets of nodes are not equal times: a node of {} took {} times as long as one of {}; a `timeout` gives each the same time",
            setting(slowest), grouped(factor.round() as u64), setting(fastest)
        ),
        Caveat::UnlikeTimes(clause) => clause.clone(),
        Caveat::NodesMayBeAlike => "if all these programs count the same kind of node, `cost = \"nodes\"` compares them by that, and not by time".to_owned(),
        Caveat::Independent(imported) => format!("the runs of {} share too few seeds with this experiment's, so they are compared as independent samples, and every run counts; to pair runs that nqbench made, give this file their `seed` and `repetitions`", settings(imported.iter().copied())),
        Caveat::NoStep(stuck) => format!("{} made no step at all, because the first one needs more nodes than the budget allows", settings(stuck.iter().copied())),
        Caveat::LackingValues(measure, lacking) => format!("a few runs of {} are left out, because they lack {}", settings(lacking.iter().copied()), measure.what_gives_it()),
        Caveat::CloseTimes => "the state of the machine can make even identical programs differ by a few percent in time; repeat a close result with `nqbench run --fresh`".to_owned(),
        Caveat::RarelySolved(rare) => format!("{} solved under 5% of their runs; a larger budget may tell them apart", settings(rare.iter().copied())),
        Caveat::FewUnits(unit, count) => few_units(*unit, *count),
        Caveat::TunedOnce => TUNED_ONCE.to_owned(),
        Caveat::UnequalTunings(count) => format!("the cells have different numbers of tunings, so a test between them may have only {}; give them all the same `tunings`", counted(*count, "unit")),
        Caveat::SolvedAtStart(share) => format!("up to {}% of a setting's runs were solved at the start, before the search made a step; a larger n tests more", percent(*share)),
    }
}

fn few_units(unit: SamplingUnit, count: usize) -> String {
    let units = counted(count, unit.noun());
    let reach = if count < unit.fewest_for_a_verdict() {
        "no test can find a difference"
    } else {
        "only large differences can show"
    };
    match unit {
        SamplingUnit::Seed => format!("with only {units} for a setting, {reach}; raise `repetitions`"),
        SamplingUnit::Tuning => format!("with only {units}, {reach}; raise `tunings`"),
        SamplingUnit::File => {
            format!("a test counts files and not runs, so with only {units}, {reach}; add files")
        }
    }
}
