//! Guessing: the baseline that any search should beat.

use super::start::{RANDOM_BOARD, Start};
use crate::queens::Lines;
use crate::search::{
    Algorithm, Conclusion, DefaultLimit, Ending, Frame, Parameter, RESTART_AFTER, RESTART_SCHEDULE, Run,
    Search, Series, choices,
};

choices! {
    enum Space { Permutations = "permutations", Rows = "rows" }
}

const SPACE: Parameter =
    Parameter::choice::<Space>("space", "Draw boards with one queen a column, or any column in each row");

pub static RANDOM_SAMPLING: Algorithm = Algorithm {
    name: "random_sampling",
    about: "Draw random boards until one is a solution",
    method: "This search learns nothing from one board to the next, so it serves as a baseline. When an \
             experiment has other algorithms too, its comparisons and figures show how they do against this \
             one.",
    max_n: 100_000,
    parameters: &[SPACE, RESTART_AFTER, RESTART_SCHEDULE],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some("a board drawn"),
    default_max_nodes: Some(DefaultLimit { formula: "1,000,000", nodes: |_| 1_000_000 }),
    is_baseline: true,
    build: &|setting| {
        let start =
            if setting.choice::<Space>(&SPACE) == Space::Rows { Start::Random } else { Start::Permutation };
        Box::new(RandomSampling { start, lines: Lines::default() })
    },
    ..Algorithm::BASE
};

struct RandomSampling {
    start: Start,
    lines: Lines,
}

impl Search for RandomSampling {
    fn search(&mut self, run: &mut Run) -> Ending {
        while run.best() > 0 {
            run.count(1)?;
            self.start.draw_onto(&mut self.lines, run);
            run.offer(self.lines.conflicts(), self.lines.board());
            run.record_conflicts(|| self.lines.conflicts());
            run.show(|| Frame::new(self.lines.board(), RANDOM_BOARD).fresh());
        }
        Ok(Conclusion::SOLVED)
    }
}
