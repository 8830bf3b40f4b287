//! A Python function as a search or an operator of one setting.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Plugins;
use super::description::{File, Part};
use super::worker::{self, Happening, Reply, Request, Stop};
use crate::algorithms::genetic::STOP_AT_SOLUTION;
use crate::algorithms::genetic::plugged::Batched;
use crate::external::Trouble;
use crate::search::{Conclusion, Ending, Fault, Frame, Halt, Run, Search, Setting, Value};
use crate::support::names::kept;

pub struct Call {
    plugins: &'static Plugins,
    file: &'static File,
    part: &'static Part,
    parameters: Json,
    stops_at_solution: bool,
}

#[derive(Serialize)]
struct Boards<'b> {
    boards: &'b [&'b [u16]],
}

impl Call {
    pub fn new(
        plugins: &'static Plugins,
        file: &'static File,
        part: &'static Part,
        setting: &Setting,
    ) -> Self {
        let mut parameters = serde_json::Map::new();
        for keyword in &part.parameters {
            let value = match setting.get(&keyword.argument.to_lowercase()) {
                Some(Value::Flag(flag)) => json!(flag),
                Some(Value::Integer(integer)) => json!(integer),
                Some(Value::Real(real)) => json!(real),
                Some(other) => json!(other.to_string()),
                None => continue,
            };
            parameters.insert(keyword.argument.clone(), value);
        }
        Self {
            plugins,
            file,
            part,
            parameters: parameters.into(),
            stops_at_solution: setting.flag(&STOP_AT_SOLUTION),
        }
    }

    /// The reply has no results if the function has ended the run.
    fn call(&self, work: impl Serialize, run: &mut Run) -> Result<Reply, Halt> {
        let mut reply = match self.ask(work, run) {
            Ok(reply) => reply,
            Err(Trouble::Halted(halt)) => return Err(halt),
            Err(Trouble::Fault(fault)) => {
                Fault(format!("`{}` in {}: {fault}", self.part.function, self.file.path)).raise()
            }
        };
        let counted = take_progress(&mut reply, run);
        if let (Some(error), None) = (&reply.error, reply.ending) {
            let Part { function, line, .. } = self.part;
            let what = match &error.place {
                Some(place) => format!("`{function}` failed at {place}"),
                None => format!("`{function}` at {}:{line} gave a bad result", self.file.path),
            };
            Fault(format!("{what}: {}", error.cause())).raise();
        }
        counted?;
        if reply.ending == Some(Stop::Timeout) { Err(Halt::Timeout) } else { Ok(reply) }
    }

    fn ask(&self, work: impl Serialize, run: &mut Run) -> Result<Reply, Trouble> {
        worker::prepare(self.plugins, run)?;
        let is_first = !std::mem::replace(&mut run.has_seeded_plug_ins, true);
        let request = Request {
            function: &self.part.function,
            parameters: &self.parameters,
            n: run.n,
            forbidden: run.instance.as_ref().map(|instance| instance.forbidden_squares()).unwrap_or_default(),
            seed: is_first.then_some(run.seed ^ run.stream),
            max_nodes: run.nodes_left(),
            seconds: run.time_left().map(|left| left.as_secs_f64()),
            best: run.best(),
            stops_at_solution: self.stops_at_solution,
            series: run.tracks.iter().map(|track| track.name).collect(),
            is_watched: run.film.is_some(),
            work,
        };
        worker::ask(&request, run)
    }
}

/// Plays back what the function did, as if it had happened here.
fn take_progress(reply: &mut Reply, run: &mut Run) -> Result<(), Halt> {
    let (nodes, steps) = (run.nodes, run.steps);
    if let Some(board) = reply.board.take() {
        run.outcome.board = board;
    }
    for event in &reply.events {
        run.nodes = nodes + event.nodes.min(reply.nodes);
        run.steps = steps + event.steps;
        match &event.what {
            Happening::Best(conflicts) => run.record_best(*conflicts),
            Happening::Point(series, value) => run.record(series, || *value),
            Happening::State(board, caption) => run.show(|| Frame::new(board, kept(caption))),
        }
    }
    for (name, value) in reply.measures.drain(..) {
        run.outcome.numbers.retain(|(earlier, _)| *earlier != name);
        run.outcome.numbers.push((name, value));
    }
    run.nodes = nodes;
    run.steps = steps + reply.steps;
    run.count(reply.nodes)
}

impl Search for Call {
    fn search(&mut self, run: &mut Run) -> Ending {
        if self.call(json!({}), run)?.ending == Some(Stop::NoSolution) {
            return Ok(run.claim_no_solution(&format!("`{}`", self.part.function)));
        }
        Ok(if run.best() == 0 {
            Conclusion::SOLVED
        } else {
            Conclusion::failed("The function returned without a solution.")
        })
    }
}

impl Batched for Call {
    fn select(&self, conflicts: &[u32], count: usize, run: &mut Run) -> Result<Vec<u32>, Halt> {
        Ok(self.call(json!({ "conflicts": conflicts, "count": count }), run)?.result.concat())
    }

    fn vary(&self, boards: &[&[u16]], run: &mut Run) -> Result<Vec<Vec<u32>>, Halt> {
        Ok(self.call(Boards { boards }, run)?.result)
    }
}
