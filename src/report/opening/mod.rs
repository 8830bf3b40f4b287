//! The answer that opens a report: at most four sentences, a small table, and what qualifies them.

mod effects;
mod figures;
mod grades;
mod instances;
mod reach;
mod record;
mod winners;

use std::collections::HashSet;

pub use self::record::json;
use super::document::{Block, Document, Table};
use super::findings::{self, words};
use crate::analysis::Sample;
use crate::analysis::answer::{AgainstBaseline, Answer, Question};
use crate::analysis::compare::{Basis, Caveat, Comparison, about_times};
use crate::analysis::groups::{self, SamplingUnit};
use crate::analysis::tuned::TUNED_ONCE;
use crate::experiment::Levels;
use crate::queens::has_solution;
use crate::search::Name;
use crate::support::numbers::grouped;

const MOST_SENTENCES: usize = 4;
/// A longer table is no longer small, and stands below the figures.
const MOST_ROWS: usize = 12;

pub struct Opening {
    pub sentences: Vec<String>,
    table: Option<Table>,
    /// Clauses that follow "note:".
    pub notes: Vec<String>,
    /// The tables that have no room here.
    pub later_tables: Vec<Table>,
}

impl Opening {
    /// `published` is the sentence on the published figures, which always keeps its place.
    pub fn new(answer: &Answer, levels: &Levels, published: Option<String>) -> Self {
        let mut sentences = sentences(answer, levels);
        sentences.truncate(MOST_SENTENCES - usize::from(published.is_some()));
        sentences.extend(published);
        let of_sizes = winners::table(answer, levels);
        let (mut table, other) = match answer.question {
            Question::Programs if grades::are_the_answer(&answer.grades) => {
                (grades::table(&answer.grades, levels), of_sizes)
            }
            Question::Scaling => (Some(reach::table(&answer.reaches, levels)), of_sizes),
            _ => (of_sizes, None),
        };
        let too_long = table.take_if(|table| table.rows.len() > MOST_ROWS);
        Self {
            sentences,
            table,
            notes: notes(answer, levels),
            later_tables: too_long.into_iter().chain(other).collect(),
        }
    }

    /// The sentences and the table. The notes go with the others that a reader gets.
    pub fn document(&self) -> Document {
        let mut document = Document::default();
        document.0.extend((!self.sentences.is_empty()).then(|| Block::Answer(self.sentences.clone())));
        document.0.extend(self.table.clone().map(Block::Table));
        document
    }
}

/// All that could be said, with the most important first.
fn sentences(answer: &Answer, levels: &Levels) -> Vec<String> {
    let of_winners = winners::sentences(answer, levels);
    let of_effects = effects::sentences(answer, levels);
    let of_baseline = Vec::from_iter(answer.baseline.as_ref().map(|found| baseline(found, answer, levels)));
    let body = match answer.question {
        Question::Programs if grades::are_the_answer(&answer.grades) => {
            return grades::sentences(&answer.grades, levels);
        }
        Question::Programs => vec![grades::sentences(&answer.grades, levels), of_winners],
        Question::Scaling => vec![reach::sentences(&answer.reaches, levels)],
        Question::Parameters => match &answer.leaders[..] {
            [only] if only.sole_winner().is_some() => vec![of_effects, of_baseline, of_winners],
            // With several sizes, the table names the best combinations.
            _ => vec![of_effects, of_baseline],
        },
        Question::Settings => vec![of_winners, of_baseline, of_effects],
    };
    let mut sentences: Vec<String> = nothing_solved(answer).into_iter().chain(body.concat()).collect();
    let has_rivals = answer.comparisons.iter().any(|comparison| comparison.samples.len() > 1);
    match instances::sentence(answer, levels) {
        // A lone search is there to decide the instances.
        Some(sentence) if !has_rivals && answer.comparisons.len() > 1 => return vec![sentence],
        Some(sentence) => sentences.insert(sentences.len().min(2), sentence),
        None => {}
    }
    sentences
}

fn nothing_solved(answer: &Answer) -> Option<String> {
    let is_so = !answer.comparisons.is_empty() && !answer.has_solved_run;
    let sentence = if has_any_solution(answer) {
        "No run was solved."
    } else {
        "No run was solved, because there is no solution."
    };
    is_so.then(|| sentence.to_owned())
}

fn has_any_solution(answer: &Answer) -> bool {
    answer.comparisons.iter().any(|comparison| has_solution(comparison.problem.n))
}

fn name(sample: &Sample, levels: &Levels) -> String {
    words::quoted(&levels.setting_name(&sample.short_name))
}

fn names(samples: &[&Sample], levels: &Levels) -> String {
    words::named_or_counted(samples.iter().map(|sample| name(sample, levels)).collect(), "setting")
}

/// `at n = 8`, where the study has other problems too.
fn at_focus(answer: &Answer) -> Option<String> {
    let problem = &answer.focus?.problem;
    (answer.comparisons.len() > 1).then(|| format!("at {problem}"))
}

/// What its tests would need more of.
fn units(comparison: &Comparison) -> &'static str {
    match SamplingUnit::of(&comparison.samples) {
        SamplingUnit::Seed => "runs",
        SamplingUnit::Tuning => "runs or tunings",
        SamplingUnit::File => "files",
    }
}

fn baseline(found: &AgainstBaseline, answer: &Answer, levels: &Levels) -> String {
    let is_worse = found.worse > 0;
    let count = if is_worse { found.worse } else { found.better };
    let subject = match count {
        0 => format!("None of the {} other settings", grouped(found.others)),
        all if all == found.others => "Every other setting".to_owned(),
        some => format!("Of the {} other settings, {}", grouped(found.others), grouped(some)),
    };
    let is_plural = count > 1 && count < found.others;
    let [solves, is] = if is_plural { ["solve", "are"] } else { ["solves", "is"] };
    let claim = match found.basis {
        Basis::Solved => format!("{solves} significantly {} often", if is_worse { "less" } else { "more" }),
        _ => format!("{is} significantly {}", if is_worse { "worse" } else { "better" }),
    };
    let place = at_focus(answer).map(|place| format!(" {place}")).unwrap_or_default();
    let figure =
        figures::achievement_of(found.baseline, found.basis).map(|figure| format!(", which {figure}"));
    format!(
        "{subject} {claim} than the baseline, {}{}{place}.",
        name(found.baseline, levels),
        figure.unwrap_or_default()
    )
}

fn notes(answer: &Answer, levels: &Levels) -> Vec<String> {
    let mut notes = Vec::new();
    if answer.question == Question::Programs {
        notes.push("only the last answer that a program prints is checked".to_owned());
        if grades::are_the_answer(&answer.grades) {
            return notes;
        }
    }
    let mut per_problem = Vec::new();
    for comparison in answer.comparisons {
        let mut clauses = Vec::new();
        let (crashed, working): (Vec<&Sample>, Vec<&Sample>) =
            comparison.samples.iter().partition(|sample| sample.summary.only_crashed());
        if !crashed.is_empty() {
            clauses.push(format!(
                "every run of {} ended in an error, which allows no comparison",
                names(&crashed, levels)
            ));
        }
        let ranking = &comparison.rankings[0];
        let mut unmeasured = ranking.unmeasured.clone();
        unmeasured.retain(|sample| !sample.summary.only_crashed());
        if !unmeasured.is_empty()
            && let Some(measure) = ranking.basis.measure()
        {
            clauses.push(format!(
                "the comparison leaves out {}, because too many runs lack {}",
                names(&unmeasured, levels),
                measure.what_gives_it()
            ));
        }
        if working.len() > 1 && groups::any_is_tuned_once(&working) {
            clauses.push(TUNED_ONCE.to_owned());
        }
        let has_proofs = working.iter().any(|sample| sample.summary.proofs > 0);
        if has_proofs && comparison.problem.instances.is_none() {
            clauses.push("there is no solution, so a run counts as solved if it proves that".to_owned());
        } else if !has_solution(comparison.problem.n) && has_any_solution(answer) {
            clauses.push("the board has no solution, so no run can find one".to_owned());
        }
        // A winner may owe its place to a rival's absence.
        let absent = absent_at(comparison, answer);
        if answer.question == Question::Settings && !absent.is_empty() {
            clauses.push(format!("there are no runs of {}", names(&absent, levels)));
        }
        per_problem.push((comparison, clauses));
    }
    notes.extend(findings::placed(per_problem));
    notes.extend(instances::note(answer));
    let by_time = answer.leaders.iter().filter(|top| top.best.basis.uses_time());
    let mut comparisons = by_time.map(|top| top.comparison);
    if let Some(comparison) = comparisons.find(|comparison| about_times(&comparison.samples).is_some()) {
        notes.extend(about_times(&comparison.samples));
        let advice = comparison.caveats.iter().filter(|caveat| matches!(caveat, Caveat::NodesMayBeAlike));
        notes.extend(advice.map(findings::clause));
    }
    notes
}

/// The settings that have runs at another size, but not at this one.
fn absent_at<'c, 'a>(comparison: &Comparison, answer: &Answer<'c, 'a>) -> Vec<&'c Sample<'a>> {
    let other_sizes = answer
        .comparisons
        .iter()
        .filter(|other| other.problem.conditions() == comparison.problem.conditions());
    let mut seen: HashSet<&Name> = comparison.samples.iter().map(|sample| &sample.short_name).collect();
    other_sizes
        .flat_map(|other| other.samples.iter().copied())
        .filter(|sample| seen.insert(&sample.short_name))
        .collect()
}
