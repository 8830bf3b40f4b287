//! MIMIC, which draws each generation from a model of the best boards of the last.

use super::start::Start;
use crate::queens::{Lines, pairs};
use crate::search::{
    Algorithm, Conclusion, Detail, Ending, Frame, Halt, PATIENCE, Parameter, RESTART_AFTER, RESTART_SCHEDULE,
    Rng, Run, Search, Series, Setting,
};

const POPULATION: Parameter = Parameter::integer("population", 200, 2..=50_000, "Boards in a generation");
const KEEP: Parameter =
    Parameter::probability("keep", 0.2, "The share of the boards that the model is made from");
const GENERATIONS: Parameter =
    Parameter::integer("generations", 100, 0..=1_000_000_000, "Generations drawn after the first population");

pub static MIMIC: Algorithm = Algorithm {
    name: "mimic",
    about: "MIMIC: learn which rows depend on each other, and draw boards from that model",
    method: "The search starts with random boards. It keeps the best share of them, and all that tie with the \
             worst of those. It joins the rows into the tree that has the most mutual information among the \
             kept boards, with the first row at its root. Each board of the next generation is drawn down \
             that tree: a row's column is that of a random kept board which agrees with it in the row's \
             parent. The search stops at the very board that is a solution.\n\n\
             The method is that of De Bonet, Isbell and Viola, with a tree in the place of their chain, as in \
             the package mlrose. A column that no kept board has in a row never comes back, so a run soon \
             settles, and `patience` ends it.",
    max_n: 1000,
    parameters: &[POPULATION, KEEP, GENERATIONS, PATIENCE, RESTART_AFTER, RESTART_SCHEDULE],
    series: &[Series::POPULATION_BEST, Series::POPULATION_MEAN],
    node: Some("a board drawn"),
    step: Some("a generation after the first population"),
    build: &|setting| Box::new(Mimic::new(setting)),
    ..Algorithm::BASE
};

struct Mimic {
    size: usize,
    keep: f64,
    generations: u64,
    /// The generation's boards one after the other, and their conflicts.
    boards: Vec<u16>,
    conflicts: Vec<u64>,
    lines: Lines,
    model: Model,
}

impl Search for Mimic {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.draw_generation(run)?;
        while run.best() > 0 && run.steps < self.generations {
            run.check_patience()?;
            run.steps += 1;
            let mut sorted = self.conflicts.clone();
            let (_, &mut worst_kept, _) =
                sorted.select_nth_unstable((self.keep * (self.size - 1) as f64) as usize);
            let members = self.boards.chunks(run.n).zip(&self.conflicts);
            let kept = members.filter(|(_, conflicts)| **conflicts <= worst_kept).map(|(board, _)| board);
            self.model.learn(kept, run)?;
            self.draw_generation(run)?;
        }
        Ok(if run.best() == 0 {
            Conclusion::SOLVED
        } else {
            Conclusion::failed("The generations were used up.")
        })
    }
}

impl Mimic {
    fn new(setting: &Setting) -> Self {
        let size = setting.integer(&POPULATION) as usize;
        Self {
            size,
            keep: setting.real(&KEEP),
            generations: setting.integer(&GENERATIONS),
            boards: Vec::new(),
            conflicts: Vec::new(),
            lines: Lines::default(),
            model: Model::new(setting.n, size),
        }
    }

    fn draw_generation(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.boards.clear();
        self.conflicts.clear();
        while self.conflicts.len() < self.size && run.best() > 0 {
            run.count(1)?;
            self.lines.reset(run.n, |board| match run.steps {
                0 => Start::Random.draw(&mut run.rng, board),
                _ => self.model.draw(&mut run.rng, board),
            });
            run.offer(self.lines.conflicts(), self.lines.board());
            self.boards.extend(self.lines.board().iter().map(|&column| column as u16));
            self.conflicts.push(self.lines.conflicts());
        }
        self.show(run);
        Ok(())
    }

    fn show(&self, run: &mut Run) {
        let (n, generation) = (run.n, run.steps);
        let fewest = || self.conflicts.iter().copied().min().unwrap_or(0);
        let mean = || self.conflicts.iter().sum::<u64>() as f64 / self.conflicts.len() as f64;
        run.record(Series::POPULATION_BEST.name, || fewest() as f64);
        // A generation that a solution cuts short would have too low a mean.
        if self.conflicts.len() == self.size {
            run.record(Series::POPULATION_MEAN.name, mean);
        }
        run.show(|| {
            let (fewest, most) = (fewest(), self.conflicts.iter().copied().max().unwrap_or(0));
            let fittest = self.conflicts.iter().position(|&conflicts| conflicts == fewest).unwrap_or(0);
            let event = match generation {
                0 => "The fittest of the random boards",
                _ => "The fittest board that was drawn from the model of the last generation's best",
            };
            let [best, worst] = [fewest, most].map(|conflicts| pairs(n) - conflicts);
            let detail =
                Detail::Fitness { generation, best, mean: pairs(n) as f64 - mean(), worst, birth: None };
            Frame::new(&self.boards[fittest * n..][..n], event).fresh().with(detail)
        });
    }
}

/// The kept boards, and the tree over their rows.
struct Model {
    rows: Vec<Row>,
    /// Each row but the first with its parent, which comes before it.
    tree: Vec<(usize, usize)>,
    /// How much c ln c grows from each count c to the next. Whole numbers make ties the same on every machine.
    growth: Vec<i64>,
    counts: Vec<u16>,
}

#[derive(Clone, Default)]
struct Row {
    /// The column that each kept board has here.
    columns: Vec<u16>,
    /// The kept boards in the order of those columns, and where each column's begin among them.
    boards: Vec<u16>,
    starts: Vec<usize>,
    /// The sum of c ln c over the columns' counts.
    concentration: i64,
}

impl Row {
    fn boards_with(&self, column: usize) -> &[u16] {
        &self.boards[self.starts[column]..self.starts[column + 1]]
    }
}

impl Model {
    fn new(n: usize, size: usize) -> Self {
        const UNIT: f64 = (1 << 24) as f64;
        let c_ln_c = |count: usize| (UNIT * count as f64 * libm::log(count.max(1) as f64)).round() as i64;
        let growth = (0..size).map(|count| c_ln_c(count + 1) - c_ln_c(count)).collect();
        Self { rows: vec![Row::default(); n], tree: Vec::new(), growth, counts: vec![0; n] }
    }

    fn learn<'b>(
        &mut self,
        kept: impl Iterator<Item = &'b [u16]> + Clone,
        run: &mut Run,
    ) -> Result<(), Halt> {
        let n = self.rows.len();
        for (place, row) in self.rows.iter_mut().enumerate() {
            run.poll()?;
            let Row { columns, boards, starts, concentration } = row;
            columns.clear();
            columns.extend(kept.clone().map(|board| board[place]));
            boards.clear();
            boards.extend(0..columns.len() as u16);
            boards.sort_by_key(|&board| columns[usize::from(board)]);
            starts.clear();
            starts.extend(
                (0..=n as u16)
                    .map(|column| boards.partition_point(|&board| columns[usize::from(board)] < column)),
            );
            *concentration = starts.windows(2).flat_map(|two| &self.growth[..two[1] - two[0]]).sum();
        }
        self.grow_tree(run)
    }

    /// Prim's method. Ties go to the earlier row, and to the parent that joined first.
    fn grow_tree(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.tree.clear();
        // Each row outside the tree, with its best parent so far and the information between the two.
        let mut outside: Vec<(usize, usize, i64)> =
            (1..self.rows.len()).map(|row| (row, 0, i64::MIN)).collect();
        let mut newest = 0;
        while !outside.is_empty() {
            run.poll()?;
            for (row, parent, most) in &mut outside {
                let information = self.information(newest, *row);
                if information > *most {
                    (*parent, *most) = (newest, information);
                }
            }
            let best = (0..outside.len()).rev().max_by_key(|&place| outside[place].2).unwrap_or(0);
            let (row, parent, _) = outside.remove(best);
            self.tree.push((row, parent));
            newest = row;
        }
        Ok(())
    }

    /// The mutual information of two rows, but for a factor and a constant that all pairs share.
    fn information(&mut self, first: usize, second: usize) -> i64 {
        let (first, second) = (&self.rows[first], &self.rows[second]);
        let mut joint = 0;
        let column_in = |row: &Row, board: &u16| usize::from(row.columns[usize::from(*board)]);
        for agreeing in first.boards.chunk_by(|a, b| column_in(first, a) == column_in(first, b)) {
            for board in agreeing {
                let count = &mut self.counts[column_in(second, board)];
                joint += self.growth[usize::from(*count)];
                *count += 1;
            }
            agreeing.iter().for_each(|board| self.counts[column_in(second, board)] = 0);
        }
        joint - first.concentration - second.concentration
    }

    fn draw(&self, rng: &mut Rng, board: &mut [u32]) {
        let root = &self.rows[0].columns;
        board[0] = root[rng.below(root.len())].into();
        for &(row, parent) in &self.tree {
            let agreeing = self.rows[parent].boards_with(board[parent] as usize);
            let donor = agreeing[rng.below(agreeing.len())];
            board[row] = self.rows[row].columns[usize::from(donor)].into();
        }
    }
}
