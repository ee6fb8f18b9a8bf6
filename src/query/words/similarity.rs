//! `similarity`: the cosine of two words, and the contexts behind it.

use clap::Args;
use serde::Serialize;

use crate::analysis::ensemble;
use crate::analysis::lookup::Word;
use crate::analysis::words::similarity::{self, Explanation, SharedContext};
use crate::analysis::words::working::Working;
use crate::error::Result;
use crate::model::{Space, Term};
use crate::query::args::{DEFAULT_ROWS, SpaceArgs, at_least_one, describe_space};
use crate::query::{Answer, Context, Run};
use crate::report::Report;

/// Give the cosine of two words, and the contexts that they share
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth similarity frog toad\n  firth sample:tiny similarity tea coffee")]
pub struct SimilarityArgs {
    /// One word
    pub a: Term,
    /// The other
    pub b: Term,
    /// How many shared contexts
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// How alike two words are, and why.
pub struct SimilarityAnswer {
    /// The space.
    pub space: Space,
    /// The two words.
    pub words: [Word; 2],
    /// Their cosine.
    pub cosine: f64,
    /// How it is worked out, unless a word has no row.
    pub working: Option<Working>,
    /// In an ensemble, its standard deviation over the runs.
    pub sd: Option<f64>,
    /// All the contexts that they share, if the model has counts.
    pub explanation: Option<Explanation>,
    k: usize,
}

impl Run for SimilarityArgs {
    type Answer = SimilarityAnswer;

    fn run(&self, cx: &Context) -> Result<SimilarityAnswer> {
        let space = self.space.resolve(cx)?;
        let words = [Word::find(&space, &self.a, &cx.job)?, Word::find(&space, &self.b, &cx.job)?];
        let cosine = similarity::cosine(&space, &words[0], &words[1]);
        let explanation = words[0].id.zip(words[1].id).and_then(|ids| similarity::explain(&space, ids.into()));
        if explanation.as_ref().is_some_and(|explanation| !explanation.exact) {
            cx.job
                .note("the contexts are evidence from the counts, the best supported first, and no part of the cosine");
        }
        let sd = ensemble::cosine_sd(&space, &words[0], &words[1]);
        let working = words[0].id.zip(words[1].id).map(|(a, b)| Working::new(&space.row(a), &space.row(b)));
        Ok(SimilarityAnswer { space, words, cosine, working, sd, explanation, k: self.k })
    }
}

impl SimilarityAnswer {
    /// The angle between the words, in degrees.
    pub fn angle(&self) -> f64 {
        self.cosine.acos().to_degrees()
    }
}

impl Answer for SimilarityAnswer {
    fn report(&self) -> Report<'_> {
        let rows = self.explanation.as_ref().map_or_else(Report::default, |explanation| {
            let Explanation { weigher, contexts, exact } = explanation;
            let columns = ["context", "contribution", "value_a", "value_b", "support"];
            // An exact explanation is ranked by its contributions, so it has no support apart from them.
            let width = if *exact { columns.len() - 1 } else { columns.len() };
            let row = move |place: usize| {
                let SharedContext { context, values: [a, b], contribution, support } = contexts[place];
                let label = weigher.counts().contexts().label(context);
                let mut row = vec![label.into(), contribution.into(), a.into(), b.into(), support.into()];
                row.truncate(width);
                row
            };
            Report::numbered(columns.into_iter().take(width), self.k.min(contexts.len()), row)
        });
        let shared = self.explanation.iter().flat_map(|explanation| {
            let sum: f64 = explanation.contexts.iter().map(|context| context.contribution).sum();
            [("shared_contexts", explanation.contexts.len().into()), ("sum_of_contributions", (sum + 0.0).into())]
        });
        let working = self.working.iter().flat_map(|working| {
            let [a, b] = working.lengths();
            [("dot_product", working.dot_product.total.into()), ("length_a", a.into()), ("length_b", b.into())]
        });
        rows.with("a", &self.words[0].label)
            .with("b", &self.words[1].label)
            .with_headline("cosine", self.cosine)
            .with_headline_if("sd", self.sd)
            .with("angle", self.angle())
            .with_all(working)
            .with_all(describe_space(&self.space))
            .with_all(shared)
    }
}
