//! What each parameter does, in a sentence.

use super::figures::Lead;
use super::{at_focus, units};
use crate::analysis::answer::{Answer, Best, Effect, Question, Shape};
use crate::analysis::compare::{Basis, Pair, Pattern, Verdict};
use crate::experiment::Levels;
use crate::report::findings::words::{self, MOST_NAMED, amount, quoted};
use crate::search::{Key, Measure, Value};
use crate::support::names::{capitalised, joined, listed, within_a_sentence};
use crate::support::numbers::grouped;

pub fn sentences(answer: &Answer, levels: &Levels) -> Vec<String> {
    let mut effects: Vec<&Effect> = answer.effects.iter().collect();
    // The sentence on the best setting has said what these would.
    if answer.question == Question::Settings {
        let factors = answer.focus.map_or(0, |focus| focus.leading_factors().count());
        effects.retain(|effect| {
            factors > 1 && !effect.factor.key.is_naming() && !repeats_a_lead(effect, answer)
        });
    }
    if answer.question == Question::Settings && answer.leaders.iter().all(|top| top.best.lacks_data) {
        effects.retain(|effect| !matches!(effect.shape, Shape::NotSignificant | Shape::TooFewRuns));
    }
    let place = at_focus(answer);
    let mut sentences = Vec::new();
    let mut has_said_average = false;
    for effect in &effects {
        let (claim, place) = match &effect.shape {
            Shape::Trend(ends) => (trend(effect, ends, levels), place.clone()),
            Shape::Best(best) if effect.holds_everywhere && effect.exception.is_none() => {
                (best_value(effect, best, place.as_deref(), levels), None)
            }
            Shape::Best(best) => (best_value(effect, best, None, levels), place.clone()),
            Shape::Identical | Shape::NotSignificant | Shape::TooFewRuns => continue,
        };
        let family = effect.only_for.as_ref().map(|(key, family)| {
            format!(
                "for {}",
                if family.number().is_some() {
                    levels.heading(key, family)
                } else {
                    quoted(&levels.name(key, family))
                }
            )
        });
        // A parameter that changes no run leaves nothing to average.
        let matters = |key: &Key| {
            !effects.iter().any(|other| other.factor.key == *key && matches!(other.shape, Shape::Identical))
        };
        let is_average =
            effect.factor.family.pairs().any(|(.., pair)| pair.scope.averaged.iter().any(matters));
        let average = if has_said_average { "on average" } else { "averaged over the other parameters" };
        let average = is_average.then(|| average.to_owned());
        has_said_average |= is_average;
        let pair = effect.factor.family.pairs().next().map(|(.., pair)| pair);
        let held = pair
            .iter()
            .flat_map(|pair| &pair.scope.held)
            .map(|(key, value)| words::level_in_full(key, value));
        let held = Some(listed(held)).filter(|held| !held.is_empty()).map(|held| format!("with {held}"));
        let scope = joined([family, place, held].into_iter().flatten(), " ");
        let parts = [Some(scope).filter(|scope| !scope.is_empty()), average, Some(claim)];
        let exception = effect.exception.map(|found| {
            let what = match (found.pattern, &effect.shape) {
                (Pattern::Flips, Shape::Trend(_)) => "the direction of this effect",
                (Pattern::Flips, _) => "which one is best",
                _ => "this lead",
            };
            format!(", but {what} depends on {}", noun(&found.other, levels))
        });
        sentences.push(capitalised(&format!(
            "{}{}.",
            joined(parts.into_iter().flatten(), ", "),
            exception.unwrap_or_default()
        )));
    }
    let place = place.map(|place| format!(" {place}")).unwrap_or_default();
    let nouns = |is_wanted: fn(&Shape) -> bool| -> Vec<String> {
        let wanted = effects.iter().filter(|effect| is_wanted(&effect.shape));
        wanted.map(|effect| noun(&effect.factor.key, levels)).collect()
    };
    let identical = nouns(|shape| matches!(shape, Shape::Identical));
    if !identical.is_empty() {
        sentences.push(format!(
            "The choice of {} makes no difference{place}: the runs are identical.",
            joined(identical, " or ")
        ));
    }
    let unclear = nouns(|shape| matches!(shape, Shape::NotSignificant));
    if !unclear.is_empty() {
        sentences.push(format!(
            "On average, the choice of {} has no significant effect{place}.",
            joined(unclear, " or ")
        ));
    }
    let open = nouns(|shape| matches!(shape, Shape::TooFewRuns));
    if !open.is_empty()
        && let Some(focus) = answer.focus
    {
        let units = units(focus);
        sentences.push(format!(
            "There are too few {units}{place} to tell whether {} matters.",
            joined(open, " or ")
        ));
    }
    sentences
}

/// Whether its lead is that of the very same two settings.
fn repeats_a_lead(effect: &Effect, answer: &Answer) -> bool {
    let Shape::Best(Best { runner_up: Some((_, pair)), .. }) = &effect.shape else { return false };
    let mut leads = answer.leaders.iter().filter_map(|top| top.best.runner_up.as_ref());
    leads.any(|(_, lead)| lead.scope.settings == pair.scope.settings)
}

fn noun(key: &Key, levels: &Levels) -> String {
    match levels.own_title(key) {
        Some(title) => within_a_sentence(title),
        None if key.is_naming() => words::noun(key),
        None => key.to_string(),
    }
}

fn value(effect: &Effect, level: usize, levels: &Levels) -> String {
    quoted(&levels.name(&effect.factor.key, &effect.factor.levels[level].value))
}

fn trend(effect: &Effect, ends: &Pair, levels: &Levels) -> String {
    let noun = noun(&effect.factor.key, levels);
    let [smallest, largest] = [0, effect.factor.levels.len() - 1].map(|level| value(effect, level, levels));
    let improves = ends.verdict == Verdict::Behind;
    let (subject, figures) = match ends.basis {
        Basis::Solved => ("the failure rate".to_owned(), ends.values.map(|solved| 1.0 - solved)),
        Basis::Cost(_) => ("the cost per solution".to_owned(), ends.values),
        Basis::Mean(Measure::CONFLICTS) => ("the mean result".to_owned(), ends.values),
        Basis::Mean(measure) => (format!("the mean {}", measure.words), ends.values),
        Basis::Wins(measure) => {
            let (direction, share) =
                if improves { ("larger", ends.values[1]) } else { ("smaller", ends.values[0]) };
            let [winner, loser] = if improves { [largest, smallest] } else { [smallest, largest] };
            return format!(
                "by success and then by {}, a {direction} {noun} is better: {winner} wins {} of the comparisons against {loser}",
                measure.best_words(),
                amount(ends.basis, share)
            );
        }
    };
    let verb = if figures[1] < figures[0] { "lowers" } else { "raises" };
    let [first, last] = figures.map(|figure| amount(ends.basis, figure));
    format!("raising {noun} from {smallest} to {largest} {verb} {subject} from {first} to {last}")
}

/// `lead_place` says where the lead was measured, for a value that is best everywhere.
fn best_value(effect: &Effect, best: &Best<usize>, lead_place: Option<&str>, levels: &Levels) -> String {
    let noun = noun(&effect.factor.key, levels);
    let winners: Vec<String> = best.winners.iter().map(|&level| value(effect, level, levels)).collect();
    // `true` is no repair, but a value of it.
    let is_named = effect.factor.levels.iter().all(|level| {
        matches!(level.value, Value::Text(_) | Value::Name(_))
            || levels.name(&effect.factor.key, &level.value) != level.value.to_string()
    });
    let subject = if is_named { format!("the best {noun}") } else { format!("the best value of {noun}") };
    let peak =
        if effect.peaks_in_the_middle() { ", and both smaller and larger values do worse" } else { "" };
    let Some((rival, pair)) = &best.runner_up else {
        let tied = match winners.len() {
            ..=MOST_NAMED => {
                format!("{} or {}", winners[..winners.len() - 1].join(", "), winners[winners.len() - 1])
            }
            many => format!("one of {} that are tied", grouped(many)),
        };
        return format!("{subject} is {tied} (the difference is not significant){peak}");
    };
    let rival = value(effect, *rival, levels);
    let lead = Lead::of(pair).over(&if is_named { rival } else { format!("{noun} = {rival}") });
    match lead_place {
        Some(place) => format!("{subject} is {} at every size: {place}, it {lead}", winners[0]),
        None if !peak.is_empty() => {
            format!("{subject} is {}, neither the smallest nor the largest tried: it {lead}", winners[0])
        }
        None => format!("{subject} is {}: it {lead}", winners[0]),
    }
}
