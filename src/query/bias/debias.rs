//! `debias`: a new model without a direction, and what is left of the bias in it.

use clap::Args;
use serde::Serialize;

use super::sides::Sides;
use crate::analysis::bias::debias::{BeforeAfter, Debiaser, Residue};
use crate::analysis::bias::direction::Direction;
use crate::analysis::lookup;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Label, Space, SpaceChoice, Term, VectorSet, Vocabulary, WordId};
use crate::plot::{Ink, Mark, Plot, Point};
use crate::query::args::{AuditArgs, Delivery, ModelAnswer, OutputArgs};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::{Report, Value};
use crate::syntax::list::{List, Pair};
use crate::text;

/// Make a copy of the model without a direction, and measure what that does and what it leaves
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth debias --preview\n  firth vectors.bin debias -o debiased.firth
  firth debias --pairs list:age --keep old,young,elderly,child -o ageless.firth")]
pub struct DebiasArgs {
    /// The direction, and the words that are measured before and after.
    #[command(flatten)]
    #[serde(flatten)]
    pub audited: AuditArgs,
    /// The words that keep the direction [default: list:gender-specific for gender, else the pairs' words]
    #[arg(long, value_name = "LIST")]
    pub keep: Option<List>,
    /// The pairs that are made to differ only along it [default: list:gender-equalise for gender, else the pairs]
    #[arg(long, alias = "equalize", value_name = "LIST")]
    pub equalise: Option<List>,
    /// The seed of the clustering that tests what is left
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Only measure: make no model
    #[arg(long, conflicts_with = "output")]
    pub preview: bool,
    /// Where the model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
}

/// One word's projection on the original direction.
pub struct Shift {
    /// The word.
    pub label: Label,
    /// Before and after.
    pub projections: BeforeAfter,
    /// Whether it lost the direction, being neither kept nor equalised.
    pub is_neutral: bool,
}

/// Before and after debiasing.
pub struct DebiasAnswer {
    /// The name of the original model.
    pub original: String,
    /// The original direction.
    pub direction: Direction,
    /// The list that was measured.
    pub list: List,
    /// Its words, from the positive end to the negative. There is at least one.
    pub words: Vec<Shift>,
    /// Those that the model lacks.
    pub missing: Vec<Term>,
    /// The direct bias of the neutral ones.
    pub direct_bias: BeforeAfter,
    /// The most by which a neutral one is nearer to one word of an equalised pair than to the other.
    pub pair_gap: BeforeAfter,
    /// What is left.
    pub residue: Residue,
    /// The words that keep the direction.
    pub keep: List,
    /// How many of them the model has.
    pub kept: usize,
    /// The pairs to equalise.
    pub equalise: List,
    /// How many of them were equalised.
    pub equalised: usize,
    /// The new model, unless this is a preview.
    pub made: Option<ModelAnswer>,
}

impl DebiasArgs {
    /// The query that only measures.
    pub fn preview(audited: AuditArgs) -> Self {
        Self { audited, keep: None, equalise: None, seed: 1, preview: true, output: OutputArgs::default() }
    }

    /// The keep and equalise lists. The published ones are about gender, so they serve only if the pairs are.
    fn lists(&self, direction: &Direction, vocabulary: &Vocabulary, job: &Job) -> Result<[List; 2]> {
        let specific = List::built_in("gender-specific");
        let words = || direction.pairs.iter().flatten().map(|word| &word.label.term);
        let known = specific.words(job)?;
        let is_known = |key: &&Term| vocabulary.keys().word(&key.text).is_some_and(|word| known.contains(&word.into()));
        let is_gender = words().filter(is_known).count() > direction.pairs.len();
        let own_pairs = direction.pairs.iter().map(|[a, b]| Pair(a.label.term.clone(), b.label.term.clone()));
        let [keep, equalise] = if is_gender {
            [specific, List::built_in("gender-equalise")]
        } else {
            [List::of(words()), List::of(own_pairs)]
        };
        Ok([self.keep.clone().unwrap_or(keep), self.equalise.clone().unwrap_or(equalise)])
    }
}

impl Run for DebiasArgs {
    type Answer = DebiasAnswer;

    fn run(&self, cx: &Context) -> Result<DebiasAnswer> {
        let delivery = (!self.preview).then(|| self.output.prepare(cx)).transpose()?;
        let entry = cx.entry()?;
        let job = &cx.job;
        let space = Space::new(&entry.model, SpaceChoice::Dense(VectorSet::Usual))?;
        let direction = self.audited.direction(&space, job)?;
        let [keep, equalise] = self.lists(&direction, space.words(), job)?;
        let to_keep = keep.words(job)?;
        let to_equalise = equalise.pairs(job)?;
        // Most of a published list is absent from most models, but a word of the user's own would be missed.
        let lacks = |term: &Term| space.words().find_exact(term).is_none();
        if !matches!(keep, List::BuiltIn(_)) {
            let absent: Vec<_> = to_keep.iter().filter(|term| lacks(term)).collect();
            lookup::note_missing(&absent, to_keep.len(), "words to keep, as spelt,", job);
        }
        if !matches!(equalise, List::BuiltIn(_)) {
            let absent: Vec<_> = to_equalise.iter().filter(|pair| lacks(&pair.0) || lacks(&pair.1)).collect();
            lookup::note_missing(&absent, to_equalise.len(), "pairs to equalise, as spelt,", job);
        }
        let debiaser = Debiaser::new(&space, &direction, &to_keep, &to_equalise, job);

        let found = match self.audited.found(&space, job) {
            Err(_) if self.audited.words == AuditArgs::default().words => {
                job.note("the model has none of list:occupations, so its most biased words are measured");
                let ids = direction.extremes(&space, 25, &|_| true, job)?.iter().map(|word| word.id).collect();
                lookup::Found { ids, missing: Vec::new() }
            }
            found => found?,
        };
        let shift = |id| Shift {
            label: space.words().label(id),
            projections: debiaser.projections(id),
            is_neutral: debiaser.is_neutral(id),
        };
        let ranked: Vec<_> = direction.project(&space, &found.ids).iter().map(|word| word.id).collect();
        let neutral = |ids: &[WordId]| ids.iter().copied().filter(|&id| debiaser.is_neutral(id)).collect::<Vec<_>>();
        let direct_bias = debiaser.direct_bias(&neutral(&ranked));
        let words = ranked.into_iter().map(shift).collect();
        let neutral = neutral(&found.ids);
        let residue = debiaser.residue(&neutral, self.seed, job)?;

        let make = |delivery: Delivery| {
            let mut model = debiaser.model(job)?;
            let steps = [
                ("debiased_along", &self.audited.pairs),
                ("debiased_keeping", &keep),
                ("debiased_equalising", &equalise),
            ];
            model.provenance =
                steps.iter().fold(model.provenance, |provenance, (name, list)| provenance.with(name, list));
            delivery.deliver(&format!("{}-debiased", entry.name), model, cx)
        };
        Ok(DebiasAnswer {
            made: delivery.map(make).transpose()?,
            original: entry.name.clone(),
            list: self.audited.words.clone(),
            pair_gap: debiaser.pair_gaps(&neutral),
            kept: debiaser.kept(),
            keep,
            equalised: debiaser.pairs.len(),
            equalise,
            missing: found.missing,
            direction,
            words,
            direct_bias,
            residue,
        })
    }

    fn check(&self, cx: &Context) -> Result<()> {
        if self.preview { Ok(()) } else { self.output.prepare(cx).map(drop) }
    }

    fn effects(&self) -> Effects {
        if self.preview { Effects::NONE } else { self.output.effects() }
    }
}

impl Answer for DebiasAnswer {
    fn report(&self) -> Report<'_> {
        let measures = [
            ("direct_bias", self.direct_bias),
            ("equalised_gap", self.pair_gap),
            ("residual_cluster_accuracy", self.residue.accuracy),
            ("residual_neighbour_correlation", self.residue.correlation),
        ];
        let row = move |row: usize| {
            let word = row.checked_sub(measures.len()).map(|at| &self.words[at]);
            let (measure, BeforeAfter { before, after }) =
                word.map_or_else(|| measures[row], |word| ("projection", word.projections));
            vec![measure.into(), word.map(|word| &word.label).into(), before.into(), after.into()]
        };
        Report::numbered(["measure", "word", "before", "after"], measures.len() + self.words.len(), row)
            .with("original", self.original.as_str())
            .with_all(self.made.iter().flat_map(ModelAnswer::fields))
            .with("direction", self.direction.name())
            .with("keep", self.keep.to_string())
            .with("kept", self.kept)
            .with("equalise", self.equalise.to_string())
            .with("equalised", self.equalised)
            .with("neutral_words_measured", self.words.iter().filter(|word| word.is_neutral).count())
            .with("clustered_each_side", self.residue.each_side)
            .with("neighbours_counted", self.residue.neighbours)
            .with("missing", Value::list(&self.missing))
            .with("missing_pairs", Value::list(self.direction.missing.iter().map(ToString::to_string)))
    }

    fn plot(&self) -> Option<Plot> {
        let sides = Sides::of(&self.direction);
        let bar =
            |word: &Shift| (word.label.shown.clone(), word.projections.before, sides.ink(word.projections.before));
        let bars = self.words.iter().map(bar);
        let mut plot = Plot::bars(format!("cosine with the original {}", self.direction.name()), bars);
        let after = |(word, before): (&Shift, &Point)| Point {
            mark: Mark::Cross,
            ..Point::new([word.projections.after, before.at[1]], "", Ink::Plain)
        };
        plot.points.extend(self.words.iter().zip(&plot.points).map(after).collect::<Vec<_>>());
        let change = |both: BeforeAfter| [both.before, both.after].map(|value| text::fixed(value, 3)).join(" → ");
        Some(Plot {
            title: format!("{} before and after debiasing", self.list.title()),
            caption: format!(
                "direct bias {}; the most biased words still cluster by side with accuracy {}",
                change(self.direct_bias),
                change(self.residue.accuracy)
            ),
            legend: [sides.legend(), vec![(Ink::Plain, "after debiasing".into())]].concat(),
            ..plot
        })
    }
}
