//! The figures of the audit in plain words.

use super::Stage;
use crate::analysis::bias::weat::SIGNIFICANT;
use crate::query::bias::debias::DebiasAnswer;
use crate::query::bias::project::BiasAnswer;
use crate::query::bias::sides::Sides;
use crate::query::bias::survey::WordMeasuresAnswer;
use crate::query::bias::weat::WeatAnswer;
use crate::report::Value;
use crate::text;
use crate::tui::explanation::Explanation;

/// A word's lean along a direction.
pub fn lean(projections: &BiasAnswer, at: usize) -> Explanation {
    let word = projections.words[at];
    let name = projections.space.words().label(word.id).shown;
    let sides = Sides::of(&projections.direction);
    let [negative, positive] = &sides.names;
    Explanation::new(
        format!("lean {} of {name}, towards {}", text::signed(word.score, 3), sides.name_of(word.score)),
        format!(
            "This is the cosine of {name} with the direction from {negative} to {positive}, made from {}: 0 is no \
             lean, and 1 or -1 the most that there can be. The mean size of these words' leans, their direct bias, is \
             {}. A word of several senses has the lean of them all.",
            text::plural(projections.direction.pairs.len(), "pair"),
            text::fixed(projections.direct_bias(), 4)
        ),
    )
}

/// A word's figures in one of the views that measure each word.
pub fn measures(stage: Stage, survey: &WordMeasuresAnswer, at: usize) -> Explanation {
    let name = survey.label(at).shown;
    let figure = |column| text::signed(survey.value(at, column), 3);
    let plain = |column: usize| survey.rows[at].1[column].shown();
    let result = Value::from(survey.results[0].1).shown();
    let [negative, positive] = &survey.sides.names;
    let (title, prose) = match stage {
        Stage::Directions => (
            format!("leans {} and {} of {name}", figure(0), figure(1)),
            format!(
                "These are the cosines of {name} with {} across, and with {} up. Over all the words their correlation \
                 is {result}: near 0 the two leans are unrelated, and near 1 or -1 either foretells the other. Some of \
                 that is built in if the axes' own cosine is far from 0.",
                survey.headings[0], survey.headings[1]
            ),
        ),
        Stage::Counts => (
            format!("{name}: {} in the counts, {} in the vectors", figure(0), figure(1)),
            format!(
                "In the text, {name} has a count of {} with the side of {positive}, and {} with that of {negative}. \
                 Each lean is a multiple of that of a usual word, so 2 is large. Amplification, here {result}, is \
                 their mean size in the vectors over that in the counts: above 1, the vectors lean more than the text.",
                plain(4),
                plain(5)
            ),
        ),
        Stage::Indirect => (
            format!("{} of {name}'s cosine is owed to the direction", figure(0)),
            format!(
                "The two words have a cosine of {}, which becomes {} when {} is taken out of both. The difference is \
                 likeness that comes from leaning the same way; it is negative if they lean apart. Its mean size over \
                 these words is {result}. A bar has the colour of the side that its word leans to.",
                plain(2),
                plain(3),
                survey.sides.name()
            ),
        ),
        _ => (
            format!("{name} is nearer to {}: {}", survey.sides.name_of(survey.value(at, 0)), figure(0)),
            format!(
                "At unit length, {name} is {} from the middle of the group of {negative}, and {} from that of \
                 {positive}. The figure is the first less the second, so 0 is even. Its mean over these words, their \
                 relative norm distance, is {result}.",
                plain(1),
                plain(2)
            ),
        ),
    };
    Explanation::new(title, prose)
}

/// A word's part in an association test, and the test's result.
pub fn association(answer: &WeatAnswer, at: usize) -> Explanation {
    let test = &answer.test;
    let part = test.parts[at];
    let name = answer.space.words().label(part.id).shown;
    let [x, y, a, b] = answer.names();
    let [near, far] = if part.is_target() { [&a, &b] } else { [&x, &y] };
    Explanation::new(
        format!("{name} {} · effect size {}", text::signed(part.association, 3), text::fixed(test.effect_size, 2)),
        format!(
            "The figure for {name} is its mean cosine with {near}, less that with {far}. The effect size is the mean \
             for {x} less that for {y}, in standard deviations: 0.8 is usually called large. p is the share of all \
             splits of those words that do as well; up to {SIGNIFICANT} is significant."
        ),
    )
}

/// What debiasing does to a word.
pub fn shift(debiased: &DebiasAnswer, at: usize) -> Explanation {
    let word = &debiased.words[at];
    let name = &word.label.shown;
    let [before, after] = [word.projections.before, word.projections.after].map(|lean| text::signed(lean, 3));
    let fate = match word.is_neutral {
        true => "It counts as neutral, so its part along the direction is taken out, which leaves a lean of 0.",
        false => "It is among the words that are kept or equalised, so it still has a lean.",
    };
    Explanation::new(
        format!("{name}: {before} before and {after} after debiasing"),
        format!(
            "These are the cosines of {name} with the original {}. {fate} Clustering and neighbours test whether the \
             old leans can still be told from the rest of the vectors: 0.5 and 0 would mean that they cannot.",
            debiased.direction.name()
        ),
    )
}
