//! Keys by their shape, and tokens in URLs. The keys are put together here, so that no scanner of
//! repositories takes this file for a leak.

use super::*;

const MIXED: &str = "h7Kq2LmX9vTb4NcR8wYd3FzP";
const HEX: &str = "3f9a1c7e5b2d8046af13c9e7d5b20864fa31c97e";
const UUID: &str = "6f1c2a9e-4b7d-4e21-9c3a-58d0e7b1f246";

fn filled(text: &str) -> String {
    text.replace("MIXED", MIXED).replace("HEX", HEX).replace("UUID", UUID)
}

fn scrubbed(text: &str) -> String {
    let mut scrubbed = text.to_owned();
    assert_eq!(Secrets::default().scrub(&mut scrubbed), scrubbed != text);
    assert!(!Secrets::default().scrub(&mut scrubbed.clone()), "{scrubbed} changes again");
    scrubbed
}

/// Each text has its secrets between `«` and `»`.
fn assert_hides(hide: impl Fn(&str) -> String, texts: &[&str]) {
    let wrong = texts.iter().filter_map(|text| {
        let pieces = text.split(['«', '»']).enumerate();
        let expected: String =
            pieces.map(|(at, piece)| if at % 2 == 1 { MARK } else { piece }).collect();
        let actual = hide(&filled(&text.replace(['«', '»'], "")));
        (actual != filled(&expected)).then(|| format!("{text} became {actual}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn keys_are_known_by_their_issuers_format() {
    let aws = format!("«AKIA{}»", "Q7XK2M4PZ5RB3WTN");
    assert_hides(
        scrubbed,
        &[
            "Use «sk_live_MIXED».",
            "é«ghp_MIXED»é",
            "«github_pat_MIXED_MIXED» and «glpat-MIXED»",
            "«xoxb-12-34-MIXED»",
            "«sk-proj-MIXED»",
            &aws,
            "bad «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.MIXED».",
            "a «-----BEGIN RSA PRIVATE KEY-----\nMIXED/MIXED\nab==\n-----END RSA PRIVATE KEY-----» b",
            "«-----BEGIN PRIVATE KEY----- MIXED MIXED» was cut off",
            "postgres://app:«s3cr3t-Pw9»@db/shop",
        ],
    );
}

#[test]
fn random_text_is_a_key_beside_a_word_that_says_so() {
    assert_hides(
        scrubbed,
        &[
            "Token: «HEX»",
            "Your API key is «UUID».",
            "Key «HEX»",
            r#"{"clientSecret":"«MIXED»","id":"MIXED"}"#,
            "Authorization: Bearer «MIXED/MIXED==»",
            r#"textbox "Webhook secret" = "«MIXED»""#,
            "GET /feed?page=2&access_token=«HEX»&v=HEX",
            "bad sid=«r2Vb7renewedSID1c2d3e»",
            "Your token for staging: «MIXED»",
            "Secret «JBSWY3DPEHPK3PXP»",
            "API-Schlüssel: «HEX»",
            "Send them https://app.test/invite/«MIXED»/accept",
        ],
    );
}

#[test]
fn hashes_ids_and_file_names_are_no_keys() {
    assert_hides(
        scrubbed,
        &[
            "HEX",
            "MIXED",
            "Order UUID",
            "Refresh the token in commit HEX",
            "Rotate keys HEX",
            "Two children have the same key, `MIXED`",
            "Key UUID",
            "Session HEX",
            "Token id: MIXED",
            "monkey HEX",
            "refreshToken (/assets/index-MIXED.js:1:20)",
            "getToken (token.HEX.js:1:20)",
            "GET /api/tokens/UUID answered 500",
            "GET /auth/MIXED.js answered 404",
            "Missing key settings.notifications.emailDigestTitle",
            "Unexpected token getUserByIdOrFailLoudly",
            "Token: 2026-01-02T03:04:05.678Z",
            "div.sk-fading-circle-large-spinner",
            "npm_package_version is not set",
            "Such as sk_live_xxxxxxxxxxxxxxxx",
            "Starts with -----BEGIN OPENSSH PRIVATE KEY----- and has several lines",
            "https://user:password@example.com/",
        ],
    );
}

#[test]
fn a_label_may_be_another_text_of_the_screen() {
    let keys = |texts: &str| keys_among(filled(texts).split('|'));
    assert_eq!(keys("API key||HEX|HEX0"), [HEX]);
    assert_eq!(keys("Name|Token|Made|ci|MIXEDMIXED|May"), [MIXED.repeat(2)]);
    for texts in ["Tokens|Commit|HEX", "Stop logging the user's token|HEX", "Keys|Order|MIXED"] {
        assert_eq!(keys(texts), [""; 0], "{texts}");
    }
}

#[test]
fn a_url_loses_its_tokens_wherever_they_are() {
    assert_hides(
        without_tokens,
        &[
            "http://app.test/?page=2&token=«abc123»&lang=de#top",
            "http://app.test?t=«MIXED»",
            "http://app.test/?«MIXED»",
            "http://app.test/?key=«UUID»&sig=«a1/B2+c3%3D»",
            "http://app.test/#access_token=«MIXED/a»&token_type=bearer",
            "http://app.test/#/login?code=«HEX»",
            "http://app.test/#«MIXED»",
            "http://app.test/magic-link/«UUID»",
            "http://app.test/#/invite/«HEX»/accept",
            "http://app.test/reset/MQ/«c4x1ab-HEX»/",
            "http://app.test/enter/«MIXED»",
            "http://app.test/cart;jsessionid=«HEX»?page=2",
            "http://app.test/in?next=«%2Fhome%3Ftoken%3DMIXED»",
            "app://main/index.html?token=«MIXED»",
        ],
    );
    let nested = tokens_in_url(&filled("http://app.test/in?next=%2Fhome%3Ftoken%3DMIXED"));
    assert!(nested[0].secrets.iter().eq([MIXED; 2]));
}

#[test]
fn a_url_keeps_ids_and_harmless_parameters() {
    assert_hides(
        without_tokens,
        &[
            "http://app.test/?page=2&lang=de&q=caf%C3%A9+au+lait&from=2026-01-02T03:04:05Z",
            "http://app.test/orders/UUID?tab=items&customer=UUID&productId=MIXED",
            "http://app.test/users/MIXED/é",
            "http://app.test/ada/shop/commit/HEX",
            "http://app.test/admin/auth/user/UUID/",
            "http://app.test/auth/oauth2/callback?session=morning&key=PROJ-1234&token=true",
            "http://app.test/login?next=%2Forders%2FUUID",
            "http://app.test/blog/10-tips-for-2026-and-web3#section-2",
            "http://app.test/magic/[secret]/UUID?token=[secret]",
            "file:///builds/MIXED/index.html",
            "builds/login/MIXED",
        ],
    );
}

#[test]
fn a_secret_is_known_however_a_server_escapes_it() {
    let mut secrets = Secrets::default();
    secrets.add(&["T0&d/'<3".into()]);
    for form in [r"T0\u0026d/'\u003c3", r"T0&d\/'<3", "T0&amp;d/&#39;&lt;3", "T0&amp;d/&#x27;&lt;3"]
    {
        let mut text = format!("refused: {form}.");
        secrets.scrub(&mut text);
        assert_eq!(text, "refused: [secret].");
    }
}
