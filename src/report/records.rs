//! Tables for programs: every digit, and empty where a figure does not exist.

use serde_json::{Map, Value as Json, json};

use crate::experiment::{Entry, RESULT_COLUMNS, keys_of};
use crate::search::{Key, Outcome, Value};
use crate::store::{Row, RowText};
use crate::support::sheet;

pub struct Records {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Json>>,
}

impl Records {
    pub fn csv(&self) -> Vec<u8> {
        let text = |cell: &Json| match cell {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        let rows = self.rows.iter().flat_map(|row| sheet::line_of(row.iter().map(text)));
        sheet::line_of(&self.columns).into_iter().chain(rows).collect()
    }

    pub fn json(&self) -> Json {
        self.rows
            .iter()
            .map(|row| Json::Object(self.columns.iter().cloned().zip(row.iter().cloned()).collect()))
            .collect()
    }
}

/// The setting columns, and then these.
pub fn header<'a>(keys: &'a [Key], more: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    keys.iter().map(Key::name).chain(more).map(str::to_owned).collect()
}

/// A whole number has no decimals. JSON has no infinity, so that is the text `inf`, as pandas and R read it.
pub fn number(value: Option<f64>) -> Json {
    match value {
        Some(f64::INFINITY) => json!("inf"),
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => json!(whole as i64),
        other => json!(other),
    }
}

pub fn setting_cells<'a>(entry: &'a Entry, keys: &'a [Key]) -> impl Iterator<Item = Json> + 'a {
    keys.iter().map(|key| match entry.get(key) {
        None => Json::Null,
        Some(Value::Integer(integer)) => json!(integer),
        Some(Value::Real(real)) => number(Some(real)),
        Some(Value::Flag(flag)) => json!(flag),
        Some(other) => json!(other.to_string()),
    })
}

/// One run, with the keys and the texts of its `runs.csv` row. The board is there at any size.
pub fn row_as_json(entry: &Entry, seed: u64, outcome: &Outcome) -> Json {
    let (keys, mut texts) = (keys_of([entry]), RowText::default());
    let row = Row::new(1, 0, outcome, &mut texts);
    let mut board = String::new();
    crate::queens::push_columns(&mut board, &outcome.board);
    let text = |text: &str| if text.is_empty() { Json::Null } else { json!(text) };
    let counts = row.repeatable().1.map(|count| json!(count));
    let duration = json!(row.get(crate::experiment::metric::Quantity::Duration));
    let results = [Json::Null, json!(seed), json!(row.status.name())].into_iter().chain(counts).chain([
        duration,
        text(&board),
        text(row.note),
    ]);
    let mut object: Map<String, Json> =
        keys.iter().map(Key::to_string).zip(setting_cells(entry, &keys)).collect();
    object.extend(RESULT_COLUMNS.map(str::to_owned).into_iter().zip(results));
    object.extend(entry.trace.then(|| ("trace".to_owned(), text(row.trace))));
    Json::Object(object)
}
