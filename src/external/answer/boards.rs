//! All the boards in a text, and which of them is the answer.

use std::ops::Range;

use super::found::{Form, Found, Placement};
use super::{Printed, drawings, json, lists};
use crate::support::order::Arrange;

/// In the order in which they end.
pub fn all(text: &str, n: usize) -> Vec<Found> {
    let answers = json::find(text, n);
    let is_only_json = answers.first().is_some_and(|answer| answer.span.len() == text.trim().len());
    let others = if is_only_json { Vec::new() } else { without_json(text, n) };
    without_parts(answers.into_iter().chain(others).collect())
}

pub fn without_json(text: &str, n: usize) -> Vec<Found> {
    if n == 0 {
        let is_empty_board = text.trim().is_empty() || text.trim_end().ends_with("[]");
        let empty = Found { form: Form::List, span: 0..text.len(), placement: Placement::Board(Vec::new()) };
        return Vec::from_iter(is_empty_board.then_some(empty));
    }
    without_parts([lists::find(text, n), drawings::find(text, n)].into_iter().flatten().collect())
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

pub enum Choice<'f> {
    None,
    One(&'f Found),
    /// The first is a solution, and the other one is none.
    Doubtful(&'f Found, &'f Found),
    /// The solver printed a solution, and then this line, which seems to take it back.
    Denied(&'f Found, &'f str),
}

/// The last board of this form.
pub fn choose<'f>(all: &'f [Found], form: Form, printed: &'f Printed) -> Choice<'f> {
    let (start, _) = printed.last_line();
    let ends_with_bare_list = printed.last_list_length().is_some();
    let is_last_line = |found: &Found| ends_with_bare_list && found.span.start >= start;
    let of_form = || all.iter().rev().filter(|found| form == Form::Any || found.form == form);
    // A list with numbers that are off the board may be anything, such as the scores of a population.
    let is_meant = |found: &&Found| found.is_readable() || found.form != Form::List || is_last_line(found);
    let Some(last) = of_form().find(is_meant).or(of_form().next()) else { return Choice::None };
    if form != Form::Any || last.form == Form::Json {
        return Choice::One(last);
    }
    if last.is_solution() {
        if let Some(denial) = printed.denial_after(last.span.end).or(printed.sequel_of(&last.span)) {
            return Choice::Denied(last, denial);
        }
        let is_borrowed = printed.is_labelled_as_borrowed(last.span.start) && !is_last_line(last);
        if let Some(own) = printed.list_after(last.span.end).filter(|_| is_borrowed) {
            return Choice::Denied(last, own);
        }
        let own = of_form().filter(is_meant).nth(1).filter(|earlier| is_borrowed && !earlier.is_solution());
        return own.map_or(Choice::One(last), |own| Choice::Doubtful(last, own));
    }
    let is_documented_answer = is_last_line(last) && printed.label_before(start).is_empty();
    // A bare list on the last line is the documented answer, so an earlier list raises no doubt.
    let is_rival =
        |found: &&Found| !(found.form == Form::List && is_documented_answer) && found.is_solution();
    of_form().find(is_rival).map_or(Choice::One(last), |solution| Choice::Doubtful(solution, last))
}
