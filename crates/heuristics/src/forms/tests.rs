//! Tests of what is entered into forms.

use serde_json::{Value, json};

use super::Flavour::*;
use super::*;

fn field(description: Value) -> Field {
    serde_json::from_value(description).unwrap()
}

fn text(description: Value) -> String {
    Values::default().text_for(&field(description))
}

/// Each entry in short: its text, or its debug form, or "-".
fn plan(given: Value, fields: &Value, flavour: Flavour, serial: u32) -> Vec<String> {
    let fields: Vec<Field> = serde_json::from_value(fields.clone()).unwrap();
    let values = Values::new(serde_json::from_value(given).unwrap());
    let brief = |entry| match entry {
        Some(Entry::Text(text)) => text,
        Some(other) => format!("{other:?}"),
        None => "-".into(),
    };
    values.plan(&fields, flavour, serial).into_iter().map(brief).collect()
}

#[test]
fn words_and_formats_guide_the_text() {
    for (label, placeholder, expected) in [
        ("What needs to be done?", "", "statewalk"),
        ("E-Mail-Adresse", "", "walker@example.com"),
        ("Prénom", "", "Alex"),
        ("Card number", "", "4242424242424242"),
        ("Expiry", "MM / YY", "06/40"),
        ("Geburtsdatum", "TT.MM.JJJJ", "15.06.1990"),
        ("Fin", "jj/mm/aaaa", "18/07/2040"),
        ("When (yyyy-mm-dd hh:mm)", "", "2040-06-13 10:30"),
        ("Order", "e.g. AB-1234", "AB-1234"),
        ("Server", "e.g. db.corp.net", "statewalk"),
    ] {
        assert_eq!(text(json!({"label": label, "placeholder": placeholder})), expected);
    }
}

#[test]
fn labels_are_known_in_other_languages() {
    for (labels, expected) in [
        (
            "メールアドレス（必須）|电子邮箱|Электронная почта|البريد الإلكتروني|ที่อยู่อีเมล",
            "walker@example.com",
        ),
        ("Số điện thoại|Τηλέφωνο|טלפון|Numer telefonu", "2025550142"),
        ("우편번호|Posta kodu|Postinumero", "12345"),
        ("郵便番号", "100-0001"),
        ("お名前|Imię i nazwisko|Họ và tên", "Alex Walker"),
        ("网址|Ссылка", "https://walker.example.com"),
        ("生年月日|Дата рождения", "1990-06-15"),
        ("Дата (ДД.ММ.ГГГГ)|Tarih (GG.AA.YYYY)", "13.06.2040"),
        ("数量|Количество", "2"),
        ("Город|城市", "Springfield"),
    ] {
        for label in labels.split('|') {
            assert_eq!(text(json!({"label": label})), expected, "{label}");
        }
    }
}

#[test]
fn a_hinted_text_follows_the_pages_example_but_never_its_address() {
    for (label, placeholder, description, expected) in [
        ("電話", "例：03-1234-5678", "", "03-1234-5678"),
        ("PLZ", "z. B. 10115", "", "10115"),
        ("Postcode", "e.g. SW1A 1AA", "", "SW1A 1AA"),
        ("Postcode", "1012 AB", "", "1012 AB"),
        ("Cod", "", "Например, АБ-12", "АБ-12"),
        ("Nambari", "", "Andika kama hivi KE-20417 tafadhali.", "KE-20417"),
        ("会員番号", "", "半角で入力（例：A1234）してください", "A1234"),
        ("セイ", "タナカ", "", "タナカ"),
        ("Телефон", "+7 (___) ___-__-__", "", "+7 (123) 456-78-91"),
        ("Siku", "", "DD/MM/YYYY", "13/06/2040"),
        ("Barua", "mf. juma@gmail.com", "", "walker@example.com"),
        ("Tovuti", "https://real.co.ke/a/b", "", "https://walker.example.com/a/b"),
        ("Seva", "db1.corp.net", "", "example.com"),
        ("Seva", "10.0.0.1", "", "192.0.2.1"),
        ("Email", "e.g. ann@corp.net", "", "-"),
        ("Title", "What needs to be done?", "", "-"),
        ("User name", "", "8-20 characters, 500 at most", "-"),
        ("電話番号", "入力してください", "", "-"),
    ] {
        let hints = json!({"kind": "text", "label": label, "placeholder": placeholder,
            "description": description});
        let text = Values::default().hinted_for(&field(hints));
        assert_eq!(text.as_deref().unwrap_or("-"), expected, "{label} {placeholder}");
    }
}

#[test]
fn only_a_hinted_plan_replaces_text_with_examples_and_reads_captions() {
    let fields = json!([{"label": "Zip", "placeholder": "e.g. 100-0001", "value": "12345"},
        {"caption": "メールアドレス"}, {"label": "Note"}]);
    assert_eq!(plan(json!({}), &fields, Valid, 0), ["-", "statewalk", "statewalk"]);
    assert_eq!(
        plan(json!({}), &fields, Hinted, 0),
        ["100-0001", "walker@example.com", "statewalk"]
    );
    assert_eq!(plan(json!({"zip": "1"}), &fields, Hinted, 0)[0], "1");
}

#[test]
fn numbers_dates_and_times_keep_to_min_max_and_step() {
    for (kind, min, max, step, expected) in [
        ("number", "", "", "", "2"),
        ("number", "0.1", "0.35", "0.1", "0.3"),
        ("number", "", "-7", "5", "-10"),
        ("range", "10", "", "", "10"),
        ("date", "2024-01-01", "2024-01-20", "7", "2024-01-15"),
        ("time", "22:00", "06:00", "", "22:00"),
        ("time", "09:10", "", "3600", "10:10"),
        ("month", "", "2020-12", "", "2020-12"),
        ("week", "", "2020-W53", "", "2020-W53"),
        ("datetime-local", "2050-01-01T08:00", "", "", "2050-01-01T08:00"),
        ("date", "soon", "NaN", "-1", "2040-06-13"),
    ] {
        assert_eq!(text(json!({"kind": kind, "min": min, "max": max, "step": step})), expected);
    }
}

#[test]
fn texts_match_patterns_and_lengths() {
    for (kind, pattern, fewest, most) in [
        ("text", r"[A-Z]{3}-\d{4}", 0, 99),
        ("text", r"\d+", 12, 12),
        ("text", r"red|green|yellow", 6, 99),
        ("text", r"\p{Script=Greek}{3,}", 0, 99),
        ("text", r"[\u4e00-\u9fa5]{2}", 0, 99),
        ("text", r"(\d{2})-\1", 0, 99),
        ("text", r"(?!1)\d{3}\/[\w\-]+", 0, 99),
        ("text", r"[\p{L}--[a-zA-Z]]+", 0, 99),
        ("text", r"([a-z]+\s?)*", 60, 99),
        ("password", r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?=.*[#$^])[A-Za-z\d#$^]{8,10}", 0, 99),
        ("password", r"(?=^.{20,}$)(?=(.*\d){3})(?!.*\s).*", 0, 99),
        ("password", r"\d{4}", 0, 99),
        ("email", r".+@corp\.test", 0, 99),
        ("email", r".*", 30, 30),
        ("url", r"https://example\.com/.*", 40, 50),
        ("tel", r"\+49 \d{3} \d{5,}", 0, 99),
    ] {
        let made =
            text(json!({"kind": kind, "pattern": pattern, "minLength": fewest, "maxLength": most}));
        let read = |flags| regress::Regex::with_flags(&format!("^(?:{pattern})$"), flags);
        let exact = read("v").or_else(|_| read("u")).expect(pattern);
        assert!(exact.find(&made).is_some(), "{made:?} for {pattern}");
        assert!((fewest..=most).contains(&made.chars().count()), "{made:?} for {pattern}");
    }
    assert_eq!(text(json!({"pattern": "[a-z]+"})), "statewalk");
    assert_eq!(text(json!({"pattern": r"[\w-.]{2}"})).len(), 2);
}

#[test]
fn absurd_constraints_are_given_up_on() {
    let nested = format!("{}a{}", "(".repeat(25), "){5}".repeat(25));
    let deep = "(".repeat(3000);
    for pattern in
        ["a{999999}", "(){999999999}x", "(", "[", "\\", "((.*)*)*!{9999}", &nested, &deep]
    {
        let hard = json!([{"pattern": pattern, "minLength": 1_000_000_000}]);
        assert_eq!(plan(json!({}), &hard, Valid, 0), ["statewalk"], "{pattern}");
    }
    let slow = json!([{"pattern": "([a-z]+)+[0-9]"}]);
    assert!(plan(json!({}), &slow, Long, 0)[0].len() < 30);
}

#[test]
fn editing_changes_what_a_field_holds() {
    let kinds =
        ["text", "email", "url", "tel", "password", "number", "range", "color", "date", "time"];
    let labels = ["Name", "City", "Zip", "Year", "Date", "Card number", "JSON"];
    let all = kinds.map(|kind| json!({"kind": kind})).into_iter();
    for mut description in all.chain(labels.map(|label| json!({"label": label}))) {
        description["value"] = text(description.clone()).into();
        let edited = text(description.clone());
        assert!(!edited.is_empty() && edited != description["value"], "{description}");
    }
}

fn preferences() -> Value {
    json!([
        {"label": "Note:*", "value": "kept"},
        {"kind": "checkbox", "label": "I agree to the terms"},
        {"kind": "checkbox", "label": "Newsletter"},
        {"kind": "radio", "name": "size", "label": "Small"},
        {"kind": "radio", "name": "size", "label": "Large"},
        {"kind": "select", "id": "fruit", "value": "0", "choices": [
            {"index": 0, "label": "Choose one", "value": "0"},
            {"index": 2, "label": "Apple", "value": "a"},
            {"index": 3, "label": "Pear", "value": "p"}]},
        {"kind": "combobox", "name": "town"},
        {"kind": "file"},
    ])
}

#[test]
fn a_valid_plan_does_what_is_needed_and_a_full_one_everything() {
    let tick = "Tick(true)";
    let valid = ["-", tick, "-", tick, "-", "Choose(2)", "Pick(None)", "Upload"];
    assert_eq!(plan(json!({}), &preferences(), Valid, 0), valid);
    let full = ["statewalk", tick, tick, "-", tick, "Choose(3)", "Pick(None)", "Upload"];
    assert_eq!(plan(json!({}), &preferences(), Full, 0), full);
}

#[test]
fn the_config_wins() {
    let given = json!({"NOTE": "mine", "I agree to the terms": "false", "newsletter": "true",
        "size": "large", "fruit": "pear", "town": "Oslo"});
    let tick = "Tick(true)";
    let expected = ["mine", "-", tick, "-", tick, "Choose(3)", "Pick(Some(\"Oslo\"))", "Upload"];
    assert_eq!(plan(given, &preferences(), Valid, 0), expected);
}

#[test]
fn repeated_fields_equal_the_first_and_unique_ones_carry_the_serial() {
    let fields = json!([
        {"name": "username"}, {"name": "slug", "maxLength": 6}, {"name": "title", "pattern": "[a-z]+"},
        {"kind": "email", "value": "a@example.com"}, {"kind": "email", "label": "Confirm email"},
        {"kind": "password", "name": "old_password"},
        {"kind": "password", "name": "password1"}, {"kind": "password", "name": "password2"},
    ]);
    assert_eq!(
        plan(json!({"password1": "new"}), &fields, Valid, 1),
        [
            "walker101",
            "sta101",
            "statewalkbab",
            "-",
            "a@example.com",
            "Walk-2-states",
            "new",
            "new"
        ]
    );
}

#[test]
fn a_start_comes_before_its_end() {
    let capped = json!([{"kind": "date", "name": "start", "max": "2020-01-10"},
        {"kind": "date", "name": "end", "max": "2020-01-10"}]);
    assert_eq!(plan(json!({}), &capped, Valid, 0), ["2020-01-09", "2020-01-10"]);
    let held = json!([{"kind": "date", "name": "from"},
        {"kind": "date", "name": "to", "value": "2020-01-10"}]);
    assert_eq!(plan(json!({}), &held, Valid, 0), ["2020-01-09", "-"]);
}

#[test]
fn awkward_plans_still_pass_the_browsers_validation() {
    let fields = json!([{"value": "x", "maxLength": 12}, {"required": true, "pattern": r"\d\d"},
        {"kind": "number", "max": "9"}]);
    assert_eq!(plan(json!({}), &fields, Empty, 0), ["", "11", ""]);
    assert_eq!(plan(json!({}), &fields, Long, 0), ["statewalksta", "11", "2"]);
    assert_eq!(plan(json!({}), &fields, Odd, 0), [" '\"<b>%\\😀 &", "11", "2"]);
    assert_eq!(plan(json!({}), &fields, Extreme, 0), ["-", "11", "9"]);
    let lone = field(json!({"required": true}));
    assert_eq!(Values::default().awkward_for(&lone, Empty).as_deref(), Some(""));
    assert_eq!(Values::default().awkward_for(&lone, Extreme), None);
}

#[test]
fn a_field_that_holds_a_number_or_is_called_id_gets_digits() {
    let text_for = |label: &str, value: &str| {
        let (kind, label, value) = ("text".into(), label.into(), value.into());
        Values::default().text_for(&Field { kind, label, value, ..Field::default() })
    };
    assert_eq!([text_for("Zoom", "0.5"), text_for("Stroke colour", "90")], ["50", "50"]);
    assert_eq!([text_for("id", ""), text_for("Zoom", "inf")], ["1", "statewalk"]);
}
