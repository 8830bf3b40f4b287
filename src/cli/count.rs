use std::time::{Duration, Instant};

use super::Exit;
use super::options::{Puzzle, Threads};
use super::output::{print, progress_bar};
use super::signals::Interrupt;

/// A count that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// Print the number of solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench count 12\n  nqbench count 12 --fundamental\n  nqbench count 8 \
                        --fixed 1A")]
pub struct Args {
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn execute(self) -> Exit {
        let (interrupt, started) = (Interrupt::watch(), Instant::now());
        let bar = progress_bar("counting", "parts", true);
        let progress = |done: u64, parts: u64| {
            if started.elapsed() > PATIENCE {
                bar.update(|state| {
                    state.set_len(parts);
                    state.set_pos(done.max(state.pos()));
                });
            }
        };
        let count = self.puzzle.get().count(self.threads.threads, &interrupt.cancel, progress)?;
        drop(bar);
        print(format!("{}\n", count.ok_or_else(|| interrupt.stop())?))
    }
}
