//! The arguments of `statewalk compare`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct CompareArguments {
    /// A file that `uiautomator dump` wrote
    #[arg(value_name = "A.xml")]
    pub first: PathBuf,
    /// The one to compare it with
    #[arg(value_name = "B.xml")]
    pub second: PathBuf,
    /// Print the level, and both dumps' index sequences, as JSON
    #[arg(long)]
    pub json: bool,
}
