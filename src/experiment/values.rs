//! The values that one key of a grid takes: a scalar, a list or a range.

use std::ops::Range;

use rust_decimal::Decimal;
use toml::de::DeValue;

use super::fields::{Field, Fields};
use super::limits;
use super::source::Diagnostic;
use crate::support::numbers::grouped;
use crate::support::spelling;

pub struct Written {
    pub text: String,
    pub span: Range<usize>,
}

impl Written {
    pub fn blame(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.span.clone(), message)
    }

    /// What `parse` makes of the text. Its error is placed at the value.
    pub fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Diagnostic> {
        parse(&self.text).map_err(|message| self.blame(message))
    }
}

pub const DECIMAL_COMMA_HINT: &str = "if a comma here is a decimal comma, write a decimal point";

pub fn values(field: &Field) -> Result<Vec<Written>, Diagnostic> {
    let items = field.items();
    if items.is_empty() {
        return Err(
            field.blame(format!("the list for `{}` is empty\ngive it a value, or remove the key", field.key))
        );
    }
    if has_decimal_commas(&items) {
        let remedy = "otherwise put a space after every comma";
        return Err(
            field.blame(format!("this list seems to have decimal commas\n{DECIMAL_COMMA_HINT}; {remedy}"))
        );
    }
    let mut values = Vec::new();
    for item in &items {
        let texts = if item.is_table() { range(&item.table()?)? } else { vec![scalar(item)?] };
        values.extend(texts.into_iter().map(|text| Written { text, span: item.value.span() }));
        if values.len() > limits::RANGE_LENGTH {
            return Err(field.blame(too_long()));
        }
    }
    Ok(values)
}

/// The items of a list that is one value, such as a command.
pub fn scalars(field: &Field) -> Result<Vec<String>, Diagnostic> {
    field.items().iter().map(scalar).collect()
}

pub fn scalar(item: &Field) -> Result<String, Diagnostic> {
    let text = item.text()?;
    if text.len() > limits::VALUE_LENGTH {
        return Err(item
            .blame(format!("a value may have at most {} bytes\nshorten it", grouped(limits::VALUE_LENGTH))));
    }
    if !matches!(item.value.get_ref(), DeValue::Float(_)) {
        return Ok(text);
    }
    // 0.90 and 9e-1 are one value, even for a parameter that nobody declared.
    match (spelling::decimal(&text), text.parse::<f64>()) {
        (Some(decimal), _) => Ok(decimal.to_string()),
        (None, Ok(real)) if real.is_finite() => Ok(text),
        _ => Err(item.blame(format!("`{}` cannot be `{text}`\ngive a finite number", item.key))),
    }
}

/// Whether a list reads like `[0,5, 1,5]`, which TOML takes for four numbers.
fn has_decimal_commas(items: &[Field]) -> bool {
    let gap =
        |index: usize| items[index + 1].value.span().start.saturating_sub(items[index].value.span().end);
    items.len() >= 4
        && items.len().is_multiple_of(2)
        && items.iter().all(|item| matches!(item.value.get_ref(), DeValue::Integer(_)))
        && (0..items.len() - 1).all(|index| (gap(index) == 1) == index.is_multiple_of(2))
}

fn too_long() -> String {
    let most = grouped(limits::RANGE_LENGTH);
    format!("this has more than {most} values\nuse a larger `step`, or `times` for a geometric range")
}

/// Decimal arithmetic keeps 0.1 + 0.2 at exactly 0.3.
fn range(table: &Fields) -> Result<Vec<String>, Diagnostic> {
    table.allow_only(&["from", "to", "step", "times"], "range key")?;
    let number = |key: &str| {
        let refusal =
            format!("`{key}` is not a number that a range can use\ngive a finite one of at most 28 digits");
        table.read(key, |text| spelling::decimal(text).ok_or(refusal.clone()))
    };
    let (Some(from), Some(to)) = (number("from")?, number("to")?) else {
        return Err(table.blame("a range needs `from` and `to`\nfor example { from = 4, to = 16, step = 2 }"));
    };
    let (step, times) = match (number("step")?, number("times")?) {
        (Some(_), Some(_)) => {
            return Err(table.blame("a range cannot have both `step` and `times`\nremove one"));
        }
        (None, Some(times))
            if times <= Decimal::ZERO
                || times == Decimal::ONE
                || from <= Decimal::ZERO
                || to <= Decimal::ZERO =>
        {
            return Err(table.blame(
                "this range never reaches `to`\nwith `times`, all three numbers must be above 0, and \
                 `times` not 1",
            ));
        }
        (Some(step), None) if step.is_zero() => {
            return Err(table.blame("a range cannot have a zero step\ngive a `step` other than 0"));
        }
        (None, Some(times)) => (Decimal::ZERO, times),
        (step, None) => (step.unwrap_or(Decimal::ONE), Decimal::ONE),
    };
    let rises = step > Decimal::ZERO || times > Decimal::ONE;
    let values = std::iter::successors(Some(from), |value| value.checked_mul(times)?.checked_add(step));
    let values: Vec<Decimal> = values
        .take_while(|&value| if rises { value <= to } else { value >= to })
        .take(limits::RANGE_LENGTH + 1)
        .collect();
    match values.len() {
        0 => Err(table.blame(
            "this range is empty, because it leads away from `to`\nexchange `from` and `to`, or turn the \
             step round",
        )),
        length if length > limits::RANGE_LENGTH => Err(table.blame(too_long())),
        _ => Ok(values.iter().map(|value| value.normalize().to_string()).collect()),
    }
}
