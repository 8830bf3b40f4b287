//! A recording of a search, for the viewer.

use serde::Serialize;

use crate::support::order::Arrange;

/// The most boards that one frame shows of a level or a list.
const BOARDS_SHOWN: usize = 48;
const MAX_FRAMES: usize = 4000;
const MAX_BYTES: usize = 4_000_000;

#[derive(Serialize)]
pub struct Frame {
    /// Each row's column, or `None` for a row with no queen yet.
    board: Vec<Option<u32>>,
    /// What led to the board, as a caption.
    event: &'static str,
    /// A whole sentence that explains the event.
    remark: Option<&'static str>,
    detail: Option<Detail>,
    nodes: u64,
    /// The frame's place among all that the search showed.
    index: u64,
    /// How often the run has started again.
    restarts: u64,
    /// How many solutions a complete search has found, this frame's included.
    solutions: u64,
    is_solution: bool,
    /// See [`Self::fresh`].
    is_fresh: bool,
}

/// One board of a level or a list.
#[derive(Serialize)]
pub struct Thumbnail {
    board: Vec<u32>,
    /// What the search ranks it by, if anything.
    score: Option<u32>,
    was_seen_before: bool,
}

impl Thumbnail {
    pub fn new(board: &[impl Copy + Into<u32>]) -> Self {
        Self {
            board: board.iter().map(|&column| column.into()).collect(),
            score: None,
            was_seen_before: false,
        }
    }

    pub fn candidate(board: &[impl Copy + Into<u32>], score: u32, was_seen_before: bool) -> Self {
        Self { score: Some(score), was_seen_before, ..Self::new(board) }
    }
}

/// The boards through which a child of the genetic algorithm has gone. A stage that it skipped has none.
#[derive(Clone, Default, Serialize)]
pub struct Birth {
    pub parents: [Vec<u32>; 2],
    /// The rows between the cuts, which come from the first parent.
    pub span: Option<[usize; 2]>,
    pub crossed: Option<Vec<u32>>,
    pub mutated: Option<Vec<u32>>,
    pub repaired: Option<Vec<u32>>,
    /// After any local search.
    pub child: Vec<u32>,
}

/// What is particular to one kind of search.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Detail {
    Boards {
        title: String,
        total: usize,
        boards: Vec<Thumbnail>,
    },
    Temperature {
        temperature: f64,
    },
    /// The squares, as row and column, to which no queen may go back.
    Forbidden {
        squares: Vec<[u32; 2]>,
    },
    Fitness {
        generation: u64,
        best: u64,
        mean: f64,
        worst: u64,
        /// Only where the board is a child of this generation.
        birth: Option<Birth>,
    },
    /// Each row's squares that are still open, and those that it has tried, as hexadecimal bit masks.
    Domains {
        open: Vec<String>,
        tried: Vec<String>,
        backtracks: u64,
        /// The row of the queen to which a dead end makes the search jump back.
        blamed: Option<usize>,
    },
}

impl Detail {
    pub fn boards(title: String, boards: impl ExactSizeIterator<Item = Thumbnail>) -> Self {
        Self::Boards { title, total: boards.len(), boards: boards.take(BOARDS_SHOWN).collect() }
    }
}

impl Frame {
    pub fn new(board: &[impl Copy + Into<u32>], event: &'static str) -> Self {
        Self::partial(board.iter().map(|&column| Some(column.into())).collect(), event)
    }

    pub fn partial(board: Vec<Option<u32>>, event: &'static str) -> Self {
        Self {
            board,
            event,
            remark: None,
            detail: None,
            nodes: 0,
            index: 0,
            restarts: 0,
            solutions: 0,
            is_solution: false,
            is_fresh: false,
        }
    }

    /// No move led to its board. The viewer knows that already of the first frame after a restart.
    pub fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    pub fn remarking(self, remark: Option<&'static str>) -> Self {
        Self { remark, ..self }
    }

    pub fn with(self, detail: Detail) -> Self {
        Self { detail: Some(detail), ..self }
    }
}

/// Evenly spaced frames, as JSON, each with its index. When it grows too large it drops every other one.
struct Reel {
    frames: Vec<(u64, String)>,
    /// One frame in this many is kept.
    stride: u64,
    offered: u64,
    bytes: usize,
}

impl Reel {
    const EMPTY: Self = Self { frames: Vec::new(), stride: 1, offered: 0, bytes: 0 };

    /// Counts one more frame, and tells whether it is to be kept.
    fn wants_next(&mut self) -> bool {
        self.offered += 1;
        (self.offered - 1).is_multiple_of(self.stride)
    }

    fn keep(&mut self, index: u64, json: String) {
        self.bytes += json.len();
        self.frames.push((index, json));
        if self.frames.len() > MAX_FRAMES || self.bytes > MAX_BYTES {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.bytes = self.frames.iter().map(|(_, json)| json.len()).sum();
            self.stride *= 2;
        }
    }
}

/// The frames of a run. Solutions are thinned apart from the other states, so that they survive.
pub struct Film {
    states: Reel,
    solutions: Reel,
    /// The index of the run's last frame, which is always kept. A film that does not know it only counts frames.
    last_index: Option<u64>,
    last: Option<String>,
    restarts: u64,
}

impl Film {
    /// A frame is built only if it will be kept, so a first run must find out which one is the last.
    pub fn counting() -> Self {
        Self { states: Reel::EMPTY, solutions: Reel::EMPTY, last_index: None, last: None, restarts: 0 }
    }

    /// A film for the run that `counted` has watched.
    pub fn after(counted: &Self) -> Self {
        Self { last_index: counted.shown().checked_sub(1), ..Self::counting() }
    }

    /// How many frames the search has shown, kept or not.
    pub fn shown(&self) -> u64 {
        self.states.offered + self.solutions.offered
    }

    /// The kept frames, as JSON, in order.
    pub fn frames(&self) -> Vec<&str> {
        let mut frames: Vec<&(u64, String)> =
            self.states.frames.iter().chain(&self.solutions.frames).collect();
        frames.arrange_by_key(|(index, _)| index);
        frames.into_iter().map(|(_, json)| json).chain(&self.last).map(String::as_str).collect()
    }

    /// This is compiled again for each place that shows a frame, so it leaves the work to other functions.
    #[cold]
    pub(super) fn record(&mut self, nodes: u64, is_solution: bool, frame: impl FnOnce() -> Frame) {
        if self.wants_next(is_solution) {
            self.keep(frame(), nodes, is_solution);
        }
    }

    pub(super) fn note_restart(&mut self) {
        self.restarts += 1;
    }

    /// Counts one more frame, and tells whether it is to be kept.
    #[inline(never)]
    fn wants_next(&mut self, is_solution: bool) -> bool {
        let index = self.shown();
        let is_due = if is_solution { self.solutions.wants_next() } else { self.states.wants_next() };
        self.last_index.is_some_and(|last| is_due || index == last)
    }

    /// Keeps the frame that was counted last.
    fn keep(&mut self, frame: Frame, nodes: u64, is_solution: bool) {
        let index = self.shown() - 1;
        let solutions = self.solutions.offered;
        let frame = Frame { nodes, index, restarts: self.restarts, solutions, is_solution, ..frame };
        let json = serde_json::to_string(&frame).expect("a frame is plain data");
        if Some(index) == self.last_index {
            self.last = Some(json);
        } else if is_solution {
            self.solutions.keep(index, json);
        } else {
            self.states.keep(index, json);
        }
    }
}
