//! What a field asks for, judged by its type and its words.

use std::sync::{LazyLock, OnceLock};

use super::field::Field;
use crate::words::{fold, needle};

/// No word of another language may also be an English one, since baselines replay the values.
/// The first that matches wins, so "email address" is no street and "user name" no name.
const MEANINGS: &[(Meaning, &str)] = &[
    (
        Meaning::Password,
        "password, passwort, kennwort, mot de passe, contraseña, senha, palavra passe, wachtwoord,
        hasło, lösenord, adgangskode, passord, salasana, heslo, jelszó, parola, şifre, пароль,
        パスワード, 密码, 密碼, 비밀번호, كلمة المرور, رمز عبور, סיסמה, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน,
        mật khẩu, kata sandi",
    ),
    (
        Meaning::Unique("walker"),
        "username, user name, benutzername, nom d'utilisateur, nombre de usuario, nickname,
        nome de usuário, nome utente, gebruikersnaam, nazwa użytkownika, användarnamn, brugernavn,
        brukernavn, käyttäjätunnus, uživatelské jméno, felhasználónév, kullanıcı adı, όνομα χρήστη,
        имя пользователя, ім'я користувача, логин, логін, ユーザー名, ユーザ名, 用户名, 用戶名,
        使用者名稱, 아이디, 사용자 이름, اسم المستخدم, نام کاربری, שם משתמש, उपयोगकर्ता नाम, ชื่อผู้ใช้,
        tên đăng nhập, nama pengguna",
    ),
    (
        Meaning::Email,
        "email, e mail, courriel, correo, mailadresse, mailadres, mejl, e post, e postadress,
        e postadresse, e posta, eposta, posta elettronica, sähköposti, sähköpostiosoite, mailová,
        ηλεκτρονικό ταχυδρομείο, ηλεκτρονική διεύθυνση, почта, электронной почты, эл почты, пошта,
        електронної пошти, електронна адреса, имейл, メール, 邮箱, 郵箱, 电子邮件, 電子郵件, 電郵,
        信箱, 이메일, البريد الإلكتروني, بريد إلكتروني, ایمیل, پست الکترونیک, אימייל, דוא ל,
        דואר אלקטרוני, ईमेल, ई मेल, ইমেইল, ইমেল, อีเมล, thư điện tử, surel, emel",
    ),
    (Meaning::Unique(PLAIN_TEXT), "slug"),
    (
        Meaning::Url,
        "url, website, web site, homepage, link, webseite, site web, sitio web, sito web,
        strona www, strona internetowa, webbplats, hjemmeside, verkkosivu, weboldal, web sitesi,
        ιστοσελίδα, сайт, ссылка, посилання, ウェブサイト, ホームページ, 网址, 網址, 网站, 網站,
        链接, 連結, 웹사이트, 홈페이지, الموقع الإلكتروني, رابط, وبسایت, אתר, वेबसाइट, ওয়েবসাইট,
        เว็บไซต์, trang web, situs web",
    ),
    // Where a language is spoken in one country, a form in it expects that country's numbers.
    (Meaning::Fixed("09000000000"), "電話番号, 携帯"),
    (Meaning::Fixed("13800138000"), "手机"),
    (Meaning::Fixed("01000000000"), "전화, 휴대폰, 핸드폰, 연락처"),
    (Meaning::Fixed("100-0001"), "郵便番号"),
    (Meaning::Fixed("101000"), "邮编, 邮政编码, индекс, पिन कोड"),
    (Meaning::Fixed("00-001"), "kod pocztowy"),
    (Meaning::Fixed("1011"), "irányítószám"),
    (Meaning::Fixed("ヤマダ"), "フリガナ, カナ"),
    (Meaning::Fixed("やまだ"), "ふりがな, ひらがな"),
    (
        Meaning::Phone,
        "phone, telephone, tel, mobile, fax, telefon, telefonnummer, teléfono, móvil, handynummer,
        mobilnummer, rufnummer, telefone, celular, telemóvel, cellulare, telefoon, telefoonnummer,
        telefonu, telefonní, telefonszám, puhelin, puhelinnumero, τηλέφωνο, τηλεφώνου, κινητό,
        телефон, телефона, телефону, 電話, 电话, 手機, الهاتف, هاتف, الجوال, تلفن, موبایل, טלפון,
        נייד, फ़ोन, मोबाइल, ফোন, মোবাইল, โทรศัพท์, เบอร์โทร, điện thoại, telepon, ponsel, nomor hp",
    ),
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
        número de tarjeta, número do cartão, numero della carta, kaartnummer, numer karty,
        номер карты, カード番号, 卡号, 卡號, 카드 번호, 카드번호",
    ),
    (Meaning::Fixed("DE89370400440532013000"), "iban"),
    (
        Meaning::Fixed("123456"),
        "otp, totp, one time code, verification code, 2fa, mfa, bestätigungscode,
        code de vérification, código de verificación, код подтверждения, 認証コード, 確認コード,
        验证码, 驗證碼, 인증번호, رمز التحقق",
    ),
    (Meaning::Fixed("1234"), "pin"),
    (Meaning::Fixed("01310-100"), "cep"),
    (
        Meaning::Fixed("12345"),
        "zip, zipcode, postcode, post code, postal, plz, postleitzahl, codice postale, postnummer,
        postnr, postinumero, poštovní směrovací číslo, posta kodu, cod poștal,
        ταχυδρομικός κώδικας, поштовий індекс, 郵遞區號, 우편번호, 우편 번호, الرمز البريدي,
        کد پستی, کدپستی, מיקוד, डाक कोड, পোস্ট কোড, รหัสไปรษณีย์, mã bưu điện, mã bưu chính, kode pos,
        poskod",
    ),
    (Meaning::Fixed("192.0.2.1"), "ip, ipv4"),
    (Meaning::Fixed("example.com"), "domain, hostname, host"),
    (Meaning::Fixed(r#"{"name": "statewalk"}"#), "json"),
    (COLOUR, "color, colour, farbe, couleur"),
    (Meaning::Number("1990"), "birth year, year of birth, bday year, geburtsjahr"),
    (Meaning::Number("6"), "birth month, bday month"),
    (Meaning::Number("15"), "bday day, dob day"),
    (
        Meaning::Fixed("Springfield"),
        "city, town, address level 2, place of birth, stadt, ort, ville, ciudad, cidade, città,
        woonplaats, plaats, stad, miasto, miejscowość, kaupunki, město, város, település, oraș,
        şehir, πόλη, город, місто, 市区町村, 城市, 도시, المدينة, شهر, עיר, शहर, শহর, เมือง,
        thành phố, kota",
    ),
    (
        Meaning::Birth,
        "birth, birthday, birthdate, bday, dob, born, geburtsdatum, geburtstag, naissance,
        nacimiento, nascimento, nascita, geboortedatum, urodzenia, födelsedatum, fødselsdato,
        syntymäaika, narození, születési, nașterii, doğum, γέννησης, рождения, народження,
        生年月日, 誕生日, 出生日期, 生日, 생년월일, الميلاد, تولد, לידה, जन्म, জন্ম, วันเกิด,
        ngày sinh, tanggal lahir",
    ),
    (
        Meaning::Date,
        "date, deadline, datum, fecha, dato, päivämäärä, tarih, tarihi, ημερομηνία, дата, 日付,
        年月日, 日期, 날짜, التاريخ, تاريخ, תאריך, तारीख, दिनांक, তারিখ, วันที่, ngày, tanggal",
    ),
    (Meaning::Fixed("UTC"), "timezone, time zone"),
    (
        Meaning::Time,
        "time, uhrzeit, heure, hora, orario, tijd, godzina, saat, время, 時刻, 时间, 時間, 시간,
        الوقت, שעה, เวลา",
    ),
    (
        Meaning::Number("30"),
        "age, alter, edad, idade, leeftijd, wiek, ålder, věk, életkor, vârsta, ηλικία, возраст, вік,
        年齢, 年龄, 年齡, 나이, العمر, גיל, आयु, उम्र, বয়স, อายุ, tuổi, umur, usia",
    ),
    (Meaning::Number("2020"), "year, jahr, année, año"),
    (
        Meaning::Number("10"),
        "price, amount, cost, salary, budget, preis, betrag, prix, montant, precio, importe, preço,
        prezzo, importo, prijs, bedrag, cena, kwota, pris, belopp, beløb, hinta, částka, összeg,
        fiyat, tutar, τιμή, ποσό, цена, сумма, ціна, сума, 価格, 金額, 价格, 價格, 金额, 가격,
        금액, السعر, المبلغ, مبلغ, قیمت, מחיר, סכום, कीमत, राशि, মূল্য, ราคา, số tiền, harga",
    ),
    (
        Meaning::Number("2"),
        "quantity, qty, count, number of, month, day, menge, anzahl, quantité, cantidad, quantidade,
        quantità, aantal, ilość, liczba, antal, antall, määrä, počet, množství, mennyiség,
        cantitate, adet, miktar, ποσότητα, количество, кількість, 数量, 數量, 個数, 人数, 人數,
        수량, 인원, الكمية, تعداد, כמות, मात्रा, পরিমাণ, จำนวน, số lượng, jumlah",
    ),
    (Meaning::Number("50"), "width, height, radius, limit, offset, percent, breite, höhe, largeur"),
    (
        Meaning::Fixed("Alex Walker"),
        "nome completo, imię i nazwisko, ad soyad, ονοματεπώνυμο, фио, піб, 氏名, お名前, 姓名,
        성명, الاسم الكامل, שם מלא, पूरा नाम, họ và tên, họ tên, nama lengkap",
    ),
    (
        Meaning::Fixed("Alex"),
        "first name, firstname, given name, forename, fname, vorname, prénom, voornaam, imię,
        förnamn, fornavn, etunimi, keresztnév, prenume, имя, ім'я, الاسم الأول, שם פרטי,
        nama depan",
    ),
    (
        Meaning::Fixed("Walker"),
        "last name, lastname, family name, surname, lname, nachname, nom de famille, apellido,
        apellidos, sobrenome, cognome, achternaam, nazwisko, efternamn, efternavn, etternavn,
        sukunimi, příjmení, vezetéknév, soyad, soyadı, επώνυμο, фамилия, прізвище, 姓氏,
        اسم العائلة, نام خانوادگی, שם משפחה, उपनाम, นามสกุล, nama belakang",
    ),
    (Meaning::Fixed("Alex Walker"), "full name, fullname, your name, nom complet, nombre completo"),
    (
        Meaning::Unique("Example"),
        "company, organization, organisation, firma, entreprise, société, empresa, azienda, bedrijf,
        företag, yritys, şirket, компания, компанія, 会社, 公司, 회사, الشركة, شرکت, חברה, कंपनी,
        บริษัท, công ty, perusahaan",
    ),
    (Meaning::Fixed("US"), "country code"),
    (
        Meaning::Fixed("United States"),
        "country, land, pays, país, paese, kraj, ország, ülke, χώρα, страна, країна, 国家, 國家,
        국가, الدولة, کشور, מדינה, देश, ประเทศ, quốc gia, negara",
    ),
    (Meaning::Fixed("Illinois"), "state, province, address level 1, bundesland, provincia"),
    (
        Meaning::Fixed("12 Main Street"),
        "street, address, straße, adresse, anschrift, rue, calle, dirección, endereço, morada,
        indirizzo, adres, straat, ulica, ulice, adresa, gatuadress, osoite, lakcím, διεύθυνση,
        адрес, адреса, улица, вулиця, 住所, 番地, 地址, 주소, العنوان, آدرس, نشانی, כתובת, पता,
        ঠিকানা, ที่อยู่, địa chỉ, alamat",
    ),
    (Meaning::Unique("walker"), "user, login, handle, benutzer, utilisateur, identifiant, usuario"),
    (
        Meaning::Unique(PLAIN_TEXT),
        "name, title, code, key, identifier, sku, label, tag, alias, reference, titel, nom, titre,
        nombre, título, código, nome, titolo, codice, naam, nazwa, tytuł, namn, navn, nimi, jméno,
        název, όνομα, название, назва, код, 名前, 名称, 名稱, タイトル, 标题, 標題, 이름, 제목,
        الاسم, نام, שם, नाम, নাম, ชื่อ, nama, judul",
    ),
    // Digits pass for a number and for a name.
    (Meaning::Unique("1"), "id"),
];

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

static FOLDED_MEANINGS: LazyLock<Vec<(Meaning, Phrases)>> = LazyLock::new(|| {
    MEANINGS.iter().map(|(meaning, phrases)| (*meaning, Phrases::new(phrases))).collect()
});

static START: Phrases = Phrases::new(
    "start, begin, from, since, min, minimum, check in, checkin, arrival, von, beginn,
    anreise, début, desde, inicio, начала, 開始, 开始, 시작",
);
static END: Phrases = Phrases::new(
    "end, to, until, max, maximum, check out, checkout, return, due, bis, ende, abreise,
    fin, hasta, окончания, 終了, 结束, 結束, 종료",
);
static REPEAT: Phrases = Phrases::new(
    "confirm, confirmation, repeat, again, retype, re enter, reenter, verify, 2,
    bestätigen, wiederholen, confirmer, confirmez, confirmar, repetir, repite, conferma, ripeti,
    herhaal, powtórz, bekräfta, tekrar, повторите, подтверждение, 確認, 再入力, 确认, 확인,
    تأكيد, ยืนยัน, xác nhận, nhập lại, konfirmasi",
);
static CONSENT: Phrases = Phrases::new(
    "agree, accept, terms, tos, consent, privacy, gdpr, conditions, acknowledge,
    i confirm, i understand, i have read, i certify, agb, akzeptiere, stimme,
    einverstanden, datenschutz, accepte, cgu, acepto, términos, condiciones, aceito, concordo,
    termos, accetto, akkoord, voorwaarden, akceptuję, regulamin, godkänner, hyväksyn, souhlasím,
    elfogadom, kabul, αποδέχομαι, согласен, согласие, принимаю, погоджуюсь, 同意, 規約, 동의,
    أوافق, موافقم, מסכים, सहमत, ยอมรับ, đồng ý, setuju",
);

/// Phrases with commas between them, which are folded when first needed.
struct Phrases(&'static str, OnceLock<Vec<String>>);

impl Phrases {
    const fn new(phrases: &'static str) -> Self {
        Self(phrases, OnceLock::new())
    }

    fn occur_in(&self, folded: &str) -> bool {
        let needles = self.1.get_or_init(|| self.0.split(',').map(needle).collect());
        needles.iter().any(|needle| folded.contains(needle))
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
