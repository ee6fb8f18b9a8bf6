//! Answering many analogies at once by 3CosAdd.
//!
//! A candidate's score is cos(x, b) − cos(x, a) + cos(x, c). Questions share few words (905 make Google's 19,544),
//! so each word's cosines are computed once, and a question then costs two additions for each candidate.

use hashbrown::HashMap;
use pulp::Arch;
use rayon::prelude::*;

use super::{Analogy, BenchmarkScore, Section, Subject, Verdict};
use crate::analysis::batch::Batch;
use crate::analysis::ranking::Scored;
use crate::error::Result;
use crate::job::{Job, Unit};
use crate::model::{Vocabulary, WordId};
use crate::text;

/// Candidates whose cosines are held at one time.
const BLOCK: usize = 512;
/// Questions answered in one pass over the candidates. It bounds the memory that their words' cosines take.
const PASS: usize = 20_000;

/// An analogy whose three words, and one of whose answers, the subject knows.
struct Known<'a> {
    analogy: &'a Analogy,
    /// The rows of a, b and c.
    inputs: [WordId; 3],
    /// The row of the first answer that it knows.
    answer: WordId,
}

impl<'a> Known<'a> {
    fn of(analogy: &'a Analogy, subject: &Subject) -> Option<Self> {
        let inputs = [subject.find(&analogy.a)?, subject.find(&analogy.b)?, subject.find(&analogy.c)?];
        Some(Self { analogy, inputs, answer: analogy.answers.iter().find_map(|answer| subject.find(answer))? })
    }

    fn judge(&self, found: Option<WordId>, subject: &Subject) -> Verdict {
        let words = subject.space.words();
        let mut answers = self.analogy.answers.iter().filter_map(|answer| subject.find(answer));
        if found.is_some_and(|found| answers.any(|answer| spelling(words, answer) == spelling(words, found))) {
            return Verdict::Right;
        }
        let [a, b, c] = self.inputs.map(|id| words.text(id));
        let found = found.map_or("?".into(), |found| words.text(found));
        Verdict::Wrong(format!("{a}:{b}::{c}:{found}, not {}", words.text(self.answer)))
    }
}

/// An answer is the best row that is not a variant of an input. It is right if it is a variant of a right answer.
pub fn score(name: &str, sections: &[Section], subject: &Subject, job: &Job) -> Result<BenchmarkScore> {
    let mut known: Vec<Vec<Known>> = Vec::new();
    for section in sections {
        known.push(section.questions.iter().filter_map(|analogy| Known::of(analogy, subject)).collect());
    }
    let questions: Vec<&Known> = known.iter().flatten().collect();
    let candidates = subject.candidates();

    let work = candidates.len() * questions.len().div_ceil(PASS);
    job.begin(format!("scoring {name}"), Some(work as u64), Unit::Items("rows"));
    let mut answers = Vec::new();
    for pass in questions.chunks(PASS) {
        let inputs: Vec<_> = pass.iter().map(|question| question.inputs).collect();
        for (question, found) in pass.iter().zip(best_rows(subject, &inputs, &candidates, job)?) {
            answers.push(question.judge(found.map(|found| found.id), subject));
        }
    }

    let mut score =
        BenchmarkScore::accuracy(name, sections.iter().map(|section| section.questions.len()).sum(), &answers);
    if sections.len() > 1 {
        let mut rest = &answers[..];
        for (section, known) in sections.iter().zip(&known) {
            let own = rest.split_off(..known.len()).unwrap_or_default();
            score.sections.push(BenchmarkScore::accuracy(&section.name, section.questions.len(), own));
        }
    }
    Ok(score)
}

/// What a word has in common with its variants. A tokenizer's leading space makes no other word, nor does a tag.
fn spelling(words: &Vocabulary, id: WordId) -> String {
    let key = words.text(id);
    text::fold(words.keys().word(&key).unwrap_or(&key).trim_start_matches(' ')).into_owned()
}

/// For each a, b and c, the candidate nearest to b − a + c that is no variant of any of them.
fn best_rows(
    subject: &Subject,
    questions: &[[WordId; 3]],
    candidates: &[WordId],
    job: &Job,
) -> Result<Vec<Option<Scored>>> {
    let words = subject.space.words();
    let mut inputs = Vec::new();
    let mut places = HashMap::new();
    let mut place_of = |id: WordId| {
        *places.entry(id).or_insert_with(|| {
            inputs.push(id);
            inputs.len() - 1
        })
    };
    let questions: Vec<[usize; 3]> = questions.iter().map(|question| question.map(&mut place_of)).collect();
    let batch = Batch::new(subject.space, &inputs);
    // Variants share a number, which is what rules a candidate out.
    let families: HashMap<String, usize> = inputs.iter().map(|&id| spelling(words, id)).zip(0..).collect();
    let family = |&id: &WordId| families.get(&spelling(words, id)).copied();
    let input_families: Vec<_> = inputs.iter().map(family).collect();

    let scan = |mut best: Vec<Option<Scored>>, block: &[WordId]| -> Result<_> {
        let cosines = batch.cosines(&Batch::new(subject.space, block));
        let rows: Vec<&[f32]> = cosines.as_slice().unwrap_or_default().chunks(block.len()).collect();
        let block_families: Vec<_> = block.iter().map(family).collect();
        for (question, best) in questions.iter().zip(&mut best) {
            let [a, b, c] = question.map(|input| rows[input]);
            let mut floor = best.map_or(f32::NEG_INFINITY, |best| best.score as f32);
            if !any_above(a, b, c, floor) {
                continue;
            }
            for (column, score) in offsets(a, b, c).enumerate() {
                if score > floor && question.iter().all(|&input| input_families[input] != block_families[column]) {
                    floor = score;
                    *best = Some(Scored { id: block[column], score: score.into() });
                }
            }
        }
        job.advance(block.len() as u64)?;
        Ok(best)
    };
    let none = || vec![None; questions.len()];
    let merge = |ours: Vec<Option<Scored>>, theirs: Vec<Option<Scored>>| {
        Ok(ours.into_iter().zip(theirs).map(|(a, b)| a.into_iter().chain(b).min_by(Scored::order)).collect())
    };
    // Long runs of blocks, because few candidates beat the best so far once a run is under way.
    let run = candidates.len().div_ceil(BLOCK * 4 * rayon::current_num_threads()).max(1);
    candidates.par_chunks(BLOCK).with_min_len(run).try_fold(none, scan).try_reduce(none, merge)
}

#[inline(always)]
fn offsets(a: &[f32], b: &[f32], c: &[f32]) -> impl Iterator<Item = f32> {
    a.iter().zip(b).zip(c).map(|((a, b), c)| b - a + c)
}

/// Has no early exit, so that it compiles to SIMD.
fn any_above(a: &[f32], b: &[f32], c: &[f32], floor: f32) -> bool {
    Arch::new().dispatch(
        #[inline(always)]
        || offsets(a, b, c).fold(false, |any, score| any | (score > floor)),
    )
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::analysis::models::evaluation::tests::score;
    use crate::analysis::ranking::{self, RankingRequest};
    use crate::model::{Model, Provenance, Space, Vectors};

    #[test]
    fn variants_of_an_input_are_passed_over_and_a_variant_of_the_answer_is_right() {
        let words = [
            ("man", [1.0, 0.0]),
            ("king", [1.0, 0.5]),
            ("woman", [1.0, 0.1]),
            ("queen", [-1.0, 0.0]),
            ("KING", [1.0, 0.6]),
            ("Queen", [1.0, 0.9]),
        ];
        let content = ": royal\nman king woman queen\nman king woman yak\n: back\nwoman queen man king";
        let whole = score(&words, 6, content);
        let sections: Vec<_> = whole.sections.iter().map(|part| (&*part.name, part.value, part.answered)).collect();
        assert_eq!(sections[0], ("royal", 1.0, 1));
        assert_eq!((whole.answered, whole.total), (2, 3));
        assert_eq!(score(&words, 4, "man king woman man").misses, ["man:king::woman:queen, not man"]);
    }

    #[test]
    fn neither_another_tag_of_an_input_nor_another_language_is_an_answer() {
        let vectors = [[1.0, 0.0], [1.0, 0.5], [1.0, 0.1], [1.0, 0.6], [1.0, 0.9]];
        for keys in [
            ["man_NOUN", "king_NOUN", "woman_NOUN", "king_PROPN", "queen_NOUN"],
            ["/c/en/man", "/c/en/king", "/c/en/woman", "/c/de/königin", "/c/en/queen"],
        ] {
            let words: Vec<_> = keys.into_iter().zip(vectors).collect();
            assert_eq!(score(&words, 5, "man king woman queen").value, 1.0);
        }
    }

    #[test]
    fn the_answers_are_those_of_one_search_for_each_question() {
        let mut random = fastrand::Rng::with_seed(2);
        let rows = 3 * BLOCK + 7;
        let job = Job::default();
        let vectors = Vectors::new((0..rows * 8).map(|_| random.f32() - 0.5).collect::<Vec<_>>(), 8);
        let words: Vocabulary = (0..rows).map(|row| row.to_string()).collect();
        let space = Space::of(&Arc::new(Model::new(words, Provenance::default()).with_vectors(vectors))).unwrap();
        let questions: Vec<[WordId; 3]> = (0..60).map(|_| [(); 3].map(|()| WordId(random.u32(..40)))).collect();
        let candidates: Vec<WordId> = space.words().ids().collect();
        let fast = best_rows(&Subject::new(&space, rows), &questions, &candidates, &job).unwrap();
        for (question, fast) in questions.iter().zip(fast) {
            let [a, b, c] = question.map(|id| space.unit(id).unwrap());
            let target = ranking::ScoringRule::Cosine(crate::math::unit(b - a + c).unwrap());
            let search = RankingRequest { admits: &|id| !question.contains(&id), ..RankingRequest::best(&target, 1) };
            assert_eq!(fast.unwrap().id, search.run(&space, &job).unwrap().best[0].id);
        }
    }
}
