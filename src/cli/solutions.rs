use std::fmt::Write;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::options::{Puzzle, choice, whole};
use super::output::{print, say};
use super::signals::Interrupt;
use super::{Exit, chessboard};
use crate::queens::Square;
use crate::search::{Algorithm, Registry, choices};
use crate::support::error::Error;
use crate::support::names::joined;
use crate::support::numbers::counted;

choices! {
    enum Style { Board = "board", Matrix = "matrix", Squares = "squares", List = "list" }
}

/// Solutions that come faster than this are printed in batches.
const PRINT_EVERY: Duration = Duration::from_millis(2);

/// Print solutions in lexicographic order, as they are found
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench solutions 8 --fundamental --style squares\n  nqbench \
                        solutions 8 --fixed 1A --backtracks forward_checking,dac")]
pub struct Args {
    #[command(flatten)]
    puzzle: Puzzle,
    /// How to print each solution [default: board, or squares with --backtracks]
    #[arg(long, ignore_case = true, value_parser = choice::<Style>())]
    style: Option<Style>,
    /// Print squares as row:column, from 1
    #[arg(long)]
    numeric: bool,
    /// Draw boards in plain ASCII
    #[arg(long)]
    ascii: bool,
    /// Stop after this many
    #[arg(long, value_name = "K", value_parser = whole)]
    limit: Option<u64>,
    /// Add the backtracks that these complete searches make before each solution, and in all
    #[arg(long, value_name = "ALGORITHMS", value_delimiter = ',')]
    backtracks: Vec<String>,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let searches: Result<Vec<&Algorithm>, String> =
            self.backtracks.iter().map(|name| registry.find(name)).collect();
        let searches = searches.map_err(|problem| Error::BadInput(format!("--backtracks: {problem}")))?;
        let mut listing = self.puzzle.get().list(&searches, &interrupt.cancel)?;
        let style = self.style.unwrap_or(if self.backtracks.is_empty() && !self.numeric {
            Style::Board
        } else {
            Style::Squares
        });
        let mut text = String::new();
        let mut found = 0;
        let mut printed = Instant::now();
        let is_watched = std::io::stdout().is_terminal();
        while Some(found) != self.limit {
            let Ok(next) = listing.advance() else { return print(text).and(Err(interrupt.stop())) };
            let Some(solution) = next else { break };
            found += 1;
            self.push(&mut text, solution, style, found);
            if !searches.is_empty() {
                let counts = backtrack_counts(&searches, listing.backtracks());
                text += &match style {
                    Style::Board | Style::Matrix => format!("{counts}\n"),
                    Style::Squares | Style::List => format!("  {counts}"),
                };
            }
            text.push('\n');
            if is_watched || found == 1 || printed.elapsed() > PRINT_EVERY {
                print(&text)?;
                text.clear();
                printed = Instant::now();
            }
        }
        if Some(found) == self.limit {
            return print(text);
        }
        if !searches.is_empty() {
            text += &format!("total  {}\n", backtrack_counts(&searches, listing.backtracks()));
        }
        print(text)?;
        if found == 0 {
            let with = if self.puzzle.fixed.trim().is_empty() { "" } else { " with these fixed queens" };
            say(format_args!("There is no solution for n = {}{with}.", self.puzzle.n));
        } else {
            say(counted(found, if self.puzzle.fundamental { "fundamental solution" } else { "solution" }));
        }
        Ok(())
    }

    fn push(&self, text: &mut String, solution: &[u32], style: Style, number: u64) {
        match style {
            Style::List => {
                let _ = write!(text, "{solution:?}");
            }
            Style::Squares => {
                let squares = (0..).zip(solution).map(|(row, &column)| Square { row, column });
                let name = |square: Square| if self.numeric { square.numeric() } else { square.to_string() };
                *text += &squares.map(name).collect::<Vec<_>>().join(" ");
            }
            Style::Matrix => {
                for &queen in solution {
                    let cells: Vec<&str> = (0..solution.len() as u32)
                        .map(|column| if column == queen { "1" } else { "0" })
                        .collect();
                    text.extend([&cells.join(" "), "\n"]);
                }
            }
            Style::Board => {
                *text += &format!("Solution {number}\n{}", chessboard::draw(solution, self.ascii))
            }
        }
    }
}

fn backtrack_counts(searches: &[&Algorithm], counts: impl Iterator<Item = u64>) -> String {
    let named = searches.iter().zip(counts).map(|(algorithm, count)| format!("{} {count}", algorithm.name));
    format!("backtracks: {}", joined(named, ", "))
}
