//! Reads the page and aims at its controls, across the frames of other allowed origins.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::page::Page;
use super::protocol::{Command, World};
use super::tab::{Trouble, returned_value};
use super::wire::{parse_leniently, text};
use crate::input::{Point, Wish};
use crate::scene::{Handle, Reading};

const MAX_READINGS: u32 = 4;

pub(crate) enum Aim {
    At(Point),
    Refused(String),
    /// The page has replaced the element since it was read.
    Replaced,
}

impl Page {
    pub fn read(&mut self) -> Result<Reading, Trouble> {
        for _ in 1..MAX_READINGS {
            match self.read_once() {
                // The page navigated by itself.
                Err(Trouble::Protocol(_)) => {
                    self.expect_frame();
                    self.settle()?;
                }
                result => return result,
            }
        }
        self.read_once()
    }

    fn read_once(&mut self) -> Result<Reading, Trouble> {
        let mut page = self.read_frame(None)?;
        page.is_popup = !self.tab.watch.openers.is_empty();
        page.was_posted = self.tab.watch.window.requests.page_was_posted;
        let mut frames = Vec::new();
        for id in self.tab.watch.window.foreign_frames() {
            // A frame that is hidden, or is just going, is left out.
            match self.corner_of(&id).and_then(|corner| Ok((corner, self.read_frame(Some(&id))?))) {
                Ok((corner, frame)) if !frame.is_read_by_parent => frames.push((corner, frame)),
                Ok(_) | Err(Trouble::Protocol(_)) => {}
                Err(trouble) => return Err(trouble),
            }
        }
        frames.sort_by_key(|(corner, _)| (corner.y as i64, corner.x as i64));
        frames.into_iter().for_each(|(_, frame)| page.graft(frame));
        Ok(page)
    }

    fn read_frame(&mut self, frame: Option<&str>) -> Result<Reading, Trouble> {
        let options = [self.options.clone()];
        let json = self.ask_reader(frame, "readPage", &options)?;
        let mut reading: Reading = parse_leniently(text(&json).as_bytes())
            .map_err(|error| Trouble::Protocol(error.to_string()))?;
        reading.number_controls(frame);
        Ok(reading)
    }

    /// Calls a function of page/entry.js, in the main frame or a foreign one.
    pub fn ask_reader(
        &mut self,
        frame: Option<&str>,
        function: &str,
        arguments: &[Value],
    ) -> Result<Value, Trouble> {
        let ticket = self.tab.send_script(World::Reader, frame, function, arguments);
        // Scrolling through a list takes its time.
        let extra =
            if function.starts_with("scroll") { Duration::from_secs(4) } else { Duration::ZERO };
        self.tab.reply(ticket, extra).and_then(returned_value)
    }

    /// Runs a script in the reader's world of the main frame. Its value is JSON in a string.
    pub fn run_beside_reader<T: DeserializeOwned>(&mut self, script: &str) -> Result<T, Trouble> {
        let id = self.tab.send_expression(World::Reader, None, script);
        let json = self.tab.reply(id, Duration::ZERO).and_then(returned_value)?;
        parse_leniently(text(&json).as_bytes())
            .map_err(|error| Trouble::Protocol(error.to_string()))
    }

    /// Scrolls the control into view if need be, and finds where the pointer would land on it.
    pub fn aim(&mut self, control: &Handle, wish: Wish) -> Result<Aim, Trouble> {
        match self.aim_in_frame(control, wish) {
            Err(Trouble::Protocol(_)) => Ok(Aim::Replaced),
            aim => aim,
        }
    }

    fn aim_in_frame(&mut self, control: &Handle, wish: Wish) -> Result<Aim, Trouble> {
        let answer =
            self.ask_reader(control.frame.as_deref(), "aim", &[control.index.into(), json!(wish)])?;
        if let Some(reason) = answer["refusal"].as_str() {
            return Ok(Aim::Refused(reason.into()));
        }
        let Ok(point) = Point::deserialize(&answer) else { return Ok(Aim::Replaced) };
        if answer["scrolled"] == true {
            self.expect_frame();
        }
        let Some(frame) = &control.frame else { return Ok(Aim::At(point)) };
        let corner = self.corner_of(frame)?;
        let point = Point { x: corner.x + point.x, y: corner.y + point.y };
        let is_clear =
            self.ask_reader(None, "hasFrameAt", &[point.x.into(), point.y.into()])? == true;
        Ok(if is_clear { Aim::At(point) } else { Aim::Refused("its frame is covered".into()) })
    }

    /// Where the frame's content begins in the viewport.
    fn corner_of(&mut self, frame: &str) -> Result<Point, Trouble> {
        Point::deserialize(self.tab.call(Command::FindCorner(frame))?)
            .map_err(|error| Trouble::Protocol(error.to_string()))
    }
}
