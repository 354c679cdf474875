//! Decides how many browsers a run has, if the user has not said.

use std::num::NonZero;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use crate::browser::Page;

/// Long enough to average over a few dozen steps.
const MEASURING_TIME: Duration = Duration::from_secs(3);
/// In cores. One more browser still gains while the others get three quarters of what they want.
const MIN_SHARE: f64 = 0.75;

#[derive(Default)]
pub(super) enum Room {
    #[default]
    Unknown,
    /// Since then, when the browser had used this many seconds of the processor.
    Measuring(Instant, f64),
    For(u16),
}

impl Room {
    /// How many browsers that are as busy as this one the cores can serve. One, until that is known.
    pub fn measure(&mut self, page: &mut Page) -> u16 {
        *self = match *self {
            Self::For(browsers) => return browsers,
            Self::Measuring(since, _) if since.elapsed() < MEASURING_TIME => return 1,
            Self::Unknown => page
                .cpu_seconds()
                .map_or(Self::For(1), |used| Self::Measuring(Instant::now(), used)),
            Self::Measuring(since, before) => {
                match page.cpu_seconds().filter(|used| *used > before) {
                    Some(used) => {
                        let cores = available_parallelism().map_or(1, NonZero::get);
                        Self::For(browsers_for(
                            cores,
                            (used - before) / since.elapsed().as_secs_f64(),
                        ))
                    }
                    // The browser was replaced meanwhile.
                    None => Self::Unknown,
                }
            }
        };
        1
    }
}

/// `busy` is how many cores one browser keeps busy. A browser that mostly waits may not do so for
/// long, so there are never more than cores.
fn browsers_for(cores: usize, busy: f64) -> u16 {
    (cores as f64 / (busy * MIN_SHARE)).clamp(1.0, cores as f64) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busier_browser_leaves_room_for_fewer() {
        let counts = [(1, 0.1), (2, 0.1), (2, 1.2), (2, 1.5), (8, 3.0)];
        assert_eq!(counts.map(|(cores, busy)| browsers_for(cores, busy)), [1, 2, 2, 1, 3]);
    }
}
