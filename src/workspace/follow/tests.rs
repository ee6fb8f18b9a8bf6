use std::fs;
use std::io::Write;

use super::*;
use crate::workspace::Workspace;

fn table(value: usize) -> String {
    format!("2 2\ncat {value} 0.5\ndog 0.25 1\n")
}

fn follower(path: &Path) -> Follower {
    Follower::new(&path.into(), &ReadOptions::default()).unwrap()
}

/// What has arrived at the second of two looks, as names and then failures. Nothing may arrive at the first.
#[track_caller]
fn news(follower: &mut Follower) -> Vec<String> {
    assert!(follower.look().entries.is_empty());
    let Arrival { entries, failures, .. } = follower.look();
    entries.into_iter().map(|entry| entry.name).chain(failures.iter().map(Error::headline)).collect()
}

#[test]
fn a_run_under_way_gives_its_first_and_latest_and_then_each_new_one() {
    let run = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &str| fs::write(run.path().join(name), content).unwrap();
    for step in [1, 2, 3, 9, 10, 11] {
        write(&format!("step-{step}.vec"), &table(step));
    }
    write("loss.csv", "step,loss,rate\na,0.5,0.1\nb,0.4,0.1\n");
    write("notes.txt", "It goes well.");
    let mut follower = follower(run.path());
    assert_eq!(news(&mut follower), ["step-1", "step-9", "step-10", "step-11"]);
    write("step-12.vec.tmp", &table(12));
    assert!(news(&mut follower).is_empty());

    write("step-12.vec", &table(12)[..20]);
    assert!(news(&mut follower).concat().contains("cut short"));
    assert!(news(&mut follower).is_empty());
    write("step-12.vec", &table(12));
    assert_eq!(news(&mut follower), ["step-12"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_open_for_writing_is_not_whole_even_if_it_reads() {
    let run = tempfile::tempdir().unwrap();
    let mut follower = follower(&run.path().join("last.txt"));
    assert!(news(&mut follower).is_empty());
    let mut file = fs::File::create(follower.path()).unwrap();
    file.write_all(b"cat 1 0.5\ndog 0.25 1\n").unwrap();
    assert!(news(&mut follower).is_empty());
    file.write_all(b"eel 0.5 0.5\n").unwrap();
    drop(file);
    follower.look();
    assert_eq!(follower.look().entries[0].model.words.len(), 3);
}

#[test]
fn versions_of_one_large_file_outlive_it_and_only_the_first_and_latest_stay() {
    // Past the size at which a file is mapped.
    const WIDTH: usize = 1 << 15;
    const ROWS: usize = 65;
    let run = tempfile::tempdir().unwrap();
    fs::write(run.path().join("vocab.txt"), (0..ROWS).map(|row| format!("w{row}\n")).collect::<String>()).unwrap();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({ROWS}, {WIDTH})}}");
    let mut follower = follower(&run.path().join("last.npy"));
    let (mut checkpoints, mut workspace) = (Checkpoints::default(), Workspace::default());
    for version in 1..=5u8 {
        let numbers = f32::from(version).to_le_bytes().repeat(ROWS * WIDTH);
        fs::write(follower.path(), [b"\x93NUMPY\x01\0v\0", format!("{header:118}").as_bytes(), &numbers].concat())
            .unwrap();
        follower.look();
        checkpoints.add(&follower.look().entries[0], &mut workspace);
        assert_eq!(workspace.position() + 1, workspace.entries().len());
    }
    let describe = |entry: &Entry| {
        entry.model.check_unchanged().unwrap();
        format!("{} {}", entry.name, entry.model.need_vectors().unwrap().rows(0..1)[0])
    };
    assert_eq!(
        workspace.entries().iter().map(describe).collect::<Vec<_>>(),
        ["last 1", "last-3 3", "last-4 4", "last-5 5"]
    );
}
