//! The links from a native file to its corpus and its encoder.
//!
//! Paths are relative to the file, so that a project can be moved and a shared file does not name its maker's folders.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::container::{Container, Sections};
use crate::error::Result;
use crate::input::Source;
use crate::model::{Checkpoint, CorpusLink, Design, EncoderLink};

/// Adds the link, or gives a note if there can be none.
pub(super) fn add(sections: &mut Sections, link: &CorpusLink, folder: &Path) -> Result<Option<String>> {
    let spell = speller(folder)?;
    let stored = |source: &Source| spell(source.path()?);
    // Lines from only some of the texts would disagree with the counts.
    match link.sources.iter().map(stored).collect::<Option<Vec<String>>>() {
        Some(paths) => sections.record("corpus", &(paths, link.design.to_settings())).map(|()| None),
        None => Ok(Some(
            "the text is not all in files that can be found again, so the saved model has no concordance".into(),
        )),
    }
}

/// Adds the link to an encoder, or gives a note if there can be none.
pub(super) fn add_encoder(sections: &mut Sections, link: &EncoderLink, folder: &Path) -> Result<Option<String>> {
    let place = match &link.checkpoint {
        Checkpoint::Folder(path) => speller(folder)?(path),
        Checkpoint::Hub(name) => Some(format!("{}{name}", Checkpoint::HUB_PREFIX)),
    };
    match place {
        Some(place) => sections.record("encoder", &(place, link.of_texts)).map(|()| None),
        None => Ok(Some("the encoder's folder cannot be found again, so the saved model has no encoder".into())),
    }
}

pub(super) fn read_encoder(file: &Container, source: &Source) -> Result<Option<EncoderLink>> {
    if !file.has("encoder") {
        return Ok(None);
    }
    let (place, of_texts): (String, bool) = file.record("encoder")?;
    let folder = || resolve(&place, fs::canonicalize(source.path()?).ok()?.parent()?, env::home_dir());
    let on_hub = place.strip_prefix(Checkpoint::HUB_PREFIX).map(|name| Checkpoint::Hub(name.into()));
    Ok(on_hub.or_else(|| folder().map(Checkpoint::Folder)).map(|checkpoint| EncoderLink::new(checkpoint, of_texts)))
}

/// What [spells](spell) a path that exists for a file in `folder`.
fn speller(folder: &Path) -> Result<impl Fn(&Path) -> Option<String>> {
    let (folder, home) = (fs::canonicalize(folder)?, env::home_dir().and_then(|home| fs::canonicalize(home).ok()));
    Ok(move |path: &Path| spell(&fs::canonicalize(path).ok()?, &folder, home.as_deref()))
}

/// A path from `folder`, or from `~` where that would lead down through the name of the home folder.
fn spell(path: &Path, folder: &Path, home: Option<&Path>) -> Option<String> {
    let (start, base) = match home {
        Some(home) if path.starts_with(home) && !folder.starts_with(home) => ("~", home),
        _ => (".", folder),
    };
    let (climbs, ancestor) = base.ancestors().enumerate().find(|(_, ancestor)| path.starts_with(ancestor))?;
    let descent = path.strip_prefix(ancestor).ok()?.iter().map(|name| name.to_str());
    let names = [Some(start)].into_iter().chain(std::iter::repeat_n(Some(".."), climbs)).chain(descent);
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

pub(super) fn read(file: &Container, source: &Source) -> Result<Option<CorpusLink>> {
    let Some(path) = source.path().filter(|_| file.has("corpus")) else { return Ok(None) };
    let (paths, settings): (Vec<String>, Vec<(String, String)>) = file.record("corpus")?;
    let file = fs::canonicalize(path)?;
    let found = |stored: &String| {
        let path = resolve(stored, file.parent()?, env::home_dir())?;
        // A missing text is for the concordance to report. A device or a pipe is never opened on a file's say-so.
        (path.is_file() || !path.exists()).then_some(Source::File(path))
    };
    let sources = paths.iter().map(found).collect::<Option<Vec<_>>>();
    Ok(sources.zip(Design::from_settings(&settings)).map(|(sources, design)| CorpusLink { sources, design }))
}

fn resolve(stored: &str, folder: &Path, home: Option<PathBuf>) -> Option<PathBuf> {
    let (mut path, rest) = match stored.split_once('/').unwrap_or((stored, "")) {
        ("~", rest) => (home?, rest),
        (_, rest) => (folder.into(), rest),
    };
    for component in Path::new(rest).components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            Component::Normal(name) => path.push(name),
            _ => return None,
        }
    }
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lead_back_without_naming_the_home_folder() {
        let (home, text) = (Path::new("/home/me"), Path::new("/home/me/study/texts/a.txt"));
        for (folder, expected) in [
            ("/home/me/study", "./texts/a.txt"),
            ("/home/me/study/models", "./../texts/a.txt"),
            ("/srv/models", "~/study/texts/a.txt"),
        ] {
            assert_eq!(spell(text, Path::new(folder), Some(home)).unwrap(), expected);
            assert_eq!(resolve(expected, Path::new(folder), Some(home.into())).unwrap(), text);
        }
    }
}
