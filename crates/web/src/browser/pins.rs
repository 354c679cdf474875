//! Gives the page the time zone, locale and date that a baseline was recorded with.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::page::Page;
use super::tab::{Trouble, World, returned_value};
use super::watch::text;
use crate::{Pins, scripts};

const INJECT: &str = "Page.addScriptToEvaluateOnNewDocument";

impl Page {
    /// Those of this browser, today.
    pub fn present_pins(&mut self) -> Result<Pins, Trouble> {
        let id = self.tab.send_script(World::Reader, None, "zoneAndLocale", &[]);
        let own = returned_value(self.tab.reply(id, Duration::ZERO)?)?;
        let start = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        // Such as `en-US@posix`, which the browser would not take back.
        let locale = text(&own[1]).split('@').next().unwrap_or_default().into();
        Ok(Pins { time_zone: text(&own[0]).into(), locale, start })
    }

    /// From the next page on, with the clock starting now. Popups get the same.
    pub fn pin(&mut self, pins: &Pins) -> Result<(), Trouble> {
        self.options["withText"] = true.into();
        let shift = pins.start.as_millisecond() - Timestamp::now().as_millisecond();
        let clock =
            json!({ "source": scripts::marked(&format!("__statewalk.shiftCalendar({shift})")) });
        match self.clock_script.take() {
            Some(identifier) => {
                self.tab.send(
                    "Page.removeScriptToEvaluateOnNewDocument",
                    json!({ "identifier": identifier }),
                );
                self.tab.watch.preparation.pop();
            }
            None => self.pin_place(pins)?,
        }
        self.clock_script = Some(self.tab.call(INJECT, clock.clone())?["identifier"].take());
        self.tab.watch.preparation.push((INJECT, clock));
        Ok(())
    }

    fn pin_place(&mut self, pins: &Pins) -> Result<(), Trouble> {
        let agent: Value = self.tab.call("Browser.getVersion", json!({}))?["userAgent"].take();
        let commands = [
            ("Emulation.setTimezoneOverride", json!({ "timezoneId": pins.time_zone })),
            ("Emulation.setLocaleOverride", json!({ "locale": pins.locale })),
            (
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": agent, "acceptLanguage": pins.locale }),
            ),
        ];
        self.tab.watch.preparation.extend(commands.clone());
        self.tab.call_all(commands)
    }
}
