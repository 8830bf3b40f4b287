//! A board as text.

use crate::queens::column_letters;

/// The columns of a terminal that the board takes.
pub fn width(n: usize) -> usize {
    4 * n + 2 + n.to_string().len()
}

pub fn draw(board: &[u32], ascii: bool) -> String {
    let (n, margin) = (board.len(), board.len().to_string().len());
    let (queen, wall, floor, corners) = if ascii {
        ('Q', '|', "---", ["+++"; 3])
    } else {
        ('♛', '│', "───", ["┌┬┐", "├┼┤", "└┴┘"])
    };
    let rule = |corners: &str| {
        let corners: Vec<String> = corners.chars().map(String::from).collect();
        format!("{:margin$} {}{}{}\n", "", corners[0], vec![floor; n].join(&corners[1]), corners[2])
    };
    let letters: String = (0..n as u32).map(|column| format!(" {:^3}", column_letters(column))).collect();
    let rows = board.iter().enumerate().map(|(row, &column)| {
        let squares: String = (0..n as u32)
            .map(|square| format!(" {} {wall}", if square == column { queen } else { ' ' }))
            .collect();
        format!("{:>margin$} {wall}{squares}\n", row + 1)
    });
    format!(
        "{:margin$} {}\n{}{}{}",
        "",
        letters.trim_end(),
        rule(corners[0]),
        rows.collect::<Vec<_>>().join(&rule(corners[1])),
        rule(corners[2])
    )
}
