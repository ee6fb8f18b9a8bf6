//! Dealing a period's texts into two halves that differ only by chance.

use std::io::{BufWriter, Write};

use super::Period;
use super::blocks::{Passage, TextLayout, blocks};
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::input::{SPOOL, Source};
use crate::job::Job;
use crate::model::Design;

/// With this many texts, whole ones are dealt, since two samples of a time differ in their topics too.
const ENOUGH_TEXTS: usize = 8;
/// A line longer than this is dealt in pieces.
const PIECE: usize = 10_000;

/// The bytes that each half has been dealt.
#[derive(Default)]
struct Dealer([u64; 2]);

impl Dealer {
    fn lighter(&self) -> usize {
        usize::from(self.0[1] < self.0[0])
    }

    /// Counts some bytes as dealt to a half, and gives that half.
    fn deal(&mut self, half: usize, bytes: u64) -> usize {
        self.0[half] += bytes;
        half
    }
}

impl Period {
    /// The period's texts dealt into two halves of about equal length, and the design with which to read them.
    ///
    /// Whole files or rows are dealt if there are enough, and otherwise lines.
    pub fn halves(&self, design: &Design, job: &Job) -> Result<([Vec<Source>; 2], Design)> {
        let mut dealer = Dealer::default();
        let deals_whole_texts = self.amount.texts >= ENOUGH_TEXTS;
        if deals_whole_texts && self.rows.is_none() {
            let mut halves = [Vec::new(), Vec::new()];
            for source in &self.sources {
                halves[dealer.deal(dealer.lighter(), source.size()?)].push(source.clone());
            }
            return Ok((halves, design.clone()));
        }
        let files = [tempfile::tempfile().at(SPOOL)?, tempfile::tempfile().at(SPOOL)?];
        let mut writers = files.each_ref().map(BufWriter::new);
        let mut half = 0;
        let mut last_row = None;
        for block in blocks(&self.sources, &self.design(design), "halving the texts", job)? {
            let block = block?;
            for passage in block.passages() {
                let row = passage.row.filter(|_| deals_whole_texts).map(|row| (block.source, row.number));
                for piece in pieces(passage) {
                    if row.is_none() || row != last_row {
                        half = dealer.lighter();
                    }
                    last_row = row;
                    let writer = &mut writers[dealer.deal(half, piece.len() as u64)];
                    writer.write_all(piece).and_then(|()| writer.write_all(b"\n")).at(SPOOL)?;
                }
            }
        }
        writers.iter_mut().try_for_each(Write::flush).at(SPOOL)?;
        let name = format!("half of {}", self.name);
        let half = |file| Ok::<_, Error>(vec![Source::Held { name: name.clone(), bytes: Bytes::map(file).at(SPOOL)? }]);
        Ok(([half(&files[0])?, half(&files[1])?], design.for_text_already_read()))
    }
}

fn pieces(passage: Passage<'_>) -> impl Iterator<Item = &[u8]> {
    let mut length = 0;
    passage.text.split_inclusive(move |&byte| {
        length += 1;
        let ends = passage.layout == TextLayout::Prose && length > PIECE && byte == b' ';
        if ends {
            length = 0;
        }
        ends
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::{Counting, count};

    #[test]
    fn one_long_line_is_halved_with_no_word_lost() {
        let sources = vec![Source::held("text", "one two three ".repeat(9000))];
        let period = Period { name: "all".into(), is_group: false, sources, rows: None, amount: Default::default() };
        let (halves, _) = period.halves(&Design::default(), &Job::default()).unwrap();
        let tokens = halves.map(|half| {
            let model = count(&half, &Counting::default(), &Job::default()).unwrap();
            model.words.frequencies().unwrap().iter().sum::<u64>()
        });
        assert!(tokens[0] + tokens[1] == 27_000 && tokens[0].abs_diff(tokens[1]) < 3000, "{tokens:?}");
    }
}
