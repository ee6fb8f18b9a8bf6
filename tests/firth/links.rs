//! The way from a saved model to its text and its encoder: it names no private folder, and leads to no other file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::support::{Folder, column};

const TEXT: &str = "the cat sat on the mat\nthe dog sat on the cat\n";

fn mentions(folder: &Folder, file: &str, text: &str) -> bool {
    memchr::memmem::find(&fs::read(folder.path(file)).unwrap(), text.as_bytes()).is_some()
}

fn lines(folder: &Folder, model: &str) -> usize {
    column(&folder.json(&format!("{model} concordance cat")), "line").len()
}

#[test]
fn a_text_that_was_edited_or_swapped_shows_no_line() {
    let folder = Folder::new().with("a.txt", TEXT).with("secret.txt", "my cat is the password\n");
    folder.json("count a.txt -o m.firth");
    assert_eq!(lines(&folder, "m.firth"), 2);

    // The change comes after the one line that is asked for.
    let folder = folder.with("a.txt", TEXT.replace("dog", "hog"));
    folder.fails("m.firth concordance cat -k 1", 2, &["a.txt: this is not the text that was counted"]);
    fs::remove_file(folder.path("a.txt")).unwrap();
    folder.fails("m.firth concordance cat", 2, &["a.txt: the text that was counted is not here"]);
    std::os::unix::fs::symlink("secret.txt", folder.path("a.txt")).unwrap();
    folder.fails("m.firth concordance cat", 2, &["not the text that was counted"]);

    let folder = folder.with("a.txt", TEXT.replace('\n', "\r\n"));
    assert_eq!(lines(&folder, "m.firth"), 2);
}

#[test]
fn a_saved_model_names_no_other_folder_and_still_finds_its_text() {
    let maker = Folder::new().with("study/private/a.txt", TEXT).with("study/out/.keep", "");
    maker.json("count study/private/a.txt -o study/out/m.firth");
    assert!(!mentions(&maker, "study/out/m.firth", "private"));
    assert_eq!(maker.path(".local/state/firth").metadata().unwrap().permissions().mode() & 0o777, 0o700);

    fs::copy(maker.path("study/out/m.firth"), maker.path("copy.firth")).unwrap();
    assert_eq!(lines(&maker, "copy.firth"), 2);
    fs::rename(maker.path("study"), maker.path("moved")).unwrap();
    assert_eq!(lines(&maker, "moved/out/m.firth"), 2);

    let stranger = Folder::new().with("m.firth", fs::read(maker.path("copy.firth")).unwrap());
    stranger.fails("m.firth concordance cat", 2, &["a.txt: the text that was counted is not here"]);
    assert_eq!(lines(&stranger.with("a.txt", TEXT), "m.firth"), 2);
}

/// The fixture was trained on `../private/a.txt`, debiased with `@../private/pairs.txt`, and had `../private/b.txt`
/// attached. Never write it again.
#[test]
fn a_file_of_the_first_version_keeps_its_text_and_loses_its_folders_when_saved_again() {
    let old = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1-paths.firth")).unwrap();
    let folder = Folder::new().with("out/m.firth", old).with("private/b.txt", TEXT);
    assert_eq!(lines(&folder, "out/m.firth"), 2);
    assert!(mentions(&folder, "out/m.firth", "private/pairs.txt"));

    folder.json("out/m.firth save out/m.firth --force");
    assert!(!mentions(&folder, "out/m.firth", "private"));
    assert_eq!(lines(&folder, "out/m.firth"), 2);
}

#[cfg(feature = "contextual")]
#[test]
fn embedded_lines_find_an_encoder_in_a_folder_that_they_do_not_name() {
    let folder = Folder::new().with("out/lines.txt", "his loan\nthe river\n");
    crate::tiny_encoder::write(&folder.path("private/bert"), "bert");
    folder.json("private/bert embed out/lines.txt -o out/lines.firth");
    assert!(!mentions(&folder, "out/lines.firth", "private"));
    assert_eq!(column(&folder.json("out/lines.firth find his loan"), "word")[0], "his loan");

    fs::remove_dir_all(folder.path(".local")).unwrap();
    folder.fails("out/lines.firth find his loan", 2, &["out/encoder"]);
    fs::rename(folder.path("private/bert"), folder.path("out/encoder")).unwrap();
    assert_eq!(column(&folder.json("out/lines.firth find his loan"), "word")[0], "his loan");
}
