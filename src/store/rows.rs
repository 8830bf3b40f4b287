//! Many rows in little memory: ten million take a few hundred megabytes.
//!
//! A row is its numbers, six bits to an ASCII character, and then its texts. As all of that is one
//! `String`, reading a row back copies nothing and has no UTF-8 to check.

use super::Row;
use crate::search::Status;

/// Marks a character that more of the same number follow.
const MORE: u8 = 0x40;

fn pack(row: &Row, packed: &mut String) {
    let mut push = |mut number: u64| {
        while number >= MORE.into() {
            packed.push(char::from((number as u8 % MORE) | MORE));
            number /= u64::from(MORE);
        }
        packed.push(char::from(number as u8 % MORE));
    };
    let counts = [row.conflicts, row.nodes, row.steps, row.backtracks, row.solutions, row.nanoseconds];
    let texts = [row.board, row.note, row.trace, row.own];
    let present = counts.iter().rev().fold(0, |bits, count| bits << 1 | u64::from(count.is_some()));
    [row.status as u64, row.repetition.into(), row.seed.into(), present].into_iter().for_each(&mut push);
    counts.into_iter().flatten().for_each(&mut push);
    texts.iter().for_each(|text| push(text.len() as u64));
    texts.iter().filter(|text| !text.is_empty()).for_each(|text| packed.push_str(text));
}

#[inline]
fn unpack(packed: &str) -> Row<'_> {
    let mut read = 0;
    let mut next = || {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = packed.as_bytes()[read];
            (number, shift, read) = (number | u64::from(byte % MORE) << shift, shift + 6, read + 1);
            if byte < MORE {
                return number;
            }
        }
    };
    let (status, repetition, seed, present) =
        (Status::ALL[next() as usize], next() as u32, next() as u32, next());
    let mut count = |index: u32| (present >> index & 1 == 1).then(&mut next);
    let (conflicts, nodes, steps) = (count(0), count(1), count(2));
    let (backtracks, solutions, nanoseconds) = (count(3), count(4), count(5));
    let lengths = [next(), next(), next(), next()];
    let (board, rest) = packed[read..].split_at(lengths[0] as usize);
    let (note, rest) = rest.split_at(lengths[1] as usize);
    let (trace, rest) = rest.split_at(lengths[2] as usize);
    let own = &rest[..lengths[3] as usize];
    Row {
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
        own,
    }
}

/// Rows in the order that they were added.
#[derive(Default)]
pub struct Rows {
    packed: String,
    /// Each row's repetition and offset.
    starts: Vec<(u32, usize)>,
}

impl Rows {
    pub fn push(&mut self, row: &Row) {
        self.starts.push((row.repetition, self.packed.len()));
        pack(row, &mut self.packed);
    }

    pub fn clear(&mut self) {
        self.packed.clear();
        self.starts.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.starts.iter().map(|&(_, offset)| unpack(&self.packed[offset..]))
    }
}

/// One setting's rows, by repetition.
#[derive(Default)]
pub struct Runs {
    packed: String,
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
        Some(unpack(&self.packed[offset..]))
    }

    pub fn has(&self, repetition: u32) -> bool {
        self.places.get(repetition as usize - 1).is_some_and(|&place| place != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        (1..=self.last()).filter_map(|repetition| self.get(repetition))
    }

    /// Adds a row, in place of any with the same repetition.
    pub fn put(&mut self, row: &Row) {
        self.place(row.repetition, self.packed.len());
        pack(row, &mut self.packed);
    }

    pub fn put_all(&mut self, rows: &Rows) {
        let start = self.packed.len();
        self.packed.push_str(&rows.packed);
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
