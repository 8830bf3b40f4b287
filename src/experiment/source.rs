//! The text of an experiment file, and messages that point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use toml::de::DeTable;

use crate::support::error::{Error, Result};

/// The most keys with spaces in them that are mended. Each costs one more parse.
const MOST_MENDED: usize = 100;

/// A mistake: its first line is the cause, and further lines are the remedy.
pub struct Diagnostic {
    pub span: Range<usize>,
    pub message: String,
}

impl Diagnostic {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// The text with `tabu size =` as `tabu_size =`, which TOML allows. Every offset stays the same.
    mended: String,
}

impl Source {
    pub fn new(path: &Path, text: String) -> Self {
        let mut mended = text.clone();
        for _ in 0..MOST_MENDED {
            let place = DeTable::parse(&mended).err().and_then(|error| error.span());
            let Some(key) = place.and_then(|span| spaced_key(&mended, span.start)) else { break };
            let joined = mended[key.clone()].replace(' ', "_");
            mended.replace_range(key, &joined);
        }
        Self { path: path.to_owned(), text, mended }
    }

    pub fn document(&self) -> Result<DeTable<'_>, Diagnostic> {
        DeTable::parse(&self.mended).map(toml::Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = &self.text[line_around(&self.text, span.start)];
            Diagnostic::new(span, likely_cause(line, error.message()))
        })
    }

    pub fn explain(&self, Diagnostic { span, message }: &Diagnostic) -> Error {
        let (cause, remedy) = message.split_once('\n').unwrap_or((message, ""));
        let start = self.text.floor_char_boundary(span.start);
        let line = line_around(&self.text, start);
        let end = self.text.ceil_char_boundary(span.end.clamp(start, line.end));
        let path = self.path.display().to_string();
        let snippet = Snippet::source(&self.text[line.clone()])
            .line_start(1 + self.text[..start].matches('\n').count())
            .path(&path)
            .annotation(AnnotationKind::Primary.span(start - line.start..end - line.start));
        let help = remedy.lines().map(|line| Level::HELP.message(line));
        let report =
            Renderer::plain().render(&[Level::ERROR.primary_title(cause).element(snippet).elements(help)]);
        Error::BadInput(report.trim_start_matches("error: ").to_owned())
    }
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
        ..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// The unquoted key of several words at `offset`, if there is one.
fn spaced_key(text: &str, offset: usize) -> Option<Range<usize>> {
    let in_key = |c: char| c.is_ascii_alphanumeric() || " _-".contains(c);
    let (before, after) = text.split_at_checked(offset)?;
    let (before, after) = (before.trim_end_matches(in_key), after.trim_start_matches(in_key));
    let padded = &text[before.len()..text.len() - after.len()];
    let start = before.len() + padded.len() - padded.trim_start().len();
    let starts_pair = before.is_empty() || before.ends_with(['\n', '\t', '{', ',']);
    (starts_pair && after.starts_with('=') && padded.trim().contains(' '))
        .then(|| start..start + padded.trim().len())
}

/// TOML's own message names what it expected. This names what people usually did.
fn likely_cause(line: &str, parser_message: &str) -> String {
    let code = line.split('#').next().unwrap_or_default();
    let comma_between_digits =
        code.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    let cause = if code.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        "curly quotes are not TOML\nreplace them with straight quotes (\"), and edit the file in a plain \
         text editor"
    } else if code
        .contains(|c: char| (c.is_whitespace() && !c.is_ascii()) || matches!(c, '\u{200b}' | '\u{feff}'))
    {
        "this line has a non-breaking or invisible space\nretype its spaces"
    } else if comma_between_digits && (!code.contains('[') || parser_message.contains("zero")) {
        "a number has a decimal comma or a thousands separator\nwrite 0.5 or 10_000, and put a list in \
         brackets: [8, 16]"
    } else if parser_message.contains("duplicate") && code.trim_start().starts_with('[') {
        "this table is there twice\nwrite each of several with double brackets, as in [[grid]]"
    } else if parser_message.contains("recurs") {
        "lists or tables are nested too deeply\nan experiment needs at most four levels, and may have 80"
    } else {
        return format!(
            "this is not valid TOML: {parser_message}\nwrite `key = value`, with text in double quotes and \
             lists in brackets"
        );
    };
    cause.to_owned()
}
