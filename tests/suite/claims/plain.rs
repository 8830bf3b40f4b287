//! The figures and tests again, in the plainest way, from `runs.csv` alone.

use std::collections::{BTreeMap, BTreeSet};

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::generate::TUNED;
use crate::support::{Row, number};

const RESULTS: [&str; 13] = [
    "repetition",
    "seed",
    "status",
    "conflicts",
    "nodes",
    "steps",
    "backtracks",
    "solutions",
    "duration_us",
    "board",
    "note",
    "score",
    "waste",
];

pub struct Setting {
    pub cells: Row,
    pub rows: Vec<Row>,
    /// How many tunings or files it has, and otherwise 1.
    pub parts: usize,
}

/// What the rows of one setting have in common. Its tunings differ in their values, and its files in their names.
fn setting_cells(row: &Row) -> Row {
    let given = row.iter().filter(|(column, cell)| !cell.is_empty() && !RESULTS.contains(&column.as_str()));
    let mut cells: Row = given.map(|(column, cell)| (column.clone(), cell.clone())).collect();
    if cells.remove("tuning_id").is_some() {
        cells.retain(|column, _| !TUNED.contains(&column.as_str()));
        cells.insert("tuning".to_owned(), "tuned".to_owned());
    }
    cells.remove("instance_hash");
    if let Some(file) = cells.get_mut("instance") {
        file.truncate(file.find('/').unwrap());
    }
    cells
}

pub fn settings(rows: Vec<Row>) -> Vec<Setting> {
    let mut settings: Vec<Setting> = Vec::new();
    for row in rows {
        let cells = setting_cells(&row);
        match settings.iter_mut().rfind(|setting| setting.cells == cells) {
            Some(setting) => setting.rows.push(row),
            None => settings.push(Setting { cells, rows: vec![row], parts: 1 }),
        }
    }
    for setting in &mut settings {
        let parts = setting.rows.iter().map(|row| (row.get("tuning_id"), row.get("instance")));
        setting.parts = BTreeSet::from_iter(parts).len();
        // After this, its tunings or files take turns.
        setting.rows.sort_by_key(|row| number(row, "repetition") as u32);
    }
    settings
}

pub fn solved(row: &Row) -> f64 {
    f64::from(["solved", "no_solution"].contains(&row["status"].as_str()))
}

pub fn cost(row: &Row, unit: &str) -> f64 {
    number(row, if unit == "nodes" { "nodes" } else { "duration_us" })
}

impl Setting {
    pub fn cell(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn problem(&self) -> ([&str; 6], bool) {
        let board = ["n", "fixed", "blocked", "diagonals", "placed", "instance"].map(|key| self.cell(key));
        (board, self.cell("goal") == "all" || self.cell("algorithm") == "count")
    }

    pub fn has_generated_instances(&self) -> bool {
        ["blocked", "diagonals", "placed"].iter().any(|key| self.cells.contains_key(*key))
    }

    pub fn has_files(&self) -> bool {
        self.cells.contains_key("instance")
    }

    pub fn most_nodes(&self) -> Option<f64> {
        self.rows.iter().filter_map(|row| row["nodes"].parse().ok()).reduce(f64::max)
    }

    pub fn has_status(&self, status: &str) -> bool {
        self.rows.iter().any(|row| row["status"] == status)
    }

    pub fn only_crashed(&self) -> bool {
        self.rows.iter().all(|row| row["status"] == "error")
    }

    pub fn is_deterministic(&self) -> bool {
        // A tuned value stands only in the rows.
        let is_ascending = self.rows[0].get("values").is_some_and(|values| values == "ascending");
        (is_ascending || self.cell("algorithm") == "count")
            && !self.has_status("timeout")
            && !self.has_generated_instances()
            && self.parts == 1
    }

    pub fn success(&self) -> f64 {
        self.rows.iter().map(solved).sum::<f64>() / self.rows.len() as f64
    }

    pub fn ert(&self, unit: &str) -> f64 {
        if self.success() == 0.0 {
            return f64::INFINITY;
        }
        self.rows.iter().map(|row| cost(row, unit)).sum::<f64>() / self.rows.iter().map(solved).sum::<f64>()
    }

    /// A deterministic search's first row stands for every seed, unless time is what counts.
    pub fn row(&self, repetition: usize, unit: &str) -> &Row {
        &self.rows[if self.is_deterministic() && unit != "duration" { 0 } else { repetition }]
    }
}

/// How many seeds these settings share. `None` if none of them depends on the seed.
pub fn shared_seeds(settings: &[&Setting], unit: &str) -> Option<usize> {
    settings
        .iter()
        .filter(|setting| !setting.is_deterministic() || unit == "duration")
        .map(|setting| setting.rows.len())
        .min()
}

/// Into how many groups the shared seeds fall, because runs share a tuning or a file. `None` if each stands alone.
pub fn shared_groups(settings: &[&Setting]) -> Option<usize> {
    let mut counts = Vec::new();
    for setting in settings {
        let parts = setting.parts;
        let runs_each_file_once = setting.has_files() && setting.rows.len() == parts;
        if parts > 1 && !runs_each_file_once {
            counts.push(parts);
        }
    }
    let most = *counts.iter().min()?;
    (1..=most).rfind(|groups| counts.iter().all(|count| count % groups == 0))
}

pub fn has_too_few_groups(settings: &[&Setting]) -> bool {
    let fewest = if settings[0].has_files() { 6 } else { 3 };
    shared_groups(settings).is_some_and(|groups| groups < fewest)
}

/// The sum of the differences in each group, and their number. Each difference comes with its seed's place.
fn sums_by_group(differences: &[(usize, f64)], groups: usize) -> Vec<(f64, f64)> {
    let mut sums: BTreeMap<usize, (f64, f64)> = BTreeMap::new();
    for (seed, difference) in differences {
        let (sum, count) = sums.entry(seed % groups).or_default();
        *sum += difference;
        *count += 1.0;
    }
    sums.into_values().collect()
}

/// The t test of the mean difference, with the groups as units. Zero if they all agree.
pub fn t_over_groups(differences: &[(usize, f64)], groups: usize) -> f64 {
    let sums = sums_by_group(differences, groups);
    if sums.len() < 2 {
        return 1.0;
    }
    let units = sums.len() as f64;
    let seeds = differences.len() as f64;
    let mean = sums.iter().map(|(sum, _)| sum).sum::<f64>() / seeds;
    let squares: f64 = sums.iter().map(|(sum, count)| (sum - mean * count).powi(2)).sum();
    let error = (squares * units / (units - 1.0)).sqrt() / seeds;
    if error < 1e-12 {
        return 0.0;
    }
    2.0 * StudentsT::new(0.0, 1.0, units - 1.0).unwrap().sf(mean.abs() / error)
}

/// The p of a test over seeds, raised as far as the settings' tunings or files call for.
pub fn allowing_for_groups(p: f64, differences: &[(usize, f64)], settings: &[&Setting]) -> f64 {
    let Some(groups) = shared_groups(settings) else { return p };
    let p = p.max(t_over_groups(differences, groups));
    if !settings[0].has_files() {
        return p;
    }
    // No number of repetitions can show more than that all the files agree.
    let untied = sums_by_group(differences, groups).iter().filter(|(sum, _)| sum.abs() > 1e-9).count();
    p.max(sign_test(untied, 0))
}

/// The test of two settings that share seeds. A positive difference favours the first.
pub fn paired_test(differences: &[(usize, f64)], settings: &[&Setting]) -> f64 {
    let wins = differences.iter().filter(|(_, difference)| *difference > 0.0).count();
    let losses = differences.iter().filter(|(_, difference)| *difference < 0.0).count();
    allowing_for_groups(sign_test(wins, losses), differences, settings)
}

/// By how much the first solves more on each shared seed. `None` if neither depends on the seed.
pub fn gaps_in_success(a: &Setting, b: &Setting) -> Option<Vec<(usize, f64)>> {
    let seeds = shared_seeds(&[a, b], "")?;
    Some((0..seeds).map(|seed| (seed, solved(a.row(seed, "")) - solved(b.row(seed, "")))).collect())
}

pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let count = wins + losses;
    let mut chance = 0.5f64.powi(count as i32);
    let mut tail = 0.0;
    for fewer in 0..=wins.min(losses) {
        tail += chance;
        chance *= (count - fewer) as f64 / (fewer + 1) as f64;
    }
    (2.0 * tail).min(1.0)
}

/// The sum of the signed ranks of the differences that are not zero.
pub fn signed_ranks(differences: &[f64]) -> f64 {
    let sizes: Vec<f64> = differences.iter().map(|difference| (difference.abs() * 1e9).round()).collect();
    let rank = |size: f64| {
        let below = sizes.iter().filter(|&&other| other > 0.0 && other < size).count() as f64;
        below + (sizes.iter().filter(|&&other| other == size).count() as f64 + 1.0) / 2.0
    };
    differences
        .iter()
        .zip(&sizes)
        .filter(|(_, size)| **size > 0.0)
        .map(|(difference, &size)| difference.signum() * rank(size))
        .sum()
}

/// Holm's adjustment of one p-value of a family.
pub fn holm(p: f64, family: &[f64]) -> f64 {
    let mut sorted = family.to_vec();
    sorted.sort_by(f64::total_cmp);
    let steps = sorted.iter().enumerate().filter(|(_, other)| **other <= p * (1.0 + 1e-9));
    steps.map(|(smaller, other)| other * (family.len() - smaller) as f64).fold(0.0, f64::max).min(1.0)
}

fn ways(of: usize, take: usize) -> f64 {
    (0..take).map(|k| (of as f64 - k as f64) / (k + 1) as f64).product()
}

/// Fisher's exact test of two lists of ones and zeros.
pub fn fisher(a: &[f64], b: &[f64]) -> f64 {
    let own = a.iter().sum::<f64>() as usize;
    let all = own + b.iter().sum::<f64>() as usize;
    let chance = |hits: usize| ways(a.len(), hits) * ways(b.len(), all - hits) / ways(a.len() + b.len(), all);
    (0..=all).map(chance).filter(|&other| other <= chance(own) * (1.0 + 1e-7)).sum::<f64>().min(1.0)
}

/// The share of all pairs in which a's value is the lower one. A tie counts half.
pub fn share_won(a: &[f64], b: &[f64]) -> f64 {
    let won = |x: &f64| b.iter().map(|y| if x == y { 0.5 } else { f64::from(x < y) }).sum::<f64>();
    a.iter().map(won).sum::<f64>() / (a.len() * b.len()) as f64
}

/// Mann and Whitney's test, as the textbooks give its normal approximation.
pub fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let all = [a, b].concat();
    let count = all.len() as f64;
    let pairs = (a.len() * b.len()) as f64;
    let ties: f64 = all.iter().map(|x| (all.iter().filter(|y| *y == x).count() as f64).powi(2) - 1.0).sum();
    let variance = pairs / 12.0 * (count + 1.0 - ties / (count * (count - 1.0)));
    let z = ((share_won(a, b) - 0.5).abs() * pairs - 0.5) / variance.sqrt();
    if variance < 1e-9 { 1.0 } else { libm::erfc(z / 2f64.sqrt()).min(1.0) }
}

/// If neither side varies, it is the chance that a shuffle parts the runs so cleanly.
pub fn welch(a: &[f64], b: &[f64]) -> f64 {
    use statrs::statistics::Statistics;
    let [of_a, of_b] =
        [a, b].map(|side| if side.len() > 1 { side.variance() / side.len() as f64 } else { 0.0 });
    if of_a + of_b < 1e-20 {
        return (2.0 / ways(a.len() + b.len(), a.len())).min(1.0);
    }
    let part = |variance: f64, side: &[f64]| variance * variance / (side.len() as f64 - 1.0).max(1.0);
    let freedom = (of_a + of_b).powi(2) / (part(of_a, a) + part(of_b, b));
    let t = (a.mean() - b.mean()).abs() / (of_a + of_b).sqrt();
    2.0 * StudentsT::new(0.0, 1.0, freedom).unwrap().sf(t)
}
