//! Finds the mistakes in the settings that only a browser can.

use super::page::Page;
use crate::{Error, Settings};

impl Page {
    pub fn vet(&mut self, settings: &Settings) -> Result<(), Error> {
        let Settings { include_selectors, exclude_selectors, mask_selectors, .. } = settings;
        for selector in include_selectors.iter().chain(exclude_selectors).chain(mask_selectors) {
            if self.ask_reader(None, "isSelector", &[selector.as_str().into()])? != true {
                return Err(Error::BadSelector { selector: selector.clone() });
            }
        }
        for invariant in &settings.invariants {
            if let Some(reason) = self.mistake_in(invariant)? {
                return Err(Error::BadInvariant { r#source: invariant.clone(), reason });
            }
        }
        Ok(())
    }
}
