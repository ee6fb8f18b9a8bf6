//! The codes of only those rows that a condition admits, so that a scan under it reads no others.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Interval, Probe, QuantisedRows, Vectors, Vocabulary, WordId};

/// Finding the rows and rounding them costs about this many whole scans.
const SCANS_BEFORE_SUBSET: usize = 8;

/// Some rows of a dense space, ready to be scanned.
pub struct Subset {
    ids: Vec<WordId>,
    codes: QuantisedRows,
}

impl Subset {
    /// The subset of some rows, which are in order. `None` if there is no memory for it.
    pub fn new(vectors: &Vectors, ids: Vec<WordId>) -> Option<Self> {
        Some(Self { codes: QuantisedRows::of_rows(vectors, ids.len(), |place| ids[place])?, ids })
    }

    /// The rows, in order.
    pub fn ids(&self) -> &[WordId] {
        &self.ids
    }

    /// Adds a bracket on the cosine with the probe of each row at a run of places in [`ids`](Self::ids).
    pub fn bounds(&self, probe: &Probe, places: Range<usize>, out: &mut Vec<Interval>) {
        self.codes.bounds(probe.code.as_ref().expect("a probe of dense rows has a code"), places, out);
    }
}

/// The condition under which some vectors were last scanned.
#[derive(Default)]
pub(super) struct SubsetCache(Mutex<Latest>);

#[derive(Default)]
struct Latest {
    /// Two models may share their vectors and differ in their columns.
    words: Weak<Vocabulary>,
    condition: String,
    scans: usize,
    subset: Option<Arc<Subset>>,
}

impl Latest {
    fn is(&self, words: &Arc<Vocabulary>, condition: &str) -> bool {
        self.words.as_ptr() == Arc::as_ptr(words) && self.condition == condition
    }
}

impl SubsetCache {
    /// Counts a scan under a condition, and gives its subset from the time that `build` is worth calling.
    pub fn get(
        &self,
        words: &Arc<Vocabulary>,
        condition: &str,
        build: impl FnOnce() -> Option<Subset>,
    ) -> Option<Arc<Subset>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut latest = lock();
        if !latest.is(words, condition) {
            *latest = Latest { words: Arc::downgrade(words), condition: condition.into(), ..Latest::default() };
        }
        latest.scans += 1;
        if latest.scans != SCANS_BEFORE_SUBSET + 1 {
            return latest.subset.clone();
        }
        // Not under the lock: building runs on the thread pool, where another caller could be waiting.
        drop(latest);
        let subset = build().map(Arc::new);
        let mut latest = lock();
        if latest.is(words, condition) {
            latest.subset.clone_from(&subset);
        }
        subset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subset_is_built_once_and_serves_only_its_own_condition_and_words() {
        let vectors = Vectors::new(vec![1.0, 2.0], 1);
        let words: Arc<Vocabulary> = Arc::new(["a", "b"].into_iter().collect());
        let cache = SubsetCache::default();
        let has_subset =
            |words, condition| cache.get(words, condition, || Subset::new(&vectors, vec![WordId(1)])).is_some();
        assert_eq!((0..10).filter(|_| has_subset(&words, "x")).count(), 2);
        assert_eq!(cache.get(&words, "x", || unreachable!()).unwrap().ids(), [WordId(1)]);
        let twin = Arc::new((*words).clone());
        assert!(!has_subset(&twin, "x"));
        assert_eq!((0..10).filter(|_| has_subset(&twin, "y")).count(), 2);
    }
}
