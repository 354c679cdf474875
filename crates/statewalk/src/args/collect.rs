//! The arguments of `statewalk model collect`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::values::Span;

#[derive(Args)]
pub struct CollectArguments {
    /// The sites, each of which makes one design. A folder or file is served on loopback
    #[arg(required = true, value_name = "URL|FOLDER|FILE")]
    pub subjects: Vec<String>,
    /// Where to write the designs
    #[arg(long, value_name = "FOLDER")]
    pub out: PathBuf,
    /// The name of the design and of its file, for a single site [default: from the site]
    #[arg(long)]
    pub name: Option<String>,
    /// Designs of one family stay on one side when some are held out [default: each one's name]
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// How many of a folder's pages to open
    #[arg(long, value_name = "N", default_value = "20")]
    pub pages: NonZeroUsize,
    /// How many actions to take in each site. With 0, pages are only opened
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub actions: u64,
    /// How long each site may take
    #[arg(long, value_name = "DURATION", default_value = "60s")]
    pub time: Span,
    /// The browser to start [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|PATH")]
    pub browser: Option<String>,
}
