//! Reads the keys of a grid that describe an external solver.

use toml::de::DeValue;

use super::fields::Field;
use super::source::Diagnostic;
use super::values::{Written, scalar, scalars};
use crate::external::options::{self, ANSWER, GAVE_UP, OPTIONS, READ, STDIN};
use crate::external::{self, usage};
use crate::search::user_names;
use crate::support::names;

/// A key that the algorithm does not declare. It becomes a column, so it must not be one already.
pub fn own_key(field: &Field, placeholders: &[String]) -> Result<String, Diagnostic> {
    if user_names::is_result_name(field.key) {
        return Err(field.blame_key(format!(
            "`{}` is the name of a result column\ngive the parameter another name",
            field.key
        )));
    }
    let name = names::canonical(field.key);
    let option = OPTIONS.iter().find(|(option, _)| field.is(option) && !placeholders.contains(&name));
    Ok(option.map_or(name, |(option, _)| (*option).to_owned()))
}

pub fn command(field: &Field) -> Result<Written, Diagnostic> {
    if !matches!(field.value.get_ref(), DeValue::Array(_)) {
        let example = r#"command = ["python3", "solver.py", "{n}", "{seed}"]"#;
        return Err(field.blame(format!(
            "`command` is a list of arguments, because no shell runs it\nfor example {example}"
        )));
    }
    Ok(Written { text: external::join(&scalars(field)?), span: field.value.span() })
}

/// The part of `record` that is about a solver. Only a new run can measure that, so it is part of the setting.
pub fn recorded(field: &Field) -> Result<Option<Written>, Diagnostic> {
    let items = scalars(field)?;
    let offered = usage::OFFERED.into_iter().map(|(name, _)| name);
    let wanted: Vec<&str> = offered.filter(|name| items.iter().any(|item| names::same(item, name))).collect();
    Ok((!wanted.is_empty()).then(|| Written { text: wanted.join(" "), span: field.value.span() }))
}

/// The one value of a key such as `ok_exit`, whose list is no axis of the grid.
pub fn option(name: &str, field: &Field) -> Result<Written, Diagnostic> {
    let text = match name {
        STDIN => options::escaped(&scalar(field)?),
        GAVE_UP => scalar(field)?,
        ANSWER => names::canonical(&scalar(field)?),
        READ => {
            let word = |pattern: &Field| Ok(format!("{}={}", pattern.key, scalar(pattern)?));
            external::join(&field.table()?.all.iter().map(word).collect::<Result<Vec<_>, Diagnostic>>()?)
        }
        _ => external::join(&scalars(field)?),
    };
    if text.trim().is_empty() {
        return Err(field.blame(format!("`{name}` is empty\ngive it a value, or remove the key")));
    }
    Ok(Written { text, span: field.value.span() })
}
