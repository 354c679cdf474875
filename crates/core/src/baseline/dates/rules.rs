//! The ways in which dates, times and tokens are written.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexSet};

use super::calendar::{MONTHS, NEAR_DAYS, Now, WEEKDAYS, number_of};

/// `None` only if a pattern is broken, which the tests would show.
pub(super) static RULES: LazyLock<Option<Rules>> = LazyLock::new(|| Rules::compile().ok());

const TIME: &str = concat!(
    r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?:\s?(?i:[ap]\.m\.|[ap]m~)| Uhr)?",
    r"(?:Z~|\s?(?:UTC|GMT|[ECMP][SD]?T|[CEW]ES?T|[BIJKH]ST|A[ECWK][SD]T|NZ[SD]T|MES?Z|MSK)~)?",
    r"(?:\s?[+-][0-9]{4}~|[+-][0-9]{1,2}(?::[0-9]{2})?~)?(?: \([A-Za-z ]+ Time\))?",
);
const AMOUNT: &str = concat!(
    r"(?:(?:about|over|almost|less than) )?(?:[0-9]+ ?|(?:an?|a few|one|half a) )",
    r"(?:second|sec|minute|min|hour|hr|day|week|month|year)s?",
);
const RELATIVE: &str = concat!(
    r"~(?i:{amount} (?:ago|from now)|in {amount}|[0-9]+ ?(?:[smhdwy]|mo) ago|just now",
    r"|(?:a moment|moments|seconds) ago|yesterday|today|tomorrow|last (?:week|month|year|{weekday})",
    r"|a (?:moment|while) ago|(?:this|next) (?:week|month|year))~",
);
/// An age in other languages: a number and a unit, with the word for "ago" before or after them.
const RELATIVE_ELSEWHERE: &str = concat!(
    r"(?i:~(?:vor|il y a|hace|há|acum|pre|prije|pred|před|fa) [0-9]+ ?{unit}\.?|~f[oö]r [0-9]+ \p{L}+\.? (?:siden|sedan)",
    r"|(?:πριν από|преди|пре|قبل|منذ|לפני) [0-9٠-٩]+ \p{L}+",
    r"|[0-9]+ ?\p{L}[\p{L}\p{M}]*\.? ?(?:(?:geleden|atrás|fa|temu|önce|sitten|ezelőtt|(?:yang )?lalu|trước)~",
    r"|назад|тому|पहले|আগে|ที่ผ่านมา|ที่แล้ว|پیش)",
    r"|[0-9]+ ?(?:秒钟?|分[钟鐘]?|時間|小[时時]|[日天周週年]|週間|[个個かヶ]月|초|분|시간|일|주|개월|년) ?[前전]",
    r"|~(?:(?:vor)?gestern|heute|gerade eben|aujourd['’]hui|avant-hier|à l['’]instant|(?:ante)?ayer|hoy",
    r"|(?:ante)?ontem|hoje|ieri|oggi|(?:eer)?gisteren|vandaag|zojuist|wczoraj|dzisiaj|bugün|kemarin)~",
    r"|(?:поза)?вчера|сегодня|только что|一?昨日|今日|たった今|[昨今前]天|刚刚|어제|오늘|방금)",
);
/// How the units of time begin in the languages that put "ago" first.
const UNIT: &str = r"(?:se[kcgmt]|min|st[ud]|heu|hor|hod|or[ae]|tim|sat|ta?g|jou|d[íianyø]|zi|wo|ve[ck]|ug|uk|tý|m[oeêěå]|lun|ja|an|añ|år|god|let|ro[kc])\p{L}*";
/// These are dates only in a place where one was before.
const SHORT_AGE: &str = concat!(
    r"^(?i:[0-9]+ ?(?:[smhdwy]|mo|min|hr|wk|yr|(?:second|minute|hour|day|week|month|year)s?)",
    r"|now|jetzt|maintenant|hier|ahora|agora|ora|nu|сейчас|今|现在)$",
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Varies,
    Stays,
    /// It is random, and no date.
    Token,
}

/// `None` if the match is not what the rule is about.
type Read = fn(&Captures, &Now) -> Option<Reading>;

pub(super) struct Rule {
    pub pattern: Regex,
    pub read: Read,
    pub form: Form,
}

pub(super) struct Rules {
    /// A prefilter, which rejects most lines in one pass.
    pub any: RegexSet,
    /// The earlier rule wins.
    pub each: Vec<Rule>,
    pub short_age: Regex,
    before_a_date: Regex,
    after_a_date: Regex,
}

/// Figures could be mistaken for a price or a version. A weekday or a time beside a date belongs to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Token,
    Words,
    Figure,
    DateInWords,
    DateInFigures,
}

#[rustfmt::skip]
const TABLE: [(Form, &str, Read); 19] = [
    (Form::Token, r"~(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})~", |_, _| Some(Reading::Token)),
    (Form::Token, r"~(?:[0-9a-f]{16,}|[0-9A-F]{16,})~", hexadecimal),
    (Form::Token, r"[A-Za-z0-9][A-Za-z0-9+/_-]{19,}={0,2}", base64),
    (Form::DateInFigures, r"~(?<y>[0-9]{4})[-/.](?<m>[0-9]{1,2})[-/.](?<d>[0-9]{1,2})(?:T{time}|~)", date),
    (Form::DateInFigures, r"~(?<y>20[0-9]{2})(?<m>[0-9]{2})(?<d>[0-9]{2})(?:T[0-9]{6}Z?)?~", date),
    (Form::DateInWords, r"(?<y>[0-9]{4})年(?<m>[0-9]{1,2})月(?<d>[0-9]{1,2})日", date),
    (Form::DateInFigures, r"~(?<d>[0-9]{1,2})(?:[-/]|\. ?)(?<m>[0-9]{1,2})(?:[-/]|\. ?)(?<y>[0-9]{4}|[0-9]{2})~", either_order),
    (Form::DateInWords, r"~(?<m>{month})\.? +(?<d>[0-9]{1,2})(?:st|nd|rd|th)?~(?:(?:,| {time})? (?<y>[12][0-9]{3})~)?", date),
    (Form::DateInWords, r"~(?<d>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?(?: of | de |[ /-])(?<m>{month})~(?:\.?(?:,? | de |[/-])(?<y>[12][0-9]{3})~)?", date),
    (Form::Words, r"~(?<m>{month})\.?(?:,| de)? (?<y>[12][0-9]{3})~", month),
    (Form::Figure, r"~(?<y>20[0-9]{2})[-/](?<m>[0-9]{2})~", month),
    (Form::Figure, r"~(?<m>[0-9]{1,2})/(?<y>20[0-9]{2})~", month),
    (Form::DateInFigures, r"~(?<d>[0-9]{1,2})/(?<m>[0-9]{1,2})~", without_a_year),
    (Form::DateInWords, RELATIVE, always),
    (Form::DateInWords, RELATIVE_ELSEWHERE, always),
    (Form::Figure, r"~(?<seconds>[0-9]{10})(?:[0-9]{3}|\.[0-9]+)?~", epoch),
    (Form::DateInWords, r"~(?:(?<weekday>{weekday})|(?<m>{month}))~", name_alone),
    (Form::Figure, r"~{time}", time_of_day),
    (Form::Figure, r"~(?<y>20[0-9]{2})~", year_alone),
];

impl Rules {
    fn compile() -> Result<Self, regex::Error> {
        let rule =
            |(form, pattern, read)| expand(pattern).map(|pattern| Rule { pattern, read, form });
        let each: Vec<Rule> = TABLE.into_iter().map(rule).collect::<Result<_, _>>()?;
        Ok(Self {
            any: RegexSet::new(each.iter().map(|rule| rule.pattern.as_str()))?,
            each,
            short_age: expand(SHORT_AGE)?,
            before_a_date: expand(
                r"(?:~{time}(?:,| on| -| ·)? )?(?:~{weekday}\.?,? (?:the |den )?)?$",
            )?,
            after_a_date: expand(
                r"^(?:,? {weekday}~)?(?:,?(?: at| um| à| a las| -| ·| @)?\s{time})?",
            )?,
        })
    }

    pub fn with_weekday_and_time(&self, line: &str, date: &Range<usize>) -> Range<usize> {
        let length = |pattern: &Regex, text| pattern.find(text).map_or(0, |found| found.len());
        date.start - length(&self.before_a_date, &line[..date.start])
            ..date.end + length(&self.after_a_date, &line[date.end..])
    }
}

/// `~` is the edge of a word, in ASCII: the Unicode one would force the slow matcher.
fn expand(pattern: &str) -> Result<Regex, regex::Error> {
    let pattern = (pattern.replace("{time}", TIME).replace("{amount}", AMOUNT))
        .replace("{unit}", UNIT)
        .replace("{month}", &format!("(?i:{})", MONTHS.join("|")))
        .replace("{weekday}", &format!("(?i:{})", WEEKDAYS.join("|")));
    Regex::new(&pattern.replace('~', r"(?-u:\b)"))
}

fn field(found: &Captures, name: &str) -> Option<u32> {
    let text = found.name(name)?.as_str();
    text.parse().ok().or_else(|| number_of(text, &MONTHS))
}

fn by_distance(days: i64) -> Reading {
    if days <= NEAR_DAYS { Reading::Varies } else { Reading::Stays }
}

fn always(_: &Captures, _: &Now) -> Option<Reading> {
    Some(Reading::Varies)
}

fn hexadecimal(found: &Captures, _: &Now) -> Option<Reading> {
    let has = |kind: fn(char) -> bool| found[0].contains(kind);
    (has(char::is_numeric) && has(char::is_alphabetic)).then_some(Reading::Token)
}

/// Random text changes between capitals, small letters and digits far more often than names do.
fn base64(found: &Captures, _: &Now) -> Option<Reading> {
    let letters = found[0].bytes().filter(u8::is_ascii_alphanumeric);
    let kinds: Vec<_> = letters.map(|it| (it.is_ascii_digit(), it.is_ascii_uppercase())).collect();
    let changes = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_mixed = kinds.contains(&(false, true)) && kinds.contains(&(false, false));
    (is_mixed && 5 * changes > 2 * found[0].len()).then_some(Reading::Token)
}

fn date(found: &Captures, now: &Now) -> Option<Reading> {
    now.days_from(field(found, "y"), field(found, "m")?, field(found, "d")?).map(by_distance)
}

fn days_in_either_order(found: &Captures, now: &Now) -> Option<i64> {
    let (year, one, other) = (field(found, "y"), field(found, "m")?, field(found, "d")?);
    now.days_from(year, one, other).into_iter().chain(now.days_from(year, other, one)).min()
}

fn either_order(found: &Captures, now: &Now) -> Option<Reading> {
    let is_a_version = found[0].contains('.') && found[0].len() < "01.01.30".len();
    days_in_either_order(found, now).filter(|_| !is_a_version).map(by_distance)
}

/// `3/12` is more often a count than a date, so it must be today's or have a leading zero.
fn without_a_year(found: &Captures, now: &Now) -> Option<Reading> {
    let is_padded = found["d"].starts_with('0') || found["m"].starts_with('0');
    let most = if is_padded { NEAR_DAYS } else { 0 };
    (days_in_either_order(found, now)? <= most).then_some(Reading::Varies)
}

fn month(found: &Captures, now: &Now) -> Option<Reading> {
    let (year, month) = (field(found, "y"), field(found, "m")?);
    [1, 28].into_iter().filter_map(|day| now.days_from(year, month, day)).min().map(by_distance)
}

fn epoch(found: &Captures, now: &Now) -> Option<Reading> {
    now.is_near(found["seconds"].parse().ok()?).then_some(Reading::Varies)
}

fn name_alone(found: &Captures, now: &Now) -> Option<Reading> {
    let weekday = found.name("weekday").and_then(|name| number_of(name.as_str(), &WEEKDAYS));
    let is_current = now.dates.iter().any(|date| {
        weekday == Some(date.weekday().to_monday_one_offset() as u32)
            || field(found, "m") == Some(date.month() as u32)
    });
    // Not "may", "sat" or "sun".
    let is_a_name = found[0].len() > 4 || found[0].starts_with(char::is_uppercase);
    (is_current && is_a_name).then_some(Reading::Varies)
}

fn time_of_day(found: &Captures, now: &Now) -> Option<Reading> {
    let (hour, rest) = found[0].split_once(':')?;
    let (minute, rest) = rest.split_at_checked(2)?;
    let (hour, minute) = (hour.parse().ok()?, minute.parse().ok()?);
    let is_now = rest.starts_with(':') || now.is_on_a_clock(hour, minute);
    (hour <= 24 && minute < 60 && is_now).then_some(Reading::Varies)
}

fn year_alone(found: &Captures, now: &Now) -> Option<Reading> {
    let year = field(found, "y")? as i32;
    now.dates.iter().any(|date| i32::from(date.year()) == year).then_some(Reading::Varies)
}
