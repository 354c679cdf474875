//! The parts of `bench/run model` that the command has no need of: C5.0's tables, and timings.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use statewalk_style::{CsvWriter, Design, Evaluation, Event, Model};

const USAGE: &str = "usage: measure DESIGNS MODEL (tabulate FOLDER SEED | score FOLDER | time)";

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
    let mut predicted = vec![0; unseen.iter().map(|design| design.samples.len()).sum()];
    for event in Event::ALL {
        let lines = fs::read_to_string(folder.join(format!("{}.predicted", event.name())))?;
        if lines.lines().count() != predicted.len() {
            return Err(
                format!("{} does not have one prediction for each row", event.name()).into()
            );
        }
        for (bits, line) in predicted.iter_mut().zip(lines.lines()) {
            *bits |= line.parse::<u8>()? * event.bit();
        }
    }
    let mut predicted = predicted.into_iter();
    let next = |design: &Design| predicted.by_ref().take(design.samples.len()).collect();
    println!("{}", Evaluation::of(unseen.iter().copied(), next)?);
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
