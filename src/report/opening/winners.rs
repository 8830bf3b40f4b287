//! Which setting is best, and where that changes.

use indexmap::IndexMap;

use super::figures::{Lead, achievement, achievement_of};
use super::{name, names, units};
use crate::analysis::answer::{Answer, BestSettings};
use crate::analysis::compare::{Basis, Comparison, Criterion, cost_unit};
use crate::analysis::{Sample, all_solved};
use crate::experiment::Levels;
use crate::experiment::metric::Metric;
use crate::report::document::{Cell, Table, TableOf};
use crate::report::findings::words::{self, MOST_NAMED};
use crate::search::{Measure, Name, Over};
use crate::support::names::{capitalised, listed};
use crate::support::numbers::{counted, grouped, percent};
use crate::support::order::Arrange;

/// One sentence follows at most this many winners through the sizes.
const MOST_WINNERS: usize = 3;

const RULE: &str = "How the best is chosen: by success rate; if that is not significant, by cost per solution, including failed runs; if nothing solves, by conflicts.";

pub fn sentences(answer: &Answer, levels: &Levels) -> Vec<String> {
    match (&answer.leaders[..], answer.comparisons.len()) {
        ([], _) => Vec::new(),
        ([only], 1) => Vec::from_iter(at_one_problem(only, levels)),
        _ => over_problems(answer, levels),
    }
}

fn at_one_problem(top: &BestSettings, levels: &Levels) -> Option<String> {
    let best = &top.best;
    let first = best.winners[0];
    let subject = name(first, levels);
    if let Some((rival, pair)) = &best.runner_up {
        let lead = Lead::of_settings(pair, [first, rival]).over(&name(rival, levels));
        let has_failures = top.comparison.criterion == Criterion::Success && first.summary.failures > 0;
        let also = if has_failures && best.basis != Basis::Solved {
            ", and no other solves significantly more often"
        } else {
            ""
        };
        return Some(format!("The best setting is {subject}: it {lead}{also}."));
    }
    if !top.is_tie() {
        return Some(format!("The setting {}.", alone(first, best.basis, levels)));
    }
    if best.lacks_data {
        return Some(format!("{}.", capitalised(&too_few(top.comparison))));
    }
    let achievement = achievement_of(first, best.basis)?;
    Some(match best.winners.len() {
        all if all == top.comparison.samples.len() => {
            format!("No setting is significantly better than another; the leader, {subject}, {achievement}.")
        }
        _ => format!(
            "The best setting is {subject}, tied with {}: it {achievement}.",
            others(&best.winners[1..], levels)
        ),
    })
}

fn too_few(comparison: &Comparison) -> String {
    format!("there are too few {} to tell which setting is best", units(comparison))
}

fn others(samples: &[&Sample], levels: &Levels) -> String {
    if samples.len() > 2 { format!("{} others", grouped(samples.len())) } else { names(samples, levels) }
}

/// A clause on a setting without a rival.
fn alone(sample: &Sample, basis: Basis, levels: &Levels) -> String {
    let summary = &sample.summary;
    let solves = match (summary.successes(), summary.runs) {
        (0, _) => "never solves".to_owned(),
        (solved, runs) if solved == runs => "solves every run".to_owned(),
        (solved, runs) => format!("solves {} of {}", grouped(solved), counted(runs, "run")),
    };
    let second_basis = if basis == Basis::Solved { Basis::Cost(cost_unit(&[sample])) } else { basis };
    let second = match achievement_of(sample, second_basis) {
        Some(second) if second_basis.can_lead(sample) => format!(", and {second}"),
        _ => String::new(),
    };
    format!("{} {solves}{second}", name(sample, levels))
}

fn over_problems(answer: &Answer, levels: &Levels) -> Vec<String> {
    let leaders = &answer.leaders;
    let mut wins: IndexMap<&Name, (&Sample, Vec<&Comparison>)> = IndexMap::new();
    for top in leaders {
        if let Some(winner) = top.sole_winner() {
            wins.entry(&winner.short_name).or_insert((winner, Vec::new())).1.push(top.comparison);
        }
    }
    let ties: Vec<&Comparison> =
        leaders.iter().filter(|found| found.is_tie()).map(|found| found.comparison).collect();
    if wins.is_empty() && ties.is_empty() {
        return leaders.iter().map(|top| without_rival(top, levels)).collect();
    }
    let mut sentences = Vec::from_iter(sole_winners(wins.into_values().collect(), answer, levels));
    if !ties.is_empty() {
        let lack_data = leaders.iter().all(|found| !found.is_tie() || found.best.lacks_data);
        let verdict =
            if lack_data { too_few(ties[0]) } else { "several settings are tied for best".to_owned() };
        sentences.push(format!("{}, {verdict}.", capitalised(&places(&ties, answer))));
        if let Some(best) = answer.overall {
            sentences.push(overall(best, answer, levels));
        } else if !lack_data {
            sentences.extend(always_among_best(leaders, levels));
        }
    }
    sentences.extend(leaders.last().and_then(|last| at_the_end(last, levels)));
    sentences
}

fn overall(best: &Sample, answer: &Answer, levels: &Levels) -> String {
    let problems = if differ_only_in_size(answer.comparisons) { "sizes" } else { "problems" };
    let mut samples = answer.comparisons.iter().flat_map(|comparison| &comparison.samples);
    let aside = if samples.any(|sample| sample.entry.stands_apart()) { ", the baseline aside" } else { "" };
    format!(
        "Over all {problems} together, {} has a significantly better mean rank than every other setting{aside}.",
        name(best, levels)
    )
}

fn without_rival(top: &BestSettings, levels: &Levels) -> String {
    let clause = alone(top.best.winners[0], top.best.basis, levels);
    format!("At {}, {clause}.", top.comparison.problem)
}

fn sole_winners(
    mut wins: Vec<(&Sample, Vec<&Comparison>)>,
    answer: &Answer,
    levels: &Levels,
) -> Option<String> {
    let has_more = wins.len() > MOST_WINNERS;
    if has_more {
        wins.arrange_by_key(|(_, won)| std::cmp::Reverse(won.len()));
        wins.truncate(MOST_WINNERS);
    }
    let decided = || answer.leaders.iter().filter(|top| top.sole_winner().is_some());
    let basis = decided().next()?.best.basis;
    let has_failures = decided().any(|found| !all_solved(&found.comparison.samples));
    let subject = match basis {
        _ if decided().any(|top| top.best.basis != basis) => "The best setting".to_owned(),
        Basis::Solved => "The setting that solves most often".to_owned(),
        Basis::Mean(Measure::CONFLICTS) => "The setting that gets closest".to_owned(),
        // Success has had its say first, so the winner need not have the best figure of all.
        Basis::Wins(_) if has_failures => "The best setting".to_owned(),
        Basis::Cost(_) if has_failures && answer.criterion == Criterion::Success => {
            "The best setting".to_owned()
        }
        Basis::Cost(Measure::DURATION) => "The fastest setting".to_owned(),
        Basis::Cost(_) => "The setting with the fewest nodes per solution".to_owned(),
        Basis::Wins(measure) | Basis::Mean(measure) => {
            format!("The setting with the {}", measure.best_words())
        }
    };
    let mut parts: Vec<String> = wins
        .iter()
        .map(|(winner, won)| format!("{} {}", name(winner, levels), places(won, answer)))
        .collect();
    if has_more {
        parts.push("others elsewhere".to_owned());
    }
    let (last, earlier) = parts.split_last()?;
    if earlier.is_empty() {
        return Some(format!("{subject} is {last}."));
    }
    Some(format!("{subject} is {}, and {last}.", earlier.join(", ")))
}

/// `up to n = 12`, `at n = 8 and 32`, `in 9 of the 16 problems`.
fn places(some: &[&Comparison], answer: &Answer) -> String {
    let all = answer.comparisons;
    let (count, total) = (grouped(some.len()), grouped(all.len()));
    if !differ_only_in_size(all) {
        return if some.len() == all.len() {
            "in every problem".to_owned()
        } else {
            format!("in {count} of the {total} problems")
        };
    }
    let sizes: Vec<usize> = some.iter().map(|comparison| comparison.problem.n).collect();
    let (low, high) = (sizes[0], sizes[sizes.len() - 1]);
    let is_stretch = sizes.len() > 1
        && all.iter().filter(|other| (low..=high).contains(&other.problem.n)).count() == sizes.len();
    match (is_stretch, low == all[0].problem.n, high == all[all.len() - 1].problem.n) {
        (true, true, true) => "at every size".to_owned(),
        (true, true, false) => format!("up to n = {}", grouped(high)),
        (true, false, true) => format!("from n = {}", grouped(low)),
        (true, ..) if sizes.len() > 2 => format!("from n = {} to {}", grouped(low), grouped(high)),
        _ if sizes.len() <= MOST_NAMED => format!("at n = {}", listed(sizes.into_iter().map(grouped))),
        _ => format!("at {count} of the {total} sizes"),
    }
}

fn differ_only_in_size(comparisons: &[Comparison]) -> bool {
    comparisons.iter().all(|other| other.problem.conditions() == comparisons[0].problem.conditions())
}

/// It says nothing where the ties take in everyone.
fn always_among_best(leaders: &[BestSettings], levels: &Levels) -> Option<String> {
    let mut steady = leaders[0].best.winners.clone();
    for top in leaders {
        steady.retain(|sample| top.best.winners.iter().any(|winner| winner.short_name == sample.short_name));
    }
    let is_news =
        (1..MOST_NAMED).contains(&steady.len()) && steady.len() < leaders[0].comparison.samples.len();
    let verb = if steady.len() == 1 { "is" } else { "are" };
    is_news.then(|| format!("Only {} {verb} among the best everywhere.", names(&steady, levels)))
}

/// The largest problem's winner with its figure, where that is how close it gets.
fn at_the_end(top: &BestSettings, levels: &Levels) -> Option<String> {
    let basis = Some(top.best.basis).filter(|basis| *basis == Basis::Mean(Measure::CONFLICTS))?;
    let first = top.sole_winner()?;
    let figure = achievement(basis, first.value(Metric::MEAN_CONFLICTS)?);
    Some(format!("At {}, {} {figure}.", top.comparison.problem, name(first, levels)))
}

/// A row for each problem, if there are several.
pub fn table(answer: &Answer, levels: &Levels) -> Option<Table> {
    let has_rivals = answer.comparisons.iter().any(|comparison| comparison.samples.len() > 1);
    if answer.comparisons.len() < 2 || answer.leaders.is_empty() || !has_rivals {
        return None;
    }
    let are_sizes = differ_only_in_size(answer.comparisons);
    let leaders_at = |comparison: &Comparison| {
        answer.leaders.iter().find(|found| found.comparison.problem == comparison.problem)
    };
    let rows: Vec<(&Comparison, Option<&BestSettings>)> =
        answer.comparisons.iter().map(|found| (found, leaders_at(found))).collect();
    let cell_of = |cell: &dyn Fn(&BestSettings) -> Option<Cell>,
                   row: &(&Comparison, Option<&BestSettings>)| {
        row.1.and_then(cell).unwrap_or_default()
    };
    let plain_name = |sample: &Sample| levels.setting_name(&sample.short_name);
    let rule = match answer.criterion {
        Criterion::Success => RULE.to_owned(),
        Criterion::Ert => "How the best is chosen: by cost per solution, including failed runs.".to_owned(),
        Criterion::By(measure) if measure.over == Over::All => {
            format!("How the best is chosen: by {}.", measure.best_words())
        }
        Criterion::By(measure) => format!(
            "How the best is chosen: on each seed, a solved run beats a failed one, and two solved runs go by {}.",
            measure.best_words()
        ),
    };
    let tie_key = if answer.leaders.iter().any(BestSettings::is_tie) {
        " Tied means not significantly worse, and the numbers are those of the setting named first."
    } else {
        ""
    };
    let winners = |top: &BestSettings| match &top.best.winners[..] {
        [only] => plain_name(only),
        many if top.best.lacks_data => format!("{} or another", plain_name(many[0])),
        [first, second] => format!("{}; tied with {}", plain_name(first), plain_name(second)),
        many => format!("{}; tied with {} others", plain_name(many[0]), grouped(many.len() - 1)),
    };
    let solved = |top: &BestSettings| {
        Some(Cell::number(Some(top.best.winners[0].summary.success_rate()), |rate| {
            format!("{}%", percent(rate))
        }))
    };
    let mut table = TableOf::new("best", rule + tie_key, &rows)
        .column(if are_sizes { "n" } else { "Problem" }, |(comparison, _)| {
            let n = comparison.problem.n;
            if are_sizes { Cell::new(grouped(n), Some(n as f64)) } else { Cell::text(&comparison.problem) }
        })
        .column("Best", |(_, top)| Cell::text(top.map_or("none".to_owned(), winners)))
        .column("Solved", |row| cell_of(&solved, row));
    let mut metrics: Vec<Metric> = Vec::new();
    for metric in answer.leaders.iter().map(second_metric) {
        if !metrics.contains(&metric) {
            metrics.push(metric);
        }
    }
    for metric in metrics {
        let figure = |top: &BestSettings| {
            let value = top.best.winners[0].value(metric);
            (second_metric(top) == metric).then(|| Cell::number(value, |value| metric.show(value)))
        };
        table = table.column(title(metric), |row| cell_of(&figure, row));
    }
    let runner_up =
        |top: &BestSettings| top.best.runner_up.as_ref().map(|(rival, _)| Cell::text(plain_name(rival)));
    let table = table.column("Runner-up", |row| cell_of(&runner_up, row));
    Some(table.column("Lead", |row| cell_of(&|top| lead(top).map(Cell::text), row)).done())
}

/// The figure that stands beside the share solved.
fn second_metric(top: &BestSettings) -> Metric {
    match top.best.basis {
        Basis::Solved => Metric::Ert(cost_unit(&top.comparison.samples)),
        basis => basis.metric(),
    }
}

fn title(metric: Metric) -> String {
    match metric {
        Metric::Ert(unit) => words::title(Basis::Cost(unit)),
        _ => capitalised(&metric.words_with_unit()),
    }
}

fn lead(top: &BestSettings) -> Option<String> {
    match &top.best.runner_up {
        Some((rival, pair)) => Some(Lead::of_settings(pair, [top.best.winners[0], rival]).in_brief()),
        None if top.best.lacks_data => Some("too few to tell".to_owned()),
        None if top.is_tie() => Some("tie".to_owned()),
        None => (top.comparison.samples.len() == 1).then(|| "no rival".to_owned()),
    }
}
