//! Finds the boards that are written as numbers: lists, pairs, matrices and DIMACS models.

use std::ops::Range;

use super::found::{Form, Found, Placement, from_zero};
use super::numbers::{self, NO_COORDINATE, Number, span, values};

pub fn find(text: &str, n: usize) -> Vec<Found> {
    let numbers = numbers::scan(text, n);
    let chains: Vec<Range<usize>> =
        if n == 1 { lone_numbers(text, &numbers) } else { chains(text, &numbers) };
    let mut found: Vec<Found> =
        chains.iter().filter_map(|chain| of_chain(&numbers[chain.clone()], n)).collect();
    if n > 1 {
        found.extend(matrices(&numbers, &chains, n));
    }
    // A queen is two coordinates, which may follow its own number.
    for period in [2, 3] {
        let stretches = stretches(&numbers, period).into_iter();
        found.extend(stretches.filter_map(|stretch| pairs(&numbers[stretch], period, n)));
    }
    found
}

/// The longest stretches of numbers in which each gap is like the one `period` places before it.
fn stretches(numbers: &[Number], period: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for place in period + 1..numbers.len() {
        if numbers[place].gap != numbers[place - period].gap {
            stretches.push(start..place);
            start = place - period;
        }
    }
    stretches.push(start..numbers.len());
    stretches
}

/// The stretches whose numbers have only a list's separator between them.
fn chains(text: &str, numbers: &[Number]) -> Vec<Range<usize>> {
    let mut chains = Vec::new();
    for mut chain in stretches(numbers, 1).into_iter().filter(|chain| chain.len() > 1) {
        let gap = numbers[chain.start + 1].gap;
        if gap.has_words || gap.has_other_mark {
            continue;
        }
        // With one number a line, the ends of the lines around them are no part of the list.
        if gap.breaks_line {
            let before = &text[..span(&numbers[chain.clone()]).start];
            let starts_line =
                before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
            chain.start += usize::from(!starts_line);
            chain.end -= usize::from(!ends_line(text, &numbers[chain.end - 1..chain.end]));
        }
        chains.extend(Some(chain).filter(|chain| !chain.is_empty()));
    }
    chains
}

fn ends_line(text: &str, numbers: &[Number]) -> bool {
    let after = text[span(numbers).end..].trim_start_matches([' ', '\t', ',', ']', ')', '}']);
    after.chars().next().is_none_or(|c| c == '\n')
}

/// The list of a single queen has no separator to know it by.
fn lone_numbers(text: &str, numbers: &[Number]) -> Vec<Range<usize>> {
    let all = (0..numbers.len()).map(|place| place..place + 1);
    let is_list = |lone: &Range<usize>| {
        let before = text[..span(&numbers[lone.clone()]).start].trim_end_matches(' ');
        // These are `Solution:` and `Board:`, with or without the capital.
        let follows_label = ["olution:", "oard:"].iter().any(|label| before.ends_with(label));
        (before.is_empty() || before.ends_with(['\n', '[', '(']) || follows_label)
            && ends_line(text, &numbers[lone.clone()])
    };
    all.filter(is_list).collect()
}

fn is_binary(numbers: &[Number]) -> bool {
    numbers.iter().all(|number| number.value == 0 || number.value == 1)
}

fn of_chain(chain: &[Number], n: usize) -> Option<Found> {
    if chain.iter().any(|number| number.value == NO_COORDINATE) {
        return None;
    }
    let squares = n.saturating_mul(n);
    let is_model = chain.len() >= squares
        && chain.iter().any(|number| number.value < 0)
        && chain[..squares].iter().zip(1..).all(|(number, variable)| number.value.abs() == variable);
    let (form, placement) = if is_model {
        (Form::Dimacs, Placement::of_cells(chain[..squares].iter().map(|number| number.value > 0), n))
    } else if let Some(board) = true_variables(chain, n) {
        (Form::Dimacs, Placement::Board(board))
    } else if chain.len() == n {
        (Form::List, Placement::of_columns(&values(chain), n))
    } else if chain.len() == squares && is_binary(chain) {
        (Form::Matrix, Placement::of_cells(chain.iter().map(|number| number.value == 1), n))
    } else {
        return None;
    };
    Some(Found { form, span: span(chain), placement })
}

/// A model that lists only its true variables, one in each row, and ends with 0.
fn true_variables(chain: &[Number], n: usize) -> Option<Vec<u32>> {
    let (_, variables) = chain.split_last().filter(|(last, others)| last.value == 0 && others.len() == n)?;
    let column = |(row, variable): (usize, &Number)| {
        let column = i64::from(variable.value) - 1 - (row * n) as i64;
        (0..n as i64).contains(&column).then_some(column as u32)
    };
    variables.iter().enumerate().map(column).collect()
}

fn matrices(numbers: &[Number], chains: &[Range<usize>], n: usize) -> Vec<Found> {
    let is_row = |chain: &&Range<usize>| chain.len() == n && is_binary(&numbers[(*chain).clone()]);
    let rows: Vec<&Range<usize>> = chains.iter().filter(is_row).collect();
    let mut found = Vec::new();
    for block in rows.chunk_by(|above, below| above.end == below.start && !numbers[below.start].gap.has_words)
    {
        let cells = &numbers[block[0].start..block[block.len() - 1].end];
        let has_one_queen = |row: &[Number]| row.iter().filter(|cell| cell.value == 1).count() == 1;
        if block.len().is_multiple_of(n) {
            found.extend(cells.chunks(n * n).map(|matrix| Found {
                form: Form::Matrix,
                span: span(matrix),
                placement: Placement::of_cells(matrix.iter().map(|cell| cell.value == 1), n),
            }));
        } else if block.len() > 1 && cells.chunks(n).all(has_one_queen) {
            let cause = format!("the solver printed a 0/1 matrix of {} rows for n = {n}", block.len());
            found.push(Found {
                form: Form::Matrix,
                span: span(cells),
                placement: Placement::Unreadable(cause),
            });
        }
    }
    found
}

/// The last board of a stretch. A number on either side may belong to the stretch by chance.
fn pairs(stretch: &[Number], period: usize, n: usize) -> Option<Found> {
    let length = period * n;
    let ends = (0..period).filter_map(|surplus| stretch.len().checked_sub(surplus));
    let fitting = ends.filter(|&end| end >= length && (end / period).is_multiple_of(n));
    let mut readings = fitting.filter_map(|end| queens(&stretch[end - length..end], period, n));
    readings.find(|found| found.conflicts().is_some() || stretch.len() == length)
}

fn queens(numbers: &[Number], period: usize, n: usize) -> Option<Found> {
    let inner = numbers[period - 1].gap;
    let gaps = || numbers[1..].iter().take(period).map(|number| number.gap);
    let is_named = inner.joins_square || gaps().any(|gap| gap.has_hint);
    let is_grouped =
        numbers.get(period).map_or(is_named || numbers[period - 2].gap.has_bracket, |next| next.gap != inner);
    let is_on_one_line = gaps().take(period - 1).all(|gap| !gap.breaks_line);
    let splits_square = gaps().any(|gap| gap.joins_square) && !inner.joins_square;
    let is_about_queens = is_named || gaps().all(|gap| !gap.has_words);
    if !is_grouped || !is_on_one_line || splits_square || !is_about_queens {
        return None;
    }
    let coordinates = |place: usize| {
        let written: Vec<i64> = numbers.chunks(period).map(|queen| queen[place].value.into()).collect();
        from_zero(&written, n)
    };
    if period == 3 && !coordinates(0)?.into_iter().eq(0..n as u32) {
        return None;
    }
    let queens: Vec<(u32, u32)> =
        coordinates(period - 2)?.into_iter().zip(coordinates(period - 1)?).collect();
    let placement = Placement::of_queens(&queens, n);
    // Any table of small numbers could pass for queens that share rows and columns.
    let is_credible =
        matches!(placement, Placement::Board(_)) || is_named || gaps().any(|gap| gap.has_bracket);
    let form = if inner.joins_square { Form::Squares } else { Form::Pairs };
    is_credible.then(|| Found { form, span: span(numbers), placement })
}
