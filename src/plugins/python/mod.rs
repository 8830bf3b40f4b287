//! Operators and searches in Python. Each thread has a worker process, so every core is used and a crash costs one run.

mod call;
mod description;
mod interpreter;
mod worker;

use std::path::Path;

use self::call::Call;
pub use self::description::Description;
use self::description::{File, Part, PartKind};
pub use self::interpreter::Interpreter;
pub use self::worker::first_traceback;
use super::{UsersOperator, UsersSearch, declare};
use crate::algorithms::genetic::GENETIC;
use crate::algorithms::genetic::plugged::{Batched, Function, OwnOperator, Slot};
use crate::external::Trouble;
use crate::search::{Algorithm, DefaultLimit, Executor, Measure, Registry, Search, Series, Setting};
use crate::support::cancel::Cancel;
use crate::support::names::{capitalised, kept, one_line};
use crate::support::stopwatch::Clock;

const MAX_N: usize = 1_000_000;

/// An experiment's Python files.
#[derive(Debug)]
pub struct Plugins {
    pub interpreter: Interpreter,
    pub description: Description,
}

impl Plugins {
    /// Adds their parts to the registry.
    pub fn register(self, registry: &mut Registry) -> Result<&'static Self, String> {
        let plugins: &'static Self = Box::leak(Box::new(self));
        let mut operators = Vec::new();
        let mut searches = Vec::new();
        let mut functions = Vec::new();
        for (file, part) in plugins.parts() {
            if functions.contains(&part.name()) {
                return Err(format!(
                    "{}:{}: another part is called `{}` too; rename one",
                    file.path,
                    part.line,
                    part.name()
                ));
            }
            functions.push(part.name());
            match slot_of(part) {
                Some(slot) => operators.push(plugins.operator(file, part, slot)),
                None => searches.push(plugins.search(file, part)),
            }
        }
        let has_rust_operators =
            registry.get(GENETIC.name).is_some_and(|genetic| genetic.executor.is_plug_in());
        if has_rust_operators && !operators.is_empty() {
            return Err(
                "this program has operators in Rust, and cannot add any in Python; use nqbench itself"
                    .to_owned(),
            );
        }
        declare(registry, &Vec::from_iter(&operators), &Vec::from_iter(&searches), plugins)?;
        if !operators.is_empty()
            && let Some(genetic) = registry.get(GENETIC.name)
        {
            let mut method = genetic.method.trim_end().to_owned();
            for (_, part) in plugins.parts().filter(|(_, part)| !part.about.is_empty()) {
                let Some(slot) = slot_of(part) else { continue };
                method +=
                    &format!("\n\nYour {} `{}`: {}", slot.parameter(), part.name(), one_line(&part.about));
            }
            registry.put(Box::leak(Box::new(Algorithm { method: method.leak(), ..*genetic })));
        }
        Ok(plugins)
    }

    /// The files that a run executes, with the interpreter if the user names one.
    pub fn sources(&self) -> indexmap::IndexSet<&str> {
        let sources =
            self.description.files.iter().flat_map(|file| &file.sources).map(|(path, _)| path.as_str());
        self.interpreter.chosen.as_deref().into_iter().chain(sources).collect()
    }

    fn parts(&self) -> impl Iterator<Item = (&File, &Part)> {
        self.description.files.iter().flat_map(|file| file.parts.iter().map(move |part| (file, part)))
    }

    fn operator(&'static self, file: &'static File, part: &'static Part, slot: Slot) -> UsersOperator {
        let build =
            move |setting: &Setting| -> Box<dyn Batched> { Box::new(Call::new(self, file, part, setting)) };
        UsersOperator {
            own: OwnOperator {
                name: part.name(),
                function: Function::Batched(slot, Box::leak(Box::new(build))),
            },
            parameters: part.parameters.iter().map(|keyword| keyword.parameter()).collect(),
            revision: file.revision(),
        }
    }

    fn search(&'static self, file: &'static File, part: &'static Part) -> UsersSearch {
        let build =
            move |setting: &Setting| -> Box<dyn Search> { Box::new(Call::new(self, file, part, setting)) };
        let (about, method) = part.about.split_once('\n').unwrap_or((&part.about, ""));
        let title = |name: &str| kept(&capitalised(&name.replace('_', " ")));
        let algorithm = Algorithm {
            name: part.name(),
            about: if about.is_empty() { "A search in Python" } else { about },
            method: method.trim(),
            max_n: MAX_N,
            node: Some("a board that it scores, or a unit of work that it counts itself"),
            step: file.counts_steps.then_some("a round of the search's loop"),
            default_max_nodes: Some(DefaultLimit { formula: "1000000", nodes: |_| 1_000_000 }),
            is_deterministic: if part.deterministic { |_| true } else { |_| false },
            executor: self,
            build: Box::leak(Box::new(build)),
            ..Algorithm::BASE
        };
        let measure = |name: &'static String| Measure {
            is_repeatable: true,
            ..Measure::extra(name).titled(title(name))
        };
        UsersSearch {
            algorithm,
            parameters: part.parameters.iter().map(|keyword| keyword.parameter()).collect(),
            series: part.series.iter().map(|name| Series::new(name, title(name))).collect(),
            measures: part.measures.iter().map(measure).collect(),
            revision: file.revision(),
            is_random: !part.deterministic,
            takes_instances: true,
        }
    }
}

fn slot_of(part: &Part) -> Option<Slot> {
    match part.kind {
        PartKind::Selection => Some(Slot::Selection),
        PartKind::Crossover => Some(Slot::Crossover),
        PartKind::Mutation => Some(Slot::Mutation),
        PartKind::Search => None,
    }
}

impl Executor for Plugins {
    fn clock(&self) -> Clock {
        Clock::Wall
    }

    fn plug_in_options(&self, setting: &Setting) -> Vec<(&'static str, String)> {
        let is_used = |part: &Part| {
            let chosen =
                slot_of(part).map_or(Some(setting.algorithm.name), |slot| setting.text(slot.parameter()));
            chosen.is_some_and(|name| name.eq_ignore_ascii_case(&part.function))
        };
        let Interpreter { chosen, folder } = &self.interpreter;
        let from_here = |path: &str| {
            if folder == Path::new(".") { path.to_owned() } else { folder.join(path).display().to_string() }
        };
        let files = self.description.files.iter().filter(|file| file.parts.iter().any(is_used));
        let mut options: Vec<_> = files.map(|file| ("plugin", from_here(&file.path))).collect();
        if !options.is_empty()
            && let Some(python) = chosen
        {
            let is_path = Path::new(python).components().count() > 1;
            options.push(("python", if is_path { from_here(python) } else { python.clone() }));
        }
        options
    }

    fn check_ready(&self, settings: &[&Setting], _folder: &Path) -> Result<(), String> {
        if settings.iter().any(|setting| setting.uses_python())
            && let Err(Trouble::Fault(fault)) = worker::start(self, &Cancel::default())
        {
            return Err(fault);
        }
        Ok(())
    }
}
