//! The results folder.
//!
//! A row is always in at least one file: new files are renamed into place before old ones are removed,
//! and reading drops repeats. So the process may be killed at any moment.
//!
//! A file is read in three stages. The `reader` groups its rows by the text of their settings, `repair`
//! gives each group the text of the setting that `matching` finds for it in the manifest, and the `sorter`
//! gives each row its place in the results.

mod cells;
mod contents;
mod digest;
mod folders;
mod former_solvers;
mod header;
mod identify;
mod journal;
mod load;
mod locks;
mod machine;
mod manifest;
mod matching;
mod origin;
mod reader;
mod readings;
mod refutation;
mod repair;
mod results;
mod saving;
mod series;
mod set_aside;
mod shards;
mod sorter;
#[cfg(test)]
mod tests;
mod winners;
mod writer;

pub use digest::Digest;
pub use folders::{Folders, stamp};
pub use former_solvers::adopt_former_solvers;
pub use journal::Journal;
pub use locks::{Output, Ticket};
pub use machine::Machine;
pub use manifest::Manifest;
pub use origin::{load_experiment, load_for_planning, load_for_reading};
pub use readings::{Reading, Readings};
pub use results::{Repeat, Results};
pub use saving::{Claim, Saved, Store};
pub use series::{Recorded, RunId, wanted_series};
pub use shards::{Shard, collect_winners};
pub use winners::{Solver, adopt_winners, save_winner, winner_path};
