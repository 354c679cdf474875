//! The locators and assertions that the page's script has found, as Playwright's calls.

use serde::Deserialize;
use serde_json::Value;

use super::text::{literal, pattern};
use crate::Secrets;
use crate::actions::{Call, LocatorChain};

/// See page/effects.js.
#[derive(Deserialize)]
pub(super) struct Assertion {
    calls: LocatorChain,
    matcher: String,
    argument: Option<Value>,
}

impl Call {
    fn code(&self) -> String {
        let (method, text) = (&self.method, literal(&self.text));
        match (method.as_str(), self.name.as_deref(), self.r#match.as_str()) {
            ("contentFrame", ..) => ".contentFrame()".into(),
            ("visible", ..) => ".filter({ visible: true })".into(),
            ("filter", ..) => format!(".filter({{ hasText: {text} }})"),
            ("nth", ..) if self.index == 0 => ".first()".into(),
            ("nth", ..) => format!(".nth({})", self.index),
            (_, Some(name), "pattern") => {
                format!(".{method}({text}, {{ name: /^{}$/ }})", pattern(name))
            }
            (_, Some(name), "exact") => {
                format!(".{method}({text}, {{ name: {}, exact: true }})", literal(name))
            }
            (_, Some(name), _) => format!(".{method}({text}, {{ name: {} }})", literal(name)),
            (_, None, "exact") => format!(".{method}({text}, {{ exact: true }})"),
            _ => format!(".{method}({text})"),
        }
    }
}

impl LocatorChain {
    pub fn is_page(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if it would give a secret away.
    pub fn code(&self, secrets: &Secrets) -> Option<String> {
        let mut words = self.0.iter().flat_map(|call| call.name.iter().chain([&call.text]));
        let calls: String = self.0.iter().map(Call::code).collect();
        (!words.any(|text| secrets.scrub(&mut text.clone()))).then(|| format!("page{calls}"))
    }
}

impl Assertion {
    pub fn code(&self, secrets: &Secrets) -> Option<String> {
        let argument = match &self.argument {
            Some(Value::String(text)) if secrets.scrub(&mut text.clone()) => return None,
            Some(Value::String(text)) => literal(text),
            other => other.iter().map(Value::to_string).collect(),
        };
        Some(format!("await expect({}).{}({argument});", self.calls.code(secrets)?, self.matcher))
    }

    /// For the name of a test.
    pub fn words(&self) -> Option<String> {
        let verb = match self.matcher.as_str() {
            "toBeVisible" => "shows",
            "toBeHidden" => "hides",
            _ => return None,
        };
        let call = self.calls.0.iter().rfind(|call| !call.text.is_empty())?;
        Some(format!("{verb} \"{}\"", call.name.as_ref().unwrap_or(&call.text)))
    }
}
