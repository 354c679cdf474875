//! Gestures in which the pointer travels: hovering, dragging and swiping.

use super::{Deed, Hands, Hindrance};
use crate::Viewport;
use crate::input::{Button, Input, Point, Wish};
use crate::offers::{Direction, Gesture};
use crate::scene::Control;

/// A drag begins with a short move, and a target hears of it only from the second move over it.
const STAGES_OF_A_DRAG: [f64; 4] = [0.1, 0.5, 0.98, 1.0];

impl Hands<'_> {
    pub(super) fn hover(&mut self, control: &Control, wish: Wish) -> Result<(), Hindrance> {
        let point = self.aim(control, wish)?;
        // The pointer cannot enter what it is already on.
        let is_there = self.call(control, "isHovered", None)? == true;
        if is_there {
            self.note_on_page(Deed::PointAway);
        }
        self.note(control, wish, || Deed::Gesture(Gesture::Hover))?;
        if is_there {
            self.page.input(&[Input::Move(self.farthest_corner(point))])?;
        }
        Ok(self.page.input(&[Input::Move(point)])?)
    }

    /// Each move is sent by itself, since the browser merges those that wait together.
    pub(super) fn drag(&mut self, from: Point, to: Point) -> Result<(), Hindrance> {
        self.note_travel(from, to);
        self.page.input(&[Input::Move(from), Input::Down(from, Button::Left, 1)])?;
        for stage in STAGES_OF_A_DRAG {
            self.page.input(&[Input::Pull(from.toward(to, stage))])?;
        }
        self.page.expect_frame();
        Ok(self.page.input(&[Input::Up(to, Button::Left, 1)])?)
    }

    pub(super) fn swipe(&mut self, from: Point, to: Point) -> Result<(), Hindrance> {
        self.note_travel(from, to);
        self.page.input(&[Input::TouchStart(from)])?;
        for stage in [0.3, 0.7, 1.0] {
            self.page.input(&[Input::TouchMove(from.toward(to, stage))])?;
        }
        self.page.expect_frame();
        Ok(self.page.input(&[Input::TouchEnd])?)
    }

    pub(super) fn farthest_corner(&self, from: Point) -> Point {
        let Viewport { width, height } = self.page.viewport();
        let far = |own: f64, side: f64| if own < side / 2.0 { side - 2.0 } else { 1.0 };
        Point { x: far(from.x, width.into()), y: far(from.y, height.into()) }
    }

    /// The point that far away, or the edge of the viewport.
    pub(super) fn beyond(&self, from: Point, direction: Direction, length: f64) -> Point {
        let (shift, viewport) = (shift(direction), self.page.viewport());
        Point {
            x: (from.x + shift.x * length).clamp(1.0, f64::from(viewport.width) - 2.0),
            y: (from.y + shift.y * length).clamp(1.0, f64::from(viewport.height) - 2.0),
        }
    }
}

pub(super) fn shift(direction: Direction) -> Point {
    let (x, y) = match direction {
        Direction::Right => (1.0, 0.0),
        Direction::Down => (0.0, 1.0),
        Direction::Left => (-1.0, 0.0),
        Direction::Up => (0.0, -1.0),
    };
    Point { x, y }
}
