//! The links from a native file to its corpus and its encoder, and keeping its maker's folders out of it.

use std::fs;
use std::path::{Path, PathBuf};

use super::container::{Container, Sections};
use super::places::{self, KnownPlaces};
use crate::buffer::{Bytes, crc32};
use crate::error::Result;
use crate::input::Source;
use crate::model::{CorpusLink, Design, EncoderLink, EncoderLocation, Provenance, Recipe};

/// Where a file looks for an encoder that lay outside its folder, if the user's own records know of none.
const ENCODER_BESIDE: &str = "./encoder";

/// Adds the link for a file in `folder`, which is canonical. Gives a note if the concordance will not work.
pub(super) fn add_corpus(sections: &mut Sections, link: &CorpusLink, folder: &Path) -> Result<Option<String>> {
    // Lines from only some of the texts would disagree with the counts.
    let canonical = |sources: &[Source]| -> Option<Vec<PathBuf>> {
        sources.iter().map(|source| fs::canonicalize(source.path()?).ok()).collect()
    };
    let Some(paths) = link.places().find_map(canonical) else {
        let note = "the text is not all in files that can be found again, so the saved model has no concordance";
        return Ok(Some(note.into()));
    };
    let shared: Vec<Option<String>> = paths.iter().map(|path| places::shareable(path, folder)).collect();
    let is_all_shared = shared.iter().all(Option::is_some);
    let beside = |path: &Path| format!("./{}", path.file_name().unwrap_or_default().display());
    let stored: Vec<String> =
        shared.into_iter().zip(&paths).map(|(shared, path)| shared.unwrap_or_else(|| beside(path))).collect();
    sections.record("corpus", &(stored, link.design.to_settings()))?;
    sections.record("corpus.checksum", &link.checksum)?;
    if is_all_shared {
        return Ok(None);
    }
    let failure = KnownPlaces::of_text(link.checksum).remember(&paths, folder).err();
    Ok(failure.map(|error| {
        format!(
            "the text's place was not recorded ({}); for the concordance, copy it beside the file",
            error.headline()
        )
    }))
}

/// Adds the link for a file in `folder`, which is canonical. Gives a note if the encoder will not be found.
pub(super) fn add_encoder(sections: &mut Sections, link: &EncoderLink, folder: &Path) -> Result<Option<String>> {
    let of_texts = link.recipe.is_some();
    if let Some(Recipe::Declared { prompt }) = &link.recipe {
        sections.record("encoder.prompt", prompt)?;
    }
    let path = match &link.checkpoint {
        EncoderLocation::Folder(path) => path,
        EncoderLocation::Hub(name) => {
            sections.record("encoder", &(format!("{}{name}", EncoderLocation::HUB_PREFIX), of_texts))?;
            return Ok(None);
        }
    };
    let (Ok(path), Some(checksum)) = (fs::canonicalize(path), checksum_of_encoder(path)) else {
        return Ok(Some("the encoder's folder cannot be found again, so the saved model has no encoder".into()));
    };
    let shared = places::shareable(&path, folder);
    sections.record("encoder", &(shared.as_deref().unwrap_or(ENCODER_BESIDE), of_texts))?;
    sections.record("encoder.checksum", &checksum)?;
    if shared.is_some() {
        return Ok(None);
    }
    let failure = KnownPlaces::of_encoder(checksum).remember(&[path], folder).err();
    Ok(failure.map(|error| {
        format!(
            "the encoder's place was not recorded ({}); copy it to {ENCODER_BESIDE} beside the file",
            error.headline()
        )
    }))
}

/// The canonical folder of a native file, unless it came from a pipe or an archive.
pub(super) fn folder_of(source: &Source) -> Option<PathBuf> {
    Some(fs::canonicalize(source.path()?).ok()?.parent()?.into())
}

pub(super) fn read_corpus(file: &Container, provenance: &Provenance, folder: &Path) -> Result<Option<CorpusLink>> {
    if !file.has("corpus") {
        return Ok(None);
    }
    let (stored, settings): (Vec<String>, Vec<(String, String)>) = file.record("corpus")?;
    let checksum =
        if file.has("corpus.checksum") { Some(file.record("corpus.checksum")?) } else { checksum_in(provenance) };
    let (Some(checksum), Some(design)) = (checksum, Design::from_settings(&settings)) else { return Ok(None) };

    let mut found = KnownPlaces::of_text(checksum).recall(folder);
    if let Some(named) = stored.iter().map(|path| places::resolve(path, folder)).collect::<Option<Vec<_>>>() {
        found.retain(|place| *place != named);
        // It need not exist: a missing text is for the concordance to report.
        found.push(named);
    }
    let mut found = found.into_iter().map(|paths| paths.into_iter().map(Source::File).collect());
    let Some(sources) = found.next() else { return Ok(None) };
    Ok(Some(CorpusLink { copies: found.collect(), ..CorpusLink::new(sources, design, checksum) }))
}

/// Files of the first release have the checksum only among their settings. Attached counts bring their own text.
fn checksum_in(provenance: &Provenance) -> Option<u32> {
    let written = provenance.setting("counts_corpus_crc32").or_else(|| provenance.setting("corpus_crc32"))?;
    u32::from_str_radix(written, 16).ok()
}

pub(super) fn read_encoder(file: &Container, folder: Option<&Path>) -> Result<Option<EncoderLink>> {
    if !file.has("encoder") {
        return Ok(None);
    }
    let (stored, of_texts): (String, bool) = file.record("encoder")?;
    let recipe = if file.has("encoder.prompt") {
        Some(Recipe::Declared { prompt: file.record("encoder.prompt")? })
    } else {
        of_texts.then_some(Recipe::TokenMean)
    };
    if let Some(name) = stored.strip_prefix(EncoderLocation::HUB_PREFIX) {
        return Ok(Some(EncoderLink { checkpoint: EncoderLocation::Hub(name.into()), recipe }));
    }
    let Some(folder) = folder else { return Ok(None) };
    let checksum = file.has("encoder.checksum").then(|| file.record("encoder.checksum")).transpose()?;
    let known = checksum.map(|checksum| KnownPlaces::of_encoder(checksum).recall(folder)).unwrap_or_default();
    let mut found: Vec<PathBuf> = known.into_iter().flatten().chain(places::resolve(&stored, folder)).collect();
    // With a choice, the weights decide. Without one they need not be read: `find` tests the encoder.
    if found.iter().filter(|path| path.is_dir()).count() > 1 {
        found.sort_by_cached_key(|path| checksum_of_encoder(path) != checksum);
    }
    Ok(found.into_iter().next().map(|path| EncoderLink { checkpoint: EncoderLocation::Folder(path), recipe }))
}

fn checksum_of_encoder(folder: &Path) -> Option<u32> {
    let places = ["", "0_Transformer", "0_StaticEmbedding"].map(|module| folder.join(module).join("model.safetensors"));
    // Opening a pipe would wait for ever.
    let weights = places.into_iter().find(|weights| weights.is_file())?;
    Some(crc32(&Bytes::of_file(&weights).ok()?))
}

/// A setting's value with any path in it cut down to the file's name.
pub(super) fn without_folders(name: &str, value: &str) -> String {
    let file_name = |path: &str| path.rsplit(std::path::is_separator).next().unwrap_or(path).to_owned();
    match value.strip_prefix('@') {
        Some(list) if name.starts_with("debiased_") => {
            let quote = if list.starts_with('"') && list.contains(std::path::is_separator) { "\"" } else { "" };
            format!("@{quote}{}", file_name(list))
        }
        // A pipe goes by its whole path.
        _ if name.ends_with("corpus") => value.split(", ").map(file_name).collect::<Vec<_>>().join(", "),
        _ => value.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_lose_their_folders() {
        assert_eq!(without_folders("debiased_along", "@/home/me/pairs.txt"), "@pairs.txt");
        assert_eq!(without_folders("debiased_along", "@\"/home/me/my pairs.txt\""), "@\"my pairs.txt\"");
        assert_eq!(without_folders("debiased_keeping", "and/or,he"), "and/or,he");
        assert_eq!(without_folders("counts_corpus", "a.txt, /home/me/pipe"), "a.txt, pipe");
    }
}
