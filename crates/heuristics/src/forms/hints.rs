//! Formats and examples that a field shows in its placeholder or label.

use jiff::civil::DateTime;

use super::field::Field;
use crate::words::is_unspaced;

const EXAMPLE_MARKS: &str = "e.g.|e.g |eg.|eg:|for example|example:|z.b.|z. b.|ex.|ex:|ej.|\
    beispiel:|bsp.|par exemple|exemple:|exemple :|ex :|por ejemplo|ejemplo:|ej:|por exemplo|exemplo:|\
    ad esempio|esempio:|es.|es:|bijv.|bijvoorbeeld|bv.|np.|t.ex.|f.eks.|esim.|např.|napr.|npr.|\
    pl.|például|de exemplu|örn.|örn:|örnek:|π.χ.|например|напр.|наприклад|пример:|приклад:|ví dụ|vd:|\
    contoh|例えば|例如|例:|例)|例 |例】|如:|예:|예)|예시|เช่น|ตัวอย่าง|مثال|مثلا|לדוגמה|למשל|उदाहरण|उदा.|\
    जैसे|যেমন";

/// What follows "e.g." or the like.
pub(super) fn marked_example(hint: &str) -> Option<String> {
    let hint = &narrowed(hint);
    // Offsets must hold in both.
    let same_length = |letter: char| {
        letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8())
    };
    let lower = String::from_iter(hint.chars().map(|one| same_length(one).unwrap_or(one)));
    let start = EXAMPLE_MARKS.split('|').find_map(|mark| {
        let at = lower.find(mark)?;
        let begins_a_word =
            mark.starts_with(is_unspaced) || !lower[..at].ends_with(char::is_alphabetic);
        begins_a_word.then_some(at + mark.len())
    })?;
    let rest = hint[start..].trim_start_matches([' ', ',', ':', ')']);
    let first = rest.split(", ").next()?.split(" or ").next()?.split(['、', '。']).next()?;
    let first = if lower[..start].contains('(') { first.split(')').next()? } else { first };
    let example =
        first.trim_matches([' ', '"', '\'', '“', '”', '„', '«', '»', '「', '」', '…', '.']);
    (!example.is_empty()).then(|| example.to_owned())
}

/// With the full-width punctuation of Chinese and Japanese as ASCII's.
fn narrowed(hint: &str) -> String {
    hint.replace('：', ":").replace('（', "(").replace('）', ")").replace('，', ", ")
}

/// The moment in a format such as `DD/MM/YYYY`, `TT.MM.JJJJ` or `hh:mm`, if the field shows one.
pub(super) fn formatted(field: &Field, moment: DateTime) -> Option<String> {
    [&field.placeholder, &field.label].into_iter().find_map(|hint| {
        let hint = hint.to_lowercase().replace(" / ", "/");
        let words = hint.split([' ', '(', ')', ',']);
        let parts: Vec<_> = words.filter_map(|word| fill(word, moment)).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    })
}

fn fill(format: &str, moment: DateTime) -> Option<String> {
    let format = &in_english_letters(format);
    let is_clock = format.starts_with('h');
    // The French day is "jj", and so is the German year.
    let is_german = format.contains("tt");
    let letters: Vec<char> = format.trim_end_matches([':', '*', '.']).chars().collect();
    let (mut filled, mut numbers) = (String::new(), 0);
    for run in letters.chunk_by(|one, next| one == next) {
        let number = match (run[0], run.len()) {
            ('/' | '.' | '-' | ':' | '年' | '月' | '日', 1) => {
                filled.push(run[0]);
                continue;
            }
            ('y' | 'j' | 'a', 4) => moment.year(),
            ('j', 2) if !is_german => moment.day().into(),
            ('y' | 'j' | 'a', 2) => moment.year() % 100,
            ('d' | 't', 1 | 2) => moment.day().into(),
            ('m', 2) if is_clock => moment.minute().into(),
            ('m', 1 | 2) => moment.month().into(),
            ('h', 1 | 2) => moment.hour().into(),
            ('s', 2) => 0,
            _ => return None,
        };
        filled += &format!("{number:0width$}", width = run.len());
        numbers += 1;
    }
    (numbers > 0 && letters.len() >= 4 && (numbers > 1 || filled.len() == 4)).then_some(filled)
}

/// `ДД.ММ.ГГГГ` as `dd.mm.yyyy`, and so on. In Turkish "aa" is the month, and "gg" the day.
fn in_english_letters(format: &str) -> String {
    let format = if format.contains("gg") && format.contains("yyyy") {
        format.replace("aa", "mm")
    } else {
        format.into()
    };
    let runs = [("гг", "yy"), ("рррр", "yyyy"), ("rrrr", "yyyy"), ("åå", "yy"), ("дд", "dd")];
    let runs = runs.into_iter().chain([("gg", "dd"), ("мм", "mm"), ("чч", "hh")]);
    runs.fold(format, |format, (foreign, english)| format.replace(foreign, english))
}
