//! Blocked squares, excluded diagonals and completion, against a plain program that reads what `nqbench instance` prints.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::support::{Lab, RUNS, Row, SUMMARY, assert_has, number, timeless};

const KINDS: &str = "cases = [{ diagonals = 6 }, { blocked = 28, keep_free = 3 }, { placed = 2 }]";

struct Plain {
    n: usize,
    forbidden: BTreeSet<(usize, usize)>,
    placed: usize,
}

impl Plain {
    fn read(text: &str) -> Self {
        let numbers = |text: &str| -> Vec<usize> {
            text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
        };
        let n = numbers(text)[0];
        let listed = numbers(&text[text.find('[').unwrap()..]);
        let forbids = |pair: &[usize], (row, column): (usize, usize)| match *pair {
            [k, 1] if text.contains("diags") => row + column == k,
            [k, _] if text.contains("diags") => column + n - 1 - row == k,
            _ if text.contains("blocks") => pair == [row + 1, column + 1],
            _ => pair[0] == row && pair[1] != column,
        };
        let squares = (0..n * n).map(|place| (place / n, place % n));
        let forbidden =
            squares.filter(|&square| listed.chunks(2).any(|pair| forbids(pair, square))).collect();
        Self { n, forbidden, placed: if text.contains("init") { listed.len() / 2 } else { 0 } }
    }

    fn of(lab: &Lab, row: &Row) -> Self {
        let keys = ["n", "seed", "diagonals", "blocked", "keep_free", "placed", "instance"];
        let flag = |key: &str| {
            Some(format!(" --{} {}", key.replace('_', "-"), row.get(key).filter(|cell| !cell.is_empty())?))
        };
        Self::read(&lab.ok(&format!("instance{}", String::from_iter(keys.into_iter().filter_map(flag)))))
    }

    fn conflicts(&self, board: &[usize]) -> usize {
        crate::twins::conflicts(board)
            + board.iter().copied().enumerate().filter(|square| self.forbidden.contains(square)).count()
    }

    fn is_open(&self, queens: &[(usize, usize)], square: (usize, usize)) -> bool {
        !self.forbidden.contains(&square)
            && queens.iter().all(|&queen| queen.0 != square.0 && !crate::twins::attack(queen, square))
    }

    /// The solutions and the nodes of the whole tree. It fills the next row, or the line with the fewest squares.
    fn search(&self, queens: &mut Vec<(usize, usize)>, is_exact_cover: bool) -> [usize; 2] {
        let n = self.n;
        let rows = (0..n).filter(|&row| queens.iter().all(|queen| queen.0 != row));
        let columns = (0..n).filter(|&column| queens.iter().all(|queen| queen.1 != column));
        let rows = rows.map(|row| Vec::from_iter((0..n).map(|column| (row, column))));
        let columns = columns.map(|column| Vec::from_iter((0..n).map(|row| (row, column))));
        let mut lines: Vec<Vec<(usize, usize)>> = rows.chain(columns).collect();
        lines.iter_mut().for_each(|line| line.retain(|&square| self.is_open(queens, square)));
        let Some(line) = lines.into_iter().min_by_key(|line| if is_exact_cover { line.len() } else { 0 })
        else {
            return [1, 0];
        };
        line.into_iter().fold([0, 0], |[solutions, nodes], square| {
            queens.push(square);
            let below = self.search(queens, is_exact_cover);
            queens.pop();
            [solutions + below[0], nodes + 1 + below[1]]
        })
    }
}

fn board(row: &Row) -> Vec<usize> {
    row["board"].split_whitespace().map(|column| column.parse().unwrap()).collect()
}

#[test]
fn every_complete_search_counts_what_a_plain_one_counts() {
    let grid = format!("[[grid]]\nn = 8\nrepetitions = 12\n{KINDS}");
    let lab = Lab::with(&format!(
        "{grid}\ngoal = 'all'\norder = ['rows', 'fewest']\njump = ['gaschnig', 'conflict']\n\
         algorithm = ['backtracking', 'backjumping', 'forward_checking', 'dac', 'mac', 'exact_cover', 'breadth_first', 'iterative_deepening', 'count']\n\
         {grid}\nalgorithm = 'backjumping'\nvalues = 'random'\ngoal = 'all'\nrecord = ['checks']"
    ));
    lab.ok("run e.toml --no-report");
    let rows = lab.rows(RUNS);
    let instance_of = |row: &Row| ["seed", "diagonals", "blocked", "placed"].map(|key| row[key].clone());
    let mut counts = BTreeSet::new();
    for first in rows.iter().filter(|row| row["algorithm"] == "count") {
        let plain = Plain::of(&lab, first);
        let [solutions, nodes] = plain.search(&mut Vec::new(), false);
        counts.insert(solutions);
        for row in rows.iter().filter(|row| instance_of(row) == instance_of(first)) {
            assert_eq!(number(row, "solutions") as usize, solutions, "{row:?}");
            assert_eq!(row["status"], if solutions > 0 { "solved" } else { "no_solution" });
            assert!(row["board"].is_empty() || plain.conflicts(&board(row)) == 0, "{row:?}");
            let expected = match (row["algorithm"].as_str(), row["order"].as_str()) {
                ("backtracking", "rows") | ("breadth_first", _) => nodes,
                ("exact_cover", _) => plain.search(&mut Vec::new(), true)[1],
                _ => continue,
            };
            assert!(plain.placed > 0 || number(row, "nodes") as usize == expected, "{expected} {row:?}");
        }
    }
    assert!(counts.contains(&0) && counts.len() > 3);
    lab.ok("verify e.toml --all");
}

#[test]
fn wide_boards_and_every_vector_path_give_the_same_counts() {
    let lab = Lab::with(
        "repetitions = 3\n[[grid]]\nalgorithm = ['count', 'exact_cover']\ngoal = 'all'\n\
         cases = [{ n = 16, diagonals = 20 }, { n = 18, blocked = 220 }, { n = 32, placed = 18 }]\n\
         [[grid]]\nalgorithm = ['forward_checking', 'exact_cover']\norder = 'fewest'\ngoal = 'all'\n\
         cases = [{ n = 70, placed = 52 }, { n = 130, placed = 106 }]",
    );
    let mut on_paths = lab.vector_paths().into_iter().map(|path| {
        assert!(
            lab.command("run e.toml --no-report --fresh")
                .env("NQBENCH_SIMD", path)
                .output()
                .unwrap()
                .status
                .success()
        );
        timeless(lab.rows(RUNS))
    });
    let rows = on_paths.next().unwrap();
    assert!(on_paths.all(|other| other == rows));
    for of_problem in rows.chunks(6) {
        let solutions: Vec<&String> = of_problem.iter().map(|row| &row["solutions"]).collect();
        assert_eq!(solutions[..3], solutions[3..]);
    }
    assert!(rows.iter().any(|row| number(row, "solutions") > 1.0));
}

#[test]
fn a_local_search_counts_each_queen_on_a_forbidden_square() {
    let grid = format!("[[grid]]\nn = 8\nrepetitions = 3\nmax_nodes = 1500\n{KINDS}");
    let lab = Lab::with(&format!(
        "{grid}\nalgorithm = 'min_conflicts'\nstart = ['random', 'greedy']\n\
         {grid}\nalgorithm = 'annealing'\nstart = 'permutation'\nneighbourhood = ['move', 'swap']\n\
         {grid}\nalgorithm = 'genetic'\nlocal_steps = [0, 2]\nselection = 'roulette'\n\
         [[grid]]\nalgorithm = 'genetic'\nn = 40\nblocked = 900\ngenerations = 20"
    ));
    lab.ok("run e.toml --no-report");
    let rows = lab.rows(RUNS);
    for row in &rows {
        assert_eq!(Plain::of(&lab, row).conflicts(&board(row)) as f64, number(row, "conflicts"), "{row:?}");
    }
    assert!(rows.iter().any(|row| row["status"] == "solved"));
}

#[test]
fn the_generators_keep_their_rules() {
    let lab = Lab::new();
    for seed in 0..5 {
        let print = |flags: &str| lab.ok(&format!("instance -n 10 --seed {seed} {flags}"));
        let (few, many) = (print("--diagonals 5"), print("--diagonals 9"));
        assert!(Plain::read(&few).forbidden.is_subset(&Plain::read(&many).forbidden));
        assert_eq!(Plain::read(&print("--blocked 55")).forbidden.len(), 55);
        assert_eq!(Plain::read(&print("--placed 6")).forbidden.len(), 6 * 9);
        for flags in ["--diagonals 13", "--blocked 57"] {
            let forbidden = Plain::read(&print(flags)).forbidden;
            for line in 0..10 {
                assert!(forbidden.iter().filter(|square| square.0 == line).count() <= 6);
                assert!(forbidden.iter().filter(|square| square.1 == line).count() <= 6);
            }
        }
    }
}

/// Writes the instances of these seeds as `set/SEED.param`.
fn lab_with_files(experiment: &str, seeds: std::ops::Range<u32>) -> Lab {
    let lab = Lab::with(experiment);
    for seed in seeds {
        lab.write(
            &format!("set/{seed}.param"),
            lab.ok(&format!("instance -n 10 --diagonals 8 --seed {seed}")),
        );
    }
    lab
}

#[test]
fn a_new_file_runs_alone_and_an_edited_one_runs_again() {
    let lab = lab_with_files(
        "[[grid]]\nalgorithm = 'exact_cover'\ninstance = 'set/*.param'\ndiagonals = [2, 8]",
        1..7,
    );
    let before = lab.run("12");
    for row in &before {
        let is_solvable = Plain::of(&lab, row).search(&mut Vec::new(), true)[0] > 0;
        assert_eq!(row["status"] == "solved", is_solvable);
    }
    lab.write("set/0.param", lab.ok("instance -n 12 --diagonals 8"));
    let after = lab.run("2");
    assert!(before.iter().all(|row| after.contains(row)));
    lab.write(
        "set/3.param",
        format!("\u{feff}$ saved again\r\n{}", lab.read("set/3.param").replace('\n', " \r\n")),
    );
    lab.run("0");
    lab.write("set/3.param", lab.ok("instance -n 10 --diagonals 8 --seed 99"));
    assert_eq!(lab.run("2").len(), 14);
    assert_eq!(
        lab.rows(SUMMARY).iter().map(|row| number(row, "runs")).collect::<Vec<_>>(),
        [6.0, 1.0, 6.0, 1.0]
    );
    lab.ok("verify e.toml --all");
}

#[test]
fn repeating_a_file_adds_no_evidence() {
    let grid = "[[grid]]\nalgorithm = ['backtracking', 'forward_checking']\ninstance = 'set/*.param'";
    let found = [1, 50].map(|repetitions| {
        let lab = lab_with_files(&format!("repetitions = {repetitions}\ncost = 'nodes'\n{grid}"), 0..9);
        lab.ok("run e.toml --no-report");
        let pair = crate::support::parse_csv(&lab.ok("compare e.toml --metric ert --format csv")).remove(0);
        let summary = lab.rows(SUMMARY).remove(0);
        [number(&pair, "p"), number(&summary, "mean_nodes_high"), number(&summary, "solvable_rate_high")]
    });
    // The two tests differ in kind, but fifty times the evidence would change the p-value by hundreds of powers of ten.
    assert!(found[1][0] > 1e-12, "{found:?}");
    assert!((found[1][1] / found[0][1] - 1.0).abs() < 1e-9, "{found:?}");
    assert_eq!(found[0][2], found[1][2]);
}

#[test]
fn files_that_all_agree_count_once_each() {
    let grid = "[[grid]]\ninstance = 'set/*.param'\ncases = [{ algorithm = 'exact_cover' }, { algorithm = 'annealing', max_nodes = 1 }]";
    let [once, often] = [1, 20].map(|repetitions| {
        let lab = lab_with_files(&format!("repetitions = {repetitions}\n{grid}"), 0..4);
        lab.ok("run e.toml --no-report");
        lab.ends(2, "compare e.toml --where instance=set/0.param");
        let pair = crate::support::parse_csv(&lab.ok("compare e.toml --format csv")).remove(0);
        let summary = lab.rows(SUMMARY).remove(0);
        [
            number(&pair, "p"),
            number(&pair, "low"),
            number(&summary, "failure_rate_high"),
            number(&summary, "ert_high"),
        ]
    });
    assert_eq!(once[0], 0.125);
    assert!(once.iter().zip(often).all(|(once, often)| (once - often).abs() < 1e-9), "{once:?} {often:?}");
}

#[test]
fn the_solvable_rate_is_over_the_instances_that_any_setting_decided() {
    let lab = Lab::with(
        "[[grid]]\nalgorithm = ['backtracking', 'min_conflicts']\nn = 10\ndiagonals = [8, 9]\nrepetitions = 60\nmax_nodes = 400\n\
         [[plot]]\nname = 'share'\nkind = 'line'\nx = 'diagonals'\ny = 'solvable_rate'\nwhere = { diagonals = 8 }\n\
         [[plot]]\nname = 'pair'\nkind = 'scatter'\nx = 'backtracking'\ny = { algorithm = 'min_conflicts' }",
    );
    lab.ok("run e.toml");
    let rows = lab.rows(RUNS);
    let with = |status: &str| -> BTreeSet<&String> {
        rows.iter()
            .filter(|row| row["diagonals"] == "8" && row["status"] == status)
            .map(|row| &row["seed"])
            .collect()
    };
    let (solvable, decided) = (with("solved").len(), with("solved").len() + with("no_solution").len());
    assert!(0 < solvable && solvable < decided && decided < 60);
    for summary in lab.rows(SUMMARY).iter().filter(|row| row["diagonals"] == "8") {
        assert_eq!(number(summary, "solvable_rate"), solvable as f64 / decided as f64);
    }
    assert_has(&lab.read("plots/e/share.svg"), &[&format!(" {} of the 60", 60 - decided)]);
    let eight = lab.rows(SUMMARY).remove(0);
    assert_eq!(number(&eight, "undecided") as usize, 60 - decided);
    assert!(number(&eight, "solvable_rate_low") < solvable as f64 / 60.0);
    assert!(number(&eight, "solvable_rate_high") > 1.0 - (decided - solvable) as f64 / 60.0);
    assert_has(&lab.read("plots/e/pair.svg"), &["8 excluded diagonals", "9 excluded diagonals"]);
    let ranks: Json =
        serde_json::from_str(&lab.ok("compare e.toml --across diagonals --format json")).unwrap();
    assert_eq!(ranks["across"][0]["sizes"][1]["diagonals"], 9);
}

#[test]
fn the_published_phase_transition_is_reproduced() {
    let lab = Lab::new();
    lab.ok("init phase-transition");
    lab.edit("experiments/phase-transition.toml", "\"backtracking\"", "\"exact_cover\"");
    lab.ok("run experiments/phase-transition.toml --no-report");
    let published = lab.rows("experiments/published/phase-transition.csv");
    for (ours, theirs) in lab.rows("results/phase-transition/summary.csv").iter().zip(&published) {
        let share = theirs["solvable_rate"].trim_end_matches('%').parse::<f64>().unwrap() / 100.0;
        let both = (share + number(ours, "solvable_rate")) / 2.0;
        let error = (2.0 * both * (1.0 - both) / 1000.0).sqrt();
        // Among 52 figures, one would lie this far out in one of forty studies.
        assert!((number(ours, "solvable_rate") - share).abs() <= 3.5 * error, "{ours:?} {theirs:?}");
    }
}

#[test]
fn bad_requests_and_files_are_refused_with_their_place() {
    for (keys, file, wanted) in [
        ("algorithm = ['beam', 'dac']\nn = 8\nblocked = 3", "", "beam"),
        ("algorithm = 'tabu'\nn = 8\nplaced = 3", "", "plain"),
        ("algorithm = 'dac'\nn = 8\nblocked = 33", "", "32"),
        ("algorithm = 'dac'\nn = 8\nblocked = 3\nfixed = '1A'", "", "`fixed`"),
        ("algorithm = 'dac'\nn = 3\nplaced = 1", "", "n = 3"),
        ("algorithm = 'dac'\ninstance = 'b*'", "", "b*"),
        ("algorithm = 'dac'\ninstance = ['a.param', 'a*']", "n = 5 diags = []", "both"),
        ("algorithm = 'dac'\ninstance = 'a.param'\ndiagonals = 2", "n = 5 diags = [[1, 0]]", "1 diagonal"),
        (
            "algorithm = 'dac'\ninstance = 'a.param'",
            "letting n = 5\nletting blocks = [[1,1],\n[0,2]]",
            "line 3",
        ),
        (
            "algorithm = 'dac'\ninstance = 'a.param'",
            "letting n = 5\nletting init = [[1,1],\n\n[2,2]]",
            "line 4",
        ),
        ("algorithm = 'dac'\ninstance = 'a.param'", "n = 5\nnumdiags = 2\ndiags = [[1, 0]]", "line 2"),
        ("algorithm = 'dac'\ninstance = 'a.param'", "letting n = 5\nletting blocks = [[1,1],[2", "line 2"),
        ("algorithm = 'dac'\ninstance = 'a.param'", "letting n = 99999999\nletting blocks = []", "line 1"),
        ("algorithm = 'external'\nn = 8\nblocked = 3\ncommand = ['true', '{n}']", "", "{cnf}"),
    ] {
        let lab = Lab::with(&format!("[[grid]]\n{keys}"));
        lab.write("a.param", file);
        assert_has(&lab.ends(2, "run e.toml").stderr, &["e.toml:", wanted]);
    }
}

#[cfg(unix)]
#[test]
fn a_claim_of_no_solution_falls_to_another_runs_solution() {
    let grid = "[[grid]]\nn = 10\ndiagonals = 8\nrepetitions = 20";
    let lab = Lab::with(&format!(
        "{grid}\nalgorithm = 'external'\ncommand = ['sh', '-c', 'echo UNSAT', '{{instance}}']"
    ));
    assert!(lab.run("20").iter().all(|row| row["status"] == "no_solution"));
    lab.write("e.toml", format!("{}\n{grid}\nalgorithm = 'exact_cover'", lab.read("e.toml")));
    lab.ends(1, "run e.toml --no-report");
    let rows = lab.rows(RUNS);
    for (claim, truth) in rows[..20].iter().zip(&rows[20..]) {
        assert_eq!(claim["status"], if truth["status"] == "solved" { "error" } else { "no_solution" });
    }
}

#[cfg(unix)]
#[test]
fn a_solvers_own_keys_keep_their_meaning_and_its_board_meets_the_instance() {
    let rows = Lab::rows_of(
        "n = 4\n[[grid]]\nalgorithm = 'external'\ncommand = ['echo', '{instance}', '{blocked}', '{cnf}', '{placed}']\n\
         instance = 1\nblocked = 3\ncnf = 0\nplaced = 2",
    );
    assert_eq!(rows[0]["board"], "1 3 0 2");
    let lab = Lab::with(
        "[[grid]]\nalgorithm = 'external'\ninstance = 'a.param'\ncommand = ['sh', '-c', 'grep -q blocks $0 && echo 1 3 0 2', '{instance}']",
    );
    lab.write("a.param", "letting n be 4\nletting blocks be [[1, 2], [2, 1],]");
    let row = lab.run("1").remove(0);
    assert_eq!([&row["status"], &row["conflicts"]], ["failed", "1"]);
}

#[test]
#[ignore = "needs cadical and Python"]
fn a_sat_solver_and_a_python_search_agree_with_exact_cover() {
    let lab = Lab::with(&format!(
        "plugins = ['mine.py']\n[[grid]]\nn = 8\nrepetitions = 15\n{KINDS}\nalgorithm = ['exact_cover', 'external', 'rows']\n\
         command = ['cadical', '{{cnf}}']\nok_exit = [10, 20]"
    ));
    lab.write(
        "mine.py",
        "import nqbench\n\n@nqbench.search\ndef rows(problem, rng):\n    boards = [[]]\n    for row in range(problem.n):\n        \
         boards = [b + [c] for b in boards for c in range(problem.n) if (row, c) not in problem.forbidden\n            \
         and all(abs(c - o) not in (0, row - r) for r, o in enumerate(b))]\n    \
         problem.conflicts(range(problem.n))\n    for board in boards:\n        problem.conflicts(board)\n    problem.no_solution()\n",
    );
    let rows = lab.run("135");
    let statuses = |algorithm: &str| -> Vec<&String> {
        rows.iter().filter(|row| row["algorithm"] == algorithm).map(|row| &row["status"]).collect()
    };
    assert_eq!(statuses("exact_cover").into_iter().collect::<BTreeSet<_>>().len(), 2);
    assert_eq!(statuses("external"), statuses("exact_cover"));
    assert_eq!(statuses("rows"), statuses("exact_cover"));
    lab.ok("verify e.toml");
}

#[cfg(unix)]
#[test]
fn the_effect_on_a_mean_is_its_difference_even_if_all_files_agree() {
    let lab = lab_with_files(
        "metric = 'score'\n[[grid]]\nalgorithm = 'external'\ninstance = 'set/*.param'\nrepetitions = 2\nk = [10, 15]\n\
         command = ['sh', '-c', 'echo score {k}; echo 0 1 2 3 4 5 6 7 8 9', '{instance}']\nread.score = 'score (.*)'",
        0..7,
    );
    lab.run("28");
    let claim = lab.first_claim("");
    let [low, effect, high] = ["low", "effect", "high"].map(|key| claim[key].as_f64().unwrap());
    assert_eq!(effect, 5.0);
    assert!(low < effect && effect < high, "{claim}");
    let printed = lab.ok("compare e.toml").replace('\n', " ");
    assert_eq!(printed.matches("only 7 files").count(), 1, "{printed}");
    assert!(!printed.contains("`repetitions`"), "{printed}");
}

#[test]
fn a_copy_of_an_instance_file_is_named() {
    let lab = lab_with_files("[[grid]]\nalgorithm = 'exact_cover'\ninstance = 'set/*.param'", 0..3);
    lab.ok("run e.toml --no-report");
    let notes = || lab.json("compare e.toml")["notes"].to_string();
    let original = "set/1.param";
    assert!(!notes().contains(original));
    lab.write("set/twin.param", lab.read(original));
    lab.ok("run e.toml --no-report");
    assert_has(&notes(), &[original, "set/twin.param"]);
}
