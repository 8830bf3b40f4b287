//! What each column of a table means.

use super::words::{microseconds_in, scale_of, undecorated, words};
use crate::experiment::Measures;
use crate::experiment::metric::Metric;
use crate::search::key::{self, Key};
use crate::search::{Registry, Unit};
use crate::support::names;

pub const IGNORE: &str = "ignore";
const IDLE_WORDS: [&str; 20] = [
    "the",
    "of",
    "a",
    "in",
    "per",
    "number",
    "no",
    "num",
    "count",
    "type",
    "used",
    "expanded",
    "generated",
    "visited",
    "explored",
    "execution",
    "running",
    "elapsed",
    "cpu",
    "found",
];
/// These may stand beside the name of a parameter, as in `Population size`.
const IDLE_BESIDE_PARAMETER: [&str; 14] = [
    "%", "max", "size", "list", "method", "operator", "rate", "factor", "function", "search", "moves",
    "initial", "scheme", "length",
];
/// A header with one of these is a figure or a remark, and describes no setting.
const NO_PARAMETER: [&str; 26] = [
    "sd",
    "std",
    "stddev",
    "deviation",
    "variance",
    "error",
    "ci",
    "best",
    "worst",
    "total",
    "mean",
    "avg",
    "average",
    "median",
    "year",
    "source",
    "page",
    "note",
    "notes",
    "comment",
    "reference",
    "author",
    "time",
    "memory",
    "speedup",
    "id",
];

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Key(Key),
    Runs,
    Failures,
    Successes,
    Figure(Metric),
    /// The user said to ignore it.
    Ignored,
    /// The header says nothing that nqbench knows, or the cells do not bear it out.
    Unknown,
    /// It seemed to have a meaning, which was given up for this reason.
    Rejected(String),
}

pub struct Column {
    pub name: String,
    pub meaning: Meaning,
    /// Whether the meaning was worked out from ordinary words. If the cells do not fit, it is given up.
    pub is_guess: bool,
    /// That of the numbers which have none of their own.
    pub unit: Option<String>,
    /// What the user multiplies its figures by.
    pub scale: Option<f64>,
    /// The values that hold for its figures, where sizes or algorithms run across the columns.
    pub setting: Vec<(Key, String)>,
}

impl Meaning {
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Key(key) => Some(key.to_string()),
            Self::Runs => Some("runs".to_owned()),
            Self::Failures => Some("failures".to_owned()),
            Self::Successes => Some("successes".to_owned()),
            Self::Figure(metric) => Some(metric.name()),
            Self::Ignored | Self::Unknown | Self::Rejected(_) => None,
        }
    }

    pub fn is_figure(&self) -> bool {
        self.name().is_some() && !matches!(self, Self::Key(_))
    }
}

impl Column {
    pub fn may_be_parameter(&self) -> bool {
        let is_figure = words(&self.name).iter().any(|word| NO_PARAMETER.contains(&word.as_str()));
        self.meaning == Meaning::Unknown && self.setting.is_empty() && !is_figure
    }
}

pub struct Vocabulary<'a> {
    pub keys: Vec<Key>,
    pub registry: &'a Registry,
}

impl Vocabulary<'_> {
    pub fn each_column(&self, header: &[String]) -> Vec<Column> {
        let counts_failed_iterations = header.iter().any(|name| words(name) == ["failed", "iterations"]);
        header.iter().map(|name| self.column(name, counts_failed_iterations)).collect()
    }

    pub fn column(&self, name: &str, counts_failed_iterations: bool) -> Column {
        let certain = self.exact(name);
        let words = words(name);
        Column {
            name: name.to_owned(),
            is_guess: certain.is_none(),
            unit: words.iter().find(|word| scale_of(word).is_some()).cloned(),
            scale: None,
            setting: Vec::new(),
            meaning: certain
                .or_else(|| self.guess(words, counts_failed_iterations))
                .unwrap_or(Meaning::Unknown),
        }
    }

    /// Those that a header can have by its exact name.
    fn meanings(&self) -> impl Iterator<Item = Meaning> {
        let keys = self.keys.iter().cloned().map(Meaning::Key);
        keys.chain([Meaning::Runs, Meaning::Failures]).chain(Metric::publishable().map(Meaning::Figure))
    }

    fn exact(&self, name: &str) -> Option<Meaning> {
        self.meanings()
            .find(|meaning| meaning.name().is_some_and(|known| names::same(&known, name)))
            .or_else(|| names::find(&self.keys, name).cloned().map(Meaning::Key))
    }

    /// The meaning of a value under `columns`.
    pub fn given_meaning(&self, ours: &str) -> Result<Meaning, String> {
        let others = [(IGNORE, Meaning::Ignored), ("successes", Meaning::Successes)];
        let other = others.into_iter().find(|(name, _)| names::same(name, ours)).map(|(_, meaning)| meaning);
        let metric = Measures::default().metric(ours).ok();
        let figure = Metric::publishable().find(|&known| Some(known) == metric).map(Meaning::Figure);
        self.exact(ours).or(other).or(figure).ok_or_else(|| {
            let known: indexmap::IndexSet<String> =
                self.known_names().chain(["successes", IGNORE].map(str::to_owned)).collect();
            names::unknown("column", ours, &Vec::from_iter(known)).replace('\n', "; ")
        })
    }

    pub fn known_names(&self) -> impl Iterator<Item = String> {
        self.meanings().filter_map(|meaning| meaning.name())
    }

    fn guess(&self, mut words: Vec<String>, counts_failed_iterations: bool) -> Option<Meaning> {
        let has_time_unit = words.iter().any(|word| microseconds_in(word).is_some());
        words.retain(|word| !IDLE_WORDS.contains(&word.as_str()) && microseconds_in(word).is_none());
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        // `Nodes/s` is a speed, and no count of nodes.
        let suits_unit = |meaning: &Meaning| {
            !has_time_unit
                || matches!(meaning, Meaning::Figure(metric) if metric.unit() == Unit::Microseconds)
        };
        let is_size = |word: &&str| ["n", "board", "size", "queens", "problem"].contains(word);
        match words[..] {
            [] => None,
            _ if words.iter().all(is_size) && words != ["problem"] => Some(Meaning::Key(key::N.clone())),
            ["method" | "solver" | "approach"] => Some(Meaning::Key(key::ALGORITHM.clone())),
            ["iterations"] if counts_failed_iterations => Some(Meaning::Runs),
            _ => self.parameter(&words).map(Meaning::Key).or_else(|| figure(&words).filter(suits_unit)),
        }
    }

    /// The parameter all of whose words are in the header, beside idle ones and an algorithm's name.
    fn parameter(&self, header: &[&str]) -> Option<Key> {
        let is_idle = |word: &str| {
            let names_algorithm = self.registry.iter().any(|algorithm| algorithm.name == word);
            names_algorithm || IDLE_BESIDE_PARAMETER.contains(&word)
        };
        let is_same = |ours: &str, theirs: &str| {
            ours == theirs || (ours == "probability" && ["rate", "prob"].contains(&theirs))
        };
        let fits = |key: &&Key| {
            let ours = || key.split('_');
            ours().all(|word| header.iter().any(|theirs| is_same(word, theirs)))
                && header.iter().all(|theirs| is_idle(theirs) || ours().any(|word| is_same(word, theirs)))
        };
        self.keys.iter().filter(fits).max_by_key(|key| key.len()).cloned()
    }
}

/// Gives up each guess at a meaning that another column has too.
pub fn give_up_rivals(columns: &mut [Column]) {
    let claim = |column: &Column| (column.meaning.clone(), column.setting.clone());
    let claims: Vec<_> = columns.iter().map(claim).collect();
    for column in columns.iter_mut().filter(|column| column.is_guess) {
        if let Some(name) = column.meaning.name()
            && claims.iter().filter(|other| **other == claim(column)).count() > 1
        {
            column.meaning = Meaning::Rejected(format!("another column may be {name} too"));
        }
    }
}

pub fn is_same_header(a: &str, b: &str) -> bool {
    names::same(&undecorated(a), &undecorated(b))
}

fn figure(words: &[&str]) -> Option<Meaning> {
    const MEAN: [&str; 3] = ["mean", "avg", "average"];
    const RATE: [&str; 5] = ["rate", "%", "percent", "percentage", "ratio"];
    let has = |among: &[&str]| words.iter().any(|word| among.contains(word));
    let is_median = has(&["median"]);
    let is_rate = has(&RATE);
    let is_subject =
        |word: &&str| !MEAN.contains(word) && !RATE.contains(word) && !["median", "run"].contains(word);
    let subject: Vec<&str> = words.iter().copied().filter(is_subject).collect();
    let metric = match subject[..] {
        ["solved" | "success" | "successes" | "successful"]
        | ["solved" | "successful", "runs" | "trials" | "iterations"] => {
            return Some(if is_rate { Meaning::Figure(Metric::SuccessRate) } else { Meaning::Successes });
        }
        ["failed" | "failure" | "failures" | "fail" | "fails" | "unsolved"]
        | ["failed", "runs" | "trials" | "iterations"] => {
            return Some(if is_rate { Meaning::Figure(Metric::FailureRate) } else { Meaning::Failures });
        }
        _ if is_rate => return None,
        ["runs" | "trials" | "repetitions"] | ["total", "runs"] => return Some(Meaning::Runs),
        ["nodes" | "node"] if is_median => Metric::MEDIAN_NODES,
        ["time" | "duration" | "runtime"] if is_median => Metric::MEDIAN_DURATION,
        _ if is_median => return None,
        ["nodes" | "node"] => Metric::MEAN_NODES,
        ["time" | "duration" | "runtime"] => Metric::MEAN_DURATION,
        ["steps"] => Metric::MEAN_STEPS,
        ["iterations" | "moves"] if has(&MEAN) => Metric::MEAN_STEPS,
        ["backtracks"] => Metric::MEAN_BACKTRACKS,
        ["conflicts"] => Metric::MEAN_CONFLICTS,
        ["solutions"] | ["total" | "all", "solutions"] => Metric::SOLUTIONS,
        _ => return None,
    };
    Some(Meaning::Figure(metric))
}
