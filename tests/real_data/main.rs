//! The second tier: published figures on real data in `$FIRTH_DATA`, whose files docs/real-data.md lists. Run it as
//! `cargo test --release --test real_data -- --ignored`.
#![expect(clippy::unwrap_used)]

/// Ends a test at once, naming it and the file, if any of these files of real data is absent.
macro_rules! needs {
    ($($name:expr),+) => {
        if !crate::has_all(&[$($name),+]) {
            return;
        }
    };
}

mod audit;
mod comparing;
mod corpora;
#[cfg(feature = "contextual")]
mod encoders;
mod evaluating;
mod published;
#[path = "../firth/support.rs"]
#[expect(dead_code, reason = "the first tier uses the rest")]
mod support;

use std::io::Write;
use std::path::PathBuf;

/// The path of a file of real data.
fn data_path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FIRTH_DATA").unwrap_or_default()).join(name)
}

/// The same, quoted for a command line.
fn data(name: &str) -> String {
    shlex::try_quote(&data_path(name).to_string_lossy()).unwrap().into()
}

/// Whether the running test has its files. With `FIRTH_REQUIRE_DATA` set, as in CI, an absent one fails it.
fn has_all(names: &[&str]) -> bool {
    let Some(absent) = names.iter().find(|name| !data_path(name).exists()) else { return true };
    assert!(std::env::var_os("FIRTH_REQUIRE_DATA").is_none(), "{absent} is not in $FIRTH_DATA");
    let thread = std::thread::current();
    // Written directly, since the harness hides what a passing test prints with `eprintln!`.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "skipped {}: {absent} is not in $FIRTH_DATA", thread.name().unwrap()).unwrap();
    false
}
