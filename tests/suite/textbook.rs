//! The results that a course on search teaches.

use crate::support::{Lab, RUNS, Row, assert_has, number, parse_csv, project_file};

fn mean(rows: &[Row], column: &str) -> f64 {
    rows.iter().map(|row| number(row, column)).sum::<f64>() / rows.len() as f64
}

#[test]
fn checks_equal_those_of_an_independent_program_even_when_asked_for_later() {
    let grid = "[[grid]]\nalgorithm = ['backtracking', 'backjumping', 'forward_checking', 'dac']\nn = { from = 4, to = 10 }\ngoal = 'all'\njump = ['gaschnig', 'conflict']\n";
    let lab = Lab::with(grid);
    let before = lab.run("35");
    lab.write("e.toml", format!("{grid}record = ['checks']"));
    let rows = lab.run("0");
    assert!(rows.iter().zip(&before).all(|(now, then)| now["duration_us"] == then["duration_us"]));
    for expected in parse_csv(&std::fs::read_to_string(project_file("tests/fixtures/checks.csv")).unwrap()) {
        assert!(
            rows.iter().any(|row| expected.iter().all(|(column, cell)| row[column] == *cell)),
            "{expected:?}"
        );
    }
    lab.ok("verify e.toml --all");
}

#[test]
fn backjumping_loses_no_solution_in_any_order() {
    let rows = Lab::rows_of(
        "[[grid]]\nalgorithm = 'backjumping'\nn = 9\ngoal = 'all'\njump = ['gaschnig', 'conflict']\norder = ['rows', 'fewest']\n\
         values = ['ascending', 'random', 'least_constraining']\nfixed = ['', '1A', '5E']",
    );
    let lab = Lab::new();
    for row in rows {
        assert_eq!(
            row["solutions"],
            lab.ok(&format!("count 9 --fixed '{}'", row["fixed"])).trim(),
            "{row:?}"
        );
    }
}

#[test]
fn the_textbooks_pass_makes_90_backtracks() {
    let rows = Lab::rows_of(
        "[[grid]]\nalgorithm = 'dac'\nn = 8\nfixed = '1A'\ngoal = 'all'\npass = ['top_down', 'bottom_up']",
    );
    assert_eq!([&rows[0]["backtracks"], &rows[1]["backtracks"]], ["97", "90"]);
}

/// An independent program gives 51 to 55 steps. A run's steps vary by about 25, so 200 runs miss that by under 6.
#[test]
fn a_greedy_start_leaves_about_50_repairs_at_any_size() {
    let rows = Lab::rows_of(
        "[[grid]]\nalgorithm = 'min_conflicts'\nstart = 'greedy'\nn = [1000, 30_000]\nrepetitions = 200",
    );
    for of_size in rows.chunks(200) {
        assert!((45.0..61.0).contains(&mean(of_size, "steps")), "{}", mean(of_size, "steps"));
    }
}

/// An independent program needs about 240 evaluations. They vary by about 200, so 500 runs miss that by under 30.
#[test]
fn the_steady_state_of_eiben_and_smith_solves_every_run() {
    let rows = Lab::rows_of(
        "[[grid]]\nalgorithm = 'genetic'\nn = 8\nrepetitions = 500\nreplacement = 'steady_state'\nselection = 'best_two_of_five'\n\
         crossover = 'cut_and_crossfill'\ncrossover_probability = 1\nmutation_probability = 0.8",
    );
    assert!(rows.iter().all(|row| row["status"] == "solved"));
    assert!((210.0..270.0).contains(&mean(&rows, "nodes")), "{}", mean(&rows, "nodes"));
}

#[test]
fn the_advised_cutoff_costs_what_the_report_says() {
    let grid = "[[grid]]\nalgorithm = 'forward_checking'\nvalues = 'random'\nn = 40\nrepetitions = 1000\nmax_nodes = 100_000\n";
    let lab = Lab::with(&format!("{grid}[[plot]]\nkind = 'survival'"));
    lab.ok("run e.toml");
    let report = lab.read("results/e/report.md");
    let words: Vec<&str> = report.split_once("restart_after = ").unwrap().1.split(' ').collect();
    let stated: f64 = words[9].parse().unwrap();
    lab.write("e.toml", format!("{grid}restart_after = {}", words[0]));
    lab.ok("run e.toml");
    let measured = mean(&lab.rows(RUNS), "nodes");
    assert!(
        (0.8..1.25).contains(&(measured / stated)) && (280.0..420.0).contains(&measured),
        "{stated} and {measured}"
    );
    // The key now stands in the report's copy of the experiment, but no line of the findings advises it.
    let findings = |report: &str| report.split_once("## Methods").unwrap().0.to_owned();
    assert_has(&findings(&report), &["restart_after = "]);
    assert!(!findings(&lab.read("results/e/report.md")).contains("restart_after = "));
}

#[test]
fn a_fit_finds_a_known_exponent_and_no_cut_size_bends_it() {
    const POOR_FIT: &str = "fits badly";
    let plot = "[[plot]]\nname = 'p'\nkind = 'line'\nx = 'n'\ny = 'ert'\n";
    let lab = Lab::with(&format!(
        "[[grid]]\nalgorithm = 'genetic'\nn = [4, 5, 6, 7, 30]\npopulation = '40 * n^2'\nelite = 0\ngenerations = 1\nstop_at_solution = false\nmax_nodes = 20000\nrepetitions = 20\n{}fit = 'power'",
        plot.replace("ert", "nodes")
    ));

    lab.ok("run e.toml");
    assert_has(
        &lab.read("results/e/report.md"),
        &["| 2.00 |", "4 from 4 to 7", "A limit cut runs at n = 30"],
    );
    assert!(!lab.read("results/e/report.md").contains(POOR_FIT));

    let lab = Lab::with(&format!(
        "[[grid]]\nalgorithm = 'backtracking'\nn = [4, 6, 8, 10, 12]\ngoal = 'all'\n{plot}fit = 'power'"
    ));
    lab.ok("run e.toml");
    assert_has(&lab.read("results/e/report.md"), &[POOR_FIT]);
}

#[test]
fn solve_takes_the_course_projects_short_flags() {
    let lab = Lab::new();
    let row = |flags: &str| {
        let mut row: serde_json::Value =
            serde_json::from_str(&lab.ok(&format!("solve genetic -n 9 --seed 1 --format json {flags}")))
                .unwrap();
        row["duration_us"].take();
        row
    };
    assert_eq!(
        row("-p 20 -c 0.5 -m=0.4 -g 7 -s fps -xo cycle_cross -mut inversion_mutation"),
        row(
            "--population 20 --crossover-probability 0.5 --mutation-probability 0.4 --generations 7 --selection roulette --crossover cycle --mutation inversion"
        )
    );
}

#[test]
fn a_fit_leaves_out_the_sizes_at_which_a_search_gives_up() {
    let lab = Lab::with(
        "repetitions = 30\n[[grid]]\nalgorithm = 'hill_climbing'\nn = [6, 8, 10, 12]\n\
         [[plot]]\nname = 'p'\nkind = 'line'\nx = 'n'\ny = 'nodes'\nfit = 'power'",
    );
    lab.ok("run e.toml");
    assert_has(
        &lab.read("results/e/report.md"),
        &["Fewer than three sizes", "Too many runs gave up at n = 6, 8, 10 and 12"],
    );
}
