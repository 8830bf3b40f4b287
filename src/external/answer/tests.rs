//! Random boards in every form, among random text, and random text alone.

use proptest::prelude::*;

use super::found::Placement;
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
