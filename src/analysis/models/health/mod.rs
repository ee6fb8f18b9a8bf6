//! A model's health: the rows that are broken or odd, and the shape of the space as a whole.

mod geometry;
mod hubs;

use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::geometry::RowStatistics;
pub use self::geometry::{Geometry, Histogram, centred};
use crate::analysis::graph::duplicates::{Duplicates, USUAL_THRESHOLD};
use crate::analysis::graph::outliers::{Outliers, Wanted};
use crate::error::Result;
use crate::job::Job;
use crate::math::stats;
use crate::model::{Model, Space, Vectors, Vocabulary, WordId};

/// A row this much nearer to the mean than the median row is has hardly been moved by training. Tokens that never
/// occurred all get the same updates, or none, and stay there (Land and Bartolo 2024).
const UNTRAINED_DISTANCE: f64 = 0.5;

/// A word that occurred this often was trained. It lies by the mean because, like "the", it goes with everything.
const WELL_SEEN: u64 = 100;

/// A norm this many times the median, or this many times less, stands out.
const ODD_NORM: f64 = 4.0;

/// Something that can be wrong with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// All its numbers are zero.
    Zero,
    /// It holds NaN or an infinity.
    NonFinite,
    /// Another row has the very same numbers, or had the same word in the file.
    Duplicate,
    /// It lies by the mean of all rows.
    Untrained,
    /// Its norm is far from the median.
    OddNorm,
    /// It is among the nearest neighbours of far more words than its share (Radovanović et al. 2010).
    Hub,
    /// Another row has a very high cosine with it.
    NearCopy,
    /// Its nearest neighbours are much further from it than most rows' are.
    Outlier,
}

impl Check {
    /// Every check, the gravest first.
    pub const ALL: &[Self] = &[
        Self::Zero,
        Self::NonFinite,
        Self::Duplicate,
        Self::Untrained,
        Self::OddNorm,
        Self::Hub,
        Self::NearCopy,
        Self::Outlier,
    ];

    /// Whether it needs the graph of neighbours, which in a large model takes a while to build.
    pub fn needs_graph(self) -> bool {
        matches!(self, Self::NearCopy | Self::Outlier)
    }

    /// Its name in a command.
    pub fn name(self) -> &'static str {
        self.describe()[0]
    }

    /// What it says of a row, in a sentence.
    pub fn meaning(self) -> &'static str {
        self.describe()[1]
    }

    /// The name of the figure that goes with each of its words.
    pub fn figure(self) -> &'static str {
        self.describe()[2]
    }

    fn describe(self) -> [&'static str; 3] {
        match self {
            Self::Zero => ["zero", "all zeros, so in no ranking", "norm"],
            Self::NonFinite => ["non-finite", "holding NaN or infinity, so in no ranking", "bad_numbers"],
            Self::Duplicate => ["duplicate", "the very same numbers as another row", "copies"],
            Self::Untrained => {
                ["untrained", "seemingly untrained: under half the median distance from the mean", "distance"]
            }
            Self::OddNorm => ["odd-norm", "a norm over 4 times, or under a quarter of, the median", "norm"],
            Self::Hub => ["hub", "among the 10 nearest of far more words than its share", "share"],
            Self::NearCopy => ["near-copy", "a cosine of 0.95 or more with another row", "cosine"],
            Self::Outlier => ["outlier", "much further from its nearest neighbours than most rows are", "cosine"],
        }
    }
}

/// The words that fail a check.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The check.
    pub check: Check,
    /// Each word with its [figure](Check::figure), the worst first. Duplicates stand together.
    pub words: Vec<(WordId, f64)>,
}

/// All that the checks found.
#[derive(Clone, Debug, PartialEq)]
pub struct Health {
    /// A finding for each check that has been made, even if it has no words.
    pub findings: Vec<Finding>,
    /// The checks that apply but have not been made, because they need the graph.
    pub unmade: Vec<Check>,
    /// The shape of the space, if at least two rows of dense vectors have a direction.
    pub geometry: Option<Geometry>,
}

impl Health {
    /// Makes every check that needs no graph. Rows of counts can only be empty, so they get just that one.
    pub fn of(model: &Arc<Model>, job: &Job) -> Result<Self> {
        let (unmade, plain): (Vec<Check>, Vec<Check>) = Check::ALL.iter().partition(|check| check.needs_graph());
        let Some(vectors) = &model.vectors else {
            let findings = vec![Finding::of(model, Check::Zero, job)?];
            return Ok(Self { findings, unmade: Vec::new(), geometry: None });
        };
        let survey = RowStatistics::of(vectors, job)?;
        let findings = plain.into_iter().map(|check| find(check, model, &survey, job)).collect::<Result<_>>()?;
        Ok(Self { findings, unmade, geometry: Geometry::of(vectors, &survey, job)? })
    }

    /// Makes the checks that need the graph.
    pub fn complete(&mut self, model: &Arc<Model>, job: &Job) -> Result<()> {
        for check in std::mem::take(&mut self.unmade) {
            self.findings.push(Finding::of(model, check, job)?);
        }
        Ok(())
    }

    /// Each check that applies, with its finding if it has been made.
    pub fn checks(&self) -> Vec<(Check, Option<&Finding>)> {
        let made = self.findings.iter().map(|finding| (finding.check, Some(finding)));
        made.chain(self.unmade.iter().map(|&check| (check, None))).collect()
    }
}

impl Finding {
    /// Makes one check.
    pub fn of(model: &Arc<Model>, check: Check, job: &Job) -> Result<Self> {
        if check.needs_graph() {
            return Ok(Self { check, words: by_graph(check, model, job)? });
        }
        if let (None, Some(counts), Check::Zero) = (&model.vectors, &model.counts, check) {
            let empty = model.words.ids().filter(|id| counts.row_totals()[id.row()] == 0.0);
            return Ok(Self { check, words: empty.map(|id| (id, 0.0)).collect() });
        }
        find(check, model, &RowStatistics::of(model.need_vectors()?, job)?, job)
    }
}

fn find(check: Check, model: &Arc<Model>, survey: &RowStatistics, job: &Job) -> Result<Finding> {
    job.check()?;
    let vectors = model.need_vectors()?;
    let broken = || (0..vectors.len()).map(WordId::from_row).filter(|&id| !vectors.has_cosine(id));
    let count = |id: WordId, is_bad: fn(&&f32) -> bool| (id, vectors.row(id).iter().filter(is_bad).count() as f64);
    // Numbers too large to square leave a row with no cosine just as an infinity does.
    let unusable = |id| count(id, |value| value.is_nan() || value.abs() > 1e20);
    let mut words: Vec<(WordId, f64)> = match check {
        Check::Zero => broken().map(unusable).filter(|&(_, bad)| bad == 0.0).collect(),
        Check::NonFinite => broken().map(unusable).filter(|&(_, bad)| bad > 0.0).collect(),
        Check::Duplicate => with_repeated(duplicates(vectors, &survey.sound), &model.words),
        Check::Untrained => untrained(survey, &model.words),
        Check::OddNorm => {
            let usual = survey.median_norm / ODD_NORM..=survey.median_norm * ODD_NORM;
            survey
                .sound
                .iter()
                .map(|&id| (id, geometry::norm(vectors, id)))
                .filter(|(_, norm)| !usual.contains(norm))
                .collect()
        }
        Check::Hub => hubs::find(vectors, survey, job)?,
        Check::NearCopy | Check::Outlier => by_graph(check, model, job)?,
    };
    if check == Check::OddNorm {
        let oddness = |norm: f64| (norm / survey.median_norm).ln().abs();
        words.sort_by(|a, b| oddness(b.1).total_cmp(&oddness(a.1)));
    }
    Ok(Finding { check, words })
}

/// The words of one of the two checks that need the graph.
fn by_graph(check: Check, model: &Arc<Model>, job: &Job) -> Result<Vec<(WordId, f64)>> {
    let space = Space::of(model)?;
    if check == Check::Outlier {
        let found = Outliers::of(&space, Wanted::BelowFence, |_| true, job)?;
        return Ok(found.ranked.iter().map(|outlier| (outlier.id, outlier.cosine)).collect());
    }
    let found = Duplicates::among(&space, &model.words.ids().collect::<Vec<_>>(), USUAL_THRESHOLD, job)?;
    Ok(found.members.iter().map(|member| (member.id, member.cosine)).collect())
}

/// Each with its distance from the mean, as a share of the median's.
fn untrained(survey: &RowStatistics, words: &Vocabulary) -> Vec<(WordId, f64)> {
    let median = stats::quantile(&survey.distances, 0.5);
    let shares = survey.sound.iter().zip(&survey.distances).map(|(&id, distance)| (id, distance / median));
    let may_be_rare = |id| words.frequency(id).is_none_or(|count| count < WELL_SEEN);
    let mut words: Vec<_> = shares.filter(|&(id, share)| share < UNTRAINED_DISTANCE && may_be_rare(id)).collect();
    words.sort_by(|a, b| a.1.total_cmp(&b.1));
    words
}

fn duplicates(vectors: &Vectors, sound: &[WordId]) -> Vec<(WordId, f64)> {
    let hasher = hashbrown::DefaultHashBuilder::default();
    let hash = |&id: &WordId| (hasher.hash_one(bytemuck::cast_slice::<f32, u8>(&vectors.row(id))), id);
    let mut hashes: Vec<(u64, WordId)> = sound.par_iter().map(hash).collect();
    hashes.par_sort_unstable();
    let same = |a: &(u64, WordId), b: &(u64, WordId)| a.0 == b.0 && vectors.row(a.1) == vectors.row(b.1);
    let mut groups: Vec<_> = hashes.chunk_by(same).filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0].1));
    groups.into_iter().flat_map(|group| group.iter().map(|&(_, id)| (id, group.len() as f64))).collect()
}

/// Adds the words whose later rows the reader left out, each with the number of rows that it had.
fn with_repeated(mut duplicates: Vec<(WordId, f64)>, words: &Vocabulary) -> Vec<(WordId, f64)> {
    let listed: hashbrown::HashSet<WordId> = duplicates.iter().map(|&(id, _)| id).collect();
    let others = words.repeated().iter().filter(|(id, _)| !listed.contains(id));
    duplicates.extend(others.map(|&(id, rows)| (id, rows as f64)));
    duplicates
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, Axis};

    use super::*;
    use crate::math::svd::Svd;
    use crate::model::Provenance;

    /// Rows round a common offset, of which the first few are each wrong in one way.
    fn ailing() -> Model {
        let mut random = fastrand::Rng::with_seed(11);
        let mut rows = Array2::from_shape_simple_fn((600, 40), || random.f32() - 0.2);
        rows.row_mut(0).fill(0.0);
        rows[[1, 3]] = f32::NAN;
        rows[[1, 4]] = f32::INFINITY;
        let original = rows.row(2).to_owned();
        rows.row_mut(3).assign(&original);
        rows.row_mut(4).fill(0.3);
        rows.row_mut(5).mapv_inplace(|value| value * 10.0);
        let words: Vocabulary = (0..600).map(|row| row.to_string()).collect();
        Model::new(words, Provenance::default()).with_vectors(rows.into())
    }

    #[test]
    fn each_planted_fault_is_found_by_its_own_check() {
        let health = Health::of(&Arc::new(ailing()), &Job::default()).unwrap();
        let rows: Vec<Vec<u32>> =
            health.findings.iter().map(|finding| finding.words.iter().map(|(id, _)| id.0).collect()).collect();
        assert_eq!(rows[..5], [vec![0], vec![1], vec![2, 3], vec![4], vec![5]]);
        // The row at the mean is near everything.
        assert_eq!((rows[5][0], health.findings[1].words[0].1), (4, 2.0));
    }

    #[test]
    fn a_frequent_word_by_the_mean_is_not_called_untrained() {
        let model = ailing();
        let words = Arc::new(Vocabulary::clone(&model.words).with_frequencies(vec![5000; 600]));
        assert_eq!(
            Finding::of(&Arc::new(Model { words, ..model }), Check::Untrained, &Job::default()).unwrap().words,
            []
        );
    }

    #[test]
    fn the_geometry_is_that_of_a_plain_calculation() {
        let model = Arc::new(ailing());
        let geometry = Health::of(&model, &Job::default()).unwrap().geometry.unwrap();
        let space = Space::of(&model).unwrap();
        let sound = model.words.ids().skip(2).collect::<Vec<_>>();
        assert!((geometry.mean_cosine - (space.cosines_among(&sound).sum() - 598.0) / (598.0 * 597.0)).abs() < 1e-6);

        let rows = Array2::from_shape_fn((598, 40), |(row, column)| space.row(sound[row])[column]);
        let explained = Svd::of((&rows - rows.mean_axis(Axis(0)).unwrap()).view()).unwrap().explained();
        assert!(geometry.top_components.iter().zip(&explained).all(|(a, b)| (a - b).abs() < 1e-4));
        assert_eq!((geometry.top_components.len(), geometry.norms.counts.iter().sum::<usize>()), (5, 598));
    }

    #[test]
    fn centring_removes_the_common_direction_and_leaves_broken_rows_broken() {
        let model = ailing();
        let model = model.clone().with_vectors(centred(model.vectors.as_ref().unwrap(), &Job::default()).unwrap());
        let health = Health::of(&Arc::new(model), &Job::default()).unwrap();
        assert!(health.geometry.unwrap().mean_cosine.abs() < 0.01);
        assert_eq!([health.findings[0].words.len(), health.findings[1].words.len()], [1, 1]);
    }
}
