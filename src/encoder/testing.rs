//! A tiny encoder with random weights, as Python's transformers would save it. The tests of the binary use it too.

use std::collections::BTreeMap;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

pub const WIDTH: usize = 8;
pub const LAYERS: usize = 2;
pub const HEADS: usize = 2;
const POSITIONS: usize = 32;

type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

/// Its tokens: some words, and letters to spell any other.
pub fn vocabulary() -> Vec<String> {
    let words = "[PAD] [UNK] [CLS] [SEP] . , the bank river money she deposited at approved his loan they fished from of \
                 reeds grew along muddy cat dog";
    let letters = ('a'..='z').flat_map(|letter| [format!("{letter}"), format!("##{letter}")]);
    words.split(' ').map(String::from).chain(letters).collect()
}

/// Each tensor's shape and numbers, by its name in BERT.
pub fn tensors() -> Tensors {
    let tables = [("word", vocabulary().len()), ("position", POSITIONS), ("token_type", 2)];
    let mut shapes: Vec<_> =
        tables.map(|(name, rows)| (format!("embeddings.{name}_embeddings.weight"), vec![rows, WIDTH])).into();
    let mut add = |name: String, shape: Vec<usize>| {
        shapes.extend([(format!("{name}.bias"), vec![shape[0]]), (format!("{name}.weight"), shape)]);
    };
    add("embeddings.LayerNorm".into(), vec![WIDTH]);
    for layer in 0..LAYERS {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(name(&format!("attention.{part}")), vec![WIDTH, WIDTH]);
        }
        add(name("intermediate.dense"), vec![3 * WIDTH, WIDTH]);
        add(name("output.dense"), vec![WIDTH, 3 * WIDTH]);
        add(name("attention.output.LayerNorm"), vec![WIDTH]);
        add(name("output.LayerNorm"), vec![WIDTH]);
    }
    shapes.push(("encoder.relative_attention_bias.weight".into(), vec![32, HEADS]));
    let mut random = fastrand::Rng::with_seed(7);
    let fill = |(name, shape): (String, Vec<usize>)| {
        let centre = if name.ends_with("LayerNorm.weight") { 1.0 } else { 0.0 };
        let values = (0..shape.iter().product()).map(|_| centre + random.f32() - 0.5).collect();
        (name, (shape, values))
    };
    shapes.into_iter().map(fill).collect()
}

/// GPT-2 joins the key and the value to the query, and has a row of weights for each input.
fn in_layout_of_gpt2(mut all: Tensors) -> Tensors {
    for query in all.keys().filter(|name| name.contains("query")).cloned().collect::<Vec<_>>() {
        let others = ["key", "value"].map(|other| all.remove(&query.replace("query", other)).unwrap().1);
        let (shape, values) = all.get_mut(&query).unwrap();
        shape[0] *= 3;
        values.extend(others.concat());
    }
    for (_, (shape, values)) in all.iter_mut().filter(|(name, (shape, _))| name.contains(".layer.") && shape.len() == 2)
    {
        *values = (0..shape[1]).flat_map(|input| values[input..].iter().step_by(shape[1]).copied()).collect();
        shape.reverse();
    }
    all
}

/// The name and content of each of its files, as a checkpoint of this `model_type`.
pub fn files(model_type: &str) -> Vec<(&'static str, Vec<u8>)> {
    let bert_config = json!({
        "model_type": model_type,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "max_position_embeddings": POSITIONS,
        "tokenizer_class": "BertTokenizer",
    });
    let (config, renamed): (_, &[(&str, &str)]) = match model_type {
        "distilbert" => (
            json!({"model_type": model_type, "n_layers": LAYERS, "n_heads": HEADS, "max_position_embeddings": POSITIONS}),
            &[
                ("encoder", "transformer"),
                ("self.query", "q_lin"),
                ("self.key", "k_lin"),
                ("self.value", "v_lin"),
                ("attention.output.dense", "attention.out_lin"),
                ("attention.output.LayerNorm", "sa_layer_norm"),
                ("intermediate.dense", "ffn.lin1"),
                ("output.dense", "ffn.lin2"),
                ("output.LayerNorm", "output_layer_norm"),
            ],
        ),
        "gpt2" => (
            json!({"model_type": model_type, "n_layer": LAYERS, "n_head": HEADS, "n_positions": POSITIONS}),
            &[
                ("embeddings.word_embeddings", "wte"),
                ("embeddings.position_embeddings", "wpe"),
                ("embeddings.LayerNorm", "ln_f"),
                ("encoder.layer", "h"),
                ("attention.self.query", "attn.c_attn"),
                ("attention.output.dense", "attn.c_proj"),
                ("attention.output.LayerNorm", "ln_1"),
                ("intermediate.dense", "mlp.c_fc"),
                ("output.dense", "mlp.c_proj"),
                ("output.LayerNorm", "ln_2"),
            ],
        ),
        "mpnet" => (
            bert_config,
            &[
                ("self.query", "attn.q"),
                ("self.key", "attn.k"),
                ("self.value", "attn.v"),
                ("attention.output.dense", "attention.attn.o"),
                ("attention.output.LayerNorm", "attention.LayerNorm"),
            ],
        ),
        _ => (bert_config, &[("embeddings.LayerNorm.weight", "embeddings.LayerNorm.gamma")]),
    };
    let all = if model_type == "gpt2" { in_layout_of_gpt2(tensors()) } else { tensors() };
    let views = all.iter().map(|(name, (shape, values))| {
        let name = renamed.iter().fold(format!("{model_type}.{name}"), |name, (old, new)| name.replace(old, new));
        (name, TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values)).unwrap())
    });
    let ids: BTreeMap<String, usize> = vocabulary().into_iter().zip(0..).collect();
    let tokenizer = json!({
        "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0},
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": true},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": ids,
        },
    });
    vec![
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", safetensors::serialize(views, None).unwrap()),
    ]
}

/// Writes those files in a folder, which is made if need be.
pub fn write(folder: &std::path::Path, model_type: &str) {
    std::fs::create_dir_all(folder).unwrap();
    for (name, content) in files(model_type) {
        std::fs::write(folder.join(name), content).unwrap();
    }
}
