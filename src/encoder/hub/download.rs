//! Downloading one file into a partial one, which a later try or a later run goes on from.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::backoff::Backoff;
use super::client::{Client, Version};
use crate::error::{At, Error, Result};
use crate::job::{Job, Unit};
use crate::text;

/// How often in a row a download is taken up again without getting any further.
const RETRIES: u32 = 3;

const BLOCK: usize = 1 << 16;

/// The hexadecimal digits of a SHA-256, which is the tag of every large file.
const SHA256_DIGITS: usize = 64;

/// Makes `partial` the whole of a file, of the promised size and, if its tag is a SHA-256, of that too.
pub(super) fn complete(partial: &Path, file: &str, version: &Version, client: &Client, job: &Job) -> Result<()> {
    let out = File::options().read(true).append(true).create(true).open(partial).at(partial.display())?;
    let mut download = Download { out, hash: Sha256::new(), size: 0, file, version, client, job };
    let is_resumed = download.take_stock()?;
    download.finish()?;
    // What an earlier run left may have been the fault.
    if is_resumed && download.fault().is_some() {
        download.restart()?;
        download.finish()?;
    }
    let Some(fault) = download.fault() else { return Ok(download.out.sync_all()?) };
    let _ = fs::remove_file(partial);
    Err(Error::new(format!("the download {fault}")).hint("nothing of it was kept; try again"))
}

struct Download<'a> {
    out: File,
    /// Of all that is in `out`.
    hash: Sha256,
    size: u64,
    file: &'a str,
    version: &'a Version,
    client: &'a Client,
    job: &'a Job,
}

impl Download<'_> {
    /// Reads what is there already, and says whether there was any.
    fn take_stock(&mut self) -> Result<bool> {
        self.job.begin(format!("checking {}", self.file), Some(self.out.metadata()?.len()), Unit::Bytes);
        self.out.rewind()?;
        let mut block = vec![0; BLOCK];
        while let read @ 1.. = self.out.read(&mut block)? {
            self.count(&block[..read])?;
        }
        Ok(self.size > 0)
    }

    fn restart(&mut self) -> Result<()> {
        self.out.set_len(0)?;
        self.hash = Sha256::new();
        self.size = 0;
        Ok(())
    }

    fn count(&mut self, bytes: &[u8]) -> Result<()> {
        self.hash.update(bytes);
        self.size += bytes.len() as u64;
        self.job.advance(bytes.len() as u64)
    }

    /// Fetches the rest, however often the connection breaks, so long as it gets further.
    fn finish(&mut self) -> Result<()> {
        let mut backoff = Backoff::new(RETRIES);
        let mut furthest = self.size;
        while let Some(cause) = self.fetch_rest()? {
            if self.size > furthest {
                furthest = self.size;
                backoff = Backoff::new(RETRIES);
            } else if !backoff.wait("it broke off", None, self.job)? {
                return Err(Error::new(format!("the download broke off: {cause}"))
                    .hint(format!("try again, and it goes on after the {} that came", text::size(self.size))));
            }
        }
        Ok(())
    }

    /// One try. Gives why it broke off, if it did.
    fn fetch_rest(&mut self) -> Result<Option<String>> {
        let promised = self.version.size;
        if promised.is_some_and(|promised| self.size >= promised) {
            return Ok(None);
        }
        let wanted = if promised.is_some() { self.size } else { 0 };
        let (mut body, start) = self.client.open(&self.version.commit, self.file, wanted, self.job)?;
        if start != self.size {
            self.restart()?;
        }
        self.job.begin(format!("downloading {}", self.file), promised.map(|all| all - self.size), Unit::Bytes);
        self.job.set_status(promised.map(|all| format!("{} in all", text::size(all))).unwrap_or_default());
        let mut block = vec![0; BLOCK];
        while promised.is_none_or(|promised| self.size <= promised) {
            match body.read(&mut block) {
                Ok(0) if promised.is_some_and(|promised| self.size < promised) => {
                    return Ok(Some("it ended early".into()));
                }
                Ok(0) => break,
                Ok(read) => {
                    self.out.write_all(&block[..read])?;
                    self.count(&block[..read])?;
                }
                Err(error) => return Ok(Some(error.to_string())),
            }
        }
        Ok(None)
    }

    /// How it differs from what was promised, if it does.
    fn fault(&self) -> Option<String> {
        let Version { size, etag, .. } = self.version;
        let hash: String = self.hash.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        match *size {
            Some(promised) if promised != self.size => Some(format!("is not of the promised {}", text::size(promised))),
            _ if etag.len() == SHA256_DIGITS && *etag != hash => Some("fails its checksum".into()),
            _ => None,
        }
    }
}
