//! Gives each of a batch of partial boards its next queen, keeps the boards that have squares left to try,
//! and passes the live children down. No branch depends on a board, so almost nothing is mispredicted.

use fearless_simd::{Simd, prelude::*};

/// Boards swept at once.
pub const BATCH: usize = 256;
/// A stack holds less than a batch before it is handed a batch of children.
const CAPACITY: usize = 2 * BATCH;
const MAX_LANES: usize = 32;
/// A child is dropped if it leaves no square in one of this many rows.
pub const LOOKAHEAD: usize = 3;

/// Partial boards, as bit masks over the columns of the row to fill.
#[derive(Clone)]
pub struct Stack {
    columns: [u32; CAPACITY + MAX_LANES],
    rising: [u32; CAPACITY + MAX_LANES],
    falling: [u32; CAPACITY + MAX_LANES],
    untried: [u32; CAPACITY + MAX_LANES],
    pub len: usize,
}

/// A row to come: how far below the row being filled it lies, and what the task's queens leave of it.
#[derive(Clone, Copy)]
pub struct Ahead {
    pub distance: u32,
    pub allowed: u32,
}

#[inline(always)]
pub fn sweep_vectors<S: Simd>(simd: S, parents: &mut Stack, children: &mut Stack, ahead: [Ahead; LOOKAHEAD]) {
    let lanes = S::u32s::LEN;
    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    // Lanes past the end have nothing to try, so they stay dead.
    parents.untried[end..end + lanes].fill(0);
    let (mut kept, mut born) = (start, children.len);
    for index in (start..end).step_by(lanes) {
        let board @ [columns, rising, falling, untried] = parents.load(simd, index);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        kept += parents.store::<S>(kept, [board[0], board[1], board[2], rest], !rest.simd_eq(0));

        let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
        let mut fewest = untried;
        for Ahead { distance, allowed } in ahead {
            fewest = fewest.min(!(columns | rising >> distance | falling << distance) & allowed);
        }
        let (rising, falling) = (rising >> ahead[0].distance, falling << ahead[0].distance);
        let untried = !(columns | rising | falling) & ahead[0].allowed;
        born += children.store::<S>(born, [columns, rising, falling, untried], !fewest.simd_eq(0));
    }
    (parents.len, children.len) = (kept, born);
}

/// The same sweep for masks of 16 bits, on twice as many boards at a time. Packing the live lanes is the
/// costly step, so two fields share a lane: `columns` holds `rising` in its high half, and `untried` holds `falling`.
#[inline(always)]
pub fn sweep_halves<S: Simd>(simd: S, parents: &mut Stack, children: &mut Stack, ahead: [Ahead; LOOKAHEAD]) {
    let lanes = S::u16s::LEN;
    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    parents.untried[end..end + lanes].fill(0);
    let (mut kept, mut born) = (start, children.len);
    for index in (start..end).step_by(lanes) {
        let board @ [columns, rising, untried, falling] = parents.load_halves(simd, index);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        kept += parents.store_halves::<S>(kept, [board[0], board[1], rest, board[3]], rest);

        let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
        let mut fewest = untried;
        for Ahead { distance, allowed } in ahead {
            fewest = fewest.min(!(columns | rising >> distance | falling << distance) & allowed as u16);
        }
        let (rising, falling) = (rising >> ahead[0].distance, falling << ahead[0].distance);
        let untried = !(columns | rising | falling) & ahead[0].allowed as u16;
        born += children.store_halves::<S>(born, [columns, rising, untried, falling], fewest);
    }
    (parents.len, children.len) = (kept, born);
}

/// Trades the high halves of the first vector's lanes for the low halves of the second's. This turns two
/// vectors of boards into two vectors of fields, and back.
#[inline(always)]
fn transpose<S: Simd>(first: S::u32s, second: S::u32s) -> [S::u32s; 2] {
    [(first & 0xffff) | (second << 16), (first >> 16) | (second & 0xffff_0000)]
}

/// The same sweep, for processors that cannot pack a vector's lanes quickly.
pub fn sweep_scalars(parents: &mut Stack, children: &mut Stack, ahead: [Ahead; LOOKAHEAD]) {
    let start = parents.len.saturating_sub(BATCH);
    let (mut kept, mut born) = (start, children.len);
    for index in start..parents.len {
        let [columns, rising, falling, untried] = parents.fields().map(|field| field[index % CAPACITY]);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        parents.put(kept, [columns, rising, falling, rest]);
        kept += usize::from(rest != 0);

        let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
        let open = ahead.map(|Ahead { distance, allowed }| {
            !(columns | rising >> distance | falling << distance) & allowed
        });
        children.put(born, [columns, rising >> ahead[0].distance, falling << ahead[0].distance, open[0]]);
        born += usize::from(open.into_iter().min() != Some(0));
    }
    (parents.len, children.len) = (kept, born);
}

// Every index is below CAPACITY already. The remainders only let the compiler drop its bounds checks.
impl Stack {
    pub const EMPTY: Self = {
        let zeros = [0; CAPACITY + MAX_LANES];
        Self { columns: zeros, rising: zeros, falling: zeros, untried: zeros, len: 0 }
    };

    /// Leaves one board on the stack, which has no queens yet.
    pub fn start(&mut self, untried: u32) {
        self.put(0, [0, 0, 0, untried]);
        self.len = 1;
    }

    /// The columns, rising diagonals, untried squares and falling diagonals of two vectors of boards.
    #[inline(always)]
    fn load_halves<S: Simd>(&self, simd: S, index: usize) -> [S::u16s; 4] {
        let lanes = S::u32s::LEN;
        let (left, right) = self.columns[index % CAPACITY..][..2 * lanes].split_at(lanes);
        let [columns, rising] =
            transpose::<S>(S::u32s::from_slice(simd, left), S::u32s::from_slice(simd, right));
        let (left, right) = self.untried[index % CAPACITY..][..2 * lanes].split_at(lanes);
        let [untried, falling] =
            transpose::<S>(S::u32s::from_slice(simd, left), S::u32s::from_slice(simd, right));
        [columns.bitcast(), rising.bitcast(), untried.bitcast(), falling.bitcast()]
    }

    /// Stores the boards for which `live` is not zero side by side from `index`, and returns how many they are.
    #[inline(always)]
    fn store_halves<S: Simd>(&mut self, index: usize, boards: [S::u16s; 4], live: S::u16s) -> usize {
        let columns = transpose::<S>(boards[0].bitcast(), boards[1].bitcast());
        let untried = transpose::<S>(boards[2].bitcast(), boards[3].bitcast());
        let live: S::u32s = live.bitcast();
        let mut stored = 0;
        for (half, live) in [live << 16, live >> 16].into_iter().enumerate() {
            let chosen = !live.simd_eq(0);
            let from = (index + stored) % CAPACITY;
            columns[half].compress(chosen).store_slice(&mut self.columns[from..][..S::u32s::LEN]);
            untried[half].compress(chosen).store_slice(&mut self.untried[from..][..S::u32s::LEN]);
            stored += chosen.to_bitmask().count_ones() as usize;
        }
        stored
    }

    #[inline(always)]
    fn fields(&mut self) -> [&mut [u32; CAPACITY + MAX_LANES]; 4] {
        [&mut self.columns, &mut self.rising, &mut self.falling, &mut self.untried]
    }

    #[inline(always)]
    fn put(&mut self, index: usize, board: [u32; 4]) {
        self.fields().into_iter().zip(board).for_each(|(field, value)| field[index % CAPACITY] = value);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> [S::u32s; 4] {
        let lanes = index % CAPACITY..index % CAPACITY + S::u32s::LEN;
        [
            S::u32s::from_slice(simd, &self.columns[lanes.clone()]),
            S::u32s::from_slice(simd, &self.rising[lanes.clone()]),
            S::u32s::from_slice(simd, &self.falling[lanes.clone()]),
            S::u32s::from_slice(simd, &self.untried[lanes]),
        ]
    }

    /// Stores the chosen lanes side by side from `index`, and returns how many they are.
    #[inline(always)]
    fn store<S: Simd>(&mut self, index: usize, boards: [S::u32s; 4], chosen: S::mask32s) -> usize {
        for (field, values) in self.fields().into_iter().zip(boards) {
            values.compress(chosen).store_slice(&mut field[index % CAPACITY..][..S::u32s::LEN]);
        }
        chosen.to_bitmask().count_ones() as usize
    }
}
