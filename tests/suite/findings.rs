//! Grids on which a finding could mislead, and what the finding must say there.

use serde_json::json;

use crate::support::{Lab, RUNS, assert_has, each, number, parse_csv};

fn lab_after(experiment: &str) -> Lab {
    let lab = Lab::with(experiment);
    lab.ok("run e.toml --no-report");
    lab
}

#[test]
fn a_parameter_of_one_level_is_held_at_its_default() {
    let grid = "n = 8\nrepetitions = 400\n[[grid]]\nalgorithm = 'hill_climbing'\nvariant = ['steepest', 'first_choice']\n";
    let with = |keys: &str| lab_after(&format!("{grid}{keys}"));
    let pairs = |lab: &Lab| lab.ok("compare e.toml --by variant --format csv");
    let with_default = with("sideways = [0, 10, 100]");
    assert_eq!(pairs(&with_default), pairs(&with("")));
    assert_has(&with_default.ok("compare e.toml --by variant"), &["with sideways = 0"]);
    let without_default = with("sideways = [10, 100]");
    assert_eq!(without_default.first_claim("--by variant")["averaged_over"], json!(["sideways"]));
}

#[test]
fn where_ranks_and_mean_disagree_neither_side_is_ahead() {
    let lab = Lab::with(
        "n = 8\nrepetitions = 100\n[[grid]]\nalgorithm = 'beam'\nwidth = { from = 1, to = 16 }\nties = ['first', 'random']",
    );
    let mut rows = lab.run("3,200");
    for row in &mut rows {
        // `first` solves one more setting on 28 seeds, and `random` solves all sixteen on two.
        let (seed, is_first) = (number(row, "repetition"), row["ties"] == "first");
        let is_solved = if is_first { seed <= 28.0 && row["width"] == "1" } else { seed > 98.0 };
        row.insert("status".to_owned(), if is_solved { "solved" } else { "failed" }.to_owned());
    }
    lab.write_rows(RUNS, &rows, &csv::WriterBuilder::new());
    let claim = lab.first_claim("--by ties");
    assert_eq!(claim["seeds_favouring"], json!([28, 2]));
    assert!(claim["p_holm"].as_f64().unwrap() < 0.05 && claim["effect"].as_f64().unwrap() < 0.0, "{claim}");
    assert_eq!(claim["verdict"], "not separated");
    assert_has(&lab.ok("compare e.toml --by ties"), &["ranks favour first", "mean favours random"]);
}

#[test]
fn wins_that_go_round_in_a_circle_have_no_best() {
    let lab = lab_after("n = 8\nrepetitions = 300\n[[grid]]\nalgorithm = 'beam'\nwidth = [4, 8, 32]");
    let found = lab.comparison("--metric nodes");
    assert_eq!(found["tied_for_best"], json!([]));
    assert!(
        found["rankings"][0]["places"].as_array().unwrap().iter().all(|place| place["behind"] != json!([]))
    );
}

#[test]
fn unequal_budgets_are_said() {
    let grid = "n = 16\nrepetitions = 30\n[[grid]]\nalgorithm = 'genetic'\n";
    let notes = |keys: &str| lab_after(&format!("{grid}{keys}")).comparison("")["notes"].take();
    for (keys, parts) in [
        ("population = [10, 100]\nmax_nodes = 10_000", &["“population = 10”", "910 nodes", "10,000"][..]),
        ("population = [10, 100]", &["“population = 10”", "910 nodes", "“population = 100”", "10,000"]),
        ("max_nodes = [500, 600]", &["max_nodes", "500 and 600"]),
    ] {
        assert_has(&notes(keys)[0].to_string(), parts);
    }
    assert_eq!(notes("mutation = ['swap', 'inversion']"), json!([]));
}

#[test]
fn a_budget_is_refused_where_the_runs_cannot_answer_it() {
    let lab = Lab::with(
        "n = 8\nrepetitions = 50\n[[grid]]\nalgorithm = ['beam', 'annealing', 'count']\nmax_nodes = 1000",
    );
    lab.run("150");
    let searches = "compare e.toml --where algorithm=beam,annealing";
    assert_has(
        &lab.ends(2, &format!("{searches} --budget 1001")).stderr,
        &["a limit stopped a run of beam", "after 1,000 nodes"],
    );
    assert_has(&lab.ends(2, &format!("{searches} --budget 50 --metric ert")).stderr, &["compared by time"]);
    assert_has(&lab.ends(2, "compare e.toml --budget 50").stderr, &["count, n = 8", "no node counts"]);
    // Runs that a budget has cut all look alike, though they are not.
    assert_eq!(lab.first_claim("--where algorithm=beam,annealing --budget 5")["identical"], false);
}

#[test]
fn the_file_chooses_the_leading_question_and_the_baseline() {
    let lab = Lab::with(
        "metric = 'cost'\nn = 8\nrepetitions = 200\n[[grid]]\nalgorithm = 'beam'\nwidth = [4, 32]\n[[grid]]\nalgorithm = 'beam'\nwidth = 8\nbaseline = true",
    );
    lab.run("600");
    let answer = lab.json("compare e.toml --answer");
    let by_cost = json!({ "metric": "ert", "unit": "nodes" });
    assert_eq!(answer["best"][0]["by"], by_cost);
    assert_eq!(answer["baseline"], json!({ "setting": 2, "by": by_cost, "better": 1, "worse": 1 }));
    assert_eq!(parse_csv(&lab.ok("compare e.toml --format csv"))[0]["metric"], "success");
    let rows = lab.rows("results/e/summary.csv");
    let effect = number(&parse_csv(&lab.ok("compare e.toml --metric ert --format csv"))[0], "effect");
    assert!((effect - (number(&rows[1], "ert") / number(&rows[0], "ert")).ln()).abs() < 1e-12);
}

#[test]
fn a_solvers_placeholder_keeps_the_name_baseline() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['solver', '{baseline}']\nbaseline = ['old', 'new']",
    );
    assert_has(&lab.ok("run e.toml --dry-run"), &["solver old", "solver new"]);
}

#[test]
fn a_ranking_figure_has_a_panel_for_each_problem() {
    let lab = Lab::with(
        "n = 8\n[[grid]]\nalgorithm = ['dac', 'tabu']\nfixed = '1A'\n[[plot]]\nname = 'r'\nkind = 'ranking'",
    );
    lab.ok("run e.toml");
    assert_has(&lab.read("plots/e/r.svg"), &["> n = 8, with a queen on 1A <", "> n = 8 <"]);
}

#[test]
fn the_terminal_and_the_report_say_what_was_reproduced() {
    let lab = Lab::new();
    lab.ok("init beam");
    // The default rules are not those of the published program, and miss some of its figures.
    let rules = "ties = \"heap\"\nremember_start = false\n";
    lab.write("experiments/beam.toml", lab.read("experiments/beam.toml").replace(rules, ""));
    let said = lab.ends(0, "run experiments/beam.toml").stderr;
    let report = lab.read("results/beam/report.md");
    let (first_screen, _) = report.split_once("![").unwrap();
    assert_has(first_screen, &["Of the 24 published figures, 18 are reproduced"]);
    for text in [&said, report.split("## Figures").next().unwrap()] {
        assert_has(
            text,
            &[
                "Of the 24 published figures, 18 are reproduced",
                "mean nodes differs in 5 settings, by 1.7% at the least",
                "7,399 against a published 7,622, a difference of −2.9%",
                "is 36.9% against a published 34.0%, a difference of +2.8 points",
            ],
        );
    }
    let lab = Lab::with("published = 'p.csv'\nn = 8\n[[grid]]\nalgorithm = 'dac'\nfixed = ['1A', '1H']");
    lab.write("p.csv", "fixed,mean_backtracks\n1A,38\n1H,16\n");
    assert_has(
        &lab.ends(0, "run e.toml").stderr,
        &["1 is reproduced exactly", "is 15 against a published 16, a difference of −1."],
    );
}

#[test]
fn one_lucky_run_hides_nothing_and_a_crashed_solver_adds_nothing() {
    let lab = Lab::with(
        "n = 8\n[[grid]]\nalgorithm = 'hill_climbing'\nsideways = [0, 100]\nrepetitions = 100\n\
         [[grid]]\nalgorithm = 'hill_climbing'\nsideways = 5",
    );
    lab.run("201");
    let places = &lab.comparison("")["rankings"][0]["places"];
    assert_eq!(each(places, "/index"), json!([2, 1, 0]));
    assert_eq!(each(places, "/behind"), json!([[], [], [1]]));
    // The leader's one run settles nothing, so the text must go on to the others.
    assert_has(&lab.ok("compare e.toml"), &["“sideways = 100”, with 93.0%, is significantly better"]);
    let lab = Lab::with(
        "n = 8\nrepetitions = 10\n[[grid]]\nalgorithm = ['min_conflicts', 'backtracking']\n\
         [[grid]]\nalgorithm = 'external'\ncommand = ['false']",
    );
    lab.ends(1, "run e.toml --no-report");
    let factor = &lab.comparison("")["factors"][0];
    assert_eq!(each(&factor["levels"], "/level"), json!(["min_conflicts", "backtracking"]));
    assert!(factor["friedman_p"].is_null());
}

#[test]
fn a_larger_budget_is_advised_only_where_a_solution_exists() {
    for (n, is_advised) in [(3, false), (30, true)] {
        let lab = Lab::with(&format!("n = {n}\nmax_nodes = 50\n[[grid]]\nalgorithm = ['tabu', 'annealing']"));
        lab.ok("run e.toml --no-report");
        assert_eq!(lab.ok("compare e.toml").contains("under 5%"), is_advised);
    }
}

#[test]
fn identical_runs_are_separated_by_a_wide_gap_in_time_but_not_by_a_narrow_one() {
    for (slower, verdict) in [("104.000", "not separated"), ("200.000", "ahead")] {
        let lab = Lab::with(
            "n = 8\nrepetitions = 40\n[[grid]]\nalgorithm = 'beam'\nheuristic = ['global', 'local']",
        );
        let mut rows = lab.run("80");
        for row in &mut rows {
            let duration = if row["heuristic"] == "local" { slower } else { "100.000" };
            row.insert("duration_us".to_owned(), duration.to_owned());
        }
        lab.write_rows(RUNS, &rows, &csv::WriterBuilder::new());
        std::fs::remove_file(lab.path("results/e/manifest.toml")).unwrap();
        assert_eq!(lab.first_claim("--by heuristic --metric duration")["verdict"], verdict);
    }
}
