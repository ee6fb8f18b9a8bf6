//! `map`: words as a picture.

mod chart;
mod layout;
mod picture;
mod words;

use std::path::PathBuf;
use std::sync::Arc;

pub use chart::{Colouring, MapAnswer, MapLayout};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;
pub use words::{MAX_POINTS, MapWords};

use super::args::{SpaceArgs, above_zero_up_to, at_least_one, one_of};
use super::export::ExportFile;
use super::{Context, Effects, Run};
use crate::analysis::bias::direction::Direction;
use crate::error::{Error, Result};
use crate::math::linkage::{Linkage, Tree};
use crate::math::tsne::TsneSettings;
use crate::model::{Space, Weight};
use crate::syntax::list::List;

/// How many neighbours make a neighbourhood unless more are asked for.
pub const NEIGHBOURHOOD: usize = 30;
/// The most clusters that are told apart by colour unless more are asked for.
const COLOURS: usize = 8;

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
        ["PCA", "t-SNE", "axes", "tree"][self as usize]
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
            Colour::Cluster => {
                let clusters = self.clusters.unwrap_or((words.ids.len() / 2).isqrt().clamp(2, COLOURS));
                let by_ward = || Tree::of(words.cosines.view(), Linkage::Ward).cut(clusters);
                Colouring::Clusters(tree.map_or_else(by_ward, |tree| tree.cut(clusters)))
            }
            Colour::List => Colouring::Lists,
            Colour::Bias => {
                let direction = Direction::from_pairs(&words.space, &self.pairs.pairs(&cx.job)?, &cx.job)?;
                let leans = words.ids.iter().map(|&id| words.space.cosine(id, &direction.unit)).collect();
                Colouring::Leans { poles: direction.poles().map(Clone::clone), leans }
            }
            Colour::None => Colouring::None,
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
        let words = Arc::new(MapWords::gather(self, self.resolve_space(cx)?, &cx.job)?);
        let tree = (self.method() == MapMethod::Tree).then(|| Tree::of(words.cosines.view(), self.linkage));
        let colouring = self.colouring(&words, tree.as_ref(), cx)?;
        let draft = |layout, places| MapAnswer::new(words.clone(), colouring.clone(), layout, places);
        let (layout, places) = match (tree, self.method()) {
            (Some(tree), _) => (MapLayout::Tree(tree, self.linkage), Vec::new()),
            (_, MapMethod::Tsne) => {
                let settings = TsneSettings { perplexity: self.perplexity, steps: self.steps, seed: self.seed };
                layout::tsne(&words, settings, cx, |layout, places| cx.partial(draft(layout, places)))?
            }
            (_, MapMethod::Axes) => layout::axes(&words, [self.x.as_deref(), self.y.as_deref()], self.unit, &cx.job)?,
            _ => layout::pca(&words).map(|pca| (MapLayout::Pca(pca.explained), pca.places))?,
        };
        let mut chart = draft(layout, places).judged();
        if let Some(file) = self.file(cx)? {
            let notes = cx.job.take_notes();
            file.write(&Self { output: None, ..self.clone() }.into(), &chart, &notes, None, &cx.workspace)?;
            notes.into_iter().for_each(|note| cx.job.note(note));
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
