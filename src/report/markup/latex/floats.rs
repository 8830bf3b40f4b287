//! An automatic table as floats that fit the page.
//!
//! Scaling and `longtable` would each need another package, and `longtable` fails in two columns. So text
//! is wrapped, further columns go below the first ones, and further rows go into another float.

use std::ops::Range;

use super::text::{escape, width};
use super::{row, ruled};
use crate::report::document::{Column, Table};
use crate::support::names::one_line;

// These widths are in points.

/// One column of a two-column page is at least this wide, and the text of any usual page this.
const COLUMN_WIDTH: f64 = 215.0;
const PAGE_WIDTH: f64 = 340.0;
const CELL_PADDING: f64 = 3.0;
/// A word that is wider than this may break anywhere.
const LONGEST_WORD: f64 = 90.0;
const LINES_A_PAGE: usize = 44;
/// The rules and the gap of each part take about as much as this many lines.
const LINES_A_PART: usize = 2;

/// `label` names the first float.
pub fn floats(table: &Table, label: Option<&str>) -> String {
    let parts = parts(table);
    let is_narrow = parts.len() == 1 && total(&parts[0]) <= COLUMN_WIDTH;
    // In a document of one column, the starred float is the same as the plain one.
    let (environment, placement) = if is_narrow { ("table", "htbp") } else { ("table*", "tp") };
    let float = |(page, rows): (usize, Range<usize>)| {
        let caption = match (page, label) {
            _ if table.caption.is_empty() => String::new(),
            (0, None) => format!("\\caption{{{}}}\\smallskip\n", escape(&table.caption)),
            (0, Some(label)) => {
                format!("\\caption{{{}}}\\label{{{label}}}\\smallskip\n", escape(&table.caption))
            }
            _ => "\\centerline{\\tablename~\\thetable, continued.}\\smallskip\n".to_owned(),
        };
        let tabulars: Vec<String> = parts.iter().map(|part| tabular(table, part, rows.clone())).collect();
        format!(
            "\\begin{{{environment}}}[{placement}]\n{caption}\\centering\\fontsize{{8}}{{9.5}}\\selectfont\\setlength{{\\tabcolsep}}{{{CELL_PADDING}pt}}\n{}\\end{{{environment}}}\n",
            tabulars.join("\\par\\medskip\n")
        )
    };
    pages(table, &parts).into_iter().enumerate().map(float).collect::<Vec<_>>().join("\\clearpage\n")
}

/// A column with the width that it is given.
#[derive(Clone, Copy)]
struct Fitted {
    index: usize,
    width: f64,
    /// The width with which none of its cells would wrap.
    natural: f64,
}

fn total(part: &[Fitted]) -> f64 {
    part.iter().map(|column| column.width + 2.0 * CELL_PADDING).sum()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '_'])
}

/// The column at its narrowest. Only its title and its text may wrap, and never a number.
fn narrowest(table: &Table, index: usize) -> Fitted {
    let column = &table.columns[index];
    let title = column.full_title();
    let cells = || table.rows.iter().map(|row| row[index].text.as_str());
    let natural = cells().chain([title.as_str()]).map(width).fold(0.0, f64::max);
    let longest_word =
        cells().chain([title.as_str()]).flat_map(words).map(width).fold(0.0, f64::max).min(LONGEST_WORD);
    let widest_cell = cells().map(width).fold(0.0, f64::max);
    let for_cells = if column.is_numeric { widest_cell } else { (widest_cell / 3.0).min(LONGEST_WORD) };
    Fitted { index, width: longest_word.max(for_cells).min(natural), natural }
}

/// The groups of columns that fit side by side. Each starts with the columns that name a row.
fn parts(table: &Table) -> Vec<Vec<Fitted>> {
    let columns: Vec<Fitted> = (0..table.columns.len()).map(|index| narrowest(table, index)).collect();
    let mut key_count = table.key_columns.max(1).min(columns.len());
    while key_count > 1 && total(&columns[..key_count]) > 0.7 * PAGE_WIDTH {
        key_count -= 1;
    }
    let (keys, others) = columns.split_at(key_count);
    let mut parts = vec![keys.to_vec()];
    for &column in others {
        let last = parts.last_mut().expect("there is a part");
        if last.len() == keys.len() || total(last) + total(&[column]) <= PAGE_WIDTH {
            last.push(column);
        } else {
            parts.push([keys, &[column]].concat());
        }
    }
    // The room that is left goes to the columns that wrap.
    for part in &mut parts {
        let wanted: f64 = part.iter().map(|column| column.natural - column.width).sum();
        let share = ((PAGE_WIDTH - total(part)) / wanted).clamp(0.0, 1.0);
        for column in part.iter_mut().filter(|column| column.width < column.natural) {
            column.width = if share == 1.0 {
                column.natural
            } else {
                column.width + share * (column.natural - column.width)
            };
        }
    }
    parts
}

fn lines_of(text: &str, room: f64) -> usize {
    let mut lines = 1;
    let mut filled = 0.0;
    for word in words(text).map(width) {
        if filled > 0.0 && filled + word > room + 1e-6 {
            lines += 1;
            filled = 0.0;
        }
        lines += (word / (room + 1e-6)) as usize;
        filled += word % (room + 1e-6);
    }
    lines
}

fn pages(table: &Table, parts: &[Vec<Fitted>]) -> Vec<Range<usize>> {
    let height = |text_of: &dyn Fn(usize) -> String| -> usize {
        let of_part = |part: &Vec<Fitted>| {
            part.iter().map(|column| lines_of(&text_of(column.index), column.width)).max()
        };
        parts.iter().filter_map(of_part).sum()
    };
    let header = height(&|index| table.columns[index].full_title()) + LINES_A_PART * parts.len();
    let mut pages = Vec::new();
    let mut start = 0;
    let mut filled = header + lines_of(&table.caption, PAGE_WIDTH / 1.25);
    for (place, row) in table.rows.iter().enumerate() {
        let lines = height(&|index| row[index].text.clone());
        if filled + lines > LINES_A_PAGE && place > start {
            pages.push(start..place);
            start = place;
            filled = header;
        }
        filled += lines;
    }
    pages.push(start..table.rows.len());
    pages
}

fn tabular(table: &Table, part: &[Fitted], rows: Range<usize>) -> String {
    let columns: Vec<&Column> = part.iter().map(|fitted| &table.columns[fitted.index]).collect();
    let title = |(fitted, column): (&Fitted, &&Column)| cell(&column.full_title(), fitted.width, column, 'b');
    let header = row(&Vec::from_iter(part.iter().zip(&columns).map(title)));
    let mut body = String::new();
    for cells in &table.rows[rows] {
        let text = |(fitted, column): (&Fitted, &&Column)| {
            cell(&cells[fitted.index].text, fitted.width, column, 't')
        };
        body += &row(&Vec::from_iter(part.iter().zip(&columns).map(text)));
    }
    ruled(&columns, &header, &body)
}

/// `line` says whether the top or the bottom line of a wrapped cell lines up with its neighbours.
fn cell(text: &str, room: f64, column: &Column, line: char) -> String {
    let text = one_line(text);
    if width(&text) <= room + 1e-6 {
        return escape(&text);
    }
    let breakable = |word: &str| {
        let pieces: Vec<String> = if width(word) > room {
            word.chars().map(|letter| escape(&letter.to_string())).collect()
        } else {
            vec![escape(word)]
        };
        pieces.join(r"\allowbreak{}") + if word.ends_with('_') { r"\allowbreak{}" } else { "" }
    };
    let ragged = if column.is_numeric { "raggedleft" } else { "raggedright" };
    format!(
        r"\parbox[{line}]{{{room:.1}pt}}{{\{ragged}\strut {}\strut}}",
        words(&text).map(breakable).collect::<String>()
    )
}
