//! Waiting before another try, twice as long each time.

use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::job::Job;
use crate::text;

const FIRST_WAIT: Duration = Duration::from_millis(500);

/// The longest wait that a server may ask for. The hub counts requests over five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// How soon a cancellation is noticed.
const GLANCE: Duration = Duration::from_millis(100);

pub(super) struct Backoff {
    tries_left: u32,
    next_wait: Duration,
}

impl Backoff {
    pub fn new(retries: u32) -> Self {
        Self { tries_left: retries, next_wait: FIRST_WAIT }
    }

    /// Waits, for as long as the server `asked` if it did, and says whether to try again. `why` is shown meanwhile.
    pub fn wait(&mut self, why: &str, asked: Option<Duration>, job: &Job) -> Result<bool> {
        // A little chance keeps the jobs of a cluster, which failed together, from trying again together.
        let wait = asked.unwrap_or_else(|| self.next_wait.mul_f64(1.0 + fastrand::f64() / 4.0));
        if self.tries_left == 0 || wait > LONGEST_WAIT {
            return Ok(false);
        }
        self.tries_left -= 1;
        self.next_wait *= 2;
        let due = Instant::now() + wait;
        while let Some(left) = due.checked_duration_since(Instant::now()) {
            job.set_status(format!("{why}; trying again in {}", text::duration(left.as_secs_f64().ceil())));
            job.advance(0)?;
            thread::sleep(left.min(GLANCE));
        }
        job.set_status(String::new());
        Ok(true)
    }
}
