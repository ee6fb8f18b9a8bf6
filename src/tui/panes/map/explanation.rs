//! A map's figures in plain words.

use crate::analysis::map::layout::MapLayout;
use crate::math::neighbourhood::Faithfulness;
use crate::model::Region;
use crate::query::map::MapAnswer;
use crate::text;
use crate::tui::explanation::Explanation;

/// What says most about a map: how far to believe it, or else what its axes or branches measure.
pub fn of_map(chart: &MapAnswer, at: usize) -> Option<Explanation> {
    let word = chart.words.label(at).shown;
    match &chart.layout {
        MapLayout::Tree(..) => {
            let prose = "Words are joined two at a time, the most alike first. The further right two branches meet, \
                the greater the distance between them. The order from top to bottom means nothing.";
            Some(Explanation::new(format!("{word} in the tree"), prose))
        }
        MapLayout::Axes([across, up]) => {
            let [x, y] = chart.places[at].map(coordinate);
            let prose = format!(
                "Across is its {across}, and up is its {up}. These two are exact, but every other dimension is left \
                out, so words that are close here may be far apart in the whole space."
            );
            Some(Explanation::new(format!("{word} at ({x}, {y})"), prose))
        }
        layout => {
            let mut explanation = of_faithfulness(chart.faithfulness?);
            if let MapLayout::Pca(shares) = layout {
                let [x, y] = shares.map(|share| 100.0 * share);
                explanation.prose += &format!(" The two axes hold {x:.0}% and {y:.0}% of how the words differ.");
            }
            Some(explanation)
        }
    }
}

/// A place along an axis: a count, or else to three places.
pub fn coordinate(value: f64) -> String {
    if value.fract() == 0.0 { text::count(value) } else { text::fixed(value, 3) }
}

/// How far a flat picture keeps the neighbours.
pub fn of_faithfulness(Faithfulness { k, trustworthiness, kept }: Faithfulness) -> Explanation {
    let (trustworthiness, kept) = (text::fixed(trustworthiness, 2), 100.0 * kept);
    let prose = format!(
        "A flat picture cannot keep every distance. Of the {k} nearest to a point on screen, {kept:.0}% are truly among \
        its nearest. Trustworthiness weighs how far off the others are: 1 is perfect, and 0.5 is a random picture."
    );
    Explanation::new(format!("trustworthiness {trustworthiness}, and {kept:.0}% of neighbours kept"), prose)
}

/// The size of one of the atlas's regions.
pub fn of_region(region: &Region, noun: &str) -> Explanation {
    let parts = match region.parts.len() {
        0 => "It is too small to have parts.".into(),
        parts => format!("→ opens its {}.", text::plural(parts, "part")),
    };
    let prose = format!(
        "A region is a group of {noun}s that are each other's neighbours. It is found in the whole space, not in the \
        picture, so it may be drawn in pieces. Its name is only a sample of what it holds. {parts}"
    );
    Explanation::new(format!("{} in {}", text::plural(region.size, noun), region.name.opening(40, 1)), prose)
}
