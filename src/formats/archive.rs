//! Finding the table in a zip archive.

use std::sync::Arc;

use super::detect;
use super::tensor::npy;
use super::{Content, Format, ReadOptions, refusal};
use crate::error::{At, Error, ErrorKind, Result};
use crate::input::zip::ZipMember;
use crate::input::{self, Head, Source};
use crate::job::Job;

pub(super) fn read(members: &[Arc<ZipMember>], options: &ReadOptions, job: &Job) -> Result<Content> {
    refusal::by_members(members)?;
    if !members.is_empty() && members.iter().all(|member| member.name().ends_with(".npy")) {
        return Ok(npy::read_arrays(members, options, job)?.into_content(options));
    }
    let open = |member: &Arc<ZipMember>, options: &ReadOptions| {
        super::read_source(Source::Member(member.clone()), options, job)
    };
    if let Some(name) = &options.member {
        let by_path = members.iter().find(|member| member.name() == name);
        let by_name: Vec<_> = members.iter().filter(|member| member.name().rsplit('/').next() == Some(name)).collect();
        if let Some(member) = by_path.or(by_name.first().copied().filter(|_| by_name.len() == 1)) {
            options.member();
            return open(member, &ReadOptions { member: None, ..options.clone() });
        }
    }
    let found = candidates(members, options, job)?;
    let names: Vec<String> = found.iter().map(|(member, _)| member.name().into()).collect();
    match (&found[..], &options.member) {
        ([(member, _)], None) | ([(member, Format::Csv | Format::JsonLines | Format::Safetensors)], _) => {
            open(member, options)
        }
        (_, wanted) => Err(choice("file", names, wanted.as_deref())),
    }
}

/// The error for several things that could be read, or for a `--member` that names none of them.
pub(super) fn choice(noun: &str, names: Vec<String>, wanted: Option<&str>) -> Error {
    let more = names.len().checked_sub(21).map(|more| format!("\nand {} more", more + 1)).unwrap_or_default();
    let hint = format!("choose one with --member:\n{}{more}", names[..names.len().min(20)].join("\n"));
    match wanted {
        Some(wanted) => Error::new(format!("there is no {noun} called {wanted}")).hint(hint),
        None => Error::of_kind(ErrorKind::Choice(names), format!("more than one {noun} here could be read")).hint(hint),
    }
}

/// The members that are tables; failing that, why one is refused; failing that, those that are texts.
fn candidates<'a>(
    members: &'a [Arc<ZipMember>],
    options: &ReadOptions,
    job: &Job,
) -> Result<Vec<(&'a Arc<ZipMember>, Format)>> {
    let is_aside = |name: &str| {
        let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
        input::is_readme(&name)
            || name.ends_with(".json")
            || ["vocab.", "meta"].iter().any(|start| name.starts_with(start))
    };
    let mut tables = Vec::new();
    let mut texts = Vec::new();
    let mut refused = None;
    for member in members.iter().filter(|member| members.len() == 1 || !is_aside(member.name())) {
        job.check()?;
        let source = Source::Member(member.clone());
        match Head::of(&source, options.encoding).and_then(|head| detect::format(&head, member.name())).at(&source) {
            Ok(Format::Text) => texts.push((member, Format::Text)),
            Ok(format) => tables.push((member, format)),
            Err(error) => refused = refused.or(Some(error)),
        }
    }
    // Some publishers ship each table twice, and the binary one is quicker.
    let stem = |member: &'a ZipMember| member.name().rsplit_once('.').map(|(stem, _)| stem);
    let binary: Vec<_> = tables
        .iter()
        .filter(|(_, format)| matches!(format, Format::Word2vec | Format::FastText))
        .map(|(member, _)| stem(member))
        .collect();
    tables.retain(|(member, format)| *format != Format::Word2vecText || !binary.contains(&stem(member)));
    match refused {
        _ if !tables.is_empty() => Ok(tables),
        Some(error) => Err(error),
        None if texts.is_empty() => Err(Error::new("the archive holds no table and no text").hint("unzip it and look")),
        None => Ok(texts),
    }
}
