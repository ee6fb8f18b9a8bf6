//! Vectors from a weighted table by truncated SVD: PPMI-SVD (Levy, Goldberg and Dagan 2015) and LSA (Deerwester et
//! al. 1990).

use std::sync::Arc;

use ndarray::Array2;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::svd_sparse::TruncatedSvd;
use crate::memory;
use crate::model::{Model, Provenance, Vectors, Vocabulary, Weigher, Weight, Weighting};

/// How a table becomes vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SvdSettings {
    /// The length of a vector. A table of lower rank gives shorter ones.
    pub dimensions: usize,
    /// How counts are weighted before the table is decomposed.
    pub weighting: Weighting,
    /// The p of the word vectors U·Sᵖ and the context vectors V·Sᵖ.
    pub power: f64,
}

impl SvdSettings {
    /// PPMI with α = 0.75, and p = 0.5.
    pub fn ppmi(dimensions: usize) -> Self {
        Self { dimensions, weighting: Weighting { alpha: 0.75, ..Weight::Ppmi.into() }, power: 0.5 }
    }

    /// TF-IDF, for a table of words by documents, and p = 0.5.
    pub fn lsa(dimensions: usize) -> Self {
        Self { weighting: Weight::Tfidf.into(), ..Self::ppmi(dimensions) }
    }

    fn method(&self) -> String {
        match self.weighting.weight {
            Weight::Tfidf => "LSA".into(),
            weight => format!("{weight}-SVD"),
        }
    }
}

/// A counted model with vectors added, and context vectors if its contexts are words.
pub fn factorise(counted: &Model, settings: &SvdSettings, job: &Job) -> Result<Model> {
    let counts = counted.need_counts()?;
    // The weighted table and its transpose, and a few blocks of vectors along each side.
    let cells = counts.cells();
    let rank = settings.dimensions.min(cells.height()).min(cells.width());
    let bytes = 16 * cells.stored() + 16 * rank * (cells.height() + cells.width());
    memory::need(bytes, "the decomposition", "lower --dim, --window or --max-words")?;
    let weigher = Weigher::new(counts.clone(), settings.weighting);
    let rows = counted.words.ids().map(|word| weigher.row(word).map(|(context, value)| (context.0, value)));
    let svd = TruncatedSvd::of(rows, counts.contexts().len(), settings.dimensions, job)?;
    if svd.s.is_empty() {
        let weight = settings.weighting.weight;
        return Err(Error::new(format!("every cell of the {weight} table is 0, so it gives no vectors")).hint(
            match weight {
                Weight::Tfidf => "TF-IDF needs several documents, and words that are not in all of them",
                _ => "give it more text, or lower --min-count",
            },
        ));
    }

    let scale = svd.s.mapv(|value| value.powf(settings.power) as f32);
    let context_vectors = by_word(&(svd.v * &scale), counts.contexts(), &counted.words);
    let values: Vec<String> = svd.s.iter().map(|&value| (value as f32).to_string()).collect();
    let mut provenance = Provenance { settings: counted.provenance.settings.clone(), ..Provenance::default() }
        .with("firth_version", env!("CARGO_PKG_VERSION"))
        .with("dimensions", svd.s.len())
        .with("weight", settings.weighting.weight.name());
    if settings.weighting.weight.is_pmi() {
        provenance = provenance.with("alpha", settings.weighting.alpha).with("shift", settings.weighting.shift);
    }
    provenance = provenance.with("singular_value_power", settings.power).with("singular_values", values.join(" "));
    provenance.method = settings.method();
    let model = Model { context_vectors, subwords: None, provenance, ..counted.clone() };
    Ok(model.with_vectors((svd.u * &scale).into()))
}

/// The contexts' vectors in the order of the words, or `None` unless the contexts are those words.
fn by_word(vectors: &Array2<f32>, contexts: &Vocabulary, words: &Vocabulary) -> Option<Arc<Vectors>> {
    let rows: Option<Vec<usize>> = words.ids().map(|word| Some(contexts.get(words.bytes(word))?.row())).collect();
    Some(Arc::new(vectors.select(ndarray::Axis(0), &rows?).into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::sparse::SparseRows;
    use crate::model::{Counts, Space, WordId};

    fn counted<const N: usize>(words: &[&str], contexts: [&str; N], rows: &[[u32; N]]) -> Model {
        let cells = SparseRows::from_rows(rows.iter().map(|row| (0..).zip(row.map(f64::from))), N);
        Model::new(words.iter().collect::<Vocabulary>(), Provenance::made_by("counts").with("window", 2))
            .with_counts(Counts::new(Arc::new(contexts.into_iter().collect()), cells))
    }

    #[test]
    fn at_full_rank_and_power_one_the_cosines_are_those_of_the_table() {
        let rows = [[2, 8, 9, 442, 25], [0, 0, 1, 60, 19], [1670, 1683, 85, 5, 4], [3325, 3982, 378, 5, 13]];
        let words = ["cherry", "strawberry", "digital", "information"];
        let table = Arc::new(counted(&words, ["computer", "data", "result", "pie", "sugar"], &rows));
        let settings = SvdSettings { dimensions: 100, weighting: Weighting::default(), power: 1.0 };
        let model = Arc::new(factorise(&table, &settings, &Job::default()).unwrap());
        let ids: Vec<WordId> = table.words.ids().collect();
        let cosines = |model| Space::of(model).unwrap().cosines_among(&ids);
        assert!((cosines(&model) - cosines(&table)).iter().all(|error| error.abs() < 1e-4));
        assert_eq!(model.provenance.method, "PPMI-SVD");
        assert_eq!(["dimensions", "window"].map(|name| model.provenance.setting(name)), [Some("4"), Some("2")]);
        assert!(model.context_vectors.is_none());
    }

    #[test]
    fn a_word_times_a_context_gives_back_the_cell() {
        let table = counted(&["a", "b", "c"], ["c", "a", "b"], &[[9, 0, 1], [2, 1, 7], [0, 9, 2]]);
        let settings = SvdSettings::ppmi(3);
        let model = factorise(&table, &settings, &Job::default()).unwrap();
        let word = model.vectors.unwrap();
        let context = model.context_vectors.unwrap();
        let cell = Weigher::new(table.counts.unwrap(), settings.weighting).value(WordId(0), WordId(0), 9.0);
        assert!((word.row_f64(WordId(0)).dot(&context.row_f64(WordId(2))) - cell).abs() < 1e-5);
    }

    #[test]
    fn one_document_is_refused_with_the_reason() {
        let table = counted(&["a", "b"], ["only"], &[[3], [1]]);
        let error = factorise(&table, &SvdSettings::lsa(2), &Job::default()).err().unwrap();
        assert!(error.to_string().contains("several documents"));
    }
}
