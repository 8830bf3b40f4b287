//! One run, as text.

use crate::cli::chessboard;
use crate::experiment::Entry;
use crate::queens::pairs;
use crate::search::{Counter, Outcome};
use crate::support::names::{joined, one_line};
use crate::support::numbers::{counted, duration, grouped, percent};

/// A longer board is listed only by its start.
const LONGEST_LIST: usize = 1000;
/// The width to assume when the output is not a terminal.
const PIPE_WIDTH: usize = 140;

pub fn text(
    entry: &Entry,
    seed: u64,
    outcome: &Outcome,
    facts: Vec<(&'static str, String)>,
    ascii: bool,
) -> String {
    let setting = &entry.setting;
    let mut text = String::new();
    for (nodes, conflicts) in &outcome.trace {
        text += &format!("{:>14}: {}\n", counted(*nodes, "node"), counted(*conflicts, "conflict"));
    }
    let room =
        terminal_size::terminal_size_of(std::io::stdout()).map_or(PIPE_WIDTH, |(width, _)| width.0.into());
    if !outcome.board.is_empty() && chessboard::width(setting.n) <= room {
        text += &chessboard::draw(&outcome.board, ascii);
    }
    let values: Vec<String> =
        setting.values().map(|(key, value)| one_line(&format!("{key} = {value}"))).collect();
    let mut lines = vec![
        ("algorithm", format!("{}, n = {}", setting.algorithm.name, grouped(setting.n))),
        ("parameters", joined(values.chunks(3).map(|line| line.join(", ")), ",\n")),
        ("status", outcome.status.to_string()),
        ("ending", outcome.reason.to_owned()),
    ];
    if let Some(conflicts) = outcome.counts.conflicts() {
        let (best, fitness) = (pairs(setting.n), pairs(setting.n).saturating_sub(conflicts));
        let share = if best == 0 { 1.0 } else { fitness as f64 / best as f64 };
        lines.push(("conflicts", grouped(conflicts)));
        lines.push(("fitness", format!("{} of {} ({}%)", grouped(fitness), grouped(best), percent(share))));
        lines.push(("board", list(&outcome.board)));
    }
    lines.extend(facts);
    for counter in Counter::all().filter(|&counter| counter != Counter::CONFLICTS) {
        lines.extend(outcome.counts[counter].map(|count| (counter.name(), grouped(count))));
    }
    let time = duration(outcome.duration.as_nanos() as f64 / 1e3);
    let extra = outcome.numbers.iter().map(|(name, number)| format!("{name} = {number}"));
    lines.push(("numbers", joined(extra, ", ")));
    lines.extend([
        ("time", if ascii { time.replace('µ', "u") } else { time }),
        ("seed", seed.to_string()),
        ("note", outcome.note.clone()),
    ]);
    lines.retain(|(_, value)| !value.is_empty());
    let margin = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let indent = " ".repeat(margin + 2);
    for (name, value) in lines {
        text += &format!("{name:margin$}  {}\n", value.replace('\n', &format!("\n{indent}")));
    }
    text
}

fn list(board: &[u32]) -> String {
    if board.len() <= LONGEST_LIST {
        return format!("{board:?}");
    }
    format!("[{}, ...] (--format json prints all {})", joined(&board[..10], ", "), grouped(board.len()))
}
