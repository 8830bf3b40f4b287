//! Turns tables that were made for people into tab-separated ones. Every line keeps its number.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::support::names::joined;

/// All of `\multirow{2}{*}{8}` but its last argument.
static SPANNING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\multi(?:row|column)\{[^}]*\}\{[^}]*\}").expect("the pattern is valid"));

/// `None` if the text has no Markdown or LaTeX table.
pub fn from_markup(text: &str) -> Result<Option<String>, String> {
    let is_rule = |line: &str| line.contains("-") && line.chars().all(|c| "-=:|+ \t".contains(c));
    let is_markdown_row = |line: &str| line.contains('|') && !is_rule(line);
    let is_latex_row =
        |line: &str| (line.contains('&') || line.contains(r"\multicolumn")) && line.contains(r"\\");
    let lines: Vec<&str> = text.lines().collect();
    if lines.windows(2).any(|two| is_markdown_row(two[0]) && is_rule(two[1])) {
        let blocks = lines.split(|line| !is_markdown_row(line) && !is_rule(line));
        if blocks.filter(|block| block.iter().any(|line| is_markdown_row(line)) && block.len() > 2).count()
            > 1
        {
            return Err("the file holds several tables; keep only the one for this experiment".to_owned());
        }
        return Ok(Some(with_tabs(text, |line| {
            if is_markdown_row(line) { markdown_cells(line) } else { Vec::new() }
        })));
    }
    let is_latex = lines.iter().filter(|line| is_latex_row(line)).count() > 1;
    Ok(is_latex
        .then(|| with_tabs(text, |line| if is_latex_row(line) { latex_cells(line) } else { Vec::new() })))
}

/// Columns that are lined up with spaces, as text copied from a terminal or a PDF is.
/// A blank cell leaves no trace there, so a line with fewer cells than the others is not read.
pub fn from_aligned(text: &str) -> String {
    let cells = |line: &str| -> Vec<String> {
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
    };
    let width = text.lines().map(|line| cells(line).len()).max().unwrap_or(0);
    let is_rule = |line: &str| line.chars().all(|c| "-= ".contains(c));
    with_tabs(text, |line| {
        let cells = cells(line);
        if cells.len() == width && !is_rule(line) { cells } else { Vec::new() }
    })
}

fn with_tabs(text: &str, cells: impl Fn(&str) -> Vec<String>) -> String {
    let line =
        |line: &str| joined(cells(line).iter().map(|cell| cell.trim().replace(['\t', '"'], " ")), "\t");
    // The reader of rows would not count an empty line.
    text.lines().map(|text| line(text) + " \n").collect()
}

fn markdown_cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    line.strip_suffix('|').unwrap_or(line).split('|').map(str::to_owned).collect()
}

fn latex_cells(line: &str) -> Vec<String> {
    const SPELLINGS: [(&str, &str); 7] = [
        (r"\%", "%"),
        (r"\_", "_"),
        (r"\,", " "),
        (r"\times", "x"),
        (r"\pm", "±"),
        (r"\mu ", "µ"),
        (r"\mu", "µ"),
    ];
    let row = line.split(r"\\").next().unwrap_or_default();
    let row = SPANNING.replace_all(row, "").into_owned();
    let row = SPELLINGS.iter().fold(row, |row, (latex, plain)| row.replace(latex, plain));
    let mut pieces = row.split('\\');
    let start = pieces.next().unwrap_or_default().to_owned();
    let without_commands =
        pieces.fold(start, |text, piece| text + piece.trim_start_matches(char::is_alphabetic));
    without_commands.replace(['$', '{', '}'], "").split('&').map(str::to_owned).collect()
}
