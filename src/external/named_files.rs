//! The files that a command names, in whatever position.

use crate::support::order::Arrange;
use std::fs;
use std::path::{Path, PathBuf};

/// No more of a folder is covered, because each run looks at every file.
const MOST_FILES_IN_FOLDER: usize = 5_000;
/// `java Main` and `python3 -m solver` name these.
const IMPLIED_ENDINGS: [&str; 3] = ["", ".class", ".py"];
/// What programs and nqbench itself write.
const OUTPUT_FOLDERS: [&str; 4] = ["results", "plots", "__pycache__", "logs"];
const OUTPUT_ENDINGS: [&str; 6] = ["log", "tmp", "png", "svg", "pyc", "toml"];

/// The words in these arguments that may be the paths of inputs, as in `sh -c "cat a | ./b"` or `--model=c`.
pub fn words(arguments: &[String]) -> Vec<String> {
    let mut words = Vec::new();
    let is_separator = |c: char| c.is_whitespace() || "=,:;|&<>()'\"".contains(c);
    let mut is_output = false;
    for argument in arguments {
        let is_script = argument.contains(char::is_whitespace);
        words.extend((is_script && !is_output).then(|| argument.clone()));
        for piece in argument.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            // In a script, a lone `.` or `/` is more likely an operator than a folder.
            let may_be_path = word.contains(char::is_alphanumeric) || (word == "." && !is_script);
            if may_be_path && !is_output {
                words.push(word.to_owned());
            }
            if !word.is_empty() {
                is_output = announces_output(word);
            }
            is_output |= piece.ends_with('>');
        }
    }
    words
}

fn announces_output(word: &str) -> bool {
    let is_output_flag = word.starts_with('-') && (word.contains("out") || word.contains("log"));
    is_output_flag || ["-o", "tee"].contains(&word)
}

/// The file that a word names, or the files in the folder that it names, in a fixed order.
pub fn under(word: &str, start: &Path) -> Vec<PathBuf> {
    let path = start.join(word);
    if ["/proc", "/sys", "/dev"].iter().any(|system| path.starts_with(system)) {
        return Vec::new();
    }
    if !path.is_dir() {
        let candidates = IMPLIED_ENDINGS.iter().map(|ending| start.join(format!("{word}{ending}")));
        return candidates.filter(|path| path.is_file() && !word.ends_with(".log")).collect();
    }
    let [folder, start, scratch] =
        [&path, start, &std::env::temp_dir()].map(|path| path.canonicalize().unwrap_or_default());
    let is_too_wide = folder == scratch || (start.starts_with(&folder) && start != folder);
    let mut files = Vec::new();
    if !is_too_wide {
        gather(&path, &mut files);
    }
    files
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.arrange_by(Ord::cmp);
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || files.len() >= MOST_FILES_IN_FOLDER {
            continue;
        }
        if path.is_dir() {
            // Build tools tag the folders that they can make again.
            let is_output = OUTPUT_FOLDERS.contains(&&*name) || path.join("CACHEDIR.TAG").exists();
            if !is_output && !path.is_symlink() {
                gather(&path, files);
            }
        } else if !path.extension().is_some_and(|ending| OUTPUT_ENDINGS.iter().any(|known| ending == *known))
        {
            files.push(path);
        }
    }
}
