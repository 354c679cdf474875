//! Times the engine on a made-up app with four million pages, for `bench/run workers`.

use std::convert::Infallible;
use std::error::Error;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use statewalk_core::screen::{Level, Screen, Widget};
use statewalk_core::{
    Budget, Candidate, Discard, Entry, Event, Fingerprint, Observation, Outcome, PictureOf, Record,
    RunInfo, SeenFault, Sink, Target, Workers, explore,
};

const USAGE: &str = "usage: toy_workers growth | toy_workers crowd WORKERS SECONDS";
const PAGES: u64 = 1 << 22;
/// Each is timed over the steps that double the graph to this size.
const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
const BUTTONS: [&str; 3] = ["Left", "Middle", "Right"];
/// As in a browser.
const STEP: Duration = Duration::from_millis(20);
const RESET: Duration = Duration::from_millis(400);

/// Each page leads to three others. One in two shows the weather, which changes with each reset
/// and decides where to, so that the page is split.
#[derive(Default)]
struct Maze<'a> {
    page: u64,
    is_sunny: bool,
    /// If moves are to take time: the milliseconds of all that have.
    waited: Option<&'a AtomicU64>,
}

impl Maze<'_> {
    fn shows_sun(&self) -> bool {
        self.is_sunny && self.page.is_multiple_of(2)
    }

    fn arrive(&self, after: Duration) -> Result<Outcome, Infallible> {
        if let Some(waited) = self.waited {
            thread::sleep(after);
            waited.fetch_add(after.as_millis() as u64, Ordering::Relaxed);
        }
        // Digits would be masked.
        let digits = self.page.to_string().into_bytes().into_iter();
        let name: String =
            digits.flat_map(|digit| [char::from(digit - b'0' + b'g'), 'a']).collect();
        let widget = |name: &&str| Widget { name: (*name).into(), events: 1, ..Widget::default() };
        let mut widgets: Vec<_> = BUTTONS.iter().map(widget).collect();
        widgets.push(Widget { value: self.shows_sun().to_string(), ..Widget::default() });
        let candidate = |name: &&str| Candidate {
            key: (*name).into(),
            label: (*name).into(),
            signature: Fingerprint::of(name),
            prior: 1.0,
            ..Candidate::default()
        };
        Ok(Outcome::Arrived(Observation {
            screen: Screen { route: format!("/{name}"), widgets, ..Screen::default() },
            candidates: BUTTONS.iter().map(candidate).collect(),
            reacted: true,
            variants: Vec::new(),
        }))
    }
}

impl Target for Maze<'_> {
    type Error = Infallible;

    fn reset(&mut self) -> Result<Outcome, Infallible> {
        (self.page, self.is_sunny) = (1, !self.is_sunny);
        self.arrive(RESET)
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Infallible> {
        self.page =
            Fingerprint(self.page).and(candidate as u64).and(self.shows_sun().into()).0 % PAGES;
        self.arrive(STEP)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        Vec::new()
    }
}

/// Prints a row for each of the sizes, and ends the run after the last.
struct Stopwatch {
    budget: Budget,
    sizes: &'static [usize],
    /// When the graph had half the next size, and the actions and splits until then.
    halfway: Option<(Instant, u64, u64)>,
    splits: u64,
}

impl Sink for Stopwatch {
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()> {
        self.splits += u64::from(matches!(entry.event, Event::Split { .. }));
        let (states, [size, later @ ..]) = (record.graph.states.len(), self.sizes) else {
            self.budget.end_in(Duration::ZERO);
            return Ok(());
        };
        if states >= size / 2 && self.halfway.is_none() {
            self.halfway = Some((Instant::now(), record.actions, self.splits));
        }
        if let Some((then, actions, splits)) = self.halfway.take_if(|_| states >= *size) {
            let (steps, splits) = (record.actions - actions, self.splits - splits);
            let micros = then.elapsed().as_secs_f64() * 1e6 / steps as f64;
            println!("| {size} | {steps} | {splits} | {micros:.1} |");
            self.sizes = later;
        }
        Ok(())
    }

    fn picture(&mut self, _: &PictureOf, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

fn growth() -> Result<(), Box<dyn Error>> {
    println!("| states | steps | splits | µs a step |\n|---:|---:|---:|---:|");
    let budget = Budget::new(Duration::from_secs(150), None, Default::default());
    let mut watch = Stopwatch { budget: budget.clone(), sizes: &SIZES, halfway: None, splits: 0 };
    explore(&mut Maze::default(), RunInfo::default(), Level::Auto, &budget, &mut watch)
        .map_err(|error| format!("{error:?}"))?;
    watch.sizes.first().map_or(Ok(()), |size| Err(format!("{size} states were not reached").into()))
}

fn crowd(count: NonZeroU16, time: Duration) -> Result<(), Box<dyn Error>> {
    let (budget, waited) = (Budget::new(time, None, Default::default()), AtomicU64::new(0));
    let make = |_, _: &Budget| Ok(Maze { waited: Some(&waited), ..Maze::default() });
    Workers::new(count, &budget, make)
        .explore(RunInfo::default(), Level::Auto, &mut Discard)
        .map_err(|error| format!("{error:?}"))?;
    let busy = waited.into_inner() as f64 / 1000.0 / time.as_secs_f64() / f64::from(count.get());
    println!("| {count} | {:.1}% |", 100.0 * busy);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [part] if part == "growth" => growth(),
        [part, count, seconds] if part == "crowd" => {
            crowd(count.parse()?, Duration::from_secs(seconds.parse()?))
        }
        _ => Err(USAGE.into()),
    }
}
