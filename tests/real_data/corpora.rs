//! Novels as Project Gutenberg gives them, and scripts with no spaces.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use firth::corpus::{self, Counting, Tokeniser};
use firth::input::Source;
use firth::job::Job;
use firth::model::{Cleaning, Design, Model};

use crate::support::Folder;
use crate::{data, data_path};

/// Each novel's file, and the title that opens its own text.
const NOVELS: [(&str, &str); 6] = [
    ("austen/1342-0.txt", "PRIDE AND PREJUDICE"),
    ("austen/158-0.txt", "EMMA"),
    ("austen/161.txt", "SENSE AND SENSIBILITY"),
    ("dickens/1400-0.txt", "GREAT EXPECTATIONS"),
    ("dickens/730.txt", "OLIVER TWIST"),
    ("dickens/98-8.txt", "A TALE OF TWO CITIES"),
];

/// A novel from its title to its end, with a paragraph on each line.
fn own_text(file: &Path, title: &str) -> String {
    let bytes = std::fs::read(file).unwrap();
    let whole = encoding_rs::WINDOWS_1252.decode(&bytes).0;
    let lines = whole.lines().map(str::trim).skip_while(|&line| line != title);
    let lines: Vec<&str> = lines.take_while(|line| !line.starts_with("End of the Project Gutenberg")).collect();
    let paragraphs = lines.split(|line| line.is_empty()).map(|paragraph| paragraph.join(" ") + "\n");
    paragraphs.filter(|paragraph| !paragraph.starts_with("[Project Gutenberg Editor's Note")).collect()
}

fn counted(source: Source, design: Design) -> Model {
    let counting = Counting { design, min_count: Some(1), ..Counting::default() };
    corpus::count(&[source], &counting, &Job::default()).unwrap()
}

#[test]
#[ignore = "needs real data"]
fn each_novel_has_the_table_of_its_own_joined_text() {
    needs!("novels");
    for (name, title) in NOVELS {
        let file = data_path(&format!("novels/{name}"));
        let words_only =
            Design { cleanings: [Cleaning::Italics, Cleaning::Elision].into_iter().collect(), ..Design::default() };
        let expected = counted(Source::held(name, own_text(&file, title)), words_only);
        let design = Design { encoding: Some(encoding_rs::WINDOWS_1252), ..Design::default() };
        let found = counted(Source::File(file), design);
        assert!(found.words.len() > 5000 && found.words.get(b"gutenberg").is_none(), "{name}");
        assert!(
            found
                .words
                .ids()
                .map(|id| found.words.bytes(id))
                .eq(expected.words.ids().map(|id| expected.words.bytes(id))),
            "{name}"
        );
        assert!(found.need_counts().unwrap().cells() == expected.need_counts().unwrap().cells(), "{name}");
    }
}

#[test]
#[ignore = "needs real data"]
fn the_novel_that_is_not_utf_8_is_named_and_the_advice_works() {
    needs!("novels");
    let folder = Folder::new();
    let count = format!("count {} -o novels.firth", data("novels"));
    folder.fails(&count, 2, &["98-8.txt:10065", "--encoding windows-1252"]);
    folder.json(&format!("{count} --encoding windows-1252"));
    folder.json("novels.firth concordance protégés");
}

/// A sentence of a treebank as it was written, and the bytes of each of its words that has a letter or digit.
fn words_of(sentence: &str) -> (&str, HashSet<Range<usize>>) {
    let text = sentence.lines().find_map(|line| line.strip_prefix("# text = ")).unwrap();
    let mut end = 0;
    let mut words = HashSet::new();
    for line in sentence.lines().filter(|line| !line.starts_with('#')) {
        let form = line.split('\t').nth(1).unwrap();
        let start = end + text[end..].find(form).unwrap();
        end = start + form.len();
        words.extend(form.contains(char::is_alphanumeric).then_some(start..end));
    }
    (text, words)
}

/// A word is right only if both its ends are.
#[test]
#[ignore = "needs real data"]
fn chinese_and_thai_are_cut_as_their_treebanks_cut_them() {
    needs!("treebanks");
    let design = Design::default();
    let tokeniser = Tokeniser::new(&design);
    for language in ["zh", "th"] {
        let treebank = std::fs::read_to_string(data_path(&format!("treebanks/{language}.conllu"))).unwrap();
        let mut right = 0;
        let mut both = 0;
        for (text, words) in treebank.split_terminator("\n\n").map(words_of) {
            let sentence = tokeniser.sentence(text);
            right += (0..sentence.len()).filter(|&position| words.contains(&sentence.span(position))).count();
            both += sentence.len() + words.len();
        }
        let f1 = 2.0 * right as f64 / both as f64;
        println!("{language}: F1 {f1:.3}");
        assert!(f1 >= 0.70, "{language}: {f1}");
    }
}
