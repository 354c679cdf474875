//! Says whether a date or a time of day could be the present's, in any time zone.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

pub(super) const NEAR_DAYS: i64 = 45;
const DAY: i64 = 86_400;
/// The offsets of time zones that are not whole hours, in minutes.
const ODD_ZONES: [i64; 13] = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];

/// From January, in English, German, French, Spanish, Italian, Dutch and Portuguese.
pub(super) const MONTHS: [&str; 12] = [
    "january|januar|janvier|enero|gennaio|januari|janeiro|janv|jan|ene",
    "february|februar|février|febrero|febbraio|februari|fevereiro|févr|feb",
    "march|märz|mars|marzo|maart|março|mär|mar",
    "april|avril|abril|aprile|apr|avr|abr",
    "may|mai|mayo|maggio|mei|maio",
    "june|juni|juin|junio|giugno|junho|jun",
    "july|juli|juillet|julio|luglio|julho|juil|jul",
    "august|août|agosto|augustus|aug",
    "september|septembre|septiembre|settembre|setembro|sept|sep",
    "october|oktober|octobre|octubre|ottobre|outubro|oct|okt",
    "november|novembre|noviembre|novembro|nov",
    "december|dezember|décembre|diciembre|dicembre|dezembro|dec|dez|déc|dic",
];
/// From Monday.
pub(super) const WEEKDAYS: [&str; 7] = [
    "monday|montag|lundi|lunes|maandag|mon",
    "tuesday|dienstag|mardi|martes|dinsdag|tues|tue",
    "wednesday|mittwoch|mercredi|miércoles|woensdag|wed",
    "thursday|donnerstag|jeudi|jueves|donderdag|thurs|thu",
    "friday|freitag|vendredi|viernes|vrijdag|fri",
    "saturday|samstag|samedi|sábado|zaterdag|sat",
    "sunday|sonntag|dimanche|domingo|zondag|sun",
];

/// From 1.
pub(super) fn number_of(name: &str, names: &[&str]) -> Option<u32> {
    let name = name.to_lowercase();
    (1..).zip(names).find(|(_, forms)| forms.split('|').any(|form| form == name)).map(|it| it.0)
}

pub(super) struct Now {
    seconds: RangeInclusive<i64>,
    /// The dates that are today in some time zone.
    pub dates: Vec<Date>,
}

impl Now {
    pub fn over(seconds: &RangeInclusive<i64>) -> Self {
        let days = (seconds.start() - 12 * 3600) / DAY..=(seconds.end() + 14 * 3600) / DAY;
        let dates = days.filter_map(|day| Timestamp::from_second(day * DAY).ok());
        Self {
            seconds: seconds.clone(),
            dates: dates.map(|time| Offset::UTC.to_datetime(time).date()).collect(),
        }
    }

    /// `None` if there is no such date. One without a year is taken in the nearest.
    pub fn days_from(&self, year: Option<u32>, month: u32, day: u32) -> Option<i64> {
        let this_year = self.dates.first()?.year();
        let years = match year.map(i16::try_from).transpose().ok()? {
            Some(short @ ..100) => 2000 + short..=2000 + short,
            Some(year) => year..=year,
            None => this_year - 1..=this_year + 1,
        };
        let (month, day) = (i8::try_from(month).ok()?, i8::try_from(day).ok()?);
        let dates = years.filter_map(|year| Date::new(year, month, day).ok());
        dates
            .flat_map(|date| {
                self.dates.iter().map(move |now| date.duration_since(*now).as_secs().abs() / DAY)
            })
            .min()
    }

    pub fn is_near(&self, seconds: i64) -> bool {
        (seconds - self.seconds.end()).abs() <= NEAR_DAYS * DAY
    }

    /// On a clock of 12 or 24 hours, which may be a minute out.
    pub fn is_on_a_clock(&self, hour: u32, minute: u32) -> bool {
        let minutes = self.seconds.start() / 60 - 1..=self.seconds.end() / 60 + 1;
        minutes.map(|now| i64::from(hour * 60 + minute) - now).any(|offset| {
            offset % 60 == 0 || ODD_ZONES.iter().any(|zone| (offset - zone) % (12 * 60) == 0)
        })
    }
}
