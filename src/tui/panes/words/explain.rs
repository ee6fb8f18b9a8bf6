//! The figures of these panes in plain words.

use crate::analysis::ensemble::Agreement;
use crate::analysis::ranking::{Measure, Scored};
use crate::text;
use crate::tui::explanation::Explanation;

/// What a cosine says.
pub fn cosine(cosine: f64) -> String {
    format!(
        "The two vectors are {:.0}° apart. The cosine is their dot product divided by their lengths: 1 if they point \
         the same way, 0 at right angles.",
        cosine.clamp(-1.0, 1.0).acos().to_degrees()
    )
}

/// How a ranking's scores fall, which is the only scale that holds for every model.
pub fn range(best: &[Scored]) -> String {
    let [Some(first), Some(last)] = [best.first(), best.get(1..).and_then(<[_]>::last)] else { return String::new() };
    format!(
        " What is high depends on the model: here no. 1 has {} and no. {} has {}.",
        text::fixed(first.score, 3),
        text::thousands(best.len()),
        text::fixed(last.score, 3)
    )
}

/// What an ensemble's figure beside a row says.
pub fn agreement(agreement: Option<&Agreement>, row: usize) -> String {
    let runs =
        |it: &Agreement| format!(" {} of the {} training runs rank it about as high.", it.agreeing[row], it.runs);
    agreement.map(runs).unwrap_or_default()
}

/// The score of a row of a ranking. `pair` names that row and what it is near.
pub fn nearness(measure: Measure, pair: [&str; 2], best: &[Scored], row: usize) -> Option<Explanation> {
    let score = best.get(row)?.score;
    let (name, meaning) = match measure {
        Measure::Cosine => ("cosine", cosine(score)),
        Measure::Dot => (
            "dot product",
            "The vectors are multiplied dimension by dimension and summed. Unlike a cosine it has no limit, and a \
             longer vector scores higher."
                .into(),
        ),
    };
    let [a, b] = pair.map(|name| text::truncate(name, 24));
    Some(Explanation::new(format!("{name} {} of {a} and {b}", text::fixed(score, 3)), meaning + &range(best)))
}
