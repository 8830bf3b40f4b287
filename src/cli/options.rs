//! Options that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::pipeline::Project;
use crate::report::Format;
use crate::search::{Choice, Registry};
use crate::store::{load_experiment, load_for_reading};
use crate::support::error::{Error, Result};
use crate::support::{files, spelling};

#[derive(clap::Args)]
pub struct Out {
    /// The folder that holds results/ and plots/
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
}

#[derive(clap::Args)]
pub struct TableFormat {
    /// How to print tables
    #[arg(long, default_value = "text", ignore_case = true, value_parser = choice::<Format>())]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=crate::experiment::limits::THREADS))]
    pub threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct Frozen {
    /// Read this copy of the experiment file in its place, as the jobs of `submit` do
    #[arg(long, value_name = "COPY", hide = true)]
    pub frozen: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Puzzle {
    /// The board's size
    #[arg(value_parser = crate::search::Setting::parse_n, allow_negative_numbers = true)]
    pub n: usize,
    /// Only one solution for each class of turned and mirrored ones
    #[arg(long)]
    pub fundamental: bool,
    /// Queens placed beforehand, such as "1A" or "1A 4F"
    #[arg(long, value_name = "SQUARES", default_value = "", hide_default_value = true)]
    pub fixed: String,
}

impl Puzzle {
    pub fn get(&self) -> crate::runner::Puzzle<'_> {
        crate::runner::Puzzle { n: self.n, fixed: &self.fixed, fundamental: self.fundamental }
    }
}

pub fn choice<C: Choice + Send + Sync>() -> impl TypedValueParser<Value = C> {
    PossibleValuesParser::new(C::SPELLINGS.iter().map(|spellings| spellings[0]))
        .try_map(|text| C::parse("value", &text))
}

/// A count such as `10000`, `10_000` or `1e4`.
pub fn whole(text: &str) -> Result<u64, &'static str> {
    spelling::whole(text).and_then(|count| count.try_into().ok()).ok_or("give a whole number, 0 or more")
}

impl Out {
    /// The experiment alone, before any cell has its stored winner.
    pub fn read(&self, file: &Path, registry: &Registry) -> Result<Project> {
        Ok(Project::new(load_experiment(file, None, registry)?, &self.out))
    }

    /// Like [`Self::read`], for a command that must execute no plug-in.
    pub fn read_only(&self, file: &Path, frozen: Option<&Path>, registry: &Registry) -> Result<Project> {
        Ok(Project::new(load_for_reading(file, frozen, &self.out, registry)?, &self.out))
    }

    /// For a command that only reads the stored runs, whatever has become of their solvers.
    pub fn open_as_stored(&self, file: &Path, frozen: Option<&Path>, registry: &Registry) -> Result<Project> {
        Project::as_stored(self.read_only(file, frozen, registry)?.experiment, &self.out)
    }

    /// Reads and checks every file before any work starts.
    pub fn read_all(files: &[PathBuf], read: impl Fn(&Path) -> Result<Project>) -> Result<Vec<Project>> {
        let paths = files.iter().flat_map(|pattern| files::matching(pattern));
        let projects: Vec<Project> = paths.map(|file| read(&file)).collect::<Result<_>>()?;
        for (index, Project { experiment, .. }) in projects.iter().enumerate() {
            if let Some(twin) = projects[..index]
                .iter()
                .map(|other| &other.experiment)
                .find(|other| other.name == experiment.name && other.text != experiment.text)
            {
                let (a, b) = (twin.path.display(), experiment.path.display());
                return Err(Error::BadInput(format!(
                    "{a} and {b} have the same name, so they would share a results folder; rename one"
                )));
            }
        }
        Ok(projects)
    }
}
