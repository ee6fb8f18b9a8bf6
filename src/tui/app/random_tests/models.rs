//! What random keys are tried on: awkward models, and the files that some views need.

use std::path::Path;

use crate::buffer::Bytes;
use crate::model::{
    Cell, ColumnBuilder, Model, Naming, Ngrams, Provenance, Records, Scheme, Subwords, Vectors, Vocabulary,
};
use crate::tui::app::tests::unsaved;
use crate::tui::testing::chunks;
use crate::workspace::Entry;

/// A title, a table with a formula, two questions, and a step that asks before it writes.
const LESSON: &str = r#"# Pets

## Part one

## A table

| word | 霧 |
|---|--:|
| cat | 1 |

$$\frac{a}{b}$$

## A number

What is the cosine of cat and dog?

```firth
ask cosine
similarity cat dog
```

## A choice

Which goes with cat?

- the
- milk

```firth
table
ask context
collocations cat --by count --min-count 1
```

## Keeping it

Save it.

```firth
save "FOLDER/copy.firth"
```
"#;

/// Models of every kind, with the awkward cases of each.
pub fn awkward() -> Vec<Entry> {
    let hostile = ["\x1b[2J", "", " ", "\"", "-", "a,b", "霧猫", "\u{202e}x", &"long".repeat(100)].map(String::from);
    let tokens = ["Ġcat", "cat", "Ċ", "Ã", "Ġ"].into_iter().collect::<Vocabulary>().with_scheme(Scheme::ByteLevel);
    let broken = Vectors::new(vec![0.0, f32::NAN, 1.0, 1.0, f32::INFINITY], 1);
    let broken = Model::new(["a", "b", "c", "d", "e"].into_iter().collect::<Vocabulary>(), Provenance::default())
        .with_vectors(broken);
    vec![
        unsaved("hostile", hostile.into_iter().collect()),
        unsaved("tokens", tokens),
        unsaved("one", ["only"].into_iter().collect()),
        Entry::unsaved("broken", broken),
        Entry::unsaved("chunks", chunks()),
        awkward_collection(Naming::Text(0)),
        awkward_collection(Naming::Ids),
        awkward_collection(Naming::Words),
    ]
}

fn awkward_collection(naming: Naming) -> Entry {
    let long = "霧 a\u{301}t\r\n".repeat(500);
    let texts = ["\x1b[2J cat", "", " ", "\"", "it's", "霧猫", "\u{202e}x", &long, &"t".repeat(3000)];
    let numbers = [f64::NAN, f64::INFINITY, -0.0, 1e300, -1e-300, 1.0, 1.0, 2.0, 3.0].map(Cell::Number);
    let cells = [("a \"b\"\x1b", texts.map(Cell::from)), ("select", texts.map(Cell::from)), ("n", numbers)];
    let column = |(name, cells): (&str, [Cell; 9])| {
        let mut column = ColumnBuilder::new(name);
        cells.iter().for_each(|cell| column.push(cell));
        column.finish()
    };
    let records = Records::new("key", naming, cells.map(column).into()).unwrap();
    unsaved("awkward", texts.into_iter().collect::<Vocabulary>().with_records(records))
}

/// Two words, with vectors for their n-grams.
pub fn with_subwords() -> Entry {
    let ngrams = Ngrams { shortest: 3, longest: 3, buckets: 10 };
    let table: Vec<u8> = (0..20u8).flat_map(|value| f32::from(value).sin().to_le_bytes()).collect();
    let mut model = Model::new(Vocabulary::from_iter(["dog", "cat"]), Provenance::default())
        .with_vectors(Vectors::new(vec![0.6, 0.8, 1.0, 0.0], 2));
    model.subwords = Subwords::new(ngrams, 2, Bytes::new(table)).map(Into::into);
    Entry::unsaved("pets", model)
}

/// Writes queries for the [`chunks`] with their judgements, a lesson, and an encoder.
pub fn write_files(folder: &Path) {
    let lesson = LESSON.replace("FOLDER", folder.to_str().unwrap());
    let queries = r#"{"id":"q1","text":"a harbour","vector":[1,0]}
{"id":"q2","text":"ice","vector":[0,1]}"#;
    let files = [("qrels.txt", "q1 0 doc-0 1\nq2 0 doc-2 2\n"), ("queries.jsonl", queries), ("lesson.md", &lesson)];
    for (name, text) in files {
        std::fs::write(folder.join(name), text).unwrap();
    }
    #[cfg(feature = "contextual")]
    crate::encoder::testing::write(&folder.join("bert"), "bert");
}
