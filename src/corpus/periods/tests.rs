//! Which periods some names or cells make.

use super::*;
use crate::corpus::{Counting, count};
use crate::error::Result;

/// Each period's name and number of texts, and then the notes; or the error.
fn described(periods: Result<Vec<Period>>, job: &Job) -> String {
    let describe = |period: Period| {
        format!("{}{} ×{}", if period.is_group { "group " } else { "" }, period.name, period.amount.texts)
    };
    match periods {
        Ok(periods) => periods.into_iter().map(describe).chain(job.take_notes()).collect::<Vec<_>>().join("; "),
        Err(error) => error.headline(),
    }
}

fn divide_by(names: &[&str], division: Division, which: Option<WhichYear>) -> String {
    let folder = tempfile::Builder::new().prefix("2020-").tempdir().unwrap();
    let job = Job::default();
    for path in names.iter().map(|name| folder.path().join(name)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "Release Date: 1998 [EBook #1400]").unwrap();
    }
    described(periods_by_path(&[folder.path().into()], crate::corpus::sources, &division, which, &job), &job)
}

fn divide(names: &[&str], division: Division) -> String {
    divide_by(names, division, None)
}

#[test]
fn years_are_found_in_names_and_divided_as_asked() {
    let names = ["1901_a.txt", "no.12345-1909.txt", "19150131.txt", "b 31.01.1932.TXT", "README"];
    let undated = "left out 1 file with no year in the name: README";
    assert_eq!(divide(&names, Division::Natural), format!("1901 ×1; 1909 ×1; 1915 ×1; 1932 ×1; {undated}"));
    assert_eq!(divide(&names[..4], Division::Every(10)), "1901-1909 ×2; 1915 ×1; 1932 ×1");
    assert_eq!(divide(&names[..4], Division::Equal(2)), "1901-1909 ×2; 1915-1932 ×2");
    assert_eq!(
        divide(&names[..4], Division::From(vec![1930, 1905])),
        "1909-1915 ×2; 1932 ×1; left out 1 file from before the first period: 1901_a.txt"
    );
    assert_eq!(divide(&["a.txt", "b.txt"], Division::Natural), "these texts make no period");
}

#[test]
fn sub_folders_are_periods_in_the_order_of_their_numbers_or_else_groups() {
    assert_eq!(divide(&["era10/a", "era9/1901", "era9/x/c"], Division::Natural), "era9 ×2; era10 ×1");
    assert_eq!(divide(&["1901/a", "1902/b", "1950/c"], Division::Every(50)), "1901-1902 ×2; 1950 ×1");
    assert_eq!(divide(&["austen/161", "dickens/98"], Division::Natural), "group austen ×1; group dickens ×1");
}

#[test]
fn a_catalogue_number_is_not_a_year() {
    assert!(divide(&["pg1544.txt", "pg1203.txt", "1777-0.txt"], Division::Natural).ends_with("and not a year"));
    assert_eq!(
        divide(&["1400.txt", "pg1342_1813.txt", "1861 1400-8.txt"], Division::Natural),
        "1813 ×1; 1861 ×1; left out 1 file with a catalogue number and no year: 1400.txt"
    );
}

#[test]
fn a_name_with_two_years_is_asked_about() {
    let names = ["1984_1949.txt", "1945_1945.txt"];
    assert!(divide(&names, Division::Natural).ends_with("1984_1949.txt: is this text of 1984 or of 1949?"));
    assert_eq!(divide_by(&names, Division::Natural, Some(WhichYear::Last)), "1945 ×1; 1949 ×1");
    assert_eq!(divide_by(&names, Division::Natural, Some(WhichYear::First)), "1945 ×1; 1984 ×1");
}

#[test]
fn a_column_gives_spans_of_years_or_groups_and_each_reads_only_its_rows() {
    let table = "date,party,text\n1901-03-04,Whig,\"a b\n\nc\"\n1909,whig ,d e\n1915,Tory,f g\nn.d.,,h i\n";
    let sources = [Source::held("a.csv", table)];
    let job = Job::default();
    let by = |column, division| periods_by_column(&sources, column, &Design::default(), &division, &job);
    let divide = |column, division| described(by(column, division), &job);
    assert_eq!(divide("party", Division::Natural), "group Tory ×1; group Whig ×2; left out 1 row with no party");
    assert_eq!(
        divide("date", Division::Every(10)),
        "1901-1909 ×2; 1915 ×1; left out 1 row whose date is not a date, such as `n.d.`"
    );
    assert_eq!(divide("party", Division::Every(10)), "party holds values such as `Tory`, and not years");
    for period in [&by("party", Division::Natural).unwrap()[1], &by("date", Division::Every(10)).unwrap()[0]] {
        let counting = Counting { design: period.design(&Design::default()), ..Counting::default() };
        assert_eq!(count(&period.sources, &counting, &job).unwrap().facts.tokens, Some(5));
    }
}
