//! One word's nearest neighbours in each of several spaces, with what arrives and departs between them.

use super::NamedSpace;
use crate::analysis::ensemble::{Agreement, Question};
use crate::analysis::ranking::Scored;
use crate::analysis::words::neighbours::{AnalogyMethod, Candidates, Target};
use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::model::{Label, Term, WordId};
use crate::syntax::expression::Expression;

/// The runs of an ensemble agree on a word if they rank it in the same group of so many.
const AGREEING_WITHIN: usize = 10;

/// A neighbour in one space.
#[derive(Clone, Debug)]
pub struct Neighbour {
    /// The word.
    pub label: Label,
    /// Its row and its cosine.
    pub scored: Scored,
    /// Whether it is missing from the list before this one.
    pub arrives: bool,
    /// Whether it is missing from the list after this one.
    pub departs: bool,
    /// Whether no other list has it.
    pub is_only_here: bool,
}

/// One space's list.
#[derive(Clone)]
pub struct Neighbourhood {
    /// The space.
    pub member: NamedSpace,
    /// The expression, or `None` if the space lacks a word of it or that word's direction.
    pub target: Option<Target>,
    /// Whether the space has a word of it whose row is zero or not finite.
    pub is_degenerate: bool,
    /// The nearest words, in order.
    pub neighbours: Vec<Neighbour>,
    /// In an ensemble, how many runs have each in the same ten, or an earlier one.
    pub agreement: Option<Agreement>,
    /// The share of them that are in the list before, if there is one.
    pub overlap: Option<f64>,
}

impl Neighbourhood {
    /// The `k` nearest to an expression in each space. A space that lacks it is passed over: its list is empty,
    /// and those on either side are compared with each other. It is an error if all lack it.
    pub fn in_each(
        members: &[NamedSpace],
        expression: &str,
        k: usize,
        candidates: impl Fn(&NamedSpace) -> Result<Candidates>,
        job: &Job,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        let mut unknown = None;
        for member in members {
            let words = member.space.words();
            let expression = &Expression::read(expression, words)?;
            let target = match Target::new(&member.space, expression, AnalogyMethod::Add, job) {
                Ok(target) => Some(target),
                Err(error) if *error.kind() == ErrorKind::NotFound => {
                    unknown.get_or_insert(error);
                    None
                }
                Err(error) => return Err(error),
            };
            let (mut best, mut agreement) = (Vec::new(), None);
            if let Some(target) = &target {
                let candidates = &candidates(member)?;
                best = target.nearest(k, candidates, job)?;
                let question = Question { expression, method: AnalogyMethod::Add, candidates };
                agreement = Agreement::of(&member.space, &question, &best, AGREEING_WITHIN, job)?;
            }
            let neighbour = |scored: Scored| Neighbour {
                label: words.label(scored.id),
                scored,
                arrives: false,
                departs: false,
                is_only_here: false,
            };
            let neighbours = best.into_iter().map(neighbour).collect();
            let mut rows = expression.terms.iter().filter_map(|(term, _)| words.find(term));
            let is_degenerate = target.is_none() && rows.any(|id| !member.space.has_cosine(id));
            all.push(Self { member: member.clone(), target, is_degenerate, neighbours, agreement, overlap: None });
        }
        let mut known: Vec<&mut Self> = all.iter_mut().filter(|list| list.target.is_some()).collect();
        if let Some(error) = unknown.filter(|_| known.is_empty()) {
            return Err(error);
        }
        for place in 1..known.len() {
            if let [.., before, after] = &mut known[..=place] {
                before.lead_to(after);
            }
        }
        for place in 0..all.len() {
            let others = all.iter().enumerate().filter(|(other, _)| *other != place);
            let shared: Vec<Vec<bool>> = others.map(|(_, other)| all[place].also_in(other)).collect();
            for (row, word) in all[place].neighbours.iter_mut().enumerate() {
                word.is_only_here = !shared.iter().any(|is_shared| is_shared[row]);
            }
        }
        Ok(all)
    }

    /// Marks the words that depart from this list, and those that arrive in the next.
    fn lead_to(&mut self, next: &mut Self) {
        let stays = self.also_in(next);
        let was_there = next.also_in(self);
        for (word, stays) in self.neighbours.iter_mut().zip(stays) {
            word.departs = !stays;
        }
        for (word, was_there) in next.neighbours.iter_mut().zip(was_there) {
            word.arrives = !was_there;
        }
        let inherited = next.neighbours.iter().filter(|word| !word.arrives).count();
        next.overlap = Some(inherited as f64 / next.neighbours.len() as f64);
    }

    /// For each of these neighbours, whether another list has it.
    fn also_in(&self, other: &Self) -> Vec<bool> {
        let rows: hashbrown::HashSet<WordId> = other.neighbours.iter().map(|word| word.scored.id).collect();
        let is_there = |word: &Neighbour| other.row_of(&word.label.term).is_some_and(|id| rows.contains(&id));
        self.neighbours.iter().map(is_there).collect()
    }

    /// A word's row in this space, if it has a direction there.
    pub fn row_of(&self, word: &Term) -> Option<WordId> {
        self.member.space.words().find(word).filter(|&id| self.member.space.has_cosine(id))
    }

    /// The cosine of any word with the expression, if the space has both.
    pub fn cosine(&self, word: &Term) -> Option<f64> {
        Some(self.target.as_ref()?.score.of(&self.member.space, self.row_of(word)?))
    }

    /// The row of the word asked about, if the expression is one word of the vocabulary.
    pub fn subject(&self) -> Option<WordId> {
        if let [(word, _)] = &self.target.as_ref()?.inputs[..] { word.id } else { None }
    }

    /// How often that word occurs, if that is known.
    pub fn frequency(&self) -> Option<u64> {
        self.member.space.words().frequency(self.subject()?)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::analysis::compare::tests::member;

    #[test]
    fn arrivals_and_departures_are_marked_across_a_space_that_lacks_the_word() {
        let members = [
            member(
                "old",
                ["gay", "merry", "bright", "pride"].iter().collect(),
                array![[1., 0.], [1., 0.1], [1., 0.5], [0., 1.]],
            ),
            member("gap", ["merry"].iter().collect(), array![[1.]]),
            member(
                "new",
                ["pride", "Bright", "gay", "merry"].iter().collect(),
                array![[1., 0., 0.1], [1., 1., 0.], [1., 0., 0.], [0., 1., 0.]],
            ),
        ];
        let lists = |word| Neighbourhood::in_each(&members, word, 2, |_| Ok(Candidates::default()), &Job::default());
        let found = lists("gay").unwrap();
        let marks: Vec<_> = found
            .iter()
            .flat_map(|list| &list.neighbours)
            .map(|word| (&*word.label.shown, word.arrives, word.departs))
            .collect();
        assert_eq!(
            marks,
            [("merry", false, true), ("bright", false, false), ("pride", true, false), ("Bright", false, false)]
        );
        assert_eq!(found.iter().map(|list| list.overlap).collect::<Vec<_>>(), [None, None, Some(0.5)]);
        let alone = found.iter().flat_map(|list| &list.neighbours).filter(|word| word.is_only_here);
        assert_eq!(alone.map(|word| &*word.label.shown).collect::<Vec<_>>(), ["merry", "pride"]);
        assert_eq!(lists("yak").err().unwrap().kind(), &ErrorKind::NotFound);
    }
}
