//! Comparisons for programs. The JSON holds every claim with its evidence.

use serde_json::{Map, Value as Json, json};

use super::{caveats, power, sentences, words};
use crate::analysis::Sample;
use crate::analysis::compare::{
    Basis, Comparison, Factor, Interaction, Pair, Pattern, Place, Ranking, Verdict,
};
use crate::experiment::keys_of;
use crate::report::records::{Records, number, sample_cells};
use crate::search::Key;

pub const COLUMNS: [&str; 12] =
    ["n", "factor", "a", "b", "metric", "seeds", "effect", "low", "high", "test", "p", "p_holm"];

/// One row for each pair. Where one board size has several problems, a last column tells them apart.
pub fn records(comparisons: &[Comparison]) -> Records {
    let needs_problem = super::share_a_size(comparisons);
    let mut rows = Vec::new();
    for comparison in comparisons {
        for factor in comparison.leading_factors() {
            for (a, b, pair) in factor.family.pairs() {
                let mut row = pair_row(comparison.n(), factor, [a, b], pair);
                row.extend(needs_problem.then(|| json!(words::problem(comparison))));
                rows.push(row);
            }
        }
    }
    let columns = COLUMNS.into_iter().chain(needs_problem.then_some("problem"));
    Records { columns: columns.map(str::to_owned).collect(), rows }
}

pub fn pair_row(n: Option<usize>, factor: &Factor, [a, b]: [usize; 2], pair: &Pair) -> Vec<Json> {
    let effect = pair.reported_effect();
    let (low, high) = effect.interval.unzip();
    let metric = factor.basis.criterion().name();
    let mut row = vec![
        json!(n),
        json!(factor.key.name()),
        level(factor, a),
        level(factor, b),
        json!(metric),
        json!(pair.seeds),
    ];
    row.extend([Some(effect.value), low, high].map(number));
    row.extend([json!(pair.test), number(pair.p), number(pair.p_holm)]);
    row
}

pub fn json(comparisons: &[Comparison], notes: &[String], detect: Option<f64>) -> Json {
    json!({ "comparisons": comparisons.iter().map(|found| comparison(found, detect)).collect::<Json>(), "pairs": records(comparisons).json(), "notes": notes })
}

fn comparison(comparison: &Comparison, detect: Option<f64>) -> Json {
    let best = comparison
        .rankings
        .iter()
        .take(1)
        .filter(|ranking| ranking.places.len() > 1)
        .flat_map(Ranking::among_best);
    let best = best.map(|place| json!({ "name": *place.sample.name, "score": score(place.value), "setting": setting(place.sample) }));
    let variance = comparison
        .variance
        .iter()
        .map(|part| json!({ "factors": names(&part.factors), "share": part.share }));
    json!({
        "n": comparison.n(),
        "problem": words::problem(comparison),
        "metric": comparison.criterion.name(),
        "sentences": sentences(comparison),
        "rankings": comparison.rankings.iter().map(ranking).collect::<Json>(),
        "factors": comparison.leading_factors().map(factor).collect::<Json>(),
        "interactions": comparison.interactions.iter().map(interaction).collect::<Json>(),
        "tied_for_best": best.collect::<Json>(),
        "variance": variance.collect::<Json>(),
        "power": power::json(&power::subjects(comparison), detect),
        "notes": comparison.caveats.iter().map(caveats::clause).collect::<Json>(),
    })
}

/// A finite score is always written with a decimal point.
fn score(value: f64) -> Json {
    if value.is_finite() { json!(value) } else { number(Some(value)) }
}

fn names(keys: &[Key]) -> Json {
    keys.iter().map(Key::name).collect()
}

fn level(factor: &Factor, place: usize) -> Json {
    json!(crate::support::names::one_line(&factor.levels[place].value.to_string()))
}

fn setting(sample: &Sample) -> Map<String, Json> {
    let keys = keys_of(sample.parts);
    keys.iter().map(Key::to_string).zip(sample_cells(sample, &keys)).collect()
}

fn unit(basis: Basis) -> Json {
    json!(basis.measure().map(crate::search::Measure::short_name))
}

fn ranking(ranking: &Ranking) -> Json {
    let place = |(number, place): (usize, &Place)| {
        json!({
            "name": *place.sample.short_name,
            "index": place.sample.index,
            "score": score(place.value),
            "leader_against_it": (number > 0).then(|| pair(place.against_leader.as_ref())),
            "behind": place.behind.iter().map(|&other| ranking.places[other].sample.index).collect::<Json>(),
            "against_baselines": place.to_baselines.iter().map(|&verdict| words::verdict_in_json(verdict)).collect::<Json>(),
        })
    };
    json!({
        "metric": ranking.basis.criterion().name(),
        "unit": unit(ranking.basis),
        "tests": ranking.tests.size,
        "baselines": ranking.baselines.iter().map(|&place| ranking.places[place].sample.index).collect::<Json>(),
        "places": ranking.places.iter().enumerate().map(place).collect::<Json>(),
    })
}

pub fn factor(factor: &Factor) -> Json {
    let levels = (0..factor.levels.len()).map(|place| json!({ "level": level(factor, place), "score": factor.levels[place].score.map(score), "settings": factor.scope.settings[place] }));
    let compared = factor.family.pairs().map(|(a, b, found)| (a, b, Some(found)));
    let all_pairs = compared.chain(factor.family.not_compared().map(|(a, b)| (a, b, None)));
    let pairs = all_pairs
        .map(|(a, b, found)| json!({ "a": level(factor, a), "b": level(factor, b), "claim": pair(found) }));
    json!({
        "factor": factor.key.name(),
        "friedman_p": factor.p,
        "levels": levels.collect::<Json>(),
        "unit": unit(factor.basis),
        "order": factor.order.iter().map(|&place| level(factor, place)).collect::<Json>(),
        "pairs": pairs.collect::<Json>(),
    })
}

pub fn interaction(found: &Interaction) -> Json {
    let parts = found
        .parts
        .iter()
        .map(|(value, part)| json!({ "level": value.to_string(), "claim": pair(Some(part)) }));
    json!({
        "factor": found.factor.name(),
        "a": found.levels[0].to_string(),
        "b": found.levels[1].to_string(),
        "other": found.other.name(),
        "pattern": match found.pattern { Pattern::Flips => "flips", Pattern::LargerInOne => "larger in one" },
        "parts": parts.collect::<Json>(),
    })
}

pub fn pair(pair: Option<&Pair>) -> Json {
    let verdict = words::verdict_in_json(Verdict::of(pair));
    let Some(pair) = pair else { return json!({ "verdict": verdict }) };
    let effect = pair.reported_effect();
    let (low, high) = effect.interval.unzip();
    json!({
        "verdict": verdict,
        "settings": pair.scope.settings,
        "seeds": pair.seeds,
        "tunings": pair.groups,
        "tuned_once": pair.scope.is_tuned_once,
        "paired": !pair.scope.is_independent,
        "runs": pair.runs,
        "scores": pair.values.map(score),
        "effect": number(Some(effect.value)),
        "low": number(low),
        "high": number(high),
        "test": pair.test,
        "p": number(pair.p),
        "p_holm": number(pair.p_holm),
        "seeds_favouring": pair.favouring,
        "identical": pair.is_identical,
        "differing_runs": pair.differing_runs.map(|(differing, _)| differing),
        "averaged_over": names(&pair.scope.averaged),
        "confounded_with": names(&pair.scope.confounded),
    })
}
