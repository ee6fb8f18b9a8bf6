//! Dealing a period's texts into two halves that differ only by chance.

use std::io::{BufWriter, Write};

use super::Period;
use super::blocks::{TextLayout, blocks};
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::input::{SPOOL, Source};
use crate::job::Job;
use crate::model::Design;

impl Period {
    /// The period's texts dealt into two halves of about equal length, and the design with which to read them.
    ///
    /// Whole files are dealt if there are enough, since two samples of a time differ in their topics too. Otherwise
    /// lines are, into nameless temporary files.
    pub fn halves(&self, design: &Design, job: &Job) -> Result<([Vec<Source>; 2], Design)> {
        const ENOUGH_FILES: usize = 8;
        /// A line longer than this is dealt in pieces.
        const PIECE: usize = 10_000;
        let mut sizes = [0, 0];
        let mut lighter = |size: u64| {
            let half = usize::from(sizes[1] < sizes[0]);
            sizes[half] += size;
            half
        };
        if self.sources.len() >= ENOUGH_FILES {
            let mut halves = [Vec::new(), Vec::new()];
            for source in &self.sources {
                halves[lighter(source.size()?)].push(source.clone());
            }
            return Ok((halves, design.clone()));
        }
        let files = [tempfile::tempfile().at(SPOOL)?, tempfile::tempfile().at(SPOOL)?];
        let mut writers = files.each_ref().map(BufWriter::new);
        for block in blocks(&self.sources, design, "halving the period", job)? {
            for passage in block?.passages() {
                let mut length = 0;
                let ends_piece = |byte: &u8| {
                    length += 1;
                    let ends = passage.layout == TextLayout::Prose && length > PIECE && *byte == b' ';
                    length *= usize::from(!ends);
                    ends
                };
                for piece in passage.text.split_inclusive(ends_piece) {
                    let writer = &mut writers[lighter(piece.len() as u64)];
                    writer.write_all(piece).and_then(|()| writer.write_all(b"\n")).at(SPOOL)?;
                }
            }
        }
        writers.iter_mut().try_for_each(Write::flush).at(SPOOL)?;
        let half = |file| {
            Ok::<_, Error>(vec![Source::Held {
                name: format!("half of {}", self.name),
                bytes: Bytes::map(file).at(SPOOL)?,
            }])
        };
        Ok(([half(&files[0])?, half(&files[1])?], design.for_text_already_read()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::{Counting, count};

    #[test]
    fn one_long_line_is_halved_with_no_word_lost() {
        let period = Period { name: "all".into(), sources: vec![Source::held("text", "one two three ".repeat(9000))] };
        let (halves, _) = period.halves(&Design::default(), &Job::default()).unwrap();
        let tokens = halves.map(|half| {
            let model = count(&half, &Counting::default(), &Job::default()).unwrap();
            model.words.frequencies().unwrap().iter().sum::<u64>()
        });
        assert!(tokens[0] + tokens[1] == 27_000 && tokens[0].abs_diff(tokens[1]) < 3000, "{tokens:?}");
    }
}
