//! Giving one model the counts of another.

use super::Tokeniser;
use crate::error::{Error, Result};
use crate::model::{Design, Model, WordId};

/// The model with the counted table's rows moved onto its own words, and with the link to the counted text.
///
/// A word takes the row of its spelling in the corpus, so `Paris` has that of `paris` unless case was kept. A word that
/// the corpus lacks has an empty row. The columns and marginals stay those of the whole table.
pub fn attach(model: &Model, counted: &Model) -> Result<Model> {
    let counts = counted.need_counts()?;
    let design = counted.corpus.as_ref().map_or_else(Design::default, |link| link.design.clone());
    let tokeniser = Tokeniser::new(&design);
    let counted_row = |id: WordId| {
        let decoded = model.words.scheme().decode(model.words.bytes(id));
        let word = if model.words.scheme().marks_word_starts() { decoded.strip_prefix(b" ")? } else { &decoded };
        counted.words.get(word).or_else(|| counted.words.get(&tokeniser.spelling(word)))
    };
    let rows: Vec<_> = model.words.ids().map(counted_row).collect();
    if rows.iter().all(Option::is_none) {
        return Err(Error::new("the corpus has none of this model's words")
            .hint("use text in the model's language; --tokenised and --keep-case take its words as they stand"));
    }
    let moved = counts.select_rows(&rows);
    // The model's own window and corpus are those of its vectors, so these take other names.
    let mut provenance = model.provenance.clone();
    provenance.settings.retain(|(name, _)| !name.starts_with("counts_"));
    let settings = counted.provenance.settings.iter().filter(|(name, _)| name != "firth_version");
    provenance.settings.extend(settings.map(|(name, value)| (format!("counts_{name}"), value.clone())));
    Ok(Model { corpus: counted.corpus.clone(), provenance, ..model.clone() }.with_counts(moved))
}
