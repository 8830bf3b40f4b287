//! Experiments that change between runs.

use crate::support::{Lab, RUNS, SMALL, assert_has, timeless};

#[test]
fn only_the_new_part_is_run_and_no_result_moves() {
    let lab = Lab::with(SMALL);
    let first = lab.run("40");
    assert_eq!(lab.run("0"), first);
    lab.edit("e.toml", "[4, 8]", "[2, 4, 8]");
    assert_eq!(lab.run("20")[20..], first);
    lab.edit("e.toml", "20", "30");
    assert_eq!(timeless(lab.run("30")), timeless(Lab::rows_of(&lab.read("e.toml"))));
    lab.write(
        "e.toml",
        format!("title = 'New'\n{}label = 'mine'\n[[plot]]\nx = 'width'", lab.read("e.toml")),
    );
    assert!(lab.run("0").iter().all(|row| row["label"] == "mine"));
}

#[test]
fn rows_that_an_edit_leaves_out_come_back_when_it_is_undone() {
    let lab = Lab::with(SMALL);
    let first = lab.run("40");
    let edits = [
        (SMALL.replace("[4, 8]", "4"), "0", 20),
        (SMALL.replace("20", "5"), "0", 10),
        (format!("seed = 2\n{SMALL}"), "40", 40),
        (format!("{SMALL}trace = true"), "40", 40),
        (SMALL.replace("beam", "tabu").replace("width", "tabu_size"), "40", 40),
    ];
    for (edited, new_runs, rows) in &edits {
        lab.write("e.toml", edited);
        assert_eq!(lab.run(new_runs).len(), *rows);
    }
    for (edited, _, rows) in &edits {
        lab.write("e.toml", edited);
        assert_eq!(lab.run("0").len(), *rows);
    }
    lab.write("e.toml", SMALL);
    assert_eq!(lab.run("0"), first);
    assert_eq!(lab.rows(&lab.list("results/e/spare")[0]).len(), 120);
}

#[test]
fn fresh_runs_everything_again_and_keeps_the_old_rows() {
    let lab = Lab::with(SMALL);
    let first = lab.run("40");
    assert_has(&lab.ends(0, "run e.toml --fresh").stderr, &["40 new runs", "retired"]);
    assert_eq!(lab.rows(&format!("{}/runs.csv", lab.list("results/e/retired")[0])), first);
}

#[test]
fn rows_of_another_revision_are_set_aside() {
    let lab = Lab::with(&format!("{SMALL}[[grid]]\nalgorithm = 'tabu'\nn = 8"));
    let first = lab.run("60");
    lab.edit("results/e/manifest.toml", "beam = 1", "beam = 0");
    assert_has(&lab.ends(0, "report e.toml").stderr, &["20 of its 60 runs"]);
    assert_eq!(lab.run("40")[40..], first[40..]);
    assert_eq!(lab.rows(&format!("{}/runs.csv", lab.list("results/e/retired")[0])).len(), 40);
    lab.run("0");
}

#[test]
fn a_newer_format_or_a_lost_manifest_is_refused_and_left_alone() {
    let lab = Lab::with(SMALL);
    let first = lab.run("40");
    lab.edit("results/e/manifest.toml", "format = 1", "format = 7");
    for command in ["run", "run --fresh", "report", "compare", "verify", "merge"] {
        assert_has(&lab.ends(2, &format!("{command} e.toml")).stderr, &["format 7"]);
    }
    std::fs::remove_file(lab.path("results/e/manifest.toml")).unwrap();
    assert_has(&lab.ends(2, "run e.toml").stderr, &["manifest.toml is missing", "--fresh"]);
    assert_eq!(lab.rows(RUNS), first);
}

#[test]
fn two_experiments_with_one_name_do_not_mix_but_a_file_may_move() {
    let lab = Lab::with(SMALL);
    lab.write("other/e.toml", SMALL.replace("20", "21"));
    assert_has(&lab.ends(2, "run e.toml other/e.toml").stderr, &["the same name"]);
    lab.run("40");
    assert_has(&lab.ends(2, "run other/e.toml").stderr, &["another experiment with the same name"]);
    std::fs::remove_file(lab.path("e.toml")).unwrap();
    assert_has(&lab.ends(0, "run other/e.toml").stderr, &["2 new runs"]);
}

#[test]
fn durations_from_another_machine_get_a_note() {
    let lab = Lab::with(SMALL);
    lab.run("40");
    lab.edit("results/e/manifest.toml", "cpu = \"", "cpu = \"Older ");
    lab.run("0");
    assert_eq!(lab.json("compare e.toml")["notes"], serde_json::json!([]));
    lab.edit("e.toml", "20", "21");
    lab.ok("run e.toml");
    assert!(lab.read("results/e/report.md").contains("different machines"));
    assert_has(&lab.json("compare e.toml")["notes"].to_string(), &["different machines"]);
}

#[cfg(unix)]
#[test]
fn the_name_of_an_extra_measure_is_free_again_once_its_solver_is_gone() {
    let solver = "[[grid]]\nalgorithm = 'external'\nn = 4\n";
    let lab =
        Lab::with(&format!("{solver}command = ['echo', \"score 1\\n1 3 0 2\"]\nread.score = 'score (.*)'"));
    lab.run("1");
    lab.write("e.toml", format!("{solver}command = ['echo', '{{score}} 3 0 2']\nscore = 1"));
    assert_eq!(lab.run("1")[0]["status"], "solved");
}
