//! Ctrl-C, Ctrl-Z, SIGTERM and a closed terminal.

use std::sync::{Arc, Mutex};

use super::{Exit, Stop};
use crate::support::cancel::Cancel;
use crate::support::parallel::locked;

pub const INTERRUPTED: u8 = 130;

/// Turns a signal into a request to cancel.
pub struct Interrupt {
    pub cancel: Cancel,
    advice: Arc<Mutex<String>>,
}

impl Interrupt {
    pub fn watch() -> Self {
        let interrupt =
            Self { cancel: Cancel::default(), advice: Arc::new(Mutex::new("Interrupted.".to_owned())) };
        #[cfg(unix)]
        interrupt.listen();
        interrupt
    }

    #[cfg(unix)]
    fn listen(&self) {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP, SIGXFSZ};

        // Catching SIGXFSZ turns a file size limit into an ordinary write error.
        let wanted =
            [SIGINT, SIGTERM, SIGTSTP, SIGXFSZ].into_iter().chain((!is_under_nohup()).then_some(SIGHUP));
        let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
        let (cancel, advice) = (self.cancel.clone(), self.advice.clone());
        std::thread::spawn(move || {
            for signal in signals.forever() {
                match signal {
                    SIGTSTP => pause(),
                    SIGXFSZ => {}
                    _ => break,
                }
            }
            cancel.request();
            // Searches stop at once, and their rows reach the journal. Sorting millions of them may
            // take longer, and can be left to the next run: the store outlives any sudden end.
            std::thread::sleep(std::time::Duration::from_millis(700));
            super::output::say(locked(&advice));
            std::process::exit(INTERRUPTED.into());
        });
    }

    /// Sets what to tell the user if the command is interrupted from now on.
    pub fn advise(&self, advice: String) {
        *locked(&self.advice) = advice;
    }

    pub fn stop(&self) -> Stop {
        Stop::Interrupted(locked(&self.advice).clone())
    }

    pub fn check(&self) -> Exit {
        if self.cancel.requested() { Err(self.stop()) } else { Ok(()) }
    }
}

/// Stops the process, as Ctrl-Z would have, and lets the runs in progress know of it.
#[cfg(unix)]
fn pause() {
    use std::sync::atomic::Ordering;

    use crate::support::cancel::PAUSES;

    PAUSES.fetch_add(1, Ordering::SeqCst);
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP);
    PAUSES.fetch_add(1, Ordering::SeqCst);
}

/// Whether SIGHUP is to be ignored, which catching it would undo. Linux says so. Elsewhere the sign is
/// that `nohup` has taken the output away from the terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;

    const HANGUP_BIT: u128 = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & HANGUP_BIT != 0,
        None => !std::io::stderr().is_terminal(),
    }
}
