//! `hf:OWNER/NAME[@REVISION][/FILE]`: which files a model needs, from the Hugging Face cache or else from the hub.
//!
//! This is firth's only use of the network.

mod address;
mod backoff;
mod cache;
mod client;
mod download;
mod environment;

use std::path::PathBuf;

use self::address::{Address, is_inside};
use self::cache::Cache;
use self::client::{Client, Missing};
use self::environment::is_on;
use super::checkpoint::{MODULES, Module};
use super::sentence;
use crate::error::{At, Error, ErrorKind, Result};
use crate::formats::tensor::checkpoint::ShardIndex;
use crate::formats::tensor::{gguf, table, weights};
use crate::formats::{Format, GENSIM_SIDE_FILES, ReadOptions};
use crate::input::Source;
use crate::job::Job;
use crate::model::EncoderLocation;

const HUB_PREFIX: &str = EncoderLocation::HUB_PREFIX;

/// The folder or file that a name stands for, downloaded unless the cache has all that it needs.
pub fn fetch(name: &str, options: &ReadOptions, job: &Job) -> Result<PathBuf> {
    let fetch = || {
        let mut snapshot = Snapshot::of(name, job)?;
        if options.refresh() {
            return snapshot.refresh(options);
        }
        let held = snapshot.gather(options)?;
        let doubts = snapshot.unknown.join(", ");
        match held {
            Some(path) if doubts.is_empty() => Ok(path),
            // Another program may have fetched only what it needed itself.
            Some(path) => match snapshot.connect().and_then(|()| snapshot.gather(options)) {
                Err(error) if *error.kind() == ErrorKind::Cancelled => Err(error),
                Err(error) => {
                    job.note(format!("the cached model may lack {doubts}, but {}", error.headline()));
                    Ok(path)
                }
                Ok(_) => Ok(path),
            },
            None => {
                snapshot.connect().map_err(|error| error.within("it is not in the cache"))?;
                // From the commit that is cached if it has the files, since moving on would hide those that came before.
                let completed = if snapshot.commit.is_some() { snapshot.gather(options)? } else { None };
                completed.map_or_else(|| snapshot.gather_newest(options), Ok)
            }
        }
    };
    fetch().map_err(|error| error.within(format!("{HUB_PREFIX}{name}")))
}

/// The same from the cache alone.
pub fn cached(name: &str) -> Result<PathBuf> {
    let absent = || Error::new("the encoder is not in the cache").hint(format!("download it: open {HUB_PREFIX}{name}"));
    let find = || Snapshot::of(name, &Job::default())?.gather(&ReadOptions::default())?.ok_or_else(absent);
    find().at(format!("{HUB_PREFIX}{name}"))
}

/// Fails if the cache may lack a file that says how a text becomes a vector. Another program may have fetched only
/// the weights, and the hub not have been reached since.
pub fn need_modules(name: &str) -> Result<()> {
    let job = Job::default();
    let mut snapshot = Snapshot::of(name, &job)?;
    snapshot.modules(snapshot.address.file.map_or("", folder_part))?;
    let Some(file) = snapshot.unknown.first() else { return Ok(()) };
    Err(Error::new(format!("the cache may lack {file}, which says how a text becomes a vector"))
        .at(format!("{HUB_PREFIX}{name}"))
        .hint("open it once where the hub can be reached; or, if the model has no such file, open its folder in the cache"))
}

/// A file's path in a repository, up to and with its last slash.
fn folder_part(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The files of one commit of a repository.
struct Snapshot<'a> {
    address: Address<'a>,
    cache: Cache,
    /// The cache's head, or what the hub first answered with.
    commit: Option<String>,
    /// With none, only the cache is asked.
    client: Option<Client>,
    /// The files that were looked for in the cache alone, and of which it knows nothing.
    unknown: Vec<String>,
    /// The files that the hub said it lacks, before it had said which commit the revision is.
    lacked: Vec<String>,
    /// Whether the hub is asked even for files that it has lacked before.
    asks_again: bool,
    /// Whether the hub said that there is no such revision.
    lacks_revision: bool,
    job: &'a Job,
}

impl<'a> Snapshot<'a> {
    fn of(name: &'a str, job: &'a Job) -> Result<Self> {
        let address = Address::parse(name)?;
        let cache = Cache::of(address.repository)?;
        let commit = address.commit().map(String::from).or_else(|| cache.head(&address.revision));
        Ok(Self {
            address,
            cache,
            commit,
            client: None,
            unknown: Vec::new(),
            lacked: Vec::new(),
            asks_again: false,
            lacks_revision: false,
            job,
        })
    }

    fn connect(&mut self) -> Result<()> {
        if let Some(switch) = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().find(|name| is_on(name)) {
            return Err(Error::new(format!("{switch} forbids downloading"))
                .hint(format!("unset {switch}, or point HF_HOME at a cache that has it")));
        }
        self.client = Some(Client::new(self.address.repository)?);
        Ok(())
    }

    /// Gathers from whichever commit the revision is now, and says what that changed.
    fn refresh(&mut self, options: &ReadOptions) -> Result<PathBuf> {
        self.connect()?;
        let before = self.commit.clone();
        let path = self.gather_newest(options)?;
        if let Some((old, new)) = before.as_ref().zip(self.commit.as_ref()) {
            let change = if old == new { "is still".into() } else { format!("has moved from commit {old:.8} to") };
            self.job.note(format!("{} {change} commit {new:.8}", self.address.repository));
        }
        Ok(path)
    }

    fn gather_newest(&mut self, options: &ReadOptions) -> Result<PathBuf> {
        self.commit = None;
        self.lacked.clear();
        self.asks_again = true;
        let path = self.gather(options)?.ok_or_else(|| self.lacking())?;
        // Last, so that a download that fails leaves the cache pointing at what it had.
        if let Some(commit) = self.commit.as_ref().filter(|_| self.address.commit().is_none()) {
            self.cache.set_head(&self.address.revision, commit)?;
        }
        Ok(path)
    }

    /// What to open, once every file that it needs is there. The small ones come first, so that a model that
    /// cannot be used is not downloaded.
    fn gather(&mut self, options: &ReadOptions) -> Result<Option<PathBuf>> {
        let folder = match self.address.file {
            Some(file) if !needs_tokenizer(file) => return self.with_parts(file, options),
            Some(file) => folder_part(file),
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
        if let Some(file) = self.address.file {
            return self.get(file);
        }
        Ok(self.weights(options)?.and_then(|weights| Some(weights.parent()?.into())))
    }

    /// The files in which sentence-transformers says how a text becomes a vector, if the model has any.
    fn modules(&mut self, folder: &str) -> Result<()> {
        let Some(list) = self.get(&format!("{folder}{MODULES}"))? else { return Ok(()) };
        for file in sentence::files(&Module::list(&list)?.unwrap_or_default()) {
            let file = format!("{folder}{file}");
            match file.strip_suffix(weights::FILES[0]) {
                _ if !is_inside(&file) => None,
                Some(module) => self.first_of(&[&file, &format!("{module}{}", weights::FILES[1])])?,
                None => self.get(&file)?,
            };
        }
        Ok(())
    }

    /// The weights, or the one shard of them that has the embeddings. PyTorch's serve where there are no safetensors.
    fn weights(&mut self, options: &ReadOptions) -> Result<Option<PathBuf>> {
        let [whole, index] = [weights::FILES, weights::SHARD_INDEXES];
        let Some(path) = self.first_of(&[whole[0], index[0], whole[1], index[1]])? else { return Ok(None) };
        if !index.iter().any(|name| path.ends_with(name)) {
            return Ok(Some(path));
        }
        let index = ShardIndex::read(&Source::File(path), self.job)?;
        let shard = index.shard_with(options.member.as_deref())?;
        if is_inside(shard) { self.get(shard) } else { Ok(None) }
    }

    /// One of some files that hold the same: the first that is in the cache, or else the first that the hub has.
    fn first_of(&mut self, files: &[&str]) -> Result<Option<PathBuf>> {
        if let Some(held) = files.iter().find_map(|file| self.held(file)) {
            return Ok(Some(held));
        }
        files.iter().find_map(|file| self.get(file).transpose()).transpose()
    }

    /// A file that has its own words, with as many of its other parts as are needed.
    fn with_parts(&mut self, file: &str, options: &ReadOptions) -> Result<Option<PathBuf>> {
        let mut first = None;
        for part in gguf::part_names(file) {
            let Some(path) = self.get(&part)? else { return Ok(None) };
            first.get_or_insert_with(|| path.clone());
            if gguf::has_table(&Source::File(path), options.member.as_deref(), self.job)? {
                break;
            }
        }
        if first.is_some() {
            return Ok(first);
        }
        let path = self.get(file)?;
        if path.as_ref().is_some_and(|path| Format::by_extension(path).any(|format| format == Format::Gensim)) {
            for side_file in GENSIM_SIDE_FILES {
                self.get(&format!("{file}.{side_file}.npy"))?;
            }
        }
        Ok(path)
    }

    fn held(&self, file: &str) -> Option<PathBuf> {
        self.commit.as_ref().map(|commit| self.cache.place(commit, file)).filter(|path| path.is_file())
    }

    /// Where a file is, after downloading it if that is needed and allowed. `None` if there is no such file.
    fn get(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let held = self.held(file);
        let is_lacking = !self.asks_again && self.commit.as_ref().is_some_and(|commit| self.cache.lacks(commit, file));
        if held.is_some() || is_lacking {
            return Ok(held);
        }
        let Some(client) = &self.client else {
            self.unknown.push(file.into());
            return Ok(None);
        };
        self.job.check()?;
        let described = client.describe(self.commit.as_ref().unwrap_or(&self.address.revision), file, self.job)?;
        self.lacks_revision = matches!(described, Err(Missing::Revision));
        match &described {
            Ok(version) => self.commit = Some(version.commit.clone()),
            Err(Missing::File) => self.lacked.push(file.into()),
            Err(Missing::Revision) => {}
        }
        // A mirror may answer for a commit that it lacks as for a file, so only one that has given a file is believed.
        if let Some(commit) =
            self.commit.as_ref().filter(|commit| described.is_ok() || self.cache.place(commit, "").is_dir())
        {
            for file in self.lacked.drain(..) {
                self.cache.note_lack(commit, &file);
            }
        }
        described.ok().map(|version| self.cache.store(file, &version, client, self.job)).transpose()
    }

    fn lacking(&mut self) -> Error {
        let one_file = "for one file, such as a GGUF, write hf:OWNER/NAME/FILE";
        let revision = self.address.revision.clone();
        let no_such = if revision == "main" { "no such model" } else { "no such model or revision" };
        let is_adapter = self.address.file.is_none() && matches!(self.get("adapter_config.json"), Ok(Some(_)));
        match self.address.file {
            _ if self.lacks_revision => Error::new(format!("the model has no branch, tag or commit {revision}"))
                .hint("check it against the model's page on the hub"),
            Some(file) if !needs_tokenizer(file) => Error::new(format!("the hub has {no_such} or file"))
                .hint("check the name against the model's page on the hub"),
            _ if is_adapter => table::adapter(),
            _ if self.commit.is_none() => {
                Error::new(format!("the hub has {no_such}, or none with a configuration or a tokenizer"))
                    .hint(format!("check the name; {one_file}"))
            }
            _ => Error::new("the model does not have both a tokenizer and weights as safetensors or PyTorch's")
                .hint(one_file),
        }
    }
}

/// Whether a file is a checkpoint's weights, whose words are in the tokenizer beside it.
fn needs_tokenizer(file: &str) -> bool {
    file.ends_with(".safetensors") || weights::FILES.iter().any(|name| file.ends_with(name))
}
