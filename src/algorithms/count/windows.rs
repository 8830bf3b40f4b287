//! Splits a task until the columns that are still free lie close enough together for a narrow bit mask.

use std::ops::Range;

use crate::queens::Square;
use crate::search::Halt;

/// Some queens, and the range of columns outside which every column has one of them.
pub struct Window {
    n: u32,
    queens: Vec<Square>,
    columns: Range<u32>,
}

impl Window {
    /// The queens must include those of the first and the last column.
    pub fn inside_border(n: usize, queens: &[Square]) -> Self {
        let n = n as u32;
        Self { n, queens: queens.to_vec(), columns: 1..n.saturating_sub(1) }
    }

    /// Visits each way to fill the outer columns so that at most `width` are left.
    pub fn narrow(
        &mut self,
        width: usize,
        visit: &mut dyn FnMut(&Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let wide = self.columns.clone();
        if wide.len() <= width {
            return visit(self);
        }
        // The side with fewer choices repeats less work.
        let on_the_left = self.choices(wide.start);
        let on_the_right = self.choices(wide.end - 1);
        let choices = if on_the_left.len() <= on_the_right.len() {
            self.columns.start += 1;
            on_the_left
        } else {
            self.columns.end -= 1;
            on_the_right
        };
        for queen in choices {
            self.queens.push(queen);
            self.narrow(width, visit)?;
            self.queens.pop();
        }
        self.columns = wide;
        Ok(())
    }

    /// The unattacked squares of a column. If it has a queen already, hers is the only one.
    fn choices(&self, column: u32) -> Vec<Square> {
        let squares = (0..self.n).map(|row| Square { row, column });
        squares.filter(|&square| !self.queens.iter().any(|queen| queen.attacks(square))).collect()
    }

    /// Each row without a queen, with its unattacked squares. Bit 0 stands for the window's first column.
    pub fn free_rows(&self) -> Vec<(u32, u32)> {
        let all = u32::MAX.unbounded_shr(32 - self.n);
        let allowed = |row: u32| {
            self.queens.iter().fold(all, |allowed, queen| {
                let bit = 1 << queen.column;
                let distance = queen.row.abs_diff(row);
                allowed & !(bit | bit << distance | bit >> distance)
            })
        };
        let rows = (0..self.n).filter(|&row| self.queens.iter().all(|queen| queen.row != row));
        rows.map(|row| (row, allowed(row) >> self.columns.start)).collect()
    }
}
