//! The same searches as a competent programmer writes them before any tuning: incremental scores,
//! packed boards and standard collections. They write nothing and check nothing.

use std::collections::{BinaryHeap, VecDeque};

use foldhash::HashSet;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        (((self.0.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    fn two_below(&mut self, bound: usize) -> (usize, usize) {
        let first = self.below(bound);
        let second = (first + 1 + self.below(bound - 1)) % bound;
        (first.min(second), first.max(second))
    }
}

/// `NAME N [SIZE RUNS]`. Prints the mean nodes, or the count, to hold against nqbench's.
pub fn run(arguments: &[String]) {
    let number = |index: usize| arguments.get(index).map_or(1, |word| word.parse().expect("a number"));
    let (n, size, runs): (usize, usize, usize) = (number(1), number(2), number(3));
    let dice = &mut Dice(Xoshiro256PlusPlus::seed_from_u64(1));
    let one_run = |_| match arguments[0].as_str() {
        "beam" => beam(n, size, dice),
        "tabu" => tabu(n, size, dice),
        "genetic" => genetic(n, size, dice),
        "swaps" => swaps(n, dice),
        _ => count(n),
    };
    println!("{}", (0..runs).map(one_run).sum::<usize>() / runs);
}

/// Up to 16 rows, four bits to a row.
type Board = u64;

fn with_queen(board: Board, row: usize, column: usize) -> Board {
    board & !(15 << (4 * row)) | (column as u64) << (4 * row)
}

fn random_board(n: usize, dice: &mut Dice) -> Board {
    (0..n).fold(0, |board, row| with_queen(board, row, dice.below(n)))
}

/// Queens on each column and diagonal, and the conflicts.
fn tally(columns: impl Iterator<Item = usize>) -> ([[u8; 64]; 3], usize) {
    let (mut lines, mut conflicts) = ([[0; 64]; 3], 0);
    for (row, column) in columns.enumerate() {
        for (queens, line) in lines.iter_mut().zip([column, column + row, column + 32 - row]) {
            conflicts += usize::from(queens[line]);
            queens[line] += 1;
        }
    }
    (lines, conflicts)
}

fn columns(board: Board, n: usize) -> impl Iterator<Item = usize> {
    (0..n).map(move |row| (board >> (4 * row) & 15) as usize)
}

fn each_neighbour(board: Board, n: usize, mut visit: impl FnMut(usize, Board)) {
    let ([straight, rising, falling], conflicts) = tally(columns(board, n));
    for (row, own) in columns(board, n).enumerate() {
        let through =
            |column: usize| usize::from(straight[column] + rising[column + row] + falling[column + 32 - row]);
        let others = conflicts + 3 - through(own);
        (0..n).for_each(|column| {
            visit(
                if column == own { conflicts } else { others + through(column) },
                with_queen(board, row, column),
            )
        });
    }
}

fn beam(n: usize, width: usize, dice: &mut Dice) -> usize {
    let origin = random_board(n, dice);
    let first = (0..width).map(|_| with_queen(origin, dice.below(n), dice.below(n)));
    let mut best: Vec<(usize, usize, Board)> =
        first.enumerate().map(|(order, board)| (tally(columns(board, n)).1, order, board)).collect();
    best.sort_unstable();
    let (mut seen, mut nodes): (HashSet<Board>, usize) = (best.iter().map(|entry| entry.2).collect(), width);
    while best.first().is_some_and(|entry| entry.0 > 0) {
        // The heap holds the best so far, with the worst of them on top.
        let mut heap = BinaryHeap::with_capacity(width);
        for &(_, _, parent) in &best {
            each_neighbour(parent, n, |score, board| {
                nodes += 1;
                if heap.len() < width {
                    heap.push((score, nodes, board));
                } else if let Some(mut worst) = heap.peek_mut().filter(|worst| score < worst.0) {
                    *worst = (score, nodes, board);
                }
            });
        }
        let mut candidates = heap.into_sorted_vec();
        candidates.retain(|entry| seen.insert(entry.2));
        best = candidates;
    }
    nodes
}

fn tabu(n: usize, size: usize, dice: &mut Dice) -> usize {
    let start = random_board(n, dice);
    let mut current = (tally(columns(start, n)).1, start);
    let (mut list, mut listed) = (VecDeque::from([start]), HashSet::from_iter([start]));
    let mut frontier = vec![Vec::new(); n * n];
    frontier[current.0].push(start);
    let mut take = |frontier: &mut [Vec<Board>]| {
        let (score, tied) = frontier.iter_mut().enumerate().find(|(_, tied)| !tied.is_empty())?;
        Some((score, tied.swap_remove(dice.below(tied.len()))))
    };
    let (mut depth, mut nodes) = (1, 0);
    while current.0 > 0 {
        each_neighbour(current.1, n, |score, board| {
            frontier[score].extend((!listed.contains(&board)).then_some(board))
        });
        nodes += n * n;
        let Some(best) = take(&mut frontier) else { break };
        if best.0 < current.0 {
            current = best;
            continue;
        }
        list.extend(listed.insert(best.1).then_some(best.1));
        if list.len() > size {
            listed.remove(&list.pop_front().unwrap_or_default());
        }
        let Some(last) = (0..depth).map(|_| take(&mut frontier)).last().flatten() else { break };
        (current, depth) = (last, depth + 1);
    }
    nodes
}

type Genes = [u8; 32];

fn pmx(a: &Genes, b: &Genes, (start, end): (usize, usize), n: usize) -> Genes {
    let mut replacement = [None; 32];
    (start..end).for_each(|row| replacement[usize::from(a[row])] = Some(b[row]));
    let mut child = *a;
    for row in (0..start).chain(end..n) {
        child[row] = b[row];
        while let Some(gene) = replacement[usize::from(child[row])] {
            child[row] = gene;
        }
    }
    child
}

/// nqbench's defaults, with no early stop.
fn genetic(n: usize, generations: usize, dice: &mut Dice) -> usize {
    let scored = |genes: Genes| (tally(genes[..n].iter().map(|&gene| gene.into())).1, genes);
    let mut population = Vec::new();
    for _ in 0..100 {
        let mut genes: Genes = std::array::from_fn(|row| row as u8);
        (1..n).for_each(|row| genes.swap(row, dice.below(row + 1)));
        population.push(scored(genes));
    }
    for _ in 0..generations {
        let mut next = Vec::with_capacity(101);
        next.extend(population.iter().min_by_key(|entry| entry.0));
        while next.len() < 100 {
            let [a, b] = [(); 2].map(|()| {
                &(0..4)
                    .map(|_| &population[dice.below(100)])
                    .min_by_key(|entry| entry.0)
                    .expect("four entrants")
                    .1
            });
            let segment = (dice.below(5) < 4).then(|| dice.two_below(n + 1));
            for (a, b) in [(a, b), (b, a)].into_iter().take(100 - next.len()) {
                let mut child = segment.map_or(*a, |segment| pmx(a, b, segment, n));
                if dice.below(5) == 0 {
                    let (first, second) = dice.two_below(n);
                    child.swap(first, second);
                }
                next.push(scored(child));
            }
        }
        population = next;
    }
    std::hint::black_box(population);
    100 + 99 * generations
}

/// The textbook's bit masks, with the first queen in the left half of an even board.
fn count(n: usize) -> usize {
    fn below(all: u32, mut open: u32, columns: u32, rising: u32, falling: u32) -> usize {
        let mut total = usize::from(columns == all);
        while open != 0 {
            let queen = open & open.wrapping_neg();
            open ^= queen;
            let (columns, rising, falling) = (columns | queen, (rising | queen) >> 1, (falling | queen) << 1);
            total += below(all, all & !(columns | rising | falling), columns, rising, falling);
        }
        total
    }
    2 * below((1 << n) - 1, (1 << (n / 2)) - 1, 0, 0, 0)
}

/// Sosič and Gu's method, for boards of thousands of rows: random probes, and a counter for each diagonal.
fn swaps(n: usize, dice: &mut Dice) -> usize {
    let (mut board, mut queens): (Vec<u32>, Vec<i8>) = ((0..n as u32).collect(), vec![0; 4 * n]);
    let lines = |row: usize, column: u32| [row + column as usize, 3 * n + row - column as usize];
    let add = |queens: &mut [i8], row: usize, column: u32, change: i8| {
        lines(row, column).into_iter().for_each(|line| queens[line] += change)
    };
    let (mut nodes, mut placed) = (0, 0);
    while placed < n && nodes < 308 * n / 100 {
        let probe = placed + dice.below(n - placed);
        nodes += 1;
        if lines(placed, board[probe]).iter().all(|&line| queens[line] == 0) {
            board.swap(placed, probe);
            add(&mut queens, placed, board[placed], 1);
            placed += 1;
        }
    }
    (placed..n).for_each(|row| add(&mut queens, row, board[row], 1));
    let is_attacked = |queens: &[i8], board: &[u32], row: usize| {
        lines(row, board[row]).iter().any(|&line| queens[line] > 1)
    };
    for row in placed..n {
        while is_attacked(&queens, &board, row) {
            let pair = [row, (row + 1 + dice.below(n - 1)) % n];
            nodes += 1;
            // The second exchange undoes a first that did not help.
            for _ in 0..2 {
                pair.iter().for_each(|&row| add(&mut queens, row, board[row], -1));
                board.swap(pair[0], pair[1]);
                pair.iter().for_each(|&row| add(&mut queens, row, board[row], 1));
                if !pair.iter().any(|&row| is_attacked(&queens, &board, row)) {
                    break;
                }
            }
        }
    }
    nodes
}
