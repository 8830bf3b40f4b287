//! Runs a program in bounded memory, and leaves none of its children behind.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::find_program;
use crate::search::{Halt, Run};
use crate::support::names::one_line;

const STDERR_KEPT: usize = 400;
const POLL: Duration = Duration::from_millis(2);
/// How long to wait for pipes that a runaway child holds open after the solver has ended.
const GRACE: Duration = Duration::from_millis(250);

pub struct Output {
    pub status: ExitStatus,
    pub duration: Duration,
    /// The last line of standard output that is not blank, unless it was too long to keep.
    pub last_line: Option<String>,
    /// The end of standard error, on one line.
    pub stderr: String,
}

/// The inner error says why the program could not be run.
pub fn execute(arguments: &[String], folder: &Path, run: &mut Run) -> Result<Result<Output, String>, Halt> {
    let mut solver = match Process::start(arguments, folder) {
        Ok(solver) => solver,
        Err(cause) => return Ok(Err(cause)),
    };
    let (sender, chunks) = mpsc::sync_channel(16);
    forward(solver.0.stdout.take(), 0, sender.clone());
    forward(solver.0.stderr.take(), 1, sender);
    let mut tails = [Tail::new(16 * run.n + (1 << 20)), Tail::new(STDERR_KEPT)];
    let status = loop {
        run.poll()?;
        match solver.0.try_wait() {
            Ok(Some(status)) => break status,
            Ok(None) => {}
            Err(error) => return Ok(Err(format!("cannot wait for the solver: {error}"))),
        }
        match chunks.recv_timeout(POLL) {
            Ok((stream, chunk)) => tails[stream].push(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            // Closed pipes mostly mean that the solver is about to end.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL / 40),
        }
    };
    let duration = run.elapsed();
    drop(solver);
    let deadline = Instant::now() + GRACE;
    while let Some((stream, chunk)) =
        deadline.checked_duration_since(Instant::now()).and_then(|left| chunks.recv_timeout(left).ok())
    {
        tails[stream].push(&chunk);
    }
    // A scheduler's signal reaches the solver too. That is an interruption, not a crash.
    if status.code().is_none() {
        thread::sleep(10 * POLL);
        run.poll()?;
    }
    let [stdout, stderr] = tails;
    let stderr = one_line(&String::from_utf8_lossy(stderr.end())).trim().to_owned();
    Ok(Ok(Output { status, duration, last_line: stdout.last_line(), stderr }))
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
struct Tail {
    bytes: Vec<u8>,
    kept: usize,
    is_cut: bool,
}

impl Tail {
    fn new(kept: usize) -> Self {
        Self { bytes: Vec::new(), kept, is_cut: false }
    }

    fn push(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
        if self.bytes.len() > 2 * self.kept {
            self.bytes.drain(..self.bytes.len() - self.kept);
            self.is_cut = true;
        }
    }

    fn end(&self) -> &[u8] {
        &self.bytes[self.bytes.len().saturating_sub(self.kept)..]
    }

    fn last_line(&self) -> Option<String> {
        let text = self.bytes.trim_ascii_end();
        let start = text.iter().rposition(|byte| b"\r\n".contains(byte)).or((!self.is_cut).then_some(0))?;
        Some(String::from_utf8_lossy(&text[start..]).trim_start_matches('\u{feff}').trim().to_owned())
    }
}

/// A running solver. Dropping it ends the solver and its children.
struct Process(Child);

impl Process {
    fn start(arguments: &[String], folder: &Path) -> Result<Self, String> {
        let mut command = Command::new(find_program(&arguments[0], folder)?);
        command
            .args(&arguments[1..])
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Self).map_err(|error| format!("cannot start `{}`: {error}", arguments[0]))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process, kill_process_group};
            let is_running = matches!(self.0.try_wait(), Ok(None));
            let strays = if is_running { descendants(self.0.id() as i32) } else { Vec::new() };
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            for stray in strays.into_iter().filter_map(Pid::from_raw) {
                let _ = kill_process(stray, Signal::KILL);
            }
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Finds the children that have left the solver's process group, where there is a `/proc` to ask.
#[cfg(unix)]
fn descendants(root: i32) -> Vec<i32> {
    let with_parent = |entry: std::fs::DirEntry| -> Option<(i32, i32)> {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        Some((id, stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?))
    };
    let processes: Vec<(i32, i32)> =
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(with_parent).collect();
    let mut family = vec![root];
    let mut visited = 0;
    while let Some(&ancestor) = family.get(visited) {
        family.extend(processes.iter().filter(|&&(_, parent)| parent == ancestor).map(|&(id, _)| id));
        visited += 1;
    }
    family
}
