//! TOML tables whose keys match in any letter case, and whose values know where they stand.

use std::ops::{Range, RangeInclusive};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::limits;
use super::source::Diagnostic;
use crate::search::{Choice, Parameter, Value};
use crate::support::names;
use crate::support::numbers::grouped;
use crate::support::order::Arrange;

/// A key with its value, or with one item of its list.
#[derive(Clone)]
pub struct Field<'a> {
    pub key: &'a str,
    pub key_span: Range<usize>,
    pub value: &'a Spanned<DeValue<'a>>,
    pub source: &'a str,
}

/// A table's fields, in the file's order.
#[derive(Clone)]
pub struct Fields<'a> {
    pub all: Vec<Field<'a>>,
    pub span: Range<usize>,
}

impl<'a> Fields<'a> {
    pub fn new(table: &'a DeTable<'a>, span: Range<usize>, source: &'a str) -> Result<Self, Diagnostic> {
        let mut all: Vec<Field> = table
            .iter()
            .map(|(key, value)| Field { key: key.get_ref(), key_span: key.span(), value, source })
            .collect();
        all.arrange_by_key(|field| field.key_span.start);
        for (index, field) in all.iter().enumerate() {
            if index == limits::KEYS_IN_A_TABLE {
                return Err(field.blame_key(format!("a table may have at most {index} keys\nremove some")));
            }
            if let Some(twin) = all[..index].iter().find(|other| names::same(other.key, field.key)) {
                return Err(field.blame_key(format!(
                    "`{}` and `{}` are the same key\nkeep one spelling",
                    twin.key, field.key
                )));
            }
        }
        Ok(Self { all, span })
    }

    pub fn blame(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span.clone(), message)
    }

    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.all.iter().find(|field| field.is(key))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        self.get(key).map(Field::text).transpose()
    }

    pub fn flag(&self, key: &'static str) -> Result<Option<bool>, Diagnostic> {
        let flag = self.read(key, |text| Parameter::flag(key, false, "").parse(text))?;
        Ok(flag.map(|flag| flag == Some(Value::Flag(true))))
    }

    pub fn choice<C: Choice>(&self, key: &str) -> Result<Option<C>, Diagnostic> {
        self.read(key, |text| C::parse(key, text))
    }

    /// [`Field::read`], if the key is there.
    pub fn read<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).map(|field| field.read(parse)).transpose()
    }

    /// The tables under a key: a list of them, or one alone.
    pub fn tables(&self, key: &str) -> Result<Vec<Self>, Diagnostic> {
        self.get(key).map_or(Ok(Vec::new()), |field| field.items().iter().map(Field::table).collect())
    }

    pub fn allow_only(&self, allowed: &[&str], what: &str) -> Result<(), Diagnostic> {
        match self.all.iter().find(|field| !allowed.iter().any(|key| field.is(key))) {
            Some(field) => Err(field.blame_key(names::unknown(what, field.key, allowed))),
            None => Ok(()),
        }
    }
}

impl<'a> Field<'a> {
    pub fn is(&self, key: &str) -> bool {
        names::same(self.key, key) || names::is_american_for(key, self.key)
    }

    pub fn blame(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.value.span(), message)
    }

    pub fn blame_key(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.key_span.clone(), message)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value.get_ref(), DeValue::Table(_))
    }

    /// The items of a list, or the value alone.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self.clone() }).collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn table(&self) -> Result<Fields<'a>, Diagnostic> {
        match self.value.get_ref() {
            DeValue::Table(table) => Fields::new(table, self.value.span(), self.source),
            _ => Err(self.blame(format!(
                "`{}` takes tables\nwrite one as {{ key = value }}, or under [[{0}]]",
                self.key
            ))),
        }
    }

    /// A single value as text. Files, flags and CSV cells then share one parser.
    pub fn text(&self) -> Result<String, Diagnostic> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(integer) => Ok(i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or_else(|_| integer.to_string(), |value| value.to_string())),
            DeValue::Float(float) => Ok(float.as_str().to_owned()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Datetime(_) => Ok(self.source[self.value.span()].to_owned()),
            DeValue::Array(_) | DeValue::Table(_) => Err(self.blame(format!(
                "`{}` takes a single value here\nwrite a number, or text in quotes",
                self.key
            ))),
        }
    }

    /// What `parse` makes of the value's text. Its error is placed at the value.
    pub fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Diagnostic> {
        parse(&self.text()?).map_err(|message| self.blame(message))
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Result<u64, Diagnostic> {
        let text = self.text()?;
        let integer = crate::support::spelling::whole(&text).and_then(|integer| i64::try_from(integer).ok());
        integer.filter(|integer| range.contains(integer)).map(|integer| integer as u64).ok_or_else(|| {
            let (key, text, low, high) =
                (self.key, names::shortened(&text, 40), grouped(*range.start()), grouped(*range.end()));
            self.blame(format!("`{key}` cannot be `{text}`\nit takes a whole number from {low} to {high}"))
        })
    }
}
