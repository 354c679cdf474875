//! The values of `fail-on` and `strategy`. Each is one key for several built-in targets, and so is
//! checked against what any of them allows.

use std::str::FromStr;

use crate::config::{Parsed, or_key};

#[derive(Clone)]
pub struct WarningKind(pub String);

impl FromStr for WarningKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut kinds =
            [&statewalk_web::WARNING_KINDS[..], &statewalk_java::WARNING_KINDS].concat();
        kinds.extend(
            statewalk_android::WARNING_KINDS
                .into_iter()
                .filter(|it| !statewalk_web::WARNING_KINDS.contains(it)),
        );
        let is_known = kinds.contains(&text);
        is_known.then(|| Self(text.into())).ok_or_else(|| {
            format!("{text:?} is not a kind of warning: use one of {}", kinds.join(", "))
        })
    }
}

pub fn failing_kinds(flag: Vec<WarningKind>, key: &[Parsed<WarningKind>]) -> Vec<String> {
    let kinds = or_key(flag, key.iter().map(|kind| kind.0.clone()).collect());
    kinds.into_iter().map(|kind| kind.0).collect()
}

/// One config may serve both kinds of target, and each ignores a strategy of the other.
pub struct AnyStrategy {
    pub for_the_web: Option<statewalk_web::Strategy>,
    pub for_a_class: Option<statewalk_core::sequences::Strategy>,
}

impl FromStr for AnyStrategy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text.parse(), text.parse()) {
            (Err(of_web), Err(of_class)) => Err(format!("{of_web}. {of_class}")),
            (web, class) => Ok(Self { for_the_web: web.ok(), for_a_class: class.ok() }),
        }
    }
}
