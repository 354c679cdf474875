//! `statewalk doctor`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{ArgMatches, Args, Command};

use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::terminal::{Colour, remark, say, say_in};
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};

#[derive(Args)]
pub struct Flags {
    /// Try only these, and exit 3 unless each is ready [default: try all, and need those of this project]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Read the browser and the targets from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE", display_order = 50)]
    config: Option<PathBuf>,
}

pub fn with_targets(command: Command, registry: &Registry) -> Command {
    command.mut_arg("targets", |it| it.value_parser(PossibleValuesParser::new(registry.names())))
}

pub fn doctor(flags: Flags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.config.as_deref())?;
    let named = Vec::from_iter(flags.targets.iter().map(String::as_str));
    let mut ready = Vec::new();
    for driver in registry.drivers() {
        let options = Options::new(driver.profile(), Operation::Doctor, matches, &config);
        let target = options.profile.name;
        if !named.is_empty() && !named.contains(&target) {
            continue;
        }
        let diagnosis = driver.diagnose(&options)?;
        if interrupt::has_happened() {
            remark("Interrupted.");
            return Ok(Exit::Interrupted);
        }
        match diagnosis.is_ready {
            true => say_in(Colour::Green, &format!("{target}: ready")),
            false => say_in(Colour::Red, &format!("{target}: not ready")),
        }
        diagnosis.lines.iter().for_each(|line| say(&format!("  {line}")));
        ready.extend(diagnosis.is_ready.then_some(target));
    }

    let needed = if named.is_empty() { targets_in_use(registry, &config) } else { named };
    let lacking = Vec::from_iter(needed.into_iter().filter(|target| !ready.contains(target)));
    let (verdict, exit) = match (&lacking[..], &ready[..]) {
        ([], []) => ("Not ready for any target.".into(), Exit::CouldNotRun),
        ([], _) => (format!("Ready: {}.", ready.join(", ")), Exit::Clean),
        _ => (format!("Needed here, and not ready: {}.", lacking.join(", ")), Exit::CouldNotRun),
    };
    say(&format!("\n{verdict}"));
    Ok(exit)
}

/// Those that the config names, or else the project's. A target that is not in use need not be ready.
fn targets_in_use(registry: &Registry, config: &Config) -> Vec<&'static str> {
    let named = Vec::from_iter(registry.names().filter(|name| config.has(name)));
    if !named.is_empty() {
        return named;
    }
    // A broken file of the project says nothing about this machine.
    registry.detect().unwrap_or_default().into_iter().map(|(profile, _)| profile.name).collect()
}
