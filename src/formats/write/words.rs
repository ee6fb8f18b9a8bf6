//! What a format that has only a word for each row makes of a model's rows.

use crate::error::{Error, Result};
use crate::formats::format::Format;
use crate::formats::spec::VectorWriter;
use crate::formats::text::number;
use crate::model::{Column, Vocabulary, WordId};
use crate::text;

/// Why a format that has a word on each line cannot hold one.
pub fn line_fault(word: &[u8], writer: &VectorWriter) -> Option<&'static str> {
    if word.is_empty() {
        return Some("is empty");
    }
    (writer.word_fault)(word).or_else(|| (word.contains(&b'\n') || word.contains(&b'\r')).then_some("has a line end"))
}

/// Refuses words that would make a file which other tools misread or cannot open.
pub fn check(words: &Vocabulary, own_fault: impl Fn(&[u8]) -> Option<&'static str>, format: Format) -> Result<()> {
    let fault = |id: WordId| {
        let word = words.bytes(id);
        if let Some(fault) = own_fault(word) {
            Some(fault)
        } else if id.row() == 0 && word.starts_with("\u{feff}".as_bytes()) {
            Some("starts with a byte-order mark")
        } else {
            str::from_utf8(word).is_err().then_some("is not valid UTF-8")
        }
    };
    let mut faults = words.ids().filter_map(|id| Some((id, fault(id)?)));
    let Some((id, fault)) = faults.next() else { return Ok(()) };
    let others = match faults.count() {
        0 => String::new(),
        count => format!(", nor {}", text::plural(count, "other")),
    };
    let noun = if words.is_collection() { "id" } else { "word" };
    let word = number::excerpt(words.bytes(id));
    Err(Error::new(format!("{} cannot hold the {noun} {word}, which {fault}{others}", format.title()))
        .hint(format!("a .firth file holds any {noun}")))
}

/// A collection's texts, if they serve better as words than its ids: each is different and fits the format, and they
/// are single words or the ids are only the rows' numbers.
pub fn labels_as_words(rows: &Vocabulary, writer: &VectorWriter) -> Option<Vocabulary> {
    let records = rows.records()?;
    let fits =
        |text: &str| line_fault(text.as_bytes(), writer).is_none() && (records.is_numbered() || !text.contains(' '));
    let texts = rows.ids().map_while(|id| records.text(id).filter(|text| fits(text)));
    Some(texts.map(|text| text.into_owned()).collect::<Vocabulary>()).filter(|texts| texts.len() == rows.len())
}

/// A note on the columns that are lost, where the words are the rows' texts or else their ids.
pub fn note_on_columns(rows: &Vocabulary, writes_texts: bool, format: Format) -> Option<String> {
    let records = rows.records()?;
    let (kept, lost): (&str, Vec<&str>) = match records.text_column().filter(|_| writes_texts) {
        Some(texts) => {
            let ids = (!records.is_numbered()).then(|| records.id_name());
            (texts.name(), ids.into_iter().chain(records.other_columns().map(Column::name)).collect())
        }
        None => (records.id_name(), records.columns().iter().map(Column::name).collect()),
    };
    (!lost.is_empty()).then(|| {
        let lost = lost.join(", ");
        let lost = text::truncate(&lost, 200);
        format!(
            "{} has only the column {kept}, and leaves out {lost}; .firth, .parquet and .jsonl keep them",
            format.title()
        )
    })
}
