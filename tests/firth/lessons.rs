//! Lessons from the shell: the list, handouts and mistakes.

use crate::support::{Folder, column};

#[test]
fn the_lessons_are_listed_from_the_tour_on() {
    assert_eq!(column(&Folder::new().json("lesson"), "name")[0], "tour");
}

#[test]
fn a_handout_has_its_results_in_place_and_writes_nothing_unasked() {
    let lesson = "\u{feff}# Pets\r\n\r\n## Counts\r\n\r\nLook.\r\n\r\n```firth\r\nopen pets.csv\r\ntable --rows @rows.txt\r\nsave copy.firth\r\n```\r\n\r\nWhy?\r\n";
    let folder = Folder::new()
        .with("class/l.md", lesson)
        .with("class/pets.csv", ",purr,bark\ncat,9,1\ndog,1,9\n")
        .with("class/rows.txt", "cat");
    insta::assert_snapshot!(folder.run("lesson class/l.md --print").out);
    assert!(!folder.path("copy.firth").exists());
    assert_eq!(folder.run("lesson class/l.md --print --allow").status, 0);
    assert!(folder.path("copy.firth").exists());
}

#[test]
fn mistakes_are_reported_with_their_lines() {
    let folder =
        Folder::new().with("l.md", "```firth\nopen sample:textbook\nneighbours lemon\ntable --rows @gone.txt\n```");
    folder.fails("lesson l.md", 2, &["l.md:3: `lemon` is not in this model", "l.md:4: gone.txt: no such file"]);
    folder.fails("lesson toor", 2, &["there is no lesson `toor`", "tour"]);
}

#[cfg(unix)]
#[test]
fn a_handout_reads_outside_its_folder_only_with_leave_and_names_no_folder_there() {
    let folder = Folder::new().with("private/words.txt", "Word\ncherry\ndigital").with("class/.keep", "");
    std::os::unix::fs::symlink(folder.path("private/words.txt"), folder.path("class/link.txt")).unwrap();
    for path in ["../private/words.txt", "~/private/words.txt", "link.txt"] {
        let lesson = format!("Write `<!--`. <!-- hush --> On.\n\n```firth\ntable --rows @{path}\n```");
        std::fs::write(folder.path("class/l.md"), lesson).unwrap();
        let refused = folder.run("sample:textbook lesson class/l.md --print");
        assert!(!refused.out.contains("cherry") && refused.err.contains("--allow"), "{refused:?}");
        let allowed = folder.run("sample:textbook lesson class/l.md --print --allow");
        assert!(allowed.out.contains("cherry") && allowed.out.contains("Write `<!--`.  On."), "{allowed:?}");
        assert!(!refused.out.contains("private") && !allowed.out.contains("private"), "{allowed:?}");
    }
}

const QUIZ: &str = "## Near

Which is nearest to cherry?

```firth
open sample:textbook
ask word
neighbours cherry
```

Both go with pie: **strawberry**.
";

#[test]
fn a_students_handout_has_room_to_write_where_the_teachers_has_the_answer() {
    let folder = Folder::new().with("l.md", QUIZ);
    let teacher = folder.run("lesson l.md --print").out;
    assert!(teacher.contains("**Answer:** `strawberry`") && teacher.contains("Both go"), "{teacher}");
    let student = folder.run("lesson l.md --print --student").out;
    assert!(student.contains("nearest to cherry?") && student.contains("Answer: ___"), "{student}");
    assert!(["strawberry", "neighbours", "Both go"].iter().all(|told| !student.contains(told)), "{student}");
}

#[test]
fn a_check_gives_the_line_and_step_of_what_the_screen_belies() {
    let wrong = format!(
        "{QUIZ}\n## Again\n\nIt is **cherry**,\nat 0.123. Who?\n\n```firth\ntable\nask word\nneighbours cherry\n```"
    );
    let folder =
        Folder::new().with("l.md", QUIZ).with("wrong.md", &*wrong).with("w.md", "```firth\nsave copy.firth\n```");
    let sound = folder.run("lesson l.md --check");
    assert_eq!((sound.status, &*sound.out), (0, "l.md: no faults in 1 step, with 1 quotation and 1 question\n"));
    let faulty = folder.run("lesson wrong.md --check");
    assert_eq!(faulty.status, 1);
    for fault in ["wrong.md:16: step 2: `0.123` is not on screen", "wrong.md:20: step 2: the answer, strawberry, is on"]
    {
        assert!(faulty.out.contains(fault), "{faulty:?}");
    }
    folder.fails("sample:textbook lesson w.md --check", 2, &["would write a file", "--allow"]);
    assert!(!folder.path("copy.firth").exists());
    folder.fails("lesson l.md --step 2", 2, &["there is no step 2", "has 1 step"]);
}
