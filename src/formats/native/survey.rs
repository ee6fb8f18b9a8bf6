//! The graph, the picture and the regions of a model's vectors in a native file.

use super::container::{Container, Sections, damaged};
use crate::error::Result;
use crate::formats::spec::Precision;
use crate::math::graph::{Graph, NEIGHBOURS};
use crate::math::neighbourhood::Faithfulness;
use crate::math::umap::{Layout, Stage};
use crate::model::{Name, RegionOrigin, Regions, Survey, WordId};

/// The seed, the recall of the graph, and the size of a neighbourhood with the trustworthiness and the share kept.
type LayoutRecord = (u64, Option<f64>, Option<(u32, f64, f64)>);

/// The seed, the checksum of the words, the recall of the graph, and each region's parent, terms and example.
type RegionsRecord = (u64, u32, Option<f64>, Vec<(Option<u32>, Vec<String>, Option<u32>)>);

/// Adds what has been worked out, and gives a note if some of that is left out.
pub(super) fn add(sections: &mut Sections, survey: &Survey, precision: Precision) -> Result<Option<String>> {
    if let Some(Layout { places, seed, faithfulness, recall, .. }) = survey.layout() {
        let figures = faithfulness.map(|figures| (figures.k as u32, figures.trustworthiness, figures.kept));
        let record: LayoutRecord = (seed, recall, figures);
        sections.record("layout", &record)?;
        sections.array("layout.places", &places);
    }
    if let Some(regions) = survey.regions() {
        let RegionOrigin { seed, words, recall } = regions.origin;
        let listed = regions.all.iter().map(|region| {
            (region.parent.map(|parent| parent as u32), region.name.terms.clone(), region.name.example.map(|id| id.0))
        });
        let record: RegionsRecord = (seed, words, recall, listed.collect());
        sections.record("regions", &record)?;
        sections.array("regions.rows", regions.smallest());
    }
    let Some(graph) = survey.graph() else { return Ok(None) };
    if precision != Precision::Unchanged {
        return Ok(Some("the graph of neighbours is left out, since rounding the vectors changes it".into()));
    }
    sections.record("graph", &(NEIGHBOURS as u32, graph.recall()))?;
    sections.array("graph.neighbours", graph.lists());
    Ok(None)
}

pub(super) fn read(file: &Container, survey: &Survey, rows: usize) -> Result<()> {
    if file.has("graph") {
        let (neighbours, recall): (u32, Option<f64>) = file.record("graph")?;
        // Lists of another length are built again when they are needed.
        if neighbours as usize == NEIGHBOURS {
            let graph = Graph::from_parts(file.array("graph.neighbours")?, recall);
            if graph.len() != rows {
                return Err(damaged("graph"));
            }
            survey.keep_graph(graph);
        }
    }
    if file.has("layout") {
        let (seed, recall, figures): LayoutRecord = file.record("layout")?;
        let faithfulness =
            figures.map(|(k, trustworthiness, kept)| Faithfulness { k: k as usize, trustworthiness, kept });
        let layout = Layout { places: file.array("layout.places")?, seed, stage: Stage::Settled, faithfulness, recall };
        if layout.places.len() != rows {
            return Err(damaged("layout"));
        }
        survey.keep_layout(layout);
    }
    if file.has("regions") {
        let (seed, words, recall, listed): RegionsRecord = file.record("regions")?;
        let listed = listed.into_iter().map(|(parent, terms, example)| {
            (parent.map(|parent| parent as usize), Name { terms, example: example.map(WordId) })
        });
        let regions = Regions::new(listed.collect(), file.array("regions.rows")?, RegionOrigin { seed, words, recall });
        let regions = regions.filter(|regions| regions.smallest().len() == rows && regions.depth() > 0);
        survey.keep_regions(regions.ok_or_else(|| damaged("regions"))?.into());
    }
    Ok(())
}
