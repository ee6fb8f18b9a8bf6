use std::fs;
use std::sync::Arc;

use super::*;
use crate::buffer::Bytes;
use crate::math::sparse::SparseRows;
use crate::model::{
    CorpusLink, Counts, Design, DriftBand, DriftFloor, Facts, Kept, Method, Ngrams, Pruning, Scheme, Storage, Subwords,
};

/// A model with every part. `cell` gives the count of a pair of rows that lie close together.
fn full_model(size: usize, cell: impl Fn(usize, usize) -> f64) -> Model {
    let mut model = model_of((0..size).map(|n| format!("w {n}\n")), 3);
    let frequencies: Vec<u64> = (0..size as u64).rev().collect();
    model.words = Arc::new((*model.words).clone().with_frequencies(frequencies).with_scheme(Scheme::Metaspace));
    model.context_vectors = model.vectors.clone();
    let ngrams = Ngrams { shortest: 2, longest: 4, buckets: 2 };
    model.subwords = Subwords::new(ngrams, 3, Bytes::new(vec![7; 24])).map(Arc::new);
    model.provenance = Provenance::made_by("skip-gram").with("seed", 1);
    let floor = DriftFloor::new(vec![DriftBand { lowest: 50, ceiling: 0.25 }]);
    model.facts = Facts {
        method: Some(Method::Cbow),
        vectors_are_sums: true,
        tokens: Some(9),
        neighbours_floor: floor,
        ..Facts::default()
    };
    let row = |row: usize| {
        (row.saturating_sub(2)..size.min(row + 3)).map(|column| (column as u32, cell(row, column))).collect::<Vec<_>>()
    };
    let totals = || vec![1e6; size].into();
    let cells = SparseRows::from_rows((0..size).map(row), size);
    let counts =
        Counts::with_marginals(model.words.clone(), cells, totals(), totals(), Kept::Pruned(Pruning::default()))
            .unwrap();
    model.with_counts(counts)
}

fn everything_in(model: &Model) -> impl PartialEq + use<> {
    let words = &model.words;
    let counts = model.counts.as_ref().unwrap();
    let subwords = model.subwords.as_ref().unwrap();
    (
        (words_of(words), words.frequencies().unwrap().to_vec(), words.scheme(), words.get(b"w 3\n")),
        (values_of(model), model.context_vectors.as_ref().unwrap().rows(0..words.len()).into_owned()),
        (counts.cells().clone(), counts.kept(), words_of(counts.contexts())),
        (counts.row_totals().to_vec(), counts.column_totals().to_vec()),
        (
            subwords.ngrams(),
            subwords.table().to_vec(),
            model.facts.clone(),
            model.provenance.method.clone(),
            model.provenance.settings.clone(),
        ),
    )
}

#[test]
fn every_part_survives_in_every_layout() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.firth");
    for (section, model) in [
        ("counts.cells", full_model(300, |a, b| (a * b) as f64)),
        ("counts.column_totals", full_model(300, |a, b| (a + 2 * b) as f64)),
        ("counts.column_totals", full_model(300, |a, _| a as f64 / 3.0)),
        ("words.index", full_model(50_001, |_, _| 1.0)),
    ] {
        save(&model, &path).unwrap();
        assert!(memchr::memmem::find(&fs::read(&path).unwrap(), section.as_bytes()).is_some(), "{section}");
        assert!(everything_in(&open_path(&path)) == everything_in(&model), "{section}");
    }
}

#[test]
fn half_precision_is_close() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.firth");
    let model = model_of(["a", "b"], 50);
    let destination = Destination::new(&path, None, false).unwrap().with_precision(Precision::Half).unwrap();
    destination.write(&model, &Job::default()).unwrap();
    let again = open_path(&path);
    assert!(matches!(again.vectors.as_ref().unwrap().storage(), Storage::F16(_)));
    assert!(values_of(&again).iter().zip(values_of(&model)).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn eight_bits_are_within_half_a_step() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.firth");
    let model = model_of(["a", "b"], 2).with_vectors(crate::model::Vectors::new(vec![12.7, -1.04, 0.0, 0.0], 2));
    let destination = Destination::new(&path, None, false).unwrap().with_precision(Precision::Int8).unwrap();
    destination.write(&model, &Job::default()).unwrap();
    let expected = [12.7, -1.0, 0.0, 0.0];
    assert!(values_of(&open_path(&path)).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn a_moved_project_still_finds_its_corpus() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old");
    let new = folder.path().join("new");
    fs::create_dir_all(old.join("models")).unwrap();
    fs::write(old.join("text.txt"), "a b").unwrap();
    let corpus = CorpusLink::new(vec![Source::File(old.join("text.txt"))], Design::default(), 1);
    save(&Model { corpus: Some(corpus), ..model_of(["a"], 2) }, &old.join("models/a.firth")).unwrap();
    fs::rename(old, &new).unwrap();
    let corpus = open_path(&new.join("models/a.firth")).corpus.unwrap();
    assert_eq!(corpus.sources[0].path().unwrap(), new.canonicalize().unwrap().join("text.txt"));
    assert_eq!(corpus.design, Design::default());
}

#[test]
fn a_changed_or_missing_byte_is_never_read_as_something_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.firth");
    let model = full_model(5, |a, b| (a + b) as f64);
    save(&model, &path).unwrap();
    let whole = fs::read(path).unwrap();
    let options = ReadOptions { format: Some(Format::Native), ..ReadOptions::default() };
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        for content in [open_with(changed, &options), open_with(&whole[..at], &options)] {
            assert!(content.is_err() || everything_in(&loaded(content).0) == everything_in(&model), "byte {at}");
        }
    }
}

/// The first release wrote the fixture, by `periods --method glove --noise`.
#[test]
fn version_1_gives_its_facts_from_its_provenance_and_version_2_does_not() {
    let old = open_path(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1-facts.firth"));
    let facts = &old.facts;
    assert_eq!(facts.method, Some(Method::Glove));
    assert_eq!((facts.vectors_are_sums, facts.tokens, facts.min_count), (true, Some(9000), Some(1)));
    assert_eq!(facts.procrustes_floor.as_ref().unwrap().bands(), [DriftBand { lowest: 88, ceiling: 2.0526 }]);
    assert_eq!(facts.neighbours_floor.as_ref().unwrap().bands(), [DriftBand { lowest: 88, ceiling: 1.25 }]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.firth");
    save(&Model { facts: Facts::default(), ..old }, &path).unwrap();
    let new = open_path(&path);
    assert_eq!((new.provenance.setting("vectors"), new.facts.clone()), (Some("sum"), Facts::default()));
}

#[test]
fn a_graph_and_a_picture_are_kept_but_rounding_drops_the_graph() {
    use crate::math::graph::Graph;
    use crate::math::graph::tests::Plain;
    use crate::math::neighbourhood::Faithfulness;
    use crate::math::umap::{Layout, Stage};

    let model = model_of((0..20).map(|row| row.to_string()), 3);
    let survey = model.vectors.as_ref().unwrap().survey();
    let lists = Graph::build(&Plain::groups(20, 2, 1.0), &Job::default()).unwrap().lists().clone();
    survey.keep_graph(Graph::from_parts(lists.clone(), Some(0.75)));
    let places: Vec<[f32; 2]> = (0..20).map(|row| [row as f32, -1.0]).collect();
    let faithfulness = Some(Faithfulness { k: 9, trustworthiness: 0.5, kept: 0.25 });
    survey.keep_layout(Layout {
        places: places.clone().into(),
        seed: 7,
        stage: Stage::Settled,
        faithfulness,
        recall: None,
    });

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.firth");
    for (precision, keeps_graph) in [(Precision::Unchanged, true), (Precision::Int8, false)] {
        let destination = Destination::new(&path, None, true).unwrap().with_precision(precision).unwrap();
        let notes = destination.write(&model, &Job::default()).unwrap();
        assert_eq!(notes.iter().any(|note| note.contains("graph of neighbours is left out")), !keeps_graph);
        let vectors = open_path(&path).vectors.unwrap();
        let graph = vectors.survey().graph().map(|graph| (graph.lists().to_vec(), graph.recall()));
        assert_eq!(graph, keeps_graph.then(|| (lists.to_vec(), Some(0.75))));
        let layout = vectors.survey().layout().unwrap();
        assert_eq!((&*layout.places, layout.seed, layout.faithfulness), (&*places, 7, faithfulness));
    }
}
