//! A recording of a search, for the viewer.

use serde::Serialize;

/// The most boards that one frame shows of a level or a list.
const BOARDS_SHOWN: usize = 12;
const MAX_FRAMES: usize = 4000;
const MAX_BYTES: usize = 4_000_000;

#[derive(Serialize)]
pub struct Frame {
    /// Each row's column, or `None` for a row with no queen yet.
    board: Vec<Option<u32>>,
    event: &'static str,
    detail: Option<Detail>,
    nodes: u64,
    /// The frame's place among all that the search showed.
    index: u64,
    /// How often the run has started again.
    restarts: u64,
}

/// What is particular to one kind of search.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Detail {
    Boards {
        title: String,
        total: usize,
        boards: Vec<Vec<u32>>,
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
    },
    /// Each row's squares that are still open, as a hexadecimal bit mask.
    Domains {
        open: Vec<String>,
        backtracks: u64,
    },
}

impl Detail {
    pub fn boards<'a, C: Copy + Into<u32> + 'a>(
        title: String,
        boards: impl ExactSizeIterator<Item = &'a [C]>,
    ) -> Self {
        let total = boards.len();
        let boards = boards
            .take(BOARDS_SHOWN)
            .map(|board| board.iter().map(|&column| column.into()).collect())
            .collect();
        Self::Boards { title, total, boards }
    }
}

impl Frame {
    pub fn new(board: &[impl Copy + Into<u32>], event: &'static str) -> Self {
        Self::partial(board.iter().map(|&column| Some(column.into())).collect(), event)
    }

    pub fn partial(board: Vec<Option<u32>>, event: &'static str) -> Self {
        Self { board, event, detail: None, nodes: 0, index: 0, restarts: 0 }
    }

    pub fn with(self, detail: Detail) -> Self {
        Self { detail: Some(detail), ..self }
    }
}

/// Evenly spaced frames, as JSON. When it grows too large it drops every other one.
pub struct Film {
    pub frames: Vec<String>,
    /// One frame in this many is kept.
    pub stride: u64,
    pub shown: u64,
    bytes: usize,
    restarts: u64,
}

impl Default for Film {
    fn default() -> Self {
        Self { frames: Vec::new(), stride: 1, shown: 0, bytes: 0, restarts: 0 }
    }
}

impl Film {
    #[cold]
    pub(super) fn record(&mut self, nodes: u64, frame: impl FnOnce() -> Frame) {
        let index = self.shown;
        self.shown += 1;
        if index.is_multiple_of(self.stride) {
            self.keep(&Frame { nodes, index, restarts: self.restarts, ..frame() });
        }
    }

    pub(super) fn note_restart(&mut self) {
        self.restarts += 1;
    }

    fn keep(&mut self, frame: &Frame) {
        let json = serde_json::to_string(frame).expect("a frame is plain data");
        self.bytes += json.len();
        self.frames.push(json);
        if self.frames.len() > MAX_FRAMES || self.bytes > MAX_BYTES {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.bytes = self.frames.iter().map(String::len).sum();
            self.stride *= 2;
        }
    }
}
