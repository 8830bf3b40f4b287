use super::Exit;
use super::options::TableFormat;
use super::output::print_table;
use crate::algorithms::{self, REGISTRY};
use crate::report::{Format, reference};
use crate::search::Algorithm;

/// List the algorithms, with their parameters, defaults and ranges
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench algorithms genetic")]
pub struct Args {
    /// Show only this one, with its exact rules
    #[arg(value_parser = algorithms::find)]
    name: Option<&'static Algorithm>,
    #[command(flatten)]
    table: TableFormat,
}

impl Args {
    pub fn execute(self) -> Exit {
        let (shown, format) = (self.name.map_or(REGISTRY.to_vec(), |one| vec![one]), self.table.format);
        let with_methods = self.name.is_some() || format == Format::Markdown;
        print_table(
            format,
            || reference::records(&shown),
            || reference::document(&shown, with_methods, format != Format::Text),
        )
    }
}
