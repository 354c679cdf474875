//! The arguments of `statewalk model`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::CollectArguments;

#[derive(Subcommand)]
pub enum ModelCommand {
    /// Label the elements of sites by their listeners. It really clicks, so point it at test instances
    Collect(CollectArguments),
    /// Train a model for --model. Of five or more families, about a fifth are held out
    Train(TrainArguments),
    /// Print a model's precision and recall on the designs that it was not trained on
    Evaluate(EvaluateArguments),
}

#[derive(Args)]
pub struct TrainArguments {
    /// Files that `model collect` wrote, or folders of them
    #[arg(required = true)]
    pub designs: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The same designs and seed give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct EvaluateArguments {
    /// Files that `model collect` wrote, or folders of them
    #[arg(required = true)]
    pub designs: Vec<PathBuf>,
    /// A file that `model train` wrote [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
}
