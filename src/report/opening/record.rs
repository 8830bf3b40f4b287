//! The answer's claims for programs. A setting is given by its place among the experiment's settings.

use serde_json::{Value as Json, json};

use super::Opening;
use crate::analysis::Sample;
use crate::analysis::answer::{Answer, BestSettings, Effect, FaultKind, Grade, Reach, Shape};
use crate::analysis::compare::Basis;
use crate::experiment::Model;
use crate::report::findings::pair_json;

pub fn json(answer: &Answer, opening: &Opening) -> Json {
    let baseline = answer.baseline.as_ref().map(|found| {
        json!({ "setting": found.baseline.index, "by": by(found.basis), "better": found.better, "worse": found.worse })
    });
    json!({
        "sentences": opening.sentences,
        "notes": opening.notes,
        "best": answer.leaders.iter().map(best_settings).collect::<Json>(),
        "overall": answer.overall.map(|sample| json!({ "name": *sample.short_name, "setting": sample.index })),
        "effects": answer.effects.iter().map(effect).collect::<Json>(),
        "baseline": baseline,
        "programs": answer.grades.iter().map(grade).collect::<Json>(),
        "reach": answer.reaches.iter().map(reach).collect::<Json>(),
    })
}

fn by(basis: Basis) -> Json {
    json!({ "metric": basis.criterion().name(), "unit": basis.measure().map(|measure| measure.short_name()) })
}

fn indices(samples: &[&Sample]) -> Json {
    samples.iter().map(|sample| sample.index).collect()
}

fn best_settings(top: &BestSettings) -> Json {
    let best = &top.best;
    json!({
        "n": top.comparison.problem.n,
        "problem": top.comparison.problem.to_string(),
        "by": by(best.basis),
        "winners": indices(&best.winners),
        "names": best.winners.iter().map(|sample| json!(*sample.short_name)).collect::<Json>(),
        "lacks_data": best.lacks_data,
        "lead": best.runner_up.as_ref().map(|(_, pair)| pair_json(Some(pair))),
    })
}

fn effect(effect: &Effect) -> Json {
    let value = |&level: &usize| effect.factor.levels[level].value.to_string();
    let (shape, winners, claim) = match &effect.shape {
        Shape::Identical => ("identical", &[][..], None),
        Shape::NotSignificant => ("not significant", &[][..], None),
        Shape::TooFewRuns => ("too few runs", &[][..], None),
        Shape::Trend(ends) => ("trend", &[][..], Some(ends)),
        Shape::Best(best) => ("best", &best.winners[..], best.runner_up.as_ref().map(|(_, pair)| pair)),
    };
    json!({
        "factor": effect.factor.key.name(),
        "by": by(effect.factor.basis),
        "shape": shape,
        "winners": winners.iter().map(value).collect::<Json>(),
        "claim": claim.map(|pair| pair_json(Some(pair))),
    })
}

fn grade(grade: &Grade) -> Json {
    let faults = grade.faults.iter().map(|fault| {
        let kind = match fault.kind {
            FaultKind::Conflicts => "conflicts",
            FaultKind::GivesUp => "gives_up",
            FaultKind::Timeout => "timeout",
            FaultKind::NodeLimit => "node_limit",
            FaultKind::Error => "error",
        };
        json!({ "kind": kind, "count": fault.count, "sizes": fault.sizes, "runs": fault.runs })
    });
    json!({ "name": *grade.samples[0].short_name, "settings": indices(&grade.samples), "faults": faults.collect::<Json>() })
}

fn reach(reach: &Reach) -> Json {
    let growth = reach.growth.as_ref().map(|fit| {
        let model = if fit.model == Model::Power { "power" } else { "exponential" };
        json!({ "model": model, "rate": fit.rate.value, "sizes": fit.sizes, "unit": reach.unit.short_name() })
    });
    json!({
        "name": *reach.samples[0].short_name,
        "settings": indices(&reach.samples),
        "n": reach.furthest.map(|sample| sample.entry.setting.n),
        "growth": growth,
    })
}
