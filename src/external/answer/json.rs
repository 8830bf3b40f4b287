//! Answers in JSON: objects with a `board`, which may carry counters, a trace and extra measures.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::found::{Form, Found, Placement};
use super::{boards, figures::Figures, loose};

/// The values stay text, so that a board of millions of queens is not held as a tree.
type Object<'t> = BTreeMap<String, &'t RawValue>;

pub fn find(text: &str, n: usize) -> Vec<Found> {
    let mut found = Vec::new();
    let mut place = 0;
    while let Some(offset) = text[place..].find('{') {
        let start = place + offset;
        let (object, length) = object_at(&text[start..]);
        place = text.ceil_char_boundary(start + length.max(1));
        if let Some(board) = object.as_ref().and_then(|object| object.get("board")) {
            found.push(Found::new(Form::Json, start..place, placement(board.get(), n)));
        }
    }
    found
}

/// Also returns how far it read. The next attempt starts there, which keeps the time linear.
fn object_at(text: &str) -> (Option<Object<'_>>, usize) {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Object>();
    match stream.next() {
        Some(Ok(object)) => (Some(object), stream.byte_offset()),
        Some(Err(error)) => {
            let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            (None, lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1))
        }
        None => (None, 0),
    }
}

fn placement(board: &str, n: usize) -> Placement {
    if board == "null" || (board == "[]" && n > 0) {
        return Placement::Absent;
    }
    match serde_json::from_str::<Vec<i64>>(board) {
        Ok(columns) if columns.len() == n => return Placement::of_columns(&columns, n),
        Ok(columns) if columns.len() != n.saturating_mul(n) => {
            return Placement::Unreadable(format!(
                "the solver printed {} columns for n = {n}",
                columns.len()
            ));
        }
        _ => {}
    }
    let text = serde_json::from_str::<String>(board).unwrap_or_else(|_| board.replace('\n', " "));
    let unreadable = || Placement::Unreadable(format!("the solver's JSON `board` is no board of {n} queens"));
    boards::without_json(&text, n)
        .pop()
        .or_else(|| loose::digits(&text, n))
        .map_or_else(unreadable, |found| found.placement)
}

/// Reads all but the board from the text of an answer that [`find`] found.
pub fn read_figures(answer: &str, figures: &mut Figures) -> Result<(), String> {
    for (name, value) in object_at(answer).0.unwrap_or_default() {
        match (name.as_str(), value.get()) {
            ("board", _) | (_, "null") => {}
            ("solved", claim) => {
                let refusal = || format!("the solver's `solved` must be true or false, not {claim}");
                figures.claims_solution = claim.parse().map_err(|_| refusal())?;
            }
            ("trace", trace) => figures.trace = serde_json::from_str(trace).ok(),
            (_, text) => figures.add(&name, text)?,
        }
    }
    Ok(())
}
