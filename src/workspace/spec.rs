//! A model's address, as the user writes it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::input;
use crate::model::EncoderLocation;

const SAMPLE_PREFIX: &str = "sample:";
const MEMBER_MARK: char = '#';

/// Where a model comes from. Any word of a command line is one of these, and is written back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelSpec {
    /// A file or a folder, perhaps with `#` and a member.
    Path(PathBuf),
    /// `-`.
    Stdin,
    /// What follows `sample:`: a model that is built in.
    Sample(String),
    /// What follows `hf:`: a repository on the Hugging Face hub, or a file in one.
    Hub(String),
}

impl ModelSpec {
    /// The file or folder, if it is one, without any [member](Self::member).
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(word) => Some(split_path(word).map_or(word, |(path, _)| path)),
            _ => None,
        }
    }

    /// The name on the hub, if it is there, without any member.
    pub fn hub_name(&self) -> Option<&str> {
        match self {
            Self::Hub(word) => word.split(MEMBER_MARK).next(),
            _ => None,
        }
    }

    /// A file or folder, or one of its [members](Self::member).
    pub(crate) fn of_path(path: PathBuf, member: Option<&str>) -> Self {
        let mut word = path.into_os_string();
        word.push(member.map(|member| format!("{MEMBER_MARK}{member}")).unwrap_or_default());
        Self::Path(word.into())
    }

    /// What follows `#` in `ckpt/#lm_head.weight`: which tensor or table of this one model to read.
    pub fn member(&self) -> Option<&str> {
        match self {
            Self::Path(word) => split_path(word).map(|(_, member)| member),
            Self::Hub(word) => word.split_once(MEMBER_MARK).map(|(_, member)| member),
            Self::Stdin | Self::Sample(_) => None,
        }
    }

    /// The same word without any member of a file.
    pub fn place(&self) -> PathBuf {
        self.path().map_or_else(|| self.to_word(), PathBuf::from)
    }

    /// Whether it is built in.
    pub fn is_sample(&self) -> bool {
        matches!(self, Self::Sample(_))
    }

    /// Whether opening it may download.
    pub fn is_on_hub(&self) -> bool {
        matches!(self, Self::Hub(_))
    }

    /// The word that names it on a command line.
    pub fn to_word(&self) -> PathBuf {
        if let Self::Path(word) = self { word.clone() } else { self.to_string().into() }
    }
}

/// A word as a path that exists and the member after it. A path that has the mark in its own name stays whole.
fn split_path(word: &Path) -> Option<(&Path, &str)> {
    let text = word.to_str().filter(|text| text.contains(MEMBER_MARK) && !word.exists())?;
    let mut splits = text.rmatch_indices(MEMBER_MARK).map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    splits.find(|(path, _)| path.exists())
}

impl<P: AsRef<Path>> From<P> for ModelSpec {
    fn from(word: P) -> Self {
        let word = word.as_ref();
        let after = |prefix| word.to_str()?.strip_prefix(prefix);
        if input::is_stdin(word) {
            Self::Stdin
        } else if let Some(name) = after(SAMPLE_PREFIX) {
            Self::Sample(name.into())
        } else if let Some(name) = after(EncoderLocation::HUB_PREFIX) {
            Self::Hub(name.into())
        } else {
            Self::Path(word.into())
        }
    }
}

impl Display for ModelSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("-"),
            Self::Sample(name) => write!(f, "{SAMPLE_PREFIX}{name}"),
            Self::Hub(name) => write!(f, "{}{name}", EncoderLocation::HUB_PREFIX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_address_is_written_back_as_it_was_typed() {
        for (word, spec) in [
            ("-", ModelSpec::Stdin),
            ("./-", ModelSpec::Path("./-".into())),
            ("sample:tiny", ModelSpec::Sample("tiny".into())),
            ("./sample:tiny", ModelSpec::Path("./sample:tiny".into())),
            ("hf:owner/name/a.gguf", ModelSpec::Hub("owner/name/a.gguf".into())),
        ] {
            assert_eq!(ModelSpec::from(word), spec);
            assert_eq!(spec.to_word(), Path::new(word));
        }
    }
}
