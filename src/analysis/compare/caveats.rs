//! What a reader should know before trusting a comparison.

use std::time::Duration;

use indexmap::IndexSet;

use super::basis::share_a_program;
use super::{Basis, Ranking, Verdict, count_alike, share_an_algorithm};
use crate::analysis::groups::{self, SamplingUnit};
use crate::analysis::{Sample, factors, none_solved, share_without_value, those};
use crate::experiment::metric::{Metric, Statistic};
use crate::queens::has_solution;
use crate::search::{Counter, MAX_NODES, Measure, Over, TIMEOUT, Unit, Value};
use crate::support::order::Arrange;

/// A share of solved runs this near to none hides differences.
const FLOOR: f64 = 0.05;
const FEW_SEEDS: u64 = 30;
/// One budget is far below another if the other is more than this many times as large.
const FAR: u64 = 2;
/// The machine's state alone can make one time this much longer than another, as a logarithm.
const CLOSE_IN_TIME: f64 = 0.15;

/// Why these settings' times may differ for other reasons than their algorithms. Captions say it in these words too.
pub fn about_times(samples: &[&Sample]) -> Option<String> {
    let mut clauses = Vec::new();
    if !share_a_program(samples) {
        clauses.push(
            "the times of different programs compare their languages too, and not only their algorithms",
        );
        if samples.iter().any(|sample| sample.starts_a_solver_for_each_run()) {
            clauses.push("an external solver's time includes starting it, unless it reports its own");
        }
    }
    if samples.iter().any(|sample| sample.entry.imported.is_some()) {
        clauses.push("imported times may come from another machine");
    }
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

pub enum Caveat<'s, 'a> {
    /// The settings had these different values of one limit, and some runs reached theirs.
    UnequalLimits {
        limit: &'static str,
        values: Vec<Option<Value>>,
    },
    /// The algorithm's own rule ended these settings' failures far below the `max_nodes` that they were
    /// given. The first gave up soonest.
    EndsEarly(Vec<&'s Sample<'a>>),
    /// One setting gave up after far fewer nodes than another used.
    UnequalEffort {
        least: &'s Sample<'a>,
        most: &'s Sample<'a>,
    },
    /// Each algorithm counts this measure in its own way.
    DifferentWork(Measure),
    /// Equal budgets of nodes took the slowest algorithm this many times as long as the fastest.
    UnequalPace {
        fastest: &'s Sample<'a>,
        slowest: &'s Sample<'a>,
        factor: f64,
    },
    /// What [`about_times`] says.
    UnlikeTimes(String),
    /// Different programs are compared by time, although they all count nodes.
    NodesMayBeAlike,
    /// These settings share no seeds with the others.
    Independent(Vec<&'s Sample<'a>>),
    /// The budget ended every run of these settings before its first step.
    NoStep(Vec<&'s Sample<'a>>),
    /// These settings have a few runs without a value of the measure.
    LackingValues(Measure, Vec<&'s Sample<'a>>),
    CloseTimes,
    /// These settings solve, but hardly ever.
    RarelySolved(Vec<&'s Sample<'a>>),
    /// The tests have only this many units.
    FewUnits(SamplingUnit, usize),
    TunedOnce,
    /// The cells have unlike numbers of tunings, which leave this many units.
    UnequalTunings(usize),
    /// The largest share of a setting's runs that was solved before the first step.
    SolvedAtStart(f64),
}

/// Why the tests may not allow well for the luck of the tuner, or of the files.
pub fn about_groups<'s, 'a>(samples: &[&Sample]) -> Vec<Caveat<'s, 'a>> {
    let mut caveats = Vec::from_iter(groups::any_is_tuned_once(samples).then_some(Caveat::TunedOnce));
    let Some(groups) = groups::count(samples) else { return caveats };
    if samples.iter().any(|sample| sample.entry.tuning.is_some() && sample.parts.len() > groups) {
        caveats.push(Caveat::UnequalTunings(groups));
    } else if groups < groups::FEWEST_FOR_AN_INTERVAL {
        caveats.push(Caveat::FewUnits(SamplingUnit::of(samples), groups));
    }
    caveats
}

pub fn find<'s, 'a>(
    samples: &[&'s Sample<'a>],
    rankings: &[Ranking],
    bases: &[Basis],
) -> Vec<Caveat<'s, 'a>> {
    let mut caveats = Vec::new();
    caveats.extend(ends_early(samples));
    if samples.len() < 2 {
        return caveats;
    }
    caveats.extend(unequal_limits(samples));
    if caveats.is_empty() {
        caveats.extend(unequal_effort(samples));
    }
    caveats.extend(about_groups(samples));
    let mut measures: Vec<Measure> = Vec::new();
    for measure in bases.iter().filter_map(|basis| basis.measure()) {
        if !measures.contains(&measure) {
            measures.push(measure);
            caveats.extend(about_measure(samples, bases, measure));
        }
    }
    let by_single_times = bases.iter().any(|basis| basis.uses_time() && !basis.is_by_cost());
    if by_single_times || rankings.iter().any(has_close_times) {
        caveats.push(Caveat::CloseTimes);
    }
    let independent = those(samples, |sample| sample.entry.is_independent());
    if !independent.is_empty() {
        caveats.push(Caveat::Independent(independent));
    }
    let stuck = those(samples, made_no_step);
    if !stuck.is_empty() {
        caveats.push(Caveat::NoStep(stuck));
    }
    let needs_a_solution = bases.first().is_none_or(|basis| basis.needs_a_solution());
    let none_solved = none_solved(samples);
    let is_rare = |sample: &Sample| {
        let summary = &sample.summary;
        let needs_more_budget =
            none_solved && has_solution(sample.entry.setting.n) && sample.entry.setting.instances().is_none();
        (summary.successes() > 0 || needs_more_budget)
            && !summary.only_crashed()
            && summary.success_rate() < FLOOR
    };
    let rare = those(samples, is_rare);
    if rare.len() > 1 && needs_a_solution {
        caveats.push(Caveat::RarelySolved(rare));
    }
    let are_repeatable = bases.iter().all(|basis| basis.is_repeatable());
    let sampled = samples.iter().filter(|sample| !are_repeatable || !sample.is_certain());
    let units_of = |sample: &&Sample| match sample.parts.len() {
        files @ 2.. if sample.entry.file.is_some() => (files as u64, SamplingUnit::File),
        _ => (sample.summary.runs, SamplingUnit::Seed),
    };
    if !(none_solved && needs_a_solution)
        && let Some((count @ ..FEW_SEEDS, unit)) = sampled.map(units_of).min()
        && !caveats.iter().any(|caveat| matches!(caveat, Caveat::FewUnits(named, _) if *named == unit))
    {
        caveats.push(Caveat::FewUnits(unit, count as usize));
    }
    let at_start = |sample: &&Sample| sample.summary.solved_at_start as f64 / sample.summary.runs as f64;
    let most_at_start = samples.iter().map(at_start).fold(0.0, f64::max);
    if most_at_start > FLOOR {
        caveats.push(Caveat::SolvedAtStart(most_at_start));
    }
    caveats
}

fn about_measure<'s, 'a>(
    samples: &[&'s Sample<'a>],
    bases: &[Basis],
    measure: Measure,
) -> Vec<Caveat<'s, 'a>> {
    let Some(&basis) = bases.iter().find(|basis| basis.measure() == Some(measure)) else { return Vec::new() };
    let mut compared = those(samples, |sample| basis.can_measure(sample));
    let mut caveats = Vec::new();
    if basis.needs_a_solution() && none_solved(&compared) {
        return caveats;
    }
    if basis.is_by_wins() && !count_alike(&compared, measure) {
        caveats.push(Caveat::DifferentWork(measure));
    }
    caveats.extend(about_units(&compared, measure));
    let have_nodes = compared.iter().all(|sample| Basis::Cost(Measure::NODES).can_measure(sample));
    if basis == Basis::Cost(Measure::DURATION) && have_nodes && !share_a_program(&compared) {
        caveats.push(Caveat::NodesMayBeAlike);
    }
    compared.retain(|sample| share_without_value(sample, measure, measure.over) > 0.0);
    if !compared.is_empty() {
        caveats.push(Caveat::LackingValues(measure, compared));
    }
    caveats
}

/// What may make these settings' values of a measure unfair to each other. They are of one problem.
pub fn about_units<'s, 'a>(samples: &[&'s Sample<'a>], measure: Measure) -> Option<Caveat<'s, 'a>> {
    match measure {
        Measure::CONFLICTS | Measure::FITNESS => unequal_pace(samples),
        _ if measure.unit == Unit::Microseconds => about_times(samples).map(Caveat::UnlikeTimes),
        _ => None,
    }
}

/// How close a search gets depends on its budget, and a node is different work in each algorithm.
fn unequal_pace<'s, 'a>(samples: &[&'s Sample<'a>]) -> Option<Caveat<'s, 'a>> {
    let mean =
        |sample: &Sample, measure: Measure| sample.value(Metric::Of(Statistic::Mean, measure, Over::All));
    let time_per_node =
        |sample: &Sample| Some(mean(sample, Measure::DURATION)? / mean(sample, Measure::NODES)?);
    let limited = samples.iter().copied().filter(|sample| sample.summary.at_node_limit > 0);
    let paces = limited.filter_map(|sample| Some((sample, time_per_node(sample)?)));
    let mut paces: Vec<(&Sample, f64)> = paces.filter(|(_, pace)| pace.is_normal()).collect();
    paces.arrange_by(|a, b| a.1.total_cmp(&b.1));
    let [(fastest, least), .., (slowest, most)] = paces[..] else { return None };
    let is_unequal = most > FAR as f64 * least && !count_alike(&[fastest, slowest], Measure::NODES);
    is_unequal.then_some(Caveat::UnequalPace { fastest, slowest, factor: most / least })
}

fn made_no_step(sample: &Sample) -> bool {
    let most_steps = || sample.value(Metric::Of(Statistic::Max, Counter::STEPS.measure(), Over::All));
    sample.summary.at_node_limit == sample.summary.runs && most_steps() == Some(0.0)
}

/// The most nodes that a run of the setting may have, if the user chose that or gave a `--budget`.
pub fn given_budget(sample: &Sample) -> Option<u64> {
    let given = if sample.entry.has_given_limit { sample.entry.setting.max_nodes() } else { None };
    given.into_iter().chain(sample.budget).min()
}

fn ends_early<'s, 'a>(samples: &[&'s Sample<'a>]) -> Option<Caveat<'s, 'a>> {
    let is_early = |sample: &Sample| {
        let given_up = sample.summary.most_nodes_given_up.zip(given_budget(sample));
        sample.summary.at_node_limit == 0
            && given_up.is_some_and(|(nodes, budget)| nodes.saturating_mul(FAR) < budget)
    };
    let mut early = those(samples, is_early);
    early.arrange_by_key(|sample| sample.summary.most_nodes_given_up);
    (!early.is_empty()).then_some(Caveat::EndsEarly(early))
}

fn unequal_limits<'s, 'a>(samples: &[&Sample]) -> Vec<Caveat<'s, 'a>> {
    // Nothing says what limits another program had, unless its table does.
    let is_known = |sample: &Sample| {
        let setting = &sample.entry.setting;
        !sample.entry.is_foreign() || setting.max_nodes().is_some() || setting.timeout().is_some()
    };
    let samples = those(samples, is_known);
    let node_limit =
        |sample: &Sample| sample.entry.setting.max_nodes().into_iter().chain(sample.budget).min();
    // A limit made a difference only if a run reached it, and another setting's run went further.
    let is_cut_sooner = |sample: &&Sample| {
        let went_further = |other: &&Sample| match (node_limit(sample), other.summary.most_nodes) {
            (Some(limit), Some(nodes)) => nodes > limit,
            _ => node_limit(other) != node_limit(sample),
        };
        sample.summary.at_node_limit > 0 && samples.iter().any(went_further)
    };
    let longest = samples.iter().map(|sample| sample.entry.setting.timeout().unwrap_or(Duration::MAX)).max();
    let timed_out_sooner = |sample: &&Sample| {
        sample.summary.timeouts > 0 && sample.entry.setting.timeout().or(Some(Duration::MAX)) < longest
    };
    let caveat = |limit: &'static str, of: &dyn Fn(&Sample) -> Option<Value>| {
        let values: IndexSet<Option<Value>> = samples.iter().map(|sample| of(sample)).collect();
        let mut values = Vec::from_iter(values);
        let size = |value: &Option<Value>| value.as_ref().and_then(Value::number).unwrap_or(f64::INFINITY);
        values.arrange_by(|a, b| size(a).total_cmp(&size(b)));
        (values.len() > 1).then_some(Caveat::UnequalLimits { limit, values })
    };
    let mut caveats = Vec::new();
    if samples.iter().any(is_cut_sooner) {
        caveats.extend(caveat(MAX_NODES.name, &|sample| {
            node_limit(sample).map(|nodes| Value::Integer(nodes as i64))
        }));
    }
    if samples.iter().any(timed_out_sooner) {
        caveats.extend(caveat(TIMEOUT.name, &|sample| sample.entry.setting.timeout().map(Value::Time)));
    }
    caveats
}

/// Nodes are held against each other only within one algorithm.
fn unequal_effort<'s, 'a>(samples: &[&'s Sample<'a>]) -> Option<Caveat<'s, 'a>> {
    factors::by(samples, &crate::search::key::ALGORITHM)
        .into_values()
        .filter(|family| share_an_algorithm(family))
        .find_map(|family| {
            let giving_up = family.iter().filter(|sample| sample.summary.most_nodes_given_up.is_some());
            let least = *giving_up.min_by_key(|sample| sample.summary.most_nodes)?;
            let most = *family.iter().max_by_key(|sample| sample.summary.most_nodes)?;
            (least.summary.most_nodes?.saturating_mul(FAR) < most.summary.most_nodes?)
                .then_some(Caveat::UnequalEffort { least, most })
        })
}

fn has_close_times(ranking: &Ranking) -> bool {
    let mut pairs = ranking.places.iter().filter_map(|place| place.against_leader.as_ref());
    ranking.basis == Basis::Cost(Measure::DURATION)
        && pairs.any(|pair| pair.verdict == Verdict::Ahead && pair.effect.value < CLOSE_IN_TIME)
}
