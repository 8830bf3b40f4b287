//! The keys `plugins` and `python`.

use super::fields::Fields;
use super::file::{ExperimentFile, folder_of};
use super::source::Diagnostic;
use crate::plugins::python::{Interpreter, Plugins};
use crate::search::Registry;

pub const PLUGINS: &str = "plugins";
pub const PYTHON: &str = "python";

/// Adds the parts of the file's plug-ins to the registry. None of their code is executed.
pub fn read(
    top: &Fields,
    file: &ExperimentFile,
    registry: &mut Registry,
) -> Result<Option<&'static Plugins>, Diagnostic> {
    let Some(field) = top.get(PLUGINS) else {
        let refusal =
            "`python` runs the plug-ins, and this file has none\nname them, as in plugins = [\"mine.py\"]";
        return top.get(PYTHON).map_or(Ok(None), |field| Err(field.blame_key(refusal)));
    };
    let items = field.items();
    let paths: Vec<String> =
        items.iter().map(|item| Ok(item.text()?.replace('\\', "/"))).collect::<Result<_, _>>()?;
    let folder = folder_of(&file.origin);
    let interpreter = Interpreter { chosen: top.text(PYTHON)?, folder: folder.to_owned() };
    let stored =
        file.stored_plugins.as_ref().filter(|stored| stored.files.iter().map(|file| &file.path).eq(&paths));
    let description = match stored {
        Some(stored) => stored.clone(),
        None => {
            for item in &items {
                file.existing_path(item)?;
            }
            // `python` could name any program, so only a command that runs the experiment starts it.
            let chosen = if file.is_for_reading { None } else { interpreter.chosen.clone() };
            Interpreter { chosen, folder: folder.to_owned() }
                .describe(&paths)
                .map_err(|problem| field.blame(problem))?
        }
    };
    Plugins { interpreter, description }.register(registry).map(Some).map_err(|problem| field.blame(problem))
}
