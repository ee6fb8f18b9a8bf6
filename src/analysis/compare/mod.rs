//! Several spaces side by side: what they share, how they align, and which words moved.

pub mod alignment;
pub mod changes;
pub mod drift_floor;
pub mod frequency;
pub mod keyness;
pub mod neighbourhoods;
mod overlap;
pub mod path;
pub mod shared;
pub mod split_half;
pub mod trend;

use crate::model::{Space, WordId};

/// One of the spaces that are compared. Their order is that of time, if they are periods.
#[derive(Clone)]
pub struct NamedSpace {
    /// What messages and output call it. It may hold untrusted text.
    pub name: String,
    /// Its rows.
    pub space: Space,
}

/// Whether some spaces are of groups, such as parties or authors. Then nothing comes, goes or moves between them.
pub fn are_groups<'a>(members: impl IntoIterator<Item = &'a NamedSpace>) -> bool {
    members.into_iter().any(|member| member.space.model().facts.is_group)
}

impl NamedSpace {
    /// How often a word had to occur to be kept, if the model says that rarer ones were left out.
    pub fn floor(&self) -> Option<u64> {
        self.space.model().facts.min_count.filter(|&floor| floor > 1)
    }

    /// Its name, for saying that it lacks a word. Its text may still have the word, rarely.
    pub fn name_with_floor(&self) -> String {
        let floor = self.floor().map(|floor| format!(" ({floor}+ times)"));
        format!("{}{}", self.name, floor.unwrap_or_default())
    }

    /// How often a word occurs in a million tokens, if the model knows the size of its corpus.
    pub fn per_million(&self, id: WordId) -> Option<f64> {
        let tokens = self.space.model().facts.tokens? as f64;
        Some(1e6 * self.space.words().frequency(id)? as f64 / tokens)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::sync::Arc;

    use ndarray::Array2;

    use super::*;
    use crate::math::svd::Svd;
    use crate::model::{Model, Provenance, Vocabulary};

    pub fn random_rows(rows: usize, dimensions: usize, seed: u64) -> Array2<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        Array2::from_shape_simple_fn((rows, dimensions), || random.f32() - 0.5)
    }

    pub fn rotated(rows: &Array2<f32>, seed: u64) -> Array2<f32> {
        let square = random_rows(rows.ncols(), rows.ncols(), seed).mapv(f64::from);
        rows.dot(&Svd::of(square.view()).unwrap().u.mapv(|value| value as f32))
    }

    pub fn member(name: &str, words: Vocabulary, rows: Array2<f32>) -> NamedSpace {
        let model = Model::new(words, Provenance::default()).with_vectors(rows.into());
        NamedSpace { name: name.into(), space: Space::of(&Arc::new(model)).unwrap() }
    }

    /// The words `w0`, `w1` and so on.
    pub fn numbered(numbers: impl IntoIterator<Item = usize>) -> Vocabulary {
        numbers.into_iter().map(|number| format!("w{number}")).collect()
    }
}
