//! Keeping a record of a run: its loss, and the neighbours of the words that are watched.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::analysis::lookup::Found;
use crate::analysis::ranking;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Label, Model, Provenance, Space, Term, Vectors, Vocabulary, WordId};
use crate::train::{LossPoint, TrainingSnapshot};

const NEIGHBOURS: usize = 20;
const MOST_WATCHED: usize = 8;
/// Words to watch if none are named, where the corpus has enough of them.
const EXAMPLES: [&str; 8] = ["frog", "cat", "king", "apple", "water", "war", "music", "money"];
/// The least time between two showings of the record.
const SHOW_EVERY: Duration = Duration::from_millis(60);
/// With fewer numbers than this in the vectors, looking at them costs nothing to speak of.
const SMALL: usize = 100_000;

/// What happened in a run.
#[derive(Clone, Default)]
pub struct History {
    /// How many epochs it has in all. The two SVDs have none.
    pub epochs: usize,
    /// The loss so far.
    pub curve: Vec<LossPoint>,
    /// The words that are watched.
    pub watched: Vec<Label>,
    /// Their neighbours at times along the way.
    pub moments: Vec<Arc<Moment>>,
}

/// The watched words' neighbours at one time.
pub struct Moment {
    /// When that was, if the method learns by steps.
    pub at: Option<LossPoint>,
    /// For each watched word, its nearest words and their cosines.
    pub neighbours: Vec<Vec<(Label, f64)>>,
}

/// Makes a [`History`] without slowing the run that it follows.
pub(super) struct Recorder {
    history: History,
    named: Option<Vec<Term>>,
    on_screen: bool,
    /// The watched words, once the vocabulary is known.
    ids: Option<Vec<WordId>>,
    next_look: Instant,
    next_showing: Instant,
}

impl Recorder {
    /// A recorder for some named words. If it is `on_screen` and has none, it chooses its own.
    pub fn new(named: Option<Vec<Term>>, on_screen: bool) -> Self {
        let now = Instant::now();
        Self { history: History::default(), named, on_screen, ids: None, next_look: now, next_showing: now }
    }

    /// Takes in a checkpoint, and gives the record if it is time to show it again.
    pub fn observe(&mut self, checkpoint: &TrainingSnapshot, job: &Job) -> Option<&History> {
        let began = Instant::now();
        let at = checkpoint.curve.last().copied();
        let is_small = checkpoint.words.len() * checkpoint.dimensions < SMALL;
        self.history.epochs = checkpoint.epochs;
        self.history.curve = checkpoint.curve.into();
        if is_small || began >= self.next_look {
            self.look(checkpoint.words, || Arc::new(checkpoint.vectors()), at, job).ok()?;
            self.next_look = began + 10 * began.elapsed();
        }
        (began >= self.next_showing).then(|| {
            self.next_showing = began + SHOW_EVERY;
            &self.history
        })
    }

    /// The whole record, ending with the finished model.
    pub fn finish(mut self, model: &Model, curve: Vec<LossPoint>, job: &Job) -> Result<History> {
        let vectors = model.need_vectors()?;
        let at = curve.last().copied();
        self.history.moments.pop_if(|moment| moment.at == at);
        self.look(&model.words, || vectors.clone(), at, job)?;
        Ok(History { curve, ..self.history })
    }

    fn look(
        &mut self,
        words: &Arc<Vocabulary>,
        vectors: impl FnOnce() -> Arc<Vectors>,
        at: Option<LossPoint>,
        job: &Job,
    ) -> Result<()> {
        let ids = self.ids.get_or_insert_with(|| {
            let named = self.named.as_ref().map(|terms| Found::in_vocabulary(words, terms, "watched words", job).ids);
            let named = named.filter(|ids| !ids.is_empty()).or_else(|| self.on_screen.then(|| examples(words)));
            named.into_iter().flatten().take(MOST_WATCHED).collect()
        });
        if ids.is_empty() {
            return Ok(());
        }
        let model = Model { vectors: Some(vectors()), ..Model::new(words.clone(), Provenance::default()) };
        let space = Space::of(&Arc::new(model))?;
        let nearest = |&id: &WordId| -> Result<Vec<_>> {
            let nearest = ranking::nearest(&space, id, NEIGHBOURS, &Job::default())?;
            Ok(nearest.iter().map(|near| (words.label(near.id), near.score)).collect())
        };
        self.history.moments.push(Arc::new(Moment { at, neighbours: ids.iter().map(nearest).collect::<Result<_>>()? }));
        self.history.watched = ids.iter().map(|&id| words.label(id)).collect();
        Ok(())
    }
}

/// A few words that are frequent enough to be learnt, and are not function words.
fn examples(words: &Vocabulary) -> Vec<WordId> {
    let known = EXAMPLES.iter().filter_map(|word| words.get(word.as_bytes())).filter(|id| id.row() < words.len() / 4);
    let known: Vec<_> = known.take(4).collect();
    if known.is_empty() { words.everyday().take(4).collect() } else { known }
}
