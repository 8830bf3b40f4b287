//! A program that stays, and answers the lines that it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::child::Process;
use crate::search::{Halt, Run};
use crate::support::cancel::Cancel;

const POLL: Duration = Duration::from_millis(2);
const LONGEST_START: Duration = Duration::from_secs(30);
/// How long a program has to answer after the timeout, before it is ended.
const LAST_WORDS: Duration = Duration::from_millis(250);
const LONGEST_LINE: u64 = 1 << 28;

/// Dropping it ends the program and its children. Its faults are worded to follow the program's name, as in
/// "ended with exit status: 1".
pub struct Channel {
    process: Process,
    input: ChildStdin,
    lines: Receiver<Vec<u8>>,
}

/// Why a program gave no answer. Its channel is then of no more use.
pub enum Trouble {
    Fault(String),
    Halted(Halt),
}

impl Trouble {
    /// Puts a fault into other words, and leaves a halt as it is.
    pub fn map_fault(self, reworded: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Fault(fault) => Self::Fault(reworded(fault)),
            halted => halted,
        }
    }
}

impl Channel {
    /// The program's standard error is that of nqbench.
    pub fn start(command: &mut Command) -> std::io::Result<Self> {
        let mut process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let input = process.child.stdin.take().expect("it is piped");
        let mut output = BufReader::new(process.child.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let length = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).unwrap_or(0);
                if length == 0 || sender.send(line).is_err() {
                    return;
                }
            }
        });
        Ok(Self { process, input, lines })
    }

    /// A program that has ended shows that when its answer is due.
    pub fn send(&mut self, mut line: Vec<u8>) {
        line.push(b'\n');
        let _ = self.input.write_all(&line);
    }

    /// Waits for the line by which the program says that it is ready. No run's timeout applies to that.
    pub fn first_line(&mut self, cancel: &Cancel) -> Result<Vec<u8>, Trouble> {
        let started = Instant::now();
        while started.elapsed() <= LONGEST_START {
            let heard = self.listen();
            if cancel.requested() {
                return Err(Trouble::Halted(Halt::Cancelled));
            }
            if let Some(line) = heard? {
                return Ok(line);
            }
        }
        Err(Trouble::Fault(format!("was not ready after {} seconds", LONGEST_START.as_secs())))
    }

    /// Waits for a line during a run. It may come a little after the run's timeout.
    pub fn next_line(&mut self, run: &mut Run) -> Result<Vec<u8>, Trouble> {
        loop {
            let heard = self.listen();
            if let Err(halt) = run.poll()
                && (halt == Halt::Cancelled || run.overtime() > LAST_WORDS)
            {
                return Err(Trouble::Halted(halt));
            }
            if let Some(line) = heard? {
                return Ok(line);
            }
        }
    }

    /// `None` if no line has come yet.
    fn listen(&mut self) -> Result<Option<Vec<u8>>, Trouble> {
        match self.lines.recv_timeout(POLL) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                // A scheduler's signal reaches the program too. This pause lets it show as an interruption.
                thread::sleep(10 * POLL);
                Err(Trouble::Fault(match self.process.child.try_wait() {
                    Ok(Some(status)) => format!("ended with {status}"),
                    _ => "closed its output".to_owned(),
                }))
            }
        }
    }
}
