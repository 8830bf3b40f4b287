//! The same for comparisons by any measure, with a declared unit of cost, and with imported runs.

use serde_json::Value as Json;

use super::plain::{self, Setting, solved};
use super::{Blame, Seen, assert_close, generate, list, real, summary};
use crate::support::{Lab, RUNS, Row, SUMMARY, finish, number};

const EXPERIMENTS: u64 = 40;
/// These extra measures count as `fitness` and `nodes` do, and take turns with them.
pub const MEASURES: &str = "[measures]\nscore = { better = 'higher' }\nwaste = { over = 'solved' }";

fn goes_by_wins(metric: &str) -> bool {
    ["nodes", "waste"].contains(&metric)
}

/// A run's value, where lower is better. `None` if it has none.
fn value(row: &Row, metric: &str) -> Option<f64> {
    let cell = |column: &str| row.get(column)?.parse::<f64>().ok();
    match metric {
        "success" => Some(-solved(row)),
        "score" => Some(-cell("score")?),
        "fitness" => {
            let n = number(row, "n");
            Some(cell("conflicts")? - n * (n - 1.0) / 2.0)
        }
        _ if goes_by_wins(metric) && solved(row) == 0.0 => Some(f64::INFINITY),
        _ => cell(metric),
    }
}

fn values(setting: &Setting, metric: &str) -> Vec<f64> {
    setting.rows.iter().filter_map(|row| value(row, metric)).collect()
}

/// The figure that people see for a mean of such values.
fn shown_mean(values: &[f64], metric: &str) -> f64 {
    let sign = if metric == "conflicts" { 1.0 } else { -1.0 };
    sign * values.iter().sum::<f64>() / values.len() as f64
}

fn is_independent(setting: &Setting) -> bool {
    setting.cell("label") == "theirs" && setting.cell("shares_seeds") == "false"
}

/// Two settings of another search on the experiment's first size, sorted by their results, as `theirs.csv`.
fn write_theirs(lab: &Lab, seed: u64, n: &str) -> Vec<Setting> {
    let shares_seeds = seed.is_multiple_of(3);
    let their_seed = if shares_seeds { seed } else { seed + 1 };
    let runs = [4, 9, 45, 110][seed as usize % 4];
    let grid = format!("algorithm = 'min_conflicts'\nn = {n}\nmax_nodes = 150\nnoise = [0.1, 0.7]");
    let mut rows = Lab::rows_of(&format!("seed = {their_seed}\n[[grid]]\n{grid}\nrepetitions = {runs}"));
    for row in &mut rows {
        let steps = number(row, "steps");
        // One missing value costs a small setting its place, and a large one only that seed.
        let score = if row["repetition"] == "2" { String::new() } else { (2.5 - steps).to_string() };
        row.insert("score".to_owned(), score);
        row.insert("waste".to_owned(), (steps / 4.0).to_string());
    }
    let columns = ["noise", "nodes", "n", "seed", "status", "board", "duration_us", "score", "waste"];
    let mut lines: Vec<String> =
        rows.iter().map(|row| columns.map(|column| &row[column][..]).join(",")).collect();
    lines.sort();
    lab.write("theirs.csv", format!("{}\n{}", columns.join(","), lines.join("\n")));
    let mut settings = plain::settings(rows);
    for setting in &mut settings {
        setting.cells.insert("label".to_owned(), "theirs".to_owned());
        setting.cells.insert("shares_seeds".to_owned(), shares_seeds.to_string());
    }
    settings
}

/// Returns the name of the test.
fn check_pair(claim: &Json, [a, b]: [&Setting; 2], metric: &str, unit: &str) -> String {
    let is_certain = |setting: &Setting| setting.is_deterministic() && unit != "duration";
    let is_paired = is_certain(a) || is_certain(b) || !(is_independent(a) || is_independent(b));
    assert_eq!(claim["paired"], is_paired);
    let scores = [0, 1].map(|side| real(&claim["scores"][side]));
    let test = claim["test"].as_str().unwrap().to_owned();
    if metric == "ert" {
        if !is_paired {
            assert_close(scores[0], a.ert(unit));
            assert_close(scores[1], b.ert(unit));
        }
        return test;
    }
    let mut sides = [values(a, metric), values(b, metric)];
    let mut differences = Vec::new();
    if is_paired {
        sides = [Vec::new(), Vec::new()];
        for seed in 0..plain::shared_seeds(&[a, b], unit).unwrap_or(1) {
            let both = value(a.row(seed, unit), metric).zip(value(b.row(seed, unit), metric));
            let Some((of_a, of_b)) = both else { continue };
            sides[0].push(of_a);
            sides[1].push(of_b);
            let win = f64::from(of_a < of_b) - f64::from(of_a > of_b);
            differences.push((seed, if goes_by_wins(metric) { win } else { of_b - of_a }));
        }
    }
    let [of_a, of_b] = &sides;
    assert_eq!(claim["runs"], serde_json::json!([of_a.len(), of_b.len()]));
    let wins = of_a.iter().zip(of_b).filter(|(x, y)| x < y).count();
    let losses = of_a.iter().zip(of_b).filter(|(x, y)| x > y).count();
    let (p, share_won) = match (is_paired, metric) {
        (true, _) => {
            let share_won = 0.5 + (wins as f64 - losses as f64) / (2 * of_a.len()) as f64;
            (plain::paired_test(&differences, &[a, b]), share_won)
        }
        (false, "success") => {
            let [of_a, of_b] = [a, b].map(|setting| Vec::from_iter(setting.rows.iter().map(solved)));
            (plain::fisher(&of_a, &of_b), plain::share_won(&sides[0], &sides[1]))
        }
        (false, "nodes" | "waste") => (plain::mann_whitney(of_a, of_b), plain::share_won(of_a, of_b)),
        (false, _) => {
            (plain::mann_whitney(of_a, of_b).max(plain::welch(of_a, of_b)), plain::share_won(of_a, of_b))
        }
    };
    let effect = real(&claim["effect"]);
    if goes_by_wins(metric) {
        assert_close(effect, share_won);
    } else {
        assert_close(scores[0], shown_mean(of_a, metric));
        assert_close(scores[1], shown_mean(of_b, metric));
        assert_close(
            effect,
            if metric == "conflicts" { scores[1] - scores[0] } else { scores[0] - scores[1] },
        );
    }
    if !claim["p"].is_null() {
        let groups = plain::shared_groups(&[a, b]);
        assert_eq!(claim["tunings"].is_null(), groups.is_none());
        if is_paired || groups.is_none() {
            assert_close(real(&claim["p"]), p);
        } else {
            // An independent rival's runs are dealt out among the tunings, which can only raise the p.
            assert!(real(&claim["p"]) >= p * (1.0 - 1e-7), "{p} {claim}");
        }
        let even = if goes_by_wins(metric) { 0.5 } else { 0.0 };
        let has_enough_units = of_a.len().min(of_b.len()) >= 6 && !plain::has_too_few_groups(&[a, b]);
        let is_significant = real(&claim["p_holm"]) < 0.05 && has_enough_units;
        let is_ahead = is_significant && share_won > 0.5 && real(&claim["low"]) > even;
        assert_eq!(claim["verdict"] == "ahead", is_ahead, "{claim}");
    }
    test
}

/// A ranking by a mean has those settings of its problem whose runs nearly all have a value, in their order.
fn check_means(places: &[Json], ranked: &[&Setting], settings: &[Setting], metric: &str) {
    let means: Vec<f64> = places.iter().map(|place| real(&place["score"])).collect();
    assert!(means.is_sorted_by(|a, b| if metric == "conflicts" { a <= b } else { a >= b }));
    for (setting, mean) in ranked.iter().zip(means) {
        assert_close(mean, shown_mean(&values(setting, metric), metric));
    }
    let has_values = |setting: &&Setting| 20 * values(setting, metric).len() >= 19 * setting.rows.len();
    let rivals = settings.iter().filter(|setting| setting.problem() == ranked[0].problem());
    assert!(ranked.iter().all(has_values));
    assert_eq!(rivals.filter(has_values).count(), ranked.len());
}

/// Runs the experiment, imports other runs beside its own, and checks its rankings by several metrics.
pub fn check_rankings(own: &str, seed: u64, seen: &mut Seen) {
    let mut note = |kind: String| *seen.entry(kind).or_default() += 1;
    let declares_nodes = seed % 7 < 3;
    let own = format!("{}\n{own}\n{MEASURES}", if declares_nodes { "cost = 'nodes'" } else { "" });
    let experiment = format!("{own}\n[[import]]\nfile = 'theirs.csv'");
    let _blame = Blame(&experiment);
    let lab = generate::lab(&own, seed);
    finish(lab.start("run e.toml --keep-going --no-report"));
    let theirs = write_theirs(&lab, seed, &lab.rows(SUMMARY)[0]["n"]);
    lab.write("e.toml", &experiment);
    finish(lab.start("run e.toml --keep-going --no-report"));
    let mut settings = plain::settings(lab.rows(RUNS));
    settings.extend(theirs);
    summary::check(&lab.rows(SUMMARY), &settings);

    let measures = if seed % 8 < 4 { ["fitness", "nodes"] } else { ["score", "waste"] };
    for metric in ["success", "ert", "conflicts"].into_iter().chain(measures) {
        let json = lab.json(&format!("compare e.toml --metric {metric}"));
        for ranking in list(&json["comparisons"]).iter().map(|comparison| &comparison["rankings"][0]) {
            let unit = ranking["unit"].as_str().unwrap_or("");
            let places = list(&ranking["places"]);
            let ranked: Vec<&Setting> =
                places.iter().map(|place| &settings[place["index"].as_u64().unwrap() as usize]).collect();
            let imported = ranked.iter().filter(|setting| setting.cell("label") == "theirs").count();
            if metric == "ert" && 0 < imported && imported < ranked.len() {
                let mut rows = ranked.iter().flat_map(|setting| &setting.rows);
                assert_eq!(unit == "nodes", declares_nodes && rows.all(|row| !row["nodes"].is_empty()));
                note(format!("cost in {unit}"));
            }
            if ["conflicts", "fitness", "score"].contains(&metric) && !ranked.is_empty() {
                check_means(places, &ranked, &settings, metric);
            }
            for (place, rival) in places.iter().zip(&ranked) {
                let claim = &place["leader_against_it"];
                if !claim["test"].is_null() {
                    note(check_pair(claim, [ranked[0], rival], metric, unit));
                    note(metric.to_owned());
                }
            }
        }
    }
}

#[test]
fn every_ranking_by_a_measure_or_with_imports_follows_from_the_rows() {
    let mut seen = Seen::new();
    for seed in 1000..1000 + EXPERIMENTS {
        check_rankings(&generate::experiment(seed), seed, &mut seen);
    }
    println!("{seen:?}");
    assert!(seen.len() == 19 && seen.values().all(|&count| count >= 5), "{seen:?}");
}
