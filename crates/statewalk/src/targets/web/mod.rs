//! The driver for web apps. Start at `app`, which makes their settings from the `options`.

mod access;
mod address;
mod against;
mod app;
mod login;
mod model;
mod node;
mod options;
mod project;

use std::process::ExitCode;

use clap::Command;
use statewalk_report::{Presentation, ScreenTerms};
use statewalk_web::{BROWSER_ADVICE, BrowserProbe, probe_browsers, probe_named_browser};

use super::driver::{Diagnosis, Driver, Runner, Subcommand};
use super::profile::{Operation, Options, Profile};
use super::project::Detected;
use super::screens::screens;
use crate::baseline_file::Scrubbing;
use crate::config::Config;
use crate::exit::Error;
use crate::interrupt;
use options::{DoctorFlags, Keys};

const CONFIG_HINTS: &str = r#"
# Signs in through the app's form, with the password in STATEWALK_PASSWORD.
# login = "ada@example.com"

# Pages that are never opened.
# exclude = ["/admin/*"]
"#;

const TERMS: ScreenTerms = ScreenTerms {
    why_no_coverage: |run| {
        (run.info.settings["browser"] == "firefox" && run.coverage.timeline.is_empty())
            .then_some("Coverage is not measured in Firefox. It needs Chromium.")
    },
    advice: statewalk_web::advice,
    ..ScreenTerms::DEFAULT
};

pub struct Web;

impl Driver for Web {
    fn profile(&self) -> Profile {
        Profile {
            name: "web",
            about: "Explore a web app. It really clicks, so point it at a test instance",
            subject_hint: "a URL, folder or file",
            example_subject: "http://localhost:3000",
            subject_may_be_a_path: true,
            is_same_app: address::is_same_site,
            common_flags: &[
                "time",
                "against",
                "login",
                "serve-command",
                "browser",
                "headed",
                "out",
            ],
            flag_group: ("Browser", &["browser", "headed", "viewport", "grid", "connect"]),
            secret_flags: &[
                "--cookie",
                "--header",
                "--against-cookie",
                "--against-header",
                "--session-storage",
                "--login",
                "--basic-auth",
            ],
            secret_files: &[login::DEFAULT_FILE],
            config_hints: CONFIG_HINTS,
            scrubbing: Scrubbing::Exact,
            presentation: Presentation::Screens(&TERMS),
            ..Profile::DEFAULT
        }
    }

    fn runner(&self) -> &dyn Runner {
        screens::<app::App>()
    }

    fn add_flags(&self, command: Command, operation: Operation) -> Command {
        options::add_flags(command, operation)
    }

    fn config_keys(&self, config: &Config) -> Result<&'static [&'static str], Error> {
        config.declare::<Keys>()
    }

    fn subcommands(&self) -> Vec<Subcommand> {
        vec![Subcommand::new(login::login), Subcommand::new(model::model)]
    }

    fn diagnose(&self, options: &Options) -> Result<Diagnosis, Error> {
        let (flags, keys): (DoctorFlags, _) = (options.flags()?, Keys::of(options.config)?);
        if keys.grid.is_some() || keys.connect.is_some() {
            let line = "The config has `grid` or `connect`, so no browser is needed here. The remote one was not tried.";
            return Ok(Diagnosis { is_ready: true, lines: vec![line.into()] });
        }
        Ok(match flags.browser.or(keys.browser).as_deref().unwrap_or("chromium") {
            kind @ ("chromium" | "firefox") => match probe_browsers(keys.headed) {
                Ok(probes) => choice_among(probes, kind),
                Err(error) => Diagnosis::of(Err(error)),
            },
            named => Diagnosis::of(probe_named_browser(named, keys.headed)),
        })
    }

    fn detect(&self) -> Result<Option<Detected>, Error> {
        project::app()
    }

    fn run_as_helper(&self) -> Option<ExitCode> {
        statewalk_web::is_session_keeper().then(|| {
            // A signal to every process must leave it time to give its session back.
            interrupt::flag();
            statewalk_web::keep_session().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        })
    }
}

/// A run takes the first of the wanted kind that starts.
fn choice_among(probes: Vec<BrowserProbe>, wanted: &str) -> Diagnosis {
    let mut diagnosis = Diagnosis { is_ready: false, lines: Vec::new() };
    for BrowserProbe { program, kind, result } in probes {
        let program = program.display();
        let line = match result {
            Err(reason) => format!("{program} did not start: {reason}."),
            Ok(version) if kind != wanted => {
                format!("With --browser {kind}, {program} works ({version}).")
            }
            Ok(version) if diagnosis.is_ready => format!("{program} works too ({version})."),
            Ok(version) => {
                diagnosis.is_ready = true;
                format!("Runs use {program} ({version}).")
            }
        };
        diagnosis.lines.push(line);
    }
    if diagnosis.lines.is_empty() {
        diagnosis.lines.push("No browser was found.".into());
    }
    diagnosis.lines.extend((!diagnosis.is_ready).then(|| format!("{BROWSER_ADVICE}.")));
    diagnosis
}

impl From<statewalk_web::Error> for Error {
    fn from(error: statewalk_web::Error) -> Self {
        if matches!(error, statewalk_web::Error::SignInFailed { .. }) {
            return Self::NotSignedIn(error.to_string());
        }
        Self::of_target(&error, matches!(error, statewalk_web::Error::Halted), error.is_bad_input())
    }
}
