//! Finding the table in a zip archive.

use std::path::Path;
use std::sync::Arc;

use super::detect;
use super::errors::choice;
use super::format::Format;
use super::options::ReadOptions;
use crate::error::{At, Error, Result};
use crate::input::zip::ZipMember;
use crate::input::{self, Head, Source};
use crate::job::Job;

/// A member that could be read.
struct Candidate<'a> {
    member: &'a Arc<ZipMember>,
    format: Format,
}

impl Candidate<'_> {
    fn stem(&self) -> Option<&str> {
        self.member.name().rsplit_once('.').map(|(stem, _)| stem)
    }
}

/// The member to read, and the options that are left for it.
pub(super) fn choose(members: &[Arc<ZipMember>], options: &ReadOptions, job: &Job) -> Result<(Source, ReadOptions)> {
    let wanted = options.member.as_deref();
    if let Some(member) = wanted.and_then(|name| named(members, name)) {
        options.member();
        return Ok((Source::Member(member.clone()), ReadOptions { member: None, ..options.clone() }));
    }
    let found = candidates(members, options, job)?;
    if let [only] = &found[..] {
        // In these formats, `--member` may name a column or a tensor of the only file.
        let has_members = [
            Format::Csv,
            Format::JsonLines,
            Format::Json,
            Format::Parquet,
            Format::Arrow,
            Format::Safetensors,
            Format::PyTorch,
            Format::Gensim,
            Format::Pickle,
        ]
        .contains(&only.format);
        if wanted.is_none() || has_members {
            return Ok((Source::Member(only.member.clone()), options.clone()));
        }
    }
    Err(choice("file", found.iter().map(|candidate| candidate.member.name().into()).collect(), wanted))
}

/// The member with this path, or else the only one with this name.
fn named<'a>(members: &'a [Arc<ZipMember>], name: &str) -> Option<&'a Arc<ZipMember>> {
    if let Some(member) = members.iter().find(|member| member.name() == name) {
        return Some(member);
    }
    let mut namesakes = members.iter().filter(|member| member.file_name() == name);
    namesakes.next().filter(|_| namesakes.next().is_none())
}

/// Whether a member only goes with a table: a README, a vocabulary or some settings.
fn is_aside(member: &ZipMember) -> bool {
    let name = member.file_name().to_lowercase();
    input::is_readme(&name)
        || name.starts_with("vocab.")
        || name.starts_with("meta")
        || Path::new(&name).extension().is_some_and(|end| end == "json")
}

/// The members that are tables; failing that, why one is refused; failing that, those that are texts.
fn candidates<'a>(members: &'a [Arc<ZipMember>], options: &ReadOptions, job: &Job) -> Result<Vec<Candidate<'a>>> {
    let mut tables = Vec::new();
    let mut texts = Vec::new();
    let mut refused = None;
    for member in members.iter().filter(|member| members.len() == 1 || !is_aside(member)) {
        job.check()?;
        let source = Source::Member(member.clone());
        let format = Head::of(&source, options.encoding).and_then(|head| detect::by_content(&head, member.name()));
        match format.at(&source) {
            Ok(format @ Format::Text) => texts.push(Candidate { member, format }),
            Ok(format) => tables.push(Candidate { member, format }),
            Err(error) => refused = refused.or(Some(error)),
        }
    }
    if !tables.is_empty() {
        return Ok(without_side_files(without_text_twins(tables)));
    }
    match refused {
        Some(error) => Err(error),
        None if texts.is_empty() => Err(Error::new("the archive holds no table and no text").hint("unzip it and look")),
        None => Ok(texts),
    }
}

/// Some publishers ship each table twice, as text and in binary. The binary one is quicker to read.
fn without_text_twins(mut tables: Vec<Candidate>) -> Vec<Candidate> {
    let binary = tables.iter().filter(|table| matches!(table.format, Format::Word2vec | Format::FastText));
    let stems: Vec<Option<String>> = binary.map(|table| table.stem().map(String::from)).collect();
    tables.retain(|table| {
        table.format != Format::Word2vecText || !stems.iter().any(|stem| stem.as_deref() == table.stem())
    });
    tables
}

/// The arrays that are named after a gensim model are parts of it.
fn without_side_files(mut tables: Vec<Candidate>) -> Vec<Candidate> {
    let models = tables.iter().filter(|table| table.format == Format::Gensim);
    let prefixes: Vec<String> = models.map(|model| format!("{}.", model.member.name())).collect();
    tables.retain(|table| {
        table.format != Format::Npy || !prefixes.iter().any(|prefix| table.member.name().starts_with(prefix))
    });
    tables
}
