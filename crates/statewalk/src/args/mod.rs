//! The command line.

mod android;
mod baseline;
mod collect;
mod compare;
mod help;
mod model;
mod web;

use std::env;
use std::fmt;
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use statewalk_core::sequences::Strategy;
use statewalk_java::Heap;

pub use android::{AndroidArguments, DeviceArguments, ReinstallArguments};
pub use baseline::{
    AcceptArguments, CheckArguments, ExportArguments, MaskArguments, SubjectArguments,
};
pub use collect::CollectArguments;
pub use compare::CompareArguments;
pub use model::{EvaluateArguments, ModelCommand, TrainArguments};
pub use web::{
    AccessArguments, BrowserArguments, HeuristicsArguments, ReopenArguments, WebArguments,
    WorkerArguments,
};

use crate::values::{Comparison, Span, WarningKind};

pub const DEFAULT_LOGIN_FILE: &str = "statewalk-login.json";
const SECRET_FLAGS: [&str; 5] =
    ["--cookie", "--header", "--session-storage", "--login", "--basic-auth"];
const EXIT_CODES: &str = "Exit codes:
  0    nothing is wrong
  1    findings, or changes against the baseline
  2    bad arguments, config or input
  3    it could not run, or could not finish a check
  130  interrupted; the run is saved";

/// Tests software by exploring it.
#[derive(Parser)]
#[command(name = "statewalk", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Log each step. Given twice, log each message to and from the browser
    #[arg(long, short, global = true, action = ArgAction::Count)]
    pub verbose: u8,
}

impl Arguments {
    /// Exits if they are wrong, without quoting what may be the rest of an unquoted secret.
    pub fn read() -> Self {
        let matches = help::with_groups(Self::command()).try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).unwrap_or_else(|mut error| {
            let has_secrets = env::args_os().any(|argument| {
                let argument = argument.to_string_lossy();
                argument.contains('@') || SECRET_FLAGS.iter().any(|flag| argument.starts_with(flag))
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
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a statewalk.toml for the project in this folder, and have git ignore its runs
    Init,
    /// Try the browser, adb and JDK that runs would use, and say how to mend what is missing
    Doctor(DoctorArguments),
    /// Explore a web app. It really clicks, so point it at a test instance
    Web(Box<WebArguments>),
    /// Sign in to a web app by hand once, and save the session for --storage-state
    Login(LoginArguments),
    /// Explore an Android app over adb. It really taps, so use an emulator or a test device
    Android(AndroidArguments),
    /// Walk a Java class. Its code really runs, with your rights
    Java(JavaArguments),
    /// Go on with a run that stopped or was killed
    Resume(ResumeArguments),
    /// Write a run's report.html, summary.json and map.dot again
    Report(ReportArguments),
    /// Show a finding again, from a fresh start
    Replay(ReplayArguments),
    /// Record a run's behaviour as the baseline, accepting all that is new or changed
    Accept(AcceptArguments),
    /// Record a run's behaviour as the baseline, asking about each new or changed outcome
    Review(AcceptArguments),
    /// Replay a baseline against today's build, and report what has changed
    Check(CheckArguments),
    /// Write a run as Playwright tests, Maestro flows or JUnit tests
    Export(ExportArguments),
    /// Say at which level two uiautomator dumps differ, and in which widgets
    Compare(CompareArguments),
    /// Make and judge the models that predict an element's events from its looks
    #[command(subcommand)]
    Model(ModelCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TargetKind {
    Web,
    Android,
    Java,
}

/// The name of its command, and of the key that says what that explores.
impl fmt::Display for TargetKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Web => "web",
            Self::Android => "android",
            Self::Java => "java",
        })
    }
}

#[derive(Args)]
pub struct DoctorArguments {
    /// Try only these, and exit 3 unless each is ready [default: try all, and need those of this project]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<TargetKind>,
    /// The browser that runs would be given [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|firefox|PATH")]
    pub browser: Option<String>,
    /// Read the browser and the targets from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// What every kind of exploration takes.
#[derive(Args)]
pub struct RunArguments {
    /// How long the whole run may take [default: 60s]
    #[arg(long, value_name = "DURATION")]
    pub time: Option<Span>,
    /// Stop after this many actions
    #[arg(long, value_name = "N")]
    pub actions: Option<NonZeroU64>,
    /// Repeat an earlier run's choices [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The folder for the run and its report [default: statewalk-run, unless that holds another app's run]
    #[arg(long, value_name = "RUN")]
    pub out: Option<PathBuf>,
    /// Read options from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Check this baseline first, and explore for the time that is left
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub ci: CiArguments,
}

#[derive(Args)]
pub struct CiArguments {
    /// Write the findings and changes to this file too, as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a summary in Markdown to this file too. $GITHUB_STEP_SUMMARY is appended to
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReportArguments {
    /// The folder of a run
    pub run: PathBuf,
    #[command(flatten)]
    pub ci: CiArguments,
}

#[derive(Args)]
pub struct LoginArguments {
    /// Where the app is running, such as localhost:3000
    pub url: String,
    /// Where to save the cookies and storage
    #[arg(long, value_name = "FILE", default_value = DEFAULT_LOGIN_FILE)]
    pub storage_state: PathBuf,
    /// The browser to start [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|PATH")]
    pub browser: Option<String>,
    /// Save what belongs to this origin too, such as https://api.example.com
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<String>,
    /// Accept self-signed certificates
    #[arg(long)]
    pub insecure: bool,
}

#[derive(Args)]
pub struct JavaArguments {
    /// Such as com.acme.Stack, or 'com.acme.*' for each public class of a package [default: `java` in the config]
    pub class: Option<String>,
    /// The compiled classes and their dependencies, as for java -cp [default: what Maven or Gradle says]
    #[arg(long, visible_alias = "cp", value_name = "CP")]
    pub classpath: Option<String>,
    /// Which sequences are run [default: algebra]
    #[arg(long, value_name = "algebra|protocol|states")]
    pub strategy: Option<Strategy>,
    /// The number of method calls after the constructor [default: 3]
    #[arg(long, value_name = "N")]
    pub depth: Option<u16>,
    /// List the operations with their categories, probing as deep as that takes
    #[arg(long)]
    pub inspect: bool,
    #[command(flatten)]
    pub run: RunArguments,
    /// When two objects are in one state [default: fields]
    #[arg(long, value_name = "fields|observers")]
    pub compare_by: Option<Comparison>,
    /// How many references deep the fields are read [default: 1000]
    #[arg(long, value_name = "N")]
    pub state_depth: Option<u32>,
    /// Take more arguments from this class's public static methods
    #[arg(long, value_name = "CLASS")]
    pub generators: Vec<String>,
    /// Leave out the operations whose name or signature matches, such as 'delete*'
    #[arg(long, value_name = "PATTERN")]
    pub skip: Vec<String>,
    /// Call the methods that are inherited from Object too
    #[arg(long)]
    pub object_methods: bool,
    /// Let the class write anywhere, start programs and use the network
    #[arg(long)]
    pub allow_side_effects: bool,
    /// The JVM's heap [default: 256m]
    #[arg(long, value_name = "SIZE")]
    pub heap: Option<Heap>,
    /// How long a sequence may take before that is a hang [default: 2s]
    #[arg(long, value_name = "DURATION")]
    pub hang_after: Option<Span>,
    /// Count warnings of this kind as findings: changed_then_threw, random, random_start,
    /// unchecked_precondition
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub fail_on: Vec<WarningKind>,
}

#[derive(Args)]
pub struct ResumeArguments {
    /// The folder of a run
    pub run: PathBuf,
    /// How much further time it may take [default: 60s, or 10m on Android]
    #[arg(long, value_name = "DURATION")]
    pub time: Option<Span>,
    /// Stop after this many further actions
    #[arg(long, value_name = "N")]
    pub actions: Option<NonZeroU64>,
    #[command(flatten)]
    pub workers: WorkerArguments,
    /// Where the class is now, if it has moved
    #[arg(long, value_name = "CP")]
    pub classpath: Option<String>,
    /// Read these options from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub ci: CiArguments,
    #[command(flatten)]
    pub app: ReopenArguments,
    #[command(flatten)]
    pub android: ReinstallArguments,
}

#[derive(Args)]
pub struct ReplayArguments {
    /// The folder of a run
    pub run: PathBuf,
    /// The finding's id, or the start of it
    pub finding: String,
    /// Where the class is now, if it has moved
    #[arg(long, value_name = "CP")]
    pub classpath: Option<String>,
    /// Read the browser, the credentials or the classpath from this file [default: statewalk.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub app: ReopenArguments,
    #[command(flatten)]
    pub android: ReinstallArguments,
}
