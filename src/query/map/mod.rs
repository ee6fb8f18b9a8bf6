//! `map`: words as a picture.

mod chart;
mod picture;
mod words;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use chart::MapAnswer;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use super::args::{SpaceArgs, above_zero_up_to, at_least_one, one_of};
use super::export::ExportFile;
use super::{Context, Effects, Run};
use crate::analysis::bias::direction::Direction;
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::{MapLayout, Placement};
use crate::analysis::map::words::MapWords;
use crate::error::{Error, Result};
use crate::math::linkage::{Linkage, Tree};
use crate::math::tsne::TsneSettings;
use crate::model::{Space, Weight};
use crate::syntax::list::List;

/// How many neighbours make a neighbourhood unless more are asked for.
pub const NEIGHBOURHOOD: usize = 30;
/// A t-SNE that is being watched is shown in at least this many frames.
const FRAMES: usize = 25;
/// The least time for which each is shown.
const FRAME_TIME: Duration = Duration::from_millis(50);

/// How words get their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MapMethod {
    /// The first two principal components of their unit vectors.
    Pca,
    /// t-SNE on their cosines.
    Tsne,
    /// Two axes of the user's choosing.
    Axes,
    /// A dendrogram.
    Tree,
}

impl MapMethod {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Pca, Self::Tsne, Self::Axes, Self::Tree];

    /// Its name for a title.
    pub fn title(self) -> &'static str {
        match self {
            Self::Pca => "PCA",
            Self::Tsne => "t-SNE",
            Self::Axes => "axes",
            Self::Tree => "tree",
        }
    }
}

/// What colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// Clusters found in the whole space, not in the picture.
    Cluster,
    /// The list that a word came from.
    List,
    /// A word's projection on a direction.
    Bias,
    /// Nothing.
    None,
}

impl Colour {
    /// Every colouring.
    pub const ALL: [Self; 4] = [Self::Cluster, Self::List, Self::Bias, Self::None];
}

/// Draw words by PCA or t-SNE, on axes of your own, or as a tree
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth map list:animals list:foods\n  firth map --near frog --method tree
  firth map --top 2000 --method tsne -o words.svg\n  firth map man:woman,king:queen,uncle:aunt
  firth map list:occupations -x 'she - he' -y 'rich - poor'
  firth sample:textbook map cherry,digital,information -x pie -y computer")]
pub struct MapArgs {
    /// The words. Each list has a colour, and the pairs of a list of pairs are joined
    #[arg(value_name = "LIST")]
    pub lists: Vec<List>,
    /// Add a word or an expression's neighbourhood
    #[arg(long, value_name = "EXPR")]
    pub near: Option<String>,
    /// How many words make that neighbourhood
    #[arg(short, default_value_t = NEIGHBOURHOOD, value_parser = at_least_one)]
    pub k: usize,
    /// Add the first N words, which in most models are the most frequent [default with no other words: 100]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub top: Option<usize>,
    /// Add these pairs, each joined by a line
    #[arg(long, value_name = "LIST")]
    pub join: Option<List>,
    /// How words get their places [default: pca, or axes with -x or -y]
    #[arg(long, value_parser = one_of(&MapMethod::ALL), ignore_case = true)]
    pub method: Option<MapMethod>,
    /// What colour shows [default: list for several lists, else cluster]
    #[arg(long, alias = "color", value_parser = one_of(&Colour::ALL), ignore_case = true)]
    pub colour: Option<Colour>,
    /// How many clusters [default: from the number of words, up to 8]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub clusters: Option<usize>,
    /// The pairs that make the direction of --colour bias
    #[arg(long, value_name = "LIST", default_value = "list:gender")]
    pub pairs: List,
    /// The x axis: an expression, or a column of the counts (context:WORD, in a model with vectors)
    #[arg(short, long, value_name = "AXIS", help_heading = "Axes")]
    pub x: Option<String>,
    /// The y axis
    #[arg(short, long, value_name = "AXIS", help_heading = "Axes")]
    pub y: Option<String>,
    /// Scale each word's vector on those axes to length 1, so that only its angle is left
    #[arg(long, help_heading = "Axes")]
    pub unit: bool,
    /// About how many neighbours each word tries to keep
    #[arg(long, default_value_t = TsneSettings::default().perplexity, value_parser = above_zero_up_to(500.0), help_heading = "t-SNE")]
    pub perplexity: f64,
    /// How many steps of descent, up to 100,000
    #[arg(long, value_name = "N", default_value_t = TsneSettings::default().steps, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_STEPS), help_heading = "t-SNE")]
    pub steps: usize,
    /// The seed of the starting places
    #[arg(long, default_value_t = TsneSettings::default().seed, help_heading = "t-SNE")]
    pub seed: u64,
    /// How far apart two branches are
    #[arg(long, default_value = "average", value_parser = one_of(&Linkage::ALL), ignore_case = true, help_heading = "Tree")]
    pub linkage: Linkage,
    /// Write the picture to this .svg file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// The most steps of t-SNE.
const MAX_STEPS: u64 = 100_000;

impl Default for MapArgs {
    fn default() -> Self {
        let TsneSettings { perplexity, steps, seed } = TsneSettings::default();
        let k = NEIGHBOURHOOD;
        let pairs = List::built_in("gender");
        let space = SpaceArgs::default();
        Self {
            lists: Vec::new(),
            near: None,
            k,
            top: None,
            join: None,
            method: None,
            colour: None,
            clusters: None,
            pairs,
            x: None,
            y: None,
            unit: false,
            perplexity,
            steps,
            seed,
            linkage: Linkage::default(),
            output: None,
            space,
        }
    }
}

impl MapArgs {
    /// The method, given or implied.
    pub fn method(&self) -> MapMethod {
        self.method.unwrap_or(if self.x.is_some() || self.y.is_some() { MapMethod::Axes } else { MapMethod::Pca })
    }

    /// Whether it says which words to draw.
    pub fn has_words(&self) -> bool {
        !self.lists.is_empty() || self.near.is_some() || self.top.is_some() || self.join.is_some()
    }

    /// The space. Where the axes are columns of a table, they are its plain counts unless a weighting is asked for.
    fn resolve_space(&self, cx: &Context) -> Result<Space> {
        let model = cx.model()?;
        let mut space = self.space.clone();
        if self.method() == MapMethod::Axes && model.vectors.is_none() && space == SpaceArgs::default() {
            let is_column = |axis: &String| {
                model.counts.iter().any(|counts| counts.contexts().find(&axis.as_str().into()).is_some())
            };
            space.weights.weight = self.x.iter().chain(&self.y).all(is_column).then_some(Weight::Count);
        }
        space.of(model, &cx.job)
    }

    fn colouring(&self, words: &MapWords, tree: Option<&Tree>, cx: &Context) -> Result<Colouring> {
        let usual = match words.sources.len() {
            2.. => Colour::List,
            _ if self.clusters.is_none() && (words.ids.len() < 8 || !words.joins.is_empty()) => Colour::None,
            _ => Colour::Cluster,
        };
        Ok(match self.colour.unwrap_or(usual) {
            Colour::Cluster => Colouring::by_cluster(words, tree, self.clusters),
            Colour::List => Colouring::Lists,
            Colour::Bias => {
                let direction = Direction::from_pairs(&words.space, &self.pairs.pairs(&cx.job)?, &cx.job)?;
                Colouring::along(words, &direction)
            }
            Colour::None => Colouring::None,
        })
    }

    /// Runs t-SNE, and shows it settling to whoever is watching.
    fn tsne(&self, words: &MapWords, cx: &Context, answer: impl Fn(Placement) -> MapAnswer) -> Result<Placement> {
        let settings = TsneSettings { perplexity: self.perplexity, steps: self.steps, seed: self.seed };
        let mut last_frame = Instant::now();
        Placement::by_tsne(words, settings, &cx.job, |taken, placement| {
            let is_due = taken % self.steps.div_ceil(FRAMES) == 0 || last_frame.elapsed() > 2 * FRAME_TIME;
            if cx.is_watched() && is_due {
                cx.frame(answer(placement()), FRAME_TIME);
                last_frame = Instant::now();
            }
        })
    }

    fn file(&self, cx: &Context) -> Result<Option<ExportFile>> {
        self.output.as_deref().map(|path| ExportFile::new(path, cx)).transpose()
    }
}

impl Run for MapArgs {
    type Answer = MapAnswer;

    fn run(&self, cx: &Context) -> Result<MapAnswer> {
        self.check(cx)?;
        let space = self.resolve_space(cx)?;
        let words = Arc::new(MapWords::new(self.groups(&space, &cx.job)?, space, &cx.job)?);
        let tree = (self.method() == MapMethod::Tree).then(|| Tree::of(words.cosines.view(), self.linkage));
        let colouring = self.colouring(&words, tree.as_ref(), cx)?;
        let answer = |placement| MapAnswer::new(words.clone(), colouring.clone(), placement);
        let placement = match (tree, self.method()) {
            (Some(tree), _) => Placement { layout: MapLayout::Tree(tree, self.linkage), places: Vec::new() },
            (None, MapMethod::Tsne) => self.tsne(&words, cx, answer)?,
            (None, MapMethod::Axes) => {
                Placement::on_axes(&words, self.x.as_deref(), self.y.as_deref(), self.unit, &cx.job)?
            }
            (None, _) => Placement::by_pca(&words)?,
        };
        let mut chart = answer(placement).with_faithfulness();
        if let Some(file) = self.file(cx)? {
            let notes = cx.job.take_notes();
            file.write(&Self { output: None, ..self.clone() }.into(), &chart, &notes, None, &cx.workspace)?;
            for note in notes {
                cx.job.note(note);
            }
            chart.file = self.output.clone();
        }
        Ok(chart)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        if self.method() != MapMethod::Axes && (self.x.is_some() || self.y.is_some()) {
            return Err(Error::new(format!("{} has no axes to choose", self.method().title()))
                .hint("leave out --method, or -x and -y"));
        }
        self.file(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        if self.output.is_some() { Effects { writes: true, ..Effects::LONG } } else { Effects::NONE }
    }
}
