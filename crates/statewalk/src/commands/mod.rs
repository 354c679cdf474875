//! The command line, and the subcommands that every target shares. Start at [`run`].
//!
//! None of them names a target. Each finds its driver in the [`Registry`], by the name of the
//! subcommand, or by the name that a run or a baseline has stored.

mod baseline;
mod doctor;
mod help;
mod init;
mod review;
mod stored_run;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{ArgAction, ArgMatches, Args, FromArgMatches, Subcommand};
use statewalk_heuristics::Secrets;
use tracing_subscriber::filter::LevelFilter;

use crate::exit::{Error, Exit};
use crate::output::terminal;
use crate::targets::Registry;
use crate::targets::driver::Driver;
use crate::targets::profile::{MaskFlags, Operation, Options, SUBJECT};
use crate::targets::start::RunFlags;

const EXIT_CODES: &str = "Exit codes:
  0    nothing is wrong
  1    findings, or changes against the baseline
  2    bad arguments, config or input
  3    it could not run, or could not finish a check
  130  interrupted; the run is saved";

/// `--help` lists the commands for setting up, then each target's, and from here on the others.
const AFTER_THE_TARGETS: usize = 100;

#[derive(Subcommand)]
enum Shared {
    /// Write a statewalk.toml for the project in this folder, and have git ignore its runs
    Init,
    /// Try the browser, adb and JDK that runs would use, and say how to mend what is missing
    Doctor(doctor::Flags),
    /// Go on with a run that stopped or was killed
    Resume(stored_run::ResumeFlags),
    /// Write a run's report.html, summary.json and map.dot again
    Report(stored_run::ReportFlags),
    /// Show a finding again, from a fresh start
    Replay(stored_run::ReplayFlags),
    /// Record a run's behaviour as the baseline, accepting all that is new or changed
    Accept(baseline::AcceptFlags),
    /// Record a run's behaviour as the baseline, asking about each new or changed outcome
    Review(baseline::RecordFlags),
    /// Replay a baseline against today's build, and report what has changed
    Check(baseline::CheckFlags),
    /// Write a run as Playwright tests, Maestro flows or JUnit tests
    Export(stored_run::ExportFlags),
    /// Print a completion script for a shell
    #[command(display_order = 300)]
    Completions { shell: clap_complete::Shell },
}

// What the commands take that record a run's behaviour, or check it.
#[derive(Args)]
struct BaselineFlags {
    /// Read options from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    masks: MaskFlags,
}

/// Carries out a command line, whose first argument is the program's name.
pub fn run(registry: &Registry, arguments: Vec<OsString>) -> ExitCode {
    if let Some(code) = registry.drivers().find_map(Driver::run_as_helper) {
        return code;
    }
    let matches = parse(registry, &arguments);
    let log = tracing_subscriber::fmt().with_target(false).with_writer(|| terminal::Log);
    match matches.get_count("verbose") {
        // The other crates have no terminal, so their remarks come as warnings.
        0 => log.with_max_level(LevelFilter::WARN).without_time().with_level(false).init(),
        1 => log.with_max_level(LevelFilter::DEBUG).init(),
        _ => log.with_max_level(LevelFilter::TRACE).init(),
    }
    let exit = dispatch(registry, &matches).unwrap_or_else(|error| {
        // It may quote a URL that was too wrong for its tokens to be taken out.
        let mut message = format!("error: {error}");
        Secrets::default().scrub(&mut message);
        terminal::remark(&message);
        error.exit()
    });
    ExitCode::from(exit as u8)
}

fn command_line(registry: &Registry) -> clap::Command {
    let verbose = clap::Arg::new("verbose")
        .long("verbose")
        .short('v')
        .global(true)
        .action(ArgAction::Count)
        .help("Log each step. Given twice, log each message to and from the browser")
        .display_order(AFTER_THE_TARGETS);
    let shared = Shared::augment_subcommands(clap::Command::new("statewalk"));
    let mut all = shared.mut_subcommands(|command| with_flags_of_targets(command, registry));
    for driver in registry.drivers() {
        let profile = driver.profile();
        let explore = RunFlags::augment_args(clap::Command::new(profile.name));
        all = all.subcommand(driver.add_flags(explore, Operation::Explore).about(profile.about));
        all = all.subcommands(driver.subcommands().into_iter().map(|own| own.command));
    }
    // Errors list the commands as they were added, whatever their order in `--help`.
    let mut commands = Vec::from_iter(all.get_subcommands().cloned());
    commands.sort_by_key(clap::Command::get_display_order);
    clap::Command::new("statewalk")
        .subcommands(commands)
        .about("Tests software by exploring it")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(EXIT_CODES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(verbose)
}

fn with_flags_of_targets(command: clap::Command, registry: &Registry) -> clap::Command {
    let later = AFTER_THE_TARGETS + command.get_display_order();
    let (command, operation) = match command.get_name() {
        "init" => return command,
        "doctor" => (doctor::with_targets(command, registry), Operation::Doctor),
        "resume" => (command.display_order(later), Operation::Resume),
        "replay" => (command.display_order(later), Operation::Replay),
        "accept" | "review" => (command.display_order(later), Operation::Accept),
        "check" => (command.display_order(later), Operation::Check),
        "export" => (command.display_order(later), Operation::Export),
        _ => return command.display_order(later),
    };
    // clap would replace it by the doc comment of a driver's struct of flags.
    let about = command.get_about().cloned().unwrap_or_default();
    registry.drivers().fold(command, |command, it| it.add_flags(command, operation)).about(about)
}

/// Exits if the arguments are wrong, without quoting what may be the rest of an unquoted secret.
fn parse(registry: &Registry, arguments: &[OsString]) -> ArgMatches {
    let command = help::with_groups(command_line(registry), registry);
    command.try_get_matches_from(arguments).unwrap_or_else(|mut error| {
        let has_secrets = arguments.iter().map(|it| it.to_string_lossy()).any(|argument| {
            let mut flags = registry.drivers().flat_map(|driver| driver.profile().secret_flags);
            argument.contains('@') || flags.any(|flag| argument.starts_with(flag))
        });
        for kind in [ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
            let Some(ContextValue::String(stray)) = error.get(kind) else { continue };
            if has_secrets && !stray.starts_with('-') {
                let tip = "put a value that has spaces in quotes".into();
                error.insert(kind, ContextValue::String("[not shown]".into()));
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
            }
        }
        error.exit()
    })
}

fn dispatch(registry: &Registry, all: &ArgMatches) -> Result<Exit, Error> {
    // clap has made sure that there is one.
    let (name, matches) = all.subcommand().unwrap_or(("", all));
    if let Some(driver) = registry.find(name) {
        return explore(driver, registry, matches);
    }
    let mut own = registry.drivers().flat_map(Driver::subcommands);
    if let Some(own) = own.find(|own| own.command.get_name() == name) {
        return (own.run)(matches);
    }
    match Shared::from_arg_matches(all)? {
        Shared::Init => init::init(registry),
        Shared::Doctor(flags) => doctor::doctor(flags, registry, matches),
        Shared::Resume(flags) => stored_run::resume(flags, registry, matches),
        Shared::Report(flags) => stored_run::report(flags, registry),
        Shared::Replay(flags) => stored_run::replay(flags, registry, matches),
        Shared::Accept(flags) => baseline::accept(flags, registry, matches),
        Shared::Review(flags) => baseline::review(flags, registry, matches),
        Shared::Check(flags) => baseline::check(flags, registry, matches),
        Shared::Export(flags) => stored_run::export(flags, registry, matches),
        Shared::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command_line(registry), "statewalk", &mut script);
            _ = io::stdout().write_all(&script);
            Ok(Exit::Clean)
        }
    }
}

/// The command that has the target's own name.
fn explore(driver: &dyn Driver, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(RunFlags::from_arg_matches(matches)?.config.as_deref())?;
    let options = Options::new(driver.profile(), Operation::Explore, matches, &config);
    let (key, argument) = (options.profile.name, options.profile.subject_hint);
    if !matches.contains_id(SUBJECT) && !config.has(key) {
        return Err(Error::BadInput(format!(
            "there is nothing to explore. Give {argument}, or `{key}` in the config, which `statewalk init` writes"
        )));
    }
    driver.runner().explore(&options)
}
