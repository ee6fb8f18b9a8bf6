//! `analogy`: word arithmetic, with what it leaves out and what plain neighbours would have given.

use clap::Args;
use serde::Serialize;

use crate::analysis::ensemble::{Agreement, Question};
use crate::analysis::lookup::{self, Word};
use crate::analysis::ranking::{self, Scored};
use crate::analysis::words::example;
use crate::analysis::words::neighbours::{AnalogyMethod, Answers, RankedWord, Target};
use crate::analysis::words::offsets::Offsets;
use crate::error::Result;
use crate::model::{Label, Term, WordId};
use crate::plot::{Aspect, Ink, Mark, Plot, Point, Stroke};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs, at_least_one, describe_space, one_of};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::syntax::expression::Expression;

/// How many plain neighbours of an input make its baseline.
pub const BASELINE_DEPTH: usize = 100;
/// How many of the added inputs get a baseline.
const BASELINES: usize = 2;

/// Solve an analogy by adding and subtracting words
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth analogy king - man + woman\n  firth analogy 'man:king::woman:?' --method mul"
)]
pub struct AnalogyArgs {
    /// Words joined by + and -, or a:b::c:?; a lone - reads one expression a line [default: an example]
    #[arg(value_name = "EXPR")]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub expression: Vec<String>,
    /// How many words
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// 3CosAdd or 3CosMul
    #[arg(long, default_value = "add", value_parser = one_of(&[AnalogyMethod::Add, AnalogyMethod::Mul]), ignore_case = true)]
    pub method: AnalogyMethod,
    /// Say where this word ranks, however far down
    #[arg(long, value_name = "WORD")]
    pub expect: Option<Term>,
    /// Which words may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl AnalogyArgs {
    /// The query for an expression, with no options.
    pub fn of(expression: impl ToString) -> Self {
        Self {
            expression: vec![expression.to_string()],
            k: DEFAULT_ROWS,
            method: AnalogyMethod::default(),
            expect: None,
            filter: FilterArgs::default(),
            space: SpaceArgs::default(),
        }
    }

    /// The query for an example that suits the model.
    pub fn example() -> Self {
        Self { expression: Vec::new(), ..Self::of("") }
    }
}

/// The plain neighbours of an input: what one gets with no arithmetic.
pub struct Baseline {
    /// The input.
    pub word: Label,
    /// Its nearest words.
    pub nearest: Vec<Scored>,
}

impl Baseline {
    /// A word's rank among these neighbours, from 1.
    pub fn rank_of(&self, id: WordId) -> Option<usize> {
        self.nearest.iter().position(|near| near.id == id).map(|place| place + 1)
    }
}

/// An analogy, solved.
pub struct AnalogyAnswer {
    /// The expression.
    pub expression: Expression,
    /// Whether that is an example, since none was given.
    pub is_example: bool,
    /// The expression, looked up.
    pub target: Target,
    /// How its words were combined.
    pub method: AnalogyMethod,
    /// The answers, of which there is at least one.
    pub answers: Answers,
    /// The plain neighbours of the first added words.
    pub baselines: Vec<Baseline>,
    /// In an ensemble, how many runs rank each answer as high.
    pub agreement: Option<Agreement>,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

impl Run for AnalogyArgs {
    type Answer = AnalogyAnswer;

    fn run(&self, cx: &Context) -> Result<AnalogyAnswer> {
        let space = self.space.resolve(cx)?;
        let job = &cx.job;
        let expression = if self.expression.is_empty() {
            let example = example::analogy(&space, job)?;
            job.note(format!("an example: {example}"));
            example
        } else {
            lookup::expression(&space, &self.expression.join(" "), job)?
        };
        let target = Target::new(&space, &expression, self.method, job)?;
        let expected = self.expect.as_ref().or(expression.expected.as_ref());
        let expected = expected.map(|term| Word::find(&space, term, job)).transpose()?.and_then(|word| word.id);
        let candidates = self.filter.candidates(space.words(), job)?;
        let answers = target.answers(self.k, &candidates, expected, job)?;
        self.filter.need_some(&answers.best)?;
        cx.warn_of_chance(&space);
        let question = Question { expression: &expression, method: self.method, candidates: &candidates };
        let agreement = Agreement::of(&space, &question, &answers.best, 1, job)?;

        let added = target.inputs.iter().filter(|(_, weight)| *weight > 0.0).filter_map(|(word, _)| word.id);
        let baseline = |id| {
            Ok(Baseline { word: space.words().label(id), nearest: ranking::nearest(&space, id, BASELINE_DEPTH, job)? })
        };
        let baselines = added.take(BASELINES).map(baseline).collect::<Result<_>>()?;
        Ok(AnalogyAnswer {
            expression,
            is_example: self.expression.is_empty(),
            target,
            method: self.method,
            answers,
            baselines,
            agreement,
            filter: self.filter.describe(),
        })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl AnalogyAnswer {
    /// The question in words, escaped.
    pub fn question(&self) -> String {
        match self.expression.as_proportion().map(|places| places.map(|at| &self.target.inputs[at].0.label.shown)) {
            Some([a, b, c]) => format!("{a} is to {b} as {c} is to"),
            None => crate::text::escape(&self.expression.to_string()).into(),
        }
    }

    /// The offset plot: the inputs, the computed point and one answer.
    pub fn offsets(&self, answer: WordId) -> Option<Plot> {
        let answer = Word::at(&self.target.space, answer)?;
        let proportion = self.expression.as_proportion();
        let Offsets { inputs, computed, answer: shadow } = Offsets::new(&self.target, proportion, &answer);
        let mut points = vec![Point { at: computed, mark: Mark::Cross, ink: Ink::Accent, label: String::new() }];
        if self.target.inputs.iter().all(|(input, _)| input.id != answer.id) {
            points.insert(0, Point::new(shadow, answer.label.shown, Ink::Selected));
        }
        points.extend(
            self.target
                .inputs
                .iter()
                .zip(&inputs)
                .map(|((word, _), &at)| Point::new(at, &word.label.shown, Ink::Plain)),
        );
        let strokes = match proportion.map(|places| places.map(|at| inputs[at])) {
            Some([a, b, c]) => vec![
                Stroke::new([a, c], Ink::Faint),
                Stroke::new([b, computed], Ink::Faint),
                Stroke::new([a, b], Ink::Accent),
                Stroke::new([c, computed], Ink::Accent),
            ],
            None => {
                let rays = inputs.iter().map(|&at| Stroke::new([[0.0; 2], at], Ink::Faint));
                rays.chain([Stroke::new([[0.0; 2], computed], Ink::Accent)]).collect()
            }
        };
        Some(Plot { title: self.question(), points, strokes, aspect: Aspect::Equal, ..Plot::default() })
    }
}

impl Answer for AnalogyAnswer {
    fn report(&self) -> Report<'_> {
        let space = &self.target.space;
        let best = &self.answers.best;
        let placed = |&RankedWord { word, rank }: &RankedWord| {
            Value::record([
                ("word", space.words().label(word.id).into()),
                ("score", word.score.into()),
                ("rank", rank.into()),
            ])
        };
        let baseline = |baseline: &Baseline| {
            let nearest = baseline.nearest.first().map(|near| space.words().label(near.id));
            let rank = baseline.rank_of(best[0].id);
            Value::record([
                ("word", (&baseline.word).into()),
                ("nearest", nearest.into()),
                ("answer_rank", rank.into()),
            ])
        };
        Report::of(["word", "score"], best, |word| [space.words().label(word.id).into(), word.score.into()])
            .with_column("runs", self.agreement.as_ref().map(|agreement| agreement.agreeing.clone()))
            .with("expression", self.expression.to_string())
            .with("method", self.method.title())
            .with_all(describe_space(space))
            .with("filter", self.filter.clone())
            .with("excluded", Value::list(self.answers.excluded.iter().map(placed)))
            .with("baseline", Value::list(self.baselines.iter().map(baseline)))
            .with_all(self.answers.expected.as_ref().map(|expected| ("expected", placed(expected))))
    }

    fn plot(&self) -> Option<Plot> {
        self.offsets(self.answers.best[0].id)
    }
}
