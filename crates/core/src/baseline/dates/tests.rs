//! What is masked on one afternoon, and that it matches on other days.

use jiff::Timestamp;

use super::mask;
use crate::baseline::matches;

/// Wednesday, 13 May 2026, 14:37:05 UTC.
const NOW: i64 = 1_778_683_025;

fn masked(text: &str) -> String {
    mask(text, &(NOW..=NOW))
}

#[test]
fn a_masked_line_matches_the_same_line_on_any_later_day() {
    let formats = "%F|%FT%T%:z|%FT%T%.3fZ|%F %R|%Y/%m/%d|%Y%m%d|%D|%-m/%-d/%Y, %-I:%M:%S %p|%d.%m.%Y|\
        %d.%m.%y|%d/%m/%Y %R|%a, %d %b %Y %T GMT|%A, %B %-d, %Y at %-I:%M %p EST|%b %-d|%-d %B|\
        %a %b %d %Y %T GMT+0000 (Coordinated Universal Time)|%a %b %e %T UTC %Y|%B %Y|%Y-%m|%Y|%A|\
        %s|%s123|%R|%-I:%M %P|%T|%R on %A %-d %B|%m/%d|%d-%b-%Y|%B|%A %R|%Y年%-m月%-d日";
    for format in formats.split('|') {
        for start in (0..365).step_by(11).map(|day| NOW + day * 86_400 + day * 977) {
            let line = |seconds| {
                let time = Timestamp::from_second(seconds).unwrap();
                format!("text Saved {} by Ann", time.strftime(format))
            };
            let pattern = mask(&line(start), &(start..=start));
            assert_eq!(pattern, "text Saved <date> by Ann", "{}", line(start));
            assert!(matches(&pattern, &line(start + 400 * 86_400)));
        }
    }
}

#[test]
fn near_dates_relative_phrases_and_tokens_are_masked() {
    let texts = "June 20th|2 April 2026|Mittwoch, 13. Mai 2026 um 09:00 Uhr|13 de mayo de 2026|\
        20:07|just now|3 minutes ago|about an hour ago|in 2 days|5m ago|Yesterday at 9:15 AM|\
        vor 3 Minuten|il y a 2 jours|há 5 minutos|5 minuten geleden|3 дня назад|5 分前|3天前|5분 전|\
        för 3 dagar sedan|3 gün önce|5 minut temu|ontem|昨日";
    for text in texts.split('|') {
        assert_eq!(masked(&format!("text ({text})")), "text (<date>)", "{text}");
        assert!(matches("<date>", text), "{text}");
    }
    let tokens = "123e4567-e89b-12d3-a456-426614174000|9f86d081884c7d659a2feaa0c55ad015|\
        dGhpcyBpcyBhIHRva2VuIDEyMw==";
    for text in tokens.split('|') {
        assert_eq!(masked(&format!("text ({text})")), "text (<id>)", "{text}");
        assert!(matches("<id>", text) && !matches("<date>", text), "{text}");
    }
}

#[test]
fn distant_dates_prices_versions_and_counts_stay() {
    let texts = "2026-01-05|Monday, 5 January 2026 at 10:37:05|May 13, 2019|2019-05-13T14:37:05Z|\
        January 2026|1999|$2026|2026.50|2026 €|13.05|1.5.26|v2026.5.13|version 2026.5.13|3/5 done|\
        12 items|for 3 days|for 5 minutes|Open 9:00 to 17:30|Monday|you may go|1234567890|4111111111111111|16:9|\
        /settings/userProfile/notificationSettings2|AbstractSingletonProxyFactoryBean";
    for text in texts.split('|') {
        assert_eq!(masked(text), text);
    }
}
