//! No row and no cell of the user's is lost, and nqbench can read whatever it wrote.

use csv::WriterBuilder;

use crate::support::{Lab, RUNS, Row, SMALL, assert_has, finish, timeless};

fn with_column(rows: &[Row], column: &str) -> Vec<Row> {
    let mut rows = rows.to_vec();
    for (index, row) in rows.iter_mut().enumerate() {
        row.insert(column.to_owned(), format!("=A{index}, \"mine\""));
    }
    rows
}

#[test]
fn a_column_of_the_users_may_have_a_name_that_nqbench_once_used() {
    for column in ["label", "Label", "tabu_size", "Note", "solver_hash", "order"] {
        let lab = Lab::with("[[grid]]\nalgorithm = 'tabu'\nn = 8\nlabel = 'first try'");
        lab.run("1");
        lab.write("e.toml", SMALL);
        let rows = with_column(&lab.run("40"), column);
        lab.write_rows(RUNS, &rows, &WriterBuilder::new());
        assert_eq!(lab.run("0"), rows);
        lab.edit("e.toml", "[4, 8]", "[4, 5]");
        assert_eq!(lab.run("20")[..20], rows[..20]);
        lab.write("e.toml", SMALL);
        assert_eq!(lab.run("0"), rows);
    }
}

#[test]
fn cells_that_no_row_can_carry_are_kept_in_a_copy() {
    let lab = Lab::with(&format!("{SMALL}label = 'ours'"));
    let rows = lab.run("40");
    let clean = lab.read(RUNS);
    let doubled = [with_column(&rows, "mine"), with_column(&rows[5..6], "mine")].concat();
    lab.write_rows("doubled.csv", &doubled, &WriterBuilder::new());
    for saved in
        [format!("My title\n{clean}"), clean.replacen("ours", "my own words", 1), lab.read("doubled.csv")]
    {
        lab.write(RUNS, &saved);
        assert_has(&lab.ends(0, "run e.toml --no-report").stderr, &["0 new runs", "kept a copy"]);
        assert_eq!(lab.read(&format!("{}/runs.csv", lab.list("results/e/retired").pop().unwrap())), saved);
    }
}

#[cfg(unix)]
#[test]
fn cells_outlast_a_retried_error_and_a_save_during_the_run() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['sh', '-c', 'mv edited results/e/runs.csv && echo 1 3 0 2']",
    );
    lab.ends(1, "run e.toml --no-report");
    lab.write_rows("edited", &with_column(&lab.rows(RUNS), "mine"), &WriterBuilder::new());
    let row = lab.run("1").remove(0);
    assert_eq!([&row["status"], &row["mine"]], ["solved", "=A0, \"mine\""]);
}

#[cfg(unix)]
#[test]
fn names_that_are_spelled_alike_stay_apart() {
    let grid = |key: &str| {
        format!(
            "[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['sh', '-c', 'echo 1 3 0 2', '{{{key}}}']\n{key} = ['007', 7]\n"
        )
    };
    let lab = Lab::with(&grid("maxiter"));
    let first = lab.run("2");
    lab.write("e.toml", grid("max_iter"));
    let second = lab.run("2");
    lab.write("e.toml", grid("maxiter") + &grid("max_iter"));
    assert_eq!(lab.run("0").len(), 4);
    lab.write("e.toml", SMALL);
    lab.run("40");
    for (key, rows) in [("maxiter", first), ("max_iter", second)] {
        lab.write("e.toml", grid(key));
        assert_eq!(lab.run("0"), rows);
    }
}

#[test]
fn rows_of_an_unknown_algorithm_are_kept_with_their_revision() {
    let lab = Lab::with(&format!("{SMALL}[[grid]]\nalgorithm = 'tabu'\nn = 8"));
    let rows = lab.run("60");
    let rename = |from: &str, to: &str| {
        for file in [lab.list("results/e/spare"), vec![RUNS.to_owned(), "results/e/manifest.toml".to_owned()]]
            .concat()
        {
            let text = lab.read(&file).replace(&format!("{from},8"), &format!("{to},8"));
            lab.write(&file, text.replace(&format!("{from} = 1"), &format!("{to} = 1")));
        }
    };
    rename("tabu", "plug_in");
    lab.write("e.toml", SMALL);
    lab.ok("verify e.toml");
    assert_has(&lab.ends(0, "report e.toml").stderr, &["leaves out 20 stored rows of algorithms"]);
    assert_has(&lab.ends(0, "run e.toml").stderr, &["0 new runs", "kept 20 rows of algorithms that"]);
    rename("plug_in", "tabu");
    lab.write("e.toml", format!("{SMALL}[[grid]]\nalgorithm = 'tabu'\nn = 8"));
    assert_eq!(lab.run("0"), rows);
}

#[test]
fn a_shard_or_journal_that_cannot_be_read_is_left_as_it_is() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml --shard 0/1");
    let shard = lab.list("results/e/shards").remove(0);
    let whole = lab.read(&shard);
    for damaged in [
        whole.replacen("backtracks", "other", 1),
        whole.split_once('\n').unwrap().1.to_owned(),
        whole.replacen("\nbeam", "\n\"beam", 1),
    ] {
        for file in [shard.as_str(), "results/e/journal/j.csv"] {
            lab.write(file, &damaged);
            assert_has(&lab.ends(2, "merge e.toml").stderr, &[file]);
            assert_eq!(lab.read(file), damaged);
            lab.write(file, &whole);
        }
    }
    lab.write(&shard, whole.trim_end());
    std::fs::remove_file(lab.path("results/e/journal/j.csv")).unwrap();
    lab.ok("merge e.toml");
    assert_eq!(lab.rows(RUNS).len(), 40);
}

#[test]
fn a_shard_reads_neither_the_other_shards_nor_an_untouched_runs_csv() {
    let lab = Lab::with(SMALL);
    lab.run("40");
    lab.edit("e.toml", "20", "30");
    lab.ok("run e.toml --shard 0/2");
    lab.write(&lab.list("results/e/shards")[0], "not,rows\n");
    let changed = std::fs::metadata(lab.path(RUNS)).unwrap().modified().unwrap();
    lab.edit(RUNS, "status", "broken");
    std::fs::File::options().write(true).open(lab.path(RUNS)).unwrap().set_modified(changed).unwrap();
    assert_has(&lab.ends(0, "run e.toml --shard 1/2").stderr, &["10 new runs"]);
    lab.edit(RUNS, "broken", "edited now");
    assert_has(&lab.ends(2, "run e.toml --shard 1/2").stderr, &["`status` is missing"]);
}

#[test]
fn shards_alone_claim_their_name() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml --shard 0/2");
    lab.write("other/e.toml", SMALL.replace("20", "21"));
    for command in ["run other/e.toml", "run other/e.toml --shard 1/2"] {
        assert_has(&lab.ends(2, command).stderr, &["another experiment with the same name"]);
    }
}

#[test]
fn a_copied_experiment_works_under_its_new_name() {
    let lab = Lab::with(SMALL);
    lab.run("40");
    for file in ["runs.csv", "manifest.toml"] {
        lab.write(&format!("results/f/{file}"), lab.read(&format!("results/e/{file}")));
    }
    assert_has(&lab.ends(0, "run results/f/manifest.toml --no-report").stderr, &["f: 0 new runs"]);
    lab.write("f.toml", SMALL.replace("20", "21"));
    assert_has(&lab.ends(0, "run f.toml --no-report").stderr, &["f: 2 new runs"]);
}

#[test]
fn a_manifest_alone_runs_its_experiment_again() {
    let lab = Lab::with(&format!("published = 'p.csv'\n{SMALL}"));
    lab.write("p.csv", "width,mean_nodes\n4,777\n");
    let rows = lab.run("40");
    assert_has(&lab.ends(0, "run results/e/manifest.toml --no-report").stderr, &["e: 0 new runs"]);
    lab.run("0");
    let elsewhere = Lab::new();
    elsewhere.write("sent.toml", lab.read("results/e/manifest.toml"));
    assert_has(&elsewhere.ok("run sent.toml"), &[" 777 "]);
    assert_eq!(timeless(elsewhere.rows(RUNS)), timeless(rows));
    assert_has(&elsewhere.read("results/e/report.md"), &["nqbench run sent.toml"]);
    elsewhere.edit("sent.toml", "name = \"e\"", "name = \"../e\"");
    assert_has(&elsewhere.ends(2, "run sent.toml").stderr, &["cannot name a results folder"]);
}

#[test]
fn reports_beside_runs_never_fail_and_the_last_word_has_every_row() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml");
    for repetitions in 21..27 {
        lab.write("new.toml", SMALL.replace("20", &repetitions.to_string()));
        std::fs::rename(lab.path("new.toml"), lab.path("e.toml")).unwrap();
        let children = ["report e.toml", "run e.toml", "report e.toml"].map(|command| lab.start(command));
        for output in children.map(finish) {
            assert_eq!(output.code, Some(0), "{}", output.stderr);
        }
        assert_eq!(lab.rows("results/e/summary.csv")[0]["runs"], repetitions.to_string());
        let report = lab.read("results/e/report.md");
        let rows_of_table = [4, 8].map(|width| format!("| 8 | {width} | {repetitions} |"));
        assert_has(&report, &rows_of_table.each_ref().map(String::as_str));
    }
}
