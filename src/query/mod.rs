//! The command language. A query is a typed value, parsed from words, that runs to a typed answer.
//!
//! The shell, the `:` line, the panes and the lessons all go through here, so they cannot disagree. A new command
//! is a file in its subject's folder, and a line in the list below.

pub(crate) mod args;
pub(crate) mod bias;
pub(crate) mod compare;
mod context;
pub(crate) mod counts;
pub(crate) mod encoder;
pub(crate) mod export;
pub(crate) mod interpreter;
pub(crate) mod line;
pub(crate) mod map;
pub(crate) mod models;
pub(crate) mod open;
pub(crate) mod paths;
pub(crate) mod sharing;
#[cfg(feature = "terminal")]
pub(crate) mod subjects;
pub(crate) mod teaching;
#[cfg(test)]
mod tests;
pub(crate) mod unparse;
pub(crate) mod words;

use std::any::Any;
use std::sync::Arc;

pub use context::{Context, Frontend};
use serde::Serialize;

use crate::error::Result;
use crate::plot::Plot;
use crate::plot::grid::Grid;
use crate::report::Report;
use crate::syntax::condition::Condition;
use crate::workspace::Entry;

/// Declares each command's variant of [`Query`] and the conversions between them.
macro_rules! queries {
    ($($name:ident($arguments:ty),)*) => {
        /// Any command that gives an answer. The help for each is the comment on its arguments.
        #[derive(Clone, Debug, PartialEq, Serialize, clap::Subcommand)]
        #[serde(rename_all = "kebab-case")]
        #[expect(missing_docs)]
        pub enum Query {
            $($name($arguments),)*
        }

        impl Query {
            /// Runs the query, gathering its notes and the models that it makes.
            pub fn run(&self, cx: &Context) -> Result<Outcome> {
                cx.name_inputs(self.inputs());
                match self {
                    $(Self::$name(query) => cx.run(query),)*
                }
            }

            /// Fails if it is bound to, without needing a model to be open.
            pub fn check(&self, cx: &Context) -> Result<()> {
                cx.name_inputs(self.inputs());
                match self {
                    $(Self::$name(query) => query.check(cx),)*
                }
            }

            /// What running it does besides answering.
            pub fn effects(&self) -> Effects {
                match self {
                    $(Self::$name(query) => query.effects(),)*
                }
            }

            /// Whether it answers from all the open models.
            pub fn compares_models(&self) -> bool {
                match self {
                    $(Self::$name(query) => query.compares_models(),)*
                }
            }

            /// Its `--where`, if a filter on the whole explorer applies to it.
            fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
                match self {
                    $(Self::$name(query) => query.condition_mut(),)*
                }
            }

            /// Its arguments, if it is the command `T`.
            pub fn downcast<T: Any>(&self) -> Option<&T> {
                match self {
                    $(Self::$name(query) => (query as &dyn Any).downcast_ref(),)*
                }
            }
        }

        $(impl From<$arguments> for Query {
            fn from(query: $arguments) -> Self {
                Self::$name(query)
            }
        })*
    };
}

queries! {
    Info(models::info::InfoArgs),
    Columns(models::columns::ColumnsArgs),
    Search(words::search::SearchArgs),
    Vector(words::vector::VectorArgs),
    Neighbours(words::neighbours::NeighboursArgs),
    Analogy(words::analogy::AnalogyArgs),
    Similarity(words::similarity::SimilarityArgs),
    Odd(words::odd::OddArgs),
    Table(counts::table::TableArgs),
    Collocations(counts::collocations::CollocationsArgs),
    Concordance(counts::concordance::ConcordanceArgs),
    Bias(bias::project::BiasArgs),
    Weat(bias::weat::WeatArgs),
    Directions(bias::directions::DirectionsArgs),
    Amplification(bias::amplification::AmplificationArgs),
    Indirect(bias::indirect::IndirectArgs),
    NormDistance(bias::norm_distance::NormDistanceArgs),
    Debias(bias::debias::DebiasArgs),
    Map(map::MapArgs),
    Clusters(map::clusters::ClustersArgs),
    Lists(words::lists::ListsArgs),
    Duplicates(models::duplicates::DuplicatesArgs),
    Outliers(models::outliers::OutliersArgs),
    Evaluate(models::evaluate::EvaluateArgs),
    Compare(compare::neighbourhoods::CompareArgs),
    Changes(compare::changes::ChangesArgs),
    Keyness(compare::keyness::KeynessArgs),
    Frequency(compare::frequency::FrequencyArgs),
    Path(compare::path::PathArgs),
    SimilarityTrend(compare::trend::similarity::SimilarityTrendArgs),
    BiasTrend(compare::trend::bias::BiasTrendArgs),
    WeatTrend(compare::trend::weat::WeatTrendArgs),
    Align(compare::align::AlignArgs),
    Tokenise(encoder::tokenise::TokeniseArgs),
    Context(encoder::context::ContextArgs),
    Senses(encoder::senses::SensesArgs),
    Embed(encoder::embed::EmbedArgs),
    Find(encoder::find::FindArgs),
    Periods(compare::periods::PeriodsArgs),
    Count(models::count::CountArgs),
    Attach(models::attach::AttachArgs),
    Train(models::train::TrainArgs),
    Centre(models::centre::CentreArgs),
    Save(models::save::SaveArgs),
    Window(teaching::window::WindowArgs),
    Gap(counts::gap::GapArgs),
    Svd(counts::svd::SvdArgs),
    Step(teaching::step::StepArgs),
    Noise(teaching::noise::NoiseArgs),
    GloveWeights(teaching::glove_weights::GloveWeightsArgs),
    Ngrams(teaching::ngrams::NgramsArgs),
}

impl Query {
    /// This query, with a further condition on the rows that it lists. One that lists none stays as it is.
    pub(crate) fn narrowed(mut self, further: Option<&Condition>) -> Result<Self> {
        if let (Some(own), Some(further)) = (self.condition_mut(), further) {
            *own = Some(match own.take() {
                Some(own) if own != *further => own.and(further)?,
                _ => further.clone(),
            });
        }
        Ok(self)
    }

    /// Makes the reading options of a command line the query's own, since the explorer runs it with no others.
    #[cfg(feature = "terminal")]
    pub(crate) fn adopt(&mut self, reading: &crate::formats::ReadOptions) {
        let decoding = match self {
            Self::Count(count) => &mut count.corpus.decoding,
            Self::Train(train) => &mut train.corpus.decoding,
            Self::Periods(periods) => &mut periods.corpus.decoding,
            Self::Attach(attach) => &mut attach.corpus.decoding,
            Self::Embed(embed) => {
                embed.text = embed.text.take().or_else(|| reading.text.clone());
                embed.id = embed.id.take().or_else(|| reading.id.clone());
                &mut embed.decoding
            }
            _ => return,
        };
        decoding.encoding = reading.encoding;
    }

    /// Its `--where`, if it has one that can be [narrowed](Self::narrowed).
    #[cfg(feature = "terminal")]
    pub(crate) fn condition(&self) -> Option<Condition> {
        self.clone().condition_mut()?.take()
    }

    /// Whether [`narrowed`](Self::narrowed) has any effect on it.
    #[cfg(feature = "terminal")]
    pub(crate) fn can_be_narrowed(&self) -> bool {
        self.clone().condition_mut().is_some()
    }
}

/// A command's arguments, which can be run.
///
/// They derive `clap::Args` to be read from words and `Serialize` to be written back to them: see [`Query::words`].
pub trait Run {
    /// What it gives.
    type Answer: Answer;

    /// Does the work. Notes for the user go to `cx.job`.
    fn run(&self, cx: &Context) -> Result<Self::Answer>;

    /// Fails if it is bound to, such as on a file that exists. The shell asks before it spends time opening models.
    fn check(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    /// What running it does besides answering.
    fn effects(&self) -> Effects {
        Effects::NONE
    }

    /// Whether it answers from all the open models, and not only the current one.
    fn compares_models(&self) -> bool {
        false
    }

    /// Its `--where`, if a filter on the whole explorer applies to it.
    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        None
    }
}

/// What a query gives. It holds all that is needed to show it, whatever happens to the workspace afterwards.
pub trait Answer: Any + Send + Sync {
    /// The answer as a summary and rows.
    fn report(&self) -> Report<'_>;

    /// The answer as a picture, if it has one.
    fn plot(&self) -> Option<Plot> {
        None
    }

    /// The answer as a figure of rows and columns, if that is its picture.
    fn grid(&self) -> Option<Grid> {
        None
    }

    /// The answer as views get it. One that is either of two kinds gives the one that it is.
    fn into_shared(self) -> Arc<dyn Answer>
    where
        Self: Sized,
    {
        Arc::new(self)
    }
}

impl dyn Answer {
    /// The answer itself, if it is a `T`.
    pub fn downcast<T: Answer>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// What a query does besides answering. One with any effect runs only on an explicit go, never on a keystroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// It writes a file.
    pub writes: bool,
    /// It may use the network.
    pub network: bool,
    /// It may take more than a moment, or it adds a model.
    pub long: bool,
}

impl Effects {
    /// It only answers.
    pub const NONE: Self = Self { writes: false, network: false, long: false };
    /// It takes a while.
    pub const LONG: Self = Self { long: true, ..Self::NONE };

    /// Whether it has no effect but those that are allowed.
    pub fn is_within(self, allowed: Self) -> bool {
        self.writes <= allowed.writes && self.network <= allowed.network && self.long <= allowed.long
    }
}

/// All that came of a query.
#[derive(Clone)]
pub struct Outcome {
    /// The answer.
    pub answer: Arc<dyn Answer>,
    /// What the user should know about it. They may quote untrusted text.
    pub notes: Vec<String>,
    /// Models to open. The last becomes current.
    pub models: Vec<Entry>,
}
