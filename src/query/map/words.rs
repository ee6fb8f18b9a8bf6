//! The words of a map: gathering them, and their cosines with each other.

use hashbrown::HashMap;
use ndarray::Array2;

use super::MapArgs;
use crate::analysis::batch::Batch;
use crate::analysis::lookup::Found;
use crate::analysis::words::neighbours::{AnalogyMethod, Candidates, Target};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::math::neighbourhood;
use crate::model::{Label, Space, Term, WordId};
use crate::syntax::expression::Expression;
use crate::syntax::list::{List, Pair};
use crate::text;

/// The most words on a map. Their cosines take 100 MB.
pub const MAX_POINTS: usize = 5000;
/// How many of the first words are drawn when none are named.
const FIRST_WORDS: usize = 100;
/// How many true neighbours are kept for each word.
const NEIGHBOURS: usize = 20;

/// The words of a map, of which there is at least one. A word's place among them is its point.
pub struct MapWords {
    /// The space.
    pub space: Space,
    /// Each point's word.
    pub ids: Vec<WordId>,
    /// What each list or other source of words is called, escaped.
    pub sources: Vec<String>,
    /// The first source that had each point.
    pub source_of: Vec<usize>,
    /// The points that are joined by lines.
    pub joins: Vec<[usize; 2]>,
    /// How parallel their offsets are in the whole space: the mean cosine of every two.
    pub parallelism: Option<f64>,
    /// The words that the space lacks.
    pub missing: Vec<Term>,
    /// The cosine of every two points.
    pub cosines: Array2<f32>,
    /// The points that are truly nearest to each, with their cosines.
    pub nearest: Vec<Vec<(usize, f32)>>,
}

/// Some words, and what they are called.
struct Source {
    name: String,
    found: Found,
    pairs: Vec<Pair>,
}

impl MapWords {
    pub(super) fn gather(map: &MapArgs, space: Space, job: &Job) -> Result<Self> {
        let mut all = Vec::new();
        for list in &map.lists {
            all.push(Source::listed(list, pairs_in(list, &space, job), &space, job)?);
        }
        if let Some(expression) = &map.near {
            all.push(Source::near(expression, map.k, &space, job)?);
        }
        if let Some(list) = &map.join {
            all.push(Source::listed(list, list.pairs(job)?, &space, job)?);
        }
        all.extend(
            map.top.or((!map.has_words()).then_some(FIRST_WORDS)).map(|top| Source::first(top, &space)).transpose()?,
        );

        let mut ids = Vec::new();
        let mut source_of = Vec::new();
        let mut points = HashMap::new();
        for (source, id) in
            all.iter().enumerate().flat_map(|(at, source)| source.found.ids.iter().map(move |&id| (at, id)))
        {
            points.entry(id).or_insert_with(|| {
                ids.push(id);
                source_of.push(source);
                ids.len() - 1
            });
        }
        check_size(ids.len())?;
        let point = |term: &Term| points.get(&space.words().find(term)?).copied();
        let pairs = all.iter().flat_map(|source| &source.pairs);
        let joins: Vec<_> = pairs.filter_map(|pair| Some([point(&pair.0)?, point(&pair.1)?])).collect();
        if joins.len() > MAX_POINTS {
            return Err(
                Error::new(format!("a map joins at most {} pairs", text::thousands(MAX_POINTS))).hint("list fewer")
            );
        }
        let missing = all.iter().flat_map(|source| source.found.missing.clone()).collect();
        let batch = Batch::new(&space, &ids);
        let cosines = batch.cosines(&batch);
        job.check()?;
        let nearest = neighbourhood::nearest(cosines.view(), NEIGHBOURS);
        let sources = all.into_iter().map(|source| source.name);
        let parallelism = parallelism(&joins, &cosines);
        Ok(Self { space, ids, sources: sources.collect(), source_of, joins, parallelism, missing, cosines, nearest })
    }

    /// A point's word.
    pub fn label(&self, point: usize) -> Label {
        self.space.words().label(self.ids[point])
    }
}

/// The mean cosine of every two offsets.
fn parallelism(joins: &[[usize; 2]], cosines: &Array2<f32>) -> Option<f64> {
    let cosine = |a: usize, b: usize| f64::from(cosines[[a, b]]);
    let product = |[a, b]: [usize; 2], [c, d]: [usize; 2]| cosine(a, c) - cosine(a, d) - cosine(b, c) + cosine(b, d);
    let offsets: Vec<_> =
        joins.iter().map(|&join| (join, product(join, join))).filter(|offset| offset.1 > 1e-6).collect();
    let with_earlier = |(at, &(join, squared)): (usize, &([usize; 2], f64))| {
        offsets[..at].iter().map(|other| product(join, other.0) / (squared * other.1).sqrt()).sum::<f64>()
    };
    let total: f64 = offsets.iter().enumerate().map(with_earlier).sum();
    (offsets.len() > 1).then(|| total / (offsets.len() * (offsets.len() - 1) / 2) as f64)
}

fn check_size(points: usize) -> Result<()> {
    if points > MAX_POINTS {
        let message =
            format!("a map takes at most {} words, not {}", text::thousands(MAX_POINTS), text::thousands(points));
        return Err(
            Error::new(message).hint("draw the most frequent with --top 2000, or a neighbourhood with --near WORD")
        );
    }
    Ok(())
}

/// A list's pairs, if it is plainly one of pairs. The second column of a file could be anything, so that needs `--join`.
fn pairs_in(list: &List, space: &Space, job: &Job) -> Vec<Pair> {
    let is_word = |pair: &Pair| space.words().find(&Term::bare(pair.to_string())).is_some();
    let pairs = if let List::File(_) = list { None } else { list.pairs(job).ok() };
    pairs.filter(|pairs| !pairs.iter().any(is_word)).unwrap_or_default()
}

impl Source {
    fn listed(list: &List, pairs: Vec<Pair>, space: &Space, job: &Job) -> Result<Self> {
        let paired = pairs.iter().flat_map(|pair| [pair.0.clone(), pair.1.clone()]);
        let terms = if pairs.is_empty() { list.words(job)? } else { paired.collect() };
        let name = list.name().unwrap_or_else(|| text::truncate(&list.to_string().replace(',', ", "), 32).into());
        let found = Found::in_space(space, &terms, "words", job).need_some("words")?;
        Ok(Self { name: text::escape(&name).into(), found, pairs })
    }

    fn near(expression: &str, k: usize, space: &Space, job: &Job) -> Result<Self> {
        check_size(k.min(space.words().len()))?;
        let expression = Expression::read_option(expression, space.words())?;
        let target = Target::new(space, &expression, AnalogyMethod::Add, job)?;
        let nearest = target.nearest(k, &Candidates::default(), job)?;
        let ids =
            target.inputs.iter().filter_map(|(word, _)| word.id).chain(nearest.iter().map(|near| near.id)).collect();
        let found = Found { ids, missing: Vec::new() }.need_some("neighbours")?;
        Ok(Self { name: format!("near {}", text::escape(&expression.to_string())), found, pairs: Vec::new() })
    }

    fn first(top: usize, space: &Space) -> Result<Self> {
        check_size(top.min(space.words().len()))?;
        let ids: Vec<_> = space.words().ids().filter(|&id| space.has_cosine(id)).take(top).collect();
        if ids.is_empty() {
            return Err(Error::new("no word of this model has a direction to draw")
                .hint("`info` says what is wrong with its rows"));
        }
        let name = format!("the first {}", text::plural(ids.len(), "word"));
        Ok(Self { name, found: Found { ids, missing: Vec::new() }, pairs: Vec::new() })
    }
}
