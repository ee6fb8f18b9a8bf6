//! Lessons, played by keys.

use crate::lesson::{self, TextStyle};
use crate::tui::app::TerminalRequest;
use crate::tui::testing::Explorer;

/// The most rows that a built-in lesson's strip takes at 80×24.
const STRIP_ROWS: usize = 6;

#[test]
fn every_step_of_every_offline_lesson_shows_what_its_prose_quotes() {
    let only = std::env::var("FIRTH_LESSON").ok();
    let figure = regex::Regex::new(r"\d*\.\d+").unwrap();
    let mut faults = Vec::new();
    for lesson in lesson::catalogue().unwrap().0 {
        let is_offline =
            lesson.steps.iter().flat_map(|step| &step.commands).all(|command| !command.line.command.effects().network);
        if !only.as_ref().map_or(is_offline, |only| *only == lesson.name) {
            continue;
        }
        let mut explorer = Explorer::on(&[]);
        explorer.run(&format!("lesson {}", lesson.name));
        for (number, step) in (1..).zip(&lesson.steps) {
            while !is_offline && explorer.screen().contains("Allow it?") {
                explorer.press("y");
            }
            let screen = explorer.screen();
            let (pane, strip) = screen.rsplit_once("\n━").unwrap();
            let runs = step.prose.iter().flatten();
            let quoted = runs.flat_map(|run| match run.style {
                TextStyle::Quoted => vec![&*run.text],
                TextStyle::None => figure.find_iter(&run.text).map(|found| found.as_str()).collect(),
                TextStyle::Emphasis | TextStyle::Code => Vec::new(),
            });
            let is_shown = |text: &str| {
                regex::Regex::new(&format!(r"(^|\W){}(\W|$)", regex::escape(text))).unwrap().is_match(pane)
            };
            let mut wrong: Vec<_> =
                quoted.filter(|text| !is_shown(text)).map(|text| format!("`{text}` is not on screen")).collect();
            wrong.extend(explorer.failure());
            wrong.extend((strip.lines().count() > STRIP_ROWS + 1).then(|| "the prose is too long".into()));
            if !wrong.is_empty() || only.is_some() {
                println!("{} step {number}\n{screen}\n", lesson.name);
            }
            faults.extend(wrong.into_iter().map(|fault| format!("{} step {number}: {fault}", lesson.name)));
            explorer.press(">");
        }
        explorer.shows("That was the last step").press(">").shows("has ended").press("q");
        assert_eq!(
            explorer.terminal_requests(),
            [TerminalRequest::Exit(0)],
            "{} leaves something to save",
            lesson.name
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn playing(markdown: &str) -> (tempfile::TempDir, Explorer) {
    let folder = tempfile::tempdir().unwrap();
    let mut explorer = Explorer::on(&["sample:tiny"]);
    std::fs::write(folder.path().join("pets.csv"), ",purr,bark\ncat,9,1\ndog,1,9\n").unwrap();
    std::fs::write(folder.path().join("l.md"), markdown.replace("FOLDER", folder.path().to_str().unwrap())).unwrap();
    explorer.run(&format!("lesson {}", folder.path().join("l.md").display()));
    (folder, explorer)
}

#[test]
fn a_student_can_wander_off_and_come_back() {
    let (_folder, mut explorer) = playing(
        "# Pets\n\nCount.\n\n```firth\nopen pets.csv\ntable\nselect dog --column 2\n```\n\nCompare.\n\n```firth\nneighbours cat\n```",
    );
    insta::assert_snapshot!(explorer.screen());
    explorer
        .run("open sample:textbook")
        .run("bias --pairs cherry:digital --extremes")
        .press("ctrl-r")
        .shows("dog × bark");
    explorer.run("open textbook").press(">").shows("cat and dog").shows("2 of 2").press("<").shows("dog × bark");
}

#[test]
fn a_word_that_the_model_lacks_is_reported_before_the_lesson_begins() {
    let (_folder, explorer) = playing("Hello.\n\n```firth\ninfo\n```\n\n```firth\nopen pets.csv\nneighbours cow\n```");
    assert!(explorer.failure().unwrap().ends_with("l.md:9: `cow` is not in this model"));
    assert!(!explorer.screen().contains("Hello"));
}

#[test]
fn a_lesson_writes_no_file_unless_it_is_allowed_to() {
    let (folder, mut explorer) = playing("Save.\n\n```firth\nsave FOLDER/copy.firth\n```");
    explorer.shows("Allow it?").press("n");
    assert!(!folder.path().join("copy.firth").exists());
    explorer.press("ctrl-r y");
    assert!(folder.path().join("copy.firth").exists());
}

#[test]
fn a_model_that_the_user_was_training_is_not_taken_for_the_lessons() {
    let (_folder, mut explorer) = playing("One.\n\n```firth\ninfo\n```\n\nTwo.\n\n```firth\ntable\n```");
    explorer
        .press(":")
        .type_in("train sample:tiny")
        .press("enter >")
        .press("<")
        .press("q")
        .shows("tiny-sgns is not saved");
}

#[test]
fn what_was_done_is_recorded_as_a_lesson_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.md");
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("neighbours tea").press("enter w").run("open sample:textbook").run("table --weight count");
    explorer.run(&format!("record {}", file.display()));
    insta::assert_snapshot!(std::fs::read_to_string(&file).unwrap());
    explorer.run(&format!("lesson {}", file.display())).shows("nearest to tea").press("> >").shows("count rows");
}

#[test]
fn a_recorded_lesson_names_the_files_beside_it_without_their_folder() {
    let (folder, mut explorer) = playing("Count.\n\n```firth\nopen pets.csv\ntable\n```");
    let file = folder.path().join("mine.md");
    explorer.run(&format!("record {}", file.display()));
    assert!(std::fs::read_to_string(file).unwrap().contains("\nopen pets.csv\n"));
}

#[test]
fn a_lesson_asks_before_it_opens_a_file_outside_its_folder_and_a_record_hides_where_that_is() {
    let private = tempfile::tempdir().unwrap();
    let model = private.path().join("mine.csv");
    std::fs::write(&model, ",a,b\nsecret,9,1\nother,1,9\n").unwrap();
    let (folder, mut explorer) = playing(&format!("Look.\n\n```firth\nopen {}\ntable\n```", model.display()));
    explorer.shows("outside its folder").press("n");
    assert!(!explorer.screen().contains("secret"));
    explorer.press("ctrl-r y").shows("secret").press("ctrl-r").shows("secret");
    let file = folder.path().join("record.md");
    explorer.run(&format!("record {}", file.display()));
    assert!(std::fs::read_to_string(file).unwrap().contains("\nopen mine.csv\n"));
}
