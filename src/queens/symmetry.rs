//! The eight turns and reflections of a board.

use super::Square;

/// Where each of the eight symmetries takes a square. The identity is first.
pub fn images(Square { row, column }: Square, n: usize) -> [Square; 8] {
    let (far_row, far_column) = (n as u32 - 1 - row, n as u32 - 1 - column);
    [
        (row, column),
        (column, far_row),
        (far_row, far_column),
        (far_column, row),
        (row, far_column),
        (far_row, column),
        (column, row),
        (far_column, far_row),
    ]
    .map(|(row, column)| Square { row, column })
}

/// Whether a solution comes first, in lexicographic order, among its images that hold the `fixed` queens.
pub fn leads_its_class(solution: &[u32], fixed: &[Square]) -> bool {
    let n = solution.len();
    let mut image = vec![0; n];
    (1..8).all(|symmetry| {
        for (row, &column) in (0..).zip(solution) {
            let square = images(Square { row, column }, n)[symmetry];
            image[square.row as usize] = square.column;
        }
        solution <= &image[..] || fixed.iter().any(|square| image[square.row as usize] != square.column)
    })
}
