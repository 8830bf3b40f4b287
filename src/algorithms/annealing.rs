//! Simulated annealing.

use super::start::{START, Start};
use crate::queens::Lines;
use crate::search::{Algorithm, Conclusion, Detail, Ending, Frame, Parameter, Run, Search, Series};

const TEMPERATURE: Parameter = Parameter::positive("temperature", 10.0, 1e9, "The temperature at the start");
const COOLING: Parameter =
    Parameter::positive("cooling", 0.95, 1.0, "What each step multiplies the temperature by");
const MOVES: Parameter =
    Parameter::integer("moves_per_temperature", 20, 1..=1_000_000_000, "Moves proposed at each temperature");
const MIN_TEMPERATURE: Parameter =
    Parameter::positive("min_temperature", 0.05, 1e9, "The temperature at which it gives up");

const CURRENT_TEMPERATURE: Series = Series::new("temperature", "Temperature");
const ACCEPTANCE_RATE: Series = Series::share("acceptance_rate", "Moves accepted");

pub static ANNEALING: Algorithm = Algorithm {
    name: "annealing",
    about: "Simulated annealing: accept worse moves, less and less often",
    method: "While the temperature T is above the minimum, proposes random moves to another column. It \
             accepts one that is no worse, and one that adds Δ conflicts with probability exp(−Δ/T). The \
             default schedule is that of `NassarX/nqueens-optimization`, a course project at NOVA IMS.",
    max_n: 100_000,
    parameters: &[TEMPERATURE, COOLING, MOVES, MIN_TEMPERATURE, START],
    series: &[CURRENT_TEMPERATURE, Series::CURRENT_CONFLICTS, ACCEPTANCE_RATE],
    node: Some("a move proposed"),
    step: Some("a temperature"),
    build: &|setting| {
        Box::new(Annealing {
            temperature: setting.real(&TEMPERATURE),
            cooling: setting.real(&COOLING),
            moves: setting.integer(&MOVES),
            // Below the smallest normal number, cooling may stop lowering the temperature.
            min_temperature: setting.real(&MIN_TEMPERATURE).max(f64::MIN_POSITIVE),
            start: setting.choice(&START),
            lines: Lines::default(),
        })
    },
    ..Algorithm::BASE
};

struct Annealing {
    temperature: f64,
    cooling: f64,
    moves: u64,
    min_temperature: f64,
    start: Start,
    lines: Lines,
}

impl Search for Annealing {
    fn search(&mut self, run: &mut Run) -> Ending {
        let mut temperature = self.temperature;
        self.lines.reset(run.n, |board| self.start.draw(&mut run.rng, board));
        self.arrive(run, temperature, "A random board");
        run.record_conflicts(|| self.lines.conflicts());
        while self.lines.conflicts() > 0 && temperature > self.min_temperature {
            run.steps += 1;
            let nodes_before = run.nodes;
            let mut accepted = 0;
            for _ in 0..self.moves {
                run.count(1)?;
                let row = run.rng.below(run.n);
                let column = run.rng.other_below(run.n, self.lines.board()[row] as usize) as u32;
                let rise = self.lines.conflicts_after(row, column) as f64 - self.lines.conflicts() as f64;
                // libm gives the same bits on every platform, which the standard library does not promise.
                if rise <= 0.0 || run.rng.chance(libm::exp(-rise / temperature)) {
                    self.lines.make_move(row, column);
                    accepted += 1u64;
                    self.arrive(
                        run,
                        temperature,
                        if rise > 0.0 { "Accepted a worse move" } else { "Accepted a move" },
                    );
                    if self.lines.conflicts() == 0 {
                        break;
                    }
                }
            }
            let proposed = run.nodes - nodes_before;
            run.record(CURRENT_TEMPERATURE.name, || temperature);
            run.record(ACCEPTANCE_RATE.name, || accepted as f64 / proposed as f64);
            run.record_conflicts(|| self.lines.conflicts());
            temperature *= self.cooling;
        }
        if self.lines.conflicts() == 0 {
            return Ok(Conclusion::SOLVED);
        }
        if run.steps == 0 {
            return Ok(Conclusion::failed(
                "It started at or below the minimum temperature, and so made no move.",
            ));
        }
        Ok(Conclusion::failed("It cooled to the minimum temperature."))
    }
}

impl Annealing {
    #[inline]
    fn arrive(&self, run: &mut Run, temperature: f64, event: &'static str) {
        run.offer(self.lines.conflicts(), self.lines.board());
        run.show(|| Frame::new(self.lines.board(), event).with(Detail::Temperature { temperature }));
    }
}
