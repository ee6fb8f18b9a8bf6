//! Tables of analogies or of synonym questions whose header says which column is which.

use super::SynonymQuestion;
use super::layout::{self, ItemMarker};
use crate::input::sheet::TextRow;

/// The columns that a header names. Any others play no part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Header {
    /// `word1,word2,word3,target` or `a,b,c,d`, perhaps with a column of sections.
    Analogies { words: [usize; 4], section: Option<usize> },
    /// A prompt and its choices. With no column of answers, the first choice is the right one.
    Synonyms { prompt: usize, answer: Option<usize>, choices: Vec<usize> },
}

impl Header {
    /// Reads a row as a header, if it is one.
    pub fn of(row: &TextRow) -> Option<Self> {
        // A sentence may happen to hold the names too.
        const MOST_COLUMNS: usize = 9;
        let headings = Some(row.headings()).filter(|headings| !row.is_comment() && headings.len() <= MOST_COLUMNS)?;
        let find = |names: &[&str]| names.iter().find_map(|name| headings.iter().position(|heading| heading == name));
        let is_choice = |heading: &str| {
            let mark = ["choice", "option", "distractor", "decoy"].iter().find_map(|name| heading.strip_prefix(name));
            mark.map_or(matches!(layout::label(heading), Some(ItemMarker::Choice(_))), |mark| mark.len() <= 1)
        };
        let mut choices: Vec<usize> = (0..headings.len()).filter(|&column| is_choice(&headings[column])).collect();
        choices.sort_by_key(|&column| &headings[column]);
        if let Some(prompt) = find(&["word", "prompt", "question", "stem", "target"]).filter(|_| choices.len() > 1)
            && (headings[prompt] != "target" || find(&["d"]).is_some() || find(&["a"]).is_none())
        {
            return Some(Self::Synonyms { prompt, answer: find(&["answer", "correct", "synonym", "key"]), choices });
        }
        let a = find(&["word1", "worda", "a"])?;
        let b = find(&["word2", "wordb", "b"])?;
        let c = find(&["word3", "wordc", "c"])?;
        let d = find(&["word4", "wordd", "d", "target", "expected", "answer"])?;
        Some(Self::Analogies { words: [a, b, c, d], section: find(&["section", "category", "relation", "type"]) })
    }
}

/// A row's question. Its answer may be a word, or the letter of a choice.
pub fn synonym_question(
    row: &TextRow,
    prompt: usize,
    answer: Option<usize>,
    choices: &[usize],
) -> Option<SynonymQuestion> {
    let answer = row.cell(answer.unwrap_or(choices[0]))?;
    let answer = match layout::label(answer) {
        Some(ItemMarker::Choice(letter)) => row.cell(*choices.get(letter)?)?,
        _ => answer,
    };
    let decoys = choices.iter().filter_map(|&column| row.cell(column)).filter(|&choice| choice != answer);
    let decoys = Some(decoys.map(String::from).collect::<Vec<_>>()).filter(|decoys| !decoys.is_empty())?;
    Some(SynonymQuestion { prompt: row.cell(prompt)?.into(), answer: answer.into(), decoys })
}
