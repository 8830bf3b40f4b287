use super::Exit;
use super::options::TableFormat;
use super::output::print_table;
use crate::report::{Format, reference};
use crate::search::{Algorithm, Registry};
use crate::support::error::Error;

/// List the algorithms, with their parameters, defaults and ranges
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench algorithms genetic")]
pub struct Args {
    /// Show only this one, with its exact rules
    name: Option<String>,
    #[command(flatten)]
    table: TableFormat,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let shown: Vec<&Algorithm> = match &self.name {
            Some(name) => vec![registry.find(name).map_err(Error::BadInput)?],
            None => registry.iter().collect(),
        };
        let format = self.table.format;
        let with_methods = self.name.is_some() || format == Format::Markdown;
        print_table(
            format,
            || reference::records(&shown),
            || reference::document(&shown, with_methods, format != Format::Text),
        )
    }
}
