//! Multiple-choice synonym questions (Landauer and Dumais 1997).

use super::{BenchmarkScore, Subject, SynonymQuestion, Verdict};
use crate::error::Result;
use crate::job::{Job, Unit};

impl SynonymQuestion {
    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        [&self.prompt, &self.answer].into_iter().chain(&self.decoys)
    }
}

/// An answer is right only if its cosine beats that of every decoy, so a tie is wrong.
pub fn score(name: &str, questions: &[SynonymQuestion], subject: &Subject, job: &Job) -> Result<BenchmarkScore> {
    job.begin(format!("scoring {name}"), Some(questions.len() as u64), Unit::Items("questions"));
    let mut answers = Vec::new();
    for SynonymQuestion { prompt, answer, decoys } in questions {
        let rivals: Option<Vec<_>> = decoys.iter().map(|decoy| Some((subject.cosine(prompt, decoy)?, decoy))).collect();
        if let Some((right, rivals)) = subject.cosine(prompt, answer).zip(rivals) {
            let chosen = rivals.into_iter().filter(|&(cosine, _)| cosine >= right).max_by(|a, b| a.0.total_cmp(&b.0));
            answers.push(match chosen {
                Some((_, decoy)) => Verdict::Wrong(format!("{prompt}: {decoy}, not {answer}")),
                None => Verdict::Right,
            });
        }
        job.advance(1)?;
    }
    Ok(BenchmarkScore::accuracy(name, questions.len(), &answers))
}

#[cfg(test)]
mod tests {
    use crate::analysis::models::evaluation::tests::score;

    #[test]
    fn neither_a_tie_nor_an_unknown_word_falls_to_the_first_choice() {
        let words = [("big", [1.0, 0.0]), ("large", [1.0, 1.0]), ("twin", [1.0, -1.0]), ("red", [0.0, 1.0])];
        let score = score(&words, 9, "big | large | red\nbig | large | twin\nbig | large | yak");
        assert_eq!((score.value, score.answered, score.total), (0.5, 2, 3));
        assert_eq!(score.misses, ["big: twin, not large"]);
    }
}
