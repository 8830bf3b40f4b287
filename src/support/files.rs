//! Reading text as people save it, and replacing files without ever leaving half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{Result, cannot};

/// Opens a text file as UTF-8 bytes: drops a byte-order mark and translates UTF-16.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    let mut file = File::open(path)?;
    let mut start = Vec::new();
    (&mut file).take(4).read_to_end(&mut start)?;
    let unmarked = match start[..] {
        [1..=127, 0, 1..=127, 0] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127] => Some(UTF_16BE),
        _ => None,
    };
    let whole = io::Cursor::new(start).chain(file);
    Ok(DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).strip_bom(true).build(whole))
}

/// Writes `path` under a temporary name and renames it into place.
pub fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = path.with_file_name(format!(".{name}.{}{DRAFT_SUFFIX}", std::process::id()));
    let attempt = || {
        let mut writer = BufWriter::with_capacity(1 << 16, File::create(&draft)?);
        write(&mut writer)?;
        writer.into_inner()?.sync_data()?;
        fs::rename(&draft, path)
    };
    attempt().map_err(|error| {
        let _ = fs::remove_file(&draft);
        cannot("write", path)(error)
    })
}

pub fn replace_with(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |file| file.write_all(contents.as_ref()))
}

const DRAFT_SUFFIX: &str = ".nqbench-draft";

/// Removes what a killed process left of a [`replace`].
pub fn remove_drafts(folder: &Path) -> Result<()> {
    files_in(folder, DRAFT_SUFFIX)?.iter().try_for_each(|draft| remove(draft))
}

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(cannot("create the folder", folder))
}

/// Creates a folder, and finds out now whether files can be written to it.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    create_folder(folder)?;
    let probe = folder.join(format!(".probe.{}{DRAFT_SUFFIX}", std::process::id()));
    let written = fs::write(&probe, "probe").map_err(cannot("write to", folder));
    let _ = fs::remove_file(&probe);
    written
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot("remove", path)(error)),
        _ => Ok(()),
    }
}

/// The files of a folder whose names end in `suffix`, sorted. A missing folder has none.
pub fn files_in(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(cannot("read", folder))?;
    paths.retain(|path| path.to_string_lossy().ends_with(suffix) && path.is_file());
    paths.sort();
    Ok(paths)
}
