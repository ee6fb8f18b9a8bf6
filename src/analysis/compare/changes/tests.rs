use ndarray::Axis;

use super::*;
use crate::analysis::compare::tests::{member, numbered, random_rows, rotated};

const WORDS: usize = 600;

fn by(method: ChangeMethod, members: &[NamedSpace]) -> Changes {
    Changes::across(members, ChangeSettings { method, ..ChangeSettings::default() }, &Job::default()).unwrap()
}

#[test]
fn a_rotated_and_reordered_copy_has_not_changed() {
    let rows = random_rows(WORDS, 8, 1);
    let mut order = (0..WORDS).collect::<Vec<_>>();
    fastrand::Rng::with_seed(2).shuffle(&mut order);
    let copy = member("copy", numbered(order.clone()), rotated(&rows, 3).select(Axis(0), &order));
    let members = [member("first", numbered(0..WORDS), rows), copy];
    for method in [ChangeMethod::Procrustes, ChangeMethod::Neighbours] {
        let changes = by(method, &members);
        assert!(changes.moved[0].change < 1e-9, "{method:?}");
        assert_eq!((changes.moved.len(), Verdict::of(&changes.moved)), (WORDS, Verdict::Still));
    }
    assert!(by(ChangeMethod::Direct, &members).median > 0.5);
}

#[test]
fn swapped_words_stand_clear_of_noise_which_alone_is_called_so() {
    let rows = random_rows(WORDS, 24, 1);
    let noisy = &rows + &(random_rows(WORDS, 24, 2) * 0.3);
    let swap = |row: usize| if row % 50 < 2 { row ^ 1 } else { row };
    let first = member("first", numbered(0..WORDS), rows);
    for method in [ChangeMethod::Procrustes, ChangeMethod::Neighbours, ChangeMethod::Direct] {
        let swapped = by(method, &[first.clone(), member("swapped", numbered((0..WORDS).map(swap)), noisy.clone())]);
        assert!(
            swapped.moved[..24].iter().all(|word| word.first_row != word.last_row && word.is_clear()),
            "{method:?}"
        );
        assert_eq!(Verdict::of(&swapped.moved), Verdict::Sound);
        let unchanged = by(method, &[first.clone(), member("noisy", numbered(0..WORDS), noisy.clone())]);
        assert!(matches!(Verdict::of(&unchanged.moved), Verdict::MostlyNoise { .. }), "{method:?}");
    }
}

#[test]
fn the_floor_holds_in_every_space_and_for_words_that_came_or_went() {
    let period = |words: std::ops::Range<usize>, rare: [usize; 2]| {
        let frequencies: Vec<u64> = words.clone().map(|word| if rare.contains(&word) { 49 } else { 50 }).collect();
        member("period", numbered(words).with_frequencies(frequencies), random_rows(40, 3, 1))
    };
    let changes = by(ChangeMethod::Procrustes, &[period(0..40, [0, 5]), period(1..41, [6, 7]), period(2..42, [8, 40])]);
    assert_eq!((changes.shared, changes.moved.len(), changes.floor), (38, 34, Some(50)));
    assert_eq!((changes.came, changes.went), (vec![WordId(39)], vec![WordId(1)]));
}

#[test]
fn a_cancelled_job_stops_every_method() {
    let members = [1, 2].map(|seed| member("m", numbered(0..50), random_rows(50, 3, seed)));
    let job = Job::default();
    job.cancel();
    for method in ChangeMethod::ALL {
        let error =
            Changes::across(&members, ChangeSettings { method, ..ChangeSettings::default() }, &job).unwrap_err();
        assert_eq!(error.kind(), &ErrorKind::Cancelled);
    }
}

#[test]
fn a_norm_that_has_halved_has_changed_as_much_as_one_that_has_doubled() {
    let rows = random_rows(WORDS, 8, 1);
    let mut later = rotated(&rows, 2);
    for (row, factor) in [(5, 0.25), (9, 8.0), (2, 2.0)] {
        later.row_mut(row).mapv_inplace(|value| value * factor);
    }
    let changes = by(ChangeMethod::Norm, &[rows, later].map(|rows| member("m", numbered(0..WORDS), rows)));
    for (word, (row, doublings)) in changes.moved.iter().zip([(9, 3.0), (5, 2.0), (2, 1.0)]) {
        assert!(word.first_row == WordId(row) && (word.change - doublings).abs() < 1e-5, "{word:?}");
    }
    assert!(changes.moved[3].change < 1e-5);
}

#[test]
fn four_huge_moves_are_not_called_noise() {
    let rows = random_rows(WORDS, 24, 1);
    let mut later = &rows + &(random_rows(WORDS, 24, 2) * 0.1);
    later.slice_mut(ndarray::s![..4, ..]).assign(&random_rows(4, 24, 3));
    let changes = by(ChangeMethod::Direct, &[rows, later].map(|rows| member("m", numbered(0..WORDS), rows)));
    assert_eq!(Verdict::of(&changes.moved), Verdict::FewStandOut(4));
}

#[test]
fn rows_that_became_nan_come_first_even_if_all_did() {
    let rows = random_rows(WORDS, 8, 1);
    let mut later = &rows + &(random_rows(WORDS, 8, 2) * 0.1);
    later[[70, 3]] = f32::NAN;
    later[[90, 0]] = f32::INFINITY;
    let [first, later, diverged] =
        [rows.clone(), later, rows * f32::NAN].map(|rows| member("m", numbered(0..WORDS), rows));
    for method in ChangeMethod::ALL {
        let changes = by(method, &[first.clone(), later.clone()]);
        let broken: Vec<_> =
            changes.moved.iter().take_while(|word| word.is_broken()).map(|word| word.first_row.0).collect();
        assert_eq!((broken, changes.moved.len(), changes.went.len()), (vec![70, 90], WORDS, 0), "{method:?}");
        let changes = by(method, &[first.clone(), diverged.clone()]);
        assert!(changes.moved.len() == WORDS && Verdict::of(&changes.moved) == Verdict::Sound);
    }
}
