//! Signals, kills, torn lines and full disks.

use std::time::Duration;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;

use crate::support::{Lab, RUNS, SMALL, assert_has, eventually, finish, signal, timeless};

/// Quick runs, beside one that would take centuries.
fn endless() -> String {
    "[[grid]]\nalgorithm = 'brute_force'\nn = 30\n[[grid]]\nalgorithm = 'beam'\nn = 8\nrepetitions = 40"
        .to_owned()
}

fn journal_lines(lab: &Lab) -> Vec<String> {
    let texts = lab.list("results/e/journal").into_iter().map(|file| lab.read(&file));
    texts
        .flat_map(|text| {
            text.split_inclusive('\n')
                .skip(1)
                .filter(|line| line.ends_with('\n'))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        })
        .collect()
}

#[test]
fn twenty_kills_lose_and_double_nothing() {
    let experiment = "repetitions = 4_000\n[[grid]]\nalgorithm = ['beam', 'genetic', 'annealing']\nn = 10\nwidth = [4, 40]\ntrace = true\nlabel = \"a,\\nb\"";
    let (lab, mut rng) = (Lab::with(experiment), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut reached_disk = std::collections::BTreeSet::new();
    for kill in 0..20 {
        let mut child = lab.start("run e.toml --no-report");
        // On a busy machine every kill could otherwise come before the first row.
        if kill == 0 {
            eventually(|| journal_lines(&lab).iter().any(|line| line.starts_with("b\",")));
        }

        std::thread::sleep(Duration::from_micros(rng.next_u64() % 250_000));
        child.kill().unwrap();
        assert!(matches!(finish(child).code, None | Some(0)));
        // A journal ends with columns for `checks` and `held`, which runs.csv has only if some run counted them.
        let rows = journal_lines(&lab).into_iter().filter(|line| line.starts_with("b\","));
        reached_disk.extend(rows.map(|line| line.replace(",,\n", "\n")));
    }
    lab.ok("run e.toml --no-report");
    // With its duration, a line also shows that its run was not done a second time.
    let stored: std::collections::BTreeSet<String> =
        lab.read(RUNS).split_inclusive('\n').map(str::to_owned).collect();
    assert!(!reached_disk.is_empty());
    assert!(reached_disk.is_subset(&stored));
    assert!(timeless(lab.rows(RUNS)) == timeless(Lab::rows_of(experiment)));
    assert_eq!(
        lab.list("results/e"),
        [".lock", ".report-lock", "manifest.toml", "runs.csv", "summary.csv"]
            .map(|file| format!("results/e/{file}"))
    );
}

#[test]
fn a_signal_keeps_the_finished_runs_and_records_no_failure() {
    for interrupt in [Signal::INT, Signal::TERM] {
        let lab = Lab::with(&endless());
        let child = lab.start("run e.toml --threads 2");
        eventually(|| journal_lines(&lab).len() == 40);
        assert_has(&lab.ends(1, "run e.toml").stderr, &["another nqbench is already writing"]);
        assert_has(&lab.ends(0, "report e.toml").stderr, &["40 of its 41 runs"]);
        signal(&child, interrupt);
        let output = finish(child);
        assert_eq!(output.code, Some(130));
        assert_has(&output.stderr, &["to go on: nqbench run e.toml"]);
        assert_eq!([lab.planned("runs", ""), lab.planned("missing", "")], [41.0, 1.0]);
    }
}

#[test]
fn a_line_torn_at_any_byte_is_run_again() {
    let lab = Lab::with(&format!("{}trace = true", SMALL.replace("20", "1")));
    let rows = timeless(lab.run("2"));
    let whole = lab.read(RUNS);
    for length in (0..whole.len()).step_by(3) {
        std::fs::remove_file(lab.path(RUNS)).unwrap();
        lab.write("results/e/journal/torn.csv", &whole[..length]);
        assert_eq!(
            timeless(lab.run(&(2 - whole[..length].matches('\n').count().saturating_sub(1)).to_string())),
            rows
        );
    }
    lab.write(RUNS, &whole[..whole.rfind(',').unwrap() - 4]);
    assert_eq!(timeless(lab.run("1")), rows);
}

#[test]
fn a_full_disk_spoils_nothing() {
    let lab = Lab::with(SMALL);
    let first = lab.run("40");
    lab.edit("e.toml", "20", "5000");
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", r#"ulimit -f 100; exec "$0" run e.toml"#, env!("CARGO_BIN_EXE_nqbench")])
        .current_dir(lab.path("."));
    let output = limited.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), &["cannot write", "free some space"]);
    assert_eq!(lab.rows(RUNS), first);
    lab.ok("run e.toml --no-report");
    assert!(timeless(lab.rows(RUNS)) == timeless(Lab::rows_of(&lab.read("e.toml"))));
}

#[test]
fn an_unusable_folder_is_found_before_the_work() {
    for folder in ["results", "plots"] {
        let lab = Lab::with(&endless());
        lab.write(folder, "a file is in the way");
        assert_has(&lab.ends(1, "run e.toml").stderr, &["cannot create the folder", folder]);
    }
}
