//! Progress while a run lasts: one live line in a terminal, and a plain line now and then in CI.

use std::env;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use statewalk_core::{Entry, Event, PictureOf, Record, Severity, Sink};
use statewalk_heuristics::secrets::without_tokens;
use statewalk_report::Presentation;

use super::terminal::{self, count, first_line, printable};

const LIVE_EVERY: Duration = Duration::from_millis(100);
const PLAIN_EVERY: Duration = Duration::from_secs(5);

pub struct Progress {
    live: Option<ProgressBar>,
    started: Instant,
    shown_at: Instant,
    /// The steps of a check are shown in place of the figures of exploring.
    is_counting_steps: bool,
}

impl Progress {
    pub fn start() -> Self {
        let is_watched = io::stderr().is_terminal() && env::var_os("CI").is_none();
        let live = is_watched.then(ProgressBar::new_spinner).filter(|line| !line.is_hidden());
        if let (Some(line), Ok(style)) =
            (&live, ProgressStyle::with_template("{spinner} {elapsed:>3}  {wide_msg}"))
        {
            line.set_style(style);
            line.set_message("opening it");
            line.enable_steady_tick(LIVE_EVERY);
        }
        Self { live, started: Instant::now(), shown_at: Instant::now(), is_counting_steps: false }
    }

    pub fn show(&mut self, event: &Event, record: &Record, presentation: Presentation) {
        match event {
            Event::Started(info) if info.baseline().is_some() => {
                self.print(&format!("Checking {} against its baseline", info.subject))
            }
            Event::Started(info) if let Some(old) = info.old_build() => {
                self.print(&format!("Comparing {} with {old}, with seed {}", info.subject, info.seed))
            }
            // A class is walked in one fixed order.
            Event::Started(info) if presentation.is_classes() => {
                self.print(&format!("Walking {}", info.subject))
            }
            Event::Started(info) => {
                self.print(&format!("Exploring {} with seed {}", info.subject, info.seed))
            }
            Event::Resumed => self.print(&format!(
                "Resuming {} after {:.1}s and {}",
                without_tokens(&record.info.subject),
                record.seconds,
                count(record.actions, "action")
            )),
            Event::WalkBegun(class) if record.walk_of(class).is_some() => self.print(&format!(
                "  {class} starts again from depth 0, and counts on once it is past where it stopped"
            )),
            Event::FaultFound { fault, .. } if fault.severity == Severity::Failure => {
                self.print(&format!("  saw {}: {}", fault.kind, first_line(&fault.message)));
            }
            _ => {}
        }
        if !self.is_counting_steps {
            self.update_at(record.seconds, || figures(record));
        }
    }

    /// For work that has no events. The text is asked for only when it is time to show it.
    pub fn update(&mut self, text: impl FnOnce() -> String) {
        self.update_at(self.started.elapsed().as_secs_f64(), text);
    }

    /// Shows how far a check or a recording is, with the time that the rest will take at this pace.
    pub fn show_steps(&mut self, done: u64, all: u64) {
        let left = self.started.elapsed().as_secs_f64() * all.saturating_sub(done) as f64
            / done.max(1) as f64;
        self.is_counting_steps = done < all;
        self.update(|| format!("{done} of about {all} steps, {left:.0}s left"));
    }

    fn update_at(&mut self, seconds: f64, text: impl FnOnce() -> String) {
        if self.shown_at.elapsed() < if self.live.is_some() { LIVE_EVERY } else { PLAIN_EVERY } {
            return;
        }
        self.shown_at = Instant::now();
        match &self.live {
            Some(line) => line.set_message(text()),
            None => terminal::remark(&format!("{seconds:>4.0}s  {}", text())),
        }
    }

    pub fn print(&self, text: &str) {
        match &self.live {
            Some(line) => line.println(printable(text)),
            None => terminal::remark(text),
        }
    }
}

/// As the sink of a recording, it keeps nothing.
impl Sink for Progress {
    fn event(&mut self, _: &Entry, _: &Record) -> io::Result<()> {
        Ok(())
    }

    fn picture(&mut self, _: &PictureOf, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn has_picture(&self, _: &PictureOf) -> bool {
        true
    }

    fn progress(&mut self, done: u64, all: u64) {
        self.show_steps(done, all);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.live.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn figures(record: &Record) -> String {
    let mut parts =
        Vec::from_iter((record.sequences == 0).then(|| count(record.states(), "state")));
    parts.push(pace(record));
    parts
        .extend(record.coverage.percentages().map(|(covered, _)| format!("{covered:.1}% covered")));
    parts.push(count(record.findings_of(Severity::Failure).count(), "finding"));
    parts.join(", ")
}

pub fn pace(record: &Record) -> String {
    let (done, noun) = if record.sequences > 0 {
        (record.sequences, "sequence")
    } else {
        (record.actions, "action")
    };
    let per_second = done as f64 / record.seconds.max(0.001);
    format!("{} ({per_second:.1}/s)", count(done, noun))
}
