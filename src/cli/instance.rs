use super::Exit;
use super::options::whole;
use super::output::print;
use crate::algorithms::complete::EXACT_COVER;
use crate::experiment::Entry;
use crate::queens::instances::{Instance, SIZES, csplib, dimacs};
use crate::search::instances::{BLOCKED, DIAGONALS, INSTANCE, KEEP_FREE, PLACED};
use crate::search::{Algorithm, Setting};
use crate::support::error::Error;

/// It takes instances of every size.
static ANY_SEARCH: Algorithm = Algorithm { name: "an instance", max_n: *SIZES.end(), ..EXACT_COVER };

/// Print an instance, in CSPLib's format or as a formula for SAT solvers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench instance -n 14 --diagonals 12 --seed 7\n  nqbench instance \
                        --instance hard.param --format cnf")]
pub struct Args {
    /// The board's size [default: 8, or that of the file]
    #[arg(short, long = "n", value_name = "N")]
    n: Option<String>,
    #[arg(long, value_name = "COUNT", help = DIAGONALS.help)]
    diagonals: Option<String>,
    #[arg(long, value_name = "COUNT", help = BLOCKED.help)]
    blocked: Option<String>,
    #[arg(long, value_name = "COUNT", help = KEEP_FREE.help, requires = "blocked")]
    keep_free: Option<String>,
    #[arg(long, value_name = "COUNT", help = PLACED.help)]
    placed: Option<String>,
    #[arg(long, value_name = "FILE", help = INSTANCE.help)]
    instance: Option<String>,
    /// The seed of the run that has this instance, as in the `seed` column of runs.csv
    #[arg(long, value_parser = whole, default_value = "1")]
    seed: u64,
    /// `cnf` is the DIMACS format
    #[arg(long, value_enum, default_value = "csplib")]
    format: Format,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    #[value(alias = "param")]
    Csplib,
    #[value(alias = "dimacs")]
    Cnf,
}

impl Args {
    pub fn execute(self) -> Exit {
        let flags = [
            ("n", &self.n),
            (DIAGONALS.name, &self.diagonals),
            (BLOCKED.name, &self.blocked),
            (KEEP_FREE.name, &self.keep_free),
            (PLACED.name, &self.placed),
            (INSTANCE.name, &self.instance),
        ];
        let given = Vec::from_iter(flags.iter().filter_map(|(key, text)| Some((*key, text.as_deref()?))));
        let entry = Entry::from_flags(&ANY_SEARCH, &given)?;
        let Setting { n, .. } = entry.setting;
        let instance = entry.instance(self.seed).map_err(Error::BadInput)?;
        let instance = instance.unwrap_or_else(|| Instance::blocked(n, []).into());
        match self.format {
            Format::Csplib => print(csplib::text(&instance)),
            Format::Cnf if n <= dimacs::MAX_N => print(dimacs::text(&instance)),
            Format::Cnf => {
                Err(Error::BadInput(format!("--format cnf takes n up to {}; lower n", dimacs::MAX_N)).into())
            }
        }
    }
}
