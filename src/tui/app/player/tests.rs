//! Lessons, played by keys.

use super::check_lesson;
use crate::lesson;
use crate::tui::Launch;
use crate::tui::app::TerminalRequest;
use crate::tui::testing::Explorer;

#[test]
fn every_step_of_every_offline_lesson_shows_what_its_prose_quotes() {
    let only = std::env::var("FIRTH_LESSON").ok();
    let mut faults = Vec::new();
    for lesson in lesson::catalogue().unwrap().0 {
        let is_offline =
            lesson.steps.iter().flat_map(|step| &step.commands).all(|command| !command.line.command.effects().network);
        if !only.as_ref().map_or(is_offline, |only| *only == lesson.name) {
            continue;
        }
        let checked = check_lesson(Launch::default(), lesson.name.as_ref(), !is_offline).unwrap();
        let wrong: Vec<_> = checked.faults.iter().map(crate::Error::headline).chain(checked.remarks).collect();
        for (step, screen) in &checked.screens {
            if only.is_some() || wrong.iter().any(|fault| fault.contains(&format!("step {step}:"))) {
                println!("{} step {step}\n{screen}\n", lesson.name);
            }
        }
        faults.extend(wrong);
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

const QUESTIONS: &str = "# Pets

## Counts

```firth
open pets.csv
table --weight count
```

## A number

What is the cosine of cat and dog?

```firth
ask cosine
similarity cat dog --weight count
```

It is **0.2195**, as they share little.

## A choice

Which goes with dog?

- purr
- bark

```firth
table --weight count
ask context
collocations dog --by count --min-count 1
```
";

#[test]
fn a_question_covers_the_pane_until_it_is_tried_and_the_lesson_keeps_the_score() {
    let (_folder, mut explorer) = playing(QUESTIONS);
    explorer.press(">").lacks("purr").lacks("0.2195").lacks("share little").press("enter").shows("your answer");
    explorer.type_in("0.22").press("enter").shows("Right. The answer is 0.2195.").shows("share little");
    explorer.press(">").shows("count(w)").shows("▶ a  purr   b  bark");
    explorer.press("b a enter").shows("Not purr. The answer is bark.").press("ctrl-r ↓ enter").shows("Right.");
    explorer.press(">").shows("Right at the first try: 1 of 2").press(">").shows("has ended");
}

#[test]
fn an_answer_is_revealed_from_the_lessons_own_model_wherever_the_student_has_been() {
    let (_folder, mut explorer) = playing(QUESTIONS);
    explorer.press(">").run("open sample:textbook").run("table").shows("cherry").shows("ctrl-r answer");
    explorer.press(">").shows("The answer is 0.2195.").lacks("Right").lacks("cherry");
}

#[test]
fn a_question_with_no_answer_is_reported_before_the_lesson_begins() {
    let (_folder, explorer) = playing(&QUESTIONS.replace("ask cosine", "ask cosin"));
    assert!(explorer.failure().unwrap().ends_with("l.md:15: the answer has no `cosin`"));
}

#[test]
fn a_lesson_starts_at_any_step_with_what_the_earlier_ones_made_and_leaves_nothing_to_save() {
    let (folder, mut explorer) = playing(
        "```firth\ninfo\n```\nHow many?\n```firth\nask word\ncount sample:tiny --window 1\nneighbours tea\n```\n---\n```firth\nneighbours cow\n```",
    );
    explorer.run("lesson --step 4").shows("there is no step 4");
    explorer.run("lesson --step 3").shows("tiny-w1").shows("nearest to cow").run("lesson --stop");
    explorer.run(&format!("lesson {} --step 3", folder.path().join("l.md").display())).shows("3 of 3").shows("tiny-w1");
    explorer.press("<").shows("your answer").press("> > > > q");
    assert_eq!(explorer.terminal_requests(), [TerminalRequest::Exit(0)]);
}

#[test]
fn titles_formulas_tables_and_questions_are_drawn_at_any_size() {
    let slides =
        "# T\n## Part one\n## Cosine\n$$\\cos = \\frac{v \\cdot w}{|v| |w|}$$\n## Pets\nword|count\n-|-:\n**cat**|9\n";
    let (_folder, mut explorer) = playing(&format!("{slides}\n{QUESTIONS}"));
    let slides = [explorer.screen(), explorer.press(">").screen()];
    insta::assert_snapshot!(slides.map(|screen| screen.lines().skip(2).collect::<Vec<_>>().join("\n")).join("\n"));
    explorer.press(">").shows(" word │ count\n ─────┼──────\n cat  │     9");
    explorer.run("lesson --step 1").resize(12, 8).shows("Part one");
    for _ in 0..9 {
        for (width, height) in [(0, 0), (1, 1), (7, 3), (12, 30), (200, 50)] {
            explorer.resize(width, height);
        }
        explorer.press(">");
    }
    explorer.shows("That was the last step");
}

#[test]
fn a_model_that_is_open_already_is_not_opened_twice() {
    let (folder, mut explorer) = playing("```firth\nopen --only sample:textbook\ntable\n```");
    explorer
        .run("lesson --stop")
        .run("open sample:tiny")
        .run(&format!("lesson {}", folder.path().join("l.md").display()));
    explorer.shows("cherry").lacks("textbook-2");
}

#[test]
fn random_keys_among_slides_and_questions_never_lose_the_lesson() {
    let (folder, mut explorer) = playing(&format!("## Part one\n{QUESTIONS}\n## Part two\n"));
    let keys: Vec<_> = "> > > < < enter enter esc tab ctrl-r ↓ ↑ a b 1 9 . backspace".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        if random.usize(..10) == 0 {
            explorer.resize(random.u16(1..100), random.u16(1..30));
        }
        // Past the end, the lesson would stop.
        let is_at_end = explorer.resize(80, 24).screen().contains("5 of 5");
        explorer.press(if is_at_end { "ctrl-r <" } else { random.choice(&keys).unwrap() });
    }
    explorer.press("ctrl-r esc").run(&format!("lesson {} --step 3", folder.path().join("l.md").display()));
    explorer.type_in("0.22").press("enter").shows("Right.");
}

#[test]
fn a_command_that_shows_nothing_does_not_uncover_what_an_earlier_step_showed() {
    let (_folder, mut explorer) = playing(
        "```firth\nneighbours tea\n```\nWhich?\n```firth\ncount sample:tiny --window 3\nask word\nneighbours tea\n```",
    );
    explorer.shows("coffee").press(">").shows("tiny-w3").lacks("coffee").press(">").shows("The answer is coffee");
}
