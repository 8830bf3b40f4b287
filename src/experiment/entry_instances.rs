//! The instances of an entry's runs.

use std::path::Path;
use std::sync::Arc;

use super::instance_files::InstanceFile;
use super::{Entry, Grouping};
use crate::queens::instances::Instance;
use crate::search::generators::Generator;
use crate::search::instances::{INSTANCE, INSTANCE_HASH, Instances};
use crate::search::{Algorithm, Mistake, Problem, Role, Setting, Value};

/// Runs with the same name have the same instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum InstanceName<'a> {
    Plain,
    Drawn { n: usize, generator: Generator, seed: u32 },
    File { hash: &'a str, diagonals: Option<usize> },
}

impl Entry {
    /// The entry of a command line. Its size is 8, unless a flag or an instance file gives one.
    pub fn from_flags(algorithm: &'static Algorithm, flags: &[(&str, &str)]) -> Result<Self, Mistake> {
        let flag = |name: &str| flags.iter().rfind(|(key, _)| *key == name).map(|(_, text)| *text);
        let is_ours = match algorithm.takes_any_key {
            true => flag(INSTANCE_HASH.name).is_some(),
            false => algorithm.has_built_in(&INSTANCE),
        };
        let path = if is_ours { flag(INSTANCE.name) } else { None };
        let Some(path) = path else {
            return Setting::parse(algorithm, &[&[("n", "8")], flags].concat()).map(Self::new);
        };
        let file = InstanceFile::read(Path::new(""), path)
            .map_err(|problem| Mistake::new(INSTANCE.name, problem))?;
        let n = file.instance.n;
        if flag("n").is_some_and(|given| Setting::parse_n(given) != Ok(n)) {
            return Err(Mistake::new("n", format!("{path} has n = {n}\nleave -n out")));
        }
        let entry = Self::of_file(algorithm, flags, &Arc::new(file))?;
        entry.check()?;
        Ok(entry)
    }

    /// `given` has all the setting's values but those that the file gives.
    pub(super) fn of_file(
        algorithm: &'static Algorithm,
        given: &[(&str, &str)],
        file: &Arc<InstanceFile>,
    ) -> Result<Self, Mistake> {
        let n = file.instance.n.to_string();
        let of_file = [("n", n.as_str()), (INSTANCE.name, &file.path), (INSTANCE_HASH.name, &file.hash)];
        let mut values = given.to_vec();
        values.retain(|(key, _)| of_file.iter().all(|(other, _)| key != other));
        values.extend(of_file);
        let groupings = vec![
            (INSTANCE.key(), Grouping::As(Value::Text(file.set.clone().into()))),
            (INSTANCE_HASH.key(), Grouping::NoFactor),
        ];
        Ok(Self { groupings, file: Some(file.clone()), ..Self::new(Setting::unchecked(algorithm, &values)?) })
    }

    pub(super) fn check(&self) -> Result<(), Mistake> {
        self.setting.check()?;
        if let (Some(file), Some(Instances::Files { diagonals: Some(count), .. })) =
            (&self.file, self.setting.instances())
        {
            file.check_diagonals(count).map_err(|problem| Mistake::new("diagonals", problem))?;
        }
        Ok(())
    }

    /// What it shares with its rivals. All the files of a set have the same.
    pub fn problem(&self) -> Problem {
        let mut problem = self.setting.problem();
        if let (Some(Instances::Files { name, .. }), Some(file)) = (&mut problem.instances, &self.file) {
            name.clone_from(&file.set);
        }
        problem
    }

    /// A count that a formula gives is the same choice at every n.
    pub fn instances_by_formula(&self) -> Option<Instances> {
        let is_drawn = matches!(self.setting.instances(), Some(Instances::Drawn(_)));
        let formulas = self.groupings.iter().filter_map(|(key, grouping)| match grouping {
            Grouping::As(formula) if is_drawn && key.role == Role::Problem => {
                Some(format!("{key} = {formula}"))
            }
            _ => None,
        });
        let formulas: Vec<String> = formulas.collect();
        (!formulas.is_empty()).then(|| Instances::Alike(format!("with {}", formulas.join(" and "))))
    }

    /// Whether it belongs to the same setting of the analysis as the entry before it.
    pub fn continues_a_set(&self) -> bool {
        self.tuning_place() > 0 || self.file.as_ref().is_some_and(|file| file.place > 0)
    }

    /// The instance of the run with this seed. `None` is the plain board.
    pub fn instance(&self, seed: u64) -> Result<Option<Arc<Instance>>, String> {
        match self.setting.instances() {
            None | Some(Instances::Alike(_)) => Ok(None),
            Some(Instances::Drawn(generator)) => match generator.draw(self.setting.n, seed) {
                Some(instance) => Ok(Some(Arc::new(instance))),
                None => Err("the generator did not reach this count; ask for fewer".to_owned()),
            },
            Some(Instances::Files { name, diagonals }) => {
                self.file.as_ref().ok_or(format!("{name} was not read"))?.with_first(diagonals).map(Some)
            }
        }
    }

    /// Gives the name of the instance that the run with a seed has.
    pub fn instance_namer<'a>(&'a self) -> impl Fn(u32) -> InstanceName<'a> {
        let instances = self.setting.instances();
        move |seed| match (&instances, &self.file) {
            (&Some(Instances::Drawn(generator)), _) => {
                InstanceName::Drawn { n: self.setting.n, generator, seed }
            }
            (&Some(Instances::Files { diagonals, .. }), Some(file)) => {
                InstanceName::File { hash: &file.hash, diagonals }
            }
            _ => InstanceName::Plain,
        }
    }
}
