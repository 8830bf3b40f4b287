//! The independent checker. It shares no code with any search.

/// The pairs of queens that share a line, or `None` if a queen is off the board.
pub fn conflicts(board: &[u32]) -> Option<u64> {
    let n = board.len();
    if board.iter().any(|&column| column as usize >= n) {
        return None;
    }
    let in_column = sharing_pairs(board, |_, column| column);
    let rising = sharing_pairs(board, |row, column| row + column);
    let falling = sharing_pairs(board, |row, column| n + row - column);
    Some(in_column + rising + falling)
}

fn sharing_pairs(board: &[u32], line_of: impl Fn(usize, usize) -> usize) -> u64 {
    let lines = || board.iter().enumerate().map(|(row, &column)| line_of(row, column as usize));
    let count = |queens_on: &mut [u32]| -> u64 {
        lines()
            .map(|line| {
                queens_on[line] += 1;
                u64::from(queens_on[line] - 1)
            })
            .sum()
    };
    if board.len() <= 32 {
        return count(&mut [0; 64]);
    }
    // One bit a line confirms a huge solution in a fraction of the memory.
    let mut taken = vec![0u64; board.len() / 32 + 1];
    let mut shared = 0;
    for line in lines() {
        shared |= taken[line / 64] & 1 << (line % 64);
        taken[line / 64] |= 1 << (line % 64);
    }
    if shared == 0 { 0 } else { count(&mut vec![0; 2 * board.len()]) }
}

#[cfg(test)]
mod tests {
    use super::conflicts;

    #[test]
    fn pairs_count_whether_or_not_a_queen_stands_between() {
        assert_eq!(conflicts(&[]), Some(0));
        assert_eq!(conflicts(&[1, 3, 0, 2]), Some(0));
        assert_eq!(conflicts(&[0, 1, 2, 3]), Some(6));
        assert_eq!(conflicts(&[3, 2, 1, 1]), Some(4));
        assert_eq!(conflicts(&[7; 100]), Some(4950));
        assert_eq!(conflicts(&(0..100).rev().collect::<Vec<_>>()), Some(4950));
        assert_eq!(conflicts(&[1, 3, 0, 4]), None);
    }
}
