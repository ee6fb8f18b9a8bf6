use std::path::Path;

use crate::tui::Launch;
use crate::tui::look::LookArgs;
use crate::tui::remembered::Store;
use crate::tui::testing::Explorer;

fn start(state: &Path, models: &[&str]) -> Explorer {
    let models = models.iter().map(Into::into).collect();
    Explorer::launch(Launch { models, store: Some(Store::at(state.into())), ..Launch::default() }, &LookArgs::default())
}

fn resume(state: &Path) -> Explorer {
    let store = Store::at(state.into());
    let resumed = Some(store.resume().unwrap());
    Explorer::launch(Launch { resumed, store: Some(store), ..Launch::default() }, &LookArgs::default())
}

#[test]
fn the_models_pane_trail_and_marks_come_back() {
    let state = tempfile::tempdir().unwrap();
    let mut explorer = start(state.path(), &["sample:textbook", "sample:tiny"]);
    explorer.run("open tiny").run("focus tea").run("mark cat,dog").run("neighbours coffee").press("j k");
    let before = explorer.screen();
    explorer.quit();

    let mut explorer = resume(state.path());
    assert_eq!(explorer.screen(), before);
    explorer.press("[").shows("nearest to tea").press("M").shows("textbook");
}

#[test]
fn a_lesson_comes_back_at_its_step() {
    let state = tempfile::tempdir().unwrap();
    let mut explorer = start(state.path(), &["sample:tiny"]);
    explorer.run("lesson ppmi --step 3");
    let prose = |explorer: &Explorer| explorer.screen().lines().skip(3).collect::<Vec<_>>().join("\n");
    let before = prose(&explorer);
    explorer.hang_up();
    assert_eq!(prose(&resume(state.path())), before);
}

#[test]
fn two_runs_at_once_both_leave_their_commands() {
    let state = tempfile::tempdir().unwrap();
    let mut earliest = start(state.path(), &["sample:tiny"]);
    earliest.run("focus cat").run("focus dog");
    earliest.quit();
    let [mut first, mut second] = [(); 2].map(|()| start(state.path(), &["sample:tiny"]));
    first.run("focus tea");
    second.run("focus cat");
    first.quit();
    second.quit();
    assert_eq!(Store::at(state.path().into()).history().unwrap().commands, ["focus dog", "focus tea", "focus cat"]);
    start(state.path(), &["sample:tiny"]).press("esc : ↑ ↑").shows("focus tea");
}

#[test]
fn a_recent_model_opens_from_the_menu_with_its_options() {
    let state = tempfile::tempdir().unwrap();
    let file = state.path().join("pets.txt");
    std::fs::write(&file, "cat 1 0\ndog 1 1\nnewt 0 1\n").unwrap();
    let mut explorer = start(state.path(), &["sample:tiny"]);
    explorer.run(&format!("open {} --first 2", file.display()));
    explorer.quit();

    let mut explorer = start(state.path(), &["sample:tiny"]);
    explorer.press("esc M").shows("recent").press("↓ enter");
    assert_eq!(explorer.vocabulary().len(), 2);
}

#[test]
fn an_unsaved_model_outlives_hang_ups_and_other_runs_until_it_is_given_up() {
    let state = tempfile::tempdir().unwrap();
    let mut explorer = start(state.path(), &["sample:tiny"]);
    explorer.run("count sample:tiny --window 1").run("neighbours tea");
    let before = explorer.screen();
    explorer.hang_up();

    let mut other = start(state.path(), &["sample:textbook"]);
    other.shows("firth --resume");
    other.quit();
    resume(state.path()).hang_up();

    let mut explorer = resume(state.path());
    assert_eq!(explorer.screen(), before);
    assert!(Store::at(state.path().into()).newest_kept().is_none());
    explorer.press("q").shows("is not saved");
    explorer.quit();
    assert_eq!(state.path().join("kept").read_dir().unwrap().count(), 0);
    resume(state.path()).shows("was not saved, so it is not open again");
}

#[test]
fn a_job_that_was_cut_off_is_offered_with_the_reason() {
    let state = tempfile::tempdir().unwrap();
    start(state.path(), &["sample:tiny"]).quit();
    let store = Store::at(state.path().into());
    let mut resumed = store.resume().unwrap();
    resumed.snapshot.unfinished = Some("train sample:tiny --epochs 2".into());
    let launch = Launch { resumed: Some(resumed), store: Some(store), ..Launch::default() };
    let mut explorer = Explorer::launch(launch, &LookArgs::default());
    explorer.shows("This job was cut off").lacks("no command matches").press("enter").shows("2.0 of 2 epochs");
}

#[test]
fn a_model_that_has_gone_is_named_and_the_rest_come_back() {
    let state = tempfile::tempdir().unwrap();
    let file = state.path().join("pets.txt");
    std::fs::write(&file, "cat 1 0\ndog 1 1\n").unwrap();
    start(state.path(), &[file.to_str().unwrap(), "sample:tiny"]).quit();
    std::fs::remove_file(file).unwrap();
    resume(state.path()).shows("did not open again").type_in("tea").shows("coffee");
}

#[test]
fn a_damaged_history_is_reported_and_replaced() {
    let state = tempfile::tempdir().unwrap();
    std::fs::write(state.path().join("history.json"), "{").unwrap();
    let mut explorer = start(state.path(), &["sample:tiny"]);
    explorer.shows("The history starts afresh");
    explorer.quit();
    start(state.path(), &["sample:tiny"]).lacks("afresh");
}
