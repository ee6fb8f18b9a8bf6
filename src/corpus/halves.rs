//! Dealing a corpus into two halves that differ only by chance.

use std::io::{BufWriter, Seek, Write};

use super::blocks::{Layout, blocks};
use super::files;
use crate::buffer::Bytes;
use crate::error::{At, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::Design;

/// A line is dealt in parts of about this many bytes, since a whole file may be one line.
const PART: usize = 2000;
const SPOOL: &str = "the temporary folder";

/// The alternate lines or sentences of each source, held in nameless temporary files. They are UTF-8 with a byte-order
/// mark, so `design` reads them as it reads the whole, whatever encoding it names.
pub fn halves(sources: &[Source], design: &Design, job: &Job) -> Result<[Vec<Source>; 2]> {
    let spool = || tempfile::tempfile().map(BufWriter::new).at(SPOOL);
    let (mut spools, mut starts, mut turn) = ([spool()?, spool()?], [Vec::new(), Vec::new()], 0);
    for block in blocks(sources, design, "halving the corpus", job)? {
        let block = block?;
        if block.source == starts[0].len() {
            for (spool, starts) in spools.iter_mut().zip(&mut starts) {
                starts.push(spool.stream_position().at(SPOOL)? as usize);
                spool.write_all("\u{feff}".as_bytes()).at(SPOOL)?;
            }
        }
        for passage in block.passages() {
            let mut rest = passage.text.trim_ascii();
            while !rest.is_empty() {
                let late = rest.get(PART..).filter(|_| passage.layout == Layout::Prose);
                let space = late.and_then(|late| late.iter().position(u8::is_ascii_whitespace));
                let part;
                (part, rest) = rest.split_at(space.map_or(rest.len(), |at| PART + at));
                spools[turn].write_all(&[part, b"\n\n"].concat()).at(SPOOL)?;
                turn = 1 - turn;
            }
        }
    }
    let names = files::distinct_names(sources);
    let mut half = |which: usize| -> Result<Vec<Source>> {
        spools[which].flush().at(SPOOL)?;
        let whole = Bytes::map(spools[which].get_ref()).at(SPOOL)?;
        starts[which].push(whole.len());
        let parts = starts[which].windows(2).filter_map(|ends| whole.slice(ends[0]..ends[1]));
        Ok(names.iter().zip(parts).map(|(name, bytes)| Source::Held { name: name.clone(), bytes }).collect())
    };
    Ok([half(0)?, half(1)?])
}
