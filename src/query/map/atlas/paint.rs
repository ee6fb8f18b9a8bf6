//! What the colours of an atlas show.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::analysis::bias::direction::Direction;
use crate::analysis::map::classes::Classes;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::borders::Borders;
use crate::model::{Label, Space, WordId};
use crate::plot::Ink;
use crate::query::map::{Colour, MapArgs, colour};
use crate::report::Value;

/// The leans that have an ink, as shares of a strong one.
const LEANS: [f64; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];

/// What the rows are coloured by.
pub enum Paint {
    /// Their regions, at whichever level is shown.
    Regions,
    /// A column.
    Column {
        /// Each row's class.
        classes: Box<Classes>,
        /// Which classes lie next to each other, once the picture has settled.
        borders: OnceLock<Borders>,
    },
    /// Their projections on a direction.
    Leans {
        /// Its positive and its negative end.
        poles: Box<[Label; 2]>,
        /// Each row's cosine with it.
        projections: Vec<f64>,
        /// The projection that has the full colour.
        strong: f64,
    },
    /// Nothing.
    None,
}

impl Paint {
    pub(super) fn new(map: &MapArgs, space: &Space, job: &Job) -> Result<Self> {
        let ids = || space.words().ids().collect::<Vec<_>>();
        Ok(match map.colour.as_ref().unwrap_or(&Colour::Cluster) {
            Colour::Cluster => Self::Regions,
            Colour::Column(name) => {
                let classes = Classes::new(colour::column(space.words(), name)?, &ids());
                Self::Column { classes: classes.into(), borders: OnceLock::new() }
            }
            Colour::Bias => {
                let direction = Direction::from_pairs(space, &map.pairs.pairs(job)?, job)?;
                let projections: Vec<f64> = ids().par_iter().map(|&id| space.cosine(id, &direction.unit)).collect();
                let poles = Box::new(direction.poles().map(Clone::clone));
                Self::Leans { poles, strong: colour::strong_lean(&projections), projections }
            }
            Colour::List => {
                return Err(
                    Error::new("a map of every row has no lists to colour").hint("light one up with --only LIST")
                );
            }
            Colour::None => Self::None,
        })
    }

    pub(super) fn settle_on(&self, places: &[[f32; 2]]) {
        if let Self::Column { classes, borders } = self {
            let points = places.iter().zip(&classes.of).map(|(at, &class)| (at.map(f64::from), class.into()));
            borders.get_or_init(|| Borders::of(points.filter(|(at, _)| at[0].is_finite()), classes.names.len() + 1));
        }
    }

    /// A row's class: its place among the [inks](Self::inks).
    #[inline]
    pub(super) fn class_of(&self, row: usize) -> usize {
        match self {
            Self::Column { classes, .. } => classes.of[row].into(),
            Self::Leans { projections, strong, .. } => {
                ((projections[row] / strong).clamp(-1.0, 1.0) * 2.0 + 2.5) as usize
            }
            Self::Regions | Self::None => 0,
        }
    }

    /// The ink of each class.
    pub(super) fn inks(&self, palette: usize) -> Vec<Ink> {
        match self {
            Self::Column { classes, borders } => {
                let none = Borders::in_a_row(&[], classes.names.len());
                colour::class_inks(classes, palette, borders.get().unwrap_or(&none))
            }
            Self::Leans { .. } => LEANS.map(Ink::Signed).into(),
            Self::Regions | Self::None => vec![Ink::Accent],
        }
    }

    /// The names of its classes, if they are too many for a legend to tell apart and so go on the map.
    pub(super) fn names_on_the_map(&self, palette: usize) -> Option<&[String]> {
        let Self::Column { classes, .. } = self else { return None };
        (!classes.is_ramp && classes.names.len() > palette).then_some(&classes.names)
    }

    /// What the inks stand for.
    pub fn legend(&self, palette: usize) -> Vec<(Ink, String)> {
        match self {
            Self::Column { classes, .. } => colour::class_legend(classes, &self.inks(palette)),
            Self::Leans { poles, .. } => colour::lean_legend(poles),
            Self::Regions | Self::None => Vec::new(),
        }
    }

    /// What the legend is of, escaped, if there is one.
    pub fn heading(&self) -> Option<String> {
        match self {
            Self::Column { classes, .. } => Some(colour::heading(classes)),
            Self::Leans { .. } => Some("lean".into()),
            Self::Regions | Self::None => None,
        }
    }

    pub(super) fn field_name(&self) -> Option<String> {
        match self {
            Self::Column { classes, .. } => Some(colour::field_name(classes)),
            Self::Leans { .. } => Some("projection".into()),
            Self::Regions | Self::None => None,
        }
    }

    /// The value that gives a row its colour.
    pub fn field(&self, id: WordId) -> Option<Value> {
        match self {
            Self::Column { classes, .. } => Some(colour::field(classes, id)),
            Self::Leans { projections, .. } => Some(projections[id.row()].into()),
            Self::Regions | Self::None => None,
        }
    }
}
