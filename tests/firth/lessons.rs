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
