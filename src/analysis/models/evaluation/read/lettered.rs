//! TOEFL's layout: a numbered prompt, then a lettered choice a line, with the answers in a file beside it.

use std::path::Path;

use super::{MAX_BYTES, Table};
use crate::analysis::models::evaluation::layout::{self, ItemMarker};
use crate::analysis::models::evaluation::{SynonymQuestion, rows};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::input::sheet::Separator;
use crate::text;

const HINT: &str = "lettered questions need their answers beside them, a line each, ending in the right letter";

/// A prompt or a choice.
struct MarkedWord {
    marker: ItemMarker,
    word: String,
}

/// A line of the file of answers.
struct RightChoice {
    line: u64,
    marker: ItemMarker,
}

impl Table<'_> {
    pub(super) fn lettered(&self) -> Result<Vec<SynonymQuestion>> {
        let words = self.items("a number or a letter, and a word", |row| match row.filled()[..] {
            [label, word] => Some(MarkedWord { marker: layout::label(label)?, word: word.into() }),
            _ => None,
        })?;
        let groups: Vec<_> = words.chunk_by(|_, next| next.marker != ItemMarker::Question).collect();
        let key = Path::new(&self.source.to_string()).with_extension("ans");
        let key = Source::named(&key, self.job).map_err(|error| error.hint(HINT))?;
        let answers = right_choices(&key.published_text("list of answers", MAX_BYTES, self.job)?);
        if answers.len() != groups.len() {
            let counts = [text::plural(answers.len(), "answer"), text::plural(groups.len(), "question")];
            return Err(Error::new(counts.join(" for ")).at(&key).hint(HINT));
        }
        let mut questions = Vec::new();
        for (group, right) in groups.into_iter().zip(answers) {
            let prompt = group[0].word.clone();
            let (answers, decoys): (Vec<_>, Vec<_>) =
                group[1..].iter().partition(|choice| choice.marker == right.marker);
            let [answer] = answers[..] else {
                return Err(Error::new(format!("`{prompt}` has no such choice")).at_line(&key, right.line).hint(HINT));
            };
            let decoys = decoys.into_iter().map(|decoy| decoy.word.clone()).collect();
            questions.push(SynonymQuestion { prompt, answer: answer.word.clone(), decoys });
        }
        Ok(questions)
    }
}

/// The lines that end in a letter.
fn right_choices(text: &str) -> Vec<RightChoice> {
    let mut choices = Vec::new();
    for row in rows::split(text, Separator::Spaces) {
        if let Some(marker @ ItemMarker::Choice(_)) = row.filled().last().and_then(|cell| layout::label(cell)) {
            choices.push(RightChoice { line: row.line, marker });
        }
    }
    choices
}
