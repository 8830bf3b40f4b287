//! The `published` key that would settle all that is unclear in a table. It is only shown, and never used.

use indexmap::IndexSet;

use super::Reference;
use super::reference::Declared;
use super::rows::Matches;
use super::table::Table;
use crate::experiment::table::words::{self, scale_of};
use crate::experiment::table::{Column, IGNORE, Meaning, is_same_header, number_and_unit};
use crate::experiment::{Entry, Filter, keys_of};
use crate::search::Goal;
use crate::search::key::{self, Key};
use crate::support::names;

/// How the words of a header begin in several languages, and what it then likely holds. The first that fits counts.
const STEMS: [(&str, &str); 7] = [
    ("sd std dev desv var min max best worst total", IGNORE),
    ("time tiemp tempo temps zeit dur runtime", "mean_duration_us"),
    ("fail unsucc unsolv fall falh 失败", "failure_rate"),
    ("step iter gener move pas schritt", "mean_steps"),
    ("nod state estad eval cost", "mean_nodes"),
    ("conflict attack", "mean_conflicts"),
    ("succ solv soluc exit éxit sucess réuss erfolg optim óptim 成功", "success_rate"),
];
const SCALES: [(&str, f64); 4] = [("1000000", 1e6), ("million", 1e6), ("1000", 1e3), ("thousand", 1e3)];
const MOST_VALUES: usize = 40;

pub fn propose(table: &Table, matches: &Matches, entries: &[Entry]) -> Reference {
    let mut proposal = table.reference.clone();
    proposal.columns.clear();
    for (place, column) in table.columns.iter().enumerate() {
        let is_listed = proposal.columns.iter().any(|(name, _)| is_same_header(name, &column.name));
        if is_listed || (column.name.is_empty() && table.cells(place).next().is_none()) {
            continue;
        }
        let mut declared = match column.meaning.name() {
            _ if column.meaning == Meaning::Ignored => Declared::new(IGNORE),
            Some(name) if !is_idle_limit(table, place, entries) => as_read(column, &name),
            _ => suggest(table, place, entries, &proposal),
        };
        let is_same =
            |other: &Declared| other.meaning == declared.meaning && other.setting == declared.setting;
        let is_taken = proposal.columns.iter().any(|(_, other)| is_same(other))
            || table.columns[place + 1..]
                .iter()
                .any(|later| later.meaning.name().is_some_and(|name| is_same(&as_read(later, &name))));
        if is_taken || declared.meaning == IGNORE {
            declared = Declared::new(IGNORE);
        }
        proposal.columns.push((column.name.clone(), declared));
    }
    add_values(&mut proposal, table);
    proposal.runs = proposal.runs.or(runs_in_prose(table));
    let has_counts = proposal.columns.iter().any(|(_, declared)| declared.meaning == "solutions");
    for (key, named) in &matches.in_prose {
        let values: IndexSet<_> = entries.iter().filter_map(|entry| entry.get(key)).collect();
        let is_needed = matches.open_keys.contains(key) || (values.len() > 1 && !has_counts);
        if is_needed && !gives(&proposal, key) {
            let entry = entries.iter().find(|entry| named.matches(entry)).or(entries.first());
            let value = entry.and_then(|entry| entry.get(key));
            proposal.setting.extend(value.map(|value| (key.to_string(), value.to_string())));
        }
    }
    proposal
}

fn gives(proposal: &Reference, key: &Key) -> bool {
    let columns = || proposal.columns.iter().map(|(_, declared)| declared);
    let mut settings = columns().flat_map(|declared| &declared.setting).chain(&proposal.setting);
    columns().any(|declared| declared.meaning == key.name()) || settings.any(|(name, _)| name == key.name())
}

fn as_read(column: &Column, meaning: &str) -> Declared {
    let is_in_header = column.unit.as_ref().is_some_and(|unit| words::words(&column.name).contains(unit));
    Declared {
        meaning: meaning.to_owned(),
        unit: if is_in_header { None } else { column.unit.clone() },
        scale: column.scale,
        setting: column.setting.iter().map(|(key, value)| (key.to_string(), value.clone())).collect(),
    }
}

/// `Generations` may be a result, if the experiment has that limit with none of its values.
fn is_idle_limit(table: &Table, place: usize, entries: &[Entry]) -> bool {
    let Meaning::Key(key) = &table.columns[place].meaning else { return false };
    let is_declared =
        table.reference.columns.iter().any(|(name, _)| is_same_header(name, &table.columns[place].name));
    !is_declared && by_stem(key) == Some("mean_steps") && share_among(table, place, key, entries) == 0.0
}

/// The share of a column's cells that are the key's value in some setting.
fn share_among(table: &Table, place: usize, key: &Key, entries: &[Entry]) -> f64 {
    let cells: IndexSet<&String> = table.cells(place).take(MOST_VALUES).collect();
    let is_among = |cell: &&&String| {
        let mut filter = Filter::default();
        table.allow(&mut filter, key, cell).is_ok() && entries.iter().any(|entry| filter.matches(entry))
    };
    cells.iter().filter(is_among).count() as f64 / cells.len().max(1) as f64
}

fn by_stem(text: &str) -> Option<&'static str> {
    let words = words::words(text);
    let fits = |stems: &str| stems.split(' ').any(|stem| words.iter().any(|word| word.starts_with(stem)));
    STEMS.iter().find(|(stems, _)| fits(stems)).map(|(_, meaning)| *meaning)
}

fn suggest(table: &Table, place: usize, entries: &[Entry], so_far: &Reference) -> Declared {
    let column = &table.columns[place];
    let is_open = |key: &Key| !table.gives(key) && !gives(so_far, key);
    let is_near = |known: &String| {
        known.len() > "runs".len() && strsim::damerau_levenshtein(&names::canonical(&column.name), known) == 1
    };
    if let Some(meant) = table.vocabulary.known_names().find(is_near) {
        return as_read(column, &meant);
    }
    let mut declared = as_read(column, IGNORE);
    let first_word = words::words(&column.name).into_iter().next().unwrap_or_default();
    let has_algorithm_column = so_far.columns.iter().any(|(_, other)| other.meaning == key::ALGORITHM.name());
    if declared.setting.is_empty() && place > 0 && !has_algorithm_column {
        let algorithm =
            likely_algorithm(table, &column.name).or_else(|| likely_algorithm(table, &first_word));
        declared.setting.extend(algorithm.map(|name| (key::ALGORITHM.to_string(), name)));
    }
    let is_only_setting = column.setting.iter().any(|(_, value)| is_same_header(value, &column.name));
    let mut figure = if is_only_setting { None } else { by_stem(&column.name) };
    if !declared.setting.is_empty() {
        figure = figure.or_else(|| {
            [&table.columns[0].name].into_iter().chain(&table.loose_lines).find_map(|title| by_stem(title))
        });
    } else if figure.is_none() || place == 0 {
        let mut keys = keys_of(entries);
        keys.retain(|key| key.is_chosen() && is_open(key));
        // Most tables have sizes that the experiment lacks, but few have other values of a parameter.
        let fits =
            |key: &&Key| share_among(table, place, key, entries) > if **key == key::N { 0.0 } else { 0.49 };
        if let Some(key) = keys.iter().find(fits) {
            return as_read(column, key);
        }
        let names_parameter = keys.iter().any(|key| words::words(&column.name).contains(&key.to_string()));
        if table.holds_words(place)
            && is_open(&key::ALGORITHM)
            && column.may_be_parameter()
            && !names_parameter
        {
            return Declared::new(&key::ALGORITHM);
        }
    }
    suggest_figure(table, place, figure, entries, declared)
}

fn suggest_figure(
    table: &Table,
    place: usize,
    by_words: Option<&str>,
    entries: &[Entry],
    mut declared: Declared,
) -> Declared {
    let column = &table.columns[place];
    let (numbers, units): (Vec<String>, Vec<String>) =
        table.figure_cells(place).map(|cell| number_and_unit(cell)).unzip();
    let numbers: Vec<f64> = numbers.iter().filter_map(|number| table.numbers.value(number).ok()?).collect();
    let unit = units.into_iter().find(|unit| scale_of(unit).is_some()).or(column.unit.clone());
    let is_counting = entries.iter().any(|entry| entry.setting.problem().goal == Goal::All);
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    let meaning = match (by_words, unit.as_deref()) {
        _ if table.figure_cells(place).next().is_none() => IGNORE,
        (Some("failure_rate"), Some("%")) => "failure_rate",
        (_, Some("%")) => "success_rate",
        (Some(IGNORE), _) if !is_counting => IGNORE,
        (_, Some(_)) => "mean_duration_us",
        (None | Some(IGNORE | "success_rate"), None) if is_counting && are_whole => "solutions",
        (meaning, None) => meaning.unwrap_or(IGNORE),
    };
    let is_median = words::words(&column.name).iter().any(|word| word.starts_with("median"));
    declared.meaning = match meaning {
        "mean_nodes" | "mean_duration_us" if is_median => meaning.replace("mean", "median"),
        _ if is_median => IGNORE.to_owned(),
        _ => meaning.to_owned(),
    };
    let scale_in =
        |word: &String| SCALES.iter().find(|(start, _)| word.trim_start_matches('x').starts_with(start));
    declared.scale =
        declared.scale.or(words::words(&column.name).iter().find_map(scale_in).map(|(_, scale)| *scale));
    if unit.is_none() && meaning == "mean_duration_us" {
        declared.unit = Some("s".to_owned());
    }
    if unit.is_none() && meaning.ends_with("_rate") && numbers.iter().any(|&number| number > 1.0) {
        let runs = table.reference.runs.or(runs_in_prose(table));
        let has_runs = runs.is_some() || table.has(&Meaning::Runs);
        if are_whole
            && has_runs
            && numbers.iter().all(|&number| runs.is_none_or(|runs| number <= runs as f64))
        {
            declared.meaning = if meaning == "success_rate" { "successes" } else { "failures" }.to_owned();
        } else {
            declared.unit = Some("%".to_owned());
        }
    }
    declared
}

/// Adds the cells and headings that are no value of ours.
fn add_values(proposal: &mut Reference, table: &Table) {
    let mut unread: IndexSet<(&String, Key)> = IndexSet::new();
    for (name, declared) in &proposal.columns {
        let Ok(Meaning::Key(key)) = table.vocabulary.given_meaning(&declared.meaning) else { continue };
        let place = table.columns.iter().position(|column| column.name == *name).unwrap_or(0);
        unread.extend(
            table.cells(place).filter(|cell| !table.can_be(&key, cell)).map(|cell| (cell, key.clone())),
        );
    }
    let headings = table.rows.iter().filter_map(|row| row.heading.as_ref());
    let headings = headings.filter(|heading| table.keys_with_value(heading).len() != 1);
    unread.extend(headings.map(|heading| (heading, key::ALGORITHM.clone())));
    let values = &mut proposal.values;
    for (cell, key) in unread.into_iter().take(MOST_VALUES) {
        if values.iter().all(|(theirs, _)| !is_same_header(theirs, cell)) {
            let ours = if key == key::ALGORITHM { likely_algorithm(table, cell) } else { None };
            let unused = ours.filter(|ours| values.iter().all(|(_, taken)| taken != ours));
            values.push((words::undecorated(cell).into_owned(), unused.unwrap_or(IGNORE.to_owned())));
        }
    }
}

/// The experiment's algorithm of which the text is a near spelling, or the initials.
fn likely_algorithm(table: &Table, text: &str) -> Option<String> {
    let typed = words::words(text).concat();
    let plain = words::plain_choice(text).replace('_', "");
    let fits = |name: &str| {
        let words = words::words(name);
        let initials: String = words.iter().filter_map(|word| word.chars().next()).collect();
        let is_near = |text: &str| strsim::normalized_levenshtein(text, &words.concat()) > 0.65;
        // `SA` and `GA` have a word that our names lack.
        let is_initials = [initials.clone(), format!("s{initials}"), format!("{initials}a")].contains(&typed);
        (typed.len() > 1 && is_initials)
            || is_near(&plain)
            || words::words(text).last().is_some_and(|last| last.starts_with(name) && last != name)
    };
    let mut known = table
        .readers
        .iter()
        .flat_map(|entry| entry.label.as_deref().into_iter().chain([entry.setting.algorithm.name]));
    known.find(|name| fits(name)).map(str::to_owned)
}

fn runs_in_prose(table: &Table) -> Option<u64> {
    let prose = words::words(&table.loose_lines.join(" ").replace(',', ""));
    let counts_runs = |word: &str| ["runs", "trials", "times", "repetitions", "instances"].contains(&word);
    prose
        .windows(2)
        .filter(|two| counts_runs(&two[1]))
        .find_map(|two| two[0].parse().ok().filter(|&runs| runs > 0))
}
