//! The encoder against a plain version of the network, and against checkpoints that it must refuse.

use ndarray::{Array1, Array2, Axis, s};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use super::testing::{self, HEADS, LAYERS, WIDTH};
use super::{Encoder, passages};
use crate::job::Job;
use crate::model::{EncoderLink, EncoderLocation, Recipe};

/// The states of one text at every layer, in double precision and straight from the papers.
fn plain(tokens: &str, model_type: &str) -> Vec<Array2<f64>> {
    let is_gpt2 = model_type == "gpt2";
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
        let deviation = (x.var_axis(Axis(1), 0.0) + if is_gpt2 { 1e-5 } else { 1e-12 }).sqrt();
        (x - mean.insert_axis(Axis(1))) / deviation.insert_axis(Axis(1)) * get(format!("{name}.weight"))
            + get(format!("{name}.bias"))
    };
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let gelu =
        |x: f64| x * (0.5 + (0..500).map(|step| density(x * (f64::from(step) + 0.5) / 500.0) * x / 500.0).sum::<f64>());
    let tanh_gelu = |x: f64| x / 2.0 * (1.0 + (0.797_884_56 * (x + 0.044_715 * x.powi(3))).tanh());

    let ids: Vec<usize> =
        tokens.split(' ').map(|token| vocabulary.iter().position(|known| known == token).unwrap()).collect();
    let table = |name: &str| get(format!("embeddings.{name}_embeddings.weight"));
    let first = if ["roberta", "mpnet"].contains(&model_type) { 2 } else { 0 };
    let sum = table("word").select(Axis(0), &ids) + table("position").slice(s![first..first + ids.len(), ..]);
    let sum = if ["bert", "roberta"].contains(&model_type) { sum + table("token_type").row(0) } else { sum };
    let by_distance = get("encoder.relative_attention_bias.weight".into());
    let bias = |head: usize, (from, to): (usize, usize)| match model_type {
        "gpt2" if to > from => f64::NEG_INFINITY,
        // In a text this short, each distance has a bucket of its own.
        "mpnet" => by_distance[(from.abs_diff(to) + if to > from { 16 } else { 0 }, head)],
        _ => 0.0,
    };
    let mut all = vec![if is_gpt2 { sum } else { norm(sum, "embeddings.LayerNorm".into()) }];
    for layer in 0..LAYERS {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let attend = |x: &Array2<f64>| {
            let [q, k, v] = ["query", "key", "value"].map(|part| linear(x, name(&format!("attention.self.{part}"))));
            let mut attended = Array2::zeros(x.dim());
            let size = WIDTH / HEADS;
            for head in 0..HEADS {
                let own = s![.., head * size..(head + 1) * size];
                let biases = Array2::from_shape_fn((ids.len(), ids.len()), |pair| bias(head, pair));
                let scores = (q.slice(own).dot(&k.slice(own).t()) / (size as f64).sqrt() + biases).exp();
                let shares = &scores / &scores.sum_axis(Axis(1)).insert_axis(Axis(1));
                attended.slice_mut(own).assign(&shares.dot(&v.slice(own)));
            }
            linear(&attended, name("attention.output.dense"))
        };
        let feed_forward = |x: &Array2<f64>| {
            let wide = linear(x, name("intermediate.dense")).mapv(|x| if is_gpt2 { tanh_gelu(x) } else { gelu(x) });
            linear(&wide, name("output.dense"))
        };
        let half = |x: &Array2<f64>, part: &dyn Fn(&Array2<f64>) -> Array2<f64>, its_norm: &str| {
            if is_gpt2 { x + part(&norm(x.clone(), name(its_norm))) } else { norm(x + part(x), name(its_norm)) }
        };
        all.push(half(&half(&all[layer], &attend, "attention.output.LayerNorm"), &feed_forward, "output.LayerNorm"));
    }
    if is_gpt2 {
        all[LAYERS] = norm(all[LAYERS].clone(), "embeddings.LayerNorm".into());
    }
    all
}

fn assert_along(found: ndarray::ArrayView1<f64>, expected: Array1<f64>) {
    let gap = &found - &crate::math::unit(expected).unwrap();
    assert!(gap.iter().all(|gap| gap.abs() < 1e-5), "{gap}");
}

#[test]
fn every_text_of_a_batch_agrees_with_the_plain_network_at_every_layer() {
    for model_type in ["bert", "distilbert", "roberta", "mpnet", "gpt2"] {
        let folder = tempfile::tempdir().unwrap();
        let job = Job::default();
        testing::write(folder.path(), model_type);
        let encoder = Encoder::load(folder.path(), &job).unwrap();
        let word = encoder.occurrence(passages::find("The Banks of the river", "banks").unwrap().0).unwrap().tokens;
        let whole = encoder.tokens(&passages::find("money, money", ",").unwrap().0).unwrap().whole();
        let found = encoder.vectors(&[&word, &whole].repeat(40), 0..=LAYERS, &job).unwrap();
        let word = plain("[CLS] the bank ##s of the river [SEP]", model_type);
        let whole = plain("[CLS] money , money [SEP]", model_type);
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
        ("config.json", "BertTokenizer", "BertJapaneseTokenizer", "only Python can run"),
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

/// The tiny BERT as sentence-transformers saves a model: the first token's state, doubled and cut to 3 numbers by a
/// dense layer, from at most 4 tokens and their frame.
fn sentence_model() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    testing::write(folder.path(), "bert");
    let write = |name: &str, content: Vec<u8>| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    };
    let module = |kind: &str, path: &str| json!({"type": format!("sentence_transformers.models.{kind}"), "path": path});
    for (name, content) in [
        ("modules.json", json!([module("Transformer", ""), module("Pooling", "1"), module("Dense", "2")])),
        ("sentence_bert_config.json", json!({"max_seq_length": 6})),
        ("config_sentence_transformers.json", json!({"prompts": {"query": "the "}})),
        ("1/config.json", json!({"pooling_mode": "cls"})),
        ("2/config.json", json!({"bias": false, "activation_function": "torch.nn.modules.activation.Tanh"})),
    ] {
        write(name, content.to_string().into());
    }
    let doubling: Vec<f32> = (Array2::eye(WIDTH) * 2.0).into_iter().take(3 * WIDTH).collect();
    let weight = TensorView::new(Dtype::F32, vec![3, WIDTH], bytemuck::cast_slice(&doubling)).unwrap();
    write("2/model.safetensors", safetensors::serialize([("linear.weight", weight)], None).unwrap());
    folder
}

#[test]
fn a_text_goes_through_the_modules_that_the_checkpoint_declares() {
    let job = Job::default();
    let encoder = Encoder::load(sentence_model().path(), &job).unwrap();
    let found =
        encoder.embed(&["cat dog", "river bank of the cat"], &encoder.pipeline().unwrap().prompts.query, &job).unwrap();
    assert_eq!(found.cut, [false, true]);
    for (found, tokens) in found.vectors.outer_iter().zip(["[CLS] the cat dog [SEP]", "[CLS] the river bank of [SEP]"])
    {
        let expected = plain(tokens, "bert")[LAYERS].slice(s![0, ..3]).mapv(|x| (2.0 * x).tanh());
        assert!((found.mapv(f64::from) - expected).iter().all(|gap| gap.abs() < 1e-5), "{tokens}");
    }
}

#[test]
fn rows_that_were_stored_as_the_mean_of_their_tokens_are_matched_whatever_it_declares() {
    let job = Job::default();
    let folder = sentence_model();
    let link =
        EncoderLink { checkpoint: EncoderLocation::Folder(folder.path().into()), recipe: Some(Recipe::TokenMean) };
    let encoder = Encoder::of(&link, &job).unwrap();
    let found = encoder.embed(&["river bank of the cat"], &encoder.pipeline().unwrap().prompts.query, &job).unwrap();
    let expected = plain("[CLS] river bank of the cat [SEP]", "bert")[LAYERS].sum_axis(Axis(0));
    assert_along(found.vectors.row(0).mapv(f64::from).view(), expected);
}

#[test]
fn a_module_that_cannot_be_computed_stops_whole_texts_and_not_words() {
    for (file, old, new, said) in [
        ("modules.json", "Dense", "LSTM", "the module sentence_transformers.models.LSTM"),
        ("modules.json", "sentence_transformers.models.Pooling", "my.Pooling", "[Transformer, my.Pooling, Dense]"),
        ("modules.json", "\"2\"", "\"3\"", "this file is missing"),
        ("1/config.json", "\"cls\"", "[\"cls\", \"max\"]", "the shape of linear.weight"),
        ("2/config.json", "Tanh", "Mish", "the activation torch.nn.modules.activation.Mish"),
        ("2/config.json", "{", "{\"module_input_name\":\"token_embeddings\",", "works on token_embeddings"),
        ("sentence_bert_config.json", "6", "2", "a max_seq_length of 2"),
        (
            "config_sentence_transformers.json",
            "\"prompts\"",
            "\"model_type\":\"SparseEncoder\",\"\"",
            "a SparseEncoder",
        ),
    ] {
        let folder = sentence_model();
        let path = folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
        let encoder = Encoder::load(folder.path(), &Job::default()).unwrap();
        let error = encoder.embed(&["cat"], "", &Job::default()).err().unwrap().to_string();
        assert!(error.contains(said), "{error}");
        assert!(encoder.occurrence(passages::find("the cat", "cat").unwrap().0).is_ok());
    }
}
