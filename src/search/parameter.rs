//! A parameter is declared once. File checking, flags, help, columns and the reference follow from it.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Key, Role, Value};
use crate::queens::parse_squares;
use crate::support::names::{self, shortened};
use crate::support::numbers::grouped;
use crate::support::spelling;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub role: Role,
    pub kind: Kind,
    pub help: &'static str,
    /// The parameter is blank unless this other one has one of these values, or any value if none is listed.
    pub only_with: Option<(&'static str, &'static [&'static str])>,
    /// See [`Self::optional`].
    pub is_optional: bool,
    /// Whether a plug-in has declared it.
    pub is_users: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Integer {
        default: Option<i64>,
        min: i64,
        max: i64,
    },
    /// Strictly between the bounds if `open`.
    Real {
        default: Option<f64>,
        min: f64,
        max: f64,
        open: bool,
    },
    Flag {
        default: bool,
    },
    /// Each choice with its other spellings. The first is the default.
    Choice(&'static [&'static [&'static str]]),
    Time,
    Squares,
    Text,
    /// Text that has a default.
    Word {
        default: &'static str,
    },
}

pub const MAX_NODES: Parameter = Parameter::new(
    "max_nodes",
    Kind::Integer { default: None, min: 0, max: 10i64.pow(18) },
    "Stop a run that would pass this many nodes",
)
.with_role(Role::Limit);
pub const TIMEOUT: Parameter =
    Parameter::new("timeout", Kind::Time, "Stop a run after this long").with_role(Role::Limit);

const TIMES: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_secs(365 * 24 * 3600);

impl Parameter {
    /// The lower end of a Python function's whole number, which declares no range. Up to this size, numbers survive a spreadsheet.
    pub const ANY_INTEGER_FROM: i64 = 1 - 10i64.pow(15);

    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { name, role: Role::Parameter, kind, help, only_with: None, is_optional: false, is_users: false }
    }

    pub const fn integer(
        name: &'static str,
        default: i64,
        range: RangeInclusive<i64>,
        help: &'static str,
    ) -> Self {
        Self::new(
            name,
            Kind::Integer { default: Some(default), min: *range.start(), max: *range.end() },
            help,
        )
    }

    pub const fn probability(name: &'static str, default: f64, help: &'static str) -> Self {
        Self::new(name, Kind::Real { default: Some(default), min: 0.0, max: 1.0, open: false }, help)
    }

    pub const fn positive(name: &'static str, default: f64, below: f64, help: &'static str) -> Self {
        Self::new(name, Kind::Real { default: Some(default), min: 0.0, max: below, open: true }, help)
    }

    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Kind::Flag { default }, help)
    }

    pub const fn choice<C: Choice>(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Kind::Choice(C::SPELLINGS), help)
    }

    pub const fn only_with(mut self, other: &'static str, values: &'static [&'static str]) -> Self {
        self.only_with = Some((other, values));
        self
    }

    pub const fn with_role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// Gives it a column only where some setting departs from its default. A new parameter of an old
    /// algorithm needs this, and its default must be the value that the old rows had.
    pub const fn optional(mut self) -> Self {
        self.is_optional = true;
        self
    }

    pub const fn key(&self) -> Key {
        Key::new(self.name, self.role)
    }

    pub fn default(&self) -> Option<Value> {
        match self.kind {
            Kind::Integer { default, .. } => default.map(Value::Integer),
            Kind::Real { default, .. } => default.map(Value::Real),
            Kind::Flag { default } => Some(Value::Flag(default)),
            Kind::Choice(choices) => Some(Value::Text(choices[0][0].into())),
            Kind::Word { default } => Some(Value::Text(default.into())),
            Kind::Time | Kind::Squares | Kind::Text => None,
        }
    }

    /// What it takes, in words.
    pub fn allowed(&self) -> String {
        match self.kind {
            Kind::Integer { min: Self::ANY_INTEGER_FROM, .. } => {
                "a whole number; for others, give it a default such as 1.0".to_owned()
            }
            Kind::Real { min: f64::MIN, .. } => "a number".to_owned(),
            Kind::Integer { min, max, .. } => {
                format!("a whole number from {} to {}", grouped(min), grouped(max))
            }
            Kind::Real { min, max, open: false, .. } => format!("a number from {min} to {max}"),
            Kind::Real { min, max, .. } => format!("a number above {min} and below {}", grouped(max as i64)),
            Kind::Flag { .. } => "true or false".to_owned(),
            Kind::Choice(choices) => {
                choices.iter().map(|spellings| spellings[0]).collect::<Vec<_>>().join(", ")
            }
            Kind::Time => {
                "whole milliseconds up to a year, with a unit, such as \"2s\" or \"500ms\"".to_owned()
            }
            Kind::Squares => "squares, such as \"1A\" or \"1A 4F\"".to_owned(),
            Kind::Text | Kind::Word { .. } => "text".to_owned(),
        }
    }

    /// Reads a value from a file or the command line. No squares at all is no value.
    pub fn parse(&self, text: &str) -> Result<Option<Value>, String> {
        let text = text.trim();
        let value = match self.kind {
            Kind::Integer { min, max, .. } => spelling::whole(text)
                .and_then(|integer| i64::try_from(integer).ok())
                .filter(|integer| (min..=max).contains(integer))
                .map(Value::Integer),
            Kind::Real { min, max, open, .. } => (text.replace('_', "").parse::<f64>().ok())
                .filter(|&real| if open { min < real && real < max } else { min <= real && real <= max })
                .map(|real| Value::Real(real + 0.0)),
            Kind::Flag { .. } => match text.to_lowercase().as_str() {
                "true" | "yes" | "1" => Some(Value::Flag(true)),
                "false" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Kind::Choice(choices) => {
                Some(Value::Text(Cow::Borrowed(choices[chosen(self.name, text, choices)?][0])))
            }
            Kind::Time => humantime::parse_duration(&text.to_lowercase())
                .ok()
                .filter(|time| TIMES.contains(time) && time.subsec_nanos() % 1_000_000 == 0)
                .map(Value::Time),
            Kind::Squares => {
                let squares: Vec<String> = parse_squares(text)?.iter().map(ToString::to_string).collect();
                return Ok((!squares.is_empty()).then(|| Value::Text(squares.join(" ").into())));
            }
            Kind::Word { .. } if text.is_empty() => None,
            Kind::Text | Kind::Word { .. } => Some(Value::Text(text.to_owned().into())),
        };
        value.map(Some).ok_or_else(|| self.refusal(text))
    }

    fn refusal(&self, text: &str) -> String {
        let has_comma = text.contains(',') && text.starts_with(|c: char| c.is_ascii_digit());
        let cause = if has_comma {
            "\nwrite a decimal point, not a decimal comma, and no thousands separator"
        } else {
            ""
        };
        format!("`{}` cannot be `{}`\nit takes {}{cause}", self.name, shortened(text, 40), self.allowed())
    }
}

/// An enum whose variants are a parameter's choices. Declare one with [`choices!`].
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    const SPELLINGS: &'static [&'static [&'static str]];

    /// The variant's first spelling.
    fn name(self) -> &'static str {
        Self::SPELLINGS[Self::ALL.iter().position(|variant| *variant == self).unwrap_or(0)][0]
    }

    fn parse(what: &str, text: &str) -> Result<Self, String> {
        chosen(what, text, Self::SPELLINGS).map(|index| Self::ALL[index])
    }
}

fn chosen(what: &str, text: &str, choices: &[&[&str]]) -> Result<usize, String> {
    let index = choices.iter().position(|spellings| spellings.iter().any(|name| names::same(name, text)));
    index.ok_or_else(|| {
        names::unknown(what, text, &choices.iter().map(|spellings| spellings[0]).collect::<Vec<_>>())
    })
}

macro_rules! choices {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($variant:ident = $($spelling:literal)|+),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($variant),+ }

        impl $crate::search::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const SPELLINGS: &'static [&'static [&'static str]] = &[$(&[$($spelling),+]),+];
        }
    };
}
pub(crate) use choices;
