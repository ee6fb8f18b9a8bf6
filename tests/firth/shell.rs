//! firth among other programs: pipes, exit statuses, mistakes and hostile words.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Folder, VECTORS};

fn folder() -> Folder {
    Folder::new().with("v.txt", VECTORS)
}

#[test]
fn a_pipe_gets_tsv_and_a_model_can_come_down_one() {
    assert_eq!(folder().feed("- neighbours woman --only king", VECTORS).out, "word\tcosine\nking\t0\n");
    assert_eq!(folder().run("v.txt similarity man woman").out, "cosine\n0\n");
}

#[test]
fn each_line_is_answered_as_it_arrives() {
    let folder = folder();
    let mut firth = Command::new(env!("CARGO_BIN_EXE_firth"));
    firth.arg(folder.path("v.txt")).args(["neighbours", "-", "-k", "1", "--format", "json"]);
    let mut firth = firth.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut answers = BufReader::new(firth.stdout.take().unwrap()).lines();
    for (line, expected) in [("man", "\"king\""), ("kong", "is not in this model"), ("king - man + woman", "\"queen\"")]
    {
        writeln!(firth.stdin.as_ref().unwrap(), "{line}\r").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(expected));
    }
    assert_eq!(firth.wait().unwrap().code(), Some(1));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        Command::new(env!("CARGO_BIN_EXE_firth")).args(["sample:textbook", "table"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_wrong_question_says_where_and_what_to_try() {
    let folder = folder();
    folder.fails("v.txt neighbours kong", 1, &["`kong` is not in this model", "did you mean king?"]);
    folder.fails("v.txt neighbours nothing", 1, &["no cosine"]);
    folder.fails("v.txt search zzzz", 1, &["no word matches"]);
    folder.fails("v.txt analogy king - + man", 2, &["column 8", "expected a word"]);
    folder.fails("v.txt analogy king - king", 2, &["cancel out"]);
    folder.fails("v.txt table", 2, &["no co-occurrence counts", "attach CORPUS"]);
    folder.fails("v.txt neighbours king -k 0", 2, &["from 1 up"]);
}

#[test]
fn a_wrong_command_line_never_gets_an_answer_from_the_sample() {
    let folder = folder();
    folder.fails("neighbours v.txt king", 2, &["try: firth v.txt neighbours king"]);
    folder.fails("info sample:tiny", 2, &["try: firth sample:tiny info"]);
    folder.fails("v.txt neigbours king", 2, &["did you mean the command `neighbours`?"]);
    folder.fails("v.txt", 2, &["needs a terminal", "neighbours"]);
    folder.fails("- neighbours -", 2, &["only once"]);
    assert!(folder.run("neighbours cat").err.contains("no model was named"));
}

#[test]
fn a_wrong_file_says_where_and_what_to_try() {
    let folder =
        folder().with("empty.txt", "").with("cut.vec", "3 2\na 1 2\nb 1").with("picture.png", b"\x89PNG\r\n\x1a\n\0\0");
    folder.fails("missing.txt info", 2, &["missing.txt: no such file"]);
    folder.fails("empty.txt info", 2, &["empty.txt", "empty"]);
    folder.fails("cut.vec info", 2, &["cut.vec:3", "cut short"]);
    folder.fails("picture.png info", 2, &["picture.png"]);
}

#[test]
fn a_file_is_replaced_only_by_force_and_refused_before_the_work() {
    let folder = folder().with("old.firth", "precious").with("broken.vec", "3 2\na 1");
    folder.fails("broken.vec save old.firth", 2, &["old.firth", "--force"]);
    assert_eq!(std::fs::read(folder.path("old.firth")).unwrap(), b"precious");
    folder.json("v.txt save old.firth --force");
    assert_eq!(folder.json("old.firth info")["summary"]["words"], 6);
}

#[test]
fn escape_sequences_in_words_and_names_reach_no_terminal() {
    let name = "\x1b[31m.txt";
    let folder = Folder::new().with(name, "cat 1 0\ncat\x1b]0;x\x07 1 1\n\u{9b}2J\u{202e}cat 0 1\n");
    for command in
        ["neighbours cat", "neighbours cta\x1b[2J", "search cat", "info", "analogy cat - \x1b[2J +", "--\x1b[2J"]
    {
        for format in ["table", "tsv", "csv", "json"] {
            let ran = folder.run(&format!("'{name}' {command} --format {format}"));
            let all = format!("{}{}", ran.out, ran.err);
            assert!(!all.is_empty() && !all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{ran:?}");
        }
    }
}

#[test]
fn completions_and_the_manual_know_the_commands() {
    for line in ["completions bash", "completions zsh", "completions fish", "man", "--help"] {
        assert!(folder().run(line).out.contains("neighbours"), "{line}");
    }
}

#[test]
fn the_short_help_fits_a_screen_and_the_long_one_has_every_subject() {
    let [short, long] = ["-h", "--help"].map(|option| folder().run(option).out);
    assert!(short.lines().count() < 24 && short.contains("Start here:") && !short.contains("weat"), "{short}");
    let places = ["Start here:", "Examples:", "Bias:", "  weat ", "--format"].map(|part| long.find(part).unwrap());
    assert!(places.is_sorted(), "{long}");
    assert!(folder().run("weat --help").out.contains("firth weat science"));
}

#[test]
fn an_option_with_no_effect_is_an_error() {
    let folder = folder().with("c.txt", "some words of prose\n");
    folder.json("v.txt save v.bin");
    for (line, option) in [
        ("v.bin --vocab c.txt info", "--vocab"),
        ("v.txt info --member nonsense", "--member"),
        ("c.txt info --member nonsense", "--member"),
        ("v.bin info --encoding latin1", "--encoding"),
        ("sample:tiny info --as glove", "--as"),
        ("sample:tiny --encoding latin1", "--encoding"),
        ("count c.txt -o c.firth --first 2", "--first"),
        ("count c.txt -o c.firth --vocab c.txt", "--vocab"),
        ("man --first 2", "--first"),
        ("v.txt info --theme light", "--theme"),
        ("--colors 16 v.txt info", "--colours"),
        ("v.txt info --force", "--force"),
        ("v.txt info --export a.csv --format json", "--format"),
        ("v.txt --format json", "--format"),
        ("lesson --export a.csv", "--export"),
        ("man -i", "-i"),
    ] {
        folder.fails(line, 2, &[&format!("{option} has no effect")]);
    }
}

#[test]
fn a_reading_option_may_follow_the_command_and_need_suit_only_one_model() {
    let folder = folder().with("latin.txt", b"un caf\xe9 noir\n").with("m.tsv", "0.5\t1.5\n1.5\t0.5\n");
    let folder = folder.with("names", "king\nman\n");
    assert_eq!(folder.json("v.txt info --first 2")["summary"]["words"], 2);
    assert_eq!(folder.json("v.txt vector --first=2 --as glove -- man")["rows"][0]["word"], "man");
    folder.json("count latin.txt --encoding latin1 -o c.firth");
    assert_eq!(folder.run("v.txt m.tsv info --vocab names").status, 0);
    folder.fails("v.txt info -i --theme light", 2, &["needs a terminal"]);

    // After `save`, `--as` is the format to write.
    folder.json("--as glove v.txt save out --as word2vec-text --first 3");
    assert!(std::fs::read_to_string(folder.path("out")).unwrap().starts_with("3 3\n"));
}
