//! What a field asks for, judged by its type and its words.

use std::sync::LazyLock;

use super::field::Field;
use super::labels::MEANINGS;
use crate::words::{fold, needle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Plain,
    Email,
    Password,
    Url,
    Phone,
    Date,
    Time,
    Birth,
    Expiry,
    /// Text that a server may refuse to take twice.
    Unique(&'static str),
    Fixed(&'static str),
    Number(&'static str),
}

/// Which end of a span a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Start,
    End,
}

pub(super) const PLAIN_TEXT: &str = "statewalk";
pub(super) const COLOUR: Meaning = Meaning::Fixed("#336699");

static FOLDED_MEANINGS: LazyLock<Vec<(Meaning, Phrases)>> = LazyLock::new(|| {
    MEANINGS.iter().map(|(meaning, phrases)| (*meaning, Phrases::new(phrases))).collect()
});

type Lazy = LazyLock<Phrases>;

static START: Lazy = Lazy::new(|| {
    Phrases::new(
        "start, begin, from, since, min, minimum, check in, checkin, arrival, von, beginn,
        anreise, début, desde, inicio, начала, 開始, 开始, 시작",
    )
});
static END: Lazy = Lazy::new(|| {
    Phrases::new(
        "end, to, until, max, maximum, check out, checkout, return, due, bis, ende, abreise,
        fin, hasta, окончания, 終了, 结束, 結束, 종료",
    )
});
static REPEAT: Lazy = Lazy::new(|| {
    Phrases::new(
        "confirm, confirmation, repeat, again, retype, re enter, reenter, verify, 2,
        bestätigen, wiederholen, confirmer, confirmez, confirmar, repetir, repite, conferma, ripeti,
        herhaal, powtórz, bekräfta, tekrar, повторите, подтверждение, 確認, 再入力, 确认, 확인,
        تأكيد, ยืนยัน, xác nhận, nhập lại, konfirmasi",
    )
});
static CONSENT: Lazy = Lazy::new(|| {
    Phrases::new(
        "agree, accept, terms, tos, consent, privacy, gdpr, conditions, acknowledge,
        i confirm, i understand, i have read, i certify, agb, akzeptiere, stimme,
        einverstanden, datenschutz, accepte, cgu, acepto, términos, condiciones, aceito, concordo,
        termos, accetto, akkoord, voorwaarden, akceptuję, regulamin, godkänner, hyväksyn, souhlasím,
        elfogadom, kabul, αποδέχομαι, согласен, согласие, принимаю, погоджуюсь, 同意, 規約, 동의,
        أوافق, موافقم, מסכים, सहमत, ยอมรับ, đồng ý, setuju",
    )
});

struct Phrases(Vec<String>);

impl Phrases {
    fn new(phrases: &str) -> Self {
        Self(phrases.split(',').map(needle).collect())
    }

    fn occur_in(&self, folded: &str) -> bool {
        self.0.iter().any(|phrase| folded.contains(phrase))
    }

    fn describe(&self, field: &Field) -> bool {
        clues(field).any(|clue| self.occur_in(&clue))
    }
}

/// The field's folded words, the most telling first.
fn clues(field: &Field) -> impl Iterator<Item = String> {
    let all = [&field.autocomplete, &field.label, &field.name, &field.id, &field.placeholder];
    all.into_iter().filter(|clue| !clue.is_empty()).map(|clue| fold(clue))
}

impl Meaning {
    pub fn of(field: &Field) -> Self {
        match (field.kind.as_str(), field.input_mode.as_str()) {
            ("password", _) => Self::Password,
            ("color", _) => COLOUR,
            ("email", _) | (_, "email") => Self::Email,
            ("url", _) | (_, "url") => Self::Url,
            ("search", _) => Self::Plain,
            // Both are also used just to get a keypad, as for a card number.
            ("tel", _) | (_, "tel") => {
                Self::worded(field).filter(Self::is_digits).unwrap_or(Self::Phone)
            }
            (_, "numeric" | "decimal") => {
                Self::worded(field).filter(Self::is_digits).unwrap_or(Self::Number("2"))
            }
            _ => match Self::worded(field) {
                None | Some(COLOUR) if holds_a_number(field) => Self::Number("50"),
                worded => worded.unwrap_or(Self::Plain),
            },
        }
    }

    fn worded(field: &Field) -> Option<Self> {
        clues(field).find_map(|clue| {
            FOLDED_MEANINGS.iter().find(|(_, phrases)| phrases.occur_in(&clue)).map(|found| found.0)
        })
    }

    pub fn is_digits(&self) -> bool {
        match self {
            Self::Fixed(text) => !text.contains(char::is_alphabetic),
            Self::Plain | Self::Email | Self::Password | Self::Url | Self::Unique(_) => false,
            _ => true,
        }
    }
}

impl Side {
    pub fn of(field: &Field) -> Option<Self> {
        clues(field).find_map(|clue| {
            let start = START.occur_in(&clue).then_some(Self::Start);
            start.or(END.occur_in(&clue).then_some(Self::End))
        })
    }
}

fn holds_a_number(field: &Field) -> bool {
    field.kind == "text" && field.value.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

pub(super) fn asks_again(field: &Field) -> bool {
    REPEAT.describe(field)
}

pub(super) fn asks_consent(field: &Field) -> bool {
    CONSENT.describe(field)
}
