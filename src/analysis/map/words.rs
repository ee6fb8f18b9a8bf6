//! The words of a map, and their cosines with each other.

use hashbrown::HashMap;
use ndarray::Array2;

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

impl MapWords {
    /// Gives each word of some groups one point, in the order of their first appearance.
    pub fn new(groups: Vec<WordGroup>, space: Space, job: &Job) -> Result<Self> {
        let mut ids = Vec::new();
        let mut source_of = Vec::new();
        let mut points = HashMap::new();
        for (source, group) in groups.iter().enumerate() {
            for &id in &group.found.ids {
                if points.try_insert(id, ids.len()).is_ok() {
                    ids.push(id);
                    source_of.push(source);
                }
            }
        }
        check_size(ids.len())?;

        let point = |term: &Term| points.get(&space.words().find(term)?).copied();
        let pairs = groups.iter().flat_map(|group| &group.pairs);
        let joins: Vec<_> = pairs.filter_map(|Pair(a, b)| Some([point(a)?, point(b)?])).collect();
        if joins.len() > MAX_POINTS {
            let message = format!("a map joins at most {} pairs", text::thousands(MAX_POINTS));
            return Err(Error::new(message).hint("list fewer"));
        }

        let batch = Batch::new(&space, &ids);
        let cosines = batch.cosines(&batch);
        job.check()?;
        Ok(Self {
            nearest: neighbourhood::nearest(cosines.view(), NEIGHBOURS),
            parallelism: parallelism(&joins, &cosines),
            missing: groups.iter().flat_map(|group| group.found.missing.clone()).collect(),
            sources: groups.into_iter().map(|group| group.name).collect(),
            space,
            ids,
            source_of,
            joins,
            cosines,
        })
    }

    /// A point's word.
    pub fn label(&self, point: usize) -> Label {
        self.space.words().label(self.ids[point])
    }
}

/// The mean cosine of every two offsets, if there are two.
fn parallelism(joins: &[[usize; 2]], cosines: &Array2<f32>) -> Option<f64> {
    let cosine = |a: usize, b: usize| f64::from(cosines[[a, b]]);
    // The dot product (a - b)·(c - d) of unit vectors.
    let dot = |[a, b]: [usize; 2], [c, d]: [usize; 2]| cosine(a, c) - cosine(a, d) - cosine(b, c) + cosine(b, d);
    let offsets: Vec<_> = joins.iter().copied().filter(|&join| dot(join, join) > 1e-6).collect();
    let squared_lengths: Vec<_> = offsets.iter().map(|&offset| dot(offset, offset)).collect();
    let mut total = 0.0;
    for (a, &offset) in offsets.iter().enumerate() {
        let with_earlier = (0..a).map(|b| dot(offset, offsets[b]) / (squared_lengths[a] * squared_lengths[b]).sqrt());
        total += with_earlier.sum::<f64>();
    }
    (offsets.len() > 1).then(|| total / (offsets.len() * (offsets.len() - 1) / 2) as f64)
}

fn check_size(points: usize) -> Result<()> {
    if points > MAX_POINTS {
        let message =
            format!("a map takes at most {} words, not {}", text::thousands(MAX_POINTS), text::thousands(points));
        return Err(Error::new(message).hint(
            "draw every row with --all, the most frequent with --top 2000, or a neighbourhood with --near WORD",
        ));
    }
    Ok(())
}

/// Some words for a map, and what they are called.
pub struct WordGroup {
    name: String,
    found: Found,
    pairs: Vec<Pair>,
}

impl WordGroup {
    /// The words of a list, or of its `pairs` if there are any, which are then joined by lines.
    pub fn listed(list: &List, pairs: Vec<Pair>, space: &Space, job: &Job) -> Result<Self> {
        let paired = pairs.iter().flat_map(|pair| [pair.0.clone(), pair.1.clone()]);
        let terms = if pairs.is_empty() { list.words(job)? } else { paired.collect() };
        let name = list.name().unwrap_or_else(|| text::truncate(&list.to_string().replace(',', ", "), 32).into());
        let found = Found::in_space(space, &terms, "words", job).need_some("words")?;
        Ok(Self { name: text::escape(&name).into(), found, pairs })
    }

    /// The words of an expression, and its `k` nearest.
    pub fn near(expression: &str, k: usize, space: &Space, job: &Job) -> Result<Self> {
        check_size(k.min(space.words().len()))?;
        let expression = Expression::read_option(expression, space.words())?;
        let target = Target::new(space, &expression, AnalogyMethod::Add, job)?;
        let nearest = target.nearest(k, &Candidates::default(), job)?;
        let ids =
            target.inputs.iter().filter_map(|(word, _)| word.id).chain(nearest.iter().map(|near| near.id)).collect();
        let found = Found { ids, missing: Vec::new() }.need_some("neighbours")?;
        Ok(Self { name: format!("near {}", text::escape(&expression.to_string())), found, pairs: Vec::new() })
    }

    /// The first words of the vocabulary.
    pub fn first(top: usize, space: &Space) -> Result<Self> {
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
