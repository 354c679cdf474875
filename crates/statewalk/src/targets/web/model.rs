//! `statewalk model`: collecting designs, and training and judging the models that predict an
//! element's events from its style.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser};
use statewalk_heuristics::secrets::without_tokens;
use statewalk_style::{Design, Event, Model};
use statewalk_web::{Limits, Settings};
use url::Url;

use super::access::login_account;
use super::address;
use crate::config::Span;
use crate::exit::{Error, Exit};
use crate::output::terminal::{count, remark, say};
use crate::targets::driver::Subcommand;
use crate::{atomic, interrupt};

const MAX_NAME: usize = 200;

/// Make and judge the models that predict an element's events from its looks
#[derive(Parser)]
#[command(name = "model", display_order = Subcommand::TOOL)]
pub enum ModelCommand {
    /// Label the elements of sites by their listeners. It really clicks, so point it at test instances
    Collect(CollectFlags),
    /// Train a model for --model. Of five or more families, about a fifth are held out
    Train(TrainFlags),
    /// Print a model's precision and recall on the designs that it was not trained on
    Evaluate(EvaluateFlags),
}

#[derive(Args)]
pub struct TrainFlags {
    /// Files that `model collect` wrote, or folders of them
    #[arg(required = true)]
    designs: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The same designs and seed give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Args)]
pub struct EvaluateFlags {
    /// Files that `model collect` wrote, or folders of them
    #[arg(required = true)]
    designs: Vec<PathBuf>,
    /// A file that `model train` wrote [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

#[derive(Args)]
pub struct CollectFlags {
    /// The sites, each of which makes one design. A folder or file is served on loopback
    #[arg(required = true, value_name = "URL|FOLDER|FILE")]
    subjects: Vec<String>,
    /// Where to write the designs
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// The name of the design and of its file, for a single site [default: from the site]
    #[arg(long)]
    name: Option<String>,
    /// Designs of one family stay on one side when some are held out [default: each one's name]
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    /// How many of a folder's pages to open
    #[arg(long, value_name = "N", default_value = "20")]
    pages: NonZeroUsize,
    /// How many actions to take in each site. With 0, pages are only opened
    #[arg(long, value_name = "N", default_value_t = 100)]
    actions: u64,
    /// How long each site may take
    #[arg(long, value_name = "DURATION", default_value = "60s")]
    time: Span,
    /// Sign in through each site's form, with the password in STATEWALK_PASSWORD
    #[arg(long, value_name = "USER")]
    login: Option<String>,
    /// The browser to start [default: an installed Chromium, Chrome or Edge]
    #[arg(long, value_name = "chromium|PATH")]
    browser: Option<String>,
}

pub fn model(command: ModelCommand) -> Result<Exit, Error> {
    match command {
        ModelCommand::Collect(flags) => collect(flags),
        ModelCommand::Train(flags) => train(flags),
        ModelCommand::Evaluate(flags) => evaluate(flags),
    }
}

fn collect(mut flags: CollectFlags) -> Result<Exit, Error> {
    flags.subjects.iter_mut().for_each(|subject| *subject = address::subject(subject));
    let names = names_of(&flags)?;
    let login = flags.login.map(login_account).transpose()?;
    let unwritable = |error| {
        let out = flags.out.display();
        Error::CouldNotRun(format!("cannot write to {out}: {error}. Choose another --out"))
    };
    fs::create_dir_all(&flags.out).map_err(unwritable)?;
    let browser = flags.browser.unwrap_or(Settings::default().browser);
    let limits = Limits { pages: flags.pages.get(), actions: flags.actions, time: flags.time.0 };
    let mut exit = Exit::Clean;
    for (subject, name) in flags.subjects.iter().zip(names) {
        let design = match statewalk_web::collect(
            subject,
            &browser,
            login.clone(),
            limits,
            &interrupt::flag(),
        ) {
            Ok(design) => design,
            Err(_) if interrupt::has_happened() => {
                remark(&format!("Interrupted, so {name} is not saved."));
                return Ok(Exit::Interrupted);
            }
            // One site that is down costs none of the others.
            Err(error @ statewalk_web::Error::NothingCollected { .. }) => {
                remark(&format!("error: {error}"));
                exit = Exit::CouldNotRun;
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        let file = flags.out.join(format!("{name}.{}", Design::EXTENSION));
        let family = flags.family.clone().unwrap_or(name.clone());
        let design = Design { name, family, ..design };
        atomic::write(&file, design.to_bytes()).map_err(unwritable)?;
        say(&format!("{}: {}", file.display(), contents_of(&design)));
    }
    Ok(exit)
}

fn names_of(flags: &CollectFlags) -> Result<Vec<String>, Error> {
    let bad = |message: String| Err(Error::BadInput(message));
    if flags.family.as_ref().is_some_and(|family| family.trim().is_empty()) {
        return bad("--family is empty. Give it a value, or leave it out".into());
    }
    match &flags.name {
        Some(_) if flags.subjects.len() > 1 => {
            return bad("--name is for a single site. Collect each by itself".into());
        }
        Some(name) if *name != fit_for_a_file(name) => {
            return bad(format!(
                "--name {name:?} cannot name a file. Use up to {MAX_NAME} letters, digits, dots and dashes"
            ));
        }
        Some(name) => return Ok(vec![name.clone()]),
        None => {}
    }
    let names: Vec<String> =
        flags.subjects.iter().map(|subject| name_of(&without_tokens(subject))).collect();
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((_, name)) => {
            bad(format!("two sites would be named {name}. Collect each by itself, with --name"))
        }
        None => Ok(names),
    }
}

/// A URL's host, port and path, a folder's name, or a file's without its extension.
fn name_of(subject: &str) -> String {
    if let Some(url) = Url::parse(subject).ok().filter(Url::has_host) {
        return fit_for_a_file(&url[url::Position::BeforeHost..url::Position::AfterPath]);
    }
    let path = atomic::resolved(Path::new(subject));
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    fit_for_a_file(&name.unwrap_or_default().to_string_lossy())
}

fn fit_for_a_file(text: &str) -> String {
    let name =
        text.replace(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter), "-");
    match name[..name.floor_char_boundary(MAX_NAME)].trim_matches(['-', '.']) {
        "" => "site".into(),
        name => name.into(),
    }
}

fn contents_of(design: &Design) -> String {
    let positives = Event::ALL.map(|event| {
        let taking = design.samples.iter().filter(|sample| sample.events & event.bit() != 0);
        format!("{} {}", taking.count(), event.name())
    });
    format!("{} ({})", count(design.samples.len(), "element"), positives.join(", "))
}

fn train(flags: TrainFlags) -> Result<Exit, Error> {
    let out = flags.out.display();
    if flags.out.is_dir() || is_design(&flags.out) {
        return Err(Error::BadInput(format!(
            "{out} names a folder or a design. Give --out a file such as looks.model"
        )));
    }
    let designs = read_designs(&flags.designs)?;
    remark(&format!("Training, from {}.", count(designs.len(), "design")));
    let model = Model::train(&designs, flags.seed).map_err(bad_input)?;
    atomic::write(&flags.out, model.to_bytes()).map_err(|error| {
        Error::CouldNotRun(format!("cannot write {out}: {error}. Choose another --out"))
    })?;
    for event in Event::ALL.into_iter().filter(|event| !model.has_learned(*event)) {
        let event = event.name();
        remark(&format!("Nothing is learned of {event}: no element takes it, or every one does."));
    }
    let (used, held_out): (Vec<_>, Vec<_>) =
        designs.iter().partition(|design| model.has_seen(design));
    say(&format!("Trained on {}.", size(&used)));
    let lacking = used.iter().filter(|design| !design.has_markup()).count();
    if lacking > 0 {
        let lacking = count(lacking, "design");
        remark(&format!(
            "Only the trees learn from {lacking} without markup. Collect those again."
        ));
    }
    if !held_out.is_empty() {
        say(&format!("Held out for `model evaluate`: {}.", size(&held_out)));
    }
    say(&format!("Model: {out}"));
    Ok(Exit::Clean)
}

fn evaluate(flags: EvaluateFlags) -> Result<Exit, Error> {
    let model = match &flags.model {
        Some(path) => read(path, Model::from_bytes)?,
        None => Model::built_in().map_err(|error| Error::CouldNotRun(error.to_string()))?,
    };
    say(&model.evaluate(&read_designs(&flags.designs)?).map_err(bad_input)?);
    Ok(Exit::Clean)
}

fn size(designs: &[&Design]) -> String {
    let elements: usize = designs.iter().map(|design| design.samples.len()).sum();
    format!("{} with {}", count(designs.len(), "design"), count(elements, "element"))
}

fn is_design(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == Design::EXTENSION)
}

/// A file that is named twice is read once.
fn read_designs(paths: &[PathBuf]) -> Result<Vec<Design>, Error> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(designs_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(atomic::resolved(file)));
    files.iter().map(|file| read(file, Design::from_bytes)).collect()
}

fn designs_in(folder: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, error))?;
    let files: BTreeSet<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| is_design(path)).collect();
    if files.is_empty() {
        return Err(Error::BadInput(format!(
            "{} holds no .{} file. Make some with `statewalk model collect`",
            folder.display(),
            Design::EXTENSION
        )));
    }
    Ok(files)
}

fn read<T>(
    path: &Path,
    decode: fn(&[u8]) -> Result<T, statewalk_style::Error>,
) -> Result<T, Error> {
    // A pipe or a device might never end.
    if path.exists() && !path.is_file() {
        return Err(unreadable(path, "it is not a file"));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    decode(&bytes).map_err(|error| bad_input(format!("cannot use {}: {error}", path.display())))
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    bad_input(format!("cannot read {}: {cause}. Check the path", path.display()))
}

fn bad_input(error: impl Display) -> Error {
    Error::BadInput(error.to_string())
}
