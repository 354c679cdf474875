//! `statewalk model collect`.

use std::fs;
use std::path::Path;

use statewalk_heuristics::secrets::without_tokens;
use statewalk_style::{Design, Event};
use statewalk_web::{Effort, Settings};
use url::Url;

use crate::args::CollectArguments;
use crate::exit::{Error, Exit};
use crate::terminal::{count, remark, say};
use crate::{address, atomic, interrupt};

const MAX_NAME: usize = 200;

pub fn collect(mut flags: CollectArguments) -> Result<Exit, Error> {
    flags.subjects.iter_mut().for_each(|subject| *subject = address::subject(subject));
    let names = names_of(&flags)?;
    let unwritable = |error| {
        let out = flags.out.display();
        Error::CouldNotRun(format!("cannot write to {out}: {error}. Choose another --out"))
    };
    fs::create_dir_all(&flags.out).map_err(unwritable)?;
    let browser = flags.browser.unwrap_or(Settings::default().browser);
    let effort = Effort { pages: flags.pages.get(), actions: flags.actions, time: flags.time.0 };
    let mut exit = Exit::Clean;
    for (subject, name) in flags.subjects.iter().zip(names) {
        let design = match statewalk_web::collect(subject, &browser, effort, &interrupt::flag()) {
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

fn names_of(flags: &CollectArguments) -> Result<Vec<String>, Error> {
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
    match names.iter().enumerate().find(|(place, name)| names[..*place].contains(name)) {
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
