//! Masks the parts of lines that are known to vary: the user's patterns, and dates and times.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::{NoExpand, Regex};

use super::{WILDCARD, dates, untyped};

/// Within so many seconds of a recording, the time is taken to show the same.
const SAME_TIME: i64 = 600;

/// How long something took, as a footer or a log says it.
static SHORT_DURATION: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\d[\d.,]* ?[nµμm]?s\b").ok());

#[derive(Clone, Debug)]
pub struct Masks {
    given: Vec<Regex>,
    /// When recording began, in seconds since 1970.
    began: i64,
    /// When the baseline's first tours were recorded, if the app's clock can be set back to then.
    first_recorded: Option<Timestamp>,
}

impl Masks {
    /// Fails with a message that names the pattern.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let compile = |pattern: &String| match Regex::new(pattern) {
            Ok(regex) if regex.is_match("") => Err(format!(
                "the mask {pattern:?} matches everywhere. Make it need at least one character"
            )),
            Ok(regex) => Ok(regex),
            Err(error) => {
                let cause = error.to_string();
                let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Err(format!("the mask {pattern:?} is not a regular expression: {cause}"))
            }
        };
        Ok(Self {
            given: patterns.iter().map(compile).collect::<Result<_, _>>()?,
            began: now(),
            first_recorded: None,
        })
    }

    #[must_use]
    pub fn with_clock_since(self, first_recorded: Option<Timestamp>) -> Self {
        Self { first_recorded, ..self }
    }

    /// The time of a tour that was `recorded` so, if it is worth setting the app's clock back to.
    pub(super) fn past_time(&self, recorded: Option<Timestamp>) -> Option<Timestamp> {
        let time = recorded.or(self.first_recorded)?;
        ((time.as_second() - self.began).abs() > SAME_TIME).then_some(time)
    }

    /// What to note in a tour that is recorded now.
    pub(super) fn time_to_note(&self) -> Option<Timestamp> {
        self.past_time(None).and_then(|_| Timestamp::from_second(self.began).ok())
    }

    /// For both sides of a comparison, since the user may have added a mask since.
    pub fn by_user(&self, line: &str) -> String {
        let (kind, text) = line.split_once(' ').unwrap_or((line, ""));
        if self.given.is_empty() || text.is_empty() {
            return line.into();
        }
        let mask =
            |text: String, regex: &Regex| regex.replace_all(&text, NoExpand(WILDCARD)).into_owned();
        format!("{kind} {}", self.given.iter().fold(text.to_owned(), mask))
    }

    /// For what goes into a baseline. What was near the present then must match any date later.
    pub fn for_recording(&self, line: &str) -> String {
        dates::mask(&self.by_user(line), &(self.began..=now()))
    }

    /// Without all that changes by the passing of time alone.
    pub(super) fn without_times(&self, line: &str) -> String {
        let line = untyped(&self.for_recording(line)).replace(WILDCARD, "");
        SHORT_DURATION.iter().fold(line, |line, regex| regex.replace_all(&line, "").into_owned())
    }
}

fn now() -> i64 {
    Timestamp::now().as_second()
}
