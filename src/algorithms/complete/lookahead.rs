//! Pruning the squares of unfilled rows.

/// A set of columns, or of rows.
pub type Bits = u128;

#[derive(Clone, Copy, PartialEq)]
pub enum Lookahead {
    None,
    Forward,
    /// One pass over the rows, from the top or from the bottom.
    Downward,
    Upward,
    Full,
}

/// The members of a set, from the lowest.
#[inline(always)]
pub fn members(mut set: Bits) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// The squares that a queen in `column` attacks in a row `distance` away.
#[inline(always)]
pub fn attacked(column: usize, distance: usize) -> Bits {
    let queen: Bits = 1 << column;
    queen | queen << distance | queen >> distance
}

/// The squares of a row that are compatible with none of `squares`, `distance` rows away.
#[inline(always)]
fn unsupported(squares: Bits, distance: usize) -> Bits {
    members(squares).fold(Bits::MAX, |common, column| common & attacked(column, distance))
}

/// A queen attacks at most three squares of another row, so a row with more supports every square.
#[inline(always)]
fn supports_all(squares: Bits) -> bool {
    members(squares).nth(3).is_some()
}

impl Lookahead {
    /// Prunes the `unfilled` rows after a queen is placed. False means a dead end.
    #[inline]
    pub fn prune(self, open: &mut [Bits], unfilled: Bits, row: usize, column: usize) -> bool {
        let mut alive = true;
        for other in members(unfilled) {
            open[other] &= !attacked(column, other.abs_diff(row));
            alive &= open[other] != 0;
        }
        match self {
            Self::None => true,
            Self::Forward => alive,
            Self::Downward => alive && downward_pass(open, unfilled),
            Self::Upward => alive && upward_pass(open, unfilled),
            Self::Full => alive && make_arc_consistent(open, unfilled),
        }
    }
}

fn downward_pass(open: &mut [Bits], unfilled: Bits) -> bool {
    // A row changes only on its own turn, after it has served all those above it.
    let narrow =
        members(unfilled).filter(|&row| !supports_all(open[row])).fold(0, |rows: Bits, row| rows | 1 << row);
    members(unfilled).all(|upper| {
        for lower in members(narrow & (!1 << upper)) {
            open[upper] &= !unsupported(open[lower], lower - upper);
        }
        open[upper] != 0
    })
}

/// Each row has been pruned before it serves those above it, so one pass removes all that this direction can.
fn upward_pass(open: &mut [Bits], unfilled: Bits) -> bool {
    for lower in (0..open.len()).rev().filter(|&row| unfilled >> row & 1 == 1) {
        if open[lower] == 0 {
            return false;
        }
        if !supports_all(open[lower]) {
            for upper in members(unfilled & ((1 << lower) - 1)) {
                open[upper] &= !unsupported(open[lower], lower - upper);
            }
        }
    }
    true
}

fn make_arc_consistent(open: &mut [Bits], unfilled: Bits) -> bool {
    let mut changed = unfilled;
    while let Some(source) = members(changed).next() {
        changed ^= 1 << source;
        if supports_all(open[source]) {
            continue;
        }
        for row in members(unfilled ^ 1 << source) {
            let lost = open[row] & unsupported(open[source], row.abs_diff(source));
            open[row] ^= lost;
            if open[row] == 0 {
                return false;
            }
            changed |= Bits::from(lost != 0) << row;
        }
    }
    true
}
