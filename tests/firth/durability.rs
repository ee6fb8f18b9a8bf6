//! What users have stored stays whole, and stays readable.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{Folder, assert_near, column};

const OLD: &[u8] = b"what was there";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

fn names_in(folder: &Folder) -> Vec<String> {
    folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Never write this fixture again: it stands for the files that users already have.
#[test]
fn a_file_of_the_first_format_version_opens_with_every_part() {
    let folder =
        Folder::new().with("m.firth", fixture("version-1.firth")).with("version-1.txt", fixture("version-1.txt"));
    let info = folder.json("m.firth info");
    assert_eq!((&info["summary"]["words"], &info["summary"]["provenance"]["window"]), (&json!(59), &json!("2")));
    let vectors = column(&folder.json("m.firth vector cat kitty"), "vector");
    assert_eq!(vectors[0], json!([-0.021983474, -0.8218603, 0.4057654, -0.68727064]));
    assert_eq!(vectors[1], json!([-1.0759091, -1.0500805, 0.23075497, -0.68394434]));
    let context = column(&folder.json("m.firth vector cat --vectors context"), "vector");
    assert_eq!(context, [json!([0.5123237, 1.0027425, -0.2743333, 0.4839394])]);
    assert_eq!(column(&folder.json("m.firth search cat -k 1"), "count"), [14]);
    assert_eq!(column(&folder.json("m.firth table --rows cat --cols the"), "count"), [12]);
    assert_eq!(column(&folder.json("m.firth concordance cat the"), "line").len(), 12);
}

/// The other layouts of its counts: one that is not symmetric, one of fractions, and one that is pruned.
#[test]
fn every_layout_of_counts_in_the_first_format_version_opens() {
    let cells = "table --rows cat,dog,the --cols the,sleeps,with --weight pmi";
    for (file, options) in
        [("version-1-left.firth", "--side left"), ("version-1-harmonic.firth", "--distance harmonic")]
    {
        let folder = Folder::new().with("m.firth", fixture(file)).with("text.txt", fixture("version-1.txt"));
        let stored = column(&folder.json(&format!("m.firth {cells}")), "value");
        folder.json(&format!("count text.txt {options} -o new.firth"));
        for (old, new) in stored.iter().zip(column(&folder.json(&format!("new.firth {cells}")), "value")) {
            assert!(*old == new || (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-12, "{file}");
        }
    }
    let folder = Folder::new().with("m.firth", fixture("version-1-pruned.firth"));
    assert_eq!(column(&folder.json("m.firth table --rows cat --cols the,dog"), "count"), [json!(18), json!(null)]);
}

/// The same for the layout of large files, with its word index and its codes.
#[test]
fn a_large_file_of_the_first_format_version_opens() {
    let folder = Folder::new().with("m.firth.xz", fixture("version-1-large.firth.xz"));
    let nearest = folder.json("m.firth.xz neighbours w50000 -k 2 --match ^w.$");
    assert_eq!(column(&nearest, "word"), ["w6", "w1"]);
    assert_near(&nearest["rows"][1]["cosine"], 95.0 / 101.0, 1e-12);
}

#[test]
fn a_save_or_a_training_run_that_is_killed_leaves_the_old_file_or_the_whole_new_one() {
    let jobs = ["sample:english save out.firth --force", "train sample:tiny --epochs 3 --dim 8 -o out.firth --force"];
    for (job, signal) in jobs.into_iter().flat_map(|job| [(job, Signal::KILL), (job, Signal::INT)]) {
        // Ever later, until the job gets to its end.
        for wait in std::iter::successors(Some(Duration::from_millis(20)), |wait| Some(wait.mul_f64(1.8))) {
            let folder = Folder::new().with("out.firth", OLD);
            let mut firth = Command::new(env!("CARGO_BIN_EXE_firth"));
            firth.args(job.split(' ')).current_dir(folder.path("")).stdout(Stdio::null()).stderr(Stdio::null());
            let mut firth = firth.spawn().unwrap();
            std::thread::sleep(wait);
            kill_process(Pid::from_child(&firth), signal).unwrap();
            let has_ended_well = firth.wait().unwrap().success();
            if std::fs::read(folder.path("out.firth")).unwrap() != OLD {
                assert_eq!(column(&folder.json("out.firth vector cat"), "word"), ["cat"]);
                break;
            }
            assert!(!has_ended_well && wait < Duration::from_secs(60), "{job} wrote nothing");
        }
    }
}

#[test]
fn a_disk_that_fills_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new().with("out.firth", OLD);
    // A limit on the size of files makes a write fail part of the way through, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" sample:english save out.firth --force";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_firth")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.code() == Some(2) && output.stderr.starts_with(b"firth: out.firth: "), "{output:?}");
    assert_eq!(
        (std::fs::read(folder.path("out.firth")).unwrap(), names_in(&folder)),
        (OLD.into(), vec!["out.firth".into()])
    );
}
