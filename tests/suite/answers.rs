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
        ("", "Start: [0, 1, 2, 3]\nEnd: [1, 3, 0, 2]", "solved", ""),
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
        ("--answer grid", solution_then_list, "solved", ""),
        ("--answer list", solution_then_list, "failed", ""),
        ("--read 'board=Best:(.*)'", "Best: 1 3 0 2\nLast: 0 0 0 0\n", "solved", ""),
    ] {
        let row = judged(4, flags, printed);
        assert!(row["status"] == status && row["note"].to_string().contains(note), "{printed}\n{row}");
    }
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
    let said = lab.ok("solve external -n 4 --command 'cat printed.txt' --read 'steps=moves:.(\\d)'");
    assert_has(&said, &["a JSON answer on line 3", "steps = 1 on line 2"]);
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
fn an_expected_board_is_not_taken_for_the_answer_that_follows_it() {
    let lab = Lab::new();
    for own in ["[]", "[1, 3, 0]", "[1, 3, 0, 2, 2]"] {
        lab.write("printed", format!("Expected: [1, 3, 0, 2]\nGot: {own}\n"));
        assert_has(
            &lab.ends(1, "solve external -n 4 --command 'cat printed'").stderr,
            &["can be read in two ways"],
        );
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
