//! A ranking in words.

use super::words::{self, amount, setting, settings};
use crate::analysis::compare::{Basis, Comparison, Place, Ranking, Verdict, count_alike};
use crate::analysis::{Sample, none_solved};
use crate::experiment::metric::Metric;
use crate::search::{Goal, Measure};
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped};

/// A longer name is not said twice in one paragraph.
const LONGEST_REPEATED_NAME: usize = 40;

const CLOSEST: &str = "To see which gets closest, add --metric conflicts.";

/// What "solved" means for this problem, where that is not obvious.
pub fn meaning_of_solved(comparison: &Comparison) -> Option<String> {
    let has_proofs = comparison.samples.iter().any(|sample| sample.summary.proofs > 0);
    let sentence = match (has_proofs, comparison.across.is_none() && comparison.problem.instances.is_none()) {
        (true, true) => "This problem has no solution, so a run counts as solved if it proves that.",
        (true, false) => "A run that proves that there is no solution counts as solved.",
        (false, _) if comparison.problem.goal == Goal::All => {
            "Where all solutions are counted, a run is solved if it finishes the count, and its cost is that of the whole count."
        }
        (false, _) => return None,
    };
    Some(sentence.to_owned())
}

/// One paragraph for each ranking, or a single one where there is nothing to rank.
pub fn paragraphs(comparison: &Comparison) -> Vec<String> {
    if comparison.rankings.is_empty() {
        return Vec::new();
    }
    if let [only] = comparison.samples[..] {
        return vec![lone_setting(only, comparison)];
    }
    if !none_solved(&comparison.samples) {
        return comparison.rankings.iter().map(|ranking| sentences(ranking).join(" ")).collect();
    }
    let mut paragraph = match &comparison.rankings[0] {
        ranking if ranking.basis.needs_a_solution() => {
            vec![format!("No run was solved, so no setting is best. {CLOSEST}")]
        }
        ranking => [sentences(ranking), vec!["No run was solved.".to_owned()]].concat(),
    };
    paragraph.extend(only_crashed(comparison.samples.iter().copied()));
    vec![paragraph.join(" ")]
}

fn lone_setting(only: &Sample, comparison: &Comparison) -> String {
    let share = amount(Basis::Solved, only.summary.success_rate());
    let by_cost = comparison.rankings.iter().find(|ranking| ranking.basis.is_by_cost());
    let cost = by_cost.and_then(|ranking| {
        Some((ranking.basis, ranking.places.first().filter(|place| place.can_lead)?.value))
    });
    let cost = cost
        .map(|(basis, value)| format!(", at {} per solution, including failed runs", amount(basis, value)));
    let mean = comparison.criterion.measure().and_then(|measure| {
        let metric = Metric::mean(measure);
        Some(format!(" Its {} is {}.", metric.words(), measure.unit.amount(only.value(metric)?)))
    });
    let runs = counted(only.summary.runs, "run");
    let outcome = if only.summary.only_crashed() {
        format!("ended each of its {runs} in an error")
    } else {
        format!("solved {share} of its {runs}")
    };
    format!(
        "The setting {} {outcome}{}.{} No other setting of this problem can be compared with it.",
        setting(only),
        cost.unwrap_or_default(),
        mean.unwrap_or_default()
    )
}

fn sentences(ranking: &Ranking) -> Vec<String> {
    let mut sentences = Vec::from_iter(unmeasured(ranking));
    let Some((leader, others)) = ranking.places.split_first().filter(|(leader, _)| leader.can_lead) else {
        return sentences;
    };
    if ranking.basis.is_by_wins() && !leader.behind.is_empty() {
        sentences.push(format!(
            "{}, by {}, no setting is best, because each is significantly worse than another.",
            how_runs_meet(ranking),
            words::aim(ranking.basis)
        ));
        return sentences;
    }
    if others.is_empty() && !ranking.unmeasured.is_empty() {
        sentences.push(format!("That leaves only {}, so nothing is ranked.", setting(leader.sample)));
        return sentences;
    }
    let equals = others.iter().take_while(|place| place.value == leader.value).count();
    sentences.push(lead(ranking, &ranking.places[..=equals]));
    if let Basis::Wins(measure) = ranking.basis {
        sentences.extend(mean_of_solved(leader.sample, measure));
    }
    if equals == 0 {
        sentences.extend(others.first().and_then(|second| runner_up(ranking.basis, leader, second)));
    }
    // Settings with the very same figure have been named with the leader, and need no test to match it.
    let is_news =
        |place: &&Place| place.value != leader.value || place.leaders_verdict() != Verdict::NotSeparated;
    let is_told = |place: &&Place| {
        !place.sample.summary.only_crashed() && (place.can_lead || place.leaders_verdict() == Verdict::Ahead)
    };
    let name = setting(leader.sample);
    let subject =
        if equals == 0 && name.len() > LONGEST_REPEATED_NAME { "the leader".to_owned() } else { name };
    let rivals: Vec<(String, Verdict)> = others
        .iter()
        .filter(is_news)
        .filter(is_told)
        .map(|place| (setting(place.sample), place.leaders_verdict()))
        .collect();
    sentences.extend(words::verdicts(&subject, &rivals, "setting", others.len()));
    let has_too_few = rivals.iter().any(|(_, verdict)| *verdict == Verdict::TooFewSeeds);
    if has_too_few && rivals.iter().all(|(_, verdict)| *verdict != Verdict::Ahead) {
        sentences.extend(best_supported(ranking));
    }
    if ranking.basis == Basis::Solved {
        let unsolved: Vec<&Sample> = others
            .iter()
            .filter(|place| !place.can_lead && !place.sample.summary.only_crashed())
            .map(|place| place.sample)
            .collect();
        sentences.extend(
            (!unsolved.is_empty())
                .then(|| format!("There is no solved run for {}.", words::any_of(&unsolved))),
        );
        sentences.extend(only_crashed(others.iter().map(|place| place.sample)));
    }
    // A lone rival that never solved has been dealt with above.
    let has_news = |place: usize| ranking.places[place].can_lead || others.len() > 1;
    for (number, &place) in ranking.baselines.iter().enumerate().filter(|(_, place)| has_news(**place)) {
        sentences.push(baseline(ranking, number, place));
    }
    sentences.extend(unit_of_cost(ranking));
    sentences
}

fn how_runs_meet(ranking: &Ranking) -> &'static str {
    let share_seeds = ranking.places.iter().all(|place| !place.sample.entry.is_independent());
    if share_seeds { "Seed by seed" } else { "Run against run" }
}

/// Names the settings that the ranking leaves out.
fn unmeasured(ranking: &Ranking) -> Option<String> {
    let measure = ranking.basis.measure()?;
    if ranking.basis.uses_time() && ranking.unmeasured.first()?.budget.is_some() {
        return Some("The costs could not be compared, because that needs times, and nothing says how long a run took to reach the budget.".to_owned());
    }
    let names = settings(ranking.unmeasured.iter().copied());
    let which = if ranking.unmeasured.iter().any(|sample| sample.has(measure)) {
        "too many of the runs"
    } else {
        "the runs"
    };
    let aim = words::aim(ranking.basis);
    let sentence =
        format!("The ranking by {aim} leaves out {names}, because {which} lack {}.", measure.what_gives_it());
    (!ranking.unmeasured.is_empty()).then_some(sentence)
}

/// A share of wins does not say how large the values are.
fn mean_of_solved(sample: &Sample, measure: Measure) -> Option<String> {
    let metric = Metric::mean(measure);
    let mean = measure.unit.amount(sample.value(metric)?);
    Some(format!("The {} of the solved runs of {} is {mean}.", metric.words(), setting(sample)))
}

/// A leader with a few lucky runs must not hide what the other settings show.
fn best_supported(ranking: &Ranking) -> Option<String> {
    let winner = ranking.places.iter().filter_map(|place| place.behind.first().copied()).min()?;
    let beaten = ranking.places.iter().filter(|place| place.behind.contains(&winner));
    let winner = &ranking.places[winner];
    Some(format!(
        "Among the others, {}, with {}, is significantly better than {}.",
        setting(winner.sample),
        amount(ranking.basis, winner.value),
        settings(beaten.map(|place| place.sample))
    ))
}

fn only_crashed<'s, 'a: 's>(samples: impl Iterator<Item = &'s Sample<'a>>) -> Option<String> {
    let crashed: Vec<&Sample> = samples.filter(|sample| sample.summary.only_crashed()).collect();
    (!crashed.is_empty())
        .then(|| format!("Every run of {} ended in an error, which allows no comparison.", settings(crashed)))
}

/// `first` is the leader, with the settings that have exactly its figure.
fn lead(ranking: &Ranking, first: &[Place]) -> String {
    let figure = amount(ranking.basis, first[0].value);
    let are_all = first.len() == ranking.places.len() && first.len() > 1;
    let names = settings(first.iter().map(|place| place.sample));
    match (ranking.basis, first.len()) {
        (Basis::Solved, _) if are_all => format!("Every setting solved {figure} of its runs."),
        (Basis::Solved, 1) => format!(
            "The setting that solved most often is {names}, in {figure} of its {}.",
            counted(first[0].sample.summary.runs, "run")
        ),
        (Basis::Solved, _) => format!("The best success rate is {figure}, for {names}."),
        (Basis::Cost(_), _) if are_all => {
            format!("Every setting costs {figure} per {}, including failed runs.", answers(first[0].sample))
        }
        (Basis::Cost(_), _) => {
            format!(
                "The lowest cost per {} is that of {names}: {figure}, including failed runs.",
                answers(first[0].sample)
            )
        }
        (Basis::Mean(measure), _) if are_all => {
            format!("Every setting has the same mean {}, {figure}.", measure.words)
        }
        (Basis::Mean(measure), count) => {
            let subject = if count > 1 { "settings" } else { "setting" };
            let subject = if count > words::MOST_NAMED { "Equally," } else { &format!("The {subject}") };
            format!("{subject} {names} {}.", words::best_mean(measure, first[0].value, count > 1))
        }
        (basis, _) => format!(
            "{}, by {}, the first place goes to {names}, with {figure} of the comparisons won.",
            how_runs_meet(ranking),
            words::aim(basis)
        ),
    }
}

/// What a solved run of this setting gives.
fn answers(sample: &Sample) -> &'static str {
    match sample.entry.setting.problem().goal {
        _ if sample.summary.proofs > 0 && sample.solvability.solvable > 0 => "answer",
        _ if sample.summary.proofs > 0 => "proof",
        Goal::All => "complete count",
        Goal::First => "solution",
    }
}

/// The figures are those of the pair's test, which may have had fewer seeds than either setting.
fn runner_up(basis: Basis, leader: &Place, second: &Place) -> Option<String> {
    if !second.can_lead {
        return None;
    }
    let pair = second.against_leader.as_ref()?;
    let name = setting(second.sample);
    let [ours, theirs] = pair.values.map(|value| amount(basis, value));
    let are_own_figures = ours == amount(basis, leader.value) && theirs == amount(basis, second.value);
    let shared = counted(pair.seeds, pair.scope.paired_by());
    Some(match basis {
        Basis::Wins(_) => format!("Against the next best, {name}, its share of wins is {ours}."),
        _ if are_own_figures => format!("The next best is {name}, with {theirs}."),
        _ => format!(
            "The next best is {name}, with {}; on the {shared} that the two share, it had {theirs} against the leader's {ours}.",
            amount(basis, second.value)
        ),
    })
}

fn baseline(ranking: &Ranking, number: usize, place: usize) -> String {
    let baseline = &ranking.places[place];
    let figure = match ranking.basis {
        _ if !baseline.can_lead => "solved no run".to_owned(),
        Basis::Solved => format!("solved {} of its runs", amount(ranking.basis, baseline.value)),
        Basis::Cost(_) => format!("needed {} per solution", amount(ranking.basis, baseline.value)),
        Basis::Mean(_) => format!("had a mean of {}", amount(ranking.basis, baseline.value)),
        Basis::Wins(_) => format!("won {} of its comparisons", amount(ranking.basis, baseline.value)),
    };
    let others =
        || ranking.places.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, other)| other);
    let clause = |(verdict, singular, plural): (Verdict, &str, &str)| {
        let count = others().filter(|other| other.to_baselines[number] == verdict).count();
        (count > 0).then(|| format!("{} {}", grouped(count), if count == 1 { singular } else { plural }))
    };
    let kinds = [
        (Verdict::Ahead, "is significantly better", "are significantly better"),
        (Verdict::Behind, "is significantly worse", "are significantly worse"),
        (Verdict::NotSeparated, "does not differ significantly", "do not differ significantly"),
        (Verdict::TooFewSeeds, "has too few seeds to tell", "have too few seeds to tell"),
        (Verdict::NotCompared, "could not be compared", "could not be compared"),
    ];
    let sentence = format!("The baseline, {}, {figure}.", setting(baseline.sample));
    if others().count() < 2 {
        return sentence;
    }
    format!(
        "{sentence} Of the {} other settings, {}.",
        grouped(others().count()),
        listed(kinds.into_iter().filter_map(clause))
    )
}

fn unit_of_cost(ranking: &Ranking) -> Option<String> {
    let mut samples: Vec<&Sample> = ranking.places.iter().map(|place| place.sample).collect();
    samples.extend(&ranking.unmeasured);
    match ranking.basis {
        Basis::Cost(_) if !ranking.other_baselines.is_empty() => {
            Some("The baseline is not ranked by cost, because its nodes are other work.".to_owned())
        }
        Basis::Cost(_) if !ranking.basis.uses_time() => None,
        Basis::Cost(_) if count_alike(&samples, Measure::NODES) => {
            Some("Cost is time here, because some runs have no node count.".to_owned())
        }
        Basis::Cost(_) => {
            Some("Cost is time here, because a node is different work in different algorithms.".to_owned())
        }
        _ => None,
    }
}
