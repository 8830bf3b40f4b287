//! The report as a web page.

use maud::{Markup, PreEscaped, html};

use crate::report::document::{Block, Document, Table};
use crate::support::page::shell;

pub fn page(title: &str, document: &Document) -> String {
    let body = html! { @for part in &document.0 { (block(part)) "\n" } };
    shell(title, include_str!("../assets/report.css"), &body, include_str!("../assets/report.js"))
}

fn block(block: &Block) -> Markup {
    html! {
            @match block {
                Block::Heading(1, text) => h1 { (text) },
                Block::Heading(2, text) => h2 { (text) },
                Block::Heading(_, text) => h3 { (text) },
                Block::Paragraph(text) | Block::Prose(text) => p { (text) },
                Block::Notes(notes) => ul.notes { @for note in notes { li { "Note: " (note) "." } } },
    Block::List(items) => ul { @for item in items { li { (item) } } },
                Block::Code(code) => pre { code { (code.trim_end()) } },
                // Plotters has escaped the figure's text.
                Block::Figure { title, svg, .. } => figure.scroll role="img" aria-label=(title) { (PreEscaped(svg)) },
                Block::Table(shown) => (table(shown)),
            }
        }
}

fn table(table: &Table) -> Markup {
    html! {
        p.caption { (table.caption) }
        div.scroll {
            table id=(table.name) {
                thead {
                    tr {
                        @for column in &table.columns {
                            th.number[column.is_numeric] scope="col" { button { (column.title) } }
                        }
                    }
                }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for (cell, column) in row.iter().zip(&table.columns) {
                                @let value = cell.value.map(|value| format!("{:e}", value.min(f64::MAX)));
                                td.number[column.is_numeric] data-value=[value] { (cell.text) }
                            }
                        }
                    }
                }
            }
        }
    }
}
