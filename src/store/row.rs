//! One run's results, and many of them packed in memory.

use std::fmt::Write;
use std::hash::{BuildHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::algorithms::{Outcome, Status};
use crate::experiment::metric::Quantity;
use crate::queens;

/// The largest n whose boards are stored.
pub const MAX_STORED_BOARD: usize = 64;

/// The cells of a `runs.csv` row that follow its setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row<'a> {
    pub repetition: u32,
    pub seed: u32,
    pub status: Status,
    pub conflicts: Option<u64>,
    pub nodes: Option<u64>,
    pub steps: Option<u64>,
    pub backtracks: Option<u64>,
    pub solutions: Option<u64>,
    pub nanoseconds: Option<u64>,
    pub board: &'a str,
    pub note: &'a str,
    pub trace: &'a str,
    /// The cells of the user's own columns, each ended by [`Row::OWN_END`].
    pub own: &'a str,
}

/// Holds the texts of a row that is made from an outcome.
#[derive(Default)]
pub struct RowText {
    board: String,
    trace: String,
}

impl<'a> Row<'a> {
    pub const OWN_END: char = '\u{1f}';

    pub fn new(repetition: u32, seed: u32, outcome: &'a Outcome, text: &'a mut RowText) -> Self {
        text.board.clear();
        if outcome.board.len() <= MAX_STORED_BOARD {
            queens::push_columns(&mut text.board, &outcome.board);
        }
        text.trace.clear();
        for (nodes, conflicts) in &outcome.trace {
            let _ = write!(text.trace, " {nodes}:{conflicts}");
        }
        let &Outcome { status, conflicts, nodes, steps, backtracks, solutions, duration, .. } = outcome;
        let nanoseconds = Some(duration.as_nanos() as u64);
        let (board, note, trace) = (text.board.as_str(), outcome.note.as_str(), text.trace.trim_start());
        Self {
            repetition,
            seed,
            status,
            conflicts,
            nodes,
            steps,
            backtracks,
            solutions,
            nanoseconds,
            board,
            note,
            trace,
            own: "",
        }
    }

    #[inline]
    pub fn get(&self, quantity: Quantity) -> Option<f64> {
        let count = match quantity {
            Quantity::Duration => return self.nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e3),
            Quantity::Nodes => self.nodes,
            Quantity::Conflicts => self.conflicts,
            Quantity::Steps => self.steps,
            Quantity::Backtracks => self.backtracks,
            Quantity::Solutions => self.solutions,
        };
        count.map(|count| count as f64)
    }

    /// The quantity, if this run belongs in its means.
    #[inline]
    pub fn counted(&self, quantity: Quantity) -> Option<f64> {
        self.get(quantity).filter(|_| quantity.includes_failures() || !self.status.is_failure())
    }

    /// Each new best, as nodes and conflicts.
    pub fn improvements(&self) -> impl Iterator<Item = (u64, u64)> + use<'a> {
        self.trace
            .split_whitespace()
            .filter_map(|pair| pair.split_once(':'))
            .filter_map(|(nodes, conflicts)| nodes.parse().ok().zip(conflicts.parse().ok()))
    }

    /// The cells that a replay gives again.
    pub fn repeatable(&self) -> (Status, [Option<u64>; 5], &'a str) {
        (self.status, [self.conflicts, self.nodes, self.steps, self.backtracks, self.solutions], self.board)
    }
}

/// Variable-length integers keep ten million rows in a few hundred megabytes.
fn pack(row: &Row, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(row, std::mem::take(bytes)).expect("a vector has room");
}

#[inline]
fn unpack(bytes: &[u8]) -> Row<'_> {
    postcard::from_bytes(bytes).expect("a packed row starts here")
}

/// Rows in the order that they were added.
#[derive(Default)]
pub struct Rows {
    bytes: Vec<u8>,
    /// Each row's repetition and offset.
    starts: Vec<(u32, usize)>,
}

impl Rows {
    pub fn push(&mut self, row: &Row) {
        self.starts.push((row.repetition, self.bytes.len()));
        pack(row, &mut self.bytes);
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.starts.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.starts.iter().map(|&(_, offset)| unpack(&self.bytes[offset..]))
    }
}

/// One setting's rows, by repetition.
#[derive(Default)]
pub struct Runs {
    bytes: Vec<u8>,
    /// One more than where each repetition's row starts, or zero.
    places: Vec<usize>,
    len: u64,
}

impl Runs {
    pub fn len(&self) -> u64 {
        self.len
    }

    /// The highest repetition that there is.
    pub fn last(&self) -> u32 {
        self.places.len() as u32
    }

    #[inline]
    pub fn get(&self, repetition: u32) -> Option<Row<'_>> {
        let offset = self.places.get(repetition as usize - 1)?.checked_sub(1)?;
        Some(unpack(&self.bytes[offset..]))
    }

    pub fn has(&self, repetition: u32) -> bool {
        self.places.get(repetition as usize - 1).is_some_and(|&place| place != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        (1..=self.last()).filter_map(|repetition| self.get(repetition))
    }

    /// Adds a row, in place of any with the same repetition.
    pub fn put(&mut self, row: &Row) {
        self.place(row.repetition, self.bytes.len());
        pack(row, &mut self.bytes);
    }

    pub fn put_all(&mut self, rows: &Rows) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&rows.bytes);
        rows.starts.iter().for_each(|&(repetition, offset)| self.place(repetition, start + offset));
    }

    fn place(&mut self, repetition: u32, offset: usize) {
        let index = repetition as usize - 1;
        if index >= self.places.len() {
            self.places.resize(index + 1, 0);
        }
        self.len += u64::from(self.places[index] == 0);
        self.places[index] = offset + 1;
    }
}

/// Changes with any repeatable cell. It need not be the same in another build: a mismatch only makes
/// `verify` replay more.
pub fn checksum<'a>(rows: impl Iterator<Item = Row<'a>>) -> String {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    rows.for_each(|row| (row.seed, row.repeatable()).hash(&mut hasher));
    format!("{:016x}", hasher.finish())
}
