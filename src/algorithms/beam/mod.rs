//! Beam search.

mod heap;
mod heap_order;
mod shortlist;

use foldhash::HashSet;

use self::heap_order::HeapOrder;
use self::shortlist::Shortlist;
use super::moves::{self, Candidate, HEURISTIC, Heuristic, Move, MoveScores, Packed, Scoring, for_size};
use super::start::{RANDOM_BOARD, Start};
use crate::queens::Lines;
use crate::search::{
    Algorithm, Conclusion, Counter, Detail, Ending, Frame, Halt, PATIENCE, Parameter, RESTART_AFTER,
    RESTART_SCHEDULE, Run, Search, Series, Setting, Thumbnail, choices,
};

choices! {
    enum Ties { First = "first", Random = "random", Heap = "heap" }
}
choices! {
    enum FirstLevel { Nearby = "nearby", Random = "random" }
}

const WIDTH: Parameter = Parameter::integer("width", 16, 1..=100_000, "Candidates taken at each level");
const TIES: Parameter = Parameter::choice::<Ties>(
    "ties",
    "Among equal scores take the earliest candidates, a uniform draw, or those that a binary heap pops first",
);
const START: Parameter = Parameter::choice::<FirstLevel>(
    "start",
    "Make the first level by single moves from one board, or of independent boards",
);
const REMEMBER_START: Parameter =
    Parameter::flag("remember_start", true, "Count the first level's boards as seen").optional();

pub static BEAM: Algorithm = Algorithm {
    name: "beam",
    about: "Beam search: keep the best few boards at each level",
    method: "The search draws a random board, and then makes a first level of `width` boards as `start` \
             says. To make the next level, it tries every move on every board of the current one, and takes \
             the `width` candidates with the lowest scores. It then drops those that it has seen before, \
             and does not refill their places. It fails if a level is empty. After the first level, all the \
             candidates of a level are counted as nodes, even if an early one is a solution. The search holds \
             the current level, and all the boards that it has seen.\n\n\
             The `heuristic` says how a candidate is scored. `local` always gives twice the score of \
             `global`, so those two give the same runs. `moved` counts only the attacks on the queen that \
             was moved. A random board has no such queen, so it is scored by its conflicts.\n\n\
             With `ties = \"heap\"`, each level and its candidates are binary min-heaps ordered by score \
             alone, like a `priority_queue` in GNU C++. A push sifts up past strictly larger scores. A pop \
             moves the hole down to a leaf along the smaller child (the right one on a tie), puts the last \
             element there, and sifts it up. Boards are expanded in the order in which they pop, and their \
             candidates are pushed row by row and column by column. The first `width` to pop are taken, \
             and the unseen ones are pushed onto the next level. The heap has a place for every candidate, \
             so a level of more than about 33 million ends the run at the memory limit.",
    max_n: moves::MAX_N,
    parameters: &[WIDTH, HEURISTIC, TIES, START, REMEMBER_START, RESTART_AFTER, RESTART_SCHEDULE, PATIENCE],
    counters: &[Counter::HELD],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some(
        "a candidate, of which each board of a level has n², counting the n that leave a queen where she is",
    ),
    step: Some("a level, including the first"),
    build: &|setting| for_size!(Beam, setting),
    ..Algorithm::BASE
};

struct Beam<B: Packed> {
    width: usize,
    heuristic: Heuristic,
    scoring: Scoring,
    start: FirstLevel,
    remembers_start: bool,
    scores: MoveScores<B>,
    shortlist: Shortlist,
    /// Only for `ties = "heap"`. The shortlist then only finds the worst score that is taken.
    heap_order: Option<HeapOrder>,
    lines: Lines,
    seen: HashSet<B>,
    /// Boards with their scores, the best first.
    level: Vec<(B, u32)>,
    parents: Vec<(B, u32)>,
    /// For the viewer alone: the level's candidates, each with its score and whether it was seen before.
    candidates: Vec<(B, u32, bool)>,
}

impl<B: Packed> Search for Beam<B> {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.make_first_level(run)?;
        while run.best() > 0 {
            self.show_level(run);
            if self.level.is_empty() {
                return Ok(Conclusion::failed(
                    "The level was empty, because all its candidates had been seen before.",
                ));
            }
            let n = run.n;
            run.record_conflicts(|| self.level[0].0.conflicts(n));
            run.check_patience()?;
            self.expand_level(run)?;
            self.keep_the_unseen_best(run)?;
        }
        run.record_conflicts(|| 0);
        Ok(Conclusion::SOLVED)
    }
}

impl<B: Packed> Beam<B> {
    fn new(setting: &Setting) -> Self {
        let width = setting.integer(&WIDTH) as usize;
        let ties: Ties = setting.choice(&TIES);
        Self {
            width,
            heuristic: setting.choice(&HEURISTIC),
            scoring: setting.choice::<Heuristic>(&HEURISTIC).scoring(),
            start: setting.choice(&START),
            remembers_start: setting.flag(&REMEMBER_START),
            scores: MoveScores::new(setting.n),
            shortlist: Shortlist::new(width, ties != Ties::First),
            heap_order: (ties == Ties::Heap).then(|| HeapOrder::new(setting.n)),
            lines: Lines::default(),
            seen: HashSet::default(),
            level: Vec::new(),
            parents: Vec::new(),
            candidates: Vec::new(),
        }
    }

    fn show_level(&self, run: &mut Run) {
        let (n, depth) = (run.n, run.steps);
        run.show(|| {
            let (kept, dropped) = (self.level.len(), self.candidates.len() - self.level.len());
            let title = format!("Level {depth} ({kept} kept, {dropped} dropped as seen before)");
            let thumbnails = self.candidates.iter().map(|(board, score, was_seen)| {
                Thumbnail::candidate(board.rows(n), self.heuristic.own_score(*score), *was_seen)
            });
            let frame = match self.level.first() {
                Some((best, _)) => Frame::new(best.rows(n), "The level's board with the best score"),
                None => Frame::new(
                    self.candidates[0].0.rows(n),
                    "This candidate and all the others were seen before, so the level is empty",
                ),
            };
            frame.fresh().with(Detail::boards(title, thumbnails))
        });
    }

    fn make_first_level(&mut self, run: &mut Run) -> Result<(), Halt> {
        let n = run.n;
        Start::Random.draw_onto(&mut self.lines, run);
        run.offer(self.lines.conflicts(), self.lines.board());
        run.show(|| Frame::new(self.lines.board(), RANDOM_BOARD));
        let origin = B::pack(self.lines.board());
        self.level.clear();
        run.note_held(1);
        while run.best() > 0 && self.level.len() < self.width {
            run.steps = 1;
            run.count(1)?;
            let (board, conflicts, score) = if self.start == FirstLevel::Nearby {
                let (row, column) = (run.rng.below(n), run.rng.below(n));
                let conflicts = self.lines.conflicts_after(row, column as u32);
                let threats = self.lines.threats(row, column as u32).into();
                (
                    origin.after(Move::new(row, column)),
                    conflicts,
                    if self.scoring == Scoring::Threats { threats } else { conflicts },
                )
            } else {
                Start::Random.draw_onto(&mut self.lines, run);
                (B::pack(self.lines.board()), self.lines.conflicts(), self.lines.conflicts())
            };
            run.offer(conflicts, board.rows(n));
            self.level.push((board, score as u32));
            run.note_held(self.level.len());
        }
        if self.heap_order.is_some() {
            self.pass_level_through_heap();
        } else {
            self.level.sort_by_key(|&(_, score)| score);
        }
        if run.film.is_some() {
            self.candidates =
                self.level.iter().map(|(board, score)| (board.clone(), *score, false)).collect();
        }
        self.seen.clear();
        if self.remembers_start {
            self.seen.extend(self.level.iter().map(|(board, _)| board.clone()));
        }
        Ok(())
    }

    fn pass_level_through_heap(&mut self) {
        let Some(heap_order) = &mut self.heap_order else { return };
        self.parents.clear();
        heap_order.sort(&self.level, &mut self.parents);
        std::mem::swap(&mut self.parents, &mut self.level);
    }

    fn expand_level(&mut self, run: &mut Run) -> Result<(), Halt> {
        run.steps += 1;
        // Each board's n moves that change nothing keep its conflicts, so the first few boards bound the cut.
        let ceiling = match self.level.get((self.width - 1) / run.n) {
            Some((_, conflicts)) if self.scoring == Scoring::Conflicts => conflicts + 1,
            _ => u32::MAX,
        };
        self.shortlist.start(ceiling);
        if let Some(heap_order) = &mut self.heap_order {
            heap_order.start();
        }
        let (mut fewest, mut best) = (run.best(), None);
        for (parent, (board, _)) in (0..).zip(&self.level) {
            run.count((run.n * run.n) as u64)?;
            self.scores.fill(board, Scoring::Conflicts);
            if let Some((step, conflicts)) = self.scores.best_under(fewest) {
                (fewest, best) = (conflicts.into(), Some(board.after(step)));
            }
            if self.scoring != Scoring::Conflicts {
                self.scores.fill(board, self.scoring);
            }
            let held = if let Some(heap_order) = &mut self.heap_order {
                self.scores.scan(self.shortlist.limit(), |step, score| {
                    heap_order.add(score, Candidate { parent, step });
                    self.shortlist.add(score, Candidate { parent, step })
                });
                (parent as usize + 1) * run.n * run.n
            } else {
                self.scores.scan(self.shortlist.limit(), |step, score| {
                    self.shortlist.add(score, Candidate { parent, step })
                });
                self.shortlist.len()
            };
            run.hold(self.seen.len(), held)?;
        }
        if let Some(board) = best {
            run.offer(fewest, board.rows(run.n));
        }
        Ok(())
    }

    fn keep_the_unseen_best(&mut self, run: &mut Run) -> Result<(), Halt> {
        if run.best() == 0 {
            return Ok(());
        }
        std::mem::swap(&mut self.parents, &mut self.level);
        self.level.clear();
        self.candidates.clear();
        if let Some(heap_order) = &mut self.heap_order {
            heap_order.push_all(self.parents.len(), self.shortlist.cut(), run)?;
        }
        let keep_if_unseen = |(Candidate { parent, step }, score)| {
            let board = self.parents[parent as usize].0.after(step);
            let is_new = self.seen.insert(board.clone());
            if run.film.is_some() {
                self.candidates.push((board.clone(), score, !is_new));
            }
            if is_new {
                self.level.push((board, score));
            }
        };
        if let Some(heap_order) = &mut self.heap_order {
            heap_order.take(self.width, self.parents.len()).for_each(keep_if_unseen);
            self.pass_level_through_heap();
        } else {
            self.shortlist.take(&mut run.rng).for_each(keep_if_unseen);
        }
        run.note_held(self.seen.len());
        run.poll()
    }
}
