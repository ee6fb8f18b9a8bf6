//! Pickles, honest and hostile. tests/peers/pickles.py compares many more files with the programs that wrote them.
//!
//! The fixtures were written by gensim 4.4, gensim 3.8.3, gensim 3.7.3 on Python 2.7, PyTorch 2 and spaCy 3.

use super::containers::open_among;
use super::*;
use crate::error::ErrorKind;

const VALUES: [f32; 6] = [1.0, 0.5, -2.0, 0.0, 0.25, 3.0];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pickles").join(name)
}

#[track_caller]
fn assert_is_the_table(model: &Model) {
    assert_eq!((words_of(&model.words), values_of(model)), (vec!["cat".into(), "søl".into()], VALUES.into()));
}

#[test]
fn each_gensim_gives_its_vectors_frequencies_and_contexts() {
    for name in ["gensim-4.model", "gensim-3.model", "python-2.model"] {
        let model = open_path(&fixture(name));
        assert_is_the_table(&model);
        assert_eq!(model.words.need_frequencies().unwrap(), [7, 3], "{name}");
        let contexts = model.context_vectors.unwrap();
        assert_eq!(*contexts.rows(0..2), VALUES.map(|value| -value), "{name}");
        assert!(model.words.ids().all(|id| contexts.has_cosine(id)));
        assert_eq!((&*model.provenance.method, model.facts.tokens), ("Word2Vec skip-gram", Some(10)), "{name}");
    }
}

#[test]
fn a_side_file_leads_to_its_model_and_a_missing_one_is_named() {
    let side_file = read(&fixture("gensim-4.model.wv.vectors.npy"), &ReadOptions::default(), &Job::default());
    assert!(side_file.err().unwrap().to_string().contains("open gensim-4.model,"));
    assert!(
        refusal(std::fs::read(fixture("gensim-4.model")).unwrap()).contains("file.wv.vectors.npy, which is missing")
    );
}

#[test]
fn both_of_pytorchs_layouts_give_the_table_and_not_the_optimisers_copy() {
    for name in ["nested.pt", "legacy.pt"] {
        let (model, notes) = loaded(read(&fixture(name), &ReadOptions::default(), &Job::default()));
        assert_is_the_table(&model);
        assert_eq!(model.provenance.setting("tensor"), Some("model.encoder.weight"));
        assert!(notes.concat().contains("ran none of it: argparse.Namespace"), "{notes:?}");
    }
}

#[test]
fn spacy_gives_every_word_unless_one_for_each_row_is_asked_for() {
    let (model, notes) = loaded(read(&fixture("spacy"), &ReadOptions::default(), &Job::default()));
    assert_eq!((words_of(&model.words).pop().unwrap(), &values_of(&model)[6..]), ("root".into(), &VALUES[..3]));
    assert!(notes.concat().contains("3 words share 2 vectors"), "{notes:?}");
    let options = ReadOptions { member: Some("distinct".into()), ..ReadOptions::default() };
    assert_is_the_table(&loaded(read(&fixture("spacy"), &options, &Job::default())).0);
}

#[test]
fn histwords_matrix_takes_its_words_from_python_2s_pickle() {
    let matrix = std::fs::read(fixture("gensim-4.model.wv.vectors.npy")).unwrap();
    for words in [&b"(lp1\nS'cat'\np2\naS's\\xc3\\xb8l'\np3\na."[..], b"(lp0\nVc\\u0061t\np1\naVs\xf8l\np2\na."] {
        let files = [("1990-w.npy", &matrix[..]), ("1990-vocab.pkl", words)];
        assert_is_the_table(&loaded(open_among(&files, "1990-w.npy")).0);
        assert!(open_among(&files, "1990-vocab.pkl").err().unwrap().to_string().contains("words but no matrix"));
    }
}

#[test]
fn a_call_is_named_and_never_made() {
    let folder = tempfile::tempdir().unwrap();
    let witness = folder.path().join("ran");
    let call = format!("cos\nsystem\n(Vtouch {}\ntR", witness.display());
    let alone = [b"\x80\x02", call.as_bytes(), b"."].concat();
    assert!(refusal(alone).contains("nothing was run of: os.system"));
    let before_a_map = [b"\x80\x02", call.as_bytes(), b"0}Vcat\n(K\x01K\x02ls."].concat();
    let (model, notes) = open(before_a_map);
    assert_eq!(values_of(&model), [1.0, 2.0]);
    assert!(notes.concat().contains("ran none of it: os.system") && !witness.exists());
}

#[test]
fn a_pickle_past_a_limit_is_refused() {
    let pickle = |parts: &[&[u8]]| [b"\x80\x04", &parts.concat()[..], b"."].concat();
    let word = [b"X\0\0\x01\0", &[b'a'; 1 << 16][..], b"\x94"].concat();
    for (bytes, said) in [
        (pickle(&[&[b'('; 100_000]]), "nests more than"),
        (pickle(&[b"N", &[0x85; 100_000]]), "nests more than"),
        (pickle(&[&[b']'; 100_000], &[b'a'; 99_999]]), "nests more than"),
        (pickle(&[b"\x8e\xff\xff\xff\xff\xff\xff\xff\x7f"]), "cut short"),
        (pickle(&[b"\x8b\xff\xff\xff\x7f"]), "cut short"),
        (pickle(&[b"Nr\xff\xff\xff\xff"]), "far beyond"),
        (pickle(&[b"h\x07"]), "has not made"),
        (pickle(&[b"](", &word, &b"h\0".repeat(100_000), b"e"]), "repeats itself"),
    ] {
        assert!(refusal(&bytes).contains(said), "{said}: {}", refusal(&bytes));
    }
}

#[test]
fn a_pickle_that_doubles_or_holds_itself_is_searched_once() {
    // Each tuple holds the one before it twice, so a plain walk would meet 2⁹⁰ of them.
    let doubling = [b"\x80\x04]", &b"2\x86".repeat(90)[..], b"."].concat();
    let deepest = [b"\x80\x04]", &[0x85; 9_000][..], b"."].concat();
    for bytes in [&doubling[..], &deepest, b"\x80\x04]2a."] {
        assert!(refusal(bytes).contains("has no vectors"));
    }
}

#[test]
fn a_file_that_is_cut_is_refused_and_no_damage_panics() {
    for name in ["gensim-3.model", "legacy.pt"] {
        let whole = std::fs::read(fixture(name)).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for at in (16..whole.len()).step_by(whole.len() / 150) {
            assert!(open_with(&whole[..at], &ReadOptions::default()).is_err(), "{name} cut at {at}");
            let mut damaged = whole.clone();
            damaged[at] = random.u8(..);
            let _ = open_with(damaged, &ReadOptions::default());
        }
    }
}

#[test]
fn a_cancelled_job_stops_the_search() {
    let job = Job::default();
    job.cancel();
    let error = read(&fixture("nested.pt"), &ReadOptions::default(), &job).err().unwrap();
    assert_eq!(error.kind(), &ErrorKind::Cancelled);
}
