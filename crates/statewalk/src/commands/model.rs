//! `statewalk model`: training and judging the models of looks.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use statewalk_style::{Design, Event, Model};

use crate::args::{EvaluateArguments, ModelCommand, TrainArguments};
use crate::atomic;
use crate::exit::{Error, Exit};
use crate::terminal::{count, remark, say};

pub fn model(command: ModelCommand) -> Result<Exit, Error> {
    match command {
        ModelCommand::Collect(flags) => super::collect::collect(flags),
        ModelCommand::Train(flags) => train(flags),
        ModelCommand::Evaluate(flags) => evaluate(flags),
    }
}

fn train(flags: TrainArguments) -> Result<Exit, Error> {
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
    if !held_out.is_empty() {
        say(&format!("Held out for `model evaluate`: {}.", size(&held_out)));
    }
    say(&format!("Model: {out}"));
    Ok(Exit::Clean)
}

fn evaluate(flags: EvaluateArguments) -> Result<Exit, Error> {
    let model = match &flags.model {
        Some(path) => read(path, Model::from_bytes)?,
        None => Model::built_in().map_err(|error| Error::CouldNotRun(error.to_string()))?,
    };
    let evaluation = model.evaluate(&read_designs(&flags.designs)?).map_err(bad_input)?;
    say(&format!("{evaluation}\n{}", model.importance()));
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
