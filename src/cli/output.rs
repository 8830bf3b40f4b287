//! Data goes to standard output, and progress and messages to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::{Exit, Stop};
use crate::report::{Document, Format, Records};
use crate::runner::{Progress, Stage};
use crate::support::error::cannot;
use crate::support::names::shortened;
use crate::support::numbers::grouped;

pub fn print(data: impl AsRef<[u8]>) -> Exit {
    let mut stdout = io::stdout().lock();
    stdout.write_all(data.as_ref()).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Stop::ClosedPipe,
        _ => cannot("write to", Path::new("standard output"))(error).into(),
    })
}

/// For output beside which a command has more to do or to report, whether or not anyone still reads.
pub fn even_if_unread(printing: Exit) -> Exit {
    match printing {
        Err(Stop::ClosedPipe) => Ok(()),
        other => other,
    }
}

pub fn print_json(json: &serde_json::Value) -> Exit {
    print(format!("{json:#}\n"))
}

/// Prints the records for a program, or the document for a person.
pub fn print_table(
    format: Format,
    records: impl FnOnce() -> Records,
    document: impl FnOnce() -> Document,
) -> Exit {
    match format {
        Format::Csv => print(records().csv()),
        Format::Json => print_json(&records().json()),
        _ => print(document().render(format)),
    }
}

/// A message that nobody reads is no reason to stop.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// It draws itself only on a terminal, and is gone when dropped.
pub fn progress_bar(name: &str, unit: &str, visible: bool) -> ProgressBar {
    let template = format!(
        "{{prefix}} {{wide_bar:.blue/dim}} {{human_pos}}/{{human_len}} {unit}, {{rate}}/s, {{eta}} left"
    );
    let rate = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        let rate = state.per_sec();
        let shown = if rate < 10.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
        let _ = text.write_str(&shown);
    };
    let style = ProgressStyle::with_template(&template)
        .expect("the template is valid")
        .with_key("rate", rate)
        .progress_chars("━╸─");
    let bar = if visible { ProgressBar::no_length() } else { ProgressBar::hidden() };
    bar.with_style(style).with_prefix(shortened(name, 30)).with_finish(ProgressFinish::AndClear)
}

/// Shows an experiment's progress, with a bar for each stage in turn.
pub fn show_progress(name: &str, visible: bool) -> impl FnMut(Progress) + use<> {
    let name = name.to_owned();
    let mut current: Option<(Stage, ProgressBar)> = None;
    move |Progress { stage, done, total }| {
        current.take_if(|(shown, _)| *shown != stage);
        let (_, bar) = current.get_or_insert_with(|| {
            let title = if stage == Stage::Tuning { format!("tuning {name}") } else { name.clone() };
            (stage, progress_bar(&title, "runs", visible))
        });
        bar.set_length(total);
        bar.set_position(done);
    }
}
