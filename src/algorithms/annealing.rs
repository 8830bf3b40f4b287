//! Simulated annealing.

use super::start::{RANDOM_BOARD, START, Start};
use super::swaps::{self, NEIGHBOURHOOD};
use crate::queens::{Lines, Plain, Restricted, Restriction};
use crate::search::instances::and_instances;
use crate::search::{
    Algorithm, Conclusion, Detail, Ending, Frame, Halt, PATIENCE, Parameter, RESTART_AFTER, RESTART_SCHEDULE,
    Run, Search, Series, Setting, choices,
};

choices! {
    enum Schedule { Geometric = "geometric", Linear = "linear", Constant = "constant" }
}

const TEMPERATURE: Parameter = Parameter::positive("temperature", 10.0, 1e9, "The temperature at the start");
const COOLING: Parameter =
    Parameter::positive("cooling", 0.95, 1.0, "What each step multiplies the temperature by")
        .only_with("schedule", &["geometric"]);
const MOVES: Parameter =
    Parameter::integer("moves_per_temperature", 20, 1..=1_000_000_000, "Moves proposed at each temperature");
const MIN_TEMPERATURE: Parameter =
    Parameter::positive("min_temperature", 0.05, 1e9, "The temperature at which it gives up")
        .only_with("schedule", &["geometric", "linear"]);
const SCHEDULE: Parameter = Parameter::choice::<Schedule>(
    "schedule",
    "Lower the temperature by a factor, by equal amounts, or not at all",
)
.optional();
const STEPS: Parameter =
    Parameter::integer("temperature_steps", 100, 1..=1_000_000_000, "The steps before it gives up")
        .only_with("schedule", &["linear", "constant"])
        .optional();

const CURRENT_TEMPERATURE: Series = Series::new("temperature", "Temperature");
const ACCEPTANCE_RATE: Series = Series::share("acceptance_rate", "Moves accepted");

pub static ANNEALING: Algorithm = Algorithm {
    name: "annealing",
    about: "Simulated annealing: accept worse moves, less and less often",
    method: "The search proposes to move a random queen to another column, or with `neighbourhood = \"swap\"`, \
             to exchange the columns of two random rows. It always accepts a move that \
             adds no conflicts. It accepts one that adds Δ conflicts with probability exp(−Δ/T), where T is \
             the temperature. After `moves_per_temperature` proposals, it lowers T as the `schedule` says, \
             and it gives up once T is no longer above `min_temperature`.\n\n\
             A `linear` schedule reaches that minimum after `temperature_steps` steps, and a `constant` one \
             gives up after as many. The default schedule is that of `NassarX/nqueens-optimization`, a \
             course project at NOVA IMS.",
    max_n: 100_000,
    parameters: and_instances![
        TEMPERATURE,
        COOLING,
        MOVES,
        MIN_TEMPERATURE,
        START,
        SCHEDULE,
        STEPS,
        RESTART_AFTER,
        RESTART_SCHEDULE,
        NEIGHBOURHOOD,
        PATIENCE,
    ],
    series: &[CURRENT_TEMPERATURE, Series::CURRENT_CONFLICTS, ACCEPTANCE_RATE],
    node: Some("a move proposed"),
    step: Some("all the moves proposed at one temperature"),
    caution: swaps::caution,
    build: &|setting| match setting.instances() {
        None => Box::new(Annealing::<Plain>::new(setting)),
        Some(_) => Box::new(Annealing::<Restricted>::new(setting)),
    },
    ..Algorithm::BASE
};

struct Annealing<R> {
    schedule: Schedule,
    temperature: f64,
    cooling: f64,
    steps: u64,
    moves: u64,
    min_temperature: f64,
    start: Start,
    swaps: bool,
    lines: Lines<R>,
}

impl<R: Restriction> Search for Annealing<R> {
    fn search(&mut self, run: &mut Run) -> Ending {
        let mut temperature = self.temperature;
        self.lines.restriction = R::of(&run.instance);
        self.start.draw_onto(&mut self.lines, run);
        run.offer_start(self.lines.conflicts(), self.lines.board());
        run.record_conflicts(|| self.lines.conflicts());
        self.show(run, temperature, RANDOM_BOARD);
        while self.lines.conflicts() > 0 && self.goes_on(temperature, run.steps) {
            run.steps += 1;
            let proposed = match self.swaps {
                true => self.propose_moves::<true>(run, temperature),
                false => self.propose_moves::<false>(run, temperature),
            };
            let proposed = proposed.and_then(|()| run.check_patience());
            let next = self.after(temperature, run.steps);
            if self.lines.conflicts() > 0 && (proposed.is_err() || !self.goes_on(next, run.steps)) {
                self.show(run, temperature, "The board and the temperature at the end of this attempt");
            }
            proposed?;
            temperature = next;
        }
        Ok(match self.schedule {
            _ if self.lines.conflicts() == 0 => Conclusion::SOLVED,
            _ if run.steps == 0 => {
                Conclusion::failed("It started at or below the minimum temperature, and so made no move.")
            }
            Schedule::Constant => Conclusion::failed("Its steps were used up."),
            Schedule::Geometric | Schedule::Linear => {
                Conclusion::failed("It cooled to the minimum temperature.")
            }
        })
    }
}

impl<R: Restriction> Annealing<R> {
    fn new(setting: &Setting) -> Self {
        Self {
            schedule: setting.choice(&SCHEDULE),
            temperature: setting.real(&TEMPERATURE),
            cooling: setting.real(&COOLING),
            steps: setting.integer(&STEPS),
            moves: setting.integer(&MOVES),
            // Below the smallest normal number, cooling may stop lowering the temperature.
            min_temperature: setting.real(&MIN_TEMPERATURE).max(f64::MIN_POSITIVE),
            start: setting.choice(&START),
            swaps: swaps::are_chosen(setting),
            lines: Lines::default(),
        }
    }

    fn goes_on(&self, temperature: f64, steps_done: u64) -> bool {
        match self.schedule {
            Schedule::Geometric => temperature > self.min_temperature,
            Schedule::Linear => temperature > self.min_temperature && steps_done < self.steps,
            Schedule::Constant => steps_done < self.steps,
        }
    }

    /// The temperature that follows this one.
    fn after(&self, temperature: f64, steps_done: u64) -> f64 {
        match self.schedule {
            Schedule::Geometric => temperature * self.cooling,
            Schedule::Linear => {
                self.temperature
                    - (self.temperature - self.min_temperature) * steps_done as f64 / self.steps as f64
            }
            Schedule::Constant => temperature,
        }
    }

    fn propose_moves<const SWAPS: bool>(&mut self, run: &mut Run, temperature: f64) -> Result<(), Halt> {
        let mut proposed = 0;
        let mut accepted = 0u64;
        while proposed < self.moves && self.lines.conflicts() > 0 {
            run.count(1)?;
            proposed += 1;
            let row = run.rng.below(run.n);
            // This is the row to swap with, or the column to move to.
            let other =
                run.rng.other_below(run.n, if SWAPS { row } else { self.lines.board()[row] as usize });
            let after = match SWAPS {
                true => self.lines.conflicts_after_swap(row, other),
                false => self.lines.conflicts_after(row, other as u32),
            };
            let rise = after as f64 - self.lines.conflicts() as f64;
            // libm gives the same bits on every platform, which the standard library does not promise.
            if rise <= 0.0 || run.rng.chance(libm::exp(-rise / temperature)) {
                accepted += 1;
                if SWAPS {
                    self.lines.swap(row, other);
                    run.offer_swap(after, self.lines.board(), (row, other));
                } else {
                    self.lines.make_move(row, other as u32);
                    run.offer_move(after, self.lines.board(), row);
                }
                self.show(
                    run,
                    temperature,
                    if rise > 0.0 { "Accepted a worse move" } else { "Accepted a move" },
                );
            }
        }
        run.record(CURRENT_TEMPERATURE.name, || temperature);
        // A temperature that a solution cuts short ends on an accepted move, which would raise its rate.
        if proposed == self.moves {
            run.record(ACCEPTANCE_RATE.name, || accepted as f64 / proposed as f64);
        }
        run.record_conflicts(|| self.lines.conflicts());
        Ok(())
    }

    #[inline]
    fn show(&self, run: &mut Run, temperature: f64, event: &'static str) {
        run.show(|| Frame::new(self.lines.board(), event).with(Detail::Temperature { temperature }));
    }
}
