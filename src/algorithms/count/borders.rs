//! Splits a count by where the queens of the top, bottom, left and right lines stand.

use crate::queens::{Square, symmetry};

/// Queens to complete, and how many solutions each completion stands for.
pub struct Task {
    pub queens: Vec<Square>,
    pub weight: u64,
}

/// The tasks whose weighted completions are all the solutions that hold the `fixed` queens.
pub fn tasks(n: usize, fixed: &[Square]) -> impl Iterator<Item = Task> + Send {
    let last = (n as u32).saturating_sub(1);
    let pairs = move || (0..n as u32).flat_map(move |a| (0..n as u32).map(move |b| (a, b)));
    let arrangements = pairs()
        .flat_map(move |(top, bottom)| {
            pairs().map(move |(left, right)| [(0, top), (last, bottom), (left, 0), (right, last)])
        })
        .map(|border| border.map(|(row, column)| Square { row, column }))
        .filter(move |border| {
            border.iter().all(|queen| !border.iter().chain(fixed).any(|other| queen.attacks(*other)))
        });
    let tasks = arrangements.filter_map(move |border| {
        let weight = if fixed.is_empty() { class_size(border, n)? } else { 1 };
        Some(Task { queens: [&border, fixed].concat(), weight })
    });
    tasks.chain((n == 0).then(|| Task { queens: Vec::new(), weight: 1 }))
}

/// The number of arrangements that are symmetric to this one, if it is the one to search.
fn class_size(border: [Square; 4], n: usize) -> Option<u64> {
    let images = border.map(|queen| symmetry::images(queen, n));
    let keys: [_; 8] =
        std::array::from_fn(|symmetry| preference(images.map(|of_queen| of_queen[symmetry]), n));
    let own_images = keys.iter().filter(|key| **key == keys[0]).count() as u64;
    keys.iter().all(|key| keys[0] <= *key).then(|| 8 / own_images)
}

/// Identifies an arrangement. The least has the queen nearest a corner in the last row, which leaves
/// the smallest tree to search from the top.
fn preference(border: [Square; 4], n: usize) -> [u32; 4] {
    let last = n as u32 - 1;
    let in_row = |row: u32| border.iter().find(|queen| queen.row == row).map_or(0, |queen| queen.column);
    let in_column =
        |column: u32| border.iter().find(|queen| queen.column == column).map_or(0, |queen| queen.row);
    [in_row(last), in_column(0), in_column(last), in_row(0)]
}
