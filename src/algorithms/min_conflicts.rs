//! The min-conflicts heuristic.

use super::start::{START, Start};
use crate::queens::Lines;
use crate::search::{Algorithm, Conclusion, DefaultLimit, Ending, Frame, Run, Search, Series};

pub static MIN_CONFLICTS: Algorithm = Algorithm {
    name: "min_conflicts",
    about: "Move a random attacked queen to its least attacked column",
    method: "Ties are drawn uniformly, and the queen's own column is among them. It never restarts, so on a \
             small board it can stay stuck until `max_nodes`. After Minton, Johnston, Philips and Laird.",
    max_n: 100_000,
    parameters: &[START],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some("a column scored: n a step"),
    step: Some("a queen chosen"),
    default_max_nodes: Some(DefaultLimit { formula: "n (10,000 + 10 n)", nodes: |n| n * (10_000 + 10 * n) }),
    build: &|setting| {
        Box::new(MinConflicts { start: setting.choice(&START), lines: Lines::default(), tied: Vec::new() })
    },
    ..Algorithm::BASE
};

struct MinConflicts {
    start: Start,
    lines: Lines,
    tied: Vec<u32>,
}

impl Search for MinConflicts {
    fn search(&mut self, run: &mut Run) -> Ending {
        let (n, lines) = (run.n, &mut self.lines);
        lines.reset(n, |board| self.start.draw(&mut run.rng, board));
        run.offer(lines.conflicts(), lines.board());
        run.record_conflicts(|| lines.conflicts());
        run.show(|| Frame::new(lines.board(), "A random board"));
        while lines.conflicts() > 0 {
            run.count(n as u64)?;
            run.steps += 1;
            let row = loop {
                let row = run.rng.below(n);
                if lines.threats(row, lines.board()[row]) > 0 {
                    break row;
                }
            };
            let mut fewest = u32::MAX;
            for column in 0..n as u32 {
                let threats = lines.threats(row, column);
                if threats < fewest {
                    fewest = threats;
                    self.tied.clear();
                }
                if threats == fewest {
                    self.tied.push(column);
                }
            }
            lines.make_move(row, self.tied[run.rng.below(self.tied.len())]);
            run.offer(lines.conflicts(), lines.board());
            run.record_conflicts(|| lines.conflicts());
            run.show(|| Frame::new(lines.board(), "Put an attacked queen in its least attacked column"));
        }
        Ok(Conclusion::SOLVED)
    }
}
