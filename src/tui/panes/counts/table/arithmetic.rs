//! A cell's value, worked out from its count and the marginals.

use ratatui::text::{Line, Span};

use crate::analysis::counts::table::{Cell, WeightedTable};
use crate::model::{Weight, WordId};
use crate::report::Value;
use crate::text;
use crate::tui::look::Theme;
use crate::tui::widgets;

/// What stands between the figures that go into a value.
const GAP: &str = "   ";

/// What goes into a cell's value, and the formula with those figures: two lines, or more if they are to be narrow.
pub fn lines(table: &WeightedTable, word: WordId, context: WordId, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let weigher = &table.weigher;
    let counts = table.counts();
    let Some(Cell { count, value }) = table.cell(word, context) else {
        return dropped(table, word, context, theme).into_iter().flat_map(|line| widgets::wrap(line, width)).collect();
    };
    if counts.row_totals()[word.row()] == 0.0 {
        return widgets::wrap(["Nothing was counted for this word, so its row is empty.".into()], width);
    }
    let weighting = weigher.weighting();
    let total = text::count(counts.total());
    let joint = share(count / counts.total());
    let of_word = share(weigher.word_probability(word));
    let of_context = share(weigher.context_probability(context));
    let shown_count = text::count(count);
    let smoothed = if weighting.alpha == 1.0 { "P(c)" } else { "Pα(c)" };
    let probabilities =
        format!("P(w,c) = {shown_count}/{total} = {joint}{GAP}P(w) = {of_word}{GAP}{smoothed} = {of_context}");
    let shift = if weighting.shift == 1.0 { String::new() } else { format!(" − log₂ {}", weighting.shift) };
    let pmi = format!("log₂({joint} / ({of_word} × {of_context})){shift}");
    let row_total = text::count(counts.row_totals()[word.row()]);
    let column_total = text::count(counts.column_totals()[context.row()]);
    let marginals = format!("count(w) = {row_total}{GAP}count(c) = {column_total}{GAP}total = {total}");
    let (given, formula, result) = match weighting.weight {
        Weight::Count => (marginals, "count(w,c)".into(), shown_count),
        Weight::Probability => (marginals, format!("P(w,c) = {shown_count}/{total}"), joint),
        Weight::Pmi => (probabilities, format!("PMI = {pmi}"), text::fixed(value, 4)),
        Weight::Ppmi => (probabilities, format!("PPMI = max(0, {pmi})"), text::fixed(value, 4)),
        Weight::Tfidf => {
            let all = text::thousands(counts.contexts().len());
            let holding = text::thousands(weigher.document_frequency(word));
            let formula = if count == 0.0 {
                "TF-IDF".into()
            } else {
                format!("TF-IDF = (1 + log₁₀ {shown_count}) × log₁₀({all}/{holding})")
            };
            (
                format!("count = {shown_count}{GAP}the word is in {holding} of {all} columns"),
                formula,
                text::fixed(value, 4),
            )
        }
    };
    let given = if text::width(&given) <= width { vec![&*given] } else { given.split(GAP).collect() };
    // A formula that is too long breaks at its fraction bar.
    let is_long = text::width(&formula) + text::width(&result) + 3 > width;
    let (start, end) = formula.split_at(formula.find(" / (").filter(|_| is_long).unwrap_or(0));
    let worked = widgets::wrap([format!("{end} = ").into(), Span::styled(result, theme.matched)], width);
    let before = given.into_iter().chain(Some(start).filter(|start| !start.is_empty()));
    before.map(|line| line.to_owned().into()).chain(worked).collect()
}

/// Two lines: what is known of a cell that was not kept.
fn dropped(table: &WeightedTable, word: WordId, context: WordId, theme: &Theme) -> Vec<Line<'static>> {
    let Some(bound) = table.bound(word, context) else { return Vec::new() };
    let weight = table.weigher.weighting().weight;
    let mut known = format!("count(w,c) is under {}", text::count(bound.count));
    if weight == Weight::Ppmi && bound.value == 0.0 {
        known += ", so PPMI is 0";
    } else if weight.is_pmi() {
        // Rounded up, so that it is still a bound.
        known += &format!(", so {weight} is under {}", text::fixed((bound.value * 100.0).ceil() / 100.0, 2));
    }
    known += &format!("; chance would give {}", text::fixed(table.counts().expected(word, context), 2));
    vec![
        known.into(),
        Span::styled("This model keeps only strong or frequent counts, and true marginals.", theme.faint).into(),
    ]
}

/// The cosines of one of the rows with the others, if the table has them.
pub fn cosines(table: &WeightedTable, row: usize, theme: &Theme) -> Option<Line<'static>> {
    let others = table.cosines.as_ref()?.row(row).into_iter().zip(&table.rows).enumerate();
    let mut line = Line::from("cosine with");
    for (_, (&cosine, &word)) in others.filter(|(other, _)| *other != row) {
        line.push_span(format!("  {} ", table.words.label(word).shown));
        line.push_span(Span::styled(Value::from(cosine).shown(), theme.key));
    }
    Some(line)
}

/// A probability to four significant figures or so: `.3399`, `1.204e-5`.
fn share(probability: f64) -> String {
    match probability {
        0.0 => "0".into(),
        ..0.01 => format!("{probability:.3e}"),
        ..0.1 => format!("{probability:.5}").replacen("0.", ".", 1),
        _ => format!("{probability:.4}").trim_start_matches('0').into(),
    }
}
