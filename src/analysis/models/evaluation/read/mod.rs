//! Reading a benchmark file, as published or as a spreadsheet saves it.

use std::path::Path;

use super::header::{self, Header};
use super::layout::{self, BenchmarkLayout, ItemMarker};
use super::rows;
use super::{Benchmark, Items, RatedPair, Section, SynonymQuestion, WordInText};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::input::sheet::{Separator, TITLE_LINES, TextRow, number};
use crate::job::Job;
use crate::text;

/// The most text that a benchmark may have. The largest published ones have a few megabytes.
const MAX_BYTES: u64 = 32_000_000;

const LAYOUTS: &str = "a line holds two words and a rating; or four words, a is to b as c is to d;\n\
                       or a word and its choices between bars, the right one first";

impl Benchmark {
    /// Reads a benchmark of any kind, which is known by its content.
    pub fn read(source: &Source, job: &Job) -> Result<Self> {
        let text = source.whole_text("benchmark", MAX_BYTES, job)?;
        let unknown = || Error::new("this is not a benchmark in a known layout").at(source).hint(LAYOUTS);
        let (layout, separator) = BenchmarkLayout::detect(&text).ok_or_else(unknown)?;
        let rows = rows::split(&text, separator).collect();
        let table = Table { source, rows, titles: TITLE_LINES, job };
        let items = match layout {
            BenchmarkLayout::Headed(header, line) => table.below(line).headed(&header)?,
            BenchmarkLayout::Passages => {
                Items::Pairs(table.items("two words with their passages and a rating", in_passages)?)
            }
            BenchmarkLayout::Pairs => Items::Pairs(table.pairs()?.ok_or_else(unknown)?),
            BenchmarkLayout::Analogies => Items::Analogies(table.analogies(None)?),
            BenchmarkLayout::Synonyms => {
                match layout::section_column(&table.rows).filter(|_| separator != Separator::Bar) {
                    Some(column) => Items::Analogies(table.analogies(Some(column))?),
                    None => Items::Synonyms(table.synonyms()?),
                }
            }
            BenchmarkLayout::Lettered => Items::Synonyms(table.lettered()?),
        };
        let name = source.to_string();
        let name = Path::new(name.trim_end_matches(".gz")).file_stem().unwrap_or_default().to_string_lossy().into();
        Some(Self { name, items }).filter(|benchmark| !benchmark.words().is_empty()).ok_or_else(unknown)
    }
}

struct Table<'a> {
    source: &'a Source,
    rows: Vec<TextRow>,
    /// How many rows above the first item may be titles.
    titles: usize,
    job: &'a Job,
}

impl Table<'_> {
    /// The item of each row. Titles may stand above the first; any later row that is no item is an error.
    fn items<T>(&self, expected: &str, mut item: impl FnMut(&TextRow) -> Option<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut titles = self.titles;
        for (place, row) in self.rows.iter().filter(|row| !row.is_comment()).enumerate() {
            match item(row) {
                Some(item) => items.push(item),
                None if items.is_empty() && place < titles => {
                    let cells = row.filled();
                    if row.headings().iter().filter(|heading| heading.starts_with("word")).count() > 1 {
                        titles = 0;
                    } else if cells.len() > 2 {
                        // It may be an item with a mistake in it.
                        let found = text::truncate(&cells.join(" "), 50).into_owned();
                        self.job.note(format!("{}:{}: took `{found}` for a heading", self.source, row.line));
                    }
                }
                None => {
                    let found = row.filled().join(" ");
                    let error = Error::new(format!("expected {expected}, found `{}`", text::truncate(&found, 50)));
                    return Err(error.at_line(self.source, row.line).hint("mend the line, or put `# ` before it"));
                }
            }
        }
        Ok(items)
    }

    fn pairs(mut self) -> Result<Option<Vec<RatedPair>>> {
        // Some sets line up their columns with extra tabs. With more columns than three, a gap is a missing value.
        if 2 * self.rows.iter().filter(|row| row.filled().len() == 3).count() > self.rows.len() {
            self.rows.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
        }
        let Some([first, second, rating]) = layout::pair_columns(&self.rows) else { return Ok(None) };
        // Under a header of three, a fourth cell is a decimal comma that was taken for a separator.
        let header = self.rows.iter().take_while(|row| row.cell(rating).and_then(number).is_none()).last();
        let is_three_wide = header.is_some_and(|row| row.cells.len() == 3 && !row.is_comment() && rating == 2)
            && self.rows.iter().all(|row| row.filled().len() <= 4);
        let mut pairs = self.items("two words and a rating", |row| {
            let words = [row.cell(first)?.into(), row.cell(second)?.into()];
            let rating = number(row.cell(rating)?).filter(|_| !is_three_wide || row.filled().len() == 3)?;
            Some(RatedPair { words, rating, passages: None })
        })?;
        // MEN's lemma form tags every word with its part of speech.
        let is_tagged = |word: &String| ["-n", "-v", "-j"].iter().any(|tag| word.ends_with(tag));
        if pairs.iter().flat_map(|pair| &pair.words).all(is_tagged) {
            pairs.iter_mut().flat_map(|pair| &mut pair.words).for_each(|word| word.truncate(word.len() - 2));
        }
        Ok(Some(pairs))
    }

    /// The rows after a line, all of which must be items.
    fn below(mut self, line: u64) -> Self {
        self.rows.retain(|row| row.line > line);
        Self { titles: 0, ..self }
    }

    fn headed(&self, header: &Header) -> Result<Items> {
        Ok(match *header {
            Header::Analogies { words, section } => {
                let mut name = String::new();
                Items::Analogies(into_sections(self.items("four words", |row| {
                    if let Some(opened) = rows::section(row) {
                        name = opened;
                        return Some(None);
                    }
                    let [a, b, c, d] = words.map(|column| row.cell(column).map(String::from));
                    Some(Some((section.and_then(|column| row.cell(column)).unwrap_or(&name).into(), [a?, b?, c?, d?])))
                })?))
            }
            Header::Synonyms { prompt, answer, ref choices } => Items::Synonyms(
                self.items("a word and its choices", |row| header::synonym_question(row, prompt, answer, choices))?,
            ),
        })
    }

    fn analogies(self, section_column: Option<usize>) -> Result<Vec<Section>> {
        let first_section =
            self.rows.iter().take(TITLE_LINES).find(|row| rows::section(row).is_some()).map(|row| row.line);
        let table = if let Some(line) = first_section { self.below(line - 1) } else { self };
        let mut name = String::new();
        let questions = table.items("four words", |row| {
            if let Some(section) = rows::section(row) {
                name = section;
                return Some(None);
            }
            let mut cells = if row.filled().len() == 4 { row.filled() } else { row.unnumbered() };
            if let Some(column) = section_column {
                name = (cells.len() == 5).then(|| cells.remove(column))?.into();
            }
            Some(Some((name.clone(), <[&str; 4]>::try_from(cells).ok()?.map(String::from))))
        })?;
        Ok(into_sections(questions))
    }

    fn synonyms(&self) -> Result<Vec<SynonymQuestion>> {
        self.items("a word and its choices", |row| match row.unnumbered()[..] {
            [prompt, answer, ref decoys @ ..] if !decoys.is_empty() => {
                let decoys = decoys.iter().map(|&decoy| decoy.into()).collect();
                Some(SynonymQuestion { prompt: prompt.into(), answer: answer.into(), decoys })
            }
            _ => None,
        })
    }

    fn lettered(&self) -> Result<Vec<SynonymQuestion>> {
        let job = self.job;
        let lines = self.items("a number or a letter, and a word", |row| match row.filled()[..] {
            [label, word] => Some((layout::label(label)?, word.to_string())),
            _ => None,
        })?;
        let groups: Vec<_> = lines.chunk_by(|_, (label, _)| *label != ItemMarker::Question).collect();
        let key = Path::new(&self.source.to_string()).with_extension("ans");
        let hint = "lettered questions need their answers beside them, a line each, ending in the right letter";
        let key = Source::named(&key, job).map_err(|error| error.hint(hint))?;
        let letter = |row: TextRow| match layout::label(row.filled().last()?)? {
            ItemMarker::Choice(choice) => Some((row.line, choice)),
            ItemMarker::Question => None,
        };
        let answers: Vec<_> = rows::split(&key.whole_text("list of answers", MAX_BYTES, job)?, Separator::Spaces)
            .filter_map(letter)
            .collect();
        if answers.len() != groups.len() {
            let counts = [text::plural(answers.len(), "answer"), text::plural(groups.len(), "question")];
            return Err(Error::new(counts.join(" for ")).at(&key).hint(hint));
        }
        let question = |(group, (line, choice)): (&[(ItemMarker, String)], (u64, usize))| {
            let (right, wrong): (Vec<_>, Vec<_>) =
                group[1..].iter().partition(|line| line.0 == ItemMarker::Choice(choice));
            let [(_, answer)] = right[..] else {
                return Err(Error::new(format!("`{}` has no such choice", group[0].1)).at_line(&key, line).hint(hint));
            };
            let decoys = wrong.into_iter().map(|(_, word)| word.clone()).collect();
            Ok(SynonymQuestion { prompt: group[0].1.clone(), answer: answer.clone(), decoys })
        };
        groups.into_iter().zip(answers).map(question).collect()
    }
}

/// Groups questions by the name of their section. `None` stands for a line that only opens one.
fn into_sections(questions: Vec<Option<(String, [String; 4])>>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut places = hashbrown::HashMap::new();
    for (name, question) in questions.into_iter().flatten() {
        let place = *places.entry(name).or_insert_with_key(|name| {
            sections.push(Section { name: name.clone(), questions: Vec::new() });
            sections.len() - 1
        });
        sections[place].questions.push(question);
    }
    sections
}

fn in_passages(row: &TextRow) -> Option<RatedPair> {
    let [first, _, second, _, one, other, rating, ..] = row.unnumbered()[..] else { return None };
    let passage = |marked: &str| {
        let (before, rest) = marked.split_once("<b>")?;
        let (word, after) = rest.split_once("</b>")?;
        let word = word.trim();
        Some(WordInText { text: format!("{before}{word}{after}"), word: before.len()..before.len() + word.len() })
    };
    let passages = Some([passage(one)?, passage(other)?]);
    Some(RatedPair { words: [first.into(), second.into()], rating: number(rating)?, passages })
}

#[cfg(test)]
mod tests;
