//! A factor and its interactions in words. Every figure comes from the runs that its pair's test used.

use super::words::{self, MOST_NAMED, amount, level, level_in_full, noun};
use crate::analysis::compare::{
    Basis, Comparison, Factor, Interaction, MOST_LEVELS_PAIRED, Pair, Pattern, Scope, Verdict,
};
use crate::search::{Measure, Role, Value};
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped, percent};

pub fn paragraph(factor: &Factor, comparison: &Comparison) -> String {
    let name = |place: usize| level(&factor.key, &factor.levels[place].value);
    let (leader, others) = (factor.order[0], &factor.order[1..]);
    let pairs: Vec<(usize, Option<Pair>)> =
        others.iter().map(|&other| (other, factor.family.pair(leader, other))).collect();
    let compared: Vec<(usize, &Pair)> =
        pairs.iter().filter_map(|(other, pair)| Some((*other, pair.as_ref()?))).collect();
    if factor.levels.iter().all(|level| !level.can_lead) {
        return format!("No run was solved with any {}.", noun(&factor.key));
    }
    if factor.family.pairs().next().is_none() {
        return format!(
            "It was not possible to compare one {} with another, because no two have usable runs with the same other parameters and seeds.",
            noun(&factor.key)
        );
    }
    let mut sentences = Vec::new();
    // One figure stands for the leader only if it is the same against every rival.
    let is_like_first = |pair: &Pair| {
        let first = compared[0].1;
        let has_same_runs = pair.seeds == first.seeds || pair.values[0] == first.values[0];
        has_same_runs
            && pair.scope.settings[0] == first.scope.settings[0]
            && conditions(&pair.scope) == conditions(&first.scope)
    };
    let is_uniform = compared.iter().all(|(_, pair)| is_like_first(pair));
    let is_ranked = is_uniform && factor.levels[leader].score.is_some();
    for (place, &(other, pair)) in compared.iter().enumerate().take(if is_uniform { 1 } else { MOST_NAMED }) {
        let is_next_best = is_ranked && others.len() > 1 && other == others[place];
        sentences.push(figures(factor, [leader, other], pair, is_next_best));
        sentences.extend(conditions(&pair.scope));
        if !pair.scope.is_independent && compared.iter().any(|(_, other)| other.seeds != pair.seeds) {
            sentences.push(format!("These two share {}.", counted(pair.seeds, pair.scope.paired_by())));
        }
        if pair.values[1].is_infinite() && pair.verdict == Verdict::NotSeparated {
            sentences.push(
                "The runs without a solution spent too little to show that theirs would cost more."
                    .to_owned(),
            );
        }
    }
    let is_identical = |pair: &Option<Pair>| {
        pair.as_ref().is_some_and(|pair| pair.is_identical && pair.basis.is_repeatable())
    };
    let rivals: Vec<(String, Verdict)> = pairs
        .iter()
        .filter(|(_, pair)| !is_identical(pair))
        .map(|(other, pair)| (name(*other), Verdict::of(pair.as_ref())))
        .collect();

    sentences.extend(words::verdicts(&name(leader), &rivals, &words::rival_noun(&factor.key), others.len()));
    sentences.extend(weaker_overall(&compared, comparison));
    sentences.extend(identical_pairs(factor));
    if factor.family.pairs().any(|(.., pair)| pair.is_noise_of_machine()) {
        sentences.push("Between identical runs, a gap in time of under 10% counts as none, because the machine can cause that.".to_owned());
    }
    let differing = |(a, b, pair): (usize, usize, &Pair)| {
        let (differing, all) = pair.differing_runs.filter(|(differing, _)| *differing > 0)?;
        Some(format!(
            "Although {} have the same settings and seeds, they differ in {} of their {}, durations aside.",
            listed([name(a), name(b)]),
            grouped(differing),
            counted(all, "run")
        ))
    };
    sentences.extend(factor.family.pairs().filter_map(differing).take(MOST_NAMED));
    sentences.extend(
        factor.family.pairs().filter_map(|(a, b, pair)| contested([name(a), name(b)], pair)).take(MOST_NAMED),
    );
    if factor.levels.len() > MOST_LEVELS_PAIRED {
        sentences.push("Only the leader was compared with each of the others; narrow the comparison with --where to see more pairs.".to_owned());
    }
    sentences.join(" ")
}

fn figures(factor: &Factor, [a, b]: [usize; 2], pair: &Pair, is_next_best: bool) -> String {
    let key = &factor.key;
    let with = if matches!(key.role, Role::Algorithm | Role::Label) { "of" } else { "with" };
    let first = level_in_full(key, &factor.levels[a].value);
    let second = level(key, &factor.levels[b].value) + if is_next_best { ", the next best" } else { "" };
    let [ours, theirs] = pair.values.map(|value| amount(pair.basis, value));
    match pair.basis {
        Basis::Solved => {
            let gap = match pair.effect.value {
                0.0 => "as often as".to_owned(),
                gap => {
                    format!("{} points {} than", percent(gap.abs()), if gap > 0.0 { "more" } else { "less" })
                }
            };
            format!("Runs {with} {first} were solved {ours} of the time, {gap} those {with} {second}.")
        }
        Basis::Cost(_) if pair.values[0].is_infinite() => {
            format!("Runs {with} {first} found no solution, where one cost {theirs} with {second}.")
        }
        Basis::Cost(_) => format!("A solution cost {ours} with {first}, against {theirs} with {second}."),
        Basis::Mean(Measure::CONFLICTS) => {
            format!(
                "Runs {with} {first} ended with {ours} on average, against {theirs} for those {with} {second}."
            )
        }
        Basis::Mean(measure) => {
            format!(
                "The mean {} was {ours} for runs {with} {first}, against {theirs} for those {with} {second}.",
                measure.words
            )
        }
        basis => format!(
            "By {}, runs {with} {first} won {ours} of the time against those {with} {second}.",
            words::aim(basis)
        ),
    }
}

/// What a pair's figures rest on.
pub fn conditions(scope: &Scope) -> Vec<String> {
    let mut sentences = Vec::new();
    let held = listed(scope.held.iter().map(|(key, value)| level_in_full(key, value)));
    match (scope.averaged.is_empty(), scope.held.is_empty()) {
        (true, true) => {}
        (false, true) => sentences.push(format!("That is on average over {}.", listed(&scope.averaged))),
        (true, false) => sentences.push(format!("That is with {held}, which applies to one side only.")),
        (false, false) => sentences.push(format!(
            "That is on average over {}, and with {held}, which applies to one side only.",
            listed(&scope.averaged)
        )),
    }
    if scope.unmatched > 0 {
        let used: usize = scope.settings.iter().map(Vec::len).sum();
        sentences.push(format!(
            "Only {} of the {} count here, because the rest have no partner with the same other parameters.",
            grouped(used),
            counted(used + scope.unmatched, "setting")
        ));
    }
    if !scope.confounded.is_empty() {
        sentences
            .push(format!("They also differ in {}, which may be the real cause.", listed(&scope.confounded)));
    }
    sentences
}

/// The ranking makes more tests than one factor does, and so asks more of each.
fn weaker_overall(compared: &[(usize, &Pair)], comparison: &Comparison) -> Option<String> {
    let is_weaker = |pair: &Pair| {
        let ranking = comparison.rankings.iter().find(|ranking| ranking.basis == pair.basis)?;
        let [&[a], &[b]] = [&pair.scope.settings[0][..], &pair.scope.settings[1][..]] else { return None };
        (pair.verdict.is_clear() && !ranking.separates(a, b)?).then_some(ranking.tests.size)
    };
    let family = compared.iter().find_map(|(_, pair)| is_weaker(pair))?;
    Some(format!(
        "This allows only for the pairs of these values. The ranking of all settings allows for {}, and finds fewer significant differences.",
        counted(family, "pair")
    ))
}

fn identical_pairs(factor: &Factor) -> Option<String> {
    let name = |place: usize| level(&factor.key, &factor.levels[place].value);
    let identical: Vec<String> = factor
        .family
        .pairs()
        .filter(|(.., pair)| pair.is_identical)
        .map(|(a, b, _)| listed([name(a), name(b)]))
        .collect();
    let count = factor.levels.len();
    let mut also = String::new();
    let first = match &identical[..] {
        [] => return None,
        all if all.len() == count * (count - 1) / 2 => {
            words::named_or_counted((0..count).map(name).collect(), "value")
        }
        [only] => only.clone(),
        [first, second] => {
            also = format!(", and so did {second}");
            first.clone()
        }
        many => format!("the two sides of {} pairs", grouped(many.len())),
    };
    Some(format!("Durations aside, {first} gave identical runs on every seed{also}."))
}

fn contested(names: [String; 2], pair: &Pair) -> Option<String> {
    let favoured = pair.contested_side()?;
    let (by_ranks, other) = (&names[favoured], &names[1 - favoured]);
    let mean_agrees = (pair.effect.value > 0.0) == (favoured == 0) && pair.effect.value != 0.0;
    let mean = if mean_agrees || pair.effect.value == 0.0 {
        "the interval of the mean includes no difference".to_owned()
    } else {
        format!("the mean favours {other}")
    };
    let mut seeds = String::new();
    if !pair.scope.is_independent {
        let better = counted(pair.favouring[favoured], pair.scope.paired_by());
        seeds =
            format!(", which did better on {better} and worse on {}", grouped(pair.favouring[1 - favoured]));
    }
    Some(format!(
        "For {by_ranks} and {other}, the ranks and the mean disagree. The ranks favour {by_ranks}{seeds}, but {mean}. So neither is called better."
    ))
}

pub fn interaction(found: &Interaction) -> String {
    let first = level_in_full(&found.factor, &found.levels[0]);
    let second = level(&found.factor, &found.levels[1]);
    let other = &found.other;
    let values = |wanted: &dyn Fn(&Pair) -> bool| {
        let values: Vec<&Value> =
            found.parts.iter().filter(|(_, pair)| wanted(pair)).map(|(value, _)| value).collect();
        let texts: Vec<String> = values.iter().map(|value| words::quoted(&value.to_string())).collect();
        if other.is_naming() { texts.join(" or ") } else { format!("{other} = {}", texts.join(" or ")) }
    };
    let ahead = values(&|pair| pair.verdict == Verdict::Ahead);
    match found.pattern {
        Pattern::Flips => format!(
            "The order is not the same everywhere: {first} is significantly better than {second} with {ahead}, but significantly worse with {}.",
            values(&|pair| pair.verdict == Verdict::Behind)
        ),
        Pattern::LargerInOne => format!(
            "The lead of {first} over {second} is significantly larger with {ahead} than with {}.",
            values(&|pair| pair.verdict != Verdict::Ahead)
        ),
    }
}
