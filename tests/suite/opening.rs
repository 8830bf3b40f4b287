//! The answer that opens a report, and the one meaning of "best".

use serde_json::{Value as Json, json};

use crate::support::{Lab, Row, each, number};

fn answer_to(experiment: &str) -> Json {
    let lab = Lab::with(experiment);
    lab.ok("run e.toml --no-report");
    lab.json("compare e.toml --answer")
}

#[test]
fn success_decides_first_then_cost_and_then_conflicts() {
    let cases = "[{ n = 8, width = 2 }, { n = 8, width = 48 }, { n = 5, width = 30 }, { n = 5, width = 300 }, \
                 { n = 30, width = 2, max_nodes = 9000 }, { n = 30, width = 30, max_nodes = 9000 }]";
    let found = answer_to(&format!("repetitions = 40\n[[grid]]\nalgorithm = 'beam'\ncases = {cases}"));
    assert_eq!(each(&found["best"], "/n"), json!([5, 8, 30]));
    assert_eq!(each(&found["best"], "/by/metric"), json!(["ert", "success", "conflicts"]));
    assert_eq!(each(&found["best"], "/winners"), json!([[2], [1], [4]]));
}

#[test]
fn a_trend_is_claimed_only_without_a_reversal_and_the_terminal_says_the_same() {
    let lab = Lab::with(
        "repetitions = 300\n[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [2, 8, 32]\nheuristic = ['local', 'global']",
    );
    let said = lab.ends(0, "run e.toml").stderr.replace('\n', " ");
    let found = lab.json("compare e.toml --answer");
    assert_eq!(each(&found["effects"], "/shape"), json!(["trend", "identical"]));
    for sentence in found["sentences"].as_array().unwrap() {
        assert!(said.contains(sentence.as_str().unwrap()), "{said}");
    }
    // Under a budget, the widest beam never gets deep enough.
    let found = answer_to(
        "repetitions = 300\n[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [1, 12, 40]\nmax_nodes = 4000",
    );
    assert_eq!(each(&found["effects"], "/winners"), json!([["12"]]));
}

#[test]
fn a_study_of_sizes_says_how_far_each_search_gets_and_how_it_grows() {
    let found = answer_to(
        "max_nodes = 1e6\nrepetitions = 5\n[[grid]]\nalgorithm = 'backtracking'\nn = [8, 12, 16, 30]\n\
         [[grid]]\nalgorithm = 'swap_repair'\nn = [2000, 8000, 32_000]",
    );
    assert_eq!(each(&found["reach"], "/n"), json!([32_000, 16]));
    let growth = &found["reach"][0]["growth"];
    assert_eq!(growth["model"], "power");
    assert!((0.7..1.1).contains(&growth["rate"].as_f64().unwrap()), "{growth}");
}

const UNEQUAL: &str = "n = [8, 10]\nrepetitions = 60\n[[grid]]\nalgorithm = 'beam'\nwidth = [6, 60, 120]";

#[test]
fn ranks_over_sizes_let_cost_decide_only_where_success_does_not() {
    let lab = Lab::with(UNEQUAL);
    let rows = lab.run("360");
    let settings: Vec<&[Row]> = rows.chunks(60).collect();
    let solved = |row: &Row| row["status"] == "solved";
    let mut expected = [1.0; 3];
    for of_size in settings.chunks(3) {
        // The narrow beam solves far less often, and the two wide ones nearly always.
        let failures: Vec<usize> =
            of_size.iter().map(|runs| runs.iter().filter(|row| !solved(row)).count()).collect();
        assert!(failures[0] > 15 && failures[1] + failures[2] < 3);
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            for (ours, theirs) in of_size[a].iter().zip(of_size[b]) {
                let key = |row: &Row| match solved(row) {
                    true if a == 0 => 0.0,
                    true => number(row, "nodes"),
                    false => 1e9 + number(row, "conflicts"),
                };
                let lost = if key(ours) == key(theirs) { 0.5 } else { f64::from(key(ours) > key(theirs)) };
                expected[a] += lost / 120.0;
                expected[b] += (1.0 - lost) / 120.0;
            }
        }
    }
    let printed = lab.json("compare e.toml --across n");
    for (rank, expected) in printed["best"][0]["mean_ranks"].as_array().unwrap().iter().zip(expected) {
        assert!((rank.as_f64().unwrap() - expected).abs() < 1e-9, "{rank} and {expected}");
    }
    assert!(expected[1] < expected[2] && expected[1] < expected[0]);
    assert_eq!(printed["across"][0]["metric"], "success");
}

#[test]
fn a_setting_that_lacks_a_size_takes_it_from_no_other() {
    let lab = Lab::with(
        "repetitions = 8\n[[grid]]\nalgorithm = ['tabu', 'annealing']\nn = [6, 8, 10]\n[[grid]]\nalgorithm = 'beam'\nn = [6, 8]",
    );
    lab.run("64");
    let printed = lab.json("compare e.toml --across n");
    assert_eq!(each(&printed["best"][0]["sizes"], "/n"), json!([6, 8, 10]));
    assert_eq!(printed["best"][0]["missing"], json!(["beam"]));
}

#[test]
fn a_mean_of_two_solved_runs_is_never_bold() {
    let lab = Lab::with(
        "n = 12\nrepetitions = 30\n[[grid]]\nalgorithm = 'hill_climbing'\nrestarts = [0, 200]\n\
         [[table]]\nname = 't'\nrows = 'restarts'\nvalue = 'mean_nodes'",
    );
    lab.ok("run e.toml");
    assert!((1.0..=2.0).contains(&(30.0 - number(&lab.rows("results/e/summary.csv")[0], "failures"))));
    let table = lab.read("results/e/tables/t.tex");
    let bold: Vec<&str> = table.lines().filter(|line| line.contains("textbf")).collect();
    assert!(bold.len() == 1 && bold[0].trim_start().starts_with("200"), "{table}");
}

#[test]
fn restart_advice_lets_a_population_breed() {
    let lab = Lab::with(
        "n = 8\nrepetitions = 300\n[[grid]]\nalgorithm = 'genetic'\ngenerations = 1000\nselection = 'best_two_of_five'\n\
         crossover = 'single_point'\nmutation_probability = 0.5\ncrossover_probability = 1\nelite = 0",
    );
    lab.ok("run e.toml");
    let report = lab.read("results/e/report.md");
    let (_, advice) = report.split_once("restart_after = ").unwrap();
    let cutoff: u64 = advice.split(' ').next().unwrap().parse().unwrap();
    assert!(cutoff >= 200, "{cutoff}");
}

#[test]
fn a_figure_without_values_is_reported_and_a_table_cannot_take_a_captions_name() {
    let grid = "[[grid]]\nalgorithm = 'mac'\nn = [8, 10]\n";
    let lab =
        Lab::with(&format!("{grid}[[plot]]\nname = 'effort'\nkind = 'line'\nx = 'n'\ny = 'mean_checks'"));
    assert!(lab.ends(0, "run e.toml").stderr.contains("`effort`"));
    lab.write(
        "e.toml",
        format!("{grid}[[table]]\nname = 'a'\nrows = 'n'\n[[table]]\nname = 'A.caption'\nrows = 'n'"),
    );
    assert!(lab.ends(2, "run e.toml").stderr.contains("name = 'A.caption'"));
}

#[test]
fn a_baseline_of_another_algorithm_can_be_the_best() {
    let found = answer_to(
        "metric = 'cost'\nn = 48\nrepetitions = 20\n[[grid]]\nalgorithm = 'swap_repair'\nbaseline = true\n\
         [[grid]]\nalgorithm = 'annealing'\ntemperature = 0.3\nmoves_per_temperature = 10_000\ncooling = [0.9, 0.99]",
    );
    assert_eq!(
        [&found["best"][0]["winners"], &found["best"][0]["by"]["unit"]],
        [&json!([0]), &json!("duration")]
    );
}

#[test]
fn a_rival_that_is_missing_is_named_and_one_run_decides_nothing() {
    let found = answer_to(
        "[[grid]]\nalgorithm = ['tabu', 'annealing']\nn = [6, 8]\n[[grid]]\nalgorithm = 'beam'\nn = 6",
    );
    let notes = found["notes"].as_array().unwrap();
    assert!(
        notes.iter().any(|note| ["n = 8", "beam"].iter().all(|word| note.as_str().unwrap().contains(word)))
    );
    assert_eq!(each(&found["best"], "/lacks_data"), json!([true, true]));
}

#[test]
fn a_setting_is_best_over_all_sizes_only_if_its_ranks_say_so() {
    // On most seeds both widths solve, and then the narrower one needs fewer nodes. The two heuristics are one search.
    let studies = [
        ("width = [15, 16]", json!("width = 15")),
        ("width = 15\nheuristic = ['local', 'global']", Json::Null),
    ];
    for (settings, best) in studies {
        let lab = Lab::with(&format!(
            "repetitions = 60\n[[grid]]\nalgorithm = 'beam'\nn = [8, 9, 10]\nties = 'random'\n{settings}"
        ));
        lab.ok("run e.toml --no-report");
        let ranks = lab.json("compare e.toml --across n")["best"][0].take();
        assert_eq!(ranks["factor"]["pairs"][0]["claim"]["verdict"] == "ahead", !best.is_null());
        assert_eq!(lab.json("compare e.toml --answer")["overall"]["name"], best);
    }
}
