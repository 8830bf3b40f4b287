//! Starting, stopping and fingerprinting other people's programs.

use crate::support::{Lab, RUNS, assert_has};

fn lab_with(keys: &str) -> Lab {
    Lab::with(&format!("n = 4\n[[grid]]\nalgorithm = 'external'\n{keys}"))
}

fn column(lab: &Lab, name: &str) -> Vec<String> {
    lab.rows(RUNS).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_grading_example_tells_right_from_wrong() {
    let lab = Lab::new();
    lab.ok("init grading");
    lab.ok("run experiments/grading.toml --no-report");
    for row in lab.rows("results/grading/summary.csv") {
        match row["label"].as_str() {
            "careless" => assert_eq!(row["failures"], "20"),
            "matrix" => assert!(row["errors"] == "0" && row["failures"] != "20"),
            "asking" if row["n"] == "8" => assert_eq!([&row["failures"], &row["mean_nodes"]], ["0", "876"]),
            _ => assert_eq!(row["failures"], "0"),
        }
    }
}

#[test]
fn standard_input_and_exit_statuses_are_as_the_file_says() {
    let script = "command = ['sh', '-c', 'read n; read first; echo $first 3 0 2; exit $((n + 6))']";
    let lab =
        lab_with(&format!("{script}\nstdin = \"{{n}}\\n{{first}}\"\nfirst = [1, 0]\nok_exit = [0, 10]"));
    lab.ok("run e.toml");
    assert_eq!(column(&lab, "status"), ["solved", "failed"]);
    let report = lab.read("results/e/report.html").replace("&quot;", "\"");
    let replay = report.split(">nqbench solve").nth(1).unwrap().split('<').next().unwrap();
    assert_has(&lab.ok(&format!("solve {replay}")), &["[0, 3, 0, 2]"]);
}

#[test]
fn a_placeholder_keeps_a_name_that_nqbench_now_uses() {
    let lab = lab_with("command = ['echo', '{answer}', '{stdin}', '0 2']\nanswer = [1, 2]\nstdin = 3");
    lab.ok("run e.toml");
    assert_eq!(column(&lab, "board"), ["1 3 0 2", "2 3 0 2"]);
}

#[test]
fn a_timeout_keeps_the_best_board_even_from_the_last_words() {
    let lab = lab_with("command = ['sh', 's.sh']\ntimeout = '300ms'");
    lab.write("s.sh", "trap 'echo 1 3 0 0; echo 0 0 0 0; exit' TERM\necho 0 1 2 3\nsleep 20 & wait");
    lab.ok("run e.toml");
    assert_eq!([column(&lab, "status"), column(&lab, "board")], [["timeout"], ["1 3 0 0"]]);
    lab.ok("verify e.toml");
}

#[test]
fn a_setting_of_ten_errors_is_stopped_while_the_others_go_on() {
    let lab = lab_with(
        "command = ['sh', '-c', 'echo 1 3 0 2; echo oh >&2; exit {code}']\ncode = [1, 0]\nrepetitions = 30",
    );
    let said = lab.ends(1, "run e.toml --threads 1").stderr;
    assert_has(&said, &["stopped 1 setting", "10 error", "stderr: oh"]);
    assert_eq!(column(&lab, "status").len(), 40);
    assert_has(&lab.read("results/e/report.md"), &["10 error", "stderr: oh"]);
    lab.ends(1, "run e.toml --keep-going");
    assert_eq!(column(&lab, "status").len(), 60);
}

#[cfg(unix)]
#[test]
fn a_failure_to_start_names_its_likely_cause() {
    use std::os::unix::fs::PermissionsExt;

    for (command, script, cause) in [
        ("'./s'", "#!/bin/sh\r\necho 1 3 0 2\r\n", "Windows line ends"),
        ("'./s'", "#!/no/such/python\n", "/no/such/python, is not installed"),
        ("'sh', 's'", "if true\r\nthen echo 1 3 0 2\r\nfi\r\n", "Windows line ends"),
        ("'sh', 's', '<', 'size'", "read n || exit 3", "no shell"),
    ] {
        let lab = lab_with(&format!("command = [{command}]"));
        lab.write("s", script);
        std::fs::set_permissions(lab.path("s"), std::fs::Permissions::from_mode(0o755)).unwrap();
        assert_has(&lab.ends(1, "run e.toml --no-report").stderr, &[cause]);
    }
}

#[test]
fn an_edit_of_any_named_file_brings_new_runs_and_reports_keep_the_old_ones() {
    for keys in [
        "command = ['sh', '-c', 'echo {n} | sh src/s.sh; echo >> calls']",
        "command = ['sh', '-c', '. $0/s.sh', 'src']",
        "command = ['sh', '-c', '. ./$(echo crs | tr cs sc)/s.sh']\ndepends = ['src']",
        "command = ['sh', '-c', '. ./$0/$(echo s).sh', '{folder}', '.']\nfolder = 'src'",
    ] {
        let lab = lab_with(keys);
        std::fs::create_dir(lab.path("src")).unwrap();
        lab.write("src/s.sh", "echo 1 3 0 2");
        lab.ok("run e.toml");
        assert_has(&lab.ends(0, "run e.toml").stderr, &["0 new runs"]);
        let summary = lab.read("results/e/summary.csv");
        lab.write("src/s.sh", "echo 0 0 0 0");
        assert_has(&lab.ends(0, "report e.toml").stderr, &["has changed since these runs were made"]);
        assert_has(&lab.ok("compare e.toml"), &["has changed", "solved 100.0%"]);
        assert_eq!(lab.read("results/e/summary.csv"), summary);
        lab.ok("run e.toml");
        assert_eq!(column(&lab, "status"), ["failed"]);
    }
}

#[test]
fn rows_under_the_first_releases_hash_count_until_the_next_edit() {
    // That hash covered only the program here, which is also all that exists in the first run.
    let lab = lab_with("command = ['sh', '-c', 'sh s.sh; echo 1 3 0 2']");
    lab.ok("run e.toml");
    lab.write("s.sh", "true");
    assert_has(&lab.ends(0, "run e.toml").stderr, &["0 new runs"]);
    lab.write("s.sh", "false");
    assert_has(&lab.ends(0, "run e.toml").stderr, &["1 new run"]);
}

#[test]
fn an_edit_during_a_run_stops_the_setting_but_the_solvers_own_notes_do_not() {
    let lab = lab_with("command = ['sh', 's.sh', 'diary']\nrepetitions = 9");
    lab.write("diary", "");
    lab.write("s.sh", "echo >> $1; echo 1 3 0 2; if [ $(wc -l < $1) = 4 ]; then echo '# edited' >> $0; fi\n");
    assert_has(&lab.ends(1, "run e.toml --threads 1").stderr, &["s.sh changed during the run"]);
    assert_eq!(column(&lab, "status").len(), 3);
}
