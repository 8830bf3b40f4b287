//! Random boards in every form, among random text, and random text alone.

use proptest::prelude::*;

use super::found::Placement;
use super::patterns::Match;
use super::phrases::pattern;
use super::{Printed, boards, count};
use crate::support::names::joined;

fn forms(board: &[u32]) -> Vec<String> {
    let n = board.len() as u32;
    let queens = |show: &dyn Fn(u32, u32) -> String, separator: &str| {
        joined((0..).zip(board).map(|(row, &column)| show(row, column)), separator)
    };
    let cells = |column: u32, queen: &str, empty: &str, separator: &str| {
        joined((0..n).map(|square| if square == column { queen } else { empty }), separator)
    };
    let literals = |row: u32, column: u32| {
        joined(
            (0..n)
                .map(|square| format!("{}{}", if square == column { "" } else { "-" }, row * n + square + 1)),
            " ",
        )
    };
    vec![
        format!("{board:?}"),
        format!("best = ({})", queens(&|_, column| format!("np.int64({column})"), ", ")),
        format!("[{}]", queens(&|row, column| format!("{column}.{}", if row == 2 { "\n" } else { "" }), " ")),
        format!("{{{}}}", queens(&|row, column| format!("{row}: {column}"), ", ")),
        format!("{{{}}}", queens(&|row, column| format!("'Q{}': {column}", row + 1), ", ")),
        queens(&|row, column| format!("({row}, {column})"), " "),
        queens(&|row, column| format!("Queen {} is on row {row}, column {column}", row + 1), "\n"),
        queens(&|row, column| format!("{}{}", row + 1, char::from(b'A' + column as u8)), " "),
        queens(&|_, column| cells(column, "Q", "_", " "), "\n"),
        queens(&|row, column| format!("{row:2} {}", cells(column, "1", "0", " ")), "\n"),
        queens(&|_, column| format!("|{}|", cells(column, " ♛ ", "   ", "|")), "\n+---+\n")
            + "\n"
            + &joined(1..=n, " "),
        format!("[{}]", queens(&|_, column| format!("[{}]", cells(column, "True", "False", ", ")), ", ")),
        format!("[[{}]]", queens(&|_, column| format!("\"{}\"", cells(column, "Q", ".", "")), ",")),
        format!("s SATISFIABLE\nv {} 0", queens(&literals, "\nv ")),
        format!("{{\n \"board\": {board:?},\n \"trace\": [[0, 1], [1, 0]]\n}}"),
    ]
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn any_board_is_read_in_any_form_among_other_text(
        board in (4..22u32).prop_flat_map(|n| prop::collection::vec(0..n, n as usize)),
        before in "(Solving for n = 8|step 3: 2 conflicts|12:00:01 start|-----|)",
        after in "(took 3 ms|nodes: 17, time: 0.25 s|=====|Done.|)",
    ) {
        for form in forms(&board) {
            let text = format!("{before}\n{form}\n{after}\n");
            let last = boards::all(&text, board.len()).pop().map(|found| found.placement);
            prop_assert_eq!(last, Some(Placement::Board(board.clone())), "{}", text);
        }
    }

    #[test]
    fn whatever_is_read_from_noise_lies_in_it_and_on_the_board(
        noise in r#"([0-4]|[0-1] |[\[\](){},:.\n |"Qv_-]|♛|A2|\[1\] |"board":|e\+|\x1b\[|row |int){0,150}"#,
        n in 0..5usize,
    ) {
        let printed = Printed::new(noise.as_bytes(), 0);
        for found in boards::all(&printed.text, n) {
            prop_assert!(printed.text.get(found.span.clone()).is_some());
            if let Placement::Board(board) = &found.placement {
                prop_assert!(board.len() == n && found.conflicts().is_some());
            }
        }
        prop_assert!(count::find(&printed.text).is_none_or(|(_, span)| printed.text.get(span).is_some()));
    }
}

#[test]
fn the_known_counts_are_the_published_ones() {
    for line in include_str!("../../../tests/fixtures/counts.csv").lines().skip(1) {
        let cells: Vec<u64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(count::KNOWN[cells[0] as usize], cells[1]);
    }
}

#[test]
fn a_pattern_does_not_cut_a_number_short_in_silence() {
    // The number, and whether it gets a note.
    let read = |name: &str, regex: &str, line: &str| {
        let printed = Printed::new(line.as_bytes(), 0);
        let found = Match::find(&pattern(regex), [&printed; 2]).unwrap();
        Some((found.number(name).ok()?, found.doubt(name).ok()?.is_some()))
    };
    for line in ["x: 12k", "x: 1_000", "x: 1'000", "x: 1\u{202f}000"] {
        assert_eq!(read("nodes", r"x: (\d+)", line), None, "{line}");
    }
    for (name, regex, line, number, has_note) in [
        ("heat", r"x: (\S+)", "x: 1_000", "1000", false),
        ("nodes", r"x: (.+)", "x: 1 234 567", "1234567", false),
        ("nodes", r"x: (\d+)", "x: 1 234 567", "1", true),
        ("nodes", r"x: (\d+) \d+", "x: 1 234", "1", false),
        ("memory", r"x: (\d+)", "x: 12M", "12", true),
        ("memory", r"x: (\d+)M", "x: 12M", "12", false),
        ("memory", r"x: (\d+)", "x: 12MB", "12", false),
    ] {
        assert_eq!(read(name, regex, line), Some((number.to_owned(), has_note)), "{regex} {line}");
    }
}

#[test]
fn a_count_in_groups_of_digits_is_read_whole() {
    for line in ["Total: 14,200", "Total: 14_200", "Total: 14'200"] {
        assert_eq!(count::find(line).unwrap().0, [14_200], "{line}");
    }
}
