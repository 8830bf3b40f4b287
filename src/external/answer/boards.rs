//! All the boards in a text.

use std::ops::Range;

use super::found::{Form, Found, Placement};
use super::{drawings, json, lists, loose};
use crate::support::order::Arrange;

/// In the order in which they end.
pub fn all(text: &str, n: usize) -> Vec<Found> {
    let answers = json::find(text, n);
    let is_only_json = answers.first().is_some_and(|answer| answer.span.len() == text.trim().len());
    if is_only_json {
        return answers;
    }
    let others = without_json(text, n);
    with_loose(without_parts(answers.into_iter().chain(others).collect()), text, n)
}

pub fn without_json(text: &str, n: usize) -> Vec<Found> {
    if n == 0 {
        let is_empty_board = text.trim().is_empty() || text.trim_end().ends_with("[]");
        let empty = Found::new(Form::List, 0..text.len(), Placement::Board(Vec::new()));
        return Vec::from_iter(is_empty_board.then_some(empty));
    }
    without_parts([lists::find(text, n), drawings::find(text, n)].into_iter().flatten().collect())
}

fn with_loose(mut all: Vec<Found>, text: &str, n: usize) -> Vec<Found> {
    let digits = loose::digits(text, n)
        .filter(|found| n >= loose::FEWEST_SURE_DIGITS || all.is_empty() || found.is_solution());
    for found in digits.into_iter().chain(loose::grid(text, n)) {
        let overlaps = |other: &Found| other.span.start < found.span.end && found.span.start < other.span.end;
        if !all.iter().any(|other| overlaps(other) && other.form != Form::List && other.is_readable()) {
            all.push(found);
        }
    }
    all.arrange_by_key(|found| found.span.end);
    all
}

/// A row of a matrix looks like a list, and a JSON trace like pairs. So the larger forms go first.
fn precedence(found: &Found) -> u8 {
    match found.form {
        Form::Json => 0,
        Form::Grid | Form::Matrix | Form::Dimacs if found.is_readable() => 1,
        Form::List => 3,
        _ => 2,
    }
}

fn without_parts(mut all: Vec<Found>) -> Vec<Found> {
    // These are sorted, and each end is the furthest of any span so far.
    let mut taken: Vec<Range<usize>> = Vec::new();
    for level in 0..=3 {
        let is_free = |span: &Range<usize>| {
            let before = taken.partition_point(|other| other.start < span.end);
            before == 0 || taken[before - 1].end <= span.start
        };
        all.retain(|found| precedence(found) != level || is_free(&found.span));
        taken.extend(all.iter().filter(|found| precedence(found) == level).map(|found| found.span.clone()));
        taken.arrange_by_key(|span| span.start);
        for place in 1..taken.len() {
            taken[place].end = taken[place].end.max(taken[place - 1].end);
        }
    }
    all.arrange_by_key(|found| found.span.end);
    all
}
