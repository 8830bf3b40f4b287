//! Tells a solver its instance, in a temporary file.

use std::collections::BTreeMap;
use std::io::Write;

use tempfile::TempPath;

use super::command::is_named;
use super::options;
use crate::queens::instances::{Instance, csplib, dimacs};
use crate::search::instances::{self, INSTANCE};
use crate::search::{Goal, Mistake, Role, Run, Setting};

const CNF: &str = "cnf";
pub const PLACEHOLDERS: [&str; 2] = [INSTANCE.name, CNF];

/// Whether the placeholder stands for a file of ours, and not for a parameter of the user's.
pub fn stands_for_file(setting: &Setting, name: &str) -> bool {
    let is_users = setting.values().any(|(key, _)| key.name() == name && key.role != Role::Problem);
    PLACEHOLDERS.contains(&name) && !is_users
}

fn wanted(setting: &Setting) -> impl Iterator<Item = &'static str> {
    PLACEHOLDERS.into_iter().filter(|name| stands_for_file(setting, name) && is_named(setting, name))
}

/// A file for each placeholder that the solver uses. It is removed when its path is dropped.
pub type Files = BTreeMap<&'static str, TempPath>;

pub fn write_files(setting: &Setting, run: &Run) -> std::io::Result<Files> {
    let mut paths = Files::new();
    for name in wanted(setting) {
        let plain = Instance::blocked(run.n, []);
        let instance = run.instance.as_deref().unwrap_or(&plain);
        let (text, suffix) =
            if name == CNF { (dimacs::text(instance), ".cnf") } else { (csplib::text(instance), ".param") };
        let mut file = tempfile::Builder::new().prefix("nqbench-").suffix(suffix).tempfile()?;
        file.write_all(text.as_bytes())?;
        paths.insert(name, file.into_temp_path());
    }
    Ok(paths)
}

pub fn check(setting: &Setting) -> Result<(), Mistake> {
    let refuse = |message: String| Err(Mistake::new(super::COMMAND.name, message));
    let is_persistent = options::is_persistent(setting)?;
    for name in wanted(setting) {
        let most = if name == CNF { dimacs::MAX_N } else { *crate::queens::instances::SIZES.end() };
        if setting.n > most {
            return refuse(format!("{{{name}}} takes n up to {most}\nlower n"));
        }
        if is_persistent {
            return refuse(format!(
                "a persistent solver is started once, so it cannot have {{{name}}}\nread `forbidden` from each request"
            ));
        }
    }
    if instances::Instances::of(setting).is_none() {
        return Ok(());
    }
    if setting.problem().goal == Goal::All {
        return refuse("a solver's count cannot be checked on an instance\nlet it print a board".to_owned());
    }
    if !is_persistent && wanted(setting).next().is_none() {
        return refuse(
            "the solver is not told its instance\nput {instance} or {cnf} in the command".to_owned(),
        );
    }
    Ok(())
}

pub fn caution(setting: &Setting) -> Option<&'static str> {
    let is_pattern = setting.text(INSTANCE.name).is_some_and(|text| text.contains('*'));
    (is_pattern && !stands_for_file(setting, INSTANCE.name)).then_some(
        "beside `n`, {instance} passes the key `instance` to the solver as it is written; to run each file that it matches, remove `n`",
    )
}
