//! Numbers, dates and times, as points on a line that `min`, `max` and `step` constrain.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday, date};

use super::field::Field;
use super::meaning::Side;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const DAY: f64 = 86_400.0;
/// The Monday of the epoch's week, in days.
const FIRST_MONDAY: f64 = -3.0;
/// Absorbs the error of dividing by a step such as 0.1.
const TOLERANCE: f64 = 1e-7;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Number,
    Day,
    Week,
    Month,
    TimeOfDay,
    Moment,
}

pub(super) struct Scale {
    unit: Unit,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// None if any value will do.
    step: Option<f64>,
}

impl Scale {
    pub fn of(field: &Field) -> Option<Self> {
        let (unit, usual_step) = match field.kind.as_str() {
            "number" | "range" => (Unit::Number, 1.0),
            "date" => (Unit::Day, 1.0),
            "week" => (Unit::Week, 1.0),
            "month" => (Unit::Month, 1.0),
            "time" => (Unit::TimeOfDay, 60.0),
            "datetime-local" => (Unit::Moment, 60.0),
            _ => return None,
        };
        let is_slider = field.kind == "range";
        let min = unit.read(&field.min).or(is_slider.then_some(0.0));
        let max = unit.read(&field.max).or(is_slider.then_some(100.0));
        let step = Unit::Number.read(&field.step).filter(|step| *step > 0.0).unwrap_or(usual_step);
        let step = (!field.step.eq_ignore_ascii_case("any")).then_some(step);
        // A span of times may run past midnight, and then its evening part will do.
        let max = max.filter(|max| min.is_none_or(|min| min <= *max));
        Some(Self { unit, min, max, step })
    }

    pub fn is_number(&self) -> bool {
        self.unit == Unit::Number
    }

    pub fn read(&self, text: &str) -> Option<f64> {
        self.unit.read(text)
    }

    pub fn point_of(&self, moment: DateTime) -> f64 {
        self.unit.point_of(moment)
    }

    /// The allowed values nearest to `wish`, best first. A start leaves room for an end after it.
    pub fn near(&self, wish: f64, side: Option<Side>) -> impl Iterator<Item = String> {
        let step = self.step.unwrap_or(if self.is_number() { 1.0 } else { 60.0 });
        let wish = match (side, self.min, self.max) {
            (Some(Side::Start), _, Some(max)) => wish.min(max - step),
            (Some(Side::End), Some(min), _) => wish.max(min + step),
            _ => wish,
        };
        let best = self.snap(wish);
        [best, best + step, best - step].into_iter().filter_map(|point| self.nearest(point))
    }

    pub fn nearest(&self, wish: f64) -> Option<String> {
        self.unit.write(self.snap(wish))
    }

    fn snap(&self, wish: f64) -> f64 {
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let within = wish.min(max).max(min);
        let Some(step) = self.step else { return within };
        let base = self.min.unwrap_or(0.0);
        let last = ((max - base) / step + TOLERANCE).floor();
        let snapped = base + ((within - base) / step).round().min(last) * step;
        if snapped.is_finite() { snapped } else { within }
    }
}

impl Unit {
    fn read(self, text: &str) -> Option<f64> {
        let moment = match self {
            Self::Number => return text.trim().parse().ok().filter(|read: &f64| read.is_finite()),
            Self::Day | Self::Moment => text.parse().ok()?,
            Self::Month => format!("{text}-01").parse().ok()?,
            Self::TimeOfDay => EPOCH.date().to_datetime(text.parse::<Time>().ok()?),
            Self::Week => {
                let (year, week) = text.split_once("-W")?;
                let monday =
                    ISOWeekDate::new(year.parse().ok()?, week.parse().ok()?, Weekday::Monday);
                Date::from(monday.ok()?).into()
            }
        };
        Some(self.point_of(moment))
    }

    fn point_of(self, moment: DateTime) -> f64 {
        let seconds = moment.duration_since(EPOCH).as_secs_f64();
        match self {
            Self::Number | Self::Moment => seconds,
            Self::Day => (seconds / DAY).floor(),
            Self::Week => ((seconds / DAY - FIRST_MONDAY) / 7.0).floor(),
            Self::Month => f64::from(moment.year() - 1970) * 12.0 + f64::from(moment.month() - 1),
            Self::TimeOfDay => seconds.rem_euclid(DAY),
        }
    }

    /// As the browser itself would spell it.
    fn write(self, point: f64) -> Option<String> {
        let clock = if point % 60.0 == 0.0 { "%H:%M" } else { "%H:%M:%S" };
        let (seconds, format) = match self {
            Self::Number => return Some(write_number(point)),
            Self::Month => {
                let (year, month) = ((point / 12.0).floor() + 1970.0, point.rem_euclid(12.0) + 1.0);
                return Some(format!("{year:04.0}-{month:02.0}"));
            }
            Self::Day => (point * DAY, "%Y-%m-%d".into()),
            Self::Week => ((point * 7.0 + FIRST_MONDAY) * DAY, "%G-W%V".into()),
            Self::TimeOfDay => (point, clock.into()),
            Self::Moment => (point, format!("%Y-%m-%dT{clock}")),
        };
        let moment = EPOCH.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()?;
        jiff::fmt::strtime::format(format, moment).ok()
    }
}

/// Fifteen digits drop the noise of sums such as 0.1 + 0.2.
fn write_number(number: f64) -> String {
    let is_whole = number.fract() == 0.0;
    let rounded =
        if is_whole { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    (rounded + 0.0).to_string()
}
