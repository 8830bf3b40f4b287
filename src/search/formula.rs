//! A value that grows with the board, written as `a * n^b`.

use std::fmt;

use super::{Kind, MAX_NODES, Parameter, TIMEOUT, Value};
use crate::support::names::shortened;

#[derive(Clone)]
pub struct Formula {
    /// For a time, this is in milliseconds.
    factor: f64,
    exponent: f64,
    is_time: bool,
}

impl Formula {
    /// `None` unless the parameter can take a formula, and the text is one.
    pub fn read(parameter: &Parameter, text: &str) -> Option<Self> {
        let is_time = matches!(parameter.kind, Kind::Time);
        if !is_time && !matches!(parameter.kind, Kind::Integer { .. }) {
            return None;
        }
        let text = text.to_lowercase().replace([' ', '_'], "").replace("**", "^").replace('²', "^2");
        let (before, after) = text.rsplit_once('n')?;
        let exponent: f64 = match after {
            "" => 1.0,
            _ => after.strip_prefix('^')?.parse().ok()?,
        };
        let factor: f64 = match before {
            _ if is_time => {
                humantime::parse_duration(before.strip_suffix('*')?).ok()?.as_nanos() as f64 / 1e6
            }
            "" => 1.0,
            _ => before.strip_suffix('*').unwrap_or(before).parse().ok()?,
        };
        let is_sound = factor.is_finite() && factor >= 0.0 && exponent.is_finite();
        is_sound.then_some(Self { factor, exponent, is_time })
    }

    /// Whether a level is a formula, as one is printed.
    pub fn is_one(text: &str) -> bool {
        Self::read(&MAX_NODES, text).or_else(|| Self::read(&TIMEOUT, text)).is_some()
    }

    /// Its value at this size as text, rounded to a whole number, or to whole milliseconds.
    pub fn at(&self, n: usize) -> String {
        let value = (self.factor * libm::pow(n as f64, self.exponent)).round();
        if self.is_time { format!("{value}ms") } else { value.to_string() }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_time {
            write!(f, "{}ms * ", self.factor)?;
        } else if self.factor != 1.0 {
            write!(f, "{} * ", self.factor)?;
        }
        if self.exponent == 1.0 { write!(f, "n") } else { write!(f, "n^{}", self.exponent) }
    }
}

impl Parameter {
    /// Like [`Self::parse`], but the text may also be a formula in n.
    pub fn parse_at(&self, text: &str, n: usize) -> Result<Option<Value>, String> {
        if let Some(formula) = Formula::read(self, text) {
            let value = formula.at(n);
            return self.parse(&value).map_err(|_| {
                let (name, value, allowed) = (self.name, shortened(&value, 40), self.allowed());
                format!("`{name}` cannot be `{formula}`, which is {value} at n = {n}\nit takes {allowed}")
            });
        }
        let may_mean_formula = text.contains(['*', '^']);
        let example = match self.kind {
            Kind::Integer { .. } if may_mean_formula => "40 * n^2",
            Kind::Time if may_mean_formula => "2ms * n^2",
            _ => return self.parse(text),
        };
        self.parse(text)
            .map_err(|refusal| format!("{refusal}\na formula has the form a * n^b, as in \"{example}\""))
    }
}
