//! Measures the memory and pace of a run as large as 30 minutes on a big web app, on a made-up one.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use statewalk_core::screen::{Level, Screen, Widget};
use statewalk_core::*;
use statewalk_store::Writer;

const STEPS: u64 = 25_000;
const SCREENS: u64 = 1800;
const SCREENS_OF_A_ROUTE: u64 = 20;
const VARIANTS: u64 = 8;
const BUTTONS: u64 = 300;

#[derive(Default)]
struct App {
    screen: u64,
    variant: u64,
    faults: Vec<Fault>,
}

/// A word for each number, since digits are masked.
fn word(number: u64) -> String {
    number.to_string().bytes().flat_map(|digit| [char::from(digit - b'0' + b'g'), 'a']).collect()
}

impl App {
    fn show(&self) -> Outcome {
        let child = || Widget { parent: Some(0), ..Widget::default() };
        let heading = Widget { name: word(self.screen), is_heading: true, ..child() };
        let (mut widgets, mut candidates) = (vec![Widget::default(), heading], Vec::new());
        for button in 0..BUTTONS {
            let name = word(button);
            let label = format!("click button \"{name}\" in the toolbar");
            candidates.push(Candidate {
                key: format!("{label} 1"),
                label,
                signature: Fingerprint(button % 40),
                prior: 1.0,
                ..Candidate::default()
            });
            // A third of the words and numbers differ from one variant to the next.
            let variant = if button % 3 == 0 { self.variant } else { 0 };
            let text = format!("{} {}", word(button * VARIANTS + variant), button % 9);
            widgets.push(Widget { name, text, events: 1, ..child() });
        }
        let route = format!("/{}", word(self.screen / SCREENS_OF_A_ROUTE));
        let screen = Screen {
            app: "made up".into(),
            route,
            title: word(self.screen),
            widgets,
            markup: None,
        };
        Outcome::Arrived(Observation { screen, candidates, reacted: true, variants: Vec::new() })
    }
}

impl Target for App {
    type Error = Infallible;

    fn reset(&mut self) -> Result<Outcome, Infallible> {
        (self.screen, self.variant) = (0, 0);
        Ok(self.show())
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Infallible> {
        let luck = Fingerprint(self.screen).and(candidate as u64);
        let draw = |purpose: u64, choices: u64| luck.and(purpose).0 % choices;
        if draw(0, 25) == 0 {
            let (kind, cause) = ("exception".into(), word(luck.0));
            let (message, stack) = (cause.clone(), Vec::new());
            self.faults.push(Fault { kind, severity: Severity::Failure, message, stack, cause });
        }
        if draw(1, 2) == 0 {
            // Where some buttons lead depends on the variant, which makes for splits.
            let swerve = u64::from(draw(2, 4) == 0 && self.variant == 0);
            self.screen = (draw(3, SCREENS) + swerve) % SCREENS;
        }
        self.variant = draw(4, VARIANTS);
        Ok(self.show())
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.faults.drain(..).map(SeenFault::from).collect()
    }

    fn picture(&mut self, size: PictureSize) -> Option<Vec<u8>> {
        let mut jpeg = vec![0; if size == PictureSize::Full { 100_000 } else { 8000 }];
        fastrand::Rng::with_seed(self.screen * VARIANTS + self.variant).fill(&mut jpeg);
        Some(jpeg)
    }
}

struct Saver {
    writer: Writer,
    lap: Instant,
}

impl Sink for Saver {
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()> {
        if matches!(entry.event, Event::Acted { .. }) && record.actions.is_multiple_of(STEPS / 5) {
            let step =
                std::mem::replace(&mut self.lap, Instant::now()).elapsed() / (STEPS / 5) as u32;
            println!("{} steps, {step:.2?} each, {}", record.actions, peak_memory());
        }
        self.writer.add_event(entry).map_err(io::Error::other)
    }

    fn picture(&mut self, of: &PictureOf, jpeg: &[u8]) -> io::Result<()> {
        self.writer.add_picture(of, jpeg).map_err(io::Error::other)
    }
}

fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    format!("peak memory {}", peak.unwrap_or("unknown").trim())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.sqlite");
    let mut saver = Saver { writer: Writer::create(&path, &[])?, lap: Instant::now() };
    let budget = Budget::new(Duration::from_secs(1800), Some(STEPS), Arc::default());
    explore(&mut App::default(), RunInfo::default(), Level::Auto, &budget, &mut saver)
        .map_err(|error| format!("{error:?}"))?;
    saver.writer.close()?;

    let began = Instant::now();
    let statewalk_store::Run { record, pictures } = statewalk_store::load(&path)?;
    let (states, views) = (&record.graph.states, record.graph.views.len());
    let splits = states.iter().filter(|state| state.split_from.is_some()).count();
    let findings = record.findings.len();
    println!("{} states, {splits} splits, {views} views, {findings} findings", states.len());
    let megabytes = fs::metadata(&path)?.len() >> 20;
    println!("loaded {megabytes} MB in {:.1?}, {}", began.elapsed(), peak_memory());
    let megabytes = statewalk_report::html(
        &record,
        &pictures,
        statewalk_report::Presentation::DEFAULT,
        &statewalk_report::Commands::default(),
    )
    .len()
        >> 20;
    println!("a report of {megabytes} MB after {:.1?}, {}", began.elapsed(), peak_memory());
    Ok(())
}
