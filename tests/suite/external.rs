//! Solvers that behave, lie, hang, fork, crash and flood.

use rustix::process::Signal;

use crate::support::{Lab, RUNS, Row, assert_has, eventually, finish, number, parse_csv, signal};

fn lab_with(script: &str, more: &str) -> Lab {
    let lab = Lab::with(&format!(
        "[[grid]]\nalgorithm = 'external'\ncommand = ['sh', 'solver.sh', '{{n}}', '{{seed}}']\nn = 4\n{more}"
    ));
    lab.write("solver.sh", script);
    lab
}

#[track_caller]
fn row_of(script: &str, more: &str, status: &str) -> Row {
    let lab = lab_with(script, more);
    lab.ends(i32::from(status == "error"), "run e.toml --no-report");
    let row = lab.rows(RUNS).remove(0);
    assert_eq!(row["status"], status, "{row:?}");
    row
}

fn is_alive(id: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

#[test]
fn each_form_of_answer_is_read_and_checked() {
    for script in [
        "echo thinking; echo 1 3 0 2; echo",
        "printf '[1, 3, 0, 2]\\r\\n'",
        r#"printf '{"board": [1,3,0,2]}'"#,
    ] {
        let row = row_of(script, "", "solved");
        assert_eq!([&row["board"], &row["nodes"]], ["1 3 0 2", ""]);
    }
    let full = r#"echo '{"board": [1,3,0,2], "solved": true, "nodes": 7, "steps": 2, "duration_us": 1.5}'"#;
    let row = row_of(full, "", "solved");
    assert_eq!([&row["nodes"], &row["steps"], &row["duration_us"]], ["7", "2", "1.500"]);
    row_of(full, "max_nodes = 6", "node_limit");
    assert_eq!(row_of("echo 0 1 2 3", "", "failed")["conflicts"], "6");
    row_of(r#"echo '{"board": null, "solved": false}'"#, "", "failed");
}

#[test]
fn lies_crashes_and_nonsense_are_errors_with_their_cause() {
    for (script, cause) in [
        (
            r#"echo '{"board": [0,1,2,3], "solved": true}'"#,
            "claimed a solution, but its board has 6 conflicts",
        ),
        ("echo 2 5 1 3", "off the board"),
        ("echo 1 3 0", "3 columns for n = 4"),
        ("echo 1 3 0 -2", "off the board"),
        ("true", "no board"),
        ("echo done", "which ends with `done`"),
        ("echo 1 3 0 2; echo out of cheese >&2; exit 3", "exit status: 3; stderr: out of cheese"),
        (
            "(echo Traceback; seq -f '  File %g' 99; echo no cheese; seq 999) >&2; exit 1",
            "stderr: no cheese 1 2 3",
        ),
        ("echo out of cheese >&2; seq -f '    at frame %g' 99 >&2; exit 1", "stderr: out of cheese"),
        ("(echo Traceback; seq -f '  File %g' 9; echo '    code'; echo Oops) >&2; exit 1", "Oops (in 9)"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("head -c 30000000 /dev/zero", "too long"),
    ] {
        assert_has(&row_of(script, "", "error")["note"], &[cause]);
    }
}

#[test]
fn a_flood_is_dropped_and_an_endless_one_times_out() {
    row_of("yes | head -n 5000000; yes | head -n 5000000 >&2; echo 1 3 0 2", "", "solved");
    row_of("yes", "timeout = '200ms'", "timeout");
}

#[test]
fn no_child_outlives_a_timeout_an_interrupt_or_its_solver() {
    let forks =
        "sleep 999 & first=$!; sh -c 'trap \"\" TERM; sleep 999' & echo $$ $first $! > new; mv new ids";
    let assert_all_gone =
        |lab: &Lab| lab.read("ids").split_whitespace().for_each(|id| eventually(|| !is_alive(id)));
    for (ending, limit, status) in [("wait", "timeout = '2s'", "timeout"), ("echo 1 3 0 2", "", "solved")] {
        let lab = lab_with(&format!("{forks}; {ending}"), limit);
        assert_eq!(lab.run("1")[0]["status"], status);
        assert_all_gone(&lab);
    }
    // `set -m` and `setsid` each take a child out of the solver's process group.
    let lab = lab_with(
        &format!("set -m 2> /dev/null; {}; wait", forks.replacen("sleep", "$(command -v setsid) sleep", 1)),
        "",
    );
    let child = lab.start("run e.toml");
    eventually(|| lab.path("ids").exists());
    signal(&child, Signal::INT);
    assert_eq!(finish(child).code, Some(130));
    assert_all_gone(&lab);
    assert_eq!(lab.planned("missing", ""), 1.0);
}

#[test]
fn errors_are_tried_again_and_an_edited_solver_makes_its_rows_stale() {
    let lab = lab_with("test -e mended && echo 1 3 0 2", "repetitions = 3");
    assert_has(&lab.ends(1, "run e.toml").stderr, &["3 runs ended in an error"]);
    lab.write("mended", "");
    let first = lab.run("3");
    lab.run("0");
    lab.edit("solver.sh", "1 3 0 2", "2 0 3 1");
    assert!(lab.run("3").iter().all(|row| row["board"] == "2 0 3 1"));
    lab.edit("solver.sh", "2 0 3 1", "1 3 0 2");
    assert_eq!(lab.run("0"), first);
}

#[test]
fn only_run_and_an_explicit_replay_execute_the_command() {
    let lab = lab_with("echo $1 $2 >> calls; echo 1 3 0 2", "");
    assert_has(&lab.ok("run e.toml --dry-run"), &["sh solver.sh 4 '{seed}'"]);
    let call = format!("4 {}\n", lab.run("1")[0]["seed"]);
    for command in ["report", "compare", "verify --all", "merge", "submit --shards 2 --dry-run"] {
        lab.ok(&format!("{command} e.toml"));
    }
    assert_eq!(lab.read("calls"), call);
    lab.ok("verify e.toml --external");
    assert_eq!(lab.read("calls"), call.repeat(2));
}

#[test]
fn arguments_and_paths_reach_the_solver_untouched() {
    let (lab, folder, value) = (Lab::new(), "it's \"100%\" odd", "$(touch x); `y` * \"%j\" {n}");
    lab.write(&format!("{folder}/my 'solver' %.sh"), "printf '%s' \"$1\" > got; echo 0 1 2 3");
    let grid = format!(
        "[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['sh', \"my 'solver' %.sh\", '{{word}}']\nword = '{value}'"
    );
    lab.write(&format!("{folder}/e.toml"), grid);
    lab.ok(&format!("run {}", shlex::try_quote(&format!("{folder}/e.toml")).unwrap()));
    assert_eq!([lab.read(&format!("{folder}/got")), lab.rows(RUNS)[0]["word"].clone()], [value; 2]);

    let page = lab.read("results/e/report.html");
    let replay =
        page.split_once(">nqbench solve").unwrap().1.split_once("</td>").unwrap().0.replace("&quot;", "\"");
    lab.write(&format!("{folder}/got"), "");
    assert_has(&lab.ok(&format!("solve {replay}")), &["status failed"]);
    assert_eq!(lab.read(&format!("{folder}/got")), value);
}

#[test]
fn the_shipped_solver_is_compared_with_a_built_in_one() {
    let lab = Lab::new();
    lab.ok("init external");
    lab.edit("experiments/external.toml", "repetitions = 200", "repetitions = 40");
    lab.ok("run experiments/external.toml");
    let pairs = lab.ok("compare experiments/external.toml --where n=8 --format csv");
    let is_clear = |a: &str, b: &str, sign: f64| {
        let pair = parse_csv(&pairs).into_iter().find(|pair| pair["a"] == a && pair["b"] == b);
        pair.is_some_and(|pair| sign * number(&pair, "effect") > 0.0 && number(&pair, "p_holm") < 0.05)
    };
    assert!(is_clear("swaps in awk", "hill_climbing", 1.0), "{pairs}");
    assert!(is_clear("30", "300", -1.0), "{pairs}");
    lab.ok("verify experiments/external.toml --external");
}
