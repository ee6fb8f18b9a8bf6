//! A folder of Parquet or Arrow files that are one table, as Hugging Face, Spark and pyarrow write it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use walkdir::WalkDir;

use super::shard::Shard;
use super::{ipc, parquet};
use crate::error::{At, Result};
use crate::formats::collection::table::Table;
use crate::formats::errors::choice;
use crate::formats::format::{Format, has_extension};
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::input::{self, Source};
use crate::job::Job;
use crate::model::Naming;
use crate::text;

/// How deep in a folder shards are looked for.
const DEPTH: usize = 5;

/// How many rows of two files show whether they are models of the same things.
const COMPARED_ROWS: usize = 500;

/// The shards of one table.
pub struct Shards {
    pub format: Format,
    files: Vec<Shard>,
    /// The name of their split, such as `train`.
    split: String,
    /// Whether the files or their folders are named as only shards are.
    are_plainly_shards: bool,
}

impl Shards {
    /// The table in a folder, if that is what the folder holds.
    pub fn in_folder(folder: &Path, options: &ReadOptions, job: &Job) -> Result<Option<Self>> {
        let is_hidden =
            |name: &str| name.starts_with(['.', '_']) || name.starts_with("cache-") || input::is_readme(name);
        let walk = WalkDir::new(folder).min_depth(1).max_depth(DEPTH).follow_links(true).into_iter();
        let entries = walk.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())).flatten();
        let mut paths: Vec<PathBuf> =
            entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect();
        let is_in = |format: Format, path: &Path| has_extension(path, format.spec().extensions);
        let mut formats = [parquet::SPEC.format(), ipc::SPEC.format()].into_iter();
        let Some(format) = formats.find(|&format| paths.iter().any(|path| is_in(format, path))) else {
            return Ok(None);
        };
        let has_other_models =
            paths.iter().any(|path| !is_in(format, path) && Format::by_extension(path).next().is_some());
        paths.retain(|path| is_in(format, path));
        let are_numbered =
            paths.iter().all(|path| is_numbered(&path.file_name().unwrap_or_default().to_string_lossy()));
        if has_other_models && !are_numbered {
            return Ok(None);
        }
        paths.sort_by_cached_key(|path| text::natural_key(&path.to_string_lossy()));
        let mut splits = BTreeMap::<String, Vec<Shard>>::new();
        for path in paths {
            let (split, partition) = describe(path.strip_prefix(folder).unwrap_or(&path));
            splits.entry(split).or_default().push(Shard { source: Source::named(&path, job)?, partition });
        }
        if splits.len() > 1 && !are_numbered {
            return Ok(None);
        }
        let split = choose_split(splits.keys().cloned().collect(), options).at(folder.display())?;
        let files = splits.remove(&split).unwrap_or_default();

        let are_plainly_shards = are_numbered || files.iter().any(|shard| !shard.partition.is_empty());
        Ok(Some(Self { format, files, split, are_plainly_shards }))
    }

    fn read_files(&self, files: &[Shard], options: &ReadOptions, job: &Job) -> Result<Loaded> {
        let options = &options.after_choosing(&self.split);
        if self.format == parquet::SPEC.format() {
            parquet::read(files, options, job)
        } else {
            ipc::read(files, options, job)
        }
    }

    pub fn read(&self, options: &ReadOptions, job: &Job) -> Result<Loaded> {
        let mut loaded = self.read_files(&self.files, options, job)?;
        if self.files.len() > 1 {
            loaded.notes.insert(0, format!("read {} as one table", text::plural(self.files.len(), "file")));
        }
        Ok(loaded)
    }

    pub fn read_table(&self, options: &ReadOptions, job: &Job) -> Result<Table> {
        let read = if self.format == parquet::SPEC.format() { parquet::read_table } else { ipc::read_table };
        read(&self.files, &options.after_choosing(&self.split), job)
    }

    /// Whether the files are a series of models and no table: the first two start with mostly the same rows.
    pub fn are_a_series(&self, options: &ReadOptions) -> bool {
        let options = ReadOptions { first: Some(COMPARED_ROWS), used: Default::default(), ..options.clone() };
        let labels = |shard: &Shard| {
            let words = self.read_files(std::slice::from_ref(shard), &options, &Job::default()).ok()?.model.words;
            let is_numbered =
                words.records().is_some_and(|records| records.naming() == Naming::Ids && records.is_numbered());
            (!is_numbered).then(|| {
                words.ids().map(|id| (words.bytes(id).to_vec(), words.text(id).into_owned())).collect::<HashSet<_>>()
            })
        };
        match &self.files[..] {
            [first, second, ..] if !self.are_plainly_shards => labels(first)
                .zip(labels(second))
                .is_some_and(|(first, second)| 2 * first.intersection(&second).count() > first.len().min(second.len())),
            _ => false,
        }
    }
}

/// Whether a file is named as `train-00000-of-00004.parquet`, `part-0.parquet` or `0000.parquet` is.
fn is_numbered(name: &str) -> bool {
    name.contains("-of-") || ["part", "shard", "000"].iter().any(|start| name.starts_with(start))
}

/// The split that a path inside the folder belongs to, and the values that its folders give.
fn describe(path: &Path) -> (String, Vec<(String, String)>) {
    let mut parts: Vec<String> = path.iter().map(|part| part.to_string_lossy().into_owned()).collect();
    let name = parts.pop().unwrap_or_default();
    let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let partition =
        parts.iter().filter_map(|part| part.split_once('=')).map(|(key, value)| (decode(key), decode(value))).collect();
    let own = name.split_once("-of-").and_then(|(start, _)| start.rsplit_once('-')).map(|(split, _)| split.to_owned());
    parts.extend(own);
    parts.retain(|part| !part.contains('=') && part != "data");
    (parts.join("/"), partition)
}

fn choose_split(mut names: Vec<String>, options: &ReadOptions) -> Result<String> {
    let wanted = options.member.as_deref();
    match names.iter().position(|name| Some(name.as_str()) == wanted) {
        Some(place) => Ok(names.swap_remove(place)),
        None if names.len() == 1 => Ok(names.swap_remove(0)),
        None => Err(choice("split", names, wanted)),
    }
}
