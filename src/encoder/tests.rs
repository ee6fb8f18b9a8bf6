//! The encoder against a plain version of the network, and against checkpoints that it must refuse.

use ndarray::{Array1, Array2, Axis, s};

use super::testing::{self, HEADS, LAYERS, WIDTH};
use super::{Encoder, passages};
use crate::job::Job;

/// The states of one text at every layer, in double precision and straight from the paper.
fn plain(tokens: &str, has_segments: bool) -> Vec<Array2<f64>> {
    let tensors = testing::tensors();
    let vocabulary = testing::vocabulary();
    let get = |name: String| {
        let (shape, values) = &tensors[&name];
        let width = shape[shape.len() - 1];
        Array2::from_shape_vec((values.len() / width, width), values.clone()).unwrap().mapv(f64::from)
    };
    let linear =
        |x: &Array2<f64>, name: String| x.dot(&get(format!("{name}.weight")).t()) + get(format!("{name}.bias"));
    let norm = |x: Array2<f64>, name: String| {
        let mean = x.mean_axis(Axis(1)).unwrap();
        let deviation = x.std_axis(Axis(1), 0.0);
        (x - mean.insert_axis(Axis(1))) / deviation.insert_axis(Axis(1)) * get(format!("{name}.weight"))
            + get(format!("{name}.bias"))
    };
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let gelu =
        |x: f64| x * (0.5 + (0..500).map(|step| density(x * (f64::from(step) + 0.5) / 500.0) * x / 500.0).sum::<f64>());

    let ids: Vec<usize> =
        tokens.split(' ').map(|token| vocabulary.iter().position(|known| known == token).unwrap()).collect();
    let table = |name: &str| get(format!("embeddings.{name}_embeddings.weight"));
    let sum = table("word").select(Axis(0), &ids) + table("position").slice(s![..ids.len(), ..]);
    let sum = if has_segments { sum + table("token_type").row(0) } else { sum };
    let mut all = vec![norm(sum, "embeddings.LayerNorm".into())];
    for layer in 0..LAYERS {
        let x = &all[layer];
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let [q, k, v] = ["query", "key", "value"].map(|part| linear(x, name(&format!("attention.self.{part}"))));
        let mut attended = Array2::zeros(x.dim());
        let size = WIDTH / HEADS;
        for head in (0..HEADS).map(|head| s![.., head * size..(head + 1) * size]) {
            let scores = (q.slice(head).dot(&k.slice(head).t()) / (size as f64).sqrt()).exp();
            let shares = &scores / &scores.sum_axis(Axis(1)).insert_axis(Axis(1));
            attended.slice_mut(head).assign(&shares.dot(&v.slice(head)));
        }
        let x = norm(x + linear(&attended, name("attention.output.dense")), name("attention.output.LayerNorm"));
        let wide = linear(&x, name("intermediate.dense")).mapv(gelu);
        all.push(norm(x + linear(&wide, name("output.dense")), name("output.LayerNorm")));
    }
    all
}

fn assert_along(found: ndarray::ArrayView1<f64>, expected: Array1<f64>) {
    let gap = &found - &crate::math::unit(expected).unwrap();
    assert!(gap.iter().all(|gap| gap.abs() < 1e-5), "{gap}");
}

#[test]
fn every_text_of_a_batch_agrees_with_the_plain_network_at_every_layer() {
    for model_type in ["bert", "distilbert"] {
        let folder = tempfile::tempdir().unwrap();
        let job = Job::default();
        testing::write(folder.path(), model_type);
        let encoder = Encoder::load(folder.path(), &job).unwrap();
        let word = encoder.occurrence(passages::find("The Banks of the river.", "banks").unwrap().0).unwrap().tokens;
        let whole = encoder.tokens(&passages::find("money, money", ",").unwrap().0).unwrap().whole();
        let found = encoder.vectors(&[&word, &whole].repeat(40), 0..=LAYERS, &job).unwrap();
        let word = plain("[CLS] the bank ##s of the river . [SEP]", model_type == "bert");
        let whole = plain("[CLS] money , money [SEP]", model_type == "bert");
        for layer in 0..=LAYERS {
            for pair in found[layer].axis_chunks_iter(Axis(0), 2) {
                assert_along(pair.row(0), word[layer].slice(s![2..4, ..]).sum_axis(Axis(0)));
                assert_along(pair.row(1), whole[layer].sum_axis(Axis(0)));
            }
        }
    }
}

#[test]
fn a_checkpoint_that_would_be_computed_wrongly_is_refused() {
    for (file, old, new, said) in [
        ("config.json", "\"bert\"", "\"t5\"", "its architecture is t5"),
        ("config.json", "{", "{\"hidden_act\":\"swish\",", "the activation swish"),
        ("config.json", "{", "{\"position_embedding_type\":\"alibi\",", "alibi positions"),
        ("config.json", "layers\":2", "layers\":99999999999", "there is no tensor encoder.layer.2"),
        ("config.json", "heads\":2", "heads\":0", "do not divide among 0 heads"),
        ("config.json", "embeddings\":32", "embeddings\":64", "the shape of embeddings.position"),
        ("config.json", "}", "", "cut short"),
        ("tokenizer.json", "BertPreTokenizer", "Unheard", "the tokenizer cannot be run"),
        ("config.json", "{", "{\"tokenizer_class\":\"BertJapaneseTokenizer\",", "only Python can run"),
        ("config.json", "{", "{\"auto_map\":{\"AutoModel\":\"my.Bert\"},", "code of its own, my.Bert"),
        ("tokenizer.json", "BertNormalizer", "Precompiled", "the tokenizer cannot be run"),
        ("tokenizer.json", "[CLS]", "<s>", "has no [CLS]"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        testing::write(folder.path(), "bert");
        let path = folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
        let error = Encoder::load(folder.path(), &Job::default()).err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
    }
}
