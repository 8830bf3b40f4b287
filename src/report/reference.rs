//! The algorithms' reference, made from their declarations.

use indexmap::IndexMap;
use serde_json::json;

use super::document::{Block, Cell, Document, Table, TableOf};
use super::records::Records;
use crate::search::instances;
use crate::search::{Algorithm, Kind, MAX_NODES, Parameter, Role, TIMEOUT};
use crate::support::names::listed;
use crate::support::numbers::grouped;

/// A parameter that this many algorithms declare alike is described only once.
const FEWEST_SHARING: usize = 3;

fn default(algorithm: &Algorithm, parameter: &Parameter) -> Option<String> {
    match algorithm.default_max_nodes {
        Some(limit) if parameter.name == MAX_NODES.name => Some(limit.formula.to_owned()),
        _ => parameter.default().map(|value| value.to_string()),
    }
}

/// A parameter's help, with when it applies.
pub fn meaning(parameter: &Parameter) -> String {
    let condition = parameter.only_with.map(|(other, values)| match values {
        [] => format!(" (only with {other})"),
        _ => format!(" (only with {other} = {})", values.join(" or ")),
    });
    format!("{}{}", parameter.help, condition.unwrap_or_default())
}

fn parameter_table(parameters: &[&Parameter]) -> Table {
    TableOf::new("parameters", "", parameters)
        .column("Parameter", |parameter| Cell::text(parameter.name))
        .column("Default", |parameter| parameter.default().map(Cell::text).unwrap_or_default())
        .column("Takes", |parameter| Cell::text(parameter.allowed()))
        .column("Meaning", |parameter| Cell::text(meaning(parameter)))
        .done()
}

/// A terminal is too narrow for the table.
fn in_two_lines(parameter: &Parameter) -> String {
    let default = parameter.default().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("  {}{default}  ({})\n      {}\n", parameter.name, parameter.allowed(), meaning(parameter))
}

fn parameter_block(parameters: &[&Parameter], as_table: bool) -> Block {
    if as_table {
        Block::Table(parameter_table(parameters))
    } else {
        Block::Code(parameters.iter().copied().map(in_two_lines).collect())
    }
}

fn facts(algorithm: &Algorithm) -> String {
    let counts =
        [("A node", algorithm.node), ("A step", algorithm.step), ("A backtrack", algorithm.backtrack)];
    let mut facts: Vec<String> =
        counts.into_iter().filter_map(|(what, meaning)| Some(format!("{what} is {}.", meaning?))).collect();
    let counters = algorithm.counters.iter().map(|counter| counter.name());
    let recordable: Vec<&str> = counters.chain(algorithm.series.iter().map(|series| series.name)).collect();
    if !recordable.is_empty() {
        facts.push(format!("It can record {}.", listed(recordable.iter().map(|name| format!("`{name}`")))));
    }
    let max_n = grouped(algorithm.max_n);
    if algorithm.parameters.iter().any(instances::is_key) {
        facts.push(format!("It takes n up to {max_n}, and instances such as `blocked`."));
    } else {
        facts.push(format!("It takes n up to {max_n}."));
    }
    facts.extend(default(algorithm, &MAX_NODES).map(|formula| format!("`max_nodes` defaults to {formula}.")));
    for parameter in algorithm.parameters {
        let Kind::Choice(choices) = parameter.kind else { continue };
        let aliases: Vec<String> =
            choices.iter().flat_map(|names| names[1..].iter().map(|alias| format!("`{alias}`"))).collect();
        facts.extend(
            (!aliases.is_empty())
                .then(|| format!("`{}` also accepts the names {}.", parameter.name, listed(&aliases))),
        );
    }
    facts.join(" ")
}

fn described(algorithm: &Algorithm) -> impl Iterator<Item = &'static Parameter> {
    algorithm.settable().filter(|parameter| parameter.role != Role::Limit && !instances::is_key(parameter))
}

/// The parameters that several algorithms have, by their descriptions. No two have the same name.
fn shared(algorithms: &[&Algorithm]) -> IndexMap<String, &'static Parameter> {
    let mut declarations: IndexMap<String, Vec<&Parameter>> = IndexMap::new();
    for parameter in algorithms.iter().flat_map(|algorithm| described(algorithm)) {
        declarations.entry(in_two_lines(parameter)).or_default().push(parameter);
    }
    let mut shared: IndexMap<String, &Parameter> = IndexMap::new();
    for (description, alike) in declarations {
        if alike.len() >= FEWEST_SHARING && shared.values().all(|other| other.name != alike[0].name) {
            shared.insert(description, alike[0]);
        }
    }
    shared
}

pub fn document(algorithms: &[&Algorithm], with_methods: bool, as_tables: bool) -> Document {
    let mut document = Document::default();
    let shared = shared(algorithms);
    for algorithm in algorithms {
        if with_methods {
            document.push(Block::Heading(2, algorithm.name.to_owned()));
            let paragraphs = [format!("{}.", algorithm.about), algorithm.method.to_owned(), facts(algorithm)];
            document.0.extend(paragraphs.into_iter().filter(|text| !text.is_empty()).map(Block::Prose));
        } else {
            document.push(Block::Heading(
                2,
                format!("{}: {} (n up to {})", algorithm.name, algorithm.about, grouped(algorithm.max_n)),
            ));
        }
        let (common, own): (Vec<&Parameter>, Vec<&Parameter>) =
            described(algorithm).partition(|parameter| shared.contains_key(&in_two_lines(parameter)));
        if !common.is_empty() {
            let names = common.iter().map(|parameter| format!("`{}`", parameter.name));
            document.push(Block::Prose(format!("Shared parameters: {}.", listed(names))));
        }
        if !own.is_empty() {
            document.push(parameter_block(&own, as_tables));
        }
    }
    if !shared.is_empty() {
        document.push(Block::Heading(2, "Shared parameters".to_owned()));
        document.push(parameter_block(&Vec::from_iter(shared.into_values()), as_tables));
    }
    document.push(Block::Heading(2, "Limits that every algorithm takes".to_owned()));
    document.push(parameter_block(&[&MAX_NODES, &TIMEOUT], as_tables));
    document
}

pub fn records(algorithms: &[&Algorithm]) -> Records {
    let rows = algorithms.iter().flat_map(|algorithm| {
        algorithm.settable().map(move |parameter| {
            let texts = [
                Some(parameter.name.to_owned()),
                default(algorithm, parameter),
                Some(parameter.allowed()),
                Some(meaning(parameter)),
            ];
            [json!(algorithm.name), json!(algorithm.max_n)]
                .into_iter()
                .chain(texts.map(|text| json!(text)))
                .collect()
        })
    });
    Records {
        columns: ["algorithm", "max_n", "parameter", "default", "takes", "meaning"]
            .map(str::to_owned)
            .to_vec(),
        rows: rows.collect(),
    }
}
