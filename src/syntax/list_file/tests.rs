use super::*;
use crate::syntax::list::List;

fn read<T: std::fmt::Display>(content: &[u8], reader: fn(&Path, &Job) -> Result<Vec<T>>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let outcome = reader(file.path(), &Job::default());
    outcome.map_or_else(
        |error| error.headline().replace(&*file.path().to_string_lossy(), ""),
        |items| List::of(items).to_string(),
    )
}

#[test]
fn a_list_of_words_reads_the_same_however_it_was_saved() {
    for content in [
        "nurse\npilot\n",
        "\u{feff}nurse\r\n\r\n pilot \r\n",
        "nurse\rpilot",
        "nurse, pilot",
        "Jobs\nnurse\npilot",
        "My list of jobs;\n;\nWord;Count\nnurse;1,5\n\"pilot\";2\n",
        ",word\n0,nurse\n1,pilot\n",
        "# jobs\nnurse,,\npilot,,\n",
    ] {
        assert_eq!(read(content.as_bytes(), words), "nurse,pilot", "{content:?}");
    }
}

#[test]
fn a_word_may_look_like_a_number() {
    assert_eq!(read(b"1984,2001,war", words), "1984,2001,war");
    assert_eq!(read(b"nan,granny", words), "nan,granny");
    assert_eq!(read(b"war\t9\n1990\t5\ninfinity\t2", words), "war,1990,infinity");
}

#[test]
fn a_list_of_pairs_reads_the_same_however_it_was_saved() {
    for content in [
        "she:he\nher:his",
        "Female,Male\nshe,he\nher,his",
        "she;he\r\nher;his",
        "she he\nher\this",
        "Gender\n\"she:he\"\n\"her:his\"",
    ] {
        assert_eq!(read(content.as_bytes(), pairs), "she:he,her:his", "{content:?}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    assert_eq!(read(b"a\nb,c\n", words), ":2: expected one word on the line, found 2 columns");
    assert_eq!(read(b"a:b\nc\n", pairs), ":2: `c` is not a pair");
    assert_eq!(read(b"a\ncaf\xe9\n", words), ":2: this is not UTF-8 text");
}

#[test]
fn published_lists_give_their_words_and_not_their_comments() {
    for content in [
        r#"["nurse", "pilot"]"#,
        "[\n  [\"nurse\", 0.1, -0.9],\n  [\"pilot\", 0, 0.5]\n]",
        r#"[{"word": "nurse", "tag": "n"}, {"word": "pilot", "tag": "n"}]"#,
        r#"{"nurse": 1, "pilot": [2, 3]}"#,
        r#"{"name": "jobs", "words": ["nurse", "pilot"]}"#,
        " | Jobs, a few.\n\nnurse   | cares; often\n |clerk\npilot\n",
        "nurse | cares\npilot",
        "| Jobs\nnurse pilot | both",
        ";;;;\n; Jobs, a few\n;by hand\n;\n\nnurse\n; and\npilot",
        ";nurse\n;pilot",
        "job,rating\nnurse,1.2\npilot,\"-3\"",
        "job|rating\nnurse|1,2\npilot | 3",
        "Ratings of 2020\n,job\n0,nurse\n1,pilot",
        ",Word,Tag,Mean\n0,nurse,n,1\n1,pilot,n,2",
        "job,rating\nnurse,n/a\npilot,2\nTotal,2",
        "about,values\njob,rating\nnurse,1\npilot,2",
        "job count\nnurse 12\npilot 9",
        "occupations\nnurse\npilot",
        "some of the jobs in town\nnurse\npilot",
    ] {
        assert_eq!(read(content.as_bytes(), words), "nurse,pilot", "{content:?}");
    }
    for content in [r#"[["she", "he"], ["her", "his"]]"#, r#"{"she": "he", "her": "his"}"#, ",f,m\n0,she,he\n1,her,his"]
    {
        assert_eq!(read(content.as_bytes(), pairs), "she:he,her:his", "{content:?}");
    }
}

#[test]
fn a_word_may_look_like_markup() {
    assert_eq!(read(b"[CLS]\n[SEP]", words), "[CLS],[SEP]");
    assert_eq!(read(b"good\t2\n;D\t1\n|o\t0", words), "good,;D,|o");
    assert_eq!(read(b"duck|NOUN\nduck|VERB", words), "duck|NOUN,duck|VERB");
}

#[test]
fn json_that_is_not_one_list_is_refused() {
    assert!(read(br#"{"x": ["a"], "y": ["b"]}"#, words).ends_with("several lists: x, y"));
    assert!(read(br#"[["a", "b"]]"#, words).ends_with(r#"expected one word, found ["a","b"]"#));
    assert!(read(b"['a', 'b']", words).contains("not valid JSON"));
}

#[test]
fn a_first_line_that_could_be_either_is_told_of() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content, told) in [
        ("a.csv", "beast\ncat\ndog", "took `beast` for an item"),
        ("beasts.txt", "beasts\ncat\ndog", "took `beasts` for a heading"),
        ("a.txt", "Rex\ncat\ndog", "took `Rex` for a heading"),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        let job = Job::default();
        words(&path, &job).unwrap();
        assert!(job.take_notes()[0].contains(told), "{content:?}");
    }
}
