//! Runs a program once, in bounded memory.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::answer::Printed;
use super::channel::Trouble;
use super::child::Process;
use super::meter::take_report;
use super::program::{find_program, why_not_started};
use super::usage::{METER_FLAG, Usage, find_meter};
use crate::search::{Halt, Run};

const POLL: Duration = Duration::from_millis(2);
/// How long to wait for pipes that a runaway child holds open after the solver has ended.
const GRACE: Duration = Duration::from_millis(250);

/// How long a solver has to print its best board after it was asked to end.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub struct Launch<'a> {
    pub arguments: &'a [String],
    pub stdin: Option<String>,
    pub folder: &'a Path,
    /// Whether a meter starts the solver, and reports what it has used.
    pub is_metered: bool,
}

pub struct Output {
    /// `None` if it was stopped at the timeout.
    pub status: Option<ExitStatus>,
    pub duration: Duration,
    pub stdout: Printed,
    pub stderr: Printed,
    pub usage: Option<Usage>,
}

pub fn execute(launch: Launch, run: &mut Run) -> Result<Output, Trouble> {
    let is_metered = launch.is_metered;
    let mut solver = start(launch, run.time_left().is_some()).map_err(Trouble::Fault)?;
    let mut streams = Streams::of(&mut solver.child, run.n);
    let mut status = loop {
        match run.poll() {
            Err(Halt::Timeout) => break None,
            other => other.map_err(Trouble::Halted)?,
        }
        match solver.child.try_wait() {
            Ok(Some(status)) => break Some(status),
            Ok(None) => streams.read_briefly(),
            Err(error) => return Err(Trouble::Fault(format!("cannot wait for the solver: {error}"))),
        }
    };
    let mut duration = run.elapsed();
    if status.is_none() {
        solver.ask_to_end();
        // A wrapper script may end at once, while the solver under it is still printing.
        streams.read_until_closed(LAST_WORDS);
    }
    drop(solver);
    streams.read_until_closed(GRACE);
    let [stdout, mut stderr] = streams.tails;
    let usage = if is_metered { take_report(&mut stderr.bytes) } else { None };
    let mut stderr = stderr.whole_lines();
    stderr.is_stderr = true;
    if let Some(usage) = &usage
        && status.is_some()
    {
        status = Some(usage.status);
        duration = usage.duration;
    }
    // A scheduler's signal reaches the solver too. That is an interruption, not a crash.
    if status.is_some_and(|status| status.code().is_none()) {
        thread::sleep(10 * POLL);
        run.poll().map_err(Trouble::Halted)?;
    }
    Ok(Output { status, duration, stdout: stdout.whole_lines(), stderr, usage })
}

/// Standard output and standard error.
struct Streams {
    chunks: Receiver<(usize, Vec<u8>)>,
    tails: [Tail; 2],
    are_closed: bool,
}

impl Streams {
    fn of(child: &mut Child, n: usize) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.stdout.take(), 0, sender.clone());
        forward(child.stderr.take(), 1, sender);
        // This has room for a list of any size, for a drawn board or a model of up to n = 2,000, and for text after it.
        let kept = (1 << 20) + 16 * n + 10 * n.min(2000).pow(2);
        let tail = || Tail { kept, ..Tail::default() };
        Self { chunks, tails: [tail(), tail()], are_closed: false }
    }

    fn read_until_closed(&mut self, longest: Duration) {
        let deadline = Instant::now() + longest;
        while Instant::now() < deadline && !self.are_closed {
            self.read_briefly();
        }
    }

    fn read_briefly(&mut self) {
        match self.chunks.recv_timeout(POLL) {
            Ok((stream, chunk)) => self.tails[stream].push(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            // Closed pipes mostly mean that the solver is about to end.
            Err(RecvTimeoutError::Disconnected) if self.are_closed => thread::sleep(POLL / 40),
            Err(RecvTimeoutError::Disconnected) => self.are_closed = true,
        }
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, sender: SyncSender<(usize, Vec<u8>)>) {
    let mut pipe = pipe.expect("the stream is piped");
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send((stream, buffer[..length].to_vec())).is_ok()
        {}
    });
}

/// The end of a stream.
#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    kept: usize,
    lost_lines: usize,
    is_cut: bool,
}

impl Tail {
    fn push(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
        if self.bytes.len() > 2 * self.kept {
            let lost = self.bytes.drain(..self.bytes.len() - self.kept);
            self.lost_lines += lost.filter(|&byte| byte == b'\n').count();
            self.is_cut = true;
        }
    }

    /// The rest of a line that was cut could pass for something else, so it is dropped.
    fn whole_lines(&self) -> Printed {
        if !self.is_cut {
            return Printed::new(&self.bytes, 0);
        }
        let mut parts = self.bytes.splitn(2, |byte| b"\r\n".contains(byte));
        let kept = parts.nth(1).filter(|kept| !kept.trim_ascii().is_empty());
        Printed::new(kept.unwrap_or(b"(a line that is too long to be an answer)"), self.lost_lines + 1)
    }
}

fn start(
    Launch { arguments, stdin, folder, is_metered }: Launch,
    has_timeout: bool,
) -> Result<Process, String> {
    let program = find_program(&arguments[0], folder)?;
    let mut command = Command::new(&program);
    if is_metered {
        command = Command::new(find_meter()?);
        command.arg(METER_FLAG).arg(&program);
    }
    // Python would hold its output back, and lose it at the timeout.
    if has_timeout {
        command.env("PYTHONUNBUFFERED", "1");
    }
    command
        .args(&arguments[1..])
        .current_dir(folder)
        .stdin(if stdin.is_some() { Stdio::piped() } else { Stdio::null() })
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut process = Process::spawn(&mut command).map_err(|error| {
        let cause = why_not_started(&program).unwrap_or_else(|| error.to_string());
        format!("cannot start `{}`: {cause}", arguments[0])
    })?;
    if let Some((mut pipe, text)) = process.child.stdin.take().zip(stdin) {
        // A solver need not read it all, and must not be waited for.
        thread::spawn(move || pipe.write_all(text.as_bytes()));
    }
    Ok(process)
}
