//! How many of the instances have a solution.

use indexmap::IndexMap;

use crate::analysis::answer::Answer;
use crate::analysis::{Sample, Solvability, factors};
use crate::experiment::Levels;
use crate::search::instances::{BLOCKED, DIAGONALS, PLACED};
use crate::search::{Key, key};
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped};

const MOST_SIZES_NAMED: usize = 4;

fn on_instances<'c, 'a>(answer: &Answer<'c, 'a>) -> Vec<&'c Sample<'a>> {
    let all = answer.comparisons.iter().flat_map(|comparison| comparison.samples.iter().copied());
    all.filter(|sample| sample.solvability.total() > 0).collect()
}

/// A clause that follows "note:".
pub fn note(answer: &Answer) -> Option<String> {
    let note = "a run that shows that its instance has no solution counts as solved, also in a cost “per solution”; only a complete search can show that";
    (Solvability::of(&on_instances(answer)).unsolvable > 0).then(|| note.to_owned())
}

pub fn sentence(answer: &Answer, levels: &Levels) -> Option<String> {
    let samples = on_instances(answer);
    let found = Solvability::of(&samples);
    let counts = [DIAGONALS, BLOCKED, PLACED].map(|parameter| parameter.key());
    let transition = counts.iter().find_map(|count| transition(&samples, count, levels));
    if found.undecided == 0 && transition.is_some() { transition } else { totals(found) }
}

fn totals(found: Solvability) -> Option<String> {
    let mut kinds = vec![
        (found.solvable, "has a solution", "have a solution"),
        (found.unsolvable - found.unconfirmed, "has no solution", "have no solution"),
        (found.unconfirmed, "is said to have none", "are said to have none"),
        (found.undecided, "is undecided", "are undecided"),
    ];
    kinds.retain(|(count, ..)| *count > 0);
    if let [(1, only, _)] = kinds[..] {
        return Some(format!("The instance {only}."));
    }
    let clause = |(count, one, many)| format!("{} {}", grouped(count), if count == 1 { one } else { many });
    let clauses: Vec<String> = kinds.into_iter().map(clause).collect();
    (!clauses.is_empty()).then(|| format!("Of {}, {}.", counted(found.total(), "instance"), listed(clauses)))
}

/// It says nothing unless the share falls through a half just once at each size.
fn transition(samples: &[&Sample], count: &Key, levels: &Levels) -> Option<String> {
    let mut places = IndexMap::new();
    for (n, of_size) in factors::by(samples, &key::N) {
        let by_count = factors::by(&of_size, count);
        let mut steps = Vec::new();
        for (value, rivals) in &by_count {
            let has_one_problem =
                rivals.iter().all(|rival| rival.entry.problem() == rivals[0].entry.problem());
            if !has_one_problem || value.number().is_none() {
                return None;
            }
            let rate = Solvability::of(rivals).rate()?;
            steps.push((value, rate.value >= 0.5));
        }
        let mut changes = steps.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        let fall = changes.next().filter(|pair| pair[0].1 && changes.next().is_none())?;
        places.insert(n, format!("{} and {}", fall[0].0, fall[1].0));
    }
    let clauses = places.iter().map(|(n, between)| format!("between {between} at n = {n}"));
    (1..=MOST_SIZES_NAMED).contains(&places.len()).then(|| {
        format!(
            "Against “{}”, the share of instances with a solution falls below a half {}.",
            levels.title(count),
            listed(clauses)
        )
    })
}
