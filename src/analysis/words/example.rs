//! An analogy to start from, chosen for a model.

use super::neighbours::{AnalogyMethod, Candidates, Target};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Space, Term};
use crate::syntax::expression::Expression;

/// Analogies as b, a, c and d of b − a + c = d, in order of preference.
const ANALOGIES: [[&str; 4]; 8] = [
    ["king", "man", "woman", "queen"],
    ["paris", "france", "italy", "rome"],
    ["brother", "man", "woman", "sister"],
    ["father", "he", "she", "mother"],
    ["his", "he", "she", "her"],
    ["years", "year", "day", "days"],
    ["was", "is", "are", "were"],
    ["had", "has", "is", "was"],
];

/// The first of some well-known analogies that the model gets right, or else the one that it comes closest to, with
/// the word to expect. A model that has none of them gets three of its own words, and nothing to expect.
pub fn analogy(space: &Space, job: &Job) -> Result<Expression> {
    let words = space.words();
    if words.is_collection() {
        return Err(Error::new("an analogy takes three rows").hint("name them by their ids: #a - #b + #c"));
    }
    let mut closest: Option<(usize, Expression)> = None;
    for [b, a, c, d] in ANALOGIES.map(|analogy| analogy.map(Term::bare)) {
        let rows = [&b, &a, &c, &d].map(|term| words.find(term).filter(|&id| space.has_cosine(id)));
        let [Some(_), Some(_), Some(_), expected @ Some(_)] = rows else { continue };
        let expression = Expression { expected: Some(d), ..Expression::analogy([b, a, c]) };
        // An example that is passed over must leave no notes.
        let Ok(target) = Target::new(space, &expression, AnalogyMethod::Add, &Job::default()) else { continue };
        let rank = target.answers(1, &Candidates::default(), expected, job)?.expected.map_or(usize::MAX, |it| it.rank);
        if rank == 1 {
            return Ok(expression);
        }
        if closest.as_ref().is_none_or(|(best, _)| rank < *best) {
            closest = Some((rank, expression));
        }
    }
    // One word is left over, to be the answer.
    let frequent = words.everyday().take(words.len().saturating_sub(1).clamp(1, 3)).map(|id| words.label(id).term);
    Ok(closest.map_or_else(|| Expression::analogy(frequent), |(_, expression)| expression))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Model, Provenance, Vectors, Vocabulary};

    #[test]
    fn an_analogy_that_the_model_gets_wrong_is_passed_over() {
        let rows = [
            ("king", [1.0, 0.0, 1.0]),
            ("man", [1.0, 0.0, 0.0]),
            ("woman", [0.0, 1.0, 0.0]),
            ("queen", [0.0, -1.0, -1.0]),
            ("brother", [1.0, 0.0, 0.9]),
            ("sister", [0.0, 1.0, 0.9]),
        ];
        let words: Vocabulary = rows.iter().map(|(word, _)| *word).collect();
        let vectors = Vectors::new(rows.iter().flat_map(|(_, row)| *row).collect::<Vec<f32>>(), 3);
        let space = Space::of(&Arc::new(Model::new(words, Provenance::default()).with_vectors(vectors))).unwrap();
        assert_eq!(analogy(&space, &Job::default()).unwrap(), "man:brother::woman:sister".parse().unwrap());
    }
}
