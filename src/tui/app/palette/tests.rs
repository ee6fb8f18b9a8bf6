//! The palette, the file picker and typing in menus, by keys in and screen out.

use super::GRAMMAR;
use crate::tui::app::{EVERYWHERE, TerminalRequest};
use crate::tui::panes::{self, PANES};
use crate::tui::testing::Explorer;

const VECTORS: &str = "moon 1 0\nsun 1 1\nstar 0 1\n";

/// The explorer on the tiny sample, with this typed after `:`.
fn typed(line: &str) -> Explorer {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.press(":").type_in(line);
    explorer
}

#[test]
fn it_opens_on_the_subjects_and_a_command_brings_its_options() {
    let mut explorer = typed("");
    insta::assert_snapshot!("subjects", explorer.screen());
    explorer.press("↓ ↓ enter").shows(": neighbours ").shows("Such as: neighbours frog").shows("--only LIST");
    explorer.type_in("cat").press("enter").shows("nearest to cat");
}

#[test]
fn a_command_is_found_by_scattered_letters_or_by_its_purpose() {
    typed("nbrs").press("enter").shows(": neighbours ");
    typed("near-copies").press("enter").shows(": duplicates ");
    typed("missing word").press("tab").shows(": gap");
    typed("zzz").shows("no command matches").press("enter").shows("unrecognized subcommand");
}

#[test]
fn enter_runs_only_what_stands_on_the_line() {
    let mut explorer = typed("qui");
    assert_eq!(explorer.press("enter").shows(": quit").terminal_requests(), []);
    assert_eq!(explorer.press("enter").terminal_requests(), [TerminalRequest::Exit(0)]);
    assert_eq!(typed("q").press("enter").terminal_requests(), [TerminalRequest::Exit(0)]);
    assert_eq!(typed("leave").click("Leave the explorer").shows(": quit").terminal_requests(), []);
    typed("bias").press("↓ enter").shows(": bias-trend");
    typed("").press("enter").lacks("Start here");
}

#[test]
fn tab_completes_commands_options_values_and_lists() {
    for whole in
        ["analogy", "analogy a --method", "analogy a --method mul", "bias --words list:animals", "open sample:textbook"]
    {
        typed(&whole[..whole.len() - 2]).press("tab").type_in("!").shows(&format!(": {whole}!"));
    }
}

#[test]
fn an_option_is_chosen_and_then_its_value() {
    let mut explorer = typed("analogy king - man + woman --mthd");
    explorer.press("↓ enter ↓ ↓ enter").shows(": analogy king - man + woman --method mul");
    typed("neighbours cat").press("↓ ↓ enter").shows(": neighbours cat -");
}

#[test]
fn the_arrows_walk_the_history_from_an_empty_line_and_spare_a_typed_one() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("focus cat").run("info").press(": ↑").shows(": info").press("↑").shows(": focus cat");
    explorer.press("↓ ↓").shows("Start here").type_in("odd a b").press("↓ ↑ ↑ ↑").shows(": odd a b");
}

#[test]
fn keys_name_real_commands_and_are_shown_beside_them() {
    let own = panes::key_tables().into_iter().flat_map(|(_, hints)| hints).map(|hint| hint.command);
    let named =
        own.chain(EVERYWHERE.iter().map(|binding| binding.command)).chain(PANES.iter().map(|pane| pane.command));
    for name in named.filter(|name| !name.is_empty()) {
        assert!(GRAMMAR.find_subcommand(name).is_some(), "no command is called {name}");
    }
    for (command, key) in [("open", "M"), ("analogy", "3")] {
        let screen = typed(command).screen();
        let row = screen.lines().find(|line| line.contains('▶') && line.contains(command)).unwrap();
        assert!(row.contains(&format!("  {key}  ")), "{row}");
    }
    typed("save").lacks(" s  Write the model").press("esc esc 9 :").type_in("save").shows(" s  Write the model");
}

#[test]
fn the_picker_goes_into_folders_and_out_and_quotes_names() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("my models")).unwrap();
    std::fs::write(folder.path().join("my models/night sky.txt"), VECTORS).unwrap();
    std::fs::write(folder.path().join(".hidden"), "").unwrap();
    let mut explorer = typed(&format!("open {}/", folder.path().display()));
    explorer.lacks(".hidden").type_in(".").shows(".hidden").press("backspace");
    explorer.press("↓ ↓ ↓ enter").shows("night sky.txt").shows("26 B");
    explorer.press("←").lacks("night sky.txt").press("↓ ↓ →");
    explorer.type_in("sky").press("tab").shows("my models/night sky.txt\"").press("enter").shows("moon");
    typed(&format!("open {}/none/", folder.path().display())).shows("no such file");
    typed("open hf:owner/na").lacks("no such file");
}

#[cfg(unix)]
#[test]
fn a_hostile_file_name_is_spelt_out_and_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a\x1b[2J\n\"b\".txt"), VECTORS).unwrap();
    let mut explorer = typed(&format!("open {}/a", folder.path().display()));
    explorer.shows(r#"a\x1b[2J\x0a"b".txt"#).press("↓ enter enter").shows("moon");
}

#[test]
fn a_views_line_has_the_picker_too() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hot drinks.txt"), "coffee\n").unwrap();
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("table --rows cat --cols milk").press("+").type_in(&format!("@{}/hot", folder.path().display()));
    explorer.shows("hot drinks.txt").press("tab enter").shows("coffee");
}

#[test]
fn a_menu_is_narrowed_by_typing_and_chooses_nothing_unseen() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.press("esc M").type_in("qqq").shows("nothing matches").press("enter").shows("nothing matches");
    explorer.press("ctrl-u").type_in("jurafsky").lacks("sample:topics").press("enter").shows("cherry");
}
