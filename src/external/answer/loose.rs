//! Text that may be a board, or anything else. It is the answer only if a key says so.

use super::drawings::{WALLS, is_rule};
use super::found::{Form, Found, Placement, from_zero};
use super::numbers::is_hint;

/// On a smaller board, many a counter would pass for its digits.
pub const FEWEST_SURE_DIGITS: usize = 7;

/// The last line that ends with n digits which are all on the board, as in the chromosome `24748552`.
pub fn digits<'t>(text: &'t str, n: usize) -> Option<Found> {
    if !(2..=10).contains(&n) {
        return None;
    }
    let read = |line: &'t str| {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '.';
        let word = line.trim_end_matches(|c: char| !c.is_alphanumeric()).rsplit(|c| !is_in_word(c)).next()?;
        let columns: Vec<i64> = word.chars().map(|c| c.to_digit(10).map(i64::from)).collect::<Option<_>>()?;
        let board = from_zero(&columns, n).filter(|board| board.len() == n)?;
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let label = line.trim_start().split(|c: char| c.is_ascii_digit()).next();
        Some((label, Found::new(Form::List, start..start + n, Placement::Board(board)).loose(true)))
    };
    let mut latest_first = text.rsplit('\n').filter_map(read);
    let (label, last) = latest_first.next()?;
    // Under different labels, one of two such numbers is likely a counter.
    latest_first.next().is_none_or(|(other, _)| other == label).then_some(last)
}

/// The last n lines that each have one square unlike the others, whatever its symbol. That may be the queen's number.
pub fn grid(text: &str, n: usize) -> Option<Found> {
    let mut columns = Vec::new();
    let mut span = text.len()..text.len();
    for line in text.rsplit('\n').filter(|line| !is_rule(line)) {
        let Some(column) = odd_one_out(line, n) else {
            columns.clear();
            continue;
        };
        span.start = line.as_ptr().addr() - text.as_ptr().addr();
        if columns.is_empty() {
            span.end = span.start + line.len();
        }
        columns.push(column);
        if columns.len() == n {
            columns.reverse();
            return Some(Found::new(Form::Grid, span, Placement::Board(columns)).loose(true));
        }
    }
    None
}

fn odd_one_out(line: &str, n: usize) -> Option<u32> {
    let line = line.trim();
    let inside = line.strip_prefix(WALLS).unwrap_or(line);
    let inside = inside.strip_suffix(WALLS).unwrap_or(inside);
    let squares: Vec<&str> = if inside.contains(WALLS) {
        inside.split(WALLS).map(str::trim).take(n + 1).collect()
    } else if inside.chars().count() == n {
        inside.split_inclusive(|_| true).collect()
    } else {
        let is_filler = |c: char| c.is_whitespace() || ",[]".contains(c);
        inside.split(is_filler).filter(|square| !square.is_empty()).take(n + 1).collect()
    };
    if n < 3 || squares.len() != n {
        return None;
    }
    let empty = if squares[0] == squares[1] { squares[0] } else { squares[2] };
    let mut others = (0..).zip(squares).filter(|(_, square)| *square != empty);
    let (column, _) = others.next()?;
    others.next().is_none().then_some(column)
}

/// Marks what is a part of a table, such as that of the attacks on each square.
pub fn mark_tables(all: &mut [Found], text: &str, n: usize) {
    for pairs in all.iter_mut().filter(|found| found.form == Form::Pairs && !found.is_solution()) {
        let has_only_numbers =
            text[pairs.span.clone()].chars().all(|c| c.is_ascii_digit() || " \t\n,".contains(c));
        let header = header_above(pairs, text);
        pairs.is_loose |= has_only_numbers && header.len() == 2 && !header.iter().any(|word| is_hint(word));
    }
    let is_next_row = |above: &Found, below: &Found| {
        let between = text.get(above.span.end..below.span.start).unwrap_or_default();
        let are_lists = above.form == Form::List && below.form == Form::List;
        are_lists && between.matches('\n').count() == 1 && !between.contains(char::is_alphanumeric)
    };
    for rows in all.chunk_by_mut(is_next_row).filter(|rows| rows.len() > 1) {
        if rows.iter().all(Found::is_solution) || (rows.len() == 2 && header_above(&rows[0], text).len() != n)
        {
            continue;
        }
        let numbers = |row: &Found| -> Vec<u64> {
            let words = text[row.span.clone()].split(|c: char| !c.is_ascii_digit());
            words.filter_map(|word| word.parse().ok()).collect()
        };
        let cells: Vec<Vec<u64>> = rows.iter().map(numbers).collect();
        let is_numbered =
            cells.windows(2).all(|pair| pair[0].first().map(|row| row + 1) == pair[1].first().copied());
        // A search that prints each step moves one or two queens per line, and a solution is no accident.
        let is_move = |pair: &[Vec<u64>]| pair[0].iter().zip(&pair[1]).filter(|(a, b)| a != b).count() <= 2;
        let are_steps = cells.windows(2).all(is_move) || rows[rows.len() - 1].is_solution();
        if is_numbered || (rows.len() == n && !are_steps) {
            rows.iter_mut().for_each(|row| row.is_loose = true);
        }
    }
}

/// The words of the line above, if it has nothing else.
fn header_above<'t>(found: &Found, text: &'t str) -> Vec<&'t str> {
    let line = text[..found.span.start].rsplit('\n').nth(1).unwrap_or_default();
    let words: Vec<&str> = line.split([' ', '\t', ',', '|']).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| word.chars().all(|c| c.is_alphabetic() || c == '_');
    if words.iter().all(is_word) { words } else { Vec::new() }
}
