//! A checkpoint's tokenizer, run by the `tokenizers` crate: text to the ids of its pieces.

mod files;
mod settings;

use std::path::Path;
use std::sync::OnceLock;

use tokenizers::NormalizerWrapper;
use tokenizers::normalizers::{Lowercase, Sequence};

use self::files::failed;
use self::settings::Settings;
use super::piece::{Frame, Piece};
use crate::error::{At, Result};
use crate::formats::scheme_of;
use crate::model::{Label, Term, Vocabulary};

/// A tokenizer. It never pads or truncates, whatever its file says.
pub struct Tokenizer {
    steps: tokenizers::Tokenizer,
    /// A static model has no use for it, and may lack its tokens.
    frame: Result<Frame>,
    unknown: Option<u32>,
    /// Its tokens, gathered when one is first shown.
    vocabulary: OnceLock<Vocabulary>,
}

impl Tokenizer {
    /// The tokenizer in a folder, as transformers would load it. One that only Python can run is refused.
    pub fn read(folder: &Path) -> Result<Self> {
        let settings = Settings::read(folder)?;
        settings.check_class(folder.join(files::TOKENIZER).is_file()).at(folder.display())?;
        let mut tokenizer = Self::of_files(folder, &settings)?;
        settings.overrule(&mut tokenizer.steps).map_err(failed)?;
        Ok(tokenizer)
    }

    /// The tokenizer as its own file has it, whatever class of Python it is meant for.
    pub fn as_saved(folder: &Path) -> Result<Self> {
        Self::of_files(folder, &Settings::read(folder)?)
    }

    fn of_files(folder: &Path, settings: &Settings) -> Result<Self> {
        let (mut steps, unknown) = files::read(folder, settings)?;
        steps.with_padding(None).with_truncation(None).map_err(failed)?;
        let frame = files::frame(&steps, settings).at(folder.display());
        Ok(Self { steps, frame, unknown, vocabulary: OnceLock::new() })
    }

    /// This tokenizer, with every text put in lower case first.
    pub fn lower_casing(&self) -> Result<Self> {
        let mut steps = self.steps.clone();
        let normalizers = [NormalizerWrapper::from(Lowercase)].into_iter().chain(steps.get_normalizer().cloned());
        steps.with_normalizer(Some(Sequence::new(normalizers.collect()))).map_err(failed)?;
        Ok(Self { steps, frame: self.frame.clone(), unknown: self.unknown, vocabulary: OnceLock::new() })
    }

    /// The tokens that are put around every text.
    pub fn frame(&self) -> Result<Frame> {
        self.frame.clone()
    }

    /// The token that stands for what the vocabulary cannot spell, if there is one.
    pub fn unknown(&self) -> Option<u32> {
        self.unknown
    }

    /// The ids of a text's pieces, without the frame.
    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.steps.encode_fast(text, false).map_err(failed)?.get_ids().into())
    }

    /// The same, each with the bytes of the text that it stands for.
    pub fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        let encoding = self.steps.encode(text, false).map_err(failed)?;
        let pieces = encoding.get_ids().iter().zip(encoding.get_offsets());
        Ok(pieces.map(|(&id, &(start, end))| Piece { id, bytes: start..end }).collect())
    }

    /// A token as it is stored, shown and typed.
    pub fn label(&self, id: u32) -> Label {
        let vocabulary = self.vocabulary.get_or_init(|| {
            let count = self.steps.get_vocab_size(false) + self.steps.get_added_vocabulary().len();
            let words: Vocabulary = (0..count as u32).filter_map(|id| self.steps.id_to_token(id)).collect();
            let scheme = scheme_of(&words);
            words.with_scheme(scheme)
        });
        let token = self.steps.id_to_token(id).unwrap_or_else(|| format!("<id:{id}>"));
        vocabulary.get(token.as_bytes()).map_or_else(|| Label::from(&Term::quoted(&*token)), |id| vocabulary.label(id))
    }
}
