//! The files of a report. Each carries a mark with its own name, so a later report can tell them from
//! the user's files, and from the user's renamed copies, even in a fresh clone.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use crate::plot;
use crate::support::error::{Error, Result};
use crate::support::files;

/// How far into a file its mark may stand.
const MARK_REACH: u64 = 2048;

pub struct MarkedFile {
    name: String,
    bytes: Vec<u8>,
}

/// Plain ASCII without `--`, which suits PNG and every kind of comment.
fn mark(name: &str) -> String {
    format!("[written by nqbench as {}]", name.escape_default().to_string().replace("--", "-~"))
}

impl MarkedFile {
    /// SVG, HTML or Markdown.
    pub fn markup(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), bytes: format!("<!-- {} -->\n{text}", mark(name)).into_bytes() }
    }

    pub fn latex(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            bytes: format!("% {} Needs \\usepackage{{booktabs}}.\n{text}", mark(name)).into_bytes(),
        }
    }

    pub fn png(name: &str, svg: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), bytes: plot::png(svg, &mark(name))? })
    }
}

fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(MARK_REACH).read_to_end(&mut start)).is_ok();
    is_read
        && String::from_utf8_lossy(&start)
            .contains(&mark(&path.file_name().unwrap_or_default().to_string_lossy()))
}

/// Makes these the only files of ours in their folders. Nothing is written if a user's file is in the way.
pub fn replace_all(folders: &[(&Path, &[MarkedFile])]) -> Result<()> {
    let mut paths =
        folders.iter().flat_map(|(folder, wanted)| wanted.iter().map(|file| folder.join(&file.name)));
    if let Some(foreign) = paths.find(|path| path.exists() && !is_ours(path)) {
        let problem =
            "is in the way of the report, and nqbench did not write it; move it, and run `nqbench report`";
        return Err(Error::Failed(format!("{} {problem}", foreign.display())));
    }
    for (folder, wanted) in folders {
        files::create_folder(folder)?;
        let is_stale = |path: &&std::path::PathBuf| {
            !wanted.iter().any(|file| path.ends_with(&file.name)) && is_ours(path)
        };
        files::files_in(folder, "")?.iter().filter(is_stale).try_for_each(|stale| files::remove(stale))?;
        wanted.par_iter().try_for_each(|file| files::replace_with(&folder.join(&file.name), &file.bytes))?;
    }
    Ok(())
}
