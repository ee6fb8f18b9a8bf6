//! A checkpoint's tokenizer for those who only look at tokens, whether or not its network can be run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::tokenizer::Tokenizer;
use crate::error::Result;
use crate::model::{Splitter, Token};

/// The tokenizer in a folder, which is loaded when it is first used.
pub struct LazyTokenizer {
    folder: PathBuf,
    loaded: OnceLock<Result<Arc<Tokenizer>>>,
}

impl LazyTokenizer {
    /// The tokenizer in a folder, not looked at yet.
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.into(), loaded: OnceLock::new() }
    }

    pub(super) fn loaded(tokenizer: Arc<Tokenizer>) -> Self {
        Self { folder: PathBuf::new(), loaded: Ok(tokenizer).into() }
    }

    fn get(&self) -> Result<Arc<Tokenizer>> {
        self.loaded.get_or_init(|| Tokenizer::read(&self.folder).map(Arc::new)).clone()
    }
}

impl Splitter for LazyTokenizer {
    fn split(&self, text: &str) -> Result<Vec<Token>> {
        let tokenizer = self.get()?;
        Ok(labelled(tokenizer.ids(text)?, &tokenizer))
    }

    fn frame(&self) -> Result<[Vec<Token>; 2]> {
        let tokenizer = self.get()?;
        let frame = tokenizer.frame()?;
        Ok([frame.opening, frame.closing].map(|ids| labelled(ids, &tokenizer)))
    }
}

fn labelled(ids: Vec<u32>, tokenizer: &Tokenizer) -> Vec<Token> {
    ids.into_iter().map(|id| Token { id, label: tokenizer.label(id) }).collect()
}
