//! What the `published` key says.

use std::fmt;
use std::path::PathBuf;

use crate::experiment::fields::{Field, Fields};
use crate::experiment::source::Diagnostic;
use crate::experiment::table::words::scale_of;
use crate::experiment::{ExperimentFile, PublishedText};
use crate::support::names::joined;

/// Names, each with a text.
pub type Pairs = Vec<(String, String)>;

#[derive(Clone, Default, PartialEq)]
pub struct Reference {
    pub path: PathBuf,
    /// The path as it is written.
    pub file: String,
    /// What each of the table's headers means.
    pub columns: Vec<(String, Declared)>,
    /// What some of its cells mean.
    pub values: Pairs,
    /// The values that hold for every row.
    pub setting: Pairs,
    /// The number of runs of each row that gives none.
    pub runs: Option<u64>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Declared {
    pub meaning: String,
    /// That of the numbers which have none of their own.
    pub unit: Option<String>,
    pub scale: Option<f64>,
    /// The values that hold for this column's figures.
    pub setting: Pairs,
}

impl Reference {
    pub fn read(field: &Field, experiment: &ExperimentFile) -> Result<Self, Diagnostic> {
        let of_file = |file: &Field| -> Result<Self, Diagnostic> {
            let path = match experiment.published {
                PublishedText::InItsFile => experiment.existing_path(file)?,
                PublishedText::Stored(_) => experiment.path_of(&file.text()?),
            };
            Ok(Self { path, file: file.text()?, ..Self::default() })
        };
        if !field.is_table() {
            return of_file(field);
        }
        let table = field.table()?;
        table.allow_only(&["file", "columns", "values", "where", "runs"], "key")?;
        let file = table.get("file").ok_or_else(|| {
            field.blame("`published` has no `file`\nadd the table's path, as in file = \"table.md\"")
        })?;
        let mut reference = of_file(file)?;
        for column in table.tables("columns")?.iter().flat_map(|names| &names.all) {
            reference.columns.push((column.key.to_owned(), Declared::read(column)?));
        }
        reference.values = pairs(&table, "values")?;
        reference.setting = pairs(&table, "where")?;
        reference.runs = table.get("runs").map(|runs| runs.integer(1..=i64::MAX)).transpose()?;
        Ok(reference)
    }
}

impl Declared {
    pub fn new(meaning: &str) -> Self {
        Self { meaning: meaning.to_owned(), ..Self::default() }
    }

    fn read(field: &Field) -> Result<Self, Diagnostic> {
        if !field.is_table() {
            return Ok(Self::new(&field.text()?));
        }
        let table = field.table()?;
        table.allow_only(&["is", "unit", "scale", "where"], "key")?;
        let unit = |text: &str| match scale_of(text) {
            Some(_) => Ok(text.to_owned()),
            None => Err(format!("`unit` cannot be `{text}`\nwrite \"%\", or a unit of time such as \"ms\"")),
        };
        let scale = |text: &str| match text.parse::<f64>() {
            Ok(scale) if scale > 0.0 && scale.is_normal() => Ok(scale),
            _ => Err(format!("`scale` cannot be `{text}`\ngive a number above 0")),
        };
        let without_meaning =
            || field.blame("this column has no `is`\nsay what it holds, as in is = \"mean_steps\"");
        Ok(Self {
            meaning: table.text("is")?.ok_or_else(without_meaning)?,
            unit: table.read("unit", unit)?,
            scale: table.read("scale", scale)?,
            setting: pairs(&table, "where")?,
        })
    }
}

fn pairs(table: &Fields, key: &str) -> Result<Pairs, Diagnostic> {
    let fields = table.tables(key)?.into_iter().flat_map(|fields| fields.all);
    fields.map(|field| Ok((field.key.to_owned(), field.text()?))).collect()
}

/// A JSON string is one in TOML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn inline(key: &str, pairs: impl IntoIterator<Item = (String, String)>) -> Option<String> {
    let pairs = joined(pairs.into_iter().map(|(name, value)| format!("{} = {value}", quoted(&name))), ", ");
    (!pairs.is_empty()).then(|| format!("{key} = {{ {pairs} }}"))
}

fn inline_texts(key: &str, pairs: &Pairs) -> Option<String> {
    inline(key, pairs.iter().map(|(name, value)| (name.clone(), quoted(value))))
}

/// As one line of an experiment file.
impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            Some(format!("file = {}", quoted(&self.file))),
            self.runs.map(|runs| format!("runs = {runs}")),
            inline_texts("where", &self.setting),
            inline(
                "columns",
                self.columns.iter().map(|(name, declared)| (name.clone(), declared.to_string())),
            ),
            inline_texts("values", &self.values),
        ];
        write!(f, "published = {{ {} }}", joined(parts.into_iter().flatten(), ", "))
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.unit.as_ref().map(|unit| format!("unit = {}", quoted(unit))),
            self.scale.map(|scale| format!("scale = {scale:?}")),
            inline_texts("where", &self.setting),
        ];
        match joined(parts.into_iter().flatten(), ", ").as_str() {
            "" => f.write_str(&quoted(&self.meaning)),
            more => write!(f, "{{ is = {}, {more} }}", quoted(&self.meaning)),
        }
    }
}
