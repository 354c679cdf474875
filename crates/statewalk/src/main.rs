//! The `statewalk` command.

mod access;
mod address;
mod args;
mod atomic;
mod baseline_file;
mod baseline_secrets;
mod changes;
mod ci_commands;
mod ci_files;
mod closing;
mod commands;
mod config;
mod exit;
mod export_folder;
mod gitignore;
mod interrupt;
mod interview;
mod progress;
mod project;
mod recorder;
mod run_folder;
mod same_app;
mod terminal;
mod values;
mod walks;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use statewalk_heuristics::Secrets;
use tracing_subscriber::filter::LevelFilter;

use args::{Arguments, Command};
use exit::Exit;

fn main() -> ExitCode {
    if statewalk_web::is_session_keeper() {
        // A signal to every process must leave it time to give its session back.
        interrupt::flag();
        return statewalk_web::keep_session().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let arguments = Arguments::read();
    let log = tracing_subscriber::fmt().with_target(false).with_writer(|| terminal::Log);
    match arguments.verbose {
        // The other crates have no terminal, so their remarks come as warnings.
        0 => log.with_max_level(LevelFilter::WARN).without_time().with_level(false).init(),
        1 => log.with_max_level(LevelFilter::DEBUG).init(),
        _ => log.with_max_level(LevelFilter::TRACE).init(),
    }
    let result = match arguments.command {
        Command::Init => commands::init(),
        Command::Doctor(arguments) => commands::doctor(arguments),
        Command::Web(arguments) => commands::web(*arguments),
        Command::Login(arguments) => commands::login(arguments),
        Command::Android(arguments) => commands::android(arguments),
        Command::Java(arguments) => commands::java(arguments),
        Command::Resume(arguments) => commands::resume(arguments),
        Command::Report(arguments) => commands::report(arguments),
        Command::Replay(arguments) => commands::replay(arguments),
        Command::Accept(arguments) => commands::accept(arguments),
        Command::Review(arguments) => commands::review(arguments),
        Command::Check(arguments) => commands::check(arguments),
        Command::Export(arguments) => commands::export(arguments),
        Command::Compare(arguments) => commands::compare(&arguments),
        Command::Model(command) => commands::model(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "statewalk", &mut script);
            _ = io::stdout().write_all(&script);
            Ok(Exit::Clean)
        }
    };
    let exit = result.unwrap_or_else(|error| {
        // It may quote a URL that was too wrong for its tokens to be taken out.
        let mut message = format!("error: {error}");
        Secrets::default().scrub(&mut message);
        terminal::remark(&message);
        error.exit()
    });
    ExitCode::from(exit as u8)
}
