use serde_json::json;

use crate::support::{Lab, RUNS, Row, SMALL, assert_has, each, number, parse_csv};

/// The wide beam is the planted winner. It stands in the middle, so no fixed order can pass.
const PLANTED: &str = "repetitions = 200\n[[grid]]\nalgorithm = 'beam'\nn = 8\nwidth = [2, 40, 6]\nheuristic = ['local', 'global']\n\
                       [[plot]]\nname = 'ranking'\nkind = 'ranking'";

fn pairs(lab: &Lab, flags: &str) -> Vec<Row> {
    parse_csv(&lab.ok(&format!("compare e.toml --format csv {flags}")))
}

#[test]
fn a_planted_winner_wins_in_the_sentences_the_table_and_the_figure() {
    let lab = Lab::with(PLANTED);
    lab.ok("run e.toml");
    for text in [lab.ok("compare e.toml"), lab.read("results/e/report.md").replace("&gt;", ">")] {
        assert_has(
            &text,
            &[
                "for “width = 40, local” and “width = 40, global”",
                "width = 40 is significantly better than width = 6 and width = 2.",
            ],
        );
    }
    let table = pairs(&lab, "--by width");
    assert_eq!(
        table.iter().map(|row| format!("{}-{}", row["a"], row["b"])).collect::<Vec<_>>(),
        ["2-6", "2-40", "6-40"]
    );
    assert!(table.iter().all(|row| number(row, "high") < 0.0 && number(row, "p_holm") < 1e-6));

    let svg = lab.read("plots/e/ranking.svg");
    let figure = roxmltree::Document::parse(&svg).unwrap();
    let place = |node: roxmltree::Node, name: &str| node.attribute(name).unwrap().parse::<i32>().unwrap();
    let height_of = |name: &str| {
        place(
            figure
                .descendants()
                .find(|node| node.is_element() && node.text().is_some_and(|text| text.trim() == name))
                .unwrap(),
            "y",
        )
    };
    let dot_at = |y: i32| {
        place(
            figure.descendants().find(|node| node.has_tag_name("circle") && place(*node, "cy") == y).unwrap(),
            "cx",
        )
    };
    let heights = ["40", "6", "2"].map(|width| height_of(&format!("width = {width}, local")));
    assert!(heights.is_sorted() && heights.map(|y| -dot_at(y)).is_sorted());
}

#[test]
fn effects_follow_from_the_rows() {
    let lab = Lab::with(&SMALL.replace("20", "300"));
    let rows = lab.run("600");
    let cost = |row: &Row| if row["status"] == "solved" { number(row, "nodes") } else { f64::INFINITY };
    let mean_of = |score: &dyn Fn(f64, f64) -> f64| {
        (0..300).map(|seed| score(cost(&rows[seed]), cost(&rows[300 + seed]))).sum::<f64>() / 300.0
    };
    let (success, nodes) = (&pairs(&lab, "")[0], &pairs(&lab, "--metric nodes")[0]);
    assert!(
        (number(success, "effect") - mean_of(&|a, b| f64::from(a.is_finite()) - f64::from(b.is_finite())))
            .abs()
            < 1e-12
    );
    assert!(
        (number(nodes, "effect") - mean_of(&|a, b| if a == b { 0.5 } else { f64::from(a < b) })).abs()
            < 1e-12
    );
    assert_eq!([&success["test"], &nodes["test"], &nodes["seeds"]], ["exact McNemar", "exact sign", "300"]);
}

#[test]
fn local_and_global_were_identical() {
    let lab = Lab::with(PLANTED);
    lab.run("1,200");
    assert_eq!(lab.first_claim("--by heuristic")["identical"], true);
    let pair = &pairs(&lab, "--by heuristic --metric nodes")[0];
    assert_eq!([&pair["effect"], &pair["p"]], ["0.5", "1"]);
}

#[test]
fn a_budget_gives_what_a_rerun_with_that_limit_gives() {
    let grid = "repetitions = 100\n[[grid]]\nalgorithm = ['beam', 'genetic']\nn = 9\nwidth = [4, 20]\nmutation = ['swap', 'inversion']";
    let (free, limited) = (Lab::with(grid), Lab::with(&format!("max_nodes = 1500\n{grid}")));
    free.run("400");
    limited.run("400");
    for metric in ["success", "nodes"] {
        assert_eq!(
            pairs(&free, &format!("--budget 1500 --metric {metric}")),
            pairs(&limited, &format!("--metric {metric}"))
        );
    }
    assert_ne!(pairs(&free, "--budget 1500"), pairs(&free, ""));
}

#[test]
fn by_and_where_take_any_factor() {
    let lab = Lab::with(
        "repetitions = 30\nn = [6, 8]\n[[grid]]\nalgorithm = 'beam'\nwidth = [2, 4, 8]\nlabel = 'a, b'\n[[grid]]\nalgorithm = 'tabu'",
    );
    lab.run("240");
    for (flags, count) in [
        ("--by algorithm", 2),
        ("--by label", 2),
        ("--by n", 1),
        ("--by setting", 12),
        ("--by Width --where n=8", 3),
    ] {
        assert_eq!(pairs(&lab, flags).len(), count, "{flags}");
    }
    assert_eq!(pairs(&lab, "--where width=2,8 --where 'label=a, b' --where n=6").len(), 1);
    assert_has(&lab.ends(2, "compare e.toml --by heuristic").stderr, &["only one value"]);
}

#[test]
fn an_order_that_flips_is_flagged() {
    let lab = Lab::with(
        "repetitions = 300\n[[grid]]\nalgorithm = 'genetic'\nn = 10\ncrossover = ['cycle', 'single_point']\nrepair = [false, true]\nstart = 'random'",
    );
    let mut rows = lab.run("1,200");
    for row in &mut rows {
        let wins = (row["crossover"] == "cycle") == (row["repair"] == "true");
        row.insert("status".to_owned(), if wins { "solved" } else { "failed" }.to_owned());
    }
    lab.write_rows(RUNS, &rows, &csv::WriterBuilder::new());
    let found = lab.comparison("");
    let flip = &found["interactions"][0];
    assert_eq!([&flip["pattern"], &flip["a"], &flip["other"]], ["flips", "cycle", "repair"]);
    assert_eq!(each(&flip["parts"], "/level"), json!(["false", "true"]));
    assert_eq!(each(&flip["parts"], "/claim/verdict"), json!(["behind", "ahead"]));
    assert_eq!(found["variance"][0], json!({ "factors": ["crossover", "repair"], "share": 1.0 }));
}

#[test]
fn awkward_experiments_get_true_claims_and_print_in_every_format() {
    let beam = "[[grid]]\nalgorithm = 'beam'\n";
    let nine = format!("repetitions = 9\n{beam}");
    let claim = |key: &str| format!("/factors/0/pairs/0/claim/{key}");
    for (experiment, flags, pointer, fact) in [
        (format!("{beam}n = 8\nwidth = [4, 8]"), "", claim("verdict"), json!("too few seeds to tell")),
        (format!("{nine}n = 3\nwidth = [4, 8]"), "", "/tied_for_best".to_owned(), json!([])),
        (format!("{nine}n = 1\nwidth = [4, 8]"), "--metric nodes", claim("identical"), json!(true)),
        (format!("{nine}n = 8"), "", "/factors".to_owned(), json!([])),
        (
            format!(
                "{nine}n = 8\nwidth = [4, 8]\nties = ['first', 'random']\nexclude = [{{ width = 4, ties = 'random' }}]"
            ),
            "",
            claim("settings"),
            json!([[0], [1]]),
        ),
        (
            format!("{nine}n = 8\ncases = [{{ width = 4, ties = 'random' }}, {{ width = 8 }}]"),
            "",
            claim("confounded_with"),
            json!(["ties"]),
        ),
        (
            format!("{nine}n = 8\ncases = [{{ width = 4 }}, {{ width = 8, repetitions = 40 }}]"),
            "",
            claim("seeds"),
            json!(9),
        ),
        (
            "[[grid]]\nalgorithm = ['dac', 'mac', 'count']\nn = 8\nrepetitions = 40".to_owned(),
            "--metric nodes",
            claim("test"),
            json!("none (deterministic)"),
        ),
    ] {
        let lab = Lab::with(&experiment);
        lab.ok("run e.toml");
        assert_eq!(lab.comparison(flags).pointer(&pointer), Some(&fact), "{experiment}");
        let formats = ["text", "csv", "json", "markdown", "latex"]
            .map(|format| lab.ok(&format!("compare e.toml {flags} --format {format}")));
        assert!(!(formats.concat() + &lab.read("results/e/report.md")).contains("NaN"), "{experiment}");
    }
}

#[test]
fn an_unfinished_experiment_is_compared_on_the_seeds_that_are_shared() {
    let lab = Lab::with(SMALL);
    let rows = lab.run("40");
    lab.write_rows(RUNS, &rows[5..30], &csv::WriterBuilder::new());
    assert_eq!(lab.first_claim("")["seeds"], 5);
    assert_has(&lab.ok("compare e.toml"), &["10 to 15 runs", "25 of its 40 runs"]);
}

/// Programs find these limits in the claim's fields, but a reader has only the sentences.
#[test]
fn the_text_owns_up_to_what_a_claim_rests_on() {
    for (keys, limit) in [
        (
            "width = [4, 8]\nties = ['first', 'random']\nexclude = [{ width = 4, ties = 'random' }]",
            "2 of the 3 settings",
        ),
        ("cases = [{ width = 4, ties = 'random' }, { width = 8 }]", "also differ in ties"),
        ("cases = [{ width = 4 }, { width = 8, repetitions = 40 }]", "the 9 seeds"),
    ] {
        let lab = Lab::with(&format!("repetitions = 9\n[[grid]]\nalgorithm = 'beam'\nn = 8\n{keys}"));
        lab.ok("run e.toml --no-report");
        assert_has(&lab.ok("compare e.toml"), &[limit]);
    }
}

fn solved_share(rows: &[Row], column: &str, value: &str) -> f64 {
    let chosen = || rows.iter().filter(|row| row[column] == value);
    chosen().filter(|row| row["status"] == "solved").count() as f64 / chosen().count() as f64
}

#[test]
fn a_parameter_that_only_some_settings_have_leaves_none_out() {
    let lab = Lab::with(
        "n = 8\nrepetitions = 100\n[[grid]]\nalgorithm = ['hill_climbing', 'annealing']\nvariant = ['steepest', 'first_choice']\nsideways = 100",
    );
    let rows = lab.run("300");
    let expected =
        solved_share(&rows, "algorithm", "hill_climbing") - solved_share(&rows, "algorithm", "annealing");
    assert!((number(&pairs(&lab, "--by algorithm")[0], "effect") - expected).abs() < 1e-12);
}

#[test]
fn one_deterministic_run_stands_for_every_seed() {
    let lab = Lab::with(
        "n = 8\n[[grid]]\ncases = [{ algorithm = 'hill_climbing', repetitions = 200 }, { algorithm = 'backtracking' }]",
    );
    let climbed = solved_share(&lab.run("201"), "algorithm", "hill_climbing");
    let claim = lab.first_claim("");
    assert_eq!(claim["scores"], json!([climbed, 1.0]));
    assert_eq!(claim["seeds"], 200);
    assert_eq!(claim["verdict"], "behind");
}

#[test]
fn groups_are_compared_on_the_settings_that_they_share() {
    let grids = [("a", "[2, 16]", "global"), ("b", "[16, 200]", "moved")];
    let grids = grids.map(|(label, widths, heuristic)| {
        format!(
            "[[grid]]\nalgorithm = 'beam'\nlabel = '{label}'\nwidth = {widths}\nheuristic = '{heuristic}'\n"
        )
    });
    let lab = Lab::with(&format!(
        "n = 8\nrepetitions = 300\n{}[[grid]]\nalgorithm = 'beam'\nlabel = 'c'\nwidth = 1",
        grids.concat()
    ));
    lab.run("1,500");
    let claim = lab.first_claim("--by label");
    assert_eq!(claim["settings"], json!([[1], [2]]));
    assert_eq!(claim["seeds"], 300);
}

#[test]
fn a_proof_is_not_called_a_solution_and_a_count_is_another_problem() {
    let lab = Lab::with("n = 3\nrepetitions = 9\n[[grid]]\nalgorithm = ['beam', 'dac', 'count']");
    lab.run("27");
    let found = lab.json("compare e.toml --metric nodes");
    assert_eq!(each(&found["comparisons"], "/rankings/1/places/0/name"), json!(["dac", "count"]));
    assert_has(&found["comparisons"][0]["sentences"].to_string(), &["has no solution"]);
}

#[test]
fn a_budget_may_be_a_formula() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'beam'\nn = [8, 10]\nwidth = [4, 16]\nrepetitions = 40");
    lab.run("160");
    let pairs =
        |options: &str| crate::support::parse_csv(&lab.ok(&format!("compare e.toml --format csv {options}")));
    let one_by_one = [pairs("--where n=8 --budget 1920"), pairs("--where n=10 --budget 3000")].concat();
    assert_eq!(pairs("--budget 30*n^2"), one_by_one);
    assert_ne!(pairs(""), one_by_one);
}
