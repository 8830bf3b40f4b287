mod flags;
mod summary;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use clap::ArgMatches;

use self::flags::Chosen;
pub use self::flags::{add_algorithms, with_long_flags};
use super::Exit;
use super::options::whole;
use super::output::{print, print_json, say};
use super::signals::Interrupt;
use crate::search::{Counter, Registry, Status};

use crate::experiment::Entry;
use crate::external::Fingerprints;
use crate::report::{row_as_json, solve_command};
use crate::runner::Searcher;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::viewer;

/// Do one run, and show its board
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "ALGORITHM",
    subcommand_help_heading = "Algorithms",
    disable_help_subcommand = true
)]
#[command(after_help = "Examples:\n  nqbench solve tabu -n 12 --tabu-size 32 --seed 7\n  nqbench solve \
                        beam -n 8 --html beam.html")]
pub struct Args {
    /// The board's size [default: 8, or that of the instance file]
    #[arg(
        short,
        long = "n-queen",
        alias = "n",
        alias = "n-queens",
        value_name = "N",
        global = true,
        allow_negative_numbers = true
    )]
    n: Option<String>,
    /// The run's seed, as in the `seed` column of runs.csv [default: a random one]
    #[arg(long, value_parser = whole, global = true)]
    seed: Option<u64>,
    /// The run's number, for an external solver that has the placeholder {repetition}
    #[arg(long, default_value = "1", global = true)]
    repetition: u32,
    /// Print each improvement
    #[arg(long, global = true)]
    trace: bool,
    /// Count the checks of a complete search
    #[arg(long, global = true)]
    count_checks: bool,
    /// Write a page that replays the run step by step
    #[arg(long, value_name = "FILE", global = true)]
    html: Option<PathBuf>,
    /// Draw the board in plain ASCII
    #[arg(long, global = true)]
    ascii: bool,
    /// JSON has the keys of a row of runs.csv
    #[arg(long, default_value = "text", value_enum, global = true)]
    format: Format,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    /// The algorithm and its flags are in `matches`, because only the registry can say what they mean.
    pub fn execute(self, matches: &ArgMatches, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let chosen = Chosen::read(matches, registry).map_err(Error::BadInput)?;
        let entry = self.entry(&chosen)?;
        let folder = &chosen.folder;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 33);
        let mut searcher = Searcher::new(&entry, folder, &interrupt.cancel);
        searcher.solve_repetition(self.repetition, seed).ok_or_else(|| interrupt.stop())?;
        let outcome = searcher.outcome();
        if let Some(path) = &self.html {
            // Recording takes time, so it gets a run of its own, with the same draws.
            let has_timed_out = entry.setting.timeout().is_some_and(|timeout| outcome.duration >= timeout);
            let cut_at = if has_timed_out { outcome.counts.nodes() } else { None };
            let film = Searcher::new(&entry, folder, &interrupt.cancel)
                .film(seed, cut_at)
                .ok_or_else(|| interrupt.stop())?;
            let command = solve_command(&entry, seed, folder, &registry.program);
            files::replace_with(path, viewer::page(&entry, seed, outcome, &film, &command))?;
            say(format_args!("wrote {}", path.display()));
        }
        match self.format {
            Format::Json => print_json(&row_as_json(&entry, seed, outcome))?,
            Format::Text => print(summary::text(&entry, seed, outcome, searcher.facts(), self.ascii))?,
        }
        if outcome.status == Status::Error { Err(Error::Failed(outcome.note.clone()).into()) } else { Ok(()) }
    }

    fn entry(&self, chosen: &Chosen) -> Result<Entry> {
        let Chosen { algorithm, values, folder } = chosen;
        let given: Vec<(&str, &str)> = values
            .iter()
            .map(|(key, text)| (key.as_str(), text.as_str()))
            .chain(self.n.as_deref().map(|n| ("n", n)))
            .collect();
        let mut entry = Entry { trace: self.trace, ..Entry::from_flags(algorithm, &given)? };
        let setting = &mut entry.setting;
        let declared = given.iter().filter_map(|(key, _)| algorithm.parameter(key));
        for parameter in declared.filter(|parameter| !setting.uses(parameter)) {
            say(format_args!("note: {} has no effect with these choices", parameter.name));
        }
        if self.html.is_some() && !algorithm.shows_frames {
            return Err(Error::BadInput(format!(
                "{} shows no steps, so --html has nothing to replay; leave it out",
                algorithm.name
            )));
        }
        if self.html.is_some() && setting.n > viewer::MAX_N {
            return Err(Error::BadInput(format!(
                "a board of n = {} is too large to draw; --html takes n up to {}",
                setting.n,
                viewer::MAX_N
            )));
        }
        algorithm.executor.check_ready(&[setting], folder).map_err(Error::BadInput)?;
        Fingerprints::new(folder).add_to(setting);
        if self.count_checks && !algorithm.counters.contains(&Counter::CHECKS) {
            return Err(Error::BadInput(format!(
                "{} makes no checks that could be counted; leave --count-checks out",
                algorithm.name
            )));
        }
        entry.recording.counters.extend(self.count_checks.then_some(Counter::CHECKS));
        if let Some(caution) = (algorithm.caution)(&entry.setting) {
            say(format_args!("note: {caution}"));
        }
        Ok(entry)
    }
}
