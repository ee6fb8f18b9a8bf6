//! Every gradient against finite differences, and every method on a corpus whose answer is known.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use pulp::{Arch, Scalar, Simd, WithSimd};

use super::predictor::Predictor;
use super::shared::SharedRows;
use super::*;
use crate::error::ErrorKind;
use crate::model::{Named, Sides, Space, WordId};

/// Two registers wide at most, with padding.
const WIDTH: usize = 19;
const INPUTS: usize = 3;
const OUTPUTS: usize = 9;
const RATE: f32 = 1e-3;

/// A loss, with the outputs that one step on it is given.
#[derive(Clone, Copy, Debug)]
struct Case(Method, &'static [usize]);

impl Case {
    /// The loss as the papers write it, of the input rows followed by the output rows.
    fn loss(self, weights: &[f64]) -> f64 {
        let rows: Vec<_> = weights.chunks(WIDTH).collect();
        let (inputs, outputs) = rows.split_at(INPUTS);
        let dot = |v: &[f64], output: usize| v.iter().zip(outputs[output]).map(|(a, b)| a * b).sum::<f64>();
        let log_sigmoid = |x: f64| -(1.0 + (-x).exp()).ln();
        let sampled = |v: &[f64]| {
            -log_sigmoid(dot(v, self.1[0])) - self.1[1..].iter().map(|&noise| log_sigmoid(-dot(v, noise))).sum::<f64>()
        };
        let mean: Vec<f64> =
            (0..WIDTH).map(|at| inputs.iter().map(|row| row[at]).sum::<f64>() / INPUTS as f64).collect();
        match self.0 {
            Method::Sgns => inputs.iter().map(|input| sampled(input)).sum(),
            Method::Cbow | Method::FastText => sampled(&mean),
            Method::Softmax => {
                let total: f64 = (0..OUTPUTS).map(|output| dot(inputs[0], output).exp()).sum();
                self.1.iter().map(|&observed| total.ln() - dot(inputs[0], observed)).sum()
            }
            _ => 0.5 * glove_weight(7.0, 10.0) * (dot(inputs[0], 0) - 7f64.ln()).powi(2),
        }
    }
}

struct OneStep<'a>(Case, &'a SharedRows, &'a SharedRows);

impl WithSimd for OneStep<'_> {
    type Output = f64;

    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let Self(Case(method, chosen), inputs, outputs) = self;
        let rows: Vec<_> = (0..INPUTS).map(|row| inputs.row(row)).collect();
        let mut predictor = Predictor::new(simd, outputs);
        match method {
            Method::Softmax => return predictor.against_all(rows[0], chosen, RATE),
            Method::Glove => {
                let weight = glove_weight(7.0, 10.0) as f32;
                return kernels::fit(simd, [rows[0], outputs.row(0)], 7f32.ln(), weight, RATE).into();
            }
            Method::FastText => {
                let before = kernels::scratch(rows[0].len());
                let after = kernels::scratch(rows[0].len());
                kernels::mean(simd, &rows, &before);
                kernels::copy(&before, &after);
                predictor.against_noise(method, &[&after], chosen, RATE);
                kernels::follow(simd, &rows, &before, &after);
            }
            _ => predictor.against_noise(method, &rows, chosen, RATE),
        }
        predictor.contrast.loss()
    }
}

fn check_gradient(case: Case, take_step: impl Fn(OneStep) -> f64) {
    let mut random = Rng::with_seed(7);
    let glove = case.0 == Method::Glove;
    let [inputs, outputs] = [INPUTS, OUTPUTS].map(|rows| {
        let matrix = SharedRows::zeros(rows, if glove { 64 } else { WIDTH }).unwrap();
        for row in 0..rows {
            matrix.scatter(row, WIDTH, 0.6, &mut random);
            matrix.row(row).iter().skip(32).for_each(|squares| squares.set(1.0_f32));
        }
        matrix
    });
    let weights = || -> Vec<f64> {
        let rows = [&inputs, &outputs].into_iter().flat_map(|matrix| (0..matrix.len()).map(|row| matrix.row(row)));
        rows.flat_map(|row: &[Cell<f32>]| &row[..WIDTH]).map(|value| value.get().into()).collect()
    };
    let before = weights();
    let reported = take_step(OneStep(case, &inputs, &outputs));
    assert!((reported - case.loss(&before)).abs() < 2e-3, "{case:?}: loss {reported}");
    for (at, after) in weights().into_iter().enumerate() {
        let nudged = |by: f64| case.loss(&[&before[..at], &[before[at] + by], &before[at + 1..]].concat());
        let slope = (nudged(1e-6) - nudged(-1e-6)) / 2e-6;
        // The rows of a mean each take the whole of its step.
        let in_a_mean = at < INPUTS * WIDTH && matches!(case.0, Method::Cbow | Method::FastText);
        let taken = (before[at] - after) / f64::from(RATE) / if in_a_mean { INPUTS as f64 } else { 1.0 };
        assert!((taken - slope).abs() < 1e-3, "{case:?}, weight {at}: took {taken}, slope {slope}");
    }
}

#[test]
fn every_step_follows_the_gradient_that_finite_differences_give() {
    let cases = [
        Case(Method::Sgns, &[4, 1, 2, 2, 8, 0]),
        Case(Method::Sgns, &[4]),
        Case(Method::Cbow, &[4, 1, 2, 3, 8, 0, 5, 6]),
        Case(Method::FastText, &[0, 1, 2]),
        Case(Method::Softmax, &[3, 5, 5]),
        Case(Method::Glove, &[0]),
    ];
    for case in cases {
        check_gradient(case, |step| Arch::new().dispatch(step));
        check_gradient(case, |step| step.with_simd(Scalar));
    }
}

#[test]
fn the_sigmoid_is_right_to_five_places_everywhere() {
    for x in (-2000..2000).map(|step| step as f32 / 16.0) {
        assert!((f64::from(kernels::sigmoid(x)) - 1.0 / (1.0 + f64::from(-x).exp())).abs() < 1e-5);
    }
}

#[test]
fn gloves_weight_rises_to_one() {
    assert_eq!([1.0, 16.0, 99.0].map(|count| glove_weight(count, 16.0)), [0.125, 1.0, 1.0]);
}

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
