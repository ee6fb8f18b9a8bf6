//! A checkpoint's tables one by one, and `--follow` from the shell.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Folder, column};

#[test]
fn two_tables_of_one_checkpoint_are_compared_in_one_command() {
    let checkpoint = include_bytes!("../fixtures/pickles/nested.pt");
    let folder = Folder::new().with("run#1/step.pt", checkpoint).with("v.txt", "cat 1 0.5\ndog 0.5 1\n");
    let answer = folder.json("'run#1/step.pt' 'run#1/step.pt#exp_avg' changes --method norm");
    assert_eq!(answer["summary"]["models"], json!(["step", "step#exp_avg"]));
    assert_eq!(column(&answer, "change"), [1.0, 1.0]);
    folder.fails("'run#1/step.pt#head' info", 2, &["no tensor called head", "model.encoder.weight"]);
    folder.fails("'v.txt#head' info", 2, &["#head has no effect"]);
}

#[test]
fn each_new_checkpoint_is_answered_until_a_check_fails() {
    let table = |dog: &str| format!("2 2\ncat 1 0.5\ndog {dog}\n");
    let folder = Folder::new().with("run/step-1.vec", table("0 1"));
    let mut firth = Command::new(env!("CARGO_BIN_EXE_firth"))
        .args(["run", "info", "--fail-on", "non-finite", "--follow", "--format", "json"])
        .current_dir(folder.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(firth.stdout.take().unwrap()).lines();
    let mut next = || {
        serde_json::from_str::<serde_json::Value>(&lines.next().unwrap().unwrap()).unwrap()["summary"]["checkpoint"]
            .clone()
    };
    let first = next();
    let _folder = folder.with("run/step-2.vec", table("0 nan"));
    let second = next();
    assert_eq!((first, second, firth.wait().unwrap().code()), (json!("step-1"), json!("step-2"), Some(1)));
}

#[test]
fn only_a_question_about_a_file_or_folder_is_followed() {
    let folder = Folder::new();
    folder.fails("--follow info", 2, &["nothing to follow"]);
    folder.fails("sample:tiny --follow info", 2, &["cannot be followed"]);
    folder.fails("run/ --follow save a.firth", 2, &["writes no file"]);
    folder.fails("run/ chnages --follow", 2, &["no such file"]);
}
