//! Which programs are right, in words.

use super::{MOST_SENTENCES, name};
use crate::analysis::answer::{Fault, FaultKind, Grade};
use crate::experiment::Levels;
use crate::report::document::{Cell, Table, TableOf};
use crate::report::findings::words::MOST_NAMED;
use crate::support::names::{joined, listed};
use crate::support::numbers::{counted, grouped};

/// Where one of several programs goes wrong, that matters more than which is fastest.
pub fn are_the_answer(grades: &[Grade]) -> bool {
    grades.len() > 1 && grades.iter().any(|grade| !grade.faults.is_empty())
}

pub fn sentences(grades: &[Grade], levels: &Levels) -> Vec<String> {
    let (right, wrong): (Vec<&Grade>, Vec<&Grade>) = grades.iter().partition(|grade| grade.faults.is_empty());
    let names = listed(right.iter().map(|grade| name(grade.samples[0], levels)));
    let mut sentences = Vec::from_iter(match right.len() {
        0 if wrong.len() == 1 => None,
        0 => Some("No program is right in every run.".to_owned()),
        1 => Some(format!("The program {names} is right in every run.")),
        2..=MOST_NAMED => Some(format!("The programs {names} are right in every run.")),
        all if wrong.is_empty() => Some(format!("All {} are right in every run.", counted(all, "program"))),
        many => Some(format!(
            "Of the {}, {} are right in every run.",
            counted(grades.len(), "program"),
            grouped(many)
        )),
    });
    if wrong.len() < MOST_SENTENCES {
        sentences.extend(
            wrong
                .iter()
                .map(|grade| format!("The program {} {}.", name(grade.samples[0], levels), faults(grade))),
        );
    } else {
        sentences.push(format!("The table says how {} go wrong.", counted(wrong.len(), "program")));
    }
    sentences
}

fn faults(grade: &Grade) -> String {
    joined(grade.faults.iter().map(|fault| fault_in_words(fault, grade)), "; it ")
}

fn fault_in_words(fault: &Fault, grade: &Grade) -> String {
    let what = match fault.kind {
        FaultKind::Conflicts => "prints a board with conflicts",
        FaultKind::GivesUp => "gives up",
        FaultKind::Timeout => "runs out of time",
        FaultKind::NodeLimit => "reaches the node limit",
        FaultKind::Error => "ends in an error",
    };
    let how_often = if fault.count == fault.runs {
        "every run".to_owned()
    } else {
        format!("{} of {}", grouped(fault.count), counted(fault.runs, "run"))
    };
    let sizes = match fault.sizes.len() {
        all if all == grade.samples.len() => String::new(),
        ..=MOST_NAMED => format!(" at n = {}", listed(fault.sizes.iter().copied().map(grouped))),
        some => format!(" at {} of the sizes", grouped(some)),
    };
    format!("{what} in {how_often}{sizes}")
}

/// Only where the sentences cannot name every program.
pub fn table(grades: &[Grade], levels: &Levels) -> Option<Table> {
    let wrong = grades.iter().filter(|grade| !grade.faults.is_empty()).count();
    let right_runs = |grade: &Grade| {
        let solved: u64 = grade.samples.iter().map(|sample| sample.summary.successes()).sum();
        let runs: u64 = grade.samples.iter().map(|sample| sample.summary.runs).sum();
        Cell::new(format!("{} of {}", grouped(solved), grouped(runs)), Some(solved as f64 / runs as f64))
    };
    let table = TableOf::new("best-1", "Each program's runs, over all board sizes.", grades)
        .column("Program", |grade| Cell::text(levels.setting_name(&grade.samples[0].short_name)))
        .column("Right", right_runs)
        .column("What goes wrong", |grade| Cell::text(faults(grade)));
    (wrong >= MOST_SENTENCES || grades.len() - wrong > MOST_NAMED).then(|| table.done())
}
