//! From the paths that a user names to the files of a corpus.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use walkdir::WalkDir;

use crate::error::{At, Error, Result};
use crate::input::{SNIFFED_BYTES, Source, is_binary, zip};
use crate::job::{Job, Unit};
use crate::text;

/// The sources behind some files, folders and `-`. A folder gives the files under it in the order of their names,
/// without hidden or binary ones.
pub fn sources(paths: &[PathBuf], job: &Job) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        if path != Path::new("-") && path.is_dir() {
            sources.extend(texts_under(path, job)?);
        } else {
            sources.extend(unzipped(Source::named(path, job)?, job)?);
        }
    }
    Ok(sources)
}

/// The text files in a zip archive, or else the source itself. An archive of XML is an office document.
fn unzipped(source: Source, job: &Job) -> Result<Vec<Source>> {
    let members = zip::members(&source)?.filter(|members| !members.iter().any(|file| file.name().ends_with(".xml")));
    let texts = texts_among(members.into_iter().flatten().map(Source::Member), job)?;
    Ok(if texts.is_empty() { vec![source] } else { texts })
}

fn texts_under(folder: &Path, job: &Job) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        job.check()?;
        let entry = entry.map_err(|error| Error::new(error.to_string()).at(folder.display()))?;
        if entry.file_type().is_dir() {
            job.reads(entry.path())?;
        }
        files.extend(entry.file_type().is_file().then(|| Source::File(entry.into_path())));
    }
    Some(texts_among(files, job)?).filter(|texts| !texts.is_empty()).ok_or_else(|| {
        let error = Error::new("this folder holds no text files").at(folder.display());
        error.hint("name a folder of plain text or CoNLL-U files, which may be compressed")
    })
}

fn texts_among(files: impl IntoIterator<Item = Source>, job: &Job) -> Result<Vec<Source>> {
    let mut texts = Vec::new();
    let mut others = Vec::new();
    for file in files {
        job.check()?;
        if is_text(&file)? { texts.push(file) } else { others.push(file) }
    }
    if let Some(first) = others.first().filter(|_| !texts.is_empty()) {
        job.note(format!("passed over as not text: {}, such as {first}", text::plural(others.len(), "file")));
    }
    Ok(texts)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_text(source: &Source) -> Result<bool> {
    let mut start = Vec::new();
    source.open_text(None, &Job::default())?.take(SNIFFED_BYTES as u64).read_to_end(&mut start).at(source)?;
    Ok(!is_binary(&start))
}

/// The error for a corpus with a text in another encoding. It advises `--encoding` only if that spoils no other text.
pub(super) fn not_utf8(sources: &[Source], job: &Job) -> Result<Error> {
    let error = Error::new("this text is not UTF-8");
    if sources.len() == 1 {
        return Ok(
            error.hint("name its encoding, as in --encoding windows-1252; --encoding utf-8 passes over the bad bytes")
        );
    }
    job.begin("checking the other files", None, Unit::Bytes);
    for source in sources {
        if is_unmarked_utf8(source, job).at(source)? {
            return Ok(error.hint(
                "convert this file from its own encoding, and put the copy in its place:\n\
                 mkdir converted && iconv -f windows-1252 -t utf-8 'FILE' > converted/copy.txt",
            ));
        }
    }
    Ok(error.hint(
        "name its encoding, as in --encoding windows-1252; files in ASCII or with a byte-order mark stay as they are",
    ))
}

/// Whether a file has no byte-order mark, and its first character outside ASCII is in UTF-8.
fn is_unmarked_utf8(source: &Source, job: &Job) -> Result<bool> {
    let mut stream = source.open(job)?;
    if Encoding::for_bom(stream.fill_buf()?).is_some() {
        return Ok(false);
    }
    let beyond_ascii = stream.bytes().skip_while(|byte| byte.as_ref().is_ok_and(u8::is_ascii));
    let first: Vec<u8> = beyond_ascii.take(4).collect::<io::Result<_>>()?;
    Ok(first.utf8_chunks().next().is_some_and(|chunk| !chunk.valid().is_empty()))
}

/// Each source's path below the folder that they all share, so that a name stays the same when a corpus moves.
pub(super) fn distinct_names(sources: &[Source]) -> Vec<String> {
    let absolute = |source: &Source| match source {
        Source::File(_) | Source::Member(_) => std::path::absolute(source.to_string()).ok(),
        Source::Held { .. } => None,
    };
    let paths: Vec<_> = sources.iter().map(absolute).collect();
    let files = || paths.iter().flatten();
    let mut folders = files().next().into_iter().flat_map(|first| first.ancestors().skip(1));
    let shared = folders.find(|folder| files().all(|path| path.starts_with(folder)));
    let below = |path: &Option<PathBuf>| Some(path.as_ref()?.strip_prefix(shared?).ok()?.display().to_string());
    sources.iter().zip(&paths).map(|(source, path)| below(path).unwrap_or_else(|| source.to_string())).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn a_folder_gives_its_text_files_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("b.txt", "b"), ("a/z.txt", "z"), (".git/x", "x"), (".note", "n"), ("c.png", "\0"), ("d", "")];
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let job = Job::default();
        let found = sources(&[folder.path().into()], &job).unwrap();
        assert!(job.take_notes()[0].ends_with("c.png"));
        assert_eq!(distinct_names(&found), ["a/z.txt", "b.txt", "d"]);
    }

    #[test]
    fn the_name_of_a_file_in_an_archive_says_nothing_of_where_the_archive_is() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut archive = ::zip::ZipWriter::new(&file);
        for name in ["a.txt", "b.txt"] {
            archive.start_file(name, ::zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(b"words").unwrap();
        }
        archive.finish().unwrap();
        assert_eq!(distinct_names(&sources(&[file.path().into()], &Job::default()).unwrap()), ["a.txt", "b.txt"]);
    }
}
