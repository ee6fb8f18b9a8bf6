//! Every method on corpora whose answer is known, on any number of threads, and on text that invites divergence.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::*;
use crate::error::ErrorKind;
use crate::model::{Named, Sides, Space, WordId};

/// Each line keeps to one of two topics, but for a few strays: GloVe learns nothing from a count of zero.
fn two_topics() -> [Source; 1] {
    let topics = [["cat", "dog", "horse", "sheep", "goat"], ["red", "blue", "green", "pink", "white"]];
    let mut random = Rng::with_seed(1);
    let mut word = |line: usize| topics[(line + usize::from(random.f32() < 0.03)) % 2][random.usize(..5)];
    let line = |line: usize| (0..6).map(|_| word(line)).collect::<Vec<_>>().join(" ");
    [Source::held("topics", (0..200).map(line).collect::<Vec<_>>().join("\n"))]
}

fn trained(sources: &[Source], settings: &Settings) -> Result<Trained> {
    train(sources, settings, &Job::default(), &|_| ())
}

fn cosine(model: &Model, a: &str, b: &str) -> f64 {
    let ids = [a, b].map(|word| model.words.get(word.as_bytes()).unwrap());
    Space::of(&Arc::new(model.clone())).unwrap().cosines_among(&ids)[[0, 1]]
}

#[test]
fn every_method_tells_two_topics_apart() {
    for &(method, name) in Method::NAMES {
        let settings = Settings { dimensions: (!method.descends()).then_some(2), ..method.into() };
        let Trained { model, curve } = trained(&two_topics(), &settings).unwrap();
        let near = cosine(&model, "cat", "dog");
        let far = cosine(&model, "cat", "red");
        assert!(near > far + 0.3, "{name}: {near} against {far}");
        assert_eq!(curve.last().is_some_and(|last| last.loss < curve[0].loss), method.descends(), "{name}");
        assert_eq!((model.provenance.method.as_str(), model.counts.is_some()), (method.title(), true));
        assert_eq!(model.context_vectors.is_some(), method != Method::Lsa);
    }
}

#[test]
fn fasttext_composes_a_word_that_it_never_saw() {
    let model = trained(&two_topics(), &Method::FastText.into()).unwrap().model;
    let composed = crate::math::unit(model.subwords.as_ref().unwrap().compose(b"horses").unwrap()).unwrap();
    let to = |word: &[u8]| model.vectors.as_ref().unwrap().row_f64(model.words.get(word).unwrap()).dot(&composed);
    assert!(to(b"dog") > 2.0 * to(b"blue"));
}

#[test]
fn a_side_decides_which_words_are_alike() {
    let sources = [Source::held("sides", "a cat p\na dog q\nb car p\nb bus q\n".repeat(100))];
    for method in [Method::Sgns, Method::Softmax] {
        let leaning = |sides| {
            let mut settings = Settings::from(method);
            settings.counting.design.window = 1;
            settings.counting.design.sides = sides;
            let model = trained(&sources, &settings).unwrap().model;
            cosine(&model, "cat", "dog") - cosine(&model, "cat", "car")
        };
        let [left, right, apart] = [Sides::Left, Sides::Right, Sides::Apart].map(leaning);
        assert!(left > 0.2 && right < -0.2 && right < apart && apart < left, "{left} {right} {apart}");
    }
}

#[test]
fn one_seed_gives_one_result() {
    for method in [Method::Sgns, Method::FastText, Method::Glove] {
        let first_row = |seed| {
            let settings =
                Settings { seed, descent: Descent { epochs: Some(2), ..Descent::default() }, ..method.into() };
            trained(&two_topics(), &settings).unwrap().model.vectors.unwrap().row(WordId(0)).to_vec()
        };
        assert_eq!(first_row(1), first_row(1));
        assert_ne!(first_row(1), first_row(2));
    }
}

/// Lines of ten words from a vocabulary of some size, in which the word of rank r has a frequency of r^−`skew`.
fn zipf(words: usize, skew: f64, tokens: usize) -> [Source; 1] {
    let mut total = 0.0;
    let mut bounds = Vec::new();
    for rank in 1..=words {
        total += (rank as f64).powf(-skew);
        bounds.push(total);
    }
    let mut random = Rng::with_seed(1);
    let mut text = String::new();
    for token in 1..=tokens {
        let draw = random.f64() * total;
        let end = if token % 10 == 0 { '\n' } else { ' ' };
        text += &format!("w{}{end}", bounds.partition_point(|&bound| bound < draw));
    }
    [Source::held("zipf", text)]
}

/// Every number that training made, bit for bit.
fn bits(Trained { model, curve }: Trained) -> Vec<u32> {
    let vectors = [&model.vectors, &model.context_vectors].into_iter().flatten();
    let mut numbers: Vec<f32> = vectors.flat_map(|vectors| vectors.rows(0..vectors.len()).to_vec()).collect();
    if let Some(subwords) = &model.subwords {
        numbers.extend((0..subwords.ngrams().buckets).flat_map(|bucket| subwords.bucket(bucket)));
    }
    numbers.extend(curve.iter().map(|point| point.loss as f32));
    numbers.into_iter().map(f32::to_bits).collect()
}

fn check_on_any_threads(method: Method, sources: &[Source]) {
    let mut settings = Settings { dimensions: Some(8), ..method.into() };
    settings.descent.epochs = method.descends().then_some(1);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let observer = |_: &TrainingSnapshot| assert_eq!(rayon::current_num_threads(), threads, "too little text");
        bits(pool.install(|| train(sources, &settings, &Job::default(), &observer)).unwrap())
    };
    let on_one = on(1);
    for threads in [2, 3, 8] {
        assert!(on(threads) == on_one, "{method:?} on {threads} threads");
    }
}

#[test]
fn word2vec_and_fasttext_give_the_same_bits_on_any_number_of_threads() {
    for method in [Method::Sgns, Method::Cbow, Method::FastText] {
        check_on_any_threads(method, &zipf(300, 1.0, 15_000));
    }
    check_on_any_threads(Method::Softmax, &zipf(12, 1.0, 15_000));
}

#[test]
fn glove_and_the_svds_give_the_same_bits_on_any_number_of_threads() {
    check_on_any_threads(Method::Glove, &zipf(300, 0.5, 5000));
    for method in [Method::Svd, Method::Lsa] {
        check_on_any_threads(method, &zipf(700, 0.5, 1500));
    }
}

/// In each corpus every shard of a round works the same few rows hard, so their plain sum would overshoot.
#[test]
fn a_tiny_or_skewed_vocabulary_with_no_thinning_does_not_diverge() {
    for sources in [zipf(3, 0.0, 30_000), zipf(200, 2.5, 30_000)] {
        for method in [Method::Sgns, Method::Cbow, Method::Softmax, Method::FastText, Method::Glove] {
            let mut settings = Settings { dimensions: Some(8), ..method.into() };
            settings.counting.max_words = (method == Method::Softmax).then_some(8);
            settings.descent.epochs = Some(if method == Method::Glove { 50 } else { 1 });
            settings.descent.sample = method.reads_windows().then_some(0.0);
            let Trained { model, curve } = trained(&sources, &settings).unwrap();
            assert!(curve.iter().all(|point| point.loss < 1.5 * curve[0].loss), "{method:?}: {curve:?}");
            let values = model.vectors.as_ref().unwrap().rows(0..model.words.len());
            assert!(values.iter().all(|value| value.abs() < 5.0), "{method:?}");
        }
    }
}

#[test]
fn a_diverging_run_stops_with_advice() {
    for method in [Method::Sgns, Method::Cbow, Method::Softmax, Method::FastText, Method::Glove] {
        let settings = Settings { descent: Descent { rate: Some(50.0), ..Descent::default() }, ..method.into() };
        let error = trained(&two_topics(), &settings).err().unwrap().to_string();
        assert!(error.contains("diverged") && error.contains("--rate"), "{error}");
    }
}

#[test]
fn an_observer_sees_the_run_and_can_stop_it() {
    let job = Job::default();
    let seen = AtomicUsize::new(0);
    let result = train(&two_topics(), &Method::Sgns.into(), &job, &|checkpoint| {
        assert_eq!((checkpoint.vectors().len(), checkpoint.curve.len()), (10, seen.fetch_add(1, Relaxed) + 1));
        if checkpoint.curve.len() == 3 {
            job.cancel();
        }
    });
    assert_eq!((result.err().unwrap().kind(), seen.into_inner()), (&ErrorKind::Cancelled, 3));
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_setting_to_change() {
    let failure = |sources: &[Source], settings| trained(sources, &settings).err().unwrap().to_string();
    let list = [Source::held("list", "one\ntwo\nthree")];
    assert!(failure(&list, Method::Glove.into()).contains("not a list of words"));
    let keep = Keep { counts: KeptCounts::None, ..Keep::default() };
    assert!(failure(&list, Settings { keep, ..Method::Sgns.into() }).contains("not a list of words"));
    let negative = Descent { negative: Some(5), ..Descent::default() };
    assert!(failure(&list, Settings { descent: negative, ..Method::Svd.into() }).contains("--negative means nothing"));
    let subwords = SubwordSettings { buckets: Some(1_000_000_000), ..SubwordSettings::default() };
    let huge = Settings { dimensions: Some(10_000), subwords, ..Method::FastText.into() };
    assert!(failure(&two_topics(), huge).contains("lower --buckets"));
}

#[test]
fn a_single_step_shows_its_working_and_lowers_its_loss() {
    let corpus = Corpus::read(&two_topics(), &Default::default(), &Job::default()).unwrap();
    for method in [Method::Sgns, Method::Cbow, Method::Softmax] {
        let plan = Settings { dimensions: Some(2), ..method.into() }.plan(10, corpus.tokens());
        let mut learner = Learner::new(&corpus, plan).unwrap();
        let dot = |learner: &Learner| {
            learner.target_vectors().row_f64(WordId(0)).dot(&learner.context_vectors().row_f64(WordId(1)))
        };
        let before = dot(&learner);
        let step = learner.step(&[WordId(0)], WordId(1), 0.5).unwrap();
        let observed = step.scores.iter().find(|score| score.observed).unwrap();
        assert!((observed.dot - before).abs() < 1e-6);
        let noise = step.scores.iter().filter(|score| !score.observed && method != Method::Softmax);
        let loss = -observed.probability.ln() - noise.map(|score| (1.0 - score.probability).ln()).sum::<f64>();
        assert!((step.loss - loss).abs() < 1e-4);
        (0..50).for_each(|_| drop(learner.step(&[WordId(0)], WordId(1), 0.5)));
        assert!(dot(&learner) > before + 1.0);
    }
}

/// The two topics again, with a new word in each and without `goat`.
fn later_text() -> [Source; 1] {
    [Source::held("later", "cat pony dog pony horse sheep\nred mauve blue mauve green pink white\n".repeat(60))]
}

fn going_on(old: &Model, method: Method) -> Settings {
    Settings { start: Some(Start::new("old", Arc::new(old.clone())).unwrap()), ..method.into() }
}

fn row(model: &Model, word: &str) -> Vec<f32> {
    model.vectors.as_ref().unwrap().row(model.words.get(word.as_bytes()).unwrap()).into()
}

#[test]
fn going_on_starts_from_the_old_vectors_learns_new_words_and_keeps_the_rest() {
    for method in [Method::Sgns, Method::FastText, Method::Glove] {
        let mut settings = Settings::from(method);
        settings.descent.epochs = Some(if method == Method::Glove { 200 } else { 30 });
        let old = trained(&two_topics(), &settings).unwrap().model;

        let mut still = going_on(&old, method);
        still.descent.rate = Some(1e-9);
        let unmoved = trained(&later_text(), &still).unwrap().model;
        assert!(row(&old, "cat").iter().zip(row(&unmoved, "cat")).all(|(a, b)| (a - b).abs() < 1e-4), "{method:?}");

        let mut briskly = going_on(&old, method);
        briskly.descent.rate = Some(if method == Method::Glove { 0.1 } else { 0.05 });
        let new = trained(&later_text(), &briskly).unwrap().model;
        assert_eq!((new.words.len(), row(&new, "goat")), (12, row(&old, "goat")));
        assert!(cosine(&new, "pony", "goat") > cosine(&new, "mauve", "goat") + 0.1, "{method:?}");
        assert_eq!(new.words.frequency(WordId(11)), Some(0));
        assert_eq!((new.need_counts().unwrap().cells().height(), new.context_vectors.unwrap().len()), (12, 12));
    }
}

#[test]
fn going_on_refuses_what_does_not_fit_the_old_model() {
    let mut settings = Settings::from(Method::FastText);
    settings.descent.epochs = Some(1);
    let old = trained(&two_topics(), &settings).unwrap().model;
    let failure = |sources: &[Source], settings| trained(sources, &settings).err().unwrap().to_string();
    assert!(failure(&later_text(), going_on(&old, Method::Svd)).contains("takes no steps"));
    let wider = Settings { dimensions: Some(50), ..going_on(&old, Method::Sgns) };
    assert!(failure(&later_text(), wider).contains("old has 10 dimensions"));
    let mut rehashed = going_on(&old, Method::FastText);
    rehashed.subwords.buckets = Some(7);
    assert!(failure(&later_text(), rehashed).contains("n-grams of its own"));
    assert!(
        failure(&[Source::held("other", "un deux trois")], going_on(&old, Method::Sgns)).contains("none of the words")
    );
}

#[test]
fn an_ensemble_can_go_on_from_a_model() {
    let mut settings = Settings::from(Method::Sgns);
    settings.descent.epochs = Some(1);
    let old = trained(&two_topics(), &settings).unwrap().model;
    let new = trained(&later_text(), &Settings { runs: 2, ..going_on(&old, Method::Sgns) }).unwrap().model;
    let goat = row(&new, "goat");
    assert_eq!((new.need_vectors().unwrap().run_count(), &goat[..10]), (2, &goat[10..]));
    assert_ne!(row(&new, "pony")[..10], row(&new, "pony")[10..]);
    assert!(Start::new("new", Arc::new(new)).unwrap_err().to_string().contains("an ensemble"));
}
