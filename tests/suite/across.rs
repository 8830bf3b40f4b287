//! Ranks over all board sizes, several factors at once, and values that were tuned elsewhere.

use serde_json::{Value as Json, json};

use crate::support::{Lab, assert_has, each, number};

fn across(lab: &Lab, options: &str) -> Json {
    lab.json(&format!("compare e.toml --across n {options}"))["across"][0].take()
}

#[test]
fn mean_ranks_equal_a_plain_count_from_the_rows() {
    let lab = Lab::with(
        "repetitions = 40\n[[grid]]\nalgorithm = 'beam'\nn = [8, 10, 12]\nwidth = [2, 6, 'n']\nmax_nodes = '60 * n^2'",
    );
    let rows = lab.run("360");
    for metric in ["success", "nodes"] {
        let cost = |row: &crate::support::Row| match row["status"] == "solved" {
            true if metric == "nodes" => number(row, "nodes"),
            true => 0.0,
            false => f64::INFINITY,
        };
        let mut expected = [0.0; 3];
        for of_size in rows.chunks(120) {
            for (place, row) in of_size.iter().enumerate() {
                let rivals = of_size.iter().filter(|other| other["seed"] == row["seed"]);
                let beaten_by: f64 = rivals
                    .map(
                        |other| {
                            if cost(other) == cost(row) { 0.5 } else { f64::from(cost(other) < cost(row)) }
                        },
                    )
                    .sum();
                expected[place / 40] += (0.5 + beaten_by) / 120.0;
            }
        }
        let found = across(&lab, &format!("--metric {metric}"));
        for (rank, expected) in found["mean_ranks"].as_array().unwrap().iter().zip(expected) {
            assert!((rank.as_f64().unwrap() - expected).abs() < 1e-9, "{metric}: {rank} and {expected}");
        }
        assert_eq!(found["factor"]["pairs"][0]["claim"]["seeds"], 40);
    }
}

#[test]
fn an_order_that_changes_with_n_is_named() {
    let cases = "[{ n = 8, width = 32, label = 'a' }, { n = 8, width = 1, label = 'b' }, { n = 10, width = 1, label = 'a' }, { n = 10, width = 32, label = 'b' }, { n = 12, width = 4, label = 'a' }]";
    let lab = Lab::with(&format!("repetitions = 60\n[[grid]]\nalgorithm = 'beam'\ncases = {cases}"));
    lab.run("300");
    let found = across(&lab, "--ignore width");
    assert_eq!(each(&found["sizes"], "/n"), json!([8, 10]));
    assert_eq!(found["left_out"], json!([12]));
    let flip = &found["flips"][0];
    assert_eq!([&flip["a"], &flip["b"]], ["a", "b"]);
    assert_eq!(each(&flip["parts"], "/level"), json!(["8", "10"]));
    assert_eq!(each(&flip["parts"], "/claim/verdict"), json!(["ahead", "behind"]));
}

#[test]
fn settings_without_a_partner_confound_nothing() {
    let cases = "[{ algorithm = 'swap_repair', max_nodes = [100, 200] }, \
                 { algorithm = 'hill_climbing', start = 'random', max_nodes = 100 }, \
                 { algorithm = 'annealing', start = 'permutation', max_nodes = 200 }]";
    let lab = Lab::with(&format!("repetitions = 10\nn = 8\n[[grid]]\ncases = {cases}"));
    lab.run("40");
    assert_eq!(lab.first_claim("--by max_nodes")["confounded_with"], json!([]));
}

#[test]
fn ignored_values_belong_to_their_settings() {
    let cases = "[{ mutation = 'swap', population = 10 }, { mutation = 'inversion', population = 30 }]";
    let lab = Lab::with(&format!(
        "repetitions = 30\nn = 8\n[[grid]]\nalgorithm = 'genetic'\ncrossover = ['pmx', 'order']\ncases = {cases}"
    ));
    lab.run("120");
    assert_eq!(lab.first_claim("--by mutation")["confounded_with"], json!(["population"]));
    let factors = &lab.comparison("--ignore population")["factors"];
    assert_eq!(each(factors, "/pairs/0/claim/confounded_with"), json!([[], []]));
    assert_has(&lab.ends(2, "compare e.toml --ignore population,mutation").stderr, &["nothing else tells"]);
    assert_has(&lab.ends(2, "compare e.toml --ignore population --by population").stderr, &["is no factor"]);
    let pairs = crate::support::parse_csv(
        &lab.ok("compare e.toml --ignore population --by crossover,mutation --format csv"),
    );
    assert_eq!(pairs.len(), 6);
    assert_eq!(
        [&pairs[0]["factor"], &pairs[0]["a"], &pairs[0]["b"]],
        ["crossover × mutation", "pmx, swap", "order, swap"]
    );
}

#[test]
fn ranks_and_tests_rest_on_the_same_settings() {
    let grid = "[[grid]]\nn = [8, 10]\nrepetitions = 20\nalgorithm";
    let lab = Lab::with(&format!(
        "{grid} = ['beam', 'tabu']\nmax_nodes = [500, 5000]\n{grid} = 'annealing'\nmax_nodes = 500"
    ));
    lab.run("200");
    let found = across(&lab, "--by algorithm");
    assert_has(found["text"].as_str().unwrap(), &["4 settings", "max_nodes = 500"]);
    assert_eq!(found["factor"]["pairs"][0]["claim"]["settings"], json!([[0, 2], [4, 6]]));
}

#[test]
fn a_formula_that_meets_a_listed_value_is_named() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'beam'\nn = [6, 8]\nwidth = [8, 'n']");
    assert_has(&lab.ends(0, "run e.toml --dry-run").stderr, &["n = 8", "`width = n`", "`width = 8`"]);
}

#[test]
fn a_level_with_several_settings_is_one_rival() {
    let grids =
        "[[grid]]\nalgorithm = 'beam'\nwidth = [1, 4, 16]\n[[grid]]\nalgorithm = ['tabu', 'hill_climbing']";
    let lab = Lab::with(&format!("n = [6, 8]\nrepetitions = 10\nmax_nodes = 2000\n{grids}"));
    let rows = lab.run("100");
    let mut expected = [1.0; 3];
    for (rank, algorithm) in expected.iter_mut().zip(["beam", "tabu", "hill_climbing"]) {
        let weight = |row: &crate::support::Row| if row["algorithm"] == "beam" { 1.0 / 3.0 } else { 1.0 };
        for row in rows.iter().filter(|row| row["algorithm"] == algorithm) {
            let rivals = rows.iter().filter(|other| other["algorithm"] != algorithm);
            for rival in rivals.filter(|other| other["n"] == row["n"] && other["seed"] == row["seed"]) {
                let gap = number(row, "conflicts") - number(rival, "conflicts");
                let lost = if gap == 0.0 { 0.5 } else { f64::from(gap > 0.0) };
                *rank += weight(row) * weight(rival) * lost / 20.0;
            }
        }
    }
    let found = across(&lab, "--metric conflicts --by algorithm");
    for (rank, expected) in found["mean_ranks"].as_array().unwrap().iter().zip(expected) {
        assert!((rank.as_f64().unwrap() - expected).abs() < 1e-9, "{rank} and {expected}");
    }
}

#[test]
fn the_ranks_on_one_kind_of_instance_do_not_depend_on_the_other_kinds() {
    let ranks_at_20 = |blocked: &str| {
        let lab = Lab::with(&format!(
            "[[grid]]\nalgorithm = 'min_conflicts'\nn = 10\nblocked = {blocked}\nmax_nodes = [300, 30000]\nrepetitions = 40"
        ));
        lab.ok("run e.toml --no-report");
        let found = lab.json("compare e.toml --across blocked");
        let sizes = found["best"][0]["sizes"].as_array().unwrap();
        let at_20 = sizes.iter().find(|size| size["blocked"] == 20).unwrap();
        at_20["mean_ranks"].as_array().unwrap().clone()
    };
    assert_eq!(ranks_at_20("[0, 20]"), ranks_at_20("[20, 55]"));
}
