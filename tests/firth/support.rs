//! Running the real binary in a folder of its own.

use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;

/// Six words in three dimensions, in GloVe's format.
pub const VECTORS: &str = "king 1 1 0\nman 1 0 0\nwoman 0 0 1\nqueen 0 1 1\nNew_York -1 0.5 0\nnothing 0 0 0\n";

/// An empty folder to run firth in, which is also its home.
pub struct Folder(tempfile::TempDir);

/// How a run ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// This folder with a file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// firth, with arguments split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_firth"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env("HOME", self.0.path());
        command.env_remove("XDG_STATE_HOME");
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    /// Runs with something on standard input.
    pub fn feed(&self, line: &str, input: impl Into<Vec<u8>>) -> Ran {
        self.command(line).write_stdin(input).output().unwrap().into()
    }

    /// The answer to a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("--format json {line}"));
        assert_eq!(ran.status, 0, "firth {line}: {}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// Checks that a command fails with a status, prints no answer, and says all of some things.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, said: &[&str]) {
        let ran = self.run(line);
        assert!(
            ran.status == status && ran.out.is_empty() && said.iter().all(|part| ran.err.contains(part)),
            "{ran:?}"
        );
    }
}

/// One field of every row of an answer.
pub fn column(answer: &Value, field: &str) -> Vec<Value> {
    answer["rows"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} is not {expected}");
}
