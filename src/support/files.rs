//! Reading text as people save it, and replacing files without ever leaving half of one.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::digest::Output;
use sha2::{Digest, Sha256};

use super::error::{Result, cannot};
use super::order::Arrange;

/// The text of a file, a line or a cell. Programs on Windows save in its code page unless told otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Cow::Borrowed)
}

/// Streams a text file as bytes for [`decode`], without a byte order mark and with UTF-16 turned into UTF-8.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(File::open(path)?))
}

/// A file's text with plain line ends. A file of more than `most_bytes` gives [`ErrorKind::FileTooLarge`].
pub fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    open_text(path)?.take(most_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most_bytes {
        return Err(ErrorKind::FileTooLarge.into());
    }
    Ok(with_plain_line_ends(&decode(&bytes)))
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

const DRAFT_SUFFIX: &str = ".nqbench-draft";

/// A file that is safely on the disk under a temporary name.
pub struct Draft {
    pub path: PathBuf,
    pub target: PathBuf,
}

impl Draft {
    pub fn write(target: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<Self> {
        let path =
            target.with_file_name(format!(".{}.{}{DRAFT_SUFFIX}", name_of(target), std::process::id()));
        let attempt = || {
            let mut writer = BufWriter::with_capacity(1 << 16, File::create(&path)?);
            write(&mut writer)?;
            sync(&writer.into_inner()?)
        };
        if let Err(error) = attempt() {
            let _ = fs::remove_file(&path);
            return Err(cannot("write", target)(error));
        }
        Ok(Self { path, target: target.to_owned() })
    }

    /// Renames it into place.
    pub fn commit(self) -> Result<()> {
        fs::rename(&self.path, &self.target).map_err(cannot("write", &self.target))
    }
}

pub fn replace_with(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = Draft::write(path, |file| file.write_all(contents.as_ref()))?;
    let draft_path = draft.path.clone();
    draft.commit().inspect_err(|_| drop(fs::remove_file(draft_path)))
}

/// Removes the drafts that a killed process left of the files whose names start with `prefix`.
/// Only the holder of those files' lock may do so, because another process could be writing them.
pub fn remove_drafts(folder: &Path, prefix: &str) -> Result<()> {
    let start = format!(".{prefix}");
    for draft in files_in(folder, DRAFT_SUFFIX)? {
        if name_of(&draft).starts_with(&start) {
            remove(&draft)?;
        }
    }
    Ok(())
}

pub fn has_drafts(folder: &Path) -> Result<bool> {
    Ok(!files_in(folder, DRAFT_SUFFIX)?.is_empty())
}

/// Makes a file's contents outlast a power cut, where the file system can.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error) if is_unsupported(&error) => Ok(()),
        synced => synced,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    // The standard library has no kind for ENOTSUP on macOS, nor for ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(unix)]
    let codes = [rustix::io::Errno::NOTSUP.raw_os_error()];
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// The files that a pattern such as `experiments/*.toml` stands for, because cmd and PowerShell pass it on as
/// it is. A path that exists, or that matches nothing, stands for itself.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        require_literal_separator: true,
    };
    let text = pattern.to_str().filter(|text| text.contains(['*', '?']) && !pattern.exists());
    // A bracket in a folder's name is no wildcard in those shells.
    let matches = text.and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok());
    let paths: Vec<PathBuf> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![pattern.to_owned()] } else { paths }
}

/// Makes a folder's new and renamed files outlast a power cut. Only Unix can open a folder for that.
pub fn sync_folder(folder: &Path) -> Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    File::open(folder).and_then(|folder| sync(&folder)).map_err(cannot("write to", folder))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's length and the time of its last change, which tell whether anyone has saved it since.
pub fn version(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(format!("{}@{}", metadata.len(), changed.as_nanos()))
}

/// The hash of a regular file's contents. Reading a pipe or a device might never end.
pub fn sha256(path: &Path) -> Option<Output<Sha256>> {
    if !path.is_file() {
        return None;
    }
    let mut hash = Sha256::new();
    io::copy(&mut File::open(path).ok()?, &mut hash).ok()?;
    Some(hash.finalize())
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

/// Whether an error says only that there is nothing at the path.
pub fn is_absent(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The files of a folder whose names end in `suffix`, sorted. A missing folder has none.
pub fn files_in(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Err(error) if is_absent(&error) => Vec::new(),
        listing => listing.map_err(cannot("read", folder))?,
    };
    paths.retain(|path| path.to_string_lossy().ends_with(suffix) && path.is_file());
    paths.arrange_by(Ord::cmp);
    Ok(paths)
}
