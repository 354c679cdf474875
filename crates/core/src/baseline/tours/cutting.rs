//! Cuts long tours into tests, at screens that a few steps reach from a fresh start.

use rustc_hash::FxHashMap;

use super::compare::Volatile;
use super::listing::Listing;
use crate::baseline::{Baseline, Stop, untyped};

/// A test goes on for at least this many steps of its own.
const MIN_STEPS: usize = 6;

pub struct Piece<'a> {
    /// The first opens the app.
    pub stops: Vec<&'a Stop>,
    /// How many of them only lead to where the test's own steps begin.
    pub lead_in: usize,
}

/// The stops of each tour with only the lines that are always there, and no placeholder but the wildcard.
pub fn steady_tours(baseline: &Baseline) -> Vec<Vec<Stop>> {
    let volatile = Volatile::of(&baseline.volatile_lines);
    let steady = |stop: &Stop| {
        let mut listing = Listing::from_stored(&stop.lines);
        listing.retain(|line| !volatile.holds(&line.text));
        Stop { lines: listing.texts().iter().map(|line| untyped(line)).collect(), ..stop.clone() }
    };
    baseline.tours.iter().map(|tour| tour.stops.iter().map(steady).collect()).collect()
}

pub fn pieces(tours: &[Vec<Stop>]) -> Vec<Piece<'_>> {
    let routes = shortest_routes(tours);
    let mut pieces = Vec::new();
    for tour in tours.iter().filter(|tour| !tour.is_empty()) {
        let mut piece = Piece { stops: vec![&tour[0]], lead_in: 1 };
        for (index, stop) in tour.iter().enumerate().skip(1) {
            piece.stops.push(stop);
            let is_due = piece.stops.len() - piece.lead_in >= MIN_STEPS && index + 2 < tour.len();
            let is_short = |route: &&Vec<&Stop>| is_due && 2 * route.len() <= piece.stops.len();
            if let Some(route) = routes.get(&stop.lines[..]).filter(is_short) {
                let next = Piece { stops: route.clone(), lead_in: route.len() };
                pieces.push(std::mem::replace(&mut piece, next));
            }
        }
        pieces.push(piece);
    }
    pieces
}

/// By all that a screen shows, since the steps after it may depend on any of that.
fn shortest_routes(tours: &[Vec<Stop>]) -> FxHashMap<&[String], Vec<&Stop>> {
    let firsts = tours.iter().filter_map(|tour| tour.first());
    let mut routes: FxHashMap<&[String], Vec<&Stop>> =
        firsts.map(|stop| (&stop.lines[..], vec![stop])).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for [from, to] in tours.iter().flat_map(|tour| tour.array_windows()) {
            let Some(route) = routes.get(&from.lines[..]) else { continue };
            if routes.get(&to.lines[..]).is_none_or(|known| known.len() > route.len() + 1) {
                routes.insert(&to.lines, [&route[..], &[to]].concat());
                has_changed = true;
            }
        }
    }
    routes
}
