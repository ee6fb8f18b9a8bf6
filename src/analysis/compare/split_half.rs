//! Measuring chance drift: two models are trained on halves of one period, and compared.

use std::sync::Arc;

use super::NamedSpace;
use super::changes::{ChangeMethod, ChangeSettings, Changes, USUAL_FLOOR};
use super::drift_floor;
use crate::corpus::Period;
use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::model::{Model, Space};
use crate::train::{self, KeptCounts, Settings};

/// Records in a period's model how far words move between two halves of its text, and gives their median change.
/// If the text is too short for that, it says so in a note.
pub fn measure(model: &mut Model, period: &Period, settings: &Settings, job: &Job) -> Result<Option<f64>> {
    // What the halves have to say of themselves would be taken as said of the period.
    let notes = job.take_notes();
    let measured = compare_halves(model, period, settings.clone(), job);
    job.take_notes();
    for note in notes {
        job.note(note);
    }
    let median = match measured {
        Err(error) if *error.kind() == ErrorKind::Cancelled => return Err(error),
        measured => measured.ok().flatten(),
    };
    if median.is_none() {
        job.note(format!("{} has too little text to measure its noise on halves", period.name));
    }
    Ok(median)
}

fn compare_halves(model: &mut Model, period: &Period, mut settings: Settings, job: &Job) -> Result<Option<f64>> {
    let (halves, design) = period.halves(&settings.counting.design, job)?;
    settings.counting.design = design;
    settings.dimensions = Some(model.need_vectors()?.run_dimensions());
    settings.keep.counts = KeptCounts::None;
    let mut spaces = Vec::new();
    for half in &halves {
        let trained = Arc::new(train::train(half, &settings, job, &|_| ())?.model);
        spaces.push(NamedSpace { name: period.name.clone(), space: Space::of(&trained)? });
    }
    let mut median = None;
    for method in [ChangeMethod::Procrustes, ChangeMethod::Neighbours] {
        let usual = ChangeSettings { method, floor: Some(USUAL_FLOOR), ..Default::default() };
        let changes = Changes::across(&spaces, usual, job)?;
        let Some(floor) = changes.noise else { return Ok(None) };
        drift_floor::record(floor, method, model);
        median.get_or_insert(changes.median);
    }
    Ok(median)
}
