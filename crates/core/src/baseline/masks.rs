//! Takes out of lines what is known to vary: by the user's word, and by the calendar.

use std::time::{SystemTime, UNIX_EPOCH};

use regex::{NoExpand, Regex};

use super::{WILDCARD, present};

/// How far a pinned clock is taken to run on within one tour.
const TOUR_SECONDS: i64 = 120;

#[derive(Clone, Debug)]
pub struct Masks {
    given: Vec<Regex>,
    /// When recording began, in seconds since 1970.
    began: i64,
    /// What the app's own clock reads at each fresh start, if it is pinned.
    pinned: Option<i64>,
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
            pinned: None,
        })
    }

    /// The app's clock starts at this time since 1970, which is then a present too.
    #[must_use]
    pub fn with_pinned_clock(self, seconds: Option<i64>) -> Self {
        Self { pinned: seconds, ..self }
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
        let pinned = self.pinned.map(|start| start..=start + TOUR_SECONDS);
        let presents = pinned.into_iter().chain([self.began..=now()]);
        presents.fold(self.by_user(line), |line, span| present::mask(&line, &span))
    }
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}
