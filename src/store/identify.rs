//! From the text of a row's setting cells to its setting.

use super::cells::{self, is_blank, tidy};
use super::contents::Cells;
use crate::search::{Algorithm, Kind, Registry, Setting, key};

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// A cell that may hold any text is taken as it stands.
    Exact,
    /// `0,5` is 0.5, `TRUE` is true and `NA` is blank, even where any text would do.
    Tidied,
}

/// The setting of cells that nqbench wrote itself, if this program can run it.
pub fn as_written(cells: &Cells, registry: &Registry) -> Option<Setting> {
    let algorithm = registry.get(cells.get(key::ALGORITHM.name())?)?;
    setting(algorithm, cells, Spelling::Exact, b',').ok()
}

pub fn setting(
    algorithm: &'static Algorithm,
    cells: &Cells,
    spelling: Spelling,
    delimiter: u8,
) -> Result<Setting, String> {
    let mut given: Vec<(&str, String)> = Vec::new();
    for (column, text) in cells {
        let is_name = [key::ALGORITHM.name(), key::LABEL.name()].contains(&column.as_str());
        if is_name || (spelling == Spelling::Tidied && is_blank(text)) {
            continue;
        }
        let whole = || match cells::whole(text, delimiter) {
            Ok(number) => Ok(number.to_string()),
            Err(remedy) => Err(format!("column `{column}` cannot be `{text}`; {remedy}")),
        };
        let value = match algorithm.parameter(column).map(|parameter| &parameter.kind) {
            None if column == key::N.name() => whole()?,
            Some(Kind::Integer { .. }) => whole()?,
            Some(Kind::Real { .. }) => tidy(text),
            None if spelling == Spelling::Tidied => tidy(text),
            _ => text.clone(),
        };
        given.push((column, value));
    }
    let given: Vec<(&str, &str)> = given.iter().map(|(column, text)| (*column, text.as_str())).collect();
    let setting = Setting::parse(algorithm, &given).map_err(|mistake| mistake.message.replace('\n', "; "))?;
    // A default must not stand in for a value that was lost.
    let is_given = |name: &str| given.iter().any(|(column, _)| *column == name);
    if let Some((lost, _)) = setting.stated_values().find(|(key, _)| !is_given(key)) {
        return Err(format!("the row has no `{lost}`; restore that column"));
    }
    // Nor may a value be dropped. It may have mattered under a parameter that a plug-in's now hides.
    let is_unused = |column: &str| algorithm.parameter(column).is_some_and(|known| !setting.uses(known));
    if let Some((column, _)) = given.iter().find(|(column, text)| is_unused(column) && !is_blank(text)) {
        return Err(format!("`{column}` does not apply to this row; empty that cell"));
    }
    Ok(setting)
}
