//! The words or document tags of gensim's keyed vectors, and how often each word occurred.

use super::saved::Saved;
use crate::error::{Error, Result};
use crate::formats::pickle::item::Item;
use crate::formats::pickle::numpy::Allowance;
use crate::formats::vocab::labels::Labels;
use crate::job::Job;
use crate::text;

/// A key for each row that is in use.
pub(super) fn labels(keyed: &Saved, rows: usize) -> Result<Labels> {
    let strange =
        || Error::new("the model's keys are not all words or whole numbers").hint("save it with save_word2vec_format");
    let mut allowance = Allowance::of(keyed.object);
    // Before gensim 4, documents that were tagged with numbers came first, and only the other tags were listed.
    if let Some(tags) = keyed.attribute(&["offset2doctag", "index2doctag"]).and_then(Item::items) {
        let numbered = (0..rows.saturating_sub(tags.len())).map(|number| number.to_string().into_bytes());
        let tags = allowance.words(tags.map(Item::key))?.ok_or_else(strange)?;
        return Labels::from(numbered.chain(tags).collect::<Vec<_>>()).exactly(rows);
    }
    let keys =
        keyed.attribute(&["index_to_key", "index2word", "index2entity"]).and_then(|keys| keys.unwrapped().items());
    let keys = keys.ok_or_else(strange)?;
    // gensim leaves `None` for each row that it set aside and never filled.
    let unused = keys.clone().rev().take_while(|key| key.is_none()).count();
    let used = keys.len() - unused;
    let words = allowance.words(keys.take(used).map(Item::key))?.ok_or_else(strange)?;
    let mut labels = Labels::from(words).exactly(rows.saturating_sub(unused)).map_err(|error| {
        error.hint("the side files may be of another model, or the model was saved while it was being changed")
    })?;
    if unused > 0 {
        labels.notes.push(format!("left out {} that gensim had not filled", text::plural(unused, "row")));
    }
    Ok(labels)
}

/// How often each of the first words occurred, if the model says.
pub(super) fn frequencies(keyed: &Saved, words: usize, job: &Job) -> Option<Vec<u64>> {
    if let Some(columns) = keyed.attribute(&["expandos"]) {
        let (_, counts) = columns.entries().find(|(name, _)| name.text() == Some("count"))?;
        return counts.array()?.counts(words, job);
    }
    let mut counts = vec![None; words];
    for (_, word) in keyed.attribute(&["vocab"])?.entries() {
        let row = usize::try_from(word.attribute("index")?.count()?).ok()?;
        *counts.get_mut(row)? = word.attribute("count")?.count();
    }
    counts.into_iter().collect()
}

/// Whether counts are those that gensim makes up for a word2vec file, which has none: they only fall by one a row.
pub(super) fn are_made_up(counts: &[u64]) -> bool {
    counts.array_windows().all(|&[count, next]| count.checked_sub(1) == Some(next))
}
