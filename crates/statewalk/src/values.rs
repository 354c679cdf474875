//! Values that read the same on the command line and in the config.

use std::num::NonZeroU16;
use std::str::FromStr;
use std::time::Duration;

pub const MAX_SPAN: Duration = Duration::from_secs(365 * 24 * 60 * 60);
const MAX_WORKERS: u16 = 1024;

/// A length of time that is not zero.
#[derive(Clone, Copy)]
pub struct Span(pub Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match humantime::parse_duration(text) {
            Ok(span) if (Duration::from_millis(1)..=MAX_SPAN).contains(&span) => Ok(Self(span)),
            Ok(_) => Err(format!("{text:?} is out of range: give between 1ms and a year")),
            Err(_) => Err(format!(
                "{text:?} is not a duration: write a number and a unit, such as 90s, 5m or 1h"
            )),
        }
    }
}

#[derive(Clone)]
pub struct WarningKind(pub String);

impl FromStr for WarningKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let kinds = [&statewalk_web::WARNING_KINDS[..], &statewalk_java::WARNING_KINDS].concat();
        let is_known = kinds.contains(&text);
        is_known.then(|| Self(text.into())).ok_or_else(|| {
            format!("{text:?} is not a kind of warning: use one of {}", kinds.join(", "))
        })
    }
}

/// What tells two states of an object apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Fields,
    Observers,
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "fields" => Ok(Self::Fields),
            "observers" => Ok(Self::Observers),
            _ => Err(format!("{text:?} is not a way to compare: use fields or observers")),
        }
    }
}

/// One config may serve both kinds of target, and each ignores a strategy of the other.
pub enum AnyStrategy {
    Web(statewalk_web::Strategy),
    Class(statewalk_core::sequences::Strategy),
}

impl AnyStrategy {
    pub fn for_the_web(self) -> Option<statewalk_web::Strategy> {
        if let Self::Web(strategy) = self { Some(strategy) } else { None }
    }

    pub fn for_a_class(self) -> Option<statewalk_core::sequences::Strategy> {
        if let Self::Class(strategy) = self { Some(strategy) } else { None }
    }
}

impl FromStr for AnyStrategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Web).or_else(|of_web| {
            text.parse().map(Self::Class).map_err(|of_class| format!("{of_web}. {of_class}"))
        })
    }
}

/// How many workers a run has.
#[derive(Clone, Copy)]
pub struct WorkerCount(pub NonZeroU16);

impl FromStr for WorkerCount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = text.parse().ok().filter(|count: &NonZeroU16| count.get() <= MAX_WORKERS);
        count.map(Self).ok_or_else(|| {
            format!("{text:?} is not a number of workers: give one from 1 to {MAX_WORKERS}")
        })
    }
}
