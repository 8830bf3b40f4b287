//! A solver that is started once, and then does one run for each line that it is sent.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use indexmap::IndexMap;
use serde_json::json;

use super::FINGERPRINT;
use super::answer::Printed;
use super::channel::{Channel, Trouble};
use super::command::arguments;
use super::process::Output;
use super::program::find_program;
use crate::search::{Halt, Run, Setting, Value};

/// A thread keeps this many solvers, and ends the one that it has not used for longest.
const MOST_KEPT: usize = 32;
const MOST_BYTES: usize = 1 << 28;
const READY: &[u8] = b"ready";

/// A solver's arguments, its folder and its fingerprint.
type Solver = (Vec<String>, PathBuf, Option<Value>);

thread_local! {
    /// A thread turns from setting to setting all the time, so the solvers outlive their searches. One that did not get
    /// ready is not waited for again.
    static WAITING: RefCell<IndexMap<Solver, Result<Channel, String>>> = RefCell::default();
}

pub fn execute(setting: &Setting, folder: &Path, run: &mut Run) -> Result<Output, Trouble> {
    let solver = (arguments(setting, None), folder.to_owned(), setting.get(&FINGERPRINT).cloned());
    let started = match WAITING.with_borrow_mut(|waiting| waiting.shift_remove(&solver)) {
        Some(kept) => kept.map_err(Trouble::Fault),
        None => run.off_the_clock(|run| start(&solver.0, folder, run)),
    };
    if let Err(Trouble::Fault(cause)) = &started {
        keep(solver.clone(), Err(cause.clone()));
    }
    let mut channel = started?;
    let mut request = json!({
        "n": run.n,
        "seed": run.seed,
        "repetition": run.repetition,
        "max_nodes": setting.max_nodes(),
        "seconds": run.time_left().map(|left| left.as_secs_f64()),
    });
    if let Some(instance) = &run.instance {
        request["forbidden"] = json!(instance.forbidden_squares());
    }
    channel.send(request.to_string().into_bytes());
    let mut printed = Vec::new();
    let is_ready = loop {
        match channel.next_line(run) {
            Ok(line) if line.trim_ascii() == READY => break true,
            Ok(_) if printed.len() > MOST_BYTES => {
                return Err(Trouble::Fault("the solver prints without end".to_owned()));
            }
            Ok(line) => printed.extend(line),
            Err(Trouble::Halted(Halt::Timeout)) => break false,
            Err(trouble) => return Err(trouble.map_fault(|fault| format!("the solver {fault}"))),
        }
    };
    let duration = run.elapsed();
    let is_in_time = is_ready && run.overtime().is_zero();
    match (is_ready, printed.is_empty()) {
        (true, false) => keep(solver, Ok(channel)),
        // Its answers would from now on belong to the wrong runs.
        (true, true) => {
            return Err(Trouble::Fault("the solver printed `ready` without an answer before it".to_owned()));
        }
        (false, false) => run.outcome.add_note("the solver printed no line `ready` after its answer"),
        (false, true) => {}
    }
    Ok(Output {
        status: is_in_time.then(ExitStatus::default),
        duration,
        stdout: Printed::new(&printed, 0),
        stderr: Printed::default(),
        usage: None,
    })
}

fn keep(solver: Solver, started: Result<Channel, String>) {
    WAITING.with_borrow_mut(|waiting| {
        waiting.insert(solver, started);
        if waiting.len() > MOST_KEPT {
            waiting.shift_remove_index(0);
        }
    });
}

fn start(arguments: &[String], folder: &Path, run: &Run) -> Result<Channel, Trouble> {
    let program = find_program(&arguments[0], folder).map_err(Trouble::Fault)?;
    let mut channel = Channel::start(Command::new(program).args(&arguments[1..]).current_dir(folder))
        .map_err(|error| Trouble::Fault(format!("cannot start `{}`: {error}", arguments[0])))?;
    let remedy = "a persistent solver prints the line `ready` before each request, and flushes its output";
    match channel.first_line(run.cancel()) {
        Ok(line) if line.trim_ascii() == READY => Ok(channel),
        Ok(_) => Err(Trouble::Fault(format!("the solver's first line is not `ready`; {remedy}"))),
        Err(trouble) => Err(trouble.map_fault(|fault| format!("the solver {fault}; {remedy}"))),
    }
}
