//! A roulette wheel, on which each board has a stretch as long as its weight.

/// The most marks that fall within one board's stretch.
const MARKS_A_BOARD: usize = 8;

#[derive(Default)]
pub struct Wheel {
    /// The running total of the boards' weights.
    reaches: Vec<u64>,
    /// The board at each of some evenly spaced points of the wheel. It is empty if few points are looked up.
    marks: Vec<u32>,
    /// The marks lie 2 to the power of this apart.
    spacing: u32,
}

impl Wheel {
    /// Lays out the boards in order. No weight is above `heaviest`, and about `lookups` points will be looked up.
    #[inline(always)]
    pub fn lay_out(&mut self, weights: impl Iterator<Item = u64>, heaviest: u64, lookups: usize) {
        let mut total = 0;
        self.reaches.clear();
        self.reaches.extend(weights.map(move |weight| {
            total += weight;
            total
        }));
        self.marks.clear();
        if 4 * lookups >= self.reaches.len() {
            self.set_marks(heaviest);
        }
    }

    fn set_marks(&mut self, heaviest: u64) {
        let gap = heaviest.div_ceil(MARKS_A_BOARD as u64).next_power_of_two();
        let spacing = gap.ilog2();
        let marks_before = |point: u64| ((point + gap - 1) >> spacing) as usize;
        self.spacing = spacing;
        self.marks.resize(marks_before(self.total()) + MARKS_A_BOARD, 0);
        let marks = self.marks.as_mut_slice();
        let mut first_mark = 0;
        for (board, &reach) in self.reaches.iter().enumerate() {
            // Each board writes as many marks as any could need, and the next ones overwrite the excess.
            marks[first_mark..][..MARKS_A_BOARD].fill(board as u32);
            first_mark = marks_before(reach);
        }
    }

    #[inline(always)]
    pub fn total(&self) -> u64 {
        self.reaches[self.reaches.len() - 1]
    }

    /// The place of the board whose stretch holds this point.
    #[inline(always)]
    pub fn board_at(&self, point: u64) -> usize {
        let Some(&marked) = self.marks.get((point >> self.spacing) as usize) else {
            return self.reaches.partition_point(|&reach| reach <= point);
        };
        // One step past the mark is common, so it is taken without a branch.
        let mut board = marked as usize;
        board += usize::from(self.reaches[board] <= point);
        while self.reaches[board] <= point {
            board += 1;
        }
        board
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Wheel;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_point_belongs_to_the_board_whose_stretch_holds_it(
            mut weights in prop::collection::vec(prop_oneof![0..3u64, 0..300u64], 0..40),
            lookups in 0..20usize,
        ) {
            weights.push(1);
            let mut wheel = Wheel::default();
            wheel.lay_out(weights.iter().copied(), *weights.iter().max().unwrap(), lookups);
            let found: Vec<_> = (0..wheel.total()).map(|point| wheel.board_at(point)).collect();
            let expected: Vec<_> = weights.iter().enumerate().flat_map(|(board, &weight)| vec![board; weight as usize]).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
