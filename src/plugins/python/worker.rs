//! The Python process of each thread, and the messages that it answers.

use std::cell::RefCell;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Plugins;
use crate::external::{Channel, Trouble};
use crate::search::Run;
use crate::support::cancel::Cancel;
use crate::support::names::{one_line, shortened};

const LONGEST_CAUSE: usize = 300;

thread_local! {
    /// A run stays on its thread, and so finds its random generator again at each call.
    static WORKER: RefCell<Option<(&'static Plugins, Channel)>> = const { RefCell::new(None) };
}

static FIRST_TRACEBACK: OnceLock<String> = OnceLock::new();

/// That of the first exception in a user's code, if there has been one.
pub fn first_traceback() -> Option<&'static str> {
    FIRST_TRACEBACK.get().map(String::as_str)
}

#[derive(Serialize)]
pub struct Request<'a, Work> {
    pub function: &'a str,
    pub parameters: &'a serde_json::Value,
    pub n: usize,
    pub forbidden: Vec<(usize, usize)>,
    /// Only the first request of a run has it.
    pub seed: Option<u64>,
    /// What is left of the run's limits.
    pub max_nodes: u64,
    pub seconds: Option<f64>,
    pub best: u64,
    pub stops_at_solution: bool,
    pub series: Vec<&'static str>,
    pub is_watched: bool,
    #[serde(flatten)]
    pub work: Work,
}

/// The counts are those of this request alone.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub result: Vec<Vec<u32>>,
    pub nodes: u64,
    pub steps: u64,
    pub events: Vec<Event>,
    /// The best board, if it has changed.
    pub board: Option<Vec<u32>>,
    pub measures: Vec<(String, f64)>,
    pub ending: Option<Stop>,
    pub error: Option<Exception>,
    has_exited: bool,
}

#[derive(Deserialize)]
pub struct Event {
    pub nodes: u64,
    pub steps: u64,
    pub what: Happening,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Best(u64),
    Point(String, f64),
    State(Vec<u32>, String),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Solved,
    NoSolution,
    NodeLimit,
    Timeout,
}

#[derive(Deserialize)]
pub struct Exception {
    /// The file and line, unless the fault is in what the function returned.
    pub place: Option<String>,
    cause: String,
    traceback: Option<String>,
}

impl Exception {
    pub fn cause(&self) -> String {
        shortened(&one_line(&self.cause), LONGEST_CAUSE)
    }
}

/// Starts a worker, which executes the plug-ins' files.
pub fn start(plugins: &Plugins, cancel: &Cancel) -> Result<Channel, Trouble> {
    let started = plugins.interpreter.start("nqbench._worker", &plugins.description.files);
    let mut channel = started.map_err(Trouble::Fault)?;
    match reply_of(channel.first_line(cancel))?.error {
        None => Ok(channel),
        Some(error) => {
            let place = error.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            Err(Trouble::Fault(format!("loading the plug-ins failed{place}: {}", error.cause())))
        }
    }
}

/// Gives this thread a worker for these plug-ins, unless it has one. The run does not pay for that.
pub fn prepare(plugins: &'static Plugins, run: &mut Run) -> Result<(), Trouble> {
    let is_ready =
        WORKER.with_borrow(|worker| worker.as_ref().is_some_and(|(own, _)| std::ptr::eq(*own, plugins)));
    if !is_ready {
        let channel = run.off_the_clock(|run| start(plugins, run.cancel()))?;
        WORKER.set(Some((plugins, channel)));
    }
    Ok(())
}

/// A worker that does not answer is ended.
pub fn ask(request: &Request<impl Serialize>, run: &mut Run) -> Result<Reply, Trouble> {
    let (plugins, mut channel) = WORKER.take().expect("the worker was prepared");
    let line = serde_json::to_vec(request).expect("a request is plain data");
    channel.send(line);
    let reply = reply_of(channel.next_line(run))?;
    if !reply.has_exited {
        WORKER.set(Some((plugins, channel)));
    }
    Ok(reply)
}

fn reply_of(heard: Result<Vec<u8>, Trouble>) -> Result<Reply, Trouble> {
    let line = heard.map_err(|trouble| trouble.map_fault(|fault| format!("Python {fault}")))?;
    let reply: Reply = serde_json::from_slice(&line)
        .map_err(|error| Trouble::Fault(format!("cannot read Python's reply: {error}")))?;
    if let Some(traceback) = reply.error.as_ref().and_then(|error| error.traceback.as_ref()) {
        FIRST_TRACEBACK.get_or_init(|| traceback.clone());
    }
    Ok(reply)
}
