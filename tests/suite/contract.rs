//! What every algorithm in the registry must do. A new one is covered without new code here.

use std::collections::BTreeMap;

use crate::support::{Lab, RUNS, Row, number, parse_csv, timeless};
use crate::twins::conflicts;

/// Each built-in algorithm with its largest n.
pub fn registry() -> BTreeMap<String, usize> {
    let rows = parse_csv(&Lab::new().ok("algorithms --format csv"));
    let built_in = rows.iter().filter(|row| row["algorithm"] != "external");
    built_in.map(|row| (row["algorithm"].clone(), number(row, "max_n") as usize)).collect()
}

fn every_algorithm(rest: &str) -> String {
    format!("[[grid]]\nalgorithm = {:?}\n{rest}\n", Vec::from_iter(registry().keys()))
}

#[test]
fn boards_and_traces_are_what_their_rows_say() {
    for row in Lab::rows_of(&every_algorithm("n = [0, 1, 2, 3, 4, 6, 9]\nrepetitions = 5\ntrace = true")) {
        let (n, status) = (number(&row, "n") as usize, row["status"].as_str());
        match n {
            0 | 1 => assert_eq!(status, "solved", "{row:?}"),
            2 | 3 => assert!(["no_solution", "failed", "node_limit"].contains(&status), "{row:?}"),
            _ => assert!(["solved", "failed", "node_limit"].contains(&status), "{row:?}"),
        }
        if row["conflicts"].is_empty() {
            assert!(status != "solved" || !row["solutions"].is_empty(), "{row:?}");
            continue;
        }
        let board: Vec<usize> =
            row["board"].split_whitespace().map(|column| column.parse().unwrap()).collect();
        assert!(board.len() == n && board.iter().all(|&column| column < n), "{row:?}");
        assert_eq!(
            (conflicts(&board).to_string(), conflicts(&board) == 0),
            (row["conflicts"].clone(), status == "solved")
        );
        let trace: Vec<Vec<f64>> = row["trace"]
            .split(' ')
            .map(|pair| pair.split(':').map(|part| part.parse().unwrap()).collect())
            .collect();
        assert!(trace.windows(2).all(|two| two[0][0] <= two[1][0] && two[0][1] > two[1][1]), "{row:?}");
        assert!(
            trace
                .last()
                .is_some_and(|last| last[0] <= number(&row, "nodes") && last[1] == number(&row, "conflicts"))
        );
    }
}

#[test]
fn rows_are_the_same_on_any_number_of_threads() {
    let lab = Lab::with(&every_algorithm("n = [5, 8]\nrepetitions = 300"));
    let on_threads = |threads: u32| {
        lab.ok(&format!("run e.toml --no-report --fresh --threads {threads}"));
        timeless(lab.rows(RUNS))
    };
    assert!(on_threads(1) == on_threads(2));
}

#[test]
fn a_node_limit_cuts_exactly_the_runs_that_needed_more() {
    let free = Lab::rows_of(&every_algorithm("n = 8\nrepetitions = 20"));
    for limit in [0.0, 7.0, 70.0, 700.0] {
        for (cut, free) in
            Lab::rows_of(&every_algorithm(&format!("n = 8\nrepetitions = 20\nmax_nodes = {limit}")))
                .iter()
                .zip(&free)
        {
            let needed = number(free, if free["nodes"].is_empty() { "solutions" } else { "nodes" });
            assert_eq!(cut["status"], if needed > limit { "node_limit" } else { &free["status"] }, "{cut:?}");
            assert!(cut["nodes"].is_empty() || number(cut, "nodes") == needed.min(limit), "{cut:?}");
        }
    }
}

#[test]
fn the_largest_board_obeys_its_limits_and_one_more_is_refused() {
    let lab = Lab::new();
    for (name, n) in registry() {
        let status = |limit: &str| {
            let row: serde_json::Value =
                serde_json::from_str(&lab.ok(&format!("solve {name} -n {n} --seed 1 {limit} --format json")))
                    .unwrap();
            row["status"].as_str().unwrap().to_owned()
        };
        // A fixed schedule may end by itself before the clock does.
        assert!(["timeout", "failed"].contains(&status("--timeout 2ms").as_str()), "{name}");
        assert!(
            ["node_limit", "timeout"].contains(&status("--max-nodes 10 --timeout 50ms").as_str()),
            "{name}"
        );
        assert!(lab.ends(2, &format!("solve {name} -n {}", n + 1)).stderr.contains("too large"));
    }
}

#[test]
fn solve_gives_any_stored_row_again() {
    let variety = "[[grid]]\nalgorithm = ['genetic', 'dac', 'hill_climbing']\nn = 9\nselection = 'sus'\nrepair = true\n\
                   mutation_probability = 0.35\nfixed = '2C 5A'\nvalues = 'random'\nvariant = 'first_choice'";
    let lab = Lab::new();
    for mut row in timeless(Lab::rows_of(&(every_algorithm("n = 7\nrepetitions = 2") + variety))) {
        row.retain(|column, cell| !cell.is_empty() && column != "repetition");
        let results =
            ["algorithm", "status", "conflicts", "nodes", "steps", "backtracks", "solutions", "board"];
        let flags: String = row
            .iter()
            .filter(|(column, _)| !results.contains(&column.as_str()))
            .map(|(column, cell)| format!(" --{column} '{cell}'"))
            .collect();
        let json: BTreeMap<String, serde_json::Value> =
            serde_json::from_str(&lab.ok(&format!("solve {}{flags} --format json", row["algorithm"])))
                .unwrap();
        let cells = json.into_iter().filter(|(_, cell)| !cell.is_null());
        let replayed: Row = cells
            .map(|(column, cell)| (column, cell.as_str().map_or(cell.to_string(), str::to_owned)))
            .collect();
        assert_eq!(timeless(vec![replayed]), [row]);
    }
}

#[test]
fn large_boards_are_solved() {
    let cases = "[{ algorithm = 'tabu', n = 256 }, { algorithm = 'beam', n = 256, ties = 'random' }, { algorithm = 'swap_repair', n = 100_000 }, \
                 { algorithm = ['forward_checking', 'dac', 'mac'], n = 128, order = 'fewest', values = 'random', max_nodes = 5_000 }]";
    let rows = Lab::rows_of(&format!("repetitions = 6\n[[grid]]\ncases = {cases}"));
    for setting in rows.chunks(6) {
        assert!(
            setting.iter().any(|row| row["status"] == "solved" && row["board"].is_empty()),
            "{setting:?}"
        );
    }
    let genetic = &Lab::rows_of("[[grid]]\nalgorithm = 'genetic'\nn = 1000\ngenerations = 5")[0];
    assert_eq!((genetic["status"].as_str(), number(genetic, "nodes")), ("failed", 100.0 + 5.0 * 99.0));
}

#[test]
fn a_search_that_would_fill_memory_ends_with_a_status() {
    let row = &Lab::rows_of(
        "[[grid]]\nalgorithm = 'beam'\nn = 1024\nwidth = 2000\nheuristic = 'moved'\nties = 'random'",
    )[0];
    assert!(row["status"] == "node_limit" && row["note"].contains("may hold"), "{row:?}");
}

#[test]
fn every_ending_has_its_reason() {
    let lab = Lab::new();
    for (run, reason) in [
        ("beam -n 8 --width 8 --seed 4", "The level was empty"),
        ("annealing -n 32 --seed 1", "It cooled to the minimum temperature."),
        ("genetic -n 12 --seed 4", "The generations were used up."),
        ("hill_climbing -n 3 --restarts 2", "No move lowered the conflicts, and the restarts were used up."),
        ("tabu -n 2 --strategy classic", "Every candidate was on the tabu list."),
        ("mac -n 4 --fixed 1A", "Every possibility was ruled out"),
        ("count -n 6", "It counted all the solutions."),
        ("min_conflicts -n 3", "It used up its budget of nodes."),
        ("swap_repair -n 8", "It found a solution."),
    ] {
        crate::support::assert_has(&lab.ok(&format!("solve {run}")), &[&format!("ending {reason}")]);
    }
}
