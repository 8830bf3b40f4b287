//! Finds the boards that are written as numbers: lists, pairs, matrices and DIMACS models.

use std::ops::Range;

use super::advice::PASS_THE_SIZE;
use super::dimacs;
use super::found::{Form, Found, Placement, are_far_off, from_zero};
use super::numbers::{self, NO_COORDINATE, Number, span, values};
use crate::queens::check;

pub fn find(text: &str, n: usize) -> Vec<Found> {
    let numbers = numbers::scan(text, n);
    let mut chains = chains(text, &numbers);
    if n == 1 {
        chains.extend(lone_numbers(text, &numbers));
    }
    let mut found: Vec<Found> =
        chains.iter().filter_map(|chain| of_chain(text, &numbers[chain.clone()], n)).collect();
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
        if !chain.is_empty() {
            chains.push(chain);
        }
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

fn of_chain(text: &str, chain: &[Number], n: usize) -> Option<Found> {
    if chain.iter().any(|number| number.value == NO_COORDINATE) {
        return None;
    }
    let (span, values) = (span(chain), values(chain));
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let is_on_v_line = before == "v" || before.ends_with("\nv");
    if let Some(placement) = dimacs::board(&values, is_on_v_line, n) {
        Some(Found::new(Form::Dimacs, span, placement))
    } else if chain.len() == n {
        Some(Found::new(Form::List, span, Placement::of_columns(&values, n)).loose(are_far_off(&values, n)))
    } else if chain.len() == n.saturating_mul(n) && is_binary(chain) {
        Some(Found::new(Form::Matrix, span, Placement::of_cells(values.iter().map(|&cell| cell == 1), n)))
    } else if chain.len() > 2 && is_board_of_other_size(&values, n) {
        let cause = format!("the solver printed {} columns for n = {n}; {PASS_THE_SIZE}", chain.len());
        Some(Found::new(Form::List, span, Placement::Unreadable(cause)).loose(true))
    } else {
        None
    }
}

fn is_board_of_other_size(columns: &[i64], n: usize) -> bool {
    let is_solution = |board: Vec<u32>| check::conflicts(&board) == Some(0);
    let is_near = columns.len().abs_diff(n) == 1 && from_zero(columns, n.max(columns.len())).is_some();
    is_near || from_zero(columns, columns.len()).is_some_and(is_solution)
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
            for matrix in cells.chunks(n * n) {
                let placement = Placement::of_cells(matrix.iter().map(|cell| cell.value == 1), n);
                found.push(Found::new(Form::Matrix, span(matrix), placement));
            }
        } else if block.len() > 1 && cells.chunks(n).all(has_one_queen) {
            let cause = format!("the solver printed a 0/1 matrix of {} rows for n = {n}", block.len());
            found.push(Found::new(Form::Matrix, span(cells), Placement::Unreadable(cause)));
        }
    }
    found
}

/// The last board of a stretch. A number on either side may belong to the stretch by chance.
fn pairs(stretch: &[Number], period: usize, n: usize) -> Option<Found> {
    let length = period * n;
    let ends = (0..period).filter_map(|surplus| stretch.len().checked_sub(surplus));
    let fitting = ends.filter(|&end| end >= length && (end / period).is_multiple_of(n));
    let mut readings: Vec<Found> =
        fitting.filter_map(|end| queens(&stretch[end - length..end], period, n)).collect();
    readings.retain(|found| found.conflicts().is_some() || !found.is_readable() || stretch.len() == length);
    readings.into_iter().min_by_key(|found| !found.is_readable())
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
    let written = |place: usize| -> Vec<i64> {
        numbers.chunks(period).map(|queen| queen[place].value.into()).collect()
    };
    if period == 3 && !from_zero(&written(0), n)?.into_iter().eq(0..n as u32) {
        return None;
    }
    let form = if inner.joins_square { Form::Squares } else { Form::Pairs };
    let is_marked = is_named || gaps().any(|gap| gap.has_bracket);
    let (rows, columns) = (written(period - 2), written(period - 1));
    let (Some(rows), Some(columns)) = (from_zero(&rows, n), from_zero(&columns, n)) else {
        let coordinates = [rows, columns].concat();
        let found = Found::new(form, span(numbers), Placement::off_the_board(&coordinates, n));
        let has_fraction = coordinates.contains(&NO_COORDINATE.into());
        return (is_marked && !has_fraction).then(|| found.loose(are_far_off(&coordinates, n)));
    };
    let placement = Placement::of_queens(&rows.into_iter().zip(columns).collect::<Vec<_>>(), n);
    // Any table of small numbers could pass for queens that share rows and columns.
    let is_credible = is_marked || matches!(placement, Placement::Board(_));
    is_credible.then(|| Found::new(form, span(numbers), placement))
}
