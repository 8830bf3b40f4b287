//! The two settings of a scatter plot.

use foldhash::HashSet;

use super::fields::Fields;
use super::filter::conditions;
use super::source::Diagnostic;
use super::{Entry, Filter};
use crate::search::key;

/// `x` and `y` each name a label or an algorithm, or hold a table of values as `where` does.
pub fn sides(table: &Fields, shown: &Filter, entries: &[Entry]) -> Result<Vec<Filter>, Diagnostic> {
    if let Some(field) = ["series", "facet", "over"].iter().find_map(|key| table.get(key)) {
        return Err(
            field.blame_key("a scatter plot shows all runs, with a panel for each problem\nremove this key")
        );
    }
    let mut sides = Vec::new();
    let mut problems_of_each = Vec::new();
    for axis in ["x", "y"] {
        let Some(field) = table.get(axis) else {
            let example = r#"x = "backtracking" and y = { algorithm = "dac", order = "fewest" }"#;
            let message = format!("a scatter plot needs a setting on each axis\nfor example {example}");
            return Err(table.blame(message));
        };
        let mut side = Filter::default();
        if field.is_table() {
            side = conditions(field, entries)?;
        } else {
            field.read(|label| side.allow_existing(&key::LABEL, label, entries))?;
        }
        let mut problems = HashSet::default();
        for entry in entries
            .iter()
            .filter(|entry| !entry.continues_a_set() && shown.matches(entry) && side.matches(entry))
        {
            if !problems.insert(entry.problem()) {
                return Err(field.blame(format!(
                    "several settings fit this at {}\nname more of their values in a table, or narrow them with `where`",
                    entry.problem()
                )));
            }
        }
        sides.push(side);
        problems_of_each.push(problems);
    }
    if problems_of_each[0].is_disjoint(&problems_of_each[1]) {
        let message = "the two settings have no problem in common\ngive them the same sizes and instances";
        return Err(table.blame(message));
    }
    Ok(sides)
}
