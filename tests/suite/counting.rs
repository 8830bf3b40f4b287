//! `count`, `solutions` and the complete searches, against the OEIS and each other.

use crate::support::{Lab, assert_has, finish, number, parse_csv};
use crate::twins::conflicts;

fn count_on(lab: &Lab, path: &str, arguments: &str) -> String {
    finish(lab.command(&format!("count {arguments}")).env("NQBENCH_SIMD", path).spawn().unwrap()).stdout
}

fn solutions(lab: &Lab, arguments: &str) -> Vec<Vec<usize>> {
    lab.ok(&format!("solutions {arguments} --style list"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The queens of some rows, counted from 1, as `--fixed` takes them.
fn queens_of_a_solution(lab: &Lab, n: usize, is_kept: impl Fn(usize) -> bool) -> String {
    let solved: serde_json::Value =
        serde_json::from_str(&lab.ok(&format!("solve swap_repair -n {n} --seed 1 --format json"))).unwrap();
    let queens = solved["board"].as_str().unwrap().split(' ').zip(1..).filter(|(_, row)| is_kept(*row));
    queens.map(|(column, row)| format!("{row}:{} ", column.parse::<u32>().unwrap() + 1)).collect()
}

#[test]
fn every_vector_path_counts_as_the_oeis_does() {
    let lab = Lab::new();
    for path in lab.vector_paths() {
        for row in &parse_csv(include_str!("../fixtures/counts.csv"))[..=14] {
            assert_eq!(count_on(&lab, path, &row["n"]), format!("{}\n", row["solutions"]), "{path}");
            assert_eq!(
                count_on(&lab, path, &format!("{} --fundamental", row["n"])),
                format!("{}\n", row["fundamental"]),
                "{path}"
            );
        }
    }
}

#[test]
fn every_vector_path_counts_the_listed_solutions_that_hold_fixed_queens() {
    let lab = Lab::new();
    let paths = lab.vector_paths();
    for n in 1..=14 {
        let all = solutions(&lab, &n.to_string());
        let mut placements =
            vec![vec![(0, 0)], vec![(n / 2, n / 2)], vec![(n - 1, n / 3)], vec![(n / 3, n - 1)]];
        placements.extend(
            all.get(all.len() / 2).map(|solution| solution.iter().copied().enumerate().step_by(3).collect()),
        );
        for queens in placements {
            let expected = all
                .iter()
                .filter(|solution| queens.iter().all(|&(row, column)| solution[row] == column))
                .count();
            let squares: String =
                queens.iter().map(|(row, column)| format!("{}:{} ", row + 1, column + 1)).collect();
            for path in &paths {
                assert_eq!(
                    count_on(&lab, path, &format!("{n} --fixed '{squares}'")),
                    format!("{expected}\n"),
                    "{n} {squares} {path}"
                );
            }
        }
    }
}

/// From n = 19 to 21, the vector paths first fill the outer columns.
#[test]
fn boards_wider_than_a_lane_are_counted_as_they_are_listed() {
    let lab = Lab::new();
    for n in 18..=22 {
        let fixed = queens_of_a_solution(&lab, n, |row| (4..n - 10).contains(&row));
        let listed = solutions(&lab, &format!("{n} --fixed '{fixed}'")).len();
        assert!(listed > 10);
        for path in lab.vector_paths() {
            assert_eq!(
                count_on(&lab, path, &format!("{n} --fixed '{fixed}'")),
                format!("{listed}\n"),
                "{n} {path}"
            );
        }
    }
}

#[test]
fn the_widest_board_uses_every_bit() {
    let lab = Lab::new();
    let fixed = queens_of_a_solution(&lab, 32, |row| row % 2 == 0);
    let listed = solutions(&lab, &format!("32 --fixed '{fixed}'")).len();
    assert!(listed > 0);
    lab.vector_paths().iter().for_each(|path| {
        assert_eq!(count_on(&lab, path, &format!("32 --fixed '{fixed}'")), format!("{listed}\n"))
    });
}

#[test]
fn solutions_are_sound_and_in_order_and_each_class_has_one() {
    let lab = Lab::new();
    for row in &parse_csv(include_str!("../fixtures/counts.csv"))[..=10] {
        for (flag, column) in [("", "solutions"), ("--fundamental", "fundamental")] {
            let found = solutions(&lab, &format!("{} {flag}", row["n"]));
            assert_eq!(found.len() as f64, number(row, column));
            assert!(
                found.windows(2).all(|two| two[0] < two[1])
                    && found.iter().all(|board| conflicts(board) == 0)
            );
        }
    }
    // The four solutions with a queen in the corner are two mirrored pairs.
    assert_eq!(lab.ok("count 8 --fixed a1 --fundamental"), "2\n");
}

#[test]
fn every_complete_search_agrees_on_small_boards() {
    let counts = parse_csv(include_str!("../fixtures/counts.csv"));
    let grids = "[[grid]]\nalgorithm = ['brute_force', 'backtracking', 'forward_checking', 'dac', 'mac', 'count']\ngoal = 'all'\n\
                 order = ['rows', 'fewest']\nspace = ['permutations', 'rows', 'squares']\nn = { from = 0, to = 8 }\nexclude = [{ space = 'squares', n = [7, 8] }]";
    for row in Lab::rows_of(grids) {
        assert_eq!(row["solutions"], counts[number(&row, "n") as usize]["solutions"], "{row:?}");
        assert_eq!(row["status"], if row["solutions"] == "0" { "no_solution" } else { "solved" });
        let known = match [&row["algorithm"], &row["n"], &row["order"], &row["space"]].map(String::as_str) {
            ["backtracking", "8", "rows", _] => 2056.0,
            [_, "8", _, "permutations"] => 40_320.0,
            [_, "8", _, "rows"] => 16_777_216.0,
            [_, "6", _, "squares"] => 1_947_792.0,
            _ => continue,
        };
        assert_eq!(number(&row, "nodes"), known);
    }
}

#[test]
fn each_style_prints_the_same_solution() {
    let lab = Lab::new();
    let first = |style: &str| lab.ok(&format!("solutions 4 --limit 1 {style}"));
    assert_eq!(first("--style squares"), "1B 2D 3A 4C\n");
    assert_eq!(first("--style squares --numeric"), "1:2 2:4 3:1 4:3\n");
    assert_eq!(first("--style matrix"), "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n");
    assert!(first("").contains("    A   B   C   D\n  ┌───┬───┬───┬───┐\n1 │   │ ♛ │   │   │\n"));
    assert!(first("--ascii").is_ascii() && first("--ascii").contains("2 |   |   |   | Q |"));
    assert_has(&lab.ends(0, "solutions 3").stderr, &["There is no solution for n = 3."]);
}
