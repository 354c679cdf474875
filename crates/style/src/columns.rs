//! Turns features into the numbers that trees compare: the shape, then a 0 or 1 for each common value.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::features::{SHAPE_FEATURES, STYLE_FEATURES, values};
use crate::{Design, Shape, Style};

/// A byte names a column, so a tree cannot name one that is not there.
const MAX_COLUMNS: usize = 256;
/// A value that fewer than one family in this many has would only tell the model which site it sees.
const RAREST: usize = 25;

pub(crate) type Numbers = [f32; MAX_COLUMNS];

/// A style as one model's feature vector. It is not valid for another model.
#[derive(Clone, Debug)]
pub struct EncodedStyle(Box<Numbers>);

impl EncodedStyle {
    pub(crate) fn with(&self, shape: Shape) -> Numbers {
        let mut numbers = *self.0;
        numbers[..SHAPE_FEATURES].copy_from_slice(&shape.0.map(|measure| measure as f32));
        numbers
    }
}

/// After the shape's columns: a feature of the style, and the value for which the column is 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns(Vec<(usize, String)>);

impl Columns {
    pub fn common_in(designs: &[&Design]) -> Self {
        let mut users = BTreeMap::<(usize, &str), (BTreeSet<&str>, usize)>::new();
        for design in designs {
            for value in
                design.styles.iter().flat_map(|style| values(style).into_iter().enumerate())
            {
                let (families, styles) = users.entry(value).or_default();
                families.insert(&design.family);
                *styles += 1;
            }
        }
        let families: BTreeSet<&str> = designs.iter().map(|design| &*design.family).collect();
        let mut users = Vec::from_iter(users);
        users.retain(|(_, (users, _))| users.len() * RAREST >= families.len());
        users.sort_by_key(|(_, (families, styles))| Reverse((families.len(), *styles)));
        let mut columns: Vec<(usize, &str)> = users.into_iter().map(|(value, _)| value).collect();
        // A feature's commonest value has no column, so an unknown or empty value counts as that one.
        let mut features = BTreeSet::new();
        columns.retain(|(feature, value)| !value.is_empty() && !features.insert(*feature));
        columns.truncate(MAX_COLUMNS - SHAPE_FEATURES);
        Self(columns.into_iter().map(|(feature, value)| (feature, value.into())).collect())
    }

    pub fn count(&self) -> usize {
        SHAPE_FEATURES + self.0.len()
    }

    /// The column's index among all 68 features.
    pub fn feature_of(&self, column: usize) -> usize {
        column.checked_sub(SHAPE_FEATURES).map_or(column, |index| SHAPE_FEATURES + self.0[index].0)
    }

    pub fn are_sound(&self) -> bool {
        self.count() <= MAX_COLUMNS && self.0.iter().all(|(feature, _)| *feature < STYLE_FEATURES)
    }

    pub fn encode(&self, style: &Style) -> EncodedStyle {
        let values = values(style);
        let mut numbers = Box::new([0.0; MAX_COLUMNS]);
        for (number, (feature, value)) in numbers[SHAPE_FEATURES..].iter_mut().zip(&self.0) {
            *number = f32::from(values[*feature] == value);
        }
        EncodedStyle(numbers)
    }
}
