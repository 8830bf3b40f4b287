//! What a column of an imported table can hold, and the names that say so.

use crate::experiment::metric::{Metric, Statistic};
use crate::experiment::table::Meaning;
use crate::experiment::table::words::{microseconds_in, words};
use crate::external::usage::{CPU_TIME, MEMORY};
use crate::rows::columns::{BOARD, DURATION, NOTE, REPETITION, SEED, STATUS, TRACE};
use crate::search::{Counter, Measure, Source, key, user_names};
use crate::support::names;

/// The headers of columns that only number the runs. pandas and R leave that header blank.
const RUN_NUMBERS: [&str; 10] =
    ["", "unnamed:0", REPETITION, "rep", "run", "run_id", "trial", "id", "index", "#"];

#[derive(Clone, PartialEq)]
pub enum Use {
    /// It tells settings apart: `n`, `algorithm`, `label` or a parameter.
    Setting(String),
    Seed,
    /// It says whether a run was solved, by a truth value or a status.
    Solved,
    Failed,
    Board,
    Note,
    Trace,
    Count(Counter),
    Fitness,
    /// With the microseconds in its unit, unless the cells have to give that.
    Duration(Option<f64>),
    Measure(String),
    /// Memory or CPU time, with what turns the table's unit into ours.
    Usage(Measure, f64),
    Ignored,
    /// Its cells must show whether it is a parameter or a measure. It may have the name of this parameter.
    Unknown(Option<String>),
}

impl Use {
    /// The meaning of a value under `columns`.
    pub fn given(header: &str, ours: &str) -> Result<Self, String> {
        let name = names::canonical(ours);
        let found = match name.as_str() {
            "ignore" => Self::Ignored,
            "parameter" => Self::Setting(column_name(header)?),
            "measure" => Self::Measure(column_name(header)?),
            "fitness" => Self::Fitness,
            NOTE => Self::Note,
            TRACE => Self::Trace,
            // These are the names of our columns, so they do not say what unit theirs has.
            DURATION => Self::Duration(unit_in(header).or(Some(1.0))),
            name if name == CPU_TIME.name => Self::Usage(CPU_TIME, unit_in(header).unwrap_or(1.0)),
            name if name == MEMORY.name => Self::Usage(MEMORY, kilobytes_in(header).unwrap_or(1.0)),
            _ => match Self::named(&name) {
                Some(Self::Duration(unit)) => Self::Duration(unit.or(sure_unit_in(header))),
                Some(found) => found,
                None => return Self::renamed(&name),
            },
        };
        Ok(found)
    }

    /// A name that is none of ours is the user's, unless it is one of ours with a slip.
    fn renamed(name: &str) -> Result<Self, String> {
        let others = ["solved", "failed", STATUS, BOARD, SEED, "duration", "fitness", "algorithm", "label"];
        let mut known: Vec<&str> = Counter::all().map(Counter::name).chain(others).collect();
        known.extend(["parameter", "measure", "ignore"]);
        let is_slip = known.iter().any(|known| strsim::damerau_levenshtein(known, name) <= 1);
        if is_slip || column_name(name).is_err() {
            known.push("n");
            return Err(names::unknown("column", name, &known) + ", or the name of a parameter or a measure");
        }
        Ok(Self::Measure(name.to_owned()))
    }

    /// What a column of exactly this name holds.
    pub fn named(name: &str) -> Option<Self> {
        let is = |wanted: &str| names::same(name, wanted);
        let keys = [&key::N, &key::ALGORITHM, &key::LABEL];
        if let Some(key) = keys.into_iter().find(|key| is(key)) {
            return Some(Self::Setting(key.to_string()));
        }
        let plain =
            [(SEED, Self::Seed), (BOARD, Self::Board), ("solution", Self::Board), ("failed", Self::Failed)];
        let outcomes = [STATUS, "solved", "success"].map(|name| (name, Self::Solved));
        let numberings = RUN_NUMBERS.map(|name| (name, Self::Ignored));
        let counters = Counter::all().map(|counter| (counter.name(), Self::Count(counter)));
        let mut all = plain.into_iter().chain(outcomes).chain(numberings).chain(counters);
        let is_time = |word: &str| ["duration", "time"].contains(&word);
        let is_duration = match &words(name)[..] {
            [first] => is_time(first),
            [first, unit] => is_time(first) && microseconds_in(unit).is_some(),
            _ => false,
        };
        if is_duration {
            return Some(Self::Duration(unit_in(name)));
        }
        all.find(|(known, _)| is(known)).map(|(_, found)| found)
    }

    /// What a header in ordinary words holds, as a published table's would.
    pub fn guessed(meaning: &Meaning, header: &str) -> Self {
        match meaning {
            Meaning::Key(key) if *key == key::N || *key == key::ALGORITHM => Self::Setting(key.to_string()),
            Meaning::Key(key) => Self::Unknown(Some(key.to_string())),
            Meaning::Successes => Self::Solved,
            Meaning::Figure(Metric::Of(Statistic::Mean, measure, _)) => match measure.source {
                Source::Count(counter) => Self::Count(counter),
                _ => Self::Duration(sure_unit_in(header)),
            },
            _ => Self::Unknown(None),
        }
    }

    /// What it is called in a note. A column that needs no mention has no name.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Setting(name) | Self::Measure(name) => Some(name),
            Self::Count(counter) => Some(counter.name()),
            Self::Usage(measure, _) => Some(measure.name),
            Self::Seed => Some(SEED),
            Self::Board => Some(BOARD),
            Self::Duration(_) => Some(Measure::DURATION.words),
            Self::Fitness => Some(Measure::FITNESS.name),
            _ => None,
        }
    }

    /// The unit of our own column, if a column that was given its name has none that we know in its header.
    pub fn assumed_unit(&self, header: &str) -> Option<&'static str> {
        match self {
            Self::Usage(MEMORY, _) => kilobytes_in(header).is_none().then_some("KB"),
            Self::Usage(..) | Self::Duration(Some(1.0)) => unit_in(header).is_none().then_some("µs"),
            _ => None,
        }
    }

    pub fn may_hold_numbers(&self) -> bool {
        !matches!(self, Self::Board | Self::Note | Self::Trace | Self::Ignored | Self::Seed)
    }
}

/// The words of a header from last to first, and then its endings in camel case, such as the `mb` of `peakRSSMB`.
fn possible_units(header: &str) -> Vec<String> {
    let mut joined = words(header).join(" ");
    for prefix in ["nano", "micro", "milli", "kilo", "mega", "giga"] {
        joined = joined.replace(&format!("{prefix} "), prefix);
    }
    let words: Vec<&str> = joined.split(' ').collect();
    let mut units = Vec::new();
    for (place, word) in words.iter().enumerate().rev() {
        // `Bob's time` is not in seconds.
        let is_stray_letter = word.len() == 1 && place + 1 < words.len();
        if !is_stray_letter {
            units.push(word.to_string());
        }
    }
    let last_word = header.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    if last_word.contains(char::is_lowercase) {
        let endings = last_word.match_indices(char::is_uppercase).map(|(place, _)| &last_word[place..]);
        // The `B` of `kB` is no unit.
        units.extend(endings.filter(|ending| ending.len() > 1).map(str::to_lowercase));
    }
    units
}

/// Whether a header may scale its unit, as in `1/100 s`, `ms x1000` or `tenths of seconds`.
pub fn may_be_scaled(header: &str) -> bool {
    const SCALES: &str = "µ μ m k g half ten hundred thousand million tenth hundredth thousandth ln sqrt";
    let is_scale = |word: &String| {
        let has_number = word.trim_start_matches('x').starts_with(|c: char| c.is_ascii_digit());
        // A short word keeps its `s`, or the unit `ms` would pass for the prefix `m`.
        let singular = if word.len() > 3 { word.trim_end_matches('s') } else { word };
        has_number || word.starts_with("log") || SCALES.split(' ').any(|scale| scale == singular)
    };
    words(header).iter().any(is_scale)
}

fn sure_unit_in(header: &str) -> Option<f64> {
    unit_in(header).filter(|_| !may_be_scaled(header))
}

fn unit_in(header: &str) -> Option<f64> {
    possible_units(header).iter().find_map(|word| microseconds_in(word))
}

fn kilobytes_in(header: &str) -> Option<f64> {
    possible_units(header).iter().find_map(|word| match word.as_str() {
        "b" | "bytes" => Some(1.0 / 1024.0),
        "kb" | "kib" | "kbytes" | "kilobytes" => Some(1.0),
        "mb" | "mib" | "mbytes" | "megabytes" => Some(1024.0),
        "gb" | "gib" | "gbytes" | "gigabytes" => Some(1024.0 * 1024.0),
        _ => None,
    })
}

/// The name that a header gives to a parameter or a measure.
pub fn column_name(header: &str) -> Result<String, String> {
    let name = words(header).into_iter().filter(|word| word != "%").collect::<Vec<_>>().join("_");
    if names::is_column_name(&name) && !user_names::is_result_name(&name) {
        return Ok(name);
    }
    Err(format!("`{header}` cannot name a parameter or a measure\ngive it a name of letters, digits and `_`"))
}
