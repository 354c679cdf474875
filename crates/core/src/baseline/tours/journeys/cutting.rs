//! Cuts long tours into tests, at screens that a few steps reach from a fresh start.

use super::naming::area_of;
use super::routes::{Routes, StopId};
use super::{Journey, JourneyStep, Purpose};
use crate::baseline::Stop;

/// A test goes on for at least this many steps of its own.
const MIN_STEPS: usize = 6;

/// Journeys that between them take every step of the tours.
pub fn every_transition(tours: &[Vec<Stop>]) -> Vec<Journey<'_>> {
    let routes = Routes::of(tours, |_| 1);
    let journey = |lead_in: &[StopId], own: &[StopId]| {
        let step = |purpose| {
            move |&(tour, stop): &StopId| JourneyStep { stop: &tours[tour][stop], purpose }
        };
        let steps = lead_in.iter().map(step(Purpose::LeadIn));
        let steps = Vec::from_iter(steps.chain(own.iter().map(step(Purpose::Transition))));
        Journey { area: area_of(&steps, lead_in.len()), steps, subject: lead_in.len() }
    };
    let mut journeys = Vec::from_iter(Journey::opening(tours));
    for (tour, stops) in tours.iter().enumerate() {
        let (mut lead_in, mut own) = (vec![(tour, 0)], Vec::new());
        for stop in 1..stops.len() {
            own.push((tour, stop));
            if own.len() >= MIN_STEPS && stop + 2 < stops.len() {
                let route = routes.to_screen_of((tour, stop));
                if 2 * route.len() <= lead_in.len() + own.len() {
                    journeys.push(journey(&lead_in, &own));
                    (lead_in, own) = (route, Vec::new());
                }
            }
        }
        journeys.extend((!own.is_empty()).then(|| journey(&lead_in, &own)));
    }
    journeys
}
