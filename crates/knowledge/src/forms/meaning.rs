//! What a field asks for, judged by its type and its words.

use std::sync::LazyLock;

use super::field::Field;
use crate::words::fold;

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
const COLOUR: Meaning = Meaning::Fixed("#336699");

/// The first that matches wins, so "email address" is no street and "user name" no name.
const MEANINGS: &[(Meaning, &str)] = &[
    (Meaning::Password, "password, passwort, kennwort, mot de passe, contraseña"),
    (
        Meaning::Unique("walker"),
        "username, user name, benutzername, nom d'utilisateur, nombre de usuario, nickname",
    ),
    (Meaning::Email, "email, e mail, courriel, correo"),
    (Meaning::Unique(PLAIN_TEXT), "slug"),
    (Meaning::Url, "url, website, web site, homepage, link, webseite, site web, sitio web"),
    (Meaning::Phone, "phone, telephone, tel, mobile, fax, telefon, telefonnummer, teléfono, móvil"),
    (Meaning::Fixed("123"), "cvc, cvv, csc, security code, prüfnummer, cryptogramme"),
    (Meaning::Number("12"), "exp month, expiry month, expiration month"),
    (Meaning::Number("2040"), "exp year, expiry year, expiration year"),
    (Meaning::Expiry, "cc exp, exp, expiry, expiration, expires, ablaufdatum, caducidad"),
    (
        Meaning::Fixed("Alex Walker"),
        "cc name, cardholder, card holder, name on card, karteninhaber",
    ),
    (
        Meaning::Fixed("4242424242424242"),
        "cc number, card number, cardnumber, credit card, kartennummer, numéro de carte,
        número de tarjeta",
    ),
    (Meaning::Fixed("DE89370400440532013000"), "iban"),
    (
        Meaning::Fixed("123456"),
        "otp, totp, one time code, verification code, 2fa, mfa, bestätigungscode,
        code de vérification, código de verificación",
    ),
    (Meaning::Fixed("1234"), "pin"),
    (Meaning::Fixed("12345"), "zip, zipcode, postcode, post code, postal, plz, postleitzahl"),
    (Meaning::Fixed("192.0.2.1"), "ip, ipv4"),
    (Meaning::Fixed("example.com"), "domain, hostname, host"),
    (Meaning::Fixed(r#"{"name": "statewalk"}"#), "json"),
    (COLOUR, "color, colour, farbe, couleur"),
    (Meaning::Number("1990"), "birth year, year of birth, bday year, geburtsjahr"),
    (Meaning::Number("6"), "birth month, bday month"),
    (Meaning::Number("15"), "bday day, dob day"),
    (
        Meaning::Fixed("Springfield"),
        "city, town, address level 2, place of birth, stadt, ort, ville, ciudad",
    ),
    (
        Meaning::Birth,
        "birth, birthday, birthdate, bday, dob, born, geburtsdatum, geburtstag, naissance,
        nacimiento",
    ),
    (Meaning::Date, "date, deadline, datum, fecha"),
    (Meaning::Fixed("UTC"), "timezone, time zone"),
    (Meaning::Time, "time, uhrzeit, heure, hora"),
    (Meaning::Number("30"), "age, alter, edad"),
    (Meaning::Number("2020"), "year, jahr, année, año"),
    (
        Meaning::Number("10"),
        "price, amount, cost, salary, budget, preis, betrag, prix, montant, precio, importe",
    ),
    (
        Meaning::Number("2"),
        "quantity, qty, count, number of, month, day, menge, anzahl, quantité, cantidad",
    ),
    (Meaning::Number("50"), "width, height, radius, limit, offset, percent, breite, höhe, largeur"),
    (Meaning::Fixed("Alex"), "first name, firstname, given name, forename, fname, vorname, prénom"),
    (
        Meaning::Fixed("Walker"),
        "last name, lastname, family name, surname, lname, nachname, nom de famille, apellido,
        apellidos",
    ),
    (Meaning::Fixed("Alex Walker"), "full name, fullname, your name, nom complet, nombre completo"),
    (
        Meaning::Unique("Example"),
        "company, organization, organisation, firma, entreprise, société, empresa",
    ),
    (Meaning::Fixed("US"), "country code"),
    (Meaning::Fixed("United States"), "country, land, pays, país"),
    (Meaning::Fixed("Illinois"), "state, province, address level 1, bundesland, provincia"),
    (
        Meaning::Fixed("12 Main Street"),
        "street, address, straße, adresse, anschrift, rue, calle, dirección",
    ),
    (Meaning::Unique("walker"), "user, login, handle, benutzer, utilisateur, identifiant, usuario"),
    (
        Meaning::Unique(PLAIN_TEXT),
        "name, title, code, key, identifier, sku, label, tag, alias, reference, titel,
        nom, titre, nombre, título, código",
    ),
    // Digits pass for a number and for a name.
    (Meaning::Unique("1"), "id"),
];

static FOLDED_MEANINGS: LazyLock<Vec<(Meaning, Phrases)>> = LazyLock::new(|| {
    MEANINGS.iter().map(|(meaning, phrases)| (*meaning, Phrases::new(phrases))).collect()
});

type Lazy = LazyLock<Phrases>;

static START: Lazy = Lazy::new(|| {
    Phrases::new(
        "start, begin, from, since, min, minimum, check in, checkin, arrival, von, beginn,
        anreise, début, desde, inicio",
    )
});
static END: Lazy = Lazy::new(|| {
    Phrases::new(
        "end, to, until, max, maximum, check out, checkout, return, due, bis, ende, abreise,
        fin, hasta",
    )
});
static REPEAT: Lazy = Lazy::new(|| {
    Phrases::new(
        "confirm, confirmation, repeat, again, retype, re enter, reenter, verify, 2,
        bestätigen, wiederholen, confirmer, confirmez, confirmar, repetir, repite",
    )
});
static CONSENT: Lazy = Lazy::new(|| {
    Phrases::new(
        "agree, accept, terms, tos, consent, privacy, gdpr, conditions, acknowledge,
        i confirm, i understand, i have read, i certify, agb, akzeptiere, stimme,
        einverstanden, datenschutz, accepte, cgu, acepto, términos, condiciones",
    )
});

struct Phrases(Vec<String>);

impl Phrases {
    fn new(phrases: &str) -> Self {
        Self(phrases.split(',').map(fold).collect())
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

    fn is_digits(&self) -> bool {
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
