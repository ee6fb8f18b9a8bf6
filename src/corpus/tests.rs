//! Counting and the concordance, against each other and against a plain count.

use std::collections::BTreeMap;

use super::*;
use crate::input::Source;
use crate::job::Job;
use crate::model::{
    ContextKind, Design, Distance, Document, Kept, Model, Provenance, Pruning, Sides, TokenForm, Vocabulary, WordId,
};
use crate::text;

const PARSED: &str = "# newdoc\n# text = The dogs bite men.
1\tThe\tthe\tDET\t_\t_\t2\tdet\t_\t_
2\tdogs\tdog\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tbite\tbite\tVERB\t_\t_\t0\troot\t_\t_
4\tmen\tman\tNOUN\t_\t_\t3\tobj\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

1-2\tMan's\t_\t_\t_\t_\t_\t_\t_\t_
1\tMan\tman\tNOUN\t_\t_\t3\tnsubj:pass\t_\tSpaceAfter=No
2\t's\tbe\tAUX\t_\t_\t3\taux\t_\t_
2.1\tgot\tget\tVERB\t_\t_\t_\t_\t_\t_
3\tbitten\tbite\tVERB\t_\t_\t0\troot\t_\t_
";

fn try_count(text: impl Into<Vec<u8>>, design: Design) -> crate::Result<Model> {
    count(&[Source::held("text", text.into())], &Counting { design, ..Counting::default() }, &Job::default())
}

fn counted(text: &str, design: Design) -> Model {
    try_count(text, design).unwrap()
}

fn cells(model: &Model) -> BTreeMap<(String, String), f64> {
    let counts = model.counts.as_ref().unwrap();
    let named = |word| counts.row(word).map(move |(context, count)| (word, context, count));
    let name =
        |(word, context, count)| ((model.words.text(word).into(), counts.contexts().text(context).into()), count);
    model.words.ids().flat_map(named).map(name).collect()
}

fn row(model: &Model, word: &str) -> String {
    let cells = cells(model).into_iter().filter(|((row, _), _)| row == word);
    cells.map(|((_, context), count)| format!("{context} {}", text::count(count))).collect::<Vec<_>>().join(", ")
}

fn lines(model: &Model, word: &str, context: Option<&str>, limit: usize) -> Concordance {
    let link = model.corpus.as_ref().unwrap();
    concordance(link, &Keyword::word(word), context.map(str::as_bytes), Extent::lines(limit), &Job::default()).unwrap()
}

fn assert_concordance_matches_counts(model: &Model) {
    for ((word, context), count) in cells(model) {
        assert_eq!(lines(model, &word, Some(&context), usize::MAX).lines.len() as f64, count, "{word} {context}");
    }
}

/// Lines of random words, one of which is longer than several blocks.
fn random_text() -> String {
    let mut random = fastrand::Rng::with_seed(3);
    let words = ["a", "bee", "cé", "dog", "eel"];
    let mut line = |length| (0..length).map(|_| words[random.usize(..5)]).collect::<Vec<_>>().join(" ");
    [7, 0, 1, 1500, 30, 2, 300].map(&mut line).join("\n")
}

#[test]
fn windows_agree_with_a_plain_count_across_blocks_and_batches() {
    let text = random_text();
    for sides in [Sides::Both, Sides::Left, Sides::Right, Sides::Apart] {
        for distance in [Distance::Flat, Distance::Linear, Distance::Harmonic] {
            let design = Design { window: 3, sides, distance, ..Design::default() };
            let mut plain = BTreeMap::<_, f64>::new();
            for words in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
                for position in 0..words.len() {
                    for near in window(&design, position, words.len()) {
                        let column = String::from_utf8(near.side.column(&design, words[near.position].as_bytes()));
                        *plain.entry((words[position].to_string(), column.unwrap())).or_default() += near.weight;
                    }
                }
            }
            let found = cells(&counted(&text, design));
            assert!(found.keys().eq(plain.keys()));
            assert!(found.values().zip(plain.values()).all(|(a, b)| (a - b).abs() < 1e-9));
        }
    }
}

#[test]
fn sides_and_distances_are_as_defined() {
    let row_of_c =
        |sides, distance| row(&counted("a b c d\ne", Design { window: 2, sides, distance, ..Design::default() }), "c");
    assert_eq!(row_of_c(Sides::Both, Distance::Flat), "a 1, b 1, d 1");
    assert_eq!(row_of_c(Sides::Right, Distance::Flat), "d 1");
    assert_eq!(row_of_c(Sides::Apart, Distance::Flat), "left-a 1, left-b 1, right-d 1");
    let weights = |distance| {
        window(&Design { window: 4, distance, ..Design::default() }, 0, 9).map(|near| near.weight).collect::<Vec<_>>()
    };
    assert_eq!(weights(Distance::Linear), [1.0, 0.75, 0.5, 0.25]);
    assert_eq!(weights(Distance::Harmonic), [1.0, 0.5, 1.0 / 3.0, 0.25]);
}

#[test]
fn counts_are_the_same_on_any_number_of_threads_and_with_any_line_ends() {
    let on = |threads, text: &str| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cells(&counted(text, Design { distance: Distance::Harmonic, ..Design::default() })))
    };
    let text = random_text();
    assert_eq!(on(1, &text), on(3, &text));
    assert_eq!(on(1, &text), on(1, &text.replace('\n', "\r\n")));
    assert_eq!(on(1, &text), on(1, &text.replace('\n', "\r")));
}

#[test]
fn a_line_with_no_spaces_loses_no_word() {
    let model = counted(&"猫,犬,don't,".repeat(700), Design::default());
    assert_eq!(model.words.frequencies().unwrap()[..], [700; 3]);
    assert_concordance_matches_counts(&model);
}

#[test]
fn rare_words_keep_their_places_and_stop_words_do_not() {
    let sources = [Source::held("text", "b a x b a b")];
    let design = Design { window: 1, ..Design::default() };
    let counting = Counting { design: design.clone(), min_count: Some(2), ..Counting::default() };
    let model = count(&sources, &counting, &Job::default()).unwrap();
    assert_eq!((model.words.bytes(WordId(0)), model.words.len()), (&b"b"[..], 2));
    assert_eq!(row(&model, "a"), "b 3");
    assert_eq!(row(&counted("b a x b a b", Design { stop_words: vec!["x".into()], ..design }), "a"), "b 4");
}

#[test]
fn the_concordance_finds_exactly_what_was_counted() {
    let stop_words = vec!["a".into()];
    assert_concordance_matches_counts(&counted(&random_text(), Design { window: 20, stop_words, ..Design::default() }));
    assert_concordance_matches_counts(&counted(&random_text(), Design { sides: Sides::Apart, ..Design::default() }));
    for context in [ContextKind::Window, ContextKind::Dependency, ContextKind::Linked, ContextKind::Documents] {
        let design = Design { context, token: TokenForm::Tagged, ..Design::default() };
        assert_concordance_matches_counts(&counted(&format!("{PARSED}\n").repeat(5), design));
    }
}

#[test]
fn a_concordance_line_shows_the_text_as_written() {
    let model = counted("no\r\n  Él saw the F\u{ad}ROG,\tand a pond.\r\nfrog", Design::default());
    let [line] = &lines(&model, "Frog", Some("pond"), 9).lines[..] else { panic!() };
    assert_eq!((line.line, &*line.left, &*line.word, &*line.right), (2, "Él saw the ", "F\u{ad}ROG", ", and a pond."));
    assert_eq!(line.context, Some((Side::Right, 8..12)));
    assert_eq!([1, 2].map(|limit| lines(&model, "frog", None, limit).complete), [false, true]);
}

#[test]
fn conllu_gives_forms_lemmas_tags_and_dependencies() {
    let lemmas = Design { token: TokenForm::Lemma, ..Design::default() };
    assert_eq!(row(&counted(PARSED, Design::default()), "man"), "'s 1, bitten 1");
    assert_eq!(row(&counted(PARSED, Design { content_words: true, ..lemmas.clone() }), "bite"), "dog 1, man 2");
    let tagged = counted(PARSED, Design { token: TokenForm::Tagged, window: 1, ..Design::default() });
    assert_eq!(row(&tagged, "the/DET"), "dogs/NOUN 1");
    let subjects = Design { context: ContextKind::Dependency, relations: vec!["nsubj".into()], ..lemmas.clone() };
    assert_eq!(row(&counted(PARSED, subjects), "bite"), "dog 1, man 1");
    let linked = counted(PARSED, Design { context: ContextKind::Linked, ..lemmas });
    assert_eq!(row(&linked, "dog"), "det-the 1, nsubj-of-bite 1");
    assert_eq!(lines(&linked, "dog", None, 1).lines[0].right, " bite men.");
}

#[test]
fn documents_are_files_blocks_or_lines() {
    let by = |document| Design { context: ContextKind::Documents, document, ..Design::default() };
    assert_eq!(row(&counted("a a\nb a\n\n\na", by(None)), "a"), "line-1 2, line-2 1, line-5 1");
    assert_eq!(row(&counted("a a\nb a\n\n\na", by(Some(Document::Block))), "a"), "line-1 3, line-5 1");
    let sources = [Source::held("one", "a\n\na"), Source::held("two", "b a")];
    let model = count(&sources, &Counting { design: by(None), ..Counting::default() }, &Job::default()).unwrap();
    assert_eq!(row(&model, "a"), "one 2, two 1");
}

#[test]
fn what_cannot_be_counted_is_named_with_its_place() {
    let failure = |text: &[u8], design| try_count(text, design).err().unwrap().headline();
    assert_eq!(failure(b" .\n", Design::default()), "text: there are no words here");
    assert_eq!(failure(b"a\0b", Design::default()), "text: this is not a text file");
    assert_eq!(failure(b"tea\ncaf\xe9", Design::default()), "text:2: this text is not UTF-8");
    assert!(failure(b"a b", Design { content_words: true, ..Design::default() }).contains("not CoNLL-U"));
    assert_eq!(
        failure(PARSED.replace("\tobj", "").as_bytes(), Design::default()),
        "text:6: expected 10 fields, found 9"
    );
    let named =
        |encoding| try_count(*b"tea caf\xe9", Design { encoding: Some(encoding), ..Design::default() }).unwrap();
    assert_eq!(row(&named(encoding_rs::WINDOWS_1252), "tea"), "café 1");
    assert_eq!(row(&named(encoding_rs::UTF_8), "tea"), "caf 1");
}

#[test]
fn attached_counts_keep_their_marginals() {
    let table = counted("paris is in france\nrome is in italy", Design::default());
    let words: Vocabulary = ["zebra", "Paris"].into_iter().collect();
    let model = attach(&Model::new(words, Provenance::default()), &table).unwrap();
    assert_eq!([row(&model, "zebra"), row(&model, "Paris")], ["", "france 1, in 1, is 1"]);
    assert_eq!(model.counts.as_ref().unwrap().total(), 24.0);
    assert_eq!(lines(&model, "Paris", Some("in"), 9).lines.len(), 1);
}

#[test]
fn pruning_keeps_strong_cells_their_mirrors_and_true_marginals() {
    let text = ["frog pond\n".repeat(4), "the frog\n".repeat(5), "the cat\n".repeat(100), "cat pond\n".into()].concat();
    let whole = counted(&text, Design::default());
    let counts = whole.need_counts().unwrap();
    let pruned = whole.clone().with_counts(counts.pruned(Pruning::default()));
    assert_eq!([row(&pruned, "frog"), row(&pruned, "pond"), row(&pruned, "cat")], ["pond 4", "frog 4", "the 100"]);
    let pruned = pruned.need_counts().unwrap();
    assert_eq!((pruned.kept(), pruned.total()), (Kept::Pruned(Pruning::default()), counts.total()));
    assert_eq!(pruned.row_totals()[..], counts.row_totals()[..]);
}

#[test]
fn a_table_counted_in_slices_is_the_whole_table_pruned() {
    let job = Job::default();
    let text = Source::held("tiny", &include_bytes!("../../sample_models/tiny.txt")[..]);
    let design = Design { sides: Sides::Apart, distance: Distance::Linear, ..Design::default() };
    let corpus = Corpus::read(&[text], &Counting { design, ..Counting::default() }, &job).unwrap();
    let expected = corpus.count(&job).unwrap().pruned(Pruning::default());
    let sliced = corpus.count_pruned(Pruning::default(), 3, &job).unwrap();
    assert!(expected.cells().stored() > 20 && sliced.cells() == expected.cells());
    assert!((sliced.total() - expected.total()).abs() < 1e-9);
}

#[test]
fn the_concordance_agrees_with_the_table_after_every_step() {
    let text = "The _old_ keeper of the light-\nhouse saw a ﬁre on the reef. İlk\nl'eau, _any_body's ſalt. No ﬁre came to 我们.\n";
    for sentences in [false, true] {
        let model = counted(text, Design { sentences, ..Design::default() });
        assert_concordance_matches_counts(&model);
        assert_eq!(lines(&model, "fire", None, 9).lines.iter().map(|line| line.line).collect::<Vec<_>>(), [2, 3]);
        assert_eq!(row(&model, "reef").contains("ilk"), !sentences);
    }
}

#[test]
fn phrases_and_sentences_are_the_same_wherever_a_long_line_is_cut() {
    let text = random_text().replace("dog ", "Dog. ");
    let phrases = ["a bee", "bee cé", "cé eel a"].map(String::from).into();
    let design = Design { phrases, window: 2, ..Design::default() };
    let model = counted(&text, design.clone());
    assert_concordance_matches_counts(&model);
    let tokeniser = Tokeniser::new(&design);
    let whole_lines: Vec<Sentence> = text.lines().map(|line| tokeniser.sentence(line)).collect();
    for id in model.words.ids() {
        let expected = whole_lines.iter().flat_map(Sentence::words).filter(|&word| word == model.words.bytes(id));
        assert_eq!(model.words.frequency(id), Some(expected.count() as u64));
    }
    assert_concordance_matches_counts(&counted(&text.to_lowercase(), Design { sentences: true, ..design }));
}

#[test]
fn phrases_are_found_above_the_floor_and_not_across_punctuation() {
    let text = random_text() + &"\nunited states, yes".repeat(5) + &"\nnew york".repeat(4);
    let counting = Counting { phrasing: Phrasing::ToFind(PhraseSearch::default()), ..Counting::default() };
    let model = count(&[Source::held("text", text)], &counting, &Job::default()).unwrap();
    assert_eq!(model.corpus.as_ref().unwrap().design.phrases[..], ["united states"]);
    assert_eq!(row(&model, "united_states"), "yes 5");
}

#[test]
fn conllu_is_quoted_as_it_was_written() {
    let word = |id: &str, form: &str| format!("{id}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n");
    let rows = [("1-2", "didn't"), ("1", "did"), ("2", "n't"), ("3-4", "del"), ("3", "de"), ("4", "el"), ("5", "mar")];
    let model = counted(&rows.map(|(id, form)| word(id, form)).concat(), Design::default());
    assert_concordance_matches_counts(&model);
    for (word, expected) in [("n't", "did|n't| del mar"), ("el", "didn't |del| mar")] {
        let line = &lines(&model, word, None, 1).lines[0];
        assert_eq!(format!("{}|{}|{}", line.left, line.word, line.right), expected);
    }
}

/// Files made of pieces of every kind of text, which are seldom well formed.
#[test]
fn whatever_is_counted_has_a_concordance_that_agrees() {
    let openings = ["", "", "<?xml?>", "<html>", "id,text\n", "text\tid\n", "{\"text\": \"", "WEBVTT\n\n", PARSED];
    let pieces = "a |bee |Cé. |_a_ |l'eau |我们|ﬁ|-\n|\n|\n\n|\r|,|\t|\"|\"}\n|<p>|</p>|<lb break='no'/>|<![CDATA[|]]>|&amp;|<script>|\
        0:01 --> 0:02\n|\n*** START OF THE PROJECT GUTENBERG ***\n|\n*** END OF THE PROJECT GUTENBERG\n|\
        a bee a bee a bee a bee a bee a. bee\n";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(5);
    let mut counted = 0;
    for _ in 0..150 {
        let mut text = random.choice(openings).unwrap().to_owned();
        text.extend((0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]));
        let phrases = if random.bool() { ["a bee".into()].into() } else { Default::default() };
        if let Ok(model) = try_count(text, Design { window: 1, sentences: random.bool(), phrases, ..Design::default() })
        {
            assert_concordance_matches_counts(&model);
            counted += 1;
        }
    }
    assert!(counted > 60, "{counted}");
}
