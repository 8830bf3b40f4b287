//! Choosing parents. All weights are integers, so every draw is exact.

use crate::search::{Rng, choices};

choices! {
    pub enum Selection {
        Tournament = "tournament" | "tournament_selection",
        Roulette = "roulette" | "fps",
        Rank = "rank",
        Sus = "sus" | "stochastic_universal_sampling",
        BestTwoOfFive = "best_two_of_five",
    }
}
choices! {
    pub enum Scaling { Raw = "raw", Window = "window" }
}

/// The place of the best of `size` boards that are drawn at random. The earliest draw wins a tie.
#[inline(always)]
pub fn tournament(size: usize, conflicts: &[u32], rng: &mut Rng) -> usize {
    let mut winner = rng.below(conflicts.len());
    let mut fewest = conflicts[winner];
    for _ in 1..size {
        let entrant = rng.below(conflicts.len());
        winner = std::hint::select_unpredictable(conflicts[entrant] < fewest, entrant, winner);
        fewest = fewest.min(conflicts[entrant]);
    }
    winner
}

pub struct Selector {
    pub selection: Selection,
    scaling: Scaling,
    pub tournament_size: usize,
    best_fitness: u64,
    /// The running total of the boards' weights.
    wheel: Vec<u64>,
    /// By distance from the worst score: twice the mean rank.
    ranks: Vec<u64>,
    pool: Vec<usize>,
}

impl Selector {
    pub fn new(selection: Selection, scaling: Scaling, tournament_size: usize, best_fitness: u64) -> Self {
        Self {
            selection,
            scaling,
            tournament_size,
            best_fitness,
            wheel: Vec::new(),
            ranks: Vec::new(),
            pool: Vec::new(),
        }
    }

    /// Gets ready to pick `picks` parents among boards with these conflicts.
    pub fn prepare(&mut self, conflicts: &[u32], picks: usize, rng: &mut Rng) {
        if matches!(self.selection, Selection::Tournament | Selection::BestTwoOfFive) {
            return self.pool.clear();
        }
        let worst = conflicts.iter().copied().fold(0, u32::max);
        if self.selection == Selection::Rank {
            self.rank(conflicts, worst);
        }
        let all_unfit = conflicts.iter().all(|&conflicts| u64::from(conflicts) == self.best_fitness);
        let is_raw = self.scaling == Scaling::Raw && !all_unfit;
        let ceiling = if is_raw { self.best_fitness } else { u64::from(worst) + 1 };
        let mut total = 0;
        self.wheel.resize(conflicts.len(), 0);
        for (reach, &conflicts) in self.wheel.iter_mut().zip(conflicts) {
            total += match self.selection {
                Selection::Rank => self.ranks[(worst - conflicts) as usize],
                _ => ceiling - u64::from(conflicts),
            };
            *reach = total;
        }
        if self.selection == Selection::Sus {
            self.spin_once(total, picks as u64, rng);
        }
    }

    #[inline(always)]
    pub fn pick(&mut self, conflicts: &[u32], rng: &mut Rng) -> usize {
        let mut ticket = [self.ticket(conflicts, rng)];
        self.redeem(&mut ticket);
        ticket[0] as usize
    }

    /// Makes the draws for one pick. A ticket is a point on the wheel, or else a board's place already.
    #[inline(always)]
    pub fn ticket(&mut self, conflicts: &[u32], rng: &mut Rng) -> u64 {
        let place = match self.selection {
            Selection::Roulette | Selection::Rank => return rng.below_u64(self.total_weight()),
            Selection::Tournament => tournament(self.tournament_size, conflicts, rng),
            Selection::Sus => self.pool.pop().expect("the pool holds every pick"),
            Selection::BestTwoOfFive => match self.pool.pop() {
                Some(second_best) => second_best,
                None => self.best_of_five(conflicts, rng),
            },
        };
        place as u64
    }

    #[inline(always)]
    pub fn total_weight(&self) -> u64 {
        self.wheel[self.wheel.len() - 1]
    }

    /// Turns each ticket into the place of its board.
    #[inline(always)]
    pub fn redeem(&self, tickets: &mut [u64]) {
        if !matches!(self.selection, Selection::Roulette | Selection::Rank) {
            return;
        }
        // Several binary searches go in step, so that none waits for its own loads.
        let (groups, rest) = tickets.as_chunks_mut::<4>();
        for group in groups {
            let mut places = [0; 4];
            let mut left = self.wheel.len();
            while left > 1 {
                let half = left / 2;
                for (place, &ticket) in places.iter_mut().zip(&*group) {
                    let is_further = self.wheel[*place + half - 1] <= ticket;
                    *place = std::hint::select_unpredictable(is_further, *place + half, *place);
                }
                left -= half;
            }
            *group = places.map(|place| place as u64);
        }
        for ticket in rest {
            *ticket = self.wheel.partition_point(|&reach| reach <= *ticket) as u64;
        }
    }

    /// Returns the best of five different boards, and leaves the second best in the pool.
    #[inline(always)]
    fn best_of_five(&mut self, conflicts: &[u32], rng: &mut Rng) -> usize {
        while self.pool.len() < conflicts.len().min(5) {
            let entrant = rng.below(conflicts.len());
            if !self.pool.contains(&entrant) {
                self.pool.push(entrant);
            }
        }
        self.pool.sort_by_key(|&entrant| conflicts[entrant]);
        self.pool.truncate(2);
        self.pool.remove(0)
    }

    fn rank(&mut self, conflicts: &[u32], worst: u32) {
        let best = conflicts.iter().copied().fold(worst, u32::min);
        self.ranks.clear();
        self.ranks.resize((worst - best) as usize + 1, 0);
        conflicts.iter().for_each(|&conflicts| self.ranks[(worst - conflicts) as usize] += 1);
        let mut worse = 0;
        for slot in &mut self.ranks {
            let tied = *slot;
            *slot = 2 * worse + tied + 1;
            worse += tied;
        }
    }

    /// The wheel is stretched `picks` times, so that the pointers lie a whole `total` apart.
    fn spin_once(&mut self, total: u64, picks: u64, rng: &mut Rng) {
        let first = rng.below_u64(total);
        let mut board = 0;
        self.pool.clear();
        self.pool.extend((0..picks).map(|pointer| {
            while self.wheel[board] * picks <= first + pointer * total {
                board += 1;
            }
            board
        }));
        rng.shuffle(&mut self.pool);
    }
}
