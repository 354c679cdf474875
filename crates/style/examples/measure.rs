//! The parts of `bench/run model` that the command has no need of: C5.0's tables, cross-validation
//! and timings.

use std::collections::BTreeSet;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use statewalk_style::{
    CsvWriter, Design, Evaluation, Event, MarkupModel, Model, Thresholds, training_side,
};

const USAGE: &str = "usage: measure DESIGNS MODEL (tabulate FOLDER SEED | score FOLDER | cross-validate PERCENT | time)";
const FOLDS: usize = 4;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [designs, model, task @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let designs = read_designs(designs)?;
    let bytes = fs::read(model)?;
    let model = Model::from_bytes(&bytes)?;
    let unseen: Vec<&Design> = designs.iter().filter(|design| !model.has_seen(design)).collect();
    match task {
        ["tabulate", folder, seed] => tabulate(&designs, &unseen, folder.as_ref(), seed.parse()?),
        ["score", folder] => score(&unseen, folder.as_ref()),
        ["cross-validate", percent] => cross_validate(&training_side(&designs), percent.parse()?),
        ["time"] => time(&bytes, &unseen),
        _ => Err(USAGE.into()),
    }
}

fn read_designs(folder: &str) -> Outcome<Vec<Design>> {
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == Design::EXTENSION));
    files.sort();
    files.iter().map(|file| Ok(Design::from_bytes(&fs::read(file)?)?)).collect()
}

fn tabulate(designs: &[Design], unseen: &[&Design], folder: &Path, seed: u64) -> Outcome {
    let mut csv = CsvWriter::default();
    for event in Event::ALL {
        let table = csv.training(designs, event, seed);
        fs::write(folder.join(format!("{}.csv", event.name())), table)?;
    }
    Ok(fs::write(folder.join("unseen.csv"), csv.unlabelled(unseen))?)
}

/// Reads `EVENT.predicted`, which has a 0 or a 1 for each row of `unseen.csv`.
fn score(unseen: &[&Design], folder: &Path) -> Outcome {
    let mut predicted = vec![[0.0; 5]; unseen.iter().map(|design| design.samples.len()).sum()];
    for event in Event::ALL {
        let lines = fs::read_to_string(folder.join(format!("{}.predicted", event.name())))?;
        if lines.lines().count() != predicted.len() {
            return Err(
                format!("{} does not have one prediction for each row", event.name()).into()
            );
        }
        for (chances, line) in predicted.iter_mut().zip(lines.lines()) {
            chances[event as usize] = line.parse()?;
        }
    }
    let mut predicted = predicted.into_iter();
    let next = |design: &Design| predicted.by_ref().take(design.samples.len()).collect();
    println!("{}", Evaluation::of(unseen.iter().copied(), Thresholds::alike([0.5; 5]), next)?);
    Ok(())
}

/// Judges each family by a markup model that was trained on this share of the other folds' families.
fn cross_validate(designs: &[&Design], percent: usize) -> Outcome {
    let mut families = Vec::from_iter(BTreeSet::from_iter(designs.iter().map(|it| &it.family)));
    fastrand::Rng::with_seed(0).shuffle(&mut families);
    let rank = |design: &Design| families.iter().take_while(|it| ***it != design.family).count();
    let mut models = Vec::new();
    for fold in 0..FOLDS {
        let is_used =
            |it: &&Design| rank(it) % FOLDS != fold && rank(it) * 100 < families.len() * percent;
        let used = Vec::from_iter(designs.iter().copied().filter(is_used));
        println!("Fold {fold} is trained on {} designs.", used.len());
        models.push(MarkupModel::train(&used).ok_or("no design has markup")?);
    }
    let predict = |design: &Design| models[rank(design) % FOLDS].probabilities(design);
    let with_markup = designs.iter().copied().filter(|design| design.has_markup());
    let mut evaluation = Evaluation::of(with_markup, Thresholds::OF_MARKUP, predict)?;
    evaluation.tune();
    println!("{evaluation}");
    Ok(())
}

fn time(bytes: &[u8], designs: &[&Design]) -> Outcome {
    let report = |what: &str, started: Instant, times: usize| {
        println!("{what}: {:.1} µs", started.elapsed().as_secs_f64() * 1e6 / times as f64);
    };
    let started = Instant::now();
    let model = Model::from_bytes(bytes)?;
    report(&format!("Reading the model's {} bytes", bytes.len()), started, 1);

    let started = Instant::now();
    let encode = |design: &&Design| design.styles.iter().map(|style| model.encode(style)).collect();
    let encoded: Vec<Vec<_>> = designs.iter().map(encode).collect();
    report("Encoding a style", started, encoded.iter().map(Vec::len).sum());

    if let Some(markup) = model.markup() {
        let started = Instant::now();
        designs.iter().for_each(|design| _ = black_box(markup.probabilities(design)));
        report("Judging a markup", started, designs.iter().map(|it| it.markups.len()).sum());
    }

    let elements = designs.iter().map(|design| design.samples.len()).sum();
    for event in Event::ALL {
        let started = Instant::now();
        for (design, encoded) in designs.iter().zip(&encoded) {
            for sample in &design.samples {
                black_box(model.probability(event, &encoded[sample.style], sample.shape));
            }
        }
        report(&format!("Predicting {} for an element", event.name()), started, elements);
    }
    Ok(())
}
