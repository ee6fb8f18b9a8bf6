//! `hf:OWNER/NAME[/FILE]`: which files a model needs, from the Hugging Face cache or else from the hub.
//!
//! This is firth's only use of the network.

mod cache;
mod client;
mod environment;

use std::path::PathBuf;

use self::cache::Cache;
use self::client::Client;
use self::environment::is_on;
use super::checkpoint::{MODULES, Module};
use super::config::WEIGHTS;
use super::sentence;
use crate::error::{At, Error, Result};
use crate::formats::ReadOptions;
use crate::formats::tensor::checkpoint::ShardIndex;
use crate::formats::tensor::safetensors::SHARD_INDEX;
use crate::input::Source;
use crate::job::Job;
use crate::model::EncoderLocation;

const HUB_PREFIX: &str = EncoderLocation::HUB_PREFIX;

/// The folder or file that a name stands for, downloaded unless the cache has all that it needs.
pub fn fetch(name: &str, options: &ReadOptions, job: &Job) -> Result<PathBuf> {
    let fetch = || {
        let mut snapshot = Snapshot::of(name, job)?;
        if let Some(path) = snapshot.gather(options)? {
            return Ok(path);
        }
        if let Some(switch) = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().find(|name| is_on(name)) {
            return Err(Error::new(format!("it is not in the cache, and {switch} forbids downloading"))
                .hint(format!("unset {switch}, or point HF_HOME at a cache that has it")));
        }
        snapshot.client = Some(Client::new(snapshot.repository)?);
        // From the commit that is cached if it has the files, since moving on would hide what was downloaded before.
        if snapshot.commit.is_some()
            && let Some(path) = snapshot.gather(options)?
        {
            return Ok(path);
        }
        snapshot.commit = None;
        let path = snapshot.gather(options)?.ok_or_else(|| snapshot.lacking())?;
        // Last, so that a download that fails leaves the cache pointing at what it had.
        if let Some(commit) = &snapshot.commit {
            snapshot.cache.set_head(commit)?;
        }
        Ok::<_, Error>(path)
    };
    fetch().at(format!("{HUB_PREFIX}{name}"))
}

/// The same from the cache alone.
pub fn cached(name: &str) -> Result<PathBuf> {
    let absent = || Error::new("the encoder is not in the cache").hint(format!("download it: open {HUB_PREFIX}{name}"));
    let find = || Snapshot::of(name, &Job::default())?.gather(&ReadOptions::default())?.ok_or_else(absent);
    find().at(format!("{HUB_PREFIX}{name}"))
}

/// The files of one commit of a repository.
struct Snapshot<'a> {
    repository: &'a str,
    file: Option<&'a str>,
    cache: Cache,
    /// The cache's head, or what the hub first answered with.
    commit: Option<String>,
    /// With none, only the cache is asked.
    client: Option<Client>,
    job: &'a Job,
}

impl<'a> Snapshot<'a> {
    fn of(name: &'a str, job: &'a Job) -> Result<Self> {
        let name = name.trim_end_matches('/');
        let second_slash = name.match_indices('/').nth(1).map(|(at, _)| at);
        let repository = &name[..second_slash.unwrap_or(name.len())];
        let file = second_slash.map(|at| &name[at + 1..]);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./".contains(c);
        if !is_inside(name) || !repository.chars().all(is_plain) || repository.contains("--") {
            return Err(Error::new("this is not the name of a model on the hub")
                .hint("write hf:OWNER/NAME or hf:OWNER/NAME/FILE, such as hf:openai-community/gpt2"));
        }
        let cache = Cache::of(repository)?;
        Ok(Self { repository, file, commit: cache.head(), cache, client: None, job })
    }

    /// What to open, once every file that it needs is there. The small ones come first, so that a model that
    /// cannot be used is not downloaded.
    fn gather(&mut self, options: &ReadOptions) -> Result<Option<PathBuf>> {
        let folder = match self.file {
            Some(file) if !file.ends_with(".safetensors") => return self.get(file),
            Some(file) => &file[..file.rfind('/').map_or(0, |slash| slash + 1)],
            None => "",
        };
        // Asking for a file fetches it.
        let mut has = |name: &str| self.get(&format!("{folder}{name}")).map(|path| path.is_some());
        has("config.json")?;
        if !has("tokenizer.json")? {
            if !(has("vocab.txt")? || has("vocab.json")? || options.vocab.is_some()) {
                return Ok(None);
            }
            has("added_tokens.json")?;
            has("merges.txt")?;
        }
        has("tokenizer_config.json")?;
        self.modules(folder)?;
        if let Some(file) = self.file {
            return self.get(file);
        }
        let weights = match self.get(WEIGHTS)? {
            Some(weights) => Some(weights),
            None => self.shard(options)?,
        };
        Ok(weights.and_then(|weights| Some(weights.parent()?.into())))
    }

    /// The files in which sentence-transformers says how a text becomes a vector, if the model has any.
    fn modules(&mut self, folder: &str) -> Result<()> {
        let Some(list) = self.get(&format!("{folder}{MODULES}"))? else { return Ok(()) };
        for file in sentence::files(&Module::list(&list)?.unwrap_or_default()) {
            if is_inside(&file) {
                self.get(&format!("{folder}{file}"))?;
            }
        }
        Ok(())
    }

    /// The one shard of a large model that has its embeddings.
    fn shard(&mut self, options: &ReadOptions) -> Result<Option<PathBuf>> {
        let Some(index) = self.get(SHARD_INDEX)? else { return Ok(None) };
        let index = ShardIndex::read(&Source::File(index), self.job)?;
        let shard = index.shard_with(options.member.as_deref())?;
        if is_inside(shard) { self.get(shard) } else { Ok(None) }
    }

    /// Where a file is, after downloading it if that is needed and allowed. `None` if there is no such file.
    fn get(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let held = self.commit.as_ref().map(|commit| self.cache.place(commit, file)).filter(|path| path.is_file());
        let Some(client) = self.client.as_ref().filter(|_| held.is_none()) else { return Ok(held) };
        self.job.check()?;
        let Some(version) = client.describe(self.commit.as_deref().unwrap_or("main"), file)? else { return Ok(None) };
        self.commit = Some(version.commit.clone());
        self.cache.store(file, &version, client, self.job).map(Some)
    }

    fn lacking(&self) -> Error {
        match (self.file, &self.commit) {
            (Some(file), _) if !file.ends_with(".safetensors") => Error::new("the hub has no such model or file")
                .hint("check the name against the model's page on the hub"),
            (_, None) => Error::new("the hub has no such model, or none with a configuration or a tokenizer")
                .hint("check the name; for one file, such as a GGUF, write hf:OWNER/NAME/FILE"),
            _ => Error::new("the model does not have both safetensors weights and a tokenizer")
                .hint("firth never loads pickled weights; for one file, such as a GGUF, write hf:OWNER/NAME/FILE"),
        }
    }
}

/// Whether a relative path stays inside the folder that it is joined to.
fn is_inside(path: &str) -> bool {
    path.split('/').all(|part| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':']))
}
