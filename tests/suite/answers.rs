//! What solvers print, and what nqbench makes of it.

use serde_json::Value as Json;

use crate::support::{Lab, RUNS, assert_has, finish};

/// The row that `solve external` gives for a solver that prints this.
fn judged(n: usize, flags: &str, printed: &str) -> Json {
    let lab = Lab::new();
    lab.write("printed.txt", printed);
    let output = finish(
        lab.start(&format!("solve external -n {n} --command 'cat printed.txt' --format json {flags}")),
    );
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
}

#[test]
fn one_solution_is_read_in_the_styles_of_many_languages() {
    let styles = [
        "[2, 4, 1, 3]\ntook 3 ms\n",
        "[1] 2 4\n[3] 1 3\n",
        "q = array1d(1..4, [2, 4, 1, 3]);\n----------\n",
        "array([1., 3.,\n       0., 2.], dtype=float32)\n",
        "4\n0 1\n1 3\n2 0\n3 2\n",
        "N = 4\n1\n3\n0\n2\n3 ms\n",
        "[{\"row\": 0, \"col\": 1}, {\"row\": 1, \"col\": 3}, {\"row\": 2, \"col\": 0}, {\"row\": 3, \"col\": 2}]",
        "Queen 1: B1\nQueen 2: D2\nQueen 3: A3\nQueen 4: C4\n",
        "{(2, 0), (0, 1), (3, 2), (1, 3)}",
        "Start:\nQ . . .\nQ . . .\nQ . . .\nQ . . .\nEnd:\n. Q . .\n\n. . . Q\n\nQ . . .\n\n. . Q .\n....\n",
        "  a b c d\n4 - \u{1b}[31mX\u{1b}[0m - - 4\n3 - - - X 3\n2 X - - - 2\n1 - - X - 1\n  a b c d\n",
        "   0  1  2  3\r\n0  0  1  0  0\r\n1  0  0  0  1\r\n2  1  0  0  0\r\n3  0  0  1  0\r\n",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]\n",
        "⬜👑⬜⬛\n⬛⬜⬛👑\n👑⬛⬜⬛\n⬛⬜👑⬜\n",
        "[[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"],[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]",
        "SAT\n-1 2 -3 -4 -5 -6 -7 8 9 -10 -11 -12 -13 -14 15 -16 17 -18 0\n",
        "s SATISFIABLE\nv 2 8 9 15 0\n",
        "{\"board\": [\".Q..\", \"...Q\", \"Q...\", \"..Q.\"]}",
        "[['.' 'Q' '.' '.']\n ['.' '.' '.' 'Q']\n ['Q' '.' '.' '.']\n ['.' '.' 'Q' '.']]",
        "[[' ' 'Q' ' ' ' ']\n [' ' ' ' ' ' 'Q']\n ['Q' ' ' ' ' ' ']\n [' ' ' ' 'Q' ' ']]",
        ". Q . .    2 0 1 1\n. . . Q    2 2 2 0\nQ . . .    0 2 2 2\n. . Q .    1 1 0 2\n",
        "[1, 3, 0, 2]\nFound 2 solutions (0.003 s)\n",
        "[1, 3, 0, 2]\nTime for 2 solutions: 0 ms\n",
        "0 0 0 0\n1 0 0 0\n1 3 0 0\n1 3 0 2\n",
        "best [1, 3, 0, 2]\nscores [9, 7, 5, 0]\n",
    ];
    for printed in styles {
        let row = judged(4, "", printed);
        assert!(row["status"] == "solved" && row["board"] == "1 3 0 2", "{printed}\n{row}");
    }
}

#[test]
fn nqbench_reads_its_own_drawings() {
    let lab = Lab::new();
    for flags in ["", "--ascii"] {
        let drawn = lab.ok(&format!("solve backtracking -n 12 {flags}"));
        let row = judged(12, "", drawn.split("algorithm").next().unwrap());
        assert_eq!(row["board"], "0 2 4 7 9 11 5 10 1 6 8 3");
    }
}

#[test]
fn wrong_answers_fail_and_doubtful_ones_are_errors() {
    let solution_then_list = ". Q . .\n. . . Q\nQ . . .\n. . Q .\nthreats: [0, 0, 0, 0]\n";
    for (flags, printed, status, note) in [
        ("", "Solution does not exist", "failed", ""),
        ("", "result: None", "failed", ""),
        ("", "[1, 3, 0, 2]\nNone", "solved", ""),
        ("", "Total solutions: 0", "failed", ""),
        ("", "[-1]", "failed", ""),
        ("", "Solution: [1,3,0,2]\nSolution: [0,0,2]", "error", "two ways"),
        ("", "Yours: [0, 1, 2, 3]\nExpected: [1, 3, 0, 2]", "error", "two ways"),
        ("", "Expected: [1, 3, 0, 2]\nGot: []", "error", "two ways"),
        ("", "Expected: [1, 3, 0, 2]\nGot: [1, 3, 0]", "error", "two ways"),
        ("", "Expected: [1, 3, 0, 2]\nGot: [1, 3, 0, 2, 2]", "error", "two ways"),
        ("", "Example: [1, 3, 0, 2]\nNo solution found", "error", "two ways"),
        ("", "Solution: [1, 3, 0, 2]\nQueens per row:\n[1, 1, 1, 1]", "error", "two ways"),
        ("", "s UNSATISFIABLE", "failed", ""),
        ("", "[-1, -1, -1, -1]", "failed", "unplaced"),
        ("", "Q Q . .\n. . . .\n. . Q .\n. . . Q\n", "failed", ""),
        ("", "Q Q . .\nQ . . .\n. . Q .\n. . . Q\n", "failed", "is 5, not 4"),
        ("", "1 3 0 2\n0 1 2 3\n", "failed", ""),
        ("", "0 1 0 0\n0 0 0 1\n1 0 0 0\n", "error", "matrix of 3 rows"),
        ("", "0 4 1 3\n", "error", "off the board"),
        (
            "",
            "step 0: 3 left\nstep 1: 2 left\nstep 2: 1 left\nstep 3: 0 left\n",
            "error",
            "cannot find a board",
        ),
        ("", "input.txt not found", "error", "cannot find a board"),
        (
            "",
            solution_then_list,
            "error",
            "lines 1 to 4 (1 3 0 2) is a solution, but a list of columns on line 5 (0 0 0 0)",
        ),
        ("--answer list", "Solution: 0123\nsteps: 2413", "error", ""),
        ("--answer list", "No solution after 2413 steps", "failed", ""),
        ("--answer list", "No solution, steps: 2413", "failed", ""),
        (r"--read 'board=(\d \d \d \d)'", "1 3 0 22", "error", "short"),
        ("--answer grid", solution_then_list, "solved", ""),
        ("--answer list", solution_then_list, "failed", ""),
        ("--read 'board=Best:(.*)'", "Best: 1 3 0 2\nLast: 0 0 0 0\n", "solved", ""),
    ] {
        let row = judged(4, flags, printed);
        assert!(row["status"] == status && row["note"].to_string().contains(note), "{printed}\n{row}");
    }
}

#[test]
fn a_board_that_is_passed_over_leaves_a_note_and_a_wrong_one_is_never_passed_over() {
    let drawn = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n";
    let attacks = "2 0 1 1\n2 2 2 0\n0 2 2 2\n1 1 0 2\n";
    for (printed, status, has_note) in [
        ("Start: [0, 1, 2, 3]\nEnd: [1, 3, 0, 2]", "solved", false),
        ("best [1, 3, 0, 2]\nscores [9, 7, 5, 0]", "solved", true),
        ("[0, 1, 2, 3]\nsteps: 2413", "failed", true),
        ("The solutions are below\n2 4 1 3\n3 1 4 2", "solved", false),
        ("[1, 3, 0, 2]\nsteps: 1000", "solved", false),
        ("Start: [0, 1, 2, 3]\nEnd: [0, 2, 4, 1, 3]", "failed", true),
        ("Start: [1, 3, 0, 2]\nEnd: [1, 3, 0]", "solved", true),
        ("Best: 1 3 0 2\nBest: 9 9 9 9", "error", true),
        ("gen best avg worst\n1 5 7 9\n2 4 1 3", "error", true),
        ("iter conflicts\n0 3\n1 2\n2 2\n3 1", "error", true),
        ("row col\n0 3\n1 2\n2 2\n3 1", "failed", false),
        ("Start: [0, 1, 2, 3]\nEnd: [1, 3, 0, 7]", "error", true),
        ("Try: [1, 3, 0, 2]\nEnd: [1, 3, 0, 7]", "error", true),
        ("Start: [0, 1, 2, 3]\nEnd: [(0, 1), (1, 3), (2, 0), (3, 7)]", "error", true),
        ("Start: [0, 1, 2, 3]\nEnd: B1 D2 A3 E4", "error", true),
        (&format!("{drawn}Attacks:\n{attacks}"), "solved", true),
        (attacks, "error", true),
        ("gen best mean worst\n0 2 3 3\n1 1 3 3\n2 1 2 3\n", "error", true),
        ("0 0 0 0\n1 0 0 0\n1 3 0 0\n1 3 0 1\n", "failed", false),
    ] {
        let row = judged(4, "", printed);
        assert!(row["status"] == status && row["note"].is_string() == has_note, "{printed}\n{row}");
    }
}

#[test]
fn the_key_that_an_error_proposes_settles_it() {
    for (n, printed, status) in [
        (8, "best 15863724\n", "solved"),
        (8, "Start: [1, 1, 2, 2, 3, 3, 4, 4]\nSolution after 12 steps: 15863724\n", "solved"),
        (4, "|   | 1 |   |   |\n|   |   |   | 3 |\n| 0 |   |   |   |\n|   |   | 2 |   |\n", "solved"),
        (4, "- Q1 - -\n- - - Q2\nQ3 - - -\n- - Q4 -\n", "solved"),
        (4, "0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0\n", "solved"),
        (4, "wDww\nwwwD\nDwww\nwwDw\n", "solved"),
        (4, "Best (so far): [1, 3, 0, 2]\nWorst: [0, 0, 0, 0]\n", "solved"),
        (4, "End:\n.Q..\n...Q\nQ...\n..Q.\nStart:\nQ...\nQ...\nQ...\nQ...\n", "solved"),
        (4, "[1, 3, 0, 2]\nNo solutions left\n", "solved"),
        (4, "Keine Lösung (it's hard)\nTook 3 ms\n", "failed"),
        (3, "Stopped after 17.5 rounds\n", "no_solution"),
        (8, "92\n", "solved"),
        (8, "Number of solutions = 92\nTime 0.01\n", "solved"),
        (4, "Best: [1,3,0,2] Worst: [0,1,2,3]\n", "solved"),
        (4, "Best: (1,3,0,2) Worst: (0,1,2,3)\n", "solved"),
        (3, "Enter the size:\n", "no_solution"),
    ] {
        let lab =
            Lab::with(&format!("[[grid]]\nalgorithm = 'external'\nn = {n}\ncommand = ['cat', 'printed']\n"));
        lab.write("printed", printed);
        lab.ends(1, "run e.toml --no-report");
        let note = lab.rows(RUNS).remove(0).remove("note").unwrap();
        let keys =
            regex_lite::Regex::new(r#"answer = "\w+"|gave_up = '[^']*'|read = \{ \w+ = '[^']*' \}"#).unwrap();
        let key = keys.find(&note).unwrap_or_else(|| panic!("{note}")).as_str();
        lab.write("e.toml", lab.read("e.toml") + key);
        lab.ok("run e.toml --no-report");
        assert_eq!(lab.rows(RUNS)[0]["status"], status, "{printed}\n{note}");
    }
}

#[test]
fn the_solvers_own_words_for_failing_replace_the_usual_ones() {
    for (printed, status) in [
        ("Unsuccessful", "failed"),
        ("[9, 9, 9, 9]\nstuck", "failed"),
        ("stuck, so again\n[1, 3, 0, 2]\nNo solutions left", "solved"),
        ("[1, 3, 0, 2]\nstuck", "error"),
        ("No solution", "error"),
    ] {
        assert_eq!(judged(4, "--gave-up 'Unsuccessful|stuck'", printed)["status"], status, "{printed}");
    }
}

#[test]
fn a_pattern_gives_the_whole_number_or_an_error() {
    for (pattern, line, nodes) in [
        (r"steps: (\d+)", "steps: 1.2e+06", None),
        (r"steps: (\d+)", "steps: 1,234", None),
        (r"(\d+) steps", "1,234 steps", None),
        (r".*(\d+) steps", "took 123456 steps", None),
        (r"(\d+) steps", "1.2e+06 steps", None),
        (r"steps: (\d+)", "steps: 12.0, done.", Some(12)),
        (r"steps: (\d+)", "steps: 12.", Some(12)),
        (r"^8,(\d+),", "8,123,456", Some(123)),
        (r"steps: (-?[\d,.]*\d(?:[eE][+-]?\d+)?)", "steps: 1.2e+06, done", Some(1_200_000)),
        (r"steps: (\d+)|(\d+) moves", "17 moves", Some(17)),
    ] {
        let row = judged(4, &format!("--read 'nodes={pattern}'"), &format!("{line}\n1 3 0 2\n"));
        assert_eq!(
            (row["nodes"].as_u64(), row["status"] == "error"),
            (nodes, nodes.is_none()),
            "{line}\n{row}"
        );
    }
    assert_eq!(judged(12, r"--answer count --read 'solutions=: (\d+)'", "Total: 14,200")["status"], "error");
}

#[test]
fn patterns_read_standard_error_where_standard_output_has_no_match() {
    let rows = Lab::rows_of(
        r"[[grid]]
        algorithm = 'external'
        n = 4
        command = ['sh', '-c', 'echo nodes 5; (echo nodes 7 moves 12; echo 1 3 0 2; seq 1000) >&2']
        read = { nodes = 'nodes (\d+)', steps = 'moves (\d+)', board = '^\d \d.*' }",
    );
    assert_eq!([&rows[0]["status"], &rows[0]["nodes"], &rows[0]["steps"]], ["solved", "5", "12"]);
}

#[test]
fn a_sat_solvers_output_is_read_by_the_competitions_rules() {
    let statistics = "c\nc --- [ statistics ] ---\nc\nc no solution: 0 1 2 3\nc\nc exit 20\n";
    for (n, printed, status) in [
        (3, "c Nov 14 2022 01:04:19\ns UNSATISFIABLE\n", "no_solution"),
        (3, "s UNKNOWN\n", "failed"),
        (4, "s UNKNOWN\nv 2 8 9 15 0\n", "failed"),
        (3, "c UNKNOWN\n", "failed"),
        (1, "s SATISFIABLE\nv 1 0\n", "solved"),
        (
            4,
            "s SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8\nc 1 more\nv 9 -10 -11 -12 -13 -14 15 -16\nv 0\n",
            "solved",
        ),
        (4, "s SATISFIABLE\nv 15 -1 17 9 8 2 0\n", "solved"),
        (4, "s SATISFIABLE\nv 15 9 8 0\n", "failed"),
        (4, "s SATISFIABLE\nv 15 9 8 2 -2 0\n", "error"),
        (4, "s SATISFIABLE\n", "error"),
    ] {
        for flags in ["", "--answer dimacs"] {
            assert_eq!(
                judged(n, flags, &format!("{printed}{statistics}"))["status"],
                status,
                "{printed}{flags}"
            );
        }
    }
}

#[test]
#[ignore = "needs cadical and picosat"]
fn real_sat_solvers_are_read_as_they_are() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\nn = [1, 2, 3, 4, 8, 20]\ncommand = ['{solver}', '{n}.cnf']
        solver = ['cadical', 'picosat']\nok_exit = [10, 20]",
    );
    for n in [1, 2, 3, 4, 8, 20_i32] {
        let row = |row: i32| (1..=n).map(|column| format!("{} ", row * n + column)).collect::<String>();
        let mut clauses: Vec<String> = (0..n).map(row).collect();
        for (a, b) in (0..n * n).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (down, across) = (a / n - b / n, (a % n - b % n).abs());
            if down == 0 || across == 0 || down == across {
                clauses.push(format!("-{} -{} ", a + 1, b + 1));
            }
        }
        lab.write(
            &format!("{n}.cnf"),
            format!("p cnf {} {}\n{}0\n", n * n, clauses.len(), clauses.join("0\n")),
        );
    }
    lab.ok("run e.toml --no-report");
    assert_eq!(lab.rows(RUNS).len(), 12);
    for row in lab.rows(RUNS) {
        let status = if ["2", "3"].contains(&row["n"].as_str()) { "no_solution" } else { "solved" };
        assert_eq!([&row["status"], &row["note"]], [status, ""], "{row:?}");
    }
    for command in ["cadical -d 1 20.cnf", "picosat -l 1 20.cnf"] {
        let row = lab.ok(&format!("solve external -n 20 --command '{command}' --format json"));
        assert_eq!(serde_json::from_str::<Json>(&row).unwrap()["status"], "failed");
    }
}

#[test]
fn a_trace_that_contradicts_the_board_is_left_out() {
    let lab =
        Lab::with("[[grid]]\nalgorithm = 'external'\nn = 4\ntrace = true\ncommand = ['cat', 'printed']");
    lab.write("printed", r#"{"board": [1, 3, 0, 2], "nodes": 100, "trace": [[1, 2], [10, 4], [100, 6]]}"#);
    let row = lab.run("1").remove(0);
    assert!(row["status"] == "solved" && row["trace"].is_empty() && !row["note"].is_empty(), "{row:?}");
}

#[test]
fn finding_nothing_is_right_only_where_there_is_no_solution() {
    for printed in ["No solution exists", "None", "s UNSATISFIABLE", "Cannot place the queens"] {
        for (n, status) in [(1, "failed"), (2, "no_solution"), (3, "no_solution"), (4, "failed")] {
            assert_eq!(judged(n, "", printed)["status"], status, "{n} {printed}");
        }
    }
    assert_eq!(judged(1, "", "Queen 1 -> (0, 0)")["status"], "solved");
    assert_eq!(judged(3, "", "[0, 2, 1]")["status"], "failed");
}

#[test]
fn a_count_is_checked_against_the_known_one() {
    for (n, printed, status) in [
        (8, "92", "solved"),
        (8, "N = 8: found 92 solutions (12 unique) in 3 ms\nbye 1", "solved"),
        (12, "Total solutions for 12x12: 14,200\n0.41", "solved"),
        (4, "4-queens has 2 solutions", "solved"),
        (3, "no solution", "no_solution"),
        (8, "Solutions: 91\nTime: 92 ms", "failed"),
        (8, "92 12", "error"),
        (8, "92\n15", "error"),
        (8, "Expected solutions: 92\nGot: 90", "failed"),
        (8, "Solutions: 92\nTime to find all solutions: 3", "solved"),
        (1, "Solutions: 1", "solved"),
    ] {
        assert_eq!(judged(n, "--answer count", printed)["status"], status, "{printed}");
    }
}

#[test]
fn counters_traces_and_further_numbers_reach_the_rows_through_shards_too() {
    let lab = Lab::with(
        r"n = 4
        repetitions = 2
        [[grid]]
        algorithm = 'external'
        command = ['cat', 'printed.txt']
        trace = true
        read = { steps = 'moves: ([\d,]+)', heat = 'T=(\S+)' }
        [[grid]]
        algorithm = 'external'
        label = 'silent'
        command = ['echo', '1 3 0 2']
        trace = true
        [[grid]]
        algorithm = 'hill_climbing'",
    );
    let answer = r#"{"board": [1, 3, 0, 2], "nodes": 812.0, "duration_us": 0, "restarts": 3, "trace": [[1, 4], [5, 4], [812, 0]]}"#;
    lab.write("printed.txt", format!("T=9 moves: 1\nT=0.25 moves: 1,204\n{answer}"));
    lab.ok("run e.toml --shard 0/2");
    lab.ok("run e.toml");
    for row in &lab.rows(RUNS)[..2] {
        let cells = ["nodes", "steps", "duration_us", "heat", "reported_restarts", "trace"]
            .map(|column| &row[column]);
        assert_eq!(cells, ["812", "1204", "0.000", "0.25", "3", "1:4 812:0"]);
    }
    assert_has(&lab.read("plots/e/convergence.svg"), &["leaves out silent"]);
    assert_has(&lab.ends(0, "run e.toml").stderr, &["0 new runs"]);
    lab.ok("verify e.toml --external");
    let said = lab.ok("solve external -n 4 --command 'cat printed.txt' --read 'steps=moves:.(\\S+)'");
    assert_has(&said, &["a JSON answer on line 3", "steps = 1204 on line 2", "| T=0.25 moves: 1,204"]);
}

#[test]
fn a_stray_number_is_no_board_of_one_queen() {
    for (printed, status) in
        [("[0]", "solved"), ("Solution: 1", "solved"), ("Q", "solved"), ("To do: exercise 1", "error")]
    {
        assert_eq!(judged(1, "", printed)["status"], status, "{printed}");
    }
}

#[test]
fn a_remark_on_an_error_outlives_a_rerun_that_reports_further_numbers() {
    let lab = Lab::with("[[grid]]\nalgorithm = 'external'\nn = 4\ncommand = ['sh', 'solver.sh']");
    lab.write("solver.sh", r#"test -e mended && echo '{"board": [1, 3, 0, 2], "memory": 5}'"#);
    lab.ends(1, "run e.toml --no-report");
    let mut rows = lab.rows("results/e/runs.csv");
    rows[0].insert("remark".to_owned(), "asked the author".to_owned());
    lab.write_rows("results/e/runs.csv", &rows, &csv::WriterBuilder::new());
    lab.write("mended", "");
    lab.ok("run e.toml --no-report");
    let row = lab.rows("results/e/runs.csv").remove(0);
    assert_eq!([&row["status"], &row["remark"], &row["memory"]], ["solved", "asked the author", "5"]);
}
