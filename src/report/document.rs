//! Text for people, before it has a markup. Every string in it is plain text, and is escaped on the way out.

use super::markup::{self, Format};
use crate::stats::Estimate;
use crate::support::numbers::grouped;

#[derive(Default)]
pub struct Document(pub Vec<Block>);

pub enum Block {
    Heading(u8, String),
    Paragraph(String),
    /// The sentences that a report opens with.
    Answer(Vec<String>),
    /// Clauses that start in lower case, and lack their full stop.
    Notes(Vec<String>),
    /// Whole sentences, as a list.
    List(Vec<String>),
    Table(Table),
    /// `link` is the path from the report to the SVG file, part by part.
    Figure {
        title: String,
        /// For a wide window, and for a narrow one.
        svgs: [String; 2],
        link: Vec<String>,
        /// The words that the file itself does not hold.
        caption: Option<String>,
    },
    /// Blocks that a web page shows only when the reader opens them.
    Folded {
        summary: String,
        blocks: Vec<Block>,
    },
    Code(String),
    /// nqbench's own Markdown, which goes out as it is. Never a user's text.
    Prose(String),
}

#[derive(Clone, Default)]
pub struct Table {
    /// The stem of its LaTeX file.
    pub name: String,
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// How many columns at the left say what a row is about.
    pub key_columns: usize,
    /// For each row, the command that replays one of its runs. Most tables have none.
    pub commands: Vec<String>,
    /// Whether the user asked for it in a `[[table]]`.
    pub is_users: bool,
}

#[derive(Clone)]
pub struct Column {
    /// A heading that it shares with its neighbours.
    pub group: Option<String>,
    pub title: String,
    pub is_numeric: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// What a number sorts by.
    pub value: Option<f64>,
    pub is_bold: bool,
    is_rough: bool,
}

impl Document {
    pub fn push(&mut self, block: Block) {
        self.0.push(block);
    }

    pub fn notes(&mut self, notes: Vec<String>) {
        self.0.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    }

    /// Adds nothing if there is nothing to fold away.
    pub fn fold(&mut self, summary: &str, blocks: Vec<Block>) {
        self.0.extend((!blocks.is_empty()).then(|| Block::Folded { summary: summary.to_owned(), blocks }));
    }

    pub fn tables(&self) -> Vec<&Table> {
        tables_in(&self.0)
    }

    /// Cuts long tables, so that the page stays small enough to open and to send. Once the tables so
    /// far have many rows in all, the later ones keep only a few.
    pub fn shorten_tables(&mut self) {
        let mut rows_left = MOST_ROWS_IN_ALL;
        shorten(&mut self.0, &mut rows_left);
    }

    /// CSV and JSON are for [`super::Records`]; a document falls back on plain text.
    pub fn render(&self, format: Format) -> String {
        let block = match format {
            Format::Markdown => markup::markdown::block,
            Format::Latex => markup::latex::block,
            Format::Text | Format::Csv | Format::Json => markup::text::block,
        };
        self.0.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

const MOST_ROWS_IN_A_TABLE: usize = 500;
const MOST_ROWS_IN_ALL: usize = 5000;
const FEWEST_ROWS: usize = 10;

fn tables_in(blocks: &[Block]) -> Vec<&Table> {
    let mut tables = Vec::new();
    for block in blocks {
        match block {
            Block::Table(table) => tables.push(table),
            Block::Folded { blocks, .. } => tables.extend(tables_in(blocks)),
            _ => {}
        }
    }
    tables
}

fn shorten(blocks: &mut [Block], rows_left: &mut usize) {
    for block in blocks {
        match block {
            Block::Folded { blocks, .. } => shorten(blocks, rows_left),
            Block::Table(table) => {
                let most = (*rows_left).clamp(FEWEST_ROWS, MOST_ROWS_IN_A_TABLE);
                if table.rows.len() > most {
                    let file = match table.name.as_str() {
                        "summary" => "summary.csv".to_owned(),
                        name => format!("tables/{name}.{}", if table.is_users { "csv" } else { "tex" }),
                    };
                    table.caption += &format!(
                        " This page shows the first {most} of {} rows, and {file} has them all.",
                        grouped(table.rows.len())
                    );
                    table.rows.truncate(most);
                }
                *rows_left = rows_left.saturating_sub(table.rows.len());
            }
            _ => {}
        }
    }
}

impl Table {
    /// Ends the caption with what † means, if a cell has one.
    pub fn with_rough_key(mut self) -> Self {
        if self.rows.iter().flatten().any(|cell| cell.is_rough) {
            self.caption += " † marks a rough interval: there are too few independent runs for how much one of them could change the figure.";
        }
        self
    }

    /// This is not generic, so it is compiled once and not for each column of each table.
    fn add_column(&mut self, title: String, cell_of_row: &mut dyn FnMut(usize) -> Cell) {
        let cells: Vec<Cell> = (0..self.rows.len()).map(cell_of_row).collect();
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            let is_numeric = cells.iter().all(|cell| cell.value.is_some() || cell.text.is_empty());
            self.columns.push(Column { group: None, title, is_numeric });
            self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
    }
}

impl Column {
    /// Its title with its group, for a header of one row.
    pub fn full_title(&self) -> String {
        self.group.as_ref().map_or(self.title.clone(), |group| format!("{group}: {}", self.title))
    }
}

impl Cell {
    pub fn new(text: String, value: Option<f64>) -> Self {
        Self { text, value, ..Self::default() }
    }

    pub fn text(text: impl ToString) -> Self {
        Self::new(text.to_string(), None)
    }

    /// Empty if there is no number.
    pub fn number(value: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        Self::new(value.map(show).unwrap_or_default(), value)
    }

    /// A value with its interval: `35.6 [34.7, 36.6]`.
    pub fn estimate(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> Self {
        let Some(estimate) = estimate else { return Self::default() };
        Self::number(Some(estimate.value), &show).with_interval(estimate, &show)
    }

    pub fn with_interval(mut self, estimate: Estimate, show: &dyn Fn(f64) -> String) -> Self {
        if let Some((low, high)) = estimate.interval {
            let mark = if estimate.is_rough { "†" } else { "" };
            self.text += &format!(" [{}, {}]{mark}", show(low), show(high));
            self.is_rough = estimate.is_rough;
        }
        self
    }
}

/// Builds a table column by column, from one item a row.
pub struct TableOf<'i, T> {
    items: &'i [T],
    table: Table,
}

impl<'i, T> TableOf<'i, T> {
    pub fn new(name: impl Into<String>, caption: impl Into<String>, items: &'i [T]) -> Self {
        let rows = items.iter().map(|_| Vec::new()).collect();
        Self { items, table: Table { name: name.into(), caption: caption.into(), rows, ..Table::default() } }
    }

    /// Adds a column, unless it would be empty.
    pub fn column(mut self, title: impl Into<String>, mut cell: impl FnMut(&T) -> Cell) -> Self {
        self.table.add_column(title.into(), &mut |row| cell(&self.items[row]));
        self
    }

    /// Says that the columns so far are those that name a row.
    pub fn keys_so_far(mut self) -> Self {
        self.table.key_columns = self.table.columns.len();
        self
    }

    /// Goes on with other items, which stand for the same rows.
    pub fn with_items<U>(self, items: &[U]) -> TableOf<'_, U> {
        TableOf { items, table: self.table }
    }

    pub fn done(self) -> Table {
        self.table.with_rough_key()
    }
}
