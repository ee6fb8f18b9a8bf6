//! The section that holds a model's [`Facts`].

use super::container::{Container, Sections};
use crate::error::Result;
use crate::model::{DriftBand, DriftFloor, Facts, Method, Named, Provenance};

/// Each band's lowest frequency and its ceiling. A floor that was not measured has no bands.
type Bands = Vec<(u64, f64)>;

pub(super) fn add(sections: &mut Sections, facts: &Facts) -> Result<()> {
    let bands = |floor: &Option<DriftFloor>| -> Bands {
        floor.iter().flat_map(DriftFloor::bands).map(|band| (band.lowest, band.ceiling)).collect()
    };
    let procrustes = bands(&facts.procrustes_floor);
    let neighbours = bands(&facts.neighbours_floor);
    if let Some(method) = facts.method {
        sections.record("facts.method", &method.name())?;
    }
    if facts.is_group {
        sections.record("facts.group", &true)?;
    }
    sections.record("facts", &(facts.vectors_are_sums, facts.tokens, facts.min_count, procrustes, neighbours))
}

pub(super) fn read(file: &Container, provenance: &Provenance) -> Result<Facts> {
    if !file.has("facts") {
        return Ok(of_version_1(provenance));
    }
    let (vectors_are_sums, tokens, min_count, procrustes, neighbours) = file.record("facts")?;
    let method: Option<String> = file.has("facts.method").then(|| file.record("facts.method")).transpose()?;
    Ok(Facts {
        method: method.and_then(|name| Method::from_name(&name)),
        vectors_are_sums,
        tokens,
        min_count,
        is_group: file.has("facts.group") && file.record("facts.group")?,
        procrustes_floor: floor_of(procrustes),
        neighbours_floor: floor_of(neighbours),
    })
}

fn floor_of(bands: Bands) -> Option<DriftFloor> {
    DriftFloor::new(bands.into_iter().map(|(lowest, ceiling)| DriftBand { lowest, ceiling }).collect())
}

/// Version 1 has no such section, and keeps the facts as text in its provenance.
fn of_version_1(provenance: &Provenance) -> Facts {
    let number = |name| provenance.setting(name)?.parse().ok();
    let band = |text: &str| {
        let (lowest, ceiling) = text.split_once(':')?;
        Some((lowest.parse().ok()?, ceiling.parse().ok()?))
    };
    let floor = |name| floor_of(provenance.setting(name)?.split(' ').map(band).collect::<Option<_>>()?);
    Facts {
        method: Method::NAMES.iter().map(|&(method, _)| method).find(|method| method.title() == provenance.method),
        vectors_are_sums: provenance.setting("vectors") == Some("sum"),
        tokens: number("tokens"),
        min_count: number("min_count"),
        is_group: false,
        procrustes_floor: floor("noise_procrustes"),
        neighbours_floor: floor("noise_neighbours"),
    }
}
