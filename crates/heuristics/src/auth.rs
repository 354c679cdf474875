//! Signing in: the words of the pages around it, the names under which apps keep a session, and the
//! config's steps.

use std::fmt;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::secrets::suspects_in;
use crate::words::{fold, needle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuthTopic {
    /// A one-time code, or the step that asks for one.
    OneTimeCode,
    /// Any code, such as a coupon's.
    Code,
    Password,
    /// A page that is open to strangers and is not the app: recovery, legal texts and help.
    SidePage,
    /// A control that a sign-in page may have: other providers, the language or the theme.
    SideControl,
    /// A button that stores what its form holds, and so checks no password.
    Save,
    Skip,
}

/// In the order of [`AuthTopic`].
const PHRASES: [&str; 7] = [
    "otp, totp, 2fa, mfa, one time code, one time password, one time passcode, one time pin,
    passcode, verification code, verify code, confirmation code, authentication code, auth code,
    login code, sign in code, sms code, email code, recovery code, backup code, scratch code,
    recovery key, digit code, authenticator, two factor, 2 factor, two step, 2 step, multi factor,
    second factor, code we sent, sent you a code, sent a code, verify your identity,
    bestätigungscode, einmalcode, einmalpasswort, verifizierungscode, wiederherstellungscode,
    zwei faktor, code de vérification, code de confirmation, code de secours, usage unique,
    deux facteurs, deux étapes, double authentification, código de verificación, un solo uso,
    código de recuperación, dos pasos, dos factores, código de verificação, dois fatores,
    duas etapas, codice di verifica, due fattori, verificatiecode, tweestapsverificatie,
    kod weryfikacyjny, kod jednorazowy, engångskod, verifieringskod, doğrulama kodu,
    kode verifikasi, mã xác minh, код подтверждения, одноразовый код, двухфакторная,
    код підтвердження, 確認コード, 認証コード, ワンタイム, 段階認証, 验证码, 驗證碼, 两步验证,
    인증 코드, 인증번호, 2단계 인증, رمز التحقق, सत्यापन कोड, ओटीपी",
    "code, token, pin, código, codice, kod, kode, kodu, koodi, kód, mã, код, κωδικός, コード, 코드,
    رمز, कोड",
    "password, passwd, pwd, passphrase, passwort, kennwort, mot de passe, contraseña, senha,
    wachtwoord, hasło, lösenord, adgangskode, passord, salasana, heslo, jelszó, şifre, parola,
    kata sandi, mật khẩu, пароль, パスワード, 密码, 密碼, 비밀번호, كلمة المرور, पासवर्ड",
    "forgot, forgotten, lost password, reset password, reset your password, password reset, recover,
    recovery, unlock, resend, check your email, check your inbox, terms, tos, privacy, legal,
    imprint, cookies, cookie policy, license, licenses, licence, disclaimer, accessibility, help,
    support, vergessen, datenschutz, datenschutzerklärung, impressum, agb, nutzungsbedingungen,
    hilfe, oublié, confidentialité, mentions légales, conditions, aide, olvidaste, olvidé,
    olvidado, recuperar, privacidad, términos, ayuda, esqueceu, esqueci, privacidade, termos, ajuda,
    dimenticata, termini, aiuto, vergeten, voorwaarden, nie pamiętam, prywatności, regulamin, glömt,
    villkor, integritetspolicy, glemt, unohditko, tietosuoja, unuttum, gizlilik, lupa, quên, забыли,
    восстановление, конфиденциальности, условия, помощь, забули, お忘れ, 忘れた, 利用規約,
    プライバシー, 忘记, 忘記, 找回, 隐私, 隱私, 条款, 條款, 비밀번호 찾기, 약관, 개인정보, نسيت,
    الخصوصية, الشروط, भूल गए, गोपनीयता",
    "continue with, google, github, gitlab, microsoft, apple, facebook, sso, saml, passkey,
    magic link, remember me, try again, language, english, deutsch, français, español, português,
    italiano, nederlands, русский, 日本語, 中文, 한국어, sprache, langue, idioma, theme, dark, light,
    menu, toggle navigation, skip to",
    "add, create, save, invite, update, change, generate, hinzufügen, anlegen, erstellen, speichern,
    ajouter, créer, enregistrer, añadir, agregar, crear, guardar, adicionar, criar, salvar, aggiungi,
    crea, salva, toevoegen, opslaan, dodaj, zapisz, lägg till, spara, ekle, kaydet, добавить,
    создать, сохранить, 追加, 作成, 保存, 添加, 创建, 추가, 저장",
    "skip, later, not now, überspringen, später, plus tard, ignorer, omitir, más tarde, pular,
    salta, overslaan, пропустить, позже, スキップ, 跳过, 나중에",
];

static FINDERS: LazyLock<[Option<AhoCorasick>; 7]> =
    LazyLock::new(|| PHRASES.map(|phrases| AhoCorasick::new(phrases.split(',').map(needle)).ok()));

pub fn mentions(text: &str, topic: AuthTopic) -> bool {
    let finder = FINDERS[topic as usize].as_ref();
    !text.is_empty() && finder.is_some_and(|finder| finder.is_match(&fold(text)))
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).map(|each| each.to_ascii_lowercase()).collect()
}

/// Whether a cookie, storage item or JSON field of this name holds a token, whatever it looks like.
pub fn names_a_token(name: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "token",
        "tokens",
        "sessid",
        "sessionid",
        "session",
        "jwt",
        "auth",
        "authorization",
        "refresh",
        "secret",
        "apikey",
        "credential",
    ];
    let joined = letters(name);
    ENDINGS.iter().any(|ending| joined.ends_with(ending)) || fold(name).ends_with(" sid ")
}

/// Whether a cookie or storage item of this name is there to sign someone in.
pub fn names_a_session(name: &str) -> bool {
    const PARTS: [&str; 6] = ["session", "token", "login", "loggedin", "remember", "identity"];
    let joined = letters(name);
    let is_against_forgery = joined.contains("csrf") || joined.contains("xsrf");
    (names_a_token(name) || PARTS.iter().any(|part| joined.contains(part))) && !is_against_forgery
}

/// Such as `expires_at`, which is renewed together with its token.
pub fn names_an_expiry(name: &str) -> bool {
    let joined = letters(name);
    joined == "exp" || joined.contains("expir")
}

/// Such as `cartId`, whose value may look as random as a token.
pub fn names_data(name: &str) -> bool {
    let words = fold(name);
    [" cart ", " basket ", " order ", " draft ", " recent ", " selected ", " last "]
        .iter()
        .any(|word| words.contains(word))
}

/// One step of a scripted sign-in. Fields and controls are named by their text or by a selector.
#[derive(Clone, PartialEq, Eq)]
pub enum SignInStep {
    Open(String),
    Fill { field: String, with: String },
    Click(String),
    Press(String),
    WaitFor(String),
}

impl SignInStep {
    /// The parts of what it types that must not be shown.
    pub fn secrets(&self) -> Vec<String> {
        let Self::Fill { field, with } = self else { return Vec::new() };
        let password = field.to_lowercase().contains("pass").then(|| with.clone());
        password.into_iter().chain(suspects_in(field, with)).collect()
    }
}

/// As in the config, without the text that is typed.
impl fmt::Display for SignInStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, value) = match self {
            Self::Open(path) => ("open", path),
            Self::Fill { field, .. } => ("fill", field),
            Self::Click(control) => ("click", control),
            Self::Press(key) => ("press", key),
            Self::WaitFor(sign) => ("wait-for", sign),
        };
        write!(formatter, "{key} = {value:?}")
    }
}

impl fmt::Debug for SignInStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_time_codes_are_told_from_other_codes() {
        for text in ["otpCode", "Enter the 6-digit code", "Bestätigungscode", "请输入验证码", "2FA"]
        {
            assert!(mentions(text, AuthTopic::OneTimeCode), "{text}");
        }
        for text in ["Postal code", "Coupon code", "Security code", "Hotpot"] {
            assert!(!mentions(text, AuthTopic::OneTimeCode), "{text}");
        }
    }

    #[test]
    fn sessions_are_told_from_other_cookies() {
        for name in ["connect.sid", "PHPSESSID", "_shop_session", "next-auth.session-token.0"] {
            assert!(names_a_session(name), "{name}");
        }
        for name in ["theme", "csrftoken", "author", "consent", "classId"] {
            assert!(!names_a_session(name), "{name}");
        }
    }
}
