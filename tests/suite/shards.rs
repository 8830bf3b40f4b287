use crate::support::{Lab, RUNS, SMALL, assert_has, finish, number, timeless};

#[test]
fn the_beam_experiments_shards_are_balanced_and_merge_to_a_local_run() {
    let lab = Lab::new();
    lab.ok("init beam");
    // Fewer runs are only harder to balance.
    lab.edit("experiments/beam.toml", "10_000", "2_000");
    lab.edit("experiments/beam.toml", "1_000", "200");
    let shards: Vec<_> = (0..8)
        .map(|index| lab.start(&format!("run experiments/beam.toml --shard {index}/8 --threads 1")))
        .collect();
    assert!(shards.into_iter().all(|shard| finish(shard).code == Some(0)));
    let files = lab.list("results/beam/shards").into_iter().filter(|file| file.ends_with(".csv"));
    let mut work: Vec<f64> =
        files.map(|file| lab.rows(&file).iter().map(|row| number(row, "nodes")).sum()).collect();
    work.sort_by(f64::total_cmp);
    assert!(work.len() == 8 && work[7] < 1.1 * work[0], "{work:?}");
    lab.ok("merge experiments/beam.toml");
    lab.ok("run experiments/beam.toml --out local --no-report");
    assert!(timeless(lab.rows("results/beam/runs.csv")) == timeless(lab.rows("local/results/beam/runs.csv")));
    assert!(lab.path("plots/beam/failures.svg").exists());
}

#[test]
fn merge_names_the_gap_and_can_be_repeated() {
    let lab = Lab::with(SMALL);
    lab.ends(1, "merge e.toml");
    for index in [0, 2] {
        lab.ok(&format!("run e.toml --shard {index}/4"));
    }
    for _ in 0..2 {
        assert_has(
            &lab.ends(1, "merge e.toml").stderr,
            &["missing 20 of the 40 runs, from shards 1,3 of 4", "width = 4: 10 runs"],
        );
    }
    assert_has(
        &lab.ok("submit e.toml --shards 4 --throttle 2 --dry-run -- --qos=low"),
        &["--array=1,3%2", "--qos=low", "exec ", "afterany"],
    );
    for (index, new_runs) in [(0, "0"), (1, "10"), (1, "0"), (3, "10")] {
        assert_has(
            &lab.ends(0, &format!("run e.toml --shard {index}/4")).stderr,
            &[&format!(": {new_runs} new runs")],
        );
    }
    lab.ok("merge e.toml");
    let merged = lab.rows(RUNS);
    lab.ok("merge e.toml");
    assert_eq!(lab.run("0"), merged);
    assert_eq!(timeless(merged), timeless(Lab::rows_of(SMALL)));
}

#[test]
fn a_killed_shard_goes_on_where_it_stopped() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml --shard 0/1");
    let file = lab.list("results/e/shards").remove(0);
    let text = lab.read(&file);
    std::fs::remove_file(lab.path(&file)).unwrap();
    lab.write(&file.replace(".csv", ".part"), &text[..text.len() - 5]);
    assert_has(&lab.ends(0, "run e.toml --shard 0/1").stderr, &[": 1 new run"]);
    lab.ok("merge e.toml");
    assert_eq!(timeless(lab.rows(RUNS)), timeless(Lab::rows_of(SMALL)));
    assert!(!lab.path("results/e/shards").exists());
}

#[test]
fn shards_of_another_experiment_or_revision_are_refused() {
    let lab = Lab::with(SMALL);
    lab.ok("run e.toml --shard 0/2");
    for other in [format!("seed = 2\n{SMALL}"), SMALL.replace("n = 8", "n = 9")] {
        lab.write("e.toml", other);
        assert_has(&lab.ends(2, "merge e.toml").stderr, &["shard-0-of-2.csv is of another experiment"]);
    }
    lab.write("e.toml", SMALL);
    lab.edit(&lab.list("results/e/shards")[1], "beam = 1", "beam = 0");
    assert_has(&lab.ends(2, "merge e.toml").stderr, &["another revision"]);
    assert!(!lab.path(RUNS).exists());
}

#[test]
fn without_sbatch_submit_says_so() {
    let lab = Lab::with(SMALL);
    let output = finish(lab.command("submit e.toml --shards 2").env("PATH", "").spawn().unwrap());
    assert_eq!(output.code, Some(1));
    assert_has(&output.stderr, &["cannot find `sbatch`", "--shard"]);
}
