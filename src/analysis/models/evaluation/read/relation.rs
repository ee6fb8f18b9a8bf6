//! The layout of BATS (Gladkova, Drozd and Matsuoka 2016): a file for each relation, with a word and its
//! counterparts a line.

use std::sync::Arc;

use super::Table;
use crate::analysis::models::evaluation::{Analogy, Section};
use crate::error::{Error, Result};
use crate::input::sheet::{TITLE_LINES, TextRow};

/// The most lines. The questions grow as their square, and BATS has 50 in a file.
const MOST_LINES: usize = 300;
/// The most counterparts of one word.
const MOST_ANSWERS: usize = 1000;
/// What the two columns may be called, without any number.
const HEADINGS: [&str; 8] = ["word", "source", "target", "answer", "answers", "question", "worda", "wordb"];

/// A word with its counterparts, of which there is at least one.
struct Instance {
    word: String,
    counterparts: Arc<[String]>,
}

impl Instance {
    fn of(row: &TextRow) -> Option<Self> {
        let [word, counterparts] = row.filled()[..] else { return None };
        let counterparts = counterparts.split('/').map(str::trim).filter(|word| !word.is_empty());
        let counterparts: Arc<[String]> = counterparts.map(String::from).collect();
        (!counterparts.is_empty()).then(|| Self { word: word.into(), counterparts })
    }
}

impl Table<'_> {
    /// An analogy for each ordered pair of lines. The example gives its first counterpart.
    pub(super) fn relation(self) -> Result<Section> {
        let table = match self.relation_heading() {
            Some(row) => {
                self.note_heading(row);
                let line = row.line;
                self.below(line)
            }
            None => self,
        };
        let instances = table.items("a word and its counterparts", Instance::of)?;
        if instances.len() > MOST_LINES || instances.iter().any(|line| line.counterparts.len() > MOST_ANSWERS) {
            let message = format!("a relation has at most {MOST_LINES} lines, with {MOST_ANSWERS} answers in each");
            let hint = "every two lines make an analogy, so divide the file; word pairs need a rating";
            return Err(Error::new(message).at(table.source).hint(hint));
        }
        let mut questions = Vec::new();
        for (place, example) in instances.iter().enumerate() {
            for (_, asked) in instances.iter().enumerate().filter(|&(other, _)| other != place) {
                questions.push(Analogy {
                    a: example.word.clone(),
                    b: example.counterparts[0].clone(),
                    c: asked.word.clone(),
                    answers: asked.counterparts.clone(),
                });
            }
        }
        table.job.note("lines of two words were read as in BATS: every two lines make an analogy");
        Ok(Section { name: String::new(), questions })
    }

    /// The first row of two cells, if it names them or is capitalised above lower case.
    fn relation_heading(&self) -> Option<&TextRow> {
        let has_capital = |row: &TextRow| row.cells.iter().any(|cell| cell.contains(char::is_uppercase));
        let is_name = |heading: &String| HEADINGS.contains(&heading.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_heading = |&(place, row): &(usize, &TextRow)| {
            let is_capitalised = row.filled().iter().all(|cell| cell.starts_with(char::is_uppercase));
            let is_named = row.headings().iter().filter(|heading| is_name(heading)).count() == 2;
            row.filled().len() == 2 && (is_named || (is_capitalised && !self.rows[place + 1..].iter().any(has_capital)))
        };
        let first = self.rows.iter().enumerate().take(TITLE_LINES + 1).find(|(_, row)| Instance::of(row).is_some());
        first.filter(is_heading).map(|(_, row)| row)
    }
}
