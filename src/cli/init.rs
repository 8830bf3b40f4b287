use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::{print, say};
use super::{Exit, plugin};
use crate::support::error::{Error, cannot};
use crate::support::{files, names};

/// An example's files, as paths under `experiments/` with their contents. The first is the experiment.
type Files = &'static [(&'static str, &'static str)];

macro_rules! example {
    ($name:literal $(, $more:literal)*) => {
        ($name, &[
            (concat!($name, ".toml"), include_str!(concat!("../../experiments/", $name, ".toml"))),
            $(($more, include_str!(concat!("../../experiments/", $more))),)*
        ])
    };
}

const EXAMPLES: &[(&str, Files)] = &[
    ("starter", &[("starter.toml", include_str!("starter.toml"))]),
    example!("beam", "published/beam.csv"),
    example!("tabu", "published/tabu.csv"),
    example!("heuristics"),
    example!("hill-climbing", "published/hill-climbing.csv"),
    example!("annealing"),
    example!("ga-operators"),
    example!("ga-tuning"),
    example!("ga-fair"),
    example!("lookahead", "published/lookahead.csv"),
    example!("counting", "published/counting.csv"),
    example!("scaling"),
    example!("min-conflicts"),
    example!("restarts"),
    example!("checks"),
    example!("large-boards"),
    example!("local-search"),
    example!("randomized-optimization"),
    example!("uninformed"),
    example!("phase-transition", "published/phase-transition.csv"),
    example!("blocked"),
    example!("python", "plugins/mine.py"),
    example!("swarms", "plugins/particle_swarm.py", "plugins/ant_colony.py"),
    example!("paper", "paper.tex"),
    example!("external", "solvers/swaps.awk"),
    example!(
        "grading",
        "solvers/drawing.awk",
        "solvers/matrix.awk",
        "solvers/asking.awk",
        "solvers/careless.awk"
    ),
];

/// Write an example experiment into experiments/, or list the examples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench init\n  nqbench init starter")]
pub struct Args {
    /// The example; `starter` is a commented file to make your own, and `plugin` a crate for your own operator
    example: Option<String>,
}

impl Args {
    pub fn execute(self, program: &str) -> Exit {
        let Some(wanted) = self.example else { return list() };
        let wanted = wanted.trim_end_matches(".toml");
        if names::same(wanted, "plugin") {
            write_new(&plugin::files())?;
            say(plugin::next_steps());
            return Ok(());
        }
        let Some((name, example)) = EXAMPLES.iter().find(|(name, _)| names::same(name, wanted)) else {
            let known: Vec<&str> = EXAMPLES.iter().map(|(name, _)| *name).chain(["plugin"]).collect();
            return Err(Error::BadInput(names::unknown("example", wanted, &known)).into());
        };
        write_new(&Vec::from_iter(example.iter().map(|(path, text)| (place_of(path), (*text).to_owned()))))?;
        let papers = example.iter().map(|(path, _)| path).filter(|path| path.ends_with(".tex"));
        let typeset: String = papers.map(|path| format!(", and then pdflatex {path}, twice")).collect();
        say(format_args!("next: {program} run experiments/{name}.toml{typeset}"));
        Ok(())
    }
}

/// Writes nothing if any of the files is there with other contents.
fn write_new(targets: &[(PathBuf, String)]) -> Exit {
    let differs = |(path, text): &&(PathBuf, String)| {
        path.exists() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
    };
    if let Some((path, _)) = targets.iter().find(differs) {
        return Err(Error::Failed(format!(
            "{} already exists, and init never overwrites; move it away first",
            path.display()
        ))
        .into());
    }
    for (path, text) in targets {
        if path.exists() {
            say(format_args!("{} is already there", path.display()));
            continue;
        }
        path.parent().into_iter().try_for_each(files::create_folder)?;
        File::create_new(path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(cannot("write", path))?;
        say(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

/// A paper stands beside `results/` and `plots/`, where LaTeX finds them.
fn place_of(path: &str) -> PathBuf {
    Path::new(if path.ends_with(".tex") { "" } else { "experiments" }).join(path)
}

fn list() -> Exit {
    let line = |(name, example): &(&str, Files)| {
        let table: toml::Table = example[0].1.parse().unwrap_or_default();
        format!("{name:24} {}\n", table.get("title").and_then(toml::Value::as_str).unwrap_or_default())
    };
    print(EXAMPLES.iter().map(line).collect::<String>())?;
    say("\n`nqbench init NAME` writes one into experiments/. `nqbench init starter` gives a commented file \
         to make your own, `nqbench init python` a study of your own operators, and `nqbench init plugin` a Rust crate for them.");
    Ok(())
}
