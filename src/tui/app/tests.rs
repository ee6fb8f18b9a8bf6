//! The explorer as a whole: what every pane shares.

use super::{EVERYWHERE, TerminalRequest};
use crate::model::{Model, Provenance, Vectors, Vocabulary};
use crate::tui::look::Glyphs;
use crate::tui::testing::Explorer;
use crate::tui::{Launch, LookArgs, panes};
use crate::workspace::Entry;

/// A model made in this run, with vectors that are the same from run to run.
pub fn unsaved(name: &str, words: Vocabulary) -> Entry {
    let mut random = fastrand::Rng::with_seed(1);
    let vectors = Vectors::new((0..words.len() * 5).map(|_| random.f32() - 0.5).collect::<Vec<_>>(), 5);
    Entry::unsaved(name, Model::new(words, Provenance::default()).with_vectors(vectors))
}

#[test]
fn help_comes_from_the_key_tables() {
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer.press("esc 3 ?").shows("3CosAdd or 3CosMul").shows("put the selected word in focus");
    explorer.lacks("glove-weights").press("G").shows("glove-weights").press("esc").shows("offsets");
    explorer.resize(200, 50).press("?").shows("3CosAdd or 3CosMul").shows("glove-weights").lacks("lines 1–");
    for binding in EVERYWHERE {
        explorer.shows(&binding.help[..binding.help.len().min(30)]);
    }
}

#[test]
fn models_are_switched_opened_and_closed() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("neighbours cat").run("open sample:textbook").shows("cat (not here)").shows("nearest to cherry");
    explorer.press("M ↑ enter").shows("1 of 2").shows("nearest to cat");
    explorer.run("close").shows("nearest to cherry").run("close").shows("No model is open");
}

#[test]
fn no_error_ends_the_run() {
    let mut explorer = Explorer::on(&["no-such-file"]);
    explorer.shows("no-such-file: no such file").run("open sample:tiny").shows("318 words");
    explorer.run("neigbours cat").shows("'neighbours'").run("analogy cat +").shows("expected a word");
    explorer.run("theme mauve").shows("there are default, dark").run("export rows.csv").shows("no answer on screen");
    assert_eq!(explorer.terminal_requests(), []);
}

#[test]
fn the_command_line_completes_and_remembers() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer
        .press(": n e i tab space q u e e tab enter")
        .shows("nearest to queen")
        .press(": ↑")
        .shows(": neighbours queen");
}

#[test]
fn quitting_with_an_unsaved_model_asks_until_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer.add(unsaved("mine", ["a", "b"].into_iter().collect())).press("esc q").shows("mine is not saved");
    explorer.press("esc q s").shows(": save mine.firth").press("esc");
    assert_eq!(explorer.terminal_requests(), []);
    explorer.run(&format!("save \"{}\"", folder.path().join("my file.firth").display())).press("q");
    assert_eq!(explorer.terminal_requests(), [TerminalRequest::Exit(0)]);
}

#[test]
fn what_is_on_screen_is_copied_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer.run("table --rows cherry --cols pie --weight count").press("y Y");
    let rows = "word\tcontext\tcount\tvalue\tword_total\tcontext_total\ncherry\tpie\t442\t442\t486\t512\n";
    let command = "firth sample:textbook table --rows cherry --cols pie --weight count";
    assert_eq!(
        explorer.terminal_requests(),
        [TerminalRequest::Copy(rows.into()), TerminalRequest::Copy(command.into())]
    );
    let export = format!("export {}", folder.path().join("cell.tsv").display());
    explorer.run(&export).shows("wrote").run(&export).shows("--force");
    assert_eq!(std::fs::read_to_string(folder.path().join("cell.tsv")).unwrap(), rows);
}

#[test]
fn a_click_selects_and_a_second_follows() {
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer
        .click("Tables")
        .click("5.51")
        .shows("strawberry × sugar")
        .click("5.51")
        .click("Neighbours")
        .shows("nearest to strawberry");
}

#[test]
fn with_ascii_glyphs_every_pane_is_ascii() {
    let look = LookArgs { glyphs: Some(Glyphs::Ascii), ..LookArgs::default() };
    let mut explorer = Explorer::launch(Launch::default(), &look);
    for _ in panes::PANES {
        for keys in ["tab", "?", "esc"] {
            assert!(explorer.press(keys).screen().is_ascii(), "{}", explorer.screen());
        }
    }
}

#[test]
fn wide_and_combining_words_leave_the_borders_in_line() {
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer.add(unsaved(
        "scripts",
        ["霧猫", "e\u{301}", "\u{301}", "שלום", "مرحبا", "👩‍🔬", &"長".repeat(40)].into_iter().collect(),
    ));
    for _ in panes::PANES {
        let screen = explorer.press("tab").screen();
        for line in screen.lines().filter(|line| line.starts_with('│')) {
            assert!(crate::text::width(line) == 80 && line.ends_with(['│', '╯', '╮']), "{screen}");
        }
    }
}

#[cfg(unix)]
#[test]
fn no_prompt_reads_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let prompts = [
        ("table", "+", "@"),
        ("table", "*", "@"),
        ("neighbours cat", "f", "--only @"),
        ("bias", "L enter", "@"),
        ("bias", "p enter", "@"),
        ("map", "L enter", "@"),
        ("compare cat", "s", "@"),
    ];
    for (command, keys, before) in prompts {
        for stream in ["-", fifo.to_str().unwrap()] {
            let mut explorer = Explorer::on(&["sample:tiny", "sample:textbook"]);
            explorer.run(command).press(keys).type_in(&format!("{before}{stream}")).press("enter");
            assert!(explorer.failure().is_some_and(|error| error.contains("a pipe")), "{}", explorer.screen());
        }
    }
}

#[test]
fn a_file_of_words_can_be_marked_or_added_to_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("words.txt");
    std::fs::write(&file, "coffee\nTEA\n").unwrap();
    let list = format!("@{}", file.display());
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("table --rows cat --cols milk").press("+").type_in(&list).press("enter");
    explorer.shows("coffee").shows("tea × milk").shows("took tea for TEA");
    explorer.run(&format!("mark {list}")).shows("•coffee");
}

#[test]
fn every_match_is_exported_and_copied_and_a_ranking_says_where_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rows.tsv");
    let mut explorer = Explorer::on(&["sample:english"]);
    let words = explorer.vocabulary();
    let words = words.ids().filter(|&id| words.bytes(id).ends_with(b"ing")).count();
    explorer.run("search --regex ing$").run(&format!("export {}", file.display())).press("y");
    assert!(words > 1000);
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 1 + words);
    assert!(
        matches!(&explorer.terminal_requests()[..], [super::TerminalRequest::Copy(text)] if text.lines().count() == 1 + words)
    );
    explorer.run("neighbours frog").press("y").shows("copied the first 100 rows of the ranking");
}
