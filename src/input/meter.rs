//! Counting the stored bytes that are read: for progress, and to refuse a file that unpacks without end.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Stream, buffered};
use crate::error::Error;
use crate::job::Job;

/// How many bytes a file may unpack to, however small it is.
pub(super) const ALLOWANCE: u64 = 64 << 20;

/// How many more it may unpack to for each stored byte. Text and vectors give 1 to 10; gzip can give 1,000.
const RATIO: u64 = 200;

/// The count of stored bytes that have been read from one source.
#[derive(Clone)]
pub(super) struct Meter {
    job: Job,
    stored: Arc<AtomicU64>,
}

impl Meter {
    pub fn new(job: &Job) -> Self {
        Self { job: job.clone(), stored: Arc::default() }
    }

    /// Stored bytes, which advance the job as they are read.
    pub fn count(&self, reader: impl Read + Send + 'static) -> Stream {
        buffered(Counted { reader, meter: self.clone() })
    }

    /// What the stored bytes unpack to. Reading fails as soon as that is past the limit.
    pub fn limit(&self, reader: Stream, allowance: u64) -> Stream {
        buffered(Limited { reader, meter: self.clone(), allowance, unpacked: 0 })
    }
}

struct Counted<R> {
    reader: R,
    meter: Meter,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        self.meter.stored.fetch_add(read as u64, Ordering::Relaxed);
        self.meter.job.advance(read as u64)?;
        Ok(read)
    }
}

struct Limited {
    reader: Stream,
    meter: Meter,
    allowance: u64,
    unpacked: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        self.unpacked += read as u64;
        if self.unpacked > self.allowance + RATIO * self.meter.stored.load(Ordering::Relaxed) {
            let error = Error::new(format!("it unpacks to more than {RATIO} times its size, which is the limit"));
            return Err(error.hint("if you trust the file, unpack it yourself and open the result").into());
        }
        Ok(read)
    }
}
