//! Other people's figures. The experiments' descriptions name their sources.

use crate::support::{Lab, Row, SUMMARY, assert_has, number, parse_csv, project_file};

/// Each setting's summary with its published row, and what the terminal said.
fn summary_beside_published(example: &str) -> (Vec<(Row, Row)>, String) {
    let lab = Lab::new();
    lab.ok(&format!("init {example}"));
    let output = lab.ends(0, &format!("run experiments/{example}.toml --no-report --format csv"));
    let ours = parse_csv(&output.stdout);
    let published = lab.rows(&format!("experiments/published/{example}.csv"));
    assert_eq!(ours.len(), published.len());
    let is_figure = |column: &str| column.starts_with("mean_") || column == "failures";
    for (ours, published) in ours.iter().zip(&published) {
        assert!(
            published.iter().all(|(column, cell)| is_figure(column) || ours[column] == *cell),
            "{ours:?}"
        );
    }
    (ours.into_iter().zip(published).collect(), output.stderr)
}

fn nodes_are_within(share: f64, (ours, published): &(Row, Row)) -> bool {
    (number(ours, "mean_nodes") / number(published, "mean_nodes") - 1.0).abs() <= share
}

fn percent_solved(rows: &[Row], column: &str, value: &str) -> f64 {
    let chosen: Vec<&Row> = rows.iter().filter(|row| row[column] == value).collect();
    100.0 * chosen.iter().filter(|row| row["status"] == "solved").count() as f64 / chosen.len() as f64
}

#[test]
fn beam_meets_the_published_table() {
    let (settings, said) = summary_beside_published("beam");
    assert_has(&said, &["All 24 published figures are reproduced"]);
    for both @ (ours, published) in &settings {
        let points = 100.0
            * (number(ours, "failure_rate") - number(published, "failures") / number(published, "runs"));
        assert!(
            points.abs() <= if ours["width"] == "8" { 4.0 } else { 1.5 } && nodes_are_within(0.05, both),
            "{both:?}"
        );
    }
}

/// The figures are those of two independent programs with the same rules: one over 100,000 runs at n = 8, and
/// one that pushes every candidate onto a `std::priority_queue` of GNU C++, over 40,000 runs at n = 16.
#[test]
fn beam_with_the_published_rules_meets_an_independent_program() {
    let figures = [
        (8, 8, Some(0.341), 1_671.0),
        (8, 16, Some(0.0709), 3_142.0),
        (8, 32, Some(0.0024), 5_482.0),
        (8, 48, Some(0.0001), 7_591.0),
        (16, 48, None, 71_567.0),
        (16, 64, None, 92_131.0),
    ];
    for (n, width, failure_rate, mean_nodes) in figures {
        let (runs, their_runs) = if n == 8 { (30_000.0, 100_000.0) } else { (4_000.0, 40_000.0) };
        let lab = Lab::with(&format!(
            "[[grid]]\nalgorithm = 'beam'\nties = 'heap'\nremember_start = false\n\
             n = {n}\nwidth = {width}\nrepetitions = {runs}"
        ));
        lab.ok("run e.toml --no-report");
        let summary = &lab.rows(SUMMARY)[0];
        // Three standard errors of the difference between the two programs.
        let margin = |variance: f64| 3.0 * (variance / runs + variance / their_runs).sqrt();
        let failed_share = number(summary, "failure_rate");
        if let Some(rate) = failure_rate {
            assert!(
                (failed_share - rate).abs() <= margin(rate * (1.0 - rate)),
                "width {width}: {failed_share}"
            );
        }
        let solved_share = 1.0 - failed_share;
        let mean = number(summary, "mean_nodes");
        let variance = number(summary, "sd_nodes").powi(2);
        assert!(
            (mean - mean_nodes).abs() <= margin(variance / solved_share),
            "n = {n}, width {width}: {mean}"
        );
    }
}

#[test]
fn tabu_meets_the_published_table() {
    let (settings, _) = summary_beside_published("tabu");
    for both @ (ours, _) in &settings {
        assert!(
            number(ours, "failures") <= 5.0
                && nodes_are_within(if ours["n"] == "8" { 0.1 } else { 0.2 }, both),
            "{both:?}"
        );
    }
}

#[test]
fn hill_climbing_meets_russell_and_norvig() {
    let rows = Lab::rows_of(
        "[[grid]]\nalgorithm = 'hill_climbing'\nn = 8\nsideways = [0, 100]\nrepetitions = 20_000",
    );
    assert!((percent_solved(&rows, "sideways", "0") - 14.0).abs() <= 1.0);
    assert!((percent_solved(&rows, "sideways", "100") - 94.0).abs() <= 1.5);
}

#[test]
fn guessing_and_annealing_solve_their_known_shares() {
    let rows = Lab::rows_of(
        "repetitions = 4_000\n[[grid]]\ncases = [{ algorithm = 'random_sampling', n = 8, max_nodes = 300 }, { algorithm = 'annealing', n = 8 }]",
    );
    // 92 of the 8! permutations are solutions. Three standard errors are 2.4 points.
    let chance = 100.0 * (1.0 - (1.0 - 92.0 / 40_320.0f64).powi(300));
    assert!((percent_solved(&rows, "algorithm", "random_sampling") - chance).abs() <= 2.4);
    assert!((percent_solved(&rows, "algorithm", "annealing") - 80.0).abs() <= 2.4);
}

/// The figures are those of an independent program, at 1,000 runs a mix.
#[test]
fn genetic_operators_solve_their_known_shares() {
    let shipped = std::fs::read_to_string(project_file("experiments/ga-operators.toml")).unwrap();
    let rows = Lab::rows_of(&shipped.replace("repetitions = 1_000", "repetitions = 300"));
    let levels: [(&str, &[(&str, f64)]); 3] = [
        ("selection", &[("roulette", 15.0), ("rank", 43.0), ("tournament", 40.0), ("sus", 16.0)]),
        ("crossover", &[("single_point", 14.0), ("cycle", 41.0), ("pmx", 47.0), ("arithmetic", 12.0)]),
        ("mutation", &[("swap", 38.0), ("inversion", 33.0), ("random_reset", 14.0)]),
    ];
    for (factor, (level, expected)) in
        levels.iter().flat_map(|(factor, levels)| levels.iter().map(move |level| (factor, level)))
    {
        let found = percent_solved(&rows, factor, level);
        assert!((found - expected).abs() <= 2.5, "{level}: {found}");
    }
}

#[test]
fn every_published_solution_and_backtrack_count_comes_out() {
    let published = parse_csv(include_str!("../fixtures/lookahead.csv"));
    for fixed in ["1A", "1H"] {
        let line = |row: &Row| {
            let start = if row["solution"] == "total" { "total" } else { &row["squares"] };
            format!("{start}  backtracks: forward_checking {}, dac {}\n", row["forward_checking"], row["dac"])
        };
        let expected: String = published.iter().filter(|row| row["fixed"] == fixed).map(line).collect();
        assert_eq!(
            Lab::new().ok(&format!("solutions 8 --fixed {fixed} --backtracks forward_checking,dac")),
            expected
        );
    }
}
