//! Starting, stopping and fingerprinting other people's programs.

use serde_json::json;

use crate::support::{Lab, RUNS, assert_has, each, eventually, finish};

fn lab_with(keys: &str) -> Lab {
    Lab::with(&format!("n = 4\n[[grid]]\nalgorithm = 'external'\n{keys}"))
}

fn column(lab: &Lab, name: &str) -> Vec<String> {
    lab.rows(RUNS).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_grading_example_says_which_programs_go_wrong_and_how() {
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
    let programs = &lab.json("compare experiments/grading.toml --answer")["programs"];
    assert_eq!(each(programs, "/name"), json!(["drawing", "matrix", "asking", "careless"]));
    assert_eq!(each(programs, "/faults/0/kind"), json!([null, "gives_up", null, "conflicts"]));
    assert_eq!(programs[3]["faults"][0]["count"], 60);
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
        lab.run("1");
        lab.run("0");
        let summary = lab.read("results/e/summary.csv");
        lab.write("src/s.sh", "echo 0 0 0 0");
        assert_has(&lab.ends(0, "report e.toml").stderr, &["has changed since these runs were made"]);
        let compared = lab.json("compare e.toml");
        assert_has(&compared["notes"].to_string(), &["has changed"]);
        assert_eq!(compared["comparisons"][0]["rankings"][0]["places"][0]["score"], 1.0);
        assert_eq!(lab.read("results/e/summary.csv"), summary);
        assert_eq!(lab.run("1")[0]["status"], "failed");
    }
}

#[test]
fn rows_under_the_first_releases_hash_count_until_the_next_edit() {
    // That hash covered only the program here, which is also all that exists in the first run.
    let lab = lab_with("command = ['sh', '-c', 'sh s.sh; echo 1 3 0 2']");
    lab.run("1");
    lab.write("s.sh", "true");
    lab.run("0");
    lab.write("s.sh", "false");
    lab.run("1");
}

#[test]
fn an_edit_during_a_run_stops_the_setting_but_the_solvers_own_notes_do_not() {
    let lab = lab_with("command = ['sh', 's.sh', 'diary']\nrepetitions = 9");
    lab.write("diary", "");
    lab.write("s.sh", "echo >> $1; echo 1 3 0 2; if [ $(wc -l < $1) = 4 ]; then echo '# edited' >> $0; fi\n");
    assert_has(&lab.ends(1, "run e.toml --threads 1").stderr, &["s.sh changed during the run"]);
    assert_eq!(column(&lab, "status").len(), 3);
}

#[test]
fn only_a_whole_option_name_announces_an_output() {
    for (option, is_input) in
        [("--layout=", true), ("--dialog ", true), ("--out ", false), ("--log-file=", false)]
    {
        let lab = lab_with(&format!("command = ['sh', '-c', 'echo 1 3 0 2 # {option}b.txt']"));
        lab.write("b.txt", "first");
        lab.run("1");
        lab.write("b.txt", "second");
        lab.run(if is_input { "1" } else { "0" });
    }
}

#[test]
fn rows_under_a_hash_that_took_an_input_for_an_output_still_count() {
    // Without `b.txt`, the first run stores the hash that the former rule gave with it.
    let lab = lab_with("command = ['sh', '-c', 'sh s.sh --layout=b.txt']");
    lab.write("s.sh", "echo 1 3 0 2");
    lab.run("1");
    lab.write("b.txt", "first");
    lab.run("0");
    lab.write("b.txt", "second");
    lab.run("1");
}

#[test]
fn the_lines_of_each_answer_are_shown_once_and_stay_in_the_report() {
    let lab =
        lab_with("command = ['cat', '{repetition}.txt']\nrepetitions = 2\nread = { steps = 'moves (\\d+)' }");
    lab.write("1.txt", "hello\n<b>best</b> [1, 3, 0, 2]\n");
    lab.write("2.txt", "worst [0, 0, 0, 0]\nbye\n");
    let lines = ["| <b>best</b> [1, 3, 0, 2]", "| worst [0, 0, 0, 0]"];
    let said = lab.ends(0, "run e.toml --shard 0/2").stderr + &lab.ends(0, "run e.toml").stderr;
    assert_has(&said, &lines);
    assert_has(&said, &["the pattern for `steps`"]);
    lab.write("3.txt", "again [1, 3, 0, 2]\n");
    lab.ok("report e.toml");
    assert_has(&lab.read("results/e/report.md"), &lines);
    assert_has(&lab.read("results/e/report.html"), &["&lt;b&gt;best"]);
    lab.edit("e.toml", "repetitions = 2", "repetitions = 3");
    assert!(!lab.ends(0, "run e.toml").stderr.contains("again ["));
}

#[test]
fn repetitions_that_repeat_each_other_get_no_interval_and_no_test() {
    for (runs_per_board, p_values) in [(1, 1), (20, 0), (39, 0)] {
        let lab = Lab::with(
            "n = 8\nrepetitions = 40\n[[grid]]\nalgorithm = 'external'\ncommand = ['sh', 's.sh']\n[[grid]]\nalgorithm = 'min_conflicts'",
        );
        let script = format!(
            "echo >> .clock; echo 0 4 7 5 2 6 1 $((3 + ($(wc -l < .clock) - 1) / {runs_per_board} % 2))"
        );
        lab.write("s.sh", script);
        let said = lab.ends(0, "run e.toml --threads 1").stderr;
        let has_interval = !lab.rows("results/e/summary.csv")[0]["failure_rate_low"].is_empty();
        assert_eq!([has_interval, !said.contains("{seed}")], [p_values > 0; 2], "{said}");
        let tests = crate::support::parse_csv(&lab.ok("compare e.toml --format csv"));
        assert_eq!(tests.iter().any(|test| !test["p"].is_empty()), p_values > 0);
    }
}

#[test]
fn a_solver_that_always_gives_the_same_answer_is_deterministic() {
    let lab = lab_with("command = ['echo', '1 3 0', '{last}']\nlast = [2, 3]\nrepetitions = 10");
    lab.ok("run e.toml");
    let tests = crate::support::parse_csv(&lab.ok("compare e.toml --format csv"));
    assert_eq!([&tests[0]["test"], &tests[0]["p"]], ["none (deterministic)", ""]);
    let answer = lab.json("compare e.toml --answer");
    assert_eq!(answer["best"][0]["winners"], json!([0]));
}

#[cfg(unix)]
#[test]
fn a_pause_causes_no_timeout() {
    use rustix::process::Signal;

    // The first attempt cannot end in time, and any later one ends at once.
    let lab = lab_with("command = ['sh', 's.sh']\ntimeout = '2s'");
    lab.write("s.sh", "test -e started || { touch started; sleep 60; }; echo 1 3 0 2");
    let running = lab.start("run e.toml --no-report");
    eventually(|| lab.path("started").exists());
    crate::support::signal(&running, Signal::TSTP);
    std::thread::sleep(std::time::Duration::from_millis(2200));
    crate::support::signal(&running, Signal::CONT);
    assert_eq!(finish(running).code, Some(0));
    assert_eq!(column(&lab, "status"), ["solved"]);
}

#[test]
#[ignore = "needs Python"]
fn what_python_has_printed_survives_a_timeout() {
    let lab = lab_with("command = ['python3', 's.py']\ntimeout = '3s'");
    lab.write("s.py", "import time\nprint([1, 3, 0, 0])\ntime.sleep(60)\n");
    finish(lab.command("run e.toml --no-report").env_remove("PYTHONUNBUFFERED").spawn().unwrap());
    assert_eq!([column(&lab, "status"), column(&lab, "board")], [["timeout"], ["1 3 0 0"]]);
}
