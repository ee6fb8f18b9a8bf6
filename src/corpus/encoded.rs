//! A corpus read once: its vocabulary, and its tokens as numbers for counting and training to go over.

use std::cmp::Reverse;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use tempfile::SpooledTempFile;

use super::blocks::{Block, blocks};
use super::{Phrasing, Sentence, Summary, Tokeniser, files};
use crate::error::{At, Error, Result};
use crate::input::{SPOOL, Source};
use crate::job::Job;
use crate::model::{Cleanings, CorpusLink, Design, Facts, Model, Provenance, Vocabulary, VocabularyBuilder, WordId};
use crate::text;

/// How many bytes of tokens stay in memory before they all go to a nameless temporary file.
const HELD: usize = 64 << 20;
/// The most words in a vocabulary whose size was left to firth.
const USUAL_MOST_WORDS: usize = 200_000;

/// What to count, and which words to keep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counting {
    /// What tokens and contexts are.
    pub design: Design,
    /// The fewest occurrences that earn a word its row. `None` rises with the corpus from 1 to 5.
    pub min_count: Option<u64>,
    /// The most words to keep. `None` is 200,000, or no limit if `min_count` is given.
    pub max_words: Option<usize>,
    /// Where the design's phrases come from.
    pub phrasing: Phrasing,
}

/// What stands between two [`Slot::END`]s.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    Passages,
    /// Words with no punctuation between them, which could be a phrase.
    AdjoiningWords,
}

/// A place in a corpus: a word of the vocabulary, a rarer token, or the end of a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Slot(u32);

impl Slot {
    /// The end of a line or sentence.
    pub const END: Self = Self(u32::MAX);
    const RARE: Self = Self(u32::MAX - 1);

    /// The word that stands here, if it is in the vocabulary.
    pub fn word(self) -> Option<WordId> {
        (self.0 < Self::RARE.0).then_some(WordId(self.0))
    }
}

/// A tokenised corpus. Past 16 million tokens they wait on disk, at 4 bytes each, so memory follows the vocabulary.
pub struct Corpus {
    link: CorpusLink,
    words: Arc<Vocabulary>,
    /// Tokens, numbered in the order in which their spellings first appeared.
    spool: Mutex<SpooledTempFile>,
    /// The slot for each of those numbers.
    renumbering: Vec<Slot>,
    slots: u64,
    /// The first slot of each source that has any.
    source_starts: Vec<u64>,
    tokens: u64,
    min_count: u64,
    /// The size of the vocabulary, if a limit cut it short.
    max_words: Option<usize>,
    checksum: u32,
    summary: Summary,
    phrasing: Phrasing,
}

/// Tokens numbered by their first appearance, with how often each appeared.
#[derive(Default)]
struct Census {
    words: VocabularyBuilder,
    frequencies: Vec<u64>,
}

impl Census {
    fn add(&mut self, word: &[u8], times: u64) -> Slot {
        let (id, new) = self.words.insert(word);
        if new {
            self.frequencies.push(0);
        }
        self.frequencies[id.row()] += times;
        Slot(id.0)
    }
}

/// A block as tokens.
#[derive(Default)]
struct EncodedBlock {
    census: Census,
    /// Numbered by the block's own census.
    slots: Vec<Slot>,
    cleaned: Cleanings,
    /// The line at which encoding stopped, because it is not UTF-8.
    line_not_utf8: Option<u64>,
}

impl EncodedBlock {
    fn of(block: &Block, sources: &[Source], tokeniser: &Tokeniser, runs: Runs) -> Result<Self> {
        let mut encoded = Self { cleaned: block.cleaned(), ..Self::default() };
        let mut sentence = Sentence::default();
        let source = &sources[block.source];
        for passage in block.passages() {
            if let Some(line) = tokeniser.line_not_utf8(passage) {
                return Ok(Self { line_not_utf8: Some(line), ..encoded });
            }
            tokeniser.read(passage, source, &mut sentence)?;
            encoded.cleaned = encoded.cleaned.with(sentence.cleaned);
            for (position, word) in sentence.words().enumerate() {
                if runs == Runs::AdjoiningWords && position > 0 && !sentence.adjoins_previous(position) {
                    encoded.slots.push(Slot::END);
                }
                encoded.slots.push(encoded.census.add(word, 1));
            }
            if !passage.continues && encoded.slots.last() != Some(&Slot::END) {
                encoded.slots.push(Slot::END);
            }
        }
        Ok(encoded)
    }
}

fn renumber(slots: &mut [Slot], renumbering: &[Slot]) {
    for slot in slots {
        *slot = renumbering.get(slot.0 as usize).copied().unwrap_or(Slot::END);
    }
}

impl Corpus {
    /// Reads and tokenises the sources, on all cores. Words are ordered by falling frequency, then first appearance.
    pub fn read(sources: &[Source], counting: &Counting, job: &Job) -> Result<Self> {
        counting.design.check()?;
        let corpus = Self::read_runs(sources, &counting.with_phrases_of(sources, job)?, Runs::Passages, job)?;
        if counting.phrasing == Phrasing::Listed {
            corpus.note_absent_phrases(job);
        }
        Ok(corpus)
    }

    pub(super) fn read_runs(sources: &[Source], counting: &Counting, runs: Runs, job: &Job) -> Result<Self> {
        let tokeniser = Tokeniser::new(&counting.design);
        let mut blocks = blocks(sources, &counting.design, "reading the corpus", job)?;
        let mut census = Census::default();
        let mut spool = SpooledTempFile::new(HELD);
        let mut checksum = flate2::Crc::new();
        let mut summary = Summary::default();
        let mut source_starts = Vec::new();
        let mut last_source = None;
        let mut written = 0;
        loop {
            let batch = blocks.by_ref().take(4 * rayon::current_num_threads()).collect::<Result<Vec<_>>>()?;
            if batch.is_empty() {
                break;
            }
            let parts: Vec<_> =
                batch.par_iter().map(|block| EncodedBlock::of(block, sources, &tokeniser, runs)).collect();
            for (block, part) in batch.iter().zip(parts) {
                let EncodedBlock { census: part, mut slots, cleaned, line_not_utf8 } = part?;
                if let Some(line) = line_not_utf8 {
                    return Err(files::not_utf8(sources, job)?.at_line(&sources[block.source], line));
                }
                summary.add(block, cleaned, &sources[block.source]);
                let words = (0..).map(|id| part.words.bytes(WordId(id))).zip(&part.frequencies);
                renumber(&mut slots, &words.map(|(word, &times)| census.add(word, times)).collect::<Vec<_>>());
                spool.write_all(bytemuck::cast_slice(&slots)).map_err(|error| {
                    Error::from(error).at(SPOOL).hint("set TMPDIR to a folder with room for 4 bytes a token")
                })?;
                block.add_to(&mut checksum);
                if last_source.replace(block.source) != Some(block.source) {
                    source_starts.push(written);
                }
                written += slots.len() as u64;
            }
        }
        if runs == Runs::Passages {
            summary.tell(job);
        }
        let tokens = census.frequencies.iter().sum();
        let min_count = counting.min_count.unwrap_or_else(|| usual_min_count(tokens));
        let kept = choose_words(&census.frequencies, min_count, counting).at(describe(sources))?;
        let frequent = census.frequencies.iter().filter(|&&frequency| frequency >= min_count).count();
        if kept.len() < frequent {
            let all = text::plural(frequent, "word");
            let option = if counting.max_words.is_some() { "as asked" } else { "--max-words keeps more" };
            job.note(format!("kept the {} most frequent of {all} ({option})", text::thousands(kept.len())));
        }
        let mut renumbering = vec![Slot::RARE; census.frequencies.len()];
        for (old, new) in kept.iter().zip(0..) {
            renumbering[old.row()] = Slot(new);
        }
        let words: Vocabulary = kept.iter().map(|&id| census.words.bytes(id)).collect();
        let frequencies: Vec<_> = kept.iter().map(|id| census.frequencies[id.row()]).collect();
        Ok(Self {
            link: CorpusLink::new(sources.into(), counting.design.clone(), checksum.sum()),
            words: Arc::new(words.with_frequencies(frequencies)),
            slots: written,
            source_starts,
            spool: Mutex::new(spool),
            renumbering,
            tokens,
            min_count,
            max_words: (kept.len() < frequent).then_some(kept.len()),
            checksum: checksum.sum(),
            summary,
            phrasing: counting.phrasing,
        })
    }

    /// The sources and the design.
    pub fn link(&self) -> &CorpusLink {
        &self.link
    }

    /// The vocabulary, with frequencies.
    pub fn words(&self) -> &Arc<Vocabulary> {
        &self.words
    }

    /// How often each word of the vocabulary occurs.
    pub fn frequencies(&self) -> &[u64] {
        self.words.frequencies().map_or(&[], |frequencies| frequencies)
    }

    /// The number of tokens, rare ones included.
    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// The number of slots: the tokens and the ends of passages.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    pub(super) fn min_count(&self) -> u64 {
        self.min_count
    }

    /// Fills `slots` with a stretch of the corpus, as far as the corpus goes.
    pub fn fetch(&self, range: Range<u64>, slots: &mut Vec<Slot>) -> Result<()> {
        slots.resize(range.end.min(self.slots).saturating_sub(range.start) as usize, Slot::END);
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(range.start * size_of::<Slot>() as u64)).at(SPOOL)?;
        spool.read_exact(bytemuck::cast_slice_mut(slots)).at(SPOOL)?;
        drop(spool);
        renumber(slots, &self.renumbering);
        Ok(())
    }

    pub(super) fn source_starts(&self) -> &[u64] {
        &self.source_starts
    }

    /// A corpus of some stretches of this one, end to end. It keeps this one's vocabulary and frequencies.
    pub(super) fn of_stretches(&self, stretches: &[Range<u64>], job: &Job) -> Result<Self> {
        let size = size_of::<Slot>() as u64;
        let mut copy = SpooledTempFile::new(HELD);
        let mut writer = BufWriter::new(&mut copy);
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        for stretch in stretches {
            job.check()?;
            spool.seek(SeekFrom::Start(stretch.start * size)).at(SPOOL)?;
            std::io::copy(&mut (&mut *spool).take((stretch.end - stretch.start) * size), &mut writer).at(SPOOL)?;
        }
        writer.flush().at(SPOOL)?;
        drop(writer);
        Ok(Self {
            link: self.link.clone(),
            words: self.words.clone(),
            spool: Mutex::new(copy),
            renumbering: self.renumbering.clone(),
            slots: stretches.iter().map(|stretch| stretch.end - stretch.start).sum(),
            source_starts: vec![0],
            summary: self.summary.clone(),
            ..*self
        })
    }

    /// A model with this corpus's words, link and provenance, to which a method adds its parts.
    pub fn model(&self, method: &str) -> Model {
        let mut provenance = Provenance::made_by(method)
            .with("corpus", describe(&self.link.sources))
            .with("corpus_crc32", format_args!("{:08x}", self.checksum))
            .with("tokens", self.tokens)
            .with("min_count", self.min_count);
        if let Some(most) = self.max_words {
            provenance = provenance.with("max_words", most);
        }
        for (name, value) in self.link.design.to_provenance() {
            provenance = provenance.with(&name, value);
        }
        if let Phrasing::Found(search) = self.phrasing {
            provenance =
                provenance.with("phrase_threshold", search.threshold).with("phrase_min_count", search.min_count);
        }
        let provenance = self.summary.record(provenance);
        let facts = Facts { tokens: Some(self.tokens), min_count: Some(self.min_count), ..Facts::default() };
        Model { corpus: Some(self.link.clone()), facts, ..Model::new(self.words.clone(), provenance) }
    }
}

fn usual_min_count(tokens: u64) -> u64 {
    match tokens {
        0..50_000 => 1,
        50_000..500_000 => 2,
        500_000..1_000_000 => 3,
        _ => 5,
    }
}

fn choose_words(frequencies: &[u64], min_count: u64, counting: &Counting) -> Result<Vec<WordId>> {
    let Some(most) = frequencies.iter().max() else {
        return Err(Error::new("there are no words here")
            .hint("a corpus is prose, markup, CoNLL-U, or a table with text in its rows"));
    };
    let frequency = |id: &WordId| frequencies[id.row()];
    let mut kept: Vec<_> =
        (0..frequencies.len()).map(WordId::from_row).filter(|id| frequency(id) >= min_count).collect();
    if kept.is_empty() {
        let error = Error::new(format!("no word occurs {min_count} times: the commonest has {most}"));
        return Err(error.hint("lower --min-count"));
    }
    kept.sort_by_key(|id| Reverse(frequency(id)));
    match counting.max_words {
        Some(0) => return Err(Error::new("--max-words 0 leaves no words").hint("raise it")),
        Some(most) => kept.truncate(most),
        None if counting.min_count.is_none() => kept.truncate(USUAL_MOST_WORDS),
        None => {}
    }
    Ok(kept)
}

/// The sources in a few words, with no folder: a model that is passed on does not tell where its maker keeps things.
fn describe(sources: &[Source]) -> String {
    match sources {
        [first, _, _, .., last] => {
            let first = first.file_name();
            let last = last.file_name();
            format!("{}, {first} to {last}", text::plural(sources.len(), "file"))
        }
        few => few.iter().map(Source::file_name).collect::<Vec<_>>().join(", "),
    }
}
