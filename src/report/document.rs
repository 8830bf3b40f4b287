//! Text for people, before it has a markup. Every string in it is plain text, and is escaped on the way out.

use super::markup::{self, Format};

#[derive(Default)]
pub struct Document(pub Vec<Block>);

pub enum Block {
    Heading(u8, String),
    Paragraph(String),
    /// Clauses that start in lower case, and lack their full stop.
    Notes(Vec<String>),
    /// Whole sentences, as a list.
    List(Vec<String>),
    Table(Table),
    /// `link` is the path from the report to the SVG file, part by part.
    Figure {
        title: String,
        svg: String,
        link: Vec<String>,
    },
    Code(String),
    /// nqbench's own Markdown, which goes out as it is. Never a user's text.
    Prose(String),
}

pub struct Table {
    /// The stem of its LaTeX file.
    pub name: String,
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub title: String,
    pub is_numeric: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// What a number sorts by.
    pub value: Option<f64>,
}

impl Document {
    pub fn push(&mut self, block: Block) {
        self.0.push(block);
    }

    pub fn notes(&mut self, notes: Vec<String>) {
        self.0.extend((!notes.is_empty()).then_some(Block::Notes(notes)));
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.0.iter().filter_map(|block| if let Block::Table(table) = block { Some(table) } else { None })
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

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), value: None }
    }

    /// Empty if there is no number.
    pub fn number(value: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        Self { text: value.map(show).unwrap_or_default(), value }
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
        Self { items, table: Table { name: name.into(), caption: caption.into(), columns: Vec::new(), rows } }
    }

    /// Adds a column, unless it would be empty.
    pub fn column(mut self, title: impl Into<String>, cell: impl FnMut(&T) -> Cell) -> Self {
        let cells: Vec<Cell> = self.items.iter().map(cell).collect();
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            let is_numeric = cells.iter().all(|cell| cell.value.is_some() || cell.text.is_empty());
            self.table.columns.push(Column { title: title.into(), is_numeric });
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        self
    }

    /// Goes on with other items, which stand for the same rows.
    pub fn with_items<U>(self, items: &[U]) -> TableOf<'_, U> {
        TableOf { items, table: self.table }
    }

    pub fn done(self) -> Table {
        self.table
    }
}
