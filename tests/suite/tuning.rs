//! Grids whose parameters are tuned before they run.

use crate::support::{Lab, RUNS, Row, assert_has, eventually, number, timeless};

const TABLE: &str = "results/e/tuning.csv";
const STUDY: &str = "repetitions = 30
[[grid]]
algorithm = 'genetic'
n = 10
max_nodes = '30 * n^2'
generations = 1_000_000
selection = ['tournament', 'rank']
tune_runs = 400
[grid.tune]
population = { from = 2, to = 100, log = true }
elite = { from = 0, to = 5 }
mutation_probability = { from = 0, to = 1 }
tournament_size = { from = 2, to = 6 }
repair = [false, true]
";

fn mean_cost(rows: &[Row], failure: f64) -> f64 {
    let cost = |row: &Row| if row["status"] == "solved" { number(row, "nodes") } else { failure };
    rows.iter().map(cost).sum::<f64>() / rows.len() as f64
}

#[test]
fn the_winners_rows_and_scores_are_those_of_ordinary_runs() {
    let lab = Lab::with(STUDY);
    let rows = lab.run("60");
    lab.ok("verify e.toml --all");
    let cells = lab.rows(TABLE);
    assert_eq!(cells[1]["tournament_size"], "");
    assert_eq!(cells[1]["tuned"], "elite mutation_probability population repair");
    for (cell, rows) in cells.iter().zip(rows.chunks(30)) {
        let grid =
            format!("{}selection = '{}'\n", STUDY.split("selection").next().unwrap(), cell["selection"]);
        let values: String = cell["tuned"].split(' ').map(|key| format!("{key} = {}\n", cell[key])).collect();
        let mut tuned = timeless(rows.to_vec());
        tuned.iter_mut().for_each(|row| row.retain(|key, text| key != "tuning_id" && !text.is_empty()));
        let mut plain = timeless(Lab::rows_of(&format!("{grid}{values}")));
        plain.iter_mut().for_each(|row| row.retain(|_, text| !text.is_empty()));
        assert_eq!(tuned, plain);
        assert!((number(cell, "fresh_score") - mean_cost(rows, 30_000.0)).abs() < 1e-6);
        assert!((number(cell, "default_score") - mean_cost(&Lab::rows_of(&grid), 30_000.0)).abs() < 1e-6);
        assert!(number(cell, "tuning_runs") <= 400.0);
        assert!(number(cell, "fresh_score") < number(cell, "default_score"), "{cell:?}");
    }
    let compared = lab.ok("compare e.toml --format csv");
    assert_eq!(compared.lines().count(), 2, "only the selection is a factor:\n{compared}");
}

#[test]
fn threads_shards_and_later_edits_change_no_winner() {
    let lab = Lab::with(STUDY);
    lab.ok("run e.toml --threads 1 --no-report");
    let expected = timeless(lab.rows(RUNS));

    let sharded = Lab::with(STUDY);
    for shard in [2, 1] {
        sharded.ok(&format!("run e.toml --threads 3 --shard {shard}/3"));
    }
    assert_has(&sharded.ends(1, "merge e.toml").stderr, &["from shard 0 of 3"]);
    sharded.ok("run e.toml --threads 3 --shard 0/3");
    sharded.ok("merge e.toml");
    assert_eq!(timeless(sharded.rows(RUNS)), expected);

    lab.edit("e.toml", "repetitions = 30", "repetitions = 31");
    lab.edit("e.toml", "['tournament', 'rank']", "['tournament', 'rank']\ncrossover = ['order', 'pmx']");
    assert_eq!([lab.planned("missing", ""), lab.planned("tuning_runs", "")], [64.0, 880.0]);
    assert_eq!(timeless(lab.run("64"))[31..61], expected[..30]);
    assert_eq!(lab.planned("tuning_runs", "--fresh"), 1760.0);
    assert_has(&lab.ends(0, "run e.toml --fresh --no-report").stderr, &["tuning runs", "124 new runs"]);
}

#[test]
fn a_killed_tuning_goes_on_where_it_was() {
    let study = STUDY.replace("400", "6000").replace("['tournament', 'rank']", "'rank'");
    let lab = Lab::with(&study);
    let mut child = lab.start("run e.toml --threads 1");
    let logged = || lab.list("results/e/tuning").first().map_or(0, |log| lab.read(log).lines().count());
    eventually(|| logged() > 100);
    child.kill().unwrap();
    child.wait().unwrap();
    let done = logged();
    assert!(lab.planned("tuning_runs", "") > 0.0, "the kill came too late");
    let said = lab.ends(0, "run e.toml --no-report").stderr;
    let new_runs: usize = said.split(' ').nth(1).unwrap().replace(',', "").parse().unwrap();
    assert!(new_runs + done <= 6202, "{done} were logged, and {said}");
    assert_eq!(timeless(lab.rows(RUNS)), timeless(Lab::rows_of(&study)));
}

#[test]
fn a_cell_that_ends_at_its_defaults_keeps_rows_of_its_own() {
    let grid = "[[grid]]\nalgorithm = 'beam'\nn = 8\nrepetitions = 20\nmax_nodes = 100_000\n";
    let lab = Lab::with(&format!("{grid}{grid}tune_runs = 50\ntune = {{ heuristic = ['global', 'local'] }}"));
    lab.run("40");
    assert_eq!(lab.rows(TABLE)[0]["gain"], "none");
    assert_eq!(lab.first_claim("--by tuning")["identical"], true);
}

#[test]
fn conflicts_guide_the_tuner_before_anything_solves_and_an_edge_is_named() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'annealing'\nn = 200\nmax_nodes = 1500\ncooling = 0.9999\ntune_runs = 300\n[grid.tune]\ntemperature = { from = 1, to = 1000, log = true }",
    );
    lab.run("1");
    let winner = &lab.rows(TABLE)[0];
    assert_eq!([&winner["at_edge"], &winner["tuning_score"]], ["temperature", "15000"]);
    assert!(number(winner, "temperature") < 1.2, "{winner:?}");
    assert_has(&lab.json("compare e.toml")["notes"].to_string(), &["temperature", "edge"]);
}

#[cfg(unix)]
#[test]
fn an_external_solver_is_tuned_by_its_nodes_or_else_by_time() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = 4\nmax_nodes = 10_000\ncommand = ['sh', 's.sh', '{k}', '{seed}']\nrepetitions = 20\ntune_runs = 150\n[grid.tune]\nk = { from = 1, to = 9 }",
    );
    lab.write(
        "s.sh",
        r#"echo $2 >> seeds; echo "{\"board\": [1,3,0,2], \"nodes\": $(( ($1 - 7) * ($1 - 7) + 5 ))}""#,
    );
    let rows = lab.run("20");
    assert!(rows.iter().all(|row| row["k"] == "7" && row["nodes"] == "5"));
    let seeds = lab.read("seeds");
    assert!(rows.iter().all(|row| seeds.lines().filter(|seed| *seed == row["seed"]).count() == 1));

    lab.write("s.sh", "echo 1 3 0 2");
    assert_has(&lab.ends(0, "report e.toml").stderr, &["has changed since these runs were made"]);
    assert_has(&lab.ends(1, "run e.toml").stderr, &["reports no nodes", "give the grid a `timeout`"]);
    lab.edit("e.toml", "n = 4", "n = 4\ntimeout = '20s'");
    assert_has(&lab.ends(0, "run e.toml").stderr, &["may not give the same values"]);
    lab.write("s.sh", "echo broken >&2; exit 3");
    assert_has(
        &lab.ends(1, "run e.toml").stderr,
        &["cannot tune external", "all ended in an error", "broken"],
    );
}

#[test]
fn a_mistake_in_tuning_is_reported_with_its_place_before_any_run() {
    for (from, to, message) in [
        ("to = 1 }", "to = 1.5 }", "e.toml:12:41 … takes a number from 0 to 1"),
        ("n = 10", "n = 10\nrepair = true", "e.toml:15:1 … both in the grid and in `tune`"),
        ("max_nodes = '30 * n^2'\n", "", "e.toml:8:7 … tuning needs a limit"),
        ("repair = [false, true]", "max_nodes = [1, 2]", "cannot be tuned"),
        ("repair = [false, true]", "repetitions = 5", "put the grid's own keys above it"),
        ("repair = [false, true]", "repair = true", "nothing to choose"),
        ("repair = [false, true]", "repair = { from = 0, to = 1 }", "is no number"),
        ("from = 0, to = 5", "from = 0, to = 5, log = true", "must start above 0"),
        ("from = 0, to = 5", "from = 100, to = 200", "e.toml:11:9 … leaves no room for children"),
        ("from = 0, to = 5", "from = 5, to = 0", "make `from` smaller"),
        ("'30 * n^2'", "'30 * n^2 + 1'", "a formula has the form"),
        ("tune_runs = 400", "exclude = [{ repair = [true, false] }]", "e.toml:8:11 … forbids"),
        ("tune_runs = 400", "tunings = 31", "e.toml:8:11 … raise `repetitions`"),
        ("tune_runs = 400", "tune_runs = 10_000_000\ntunings = 5", "e.toml:8:13 … 100,000,000 runs"),
        (
            STUDY,
            "n = 8\nmax_nodes = 99\n[[grid]]\nalgorithm = 'genetic'\nselection = 'rank'\ntune = { tournament_size = [2, 3] }",
            "none of these parameters matters",
        ),
        ("'30 * n^2'", "'n^30'", "at n = 10"),
        ("repair = [false, true]", "[[plot]]\nx = 'population'", "is no factor"),
    ] {
        let lab = Lab::with(&STUDY.replace(from, to));
        assert_has(&lab.ends(2, "run e.toml").stderr, &Vec::from_iter(message.split(" … ")));
        assert!(!lab.path("results").exists());
    }
}

fn with_tunings(count: u32) -> String {
    STUDY.replace(
        "tune_runs = 400",
        &format!("tune_runs = 100\ntunings = {count}\nrecord = ['diversity']\nrecord_runs = 7"),
    )
}

#[test]
fn repetitions_are_dealt_out_among_the_winners_and_more_tunings_keep_the_earlier_ones() {
    let lab = Lab::with(&with_tunings(1));
    let once = timeless(lab.run("60"));
    assert_eq!(lab.first_claim("")["tuned_once"], true);
    assert_has(&lab.ok("compare e.toml"), &["tunings = 10"]);
    let first_winner = lab.rows(TABLE).remove(0);

    lab.write("e.toml", with_tunings(3));
    assert_eq!([lab.planned("missing", ""), lab.planned("tuning_runs", "")], [40.0, 400.0]);
    let rows = timeless(lab.run("40"));
    lab.ok("verify e.toml --all");
    let winners = lab.rows(TABLE);
    assert_eq!(
        Vec::from_iter(winners.iter().map(|winner| &*winner["tuning_number"])),
        ["1", "2", "3", "1", "2", "3"]
    );
    assert_eq!(winners[0]["tuning_score"], first_winner["tuning_score"]);
    assert_ne!(winners[0]["tuning_score"], winners[1]["tuning_score"]);
    for (winner, rows) in winners.iter().zip(rows.chunks(10)) {
        assert!((number(winner, "fresh_score") - mean_cost(rows, 30_000.0)).abs() < 1e-6);
        for (row, turn) in rows.iter().zip(0..) {
            assert_eq!(number(row, "repetition"), number(winner, "tuning_number") + 3.0 * f64::from(turn));
            assert_eq!(
                [&row["tuning_id"], &row["population"]],
                [&winner["tuning_id"], &winner["population"]]
            );
        }
    }
    assert_eq!(rows[1], once[3]);
    let recorded: std::collections::BTreeSet<_> = lab
        .rows("results/e/series.csv")
        .iter()
        .map(|row| row["repetition"].clone() + &row["selection"])
        .collect();
    assert_eq!(recorded.len(), 14);

    let summaries = lab.rows("results/e/summary.csv");
    assert_eq!(
        Vec::from_iter(summaries.iter().map(|row| [&*row["runs"], &*row["tuning_id"]])),
        [["30", ""]; 2]
    );
    lab.ok("report e.toml");
    let claim = lab.first_claim("");
    assert_eq!((claim["tuned_once"].as_bool(), claim["tunings"].as_u64()), (Some(false), Some(3)));
}

#[test]
fn a_verdict_is_a_t_test_over_the_tunings() {
    let lab = Lab::with(
        &with_tunings(3).replace("30 * n", "5 * n").replace("repetitions = 30", "repetitions = 600"),
    );
    let rows = lab.run("1,200");
    let solved = |rows: &[Row]| rows.iter().filter(|row| row["status"] == "solved").count() as f64 / 200.0;
    let shares: Vec<f64> = rows.chunks(200).map(solved).collect();
    let gaps = [0, 1, 2].map(|tuning| shares[tuning] - shares[3 + tuning]);
    let mean = gaps.iter().sum::<f64>() / 3.0;
    let error = (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / 6.0).sqrt();
    let pair = crate::support::parse_csv(&lab.ok("compare e.toml --format csv")).remove(0);
    // With two degrees of freedom, the t distribution has a closed form.
    let t = (mean / error).abs();
    assert!((number(&pair, "p") - (1.0 - t / (2.0 + t * t).sqrt())).abs() < 1e-9, "{pair:?}");
    assert!((number(&pair, "high") - (mean + 4.302_652_73 * error).min(1.0)).abs() < 1e-6, "{pair:?}");
}

#[test]
fn shards_divide_the_tunings_and_their_files_are_all_that_a_merge_needs() {
    let lab = Lab::with(&with_tunings(3));
    for shard in 0..6 {
        assert_has(
            &lab.ends(0, &format!("run e.toml --shard {shard}/6 --out m{shard}")).stderr,
            &["10 new runs"],
        );
        for file in lab.list(&format!("m{shard}/results/e/shards")) {
            lab.write(file.split_once('/').unwrap().1, lab.read(&file));
        }
    }
    lab.ok("merge e.toml --no-report");
    assert_eq!(timeless(lab.run("0")), timeless(Lab::rows_of(&with_tunings(3))));
}

#[test]
fn the_tuner_never_takes_an_excluded_combination() {
    let grid = "[[grid]]\nalgorithm = 'beam'\nn = [8, 9]\nmax_nodes = 20_000\ntune_runs = 200\nrepetitions = 4\ntunings = 4\n\
                tune = { width = [1, 24], heuristic = ['global', 'moved'] }\n";
    let rows = Lab::rows_of(&format!("{grid}exclude = [{{ n = 8, width = 24, heuristic = 'global' }}]"));
    let is_that = |row: &Row| row["width"] == "24" && row["heuristic"] == "global";
    assert!(!rows[..4].iter().any(is_that));
    let free = Lab::rows_of(grid);
    assert!(free[..4].iter().any(is_that));
    assert_eq!(timeless(rows)[4..], timeless(free)[4..]);
}

#[test]
fn an_edited_winner_is_refused_and_a_poor_one_is_called_worse() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'beam'\nn = 8\nmax_nodes = 9000\nrepetitions = 50\ntune_runs = 500\ntune = { width = [1, 2] }",
    );
    lab.run("50");
    let winner = lab.rows(TABLE).remove(0);
    assert_eq!(winner["gain"], "worse");
    let file = lab.list("results/e/tuning").remove(0);
    lab.edit(&file, &format!("width = \"{}\"", winner["width"]), "width = \"16\"");
    assert_has(&lab.ends(2, "run e.toml").stderr, &[&file, "width = 16"]);
}

#[cfg(unix)]
#[test]
fn an_edit_of_any_file_that_the_tuner_may_choose_calls_for_a_new_tuning() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = 4\nmax_nodes = 1000\ntune_runs = 50\ncommand = ['cat', '{config}']\ntune = { config = ['a', 'b', 'c'] }",
    );
    let write =
        |file: &str, nodes: u32| lab.write(file, format!("{{\"board\": [1, 3, 0, 2], \"nodes\": {nodes}}}"));
    [("a", 10), ("b", 50), ("c", 90)].into_iter().for_each(|(file, nodes)| write(file, nodes));
    assert_eq!(lab.run("1")[0]["config"], "a");
    write("c", 5);
    assert_eq!(lab.run("1")[0]["config"], "c");
}

#[test]
fn a_rate_is_rough_unless_several_tunings_have_failures() {
    let grid = "[[grid]]\nalgorithm = 'min_conflicts'\nn = 8\nmax_nodes = [60, 1_000_000]\nnoise = 0.1\nrepetitions = 400\n\
                tune_runs = 50\ntunings = 10\ntune = { start = ['random', 'greedy'] }";
    let lab = Lab::with(grid);
    lab.run("800");
    let summaries = lab.rows("results/e/summary.csv");
    assert!(number(&summaries[0], "failures") > 40.0 && summaries[1]["failures"] == "0");
    let is_rough = |row: &Row| row["rough_intervals"].contains("failure_rate");
    assert_eq!([is_rough(&summaries[0]), is_rough(&summaries[1])], [false, true]);
}

#[test]
fn an_import_of_tuned_runs_says_that_it_compares_only_their_values() {
    let lab = Lab::with(&with_tunings(1));
    lab.run("60");
    lab.write("i.toml", "[[import]]\nfile = 'results/e'");
    let printed: serde_json::Value = serde_json::from_str(&lab.ok("compare i.toml --format json")).unwrap();
    assert_has(&printed["notes"].to_string(), &["imported tuning"]);
}
