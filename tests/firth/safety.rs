//! Files that change, are damaged or would be overwritten give an error, and never a wrong answer or a loss.

use std::fs;
use std::path::Path;
use std::process::Command;

use firth::formats::{Destination, ReadOptions};
use firth::job::Job;
use firth::model::{Model, Provenance, Vectors, Vocabulary};
use firth::query::{Context, Query};
use firth::workspace::{self, Workspace};

use crate::support::{Folder, VECTORS, column};

const TEXT: &str = "the cat sat on the mat\nthe dog sat on the cat\nthe cow ate the hay\n";

/// Saves over 8 MiB of vectors, so that they are mapped.
fn save_large(path: &Path, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let words: Vocabulary = (0..33_000).map(|row| format!("w{row}")).collect();
    let values: Vec<f32> = (0..words.len() * 64).map(|_| random.f32() - 0.5).collect();
    let model = Model::new(words, Provenance::default()).with_vectors(Vectors::new(values, 64));
    Destination::new(path, None, true).unwrap().write(&model, &Job::default()).unwrap();
}

fn open_into(workspace: &mut Workspace, path: &Path) {
    workspace.adopt(workspace::open(path, &ReadOptions::default(), &Job::default()).unwrap(), true);
}

/// Runs a line as the explorer does, and gives the start of its answer.
fn ask(workspace: &mut Workspace, line: &str) -> firth::Result<String> {
    let outcome = line.parse::<Query>()?.run(&Context::new(workspace.clone(), Job::default()))?;
    workspace.adopt(outcome.models, true);
    let report = outcome.answer.report();
    Ok((0..report.len().min(3)).map(|row| report.row(row)[0].exact().to_string()).collect())
}

#[test]
fn a_model_that_is_written_over_says_so_and_opens_again_in_its_place() {
    let folder = Folder::new();
    let path = folder.path("m.npy");
    save_large(&path, 1);
    save_large(&folder.path("other.npy"), 2);
    let mut workspace = Workspace::default();
    open_into(&mut workspace, &path);
    let before = ask(&mut workspace, "neighbours w1").unwrap();

    fs::copy(folder.path("other.npy"), &path).unwrap();
    assert!(ask(&mut workspace, "neighbours w1").unwrap_err().to_string().contains("m.npy has changed"));
    assert!(workspace.current().unwrap().is_outdated());
    open_into(&mut workspace, &path);
    assert_eq!((workspace.entries().len(), &*workspace.current().unwrap().name), (1, "m"));
    assert_ne!(ask(&mut workspace, "neighbours w1").unwrap(), before);
}

#[test]
fn a_small_model_and_an_unsaved_one_outlive_their_file() {
    let folder = Folder::new().with("small.txt", VECTORS);
    folder.json("small.txt save small.firth");
    save_large(&folder.path("large.firth"), 1);
    for (file, derive, question) in
        [("small.firth", "info", "neighbours king"), ("large.firth", "centre", "neighbours w1")]
    {
        let mut workspace = Workspace::default();
        open_into(&mut workspace, &folder.path(file));
        ask(&mut workspace, derive).unwrap();
        let before = ask(&mut workspace, question).unwrap();
        fs::write(folder.path(file), "").unwrap();
        assert_eq!(ask(&mut workspace, question).unwrap(), before);
        ask(&mut workspace, &format!("save {}", folder.path(&format!("kept-{file}")).display())).unwrap();
    }
}

#[test]
fn a_folder_is_outdated_by_a_new_model_and_opens_again_whole() {
    let folder = Folder::new().with("run/1.vec", VECTORS).with("run/2.vec", VECTORS);
    // The clock that stamps files may not tick before the next one is written.
    fs::File::open(folder.path("run")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut workspace = Workspace::default();
    open_into(&mut workspace, &folder.path("run"));
    assert!(!workspace.current().unwrap().is_outdated());

    let folder = folder.with("run/3.vec", VECTORS);
    assert!(workspace.current().unwrap().is_outdated());
    open_into(&mut workspace, &folder.path("run"));
    assert_eq!(workspace.entries().iter().map(|entry| &*entry.name).collect::<Vec<_>>(), ["1", "2", "3"]);
}

#[test]
fn a_flipped_bit_in_a_large_section_is_found_by_whatever_reads_it_whole() {
    let folder = Folder::new();
    save_large(&folder.path("m.firth"), 1);
    let mut bytes = fs::read(folder.path("m.firth")).unwrap();
    bytes[4 << 20] ^= 1;
    let folder = folder.with("m.firth", bytes);
    for command in ["info", "neighbours w1", "vector --all", "save new.firth", "save new.npy", "centre -o new.firth"] {
        folder.fails(&format!("m.firth {command}"), 2, &["m.firth: the file is damaged, in its vectors.f32 section"]);
    }
    assert!(!folder.path("new.firth").exists());
}

#[test]
fn an_input_is_never_an_output() {
    let folder = Folder::new().with("s.txt", TEXT).with("m.vec", VECTORS).with("list.txt", "king\nman\nqueen\n");
    let folder = folder.with("texts/a.txt", TEXT).with("texts/b.txt", TEXT);
    fs::hard_link(folder.path("s.txt"), folder.path("hard.txt")).unwrap();
    std::os::unix::fs::symlink("s.txt", folder.path("soft.txt")).unwrap();
    folder.json("count s.txt -o s.firth");
    folder.json("m.vec save m.npy");
    folder.json("m.vec save m.firth");
    for (line, input) in [
        ("train s.txt -o s.txt", "s.txt"),
        ("train s.txt -o hard.txt", "s.txt"),
        ("train soft.txt -o s.txt", "s.txt"),
        ("train s.txt -o soft.txt", "s.txt"),
        ("train texts -o texts/a.txt", "texts/a.txt"),
        ("train s.txt --stop-words @list.txt -o list.txt", "list.txt"),
        ("m.vec save m.vec", "m.vec"),
        ("m.npy save m.vocab.txt", "m.vocab.txt"),
        ("m.firth centre -o m.firth", "m.firth"),
        ("--first 2 m.firth save m.firth", "m.firth"),
        ("s.firth m.firth save m.firth", "m.firth"),
        ("s.txt neighbours cat --export s.txt", "s.txt"),
        ("s.firth neighbours cat --export s.txt", "s.txt"),
        ("m.vec map @list.txt --export list.txt", "list.txt"),
    ] {
        let before = fs::read(folder.path(input)).unwrap();
        let ran = folder.run(line);
        assert!(ran.status == 2 && !ran.err.contains("--force"), "{line}: {ran:?}");
        folder.fails(&format!("{line} --force"), 2, &["is an input"]);
        assert_eq!(fs::read(folder.path(input)).unwrap(), before, "{line}");
    }
    folder.fails("m.firth save m.firth", 2, &["--force"]);
    folder.json("m.firth save m.firth --force");
}

#[test]
fn a_model_in_a_corpus_folder_is_not_read_as_prose() {
    let folder = Folder::new().with("texts/a.txt", TEXT).with("texts/b.txt", TEXT).with("texts/old/m.vec", VECTORS);
    folder.json("texts/old/m.vec save texts/old/m.npy");
    folder.json("texts/old/m.vec save texts/old/m.tsv");
    for line in [
        "count texts -o texts/m.firth",
        "count texts/a.txt texts/old/m.vec -o texts/m.firth --force",
        "texts save texts/m.firth --force",
        "train texts --dim 2 -o texts/m.vec",
        "train texts --dim 2 -o texts/m.vec --force",
    ] {
        let answer = folder.json(line);
        assert!(answer["summary"]["words"] == 9 && answer["notes"].to_string().contains("not prose"), "{answer}");
    }
}

#[test]
fn a_disk_that_fills_leaves_a_series_as_it_was() {
    let many_words: String = (0..3000).map(|word| format!("w{word} x{word} the\n")).collect();
    let folder = Folder::new().with("t/1900.txt", TEXT).with("t/2000.txt", many_words);
    let folder = folder.with("out/1900.firth", "old").with("out/2000.firth", "old");
    let script = "trap '' XFSZ; ulimit -f 32; exec \"$0\" periods t --dim 2 -o out --force";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_firth")]).current_dir(folder.path(""));
    let output = shell.env("XDG_STATE_HOME", folder.path("state")).output().unwrap();
    assert!(output.stderr.windows(10).any(|name| name == b"2000.firth"), "{output:?}");
    assert_eq!(fs::read(folder.path("out/1900.firth")).unwrap(), b"old");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 2);
}

#[test]
fn a_pair_whose_writing_was_cut_short_does_not_open_until_it_is_written_again() {
    let folder = Folder::new().with("m.vec", VECTORS);
    folder.json("m.vec save m.npy");
    let folder = folder.with(".m.vocab.txt.unfinished", "");
    folder.fails("m.npy neighbours king", 2, &["m.vocab.txt", "was not finished"]);
    folder.json("m.vec save m.npy --force");
    assert_eq!(column(&folder.json("m.npy neighbours king -k 1"), "word"), ["man"]);
}
