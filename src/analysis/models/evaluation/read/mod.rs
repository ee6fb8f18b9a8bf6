//! Reading a benchmark file, as published or as a spreadsheet saves it.

mod lettered;
mod relation;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::header::{self, Header};
use super::layout::{self, BenchmarkLayout, PairColumns};
use super::rows;
use super::{Analogy, Benchmark, Items, RatedPair, Section, SynonymQuestion, WordInText};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::input::sheet::{Separator, TITLE_LINES, TextRow, number};
use crate::job::Job;
use crate::text;

/// The most text that a benchmark may have. The largest published ones have a few megabytes.
const MAX_BYTES: u64 = 32_000_000;

const LAYOUTS: &str = "a line holds two words and a rating; or four words, a is to b as c is to d;\n\
                       or a word and its counterpart; or a word and its choices between bars, the right one first";

impl Benchmark {
    /// Reads a benchmark of any kind, which is known by its content.
    pub fn read(source: &Source, job: &Job) -> Result<Self> {
        let text = source.published_text("benchmark", MAX_BYTES, job)?;
        let unknown = || Error::new("this is not a benchmark in a known layout").at(source).hint(LAYOUTS);
        let (layout, separator) = BenchmarkLayout::detect(&text).ok_or_else(unknown)?;
        let rows = rows::split(&text, separator).collect();
        let table = Table { source, rows, titles: TITLE_LINES, job };
        let items = match layout {
            BenchmarkLayout::Headed { header, line } => table.below(line).headed(&header)?,
            BenchmarkLayout::Passages => {
                Items::Pairs(table.items("two words with their passages and a rating", in_passages)?)
            }
            BenchmarkLayout::Pairs => Items::Pairs(table.pairs()?.ok_or_else(unknown)?),
            BenchmarkLayout::Analogies => Items::Analogies(table.analogies(None)?),
            BenchmarkLayout::Relation => Items::Analogies(vec![table.relation()?]),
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
                        self.note_heading(row);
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

    fn note_heading(&self, row: &TextRow) {
        let found = text::truncate(&row.filled().join(" "), 50).into_owned();
        self.job.note(format!("{}:{}: took `{found}` for a heading", self.source, row.line));
    }

    fn pairs(mut self) -> Result<Option<Vec<RatedPair>>> {
        // Some sets line up their columns with extra tabs. With more columns than three, a gap is a missing value.
        if 2 * self.rows.iter().filter(|row| row.filled().len() == 3).count() > self.rows.len() {
            for row in &mut self.rows {
                row.cells.retain(|cell| !cell.is_empty());
            }
        }
        let Some(PairColumns { first, second, rating }) = layout::pair_columns(&self.rows) else { return Ok(None) };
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
            for word in pairs.iter_mut().flat_map(|pair| &mut pair.words) {
                word.truncate(word.len() - 2);
            }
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
                let lines = self.items("four words", |row| {
                    if let Some(name) = rows::section(row) {
                        return Some(AnalogyLine::Opens(name));
                    }
                    let [a, b, c, d] = words.map(|column| row.cell(column));
                    let section = section.and_then(|column| row.cell(column)).map(String::from);
                    Some(AnalogyLine::Asks { analogy: Analogy::of([a?, b?, c?, d?]), section })
                })?;
                Items::Analogies(into_sections(lines))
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
        let lines = table.items("four words", |row| {
            if let Some(name) = rows::section(row) {
                return Some(AnalogyLine::Opens(name));
            }
            let mut cells = if row.filled().len() == 4 { row.filled() } else { row.unnumbered() };
            let section = match section_column {
                Some(column) if cells.len() == 5 => Some(cells.remove(column).into()),
                Some(_) => return None,
                None => None,
            };
            Some(AnalogyLine::Asks { analogy: Analogy::of(cells.try_into().ok()?), section })
        })?;
        Ok(into_sections(lines))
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
}

/// A line of a file of analogies.
enum AnalogyLine {
    /// It opens the section of this name.
    Opens(String),
    /// It asks a question, in a section of its own naming or else in the one that is open.
    Asks { analogy: Analogy, section: Option<String> },
}

/// Groups questions by the name of their section.
fn into_sections(lines: Vec<AnalogyLine>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut places = hashbrown::HashMap::new();
    let mut open = String::new();
    for line in lines {
        match line {
            AnalogyLine::Opens(name) => open = name,
            AnalogyLine::Asks { analogy, section } => {
                let place = *places.entry(section.unwrap_or_else(|| open.clone())).or_insert_with_key(|name| {
                    sections.push(Section { name: name.clone(), questions: Vec::new() });
                    sections.len() - 1
                });
                sections[place].questions.push(analogy);
            }
        }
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
