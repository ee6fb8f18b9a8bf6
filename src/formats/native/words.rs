//! A vocabulary in a native file: with its index if it is large, packed if that is quick to rebuild.

use std::io::Read;
use std::ops::Range;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use super::container::{Container, Sections, damaged};
use crate::error::Result;
use crate::formats::vocab::scheme::word_end_scheme;
use crate::math::varint;
use crate::model::{Scheme, Vocabulary, VocabularyBuilder};

/// The most words that are packed.
const PACKED_WORDS: usize = 50_000;

/// Packed words of this size are deflated too, which takes a millisecond or two to undo.
const DEFLATED_BYTES: Range<usize> = 1 << 16..1 << 20;

const SCHEMES: [(Scheme, &str); 6] = [
    (Scheme::Plain, "plain"),
    (Scheme::WordPiece, "wordpiece"),
    (Scheme::ByteLevel, "bytelevel"),
    (Scheme::Metaspace, "metaspace"),
    (Scheme::EndOfWord, "endofword"),
    (Scheme::ByteLevelEndOfWord, "bytelevel-endofword"),
];

pub(super) fn add(sections: &mut Sections, name: &str, words: &Vocabulary) -> Result<()> {
    let scheme = SCHEMES.iter().find(|(scheme, _)| *scheme == words.scheme()).map_or("plain", |(_, name)| name);
    sections.record(name, &(words.len() as u64, scheme, words.frequencies().is_some()))?;
    if words.len() <= PACKED_WORDS {
        let mut bytes = Vec::new();
        for id in words.ids() {
            varint::put(&mut bytes, words.bytes(id).len() as u64);
            bytes.extend_from_slice(words.bytes(id));
            if let Some(frequency) = words.frequency(id) {
                varint::put(&mut bytes, frequency);
            }
        }
        if DEFLATED_BYTES.contains(&bytes.len()) {
            let mut deflated = Vec::new();
            DeflateEncoder::new(&bytes[..], Compression::best()).read_to_end(&mut deflated)?;
            sections.raw(format!("{name}.deflated"), deflated);
        } else {
            sections.raw(format!("{name}.packed"), bytes);
        }
        return Ok(());
    }
    let (arena, ends, index) = words.parts();
    sections.array(format!("{name}.bytes"), arena);
    sections.array(format!("{name}.ends"), ends);
    sections.array(format!("{name}.index"), index);
    if let Some(frequencies) = words.frequencies() {
        sections.array(format!("{name}.frequencies"), frequencies);
    }
    Ok(())
}

pub(super) fn read(file: &Container, name: &str) -> Result<Vocabulary> {
    let (count, scheme, has_frequencies): (u64, String, bool) = file.record(name)?;
    let part = |part: &str| format!("{name}.{part}");
    let words = if file.has(&part("packed")) {
        unpack(&file.bytes(&part("packed"))?, has_frequencies)
    } else if file.has(&part("deflated")) {
        let deflated = file.bytes(&part("deflated"))?;
        let mut bytes = Vec::new();
        let read = DeflateDecoder::new(&deflated[..]).take(DEFLATED_BYTES.end as u64).read_to_end(&mut bytes);
        read.ok().and_then(|_| unpack(&bytes, has_frequencies))
    } else {
        let words = Vocabulary::from_parts(
            file.array(&part("bytes"))?,
            file.array(&part("ends"))?,
            file.array(&part("index"))?,
        );
        match has_frequencies.then(|| file.array::<u64>(&part("frequencies"))).transpose()? {
            Some(counts) => {
                words.filter(|words| words.len() == counts.len()).map(|words| words.with_frequencies(counts))
            }
            None => words,
        }
    };
    let words = words.filter(|words| words.len() as u64 == count && count > 0).ok_or_else(|| damaged(name))?;
    let scheme = SCHEMES.iter().find(|(_, name)| *name == scheme).map_or(Scheme::Plain, |&(scheme, _)| scheme);
    // A stored file may call CLIP's vocabulary plain or byte-level.
    let scheme = word_end_scheme(&words).unwrap_or(scheme);
    Ok(words.with_scheme(scheme))
}

fn unpack(mut bytes: &[u8], has_frequencies: bool) -> Option<Vocabulary> {
    let mut words = VocabularyBuilder::default();
    let mut frequencies = Vec::new();
    while !bytes.is_empty() {
        let length = usize::try_from(varint::take(&mut bytes)?).ok()?;
        let (_, is_new) = words.insert(bytes.split_off(..length)?);
        if !is_new {
            return None;
        }
        if has_frequencies {
            frequencies.push(varint::take(&mut bytes)?);
        }
    }
    Some(if has_frequencies { words.finish().with_frequencies(frequencies) } else { words.finish() })
}
