//! A cell's value in plain words, under each weighting.

use super::grid::{self, Selected};
use crate::analysis::counts::table::{Cell, WeightedTable};
use crate::model::Weight;
use crate::text;
use crate::tui::explanation::Explanation;

/// What the selected cell says, how it was worked out, and what counts as large.
pub fn of_cell(table: &WeightedTable, Selected { word, context }: Selected) -> Explanation {
    let counts = table.counts();
    let name = table.words.label(word).shown;
    let both = format!("{name} and {}", counts.contexts().label(context).shown);
    let by_chance = counts.expected(word, context);
    let expected = if by_chance < 0.01 { format!("{by_chance:.1e}") } else { text::fixed(by_chance, 2) };
    let Some(Cell { count, value }) = table.cell(word, context) else {
        return Explanation::new(
            format!("the count of {both} was not kept"),
            format!(
                "To stay small, this model keeps only the counts that are frequent or far above chance, so this one \
                 need not be 0. Chance would give {expected}. The totals are still those of the whole table."
            ),
        );
    };
    let met = match count {
        0.0 => format!("{both} never met"),
        1.0 => format!("{both} met once"),
        _ => format!("{both} met {} times", text::count(count)),
    };
    let weighting = table.weigher.weighting();
    let prose = match weighting.weight {
        Weight::Count => format!(
            "In the text, {met}. If words fell at random, their two totals would give {expected}. Frequent words have \
             large counts with everything, so a count is large only beside that figure, as PMI measures it."
        ),
        Weight::Probability => format!(
            "Of all {} pairs that were counted, this is the share in which {met}. The whole table sums to 1. Like a \
             count, it is large wherever both are frequent, whether or not they have to do with each other.",
            text::count(counts.total())
        ),
        Weight::Pmi | Weight::Ppmi => {
            let mut prose = match count {
                0.0 => format!("In the text, {met}, where chance would give {expected}"),
                _ => format!(
                    "In the text, {met}, which is {} times the {expected} that chance would give",
                    text::fixed(count / by_chance, 2)
                ),
            };
            prose += ". PMI is log₂ of that ratio, so 0 is chance, 1 is twice as often and 3 is eight times.";
            if weighting.alpha != 1.0 {
                prose += &format!(" α {} then lowers it for rare contexts.", weighting.alpha);
            }
            if weighting.shift != 1.0 {
                prose += &format!(" The shift takes log₂ {} off.", weighting.shift);
            }
            if weighting.weight == Weight::Ppmi {
                prose += " PPMI makes anything below 0 into 0.";
            }
            prose + " A high value from a few meetings may be luck."
        }
        Weight::Tfidf => format!(
            "In the text, {met}, and {name} is in {} of the {} columns. TF-IDF grows with the logarithm of the count, \
             and falls as the word is spread over more columns. A word that is in them all gets 0.",
            text::thousands(table.weigher.document_frequency(word)),
            text::thousands(counts.contexts().len())
        ),
    };
    Explanation::new(format!("{} {} of {both}", weighting.weight, grid::figure(table, value)), prose)
}
