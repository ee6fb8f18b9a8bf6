//! What `map` can be asked.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args};
use serde::Serialize;

use super::colour::{Colour, ColourParser};
use crate::analysis::map::words::MAX_POINTS;
use crate::error::{Error, Result};
use crate::math::linkage::Linkage;
use crate::math::tsne::TsneSettings;
use crate::query::args::{FilterArgs, SpaceArgs, above_zero_up_to, at_least_one, one_of};
use crate::syntax::list::List;

/// How many neighbours make a neighbourhood unless more are asked for.
const NEIGHBOURHOOD: usize = 30;

/// How words get their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MapMethod {
    /// The first two principal components of their unit vectors.
    Pca,
    /// t-SNE on their cosines.
    Tsne,
    /// UMAP on the graph of their nearest neighbours.
    Umap,
    /// Two axes of the user's choosing.
    Axes,
    /// A dendrogram.
    Tree,
}

impl MapMethod {
    /// Every method.
    pub const ALL: [Self; 5] = [Self::Pca, Self::Tsne, Self::Umap, Self::Axes, Self::Tree];

    /// Its name for a title.
    pub fn title(self) -> &'static str {
        match self {
            Self::Pca => "PCA",
            Self::Tsne => "t-SNE",
            Self::Umap => "UMAP",
            Self::Axes => "axes",
            Self::Tree => "tree",
        }
    }
}

/// Draw the atlas, or some words by PCA, t-SNE, UMAP, axes or a tree
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth map --all -o atlas.svg\n  firth map list:animals list:foods\n  firth map --near frog --method tree
  firth map --top 2000 --method tsne -o words.svg\n  firth map man:woman,king:queen,uncle:aunt
  firth map list:occupations -x 'she - he' -y 'rich - poor'
  firth sample:textbook map cherry,digital,information -x pie -y computer"
)]
#[command(mut_args = reword_filter)]
pub struct MapArgs {
    /// The words. Each list has a colour, and the pairs of a list of pairs are joined
    #[arg(value_name = "LIST")]
    pub lists: Vec<List>,
    /// Draw every row by UMAP, with its regions named
    #[arg(long, conflicts_with_all = ["lists", "near", "join", "clusters", "x", "y"])]
    pub all: bool,
    /// Add a word or an expression's neighbourhood
    #[arg(long, value_name = "EXPR")]
    pub near: Option<String>,
    /// How many words make that neighbourhood
    #[arg(short, default_value_t = NEIGHBOURHOOD, value_parser = at_least_one)]
    pub k: usize,
    /// Add these pairs, each joined by a line
    #[arg(long, value_name = "LIST")]
    pub join: Option<List>,
    /// How words get their places [default: pca, or axes with -x or -y]. With no words named, umap draws them all
    #[arg(long, value_parser = one_of(&MapMethod::ALL), ignore_case = true)]
    pub method: Option<MapMethod>,
    /// What colour shows: cluster, list, bias, none, or the name of a column [default: list for several lists, else cluster]
    #[arg(long, alias = "color", value_parser = ColourParser, hide_possible_values = true)]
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
    /// The seed of the starting places of t-SNE and UMAP, and of the regions
    #[arg(long, default_value_t = TsneSettings::default().seed)]
    pub seed: u64,
    /// How far apart two branches are
    #[arg(long, default_value = "average", value_parser = one_of(&Linkage::ALL), ignore_case = true, help_heading = "Tree")]
    pub linkage: Linkage,
    /// Write the picture to this .svg file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Which rows to light up. Its `top` is the number of the first words to draw.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

/// Says what the filter's options do here, where they light rows up and choose no answers.
pub(super) fn reword_filter(arg: Arg) -> Arg {
    let help = match arg.get_id().as_str() {
        "only" => "Light up these words",
        "exclude" => "Light up all but these words",
        "pattern" => "Light up the words in which this regular expression is found",
        "condition" => "Light up the rows of which this is true, in SQL's syntax: \"year >= 1960\"",
        "top" => {
            return arg.help("Take the first N words, which in most models are the most frequent").help_heading(None);
        }
        _ => return arg,
    };
    arg.help(help).help_heading("Filter")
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
            all: false,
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
            filter: FilterArgs::default(),
            space,
        }
    }
}

impl MapArgs {
    /// The method, given or implied.
    pub fn method(&self) -> MapMethod {
        let has_axes = self.x.is_some() || self.y.is_some();
        let usual = if has_axes { MapMethod::Axes } else { MapMethod::Pca };
        self.method.unwrap_or(if self.all { MapMethod::Umap } else { usual })
    }

    /// Whether it says which words to draw.
    pub fn has_words(&self) -> bool {
        self.names_words() || self.filter.top.is_some()
    }

    fn names_words(&self) -> bool {
        !self.lists.is_empty() || self.near.is_some() || self.join.is_some()
    }

    /// Whether it is of every row, or of more of the first rows than any other map takes.
    pub fn is_atlas(&self) -> bool {
        let is_large = self.filter.top.is_none_or(|top| top > MAX_POINTS);
        self.all || self.method() == MapMethod::Umap && !self.names_words() && is_large
    }

    /// Fails if its options contradict each other.
    pub(super) fn check_options(&self) -> Result<()> {
        let method = self.method().title();
        if self.method() != MapMethod::Axes && (self.x.is_some() || self.y.is_some()) {
            return Err(Error::new(format!("{method} has no axes to choose")).hint("leave out --method, or -x and -y"));
        }
        if self.all && self.method() != MapMethod::Umap {
            let error = Error::new(format!("only UMAP draws every row, not {method}"));
            return Err(error.hint("leave out --method, or put --top 2000 in place of --all"));
        }
        if self.is_atlas() && self.clusters.is_some() {
            let error = Error::new("a map of every row finds its own number of regions");
            return Err(error.hint("leave out --clusters; `clusters --level 2` gives finer ones"));
        }
        Ok(())
    }
}
