//! The tensors and the lists of words in a pickle, each named by the keys that lead to it: `model.wte.weight`.

use hashbrown::HashSet;

use super::errors::past_limit;
use super::item::Item;
use super::numpy::Allowance;
use super::parsed::Pickle;
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::tensor::array::Array;
use crate::formats::tensor::named::{Tensor, Tensors};
use crate::formats::vocab::labels::WordList;
use crate::job::Job;
use crate::text;

/// How many containers deep a tensor is looked for. A large network that was pickled whole has about 30.
const DEPTH: usize = 100;

/// The most bytes in a tensor's name.
const NAME_BYTES: usize = 1024;

/// The attributes of a PyTorch module that its `state_dict` leaves out of the names.
const UNNAMED: [&str; 3] = ["_modules", "_parameters", "_buffers"];

/// Everything in a pickle that could be a table or its words. `tensor_of` knows tensors other than NumPy's arrays.
pub(super) fn of(pickle: &Pickle, tensor_of: &dyn Fn(Item) -> Option<Tensor>, job: &Job) -> Result<Tensors> {
    let root = pickle.root();
    let mut search = Search {
        tensor_of,
        found: Tensors::default(),
        seen: HashSet::new(),
        allowance: Allowance::of(root),
        is_cut_short: false,
        job,
    };
    search.visit(root, "", 0)?;
    let mut found = search.found;
    found.notes.extend(pickle.note_of_skipped());
    if search.is_cut_short {
        found.notes.push(format!("skipped what lies over {DEPTH} deep in the pickle, or under a very long name"));
    }
    Ok(found)
}

/// The lists of words in a pickle, and the maps between words and their rows as such lists.
pub fn word_lists(pickle: &Pickle, job: &Job) -> Result<Vec<WordList>> {
    Ok(of(pickle, &|_| None, job)?.word_lists)
}

/// The strings of a NumPy array, which are in a pickle if it is an array of objects.
pub fn strings_of(array: &Array, job: &Job) -> Result<Vec<Vec<u8>>> {
    if !array.holds_objects() {
        return array.strings(job);
    }
    let pickle = Pickle::read(&array.tensor.bytes(job)?, 0, job)?;
    let items = pickle.root().unwrapped().items();
    let words = items.map(|items| Allowance::of(pickle.root()).words(items.map(Item::key))).transpose()?;
    words.flatten().ok_or_else(|| Error::new("the array is not a list of strings").hint("save it with .astype(str)"))
}

struct Search<'a> {
    tensor_of: &'a dyn Fn(Item) -> Option<Tensor>,
    found: Tensors,
    /// The containers that have been searched. Each is searched once, however often it is referred to.
    seen: HashSet<u32>,
    allowance: Allowance,
    is_cut_short: bool,
    job: &'a Job,
}

impl Search<'_> {
    fn visit(&mut self, item: Item, name: &str, depth: usize) -> Result<()> {
        if depth > DEPTH || name.len() > NAME_BYTES {
            self.is_cut_short = true;
            return Ok(());
        }
        let item = item.unwrapped();
        let array = item.array();
        if let Some(array) = array.as_ref().filter(|array| array.holds_strings() && !array.holds_objects()) {
            let words = array.strings(self.job)?;
            self.allowance.spend(array.tensor.bytes(self.job)?.len())?;
            self.found.word_lists.push(WordList { name: name.into(), words });
            return Ok(());
        }
        if let Some(tensor) = array.map(|array| array.tensor).or_else(|| (self.tensor_of)(item)) {
            if self.found.len() == limits::TENSORS {
                return Err(past_limit(format!("has {} tensors", text::thousands(limits::TENSORS))));
            }
            self.found.add(if name.is_empty() { "tensor".into() } else { name.into() }, tensor);
            return Ok(());
        }
        let mut identities = item.identity().into_iter().chain(item.given_pairs().and_then(Item::identity));
        if !identities.all(|identity| self.seen.insert(identity)) {
            return Ok(());
        }
        self.job.check()?;
        if let Some(words) = self.words_in(item)? {
            self.found.word_lists.push(WordList { name: name.into(), words });
            return Ok(());
        }
        self.visit_inside(item, name, depth + 1)
    }

    fn visit_inside(&mut self, item: Item, name: &str, depth: usize) -> Result<()> {
        let may_hold_more = |item: Item| item.identity().is_some() && item.bytes().is_none();
        let under = |key: &str| match (name, key) {
            (_, key) if UNNAMED.contains(&key) => name.into(),
            ("", key) => key.into(),
            _ => format!("{name}.{key}"),
        };
        for (place, inner) in item.items().into_iter().flatten().enumerate().filter(|(_, inner)| may_hold_more(*inner))
        {
            self.visit(inner, &under(&place.to_string()), depth)?;
        }
        for (place, (key, inner)) in item.entries().enumerate().filter(|(_, (_, inner))| may_hold_more(*inner)) {
            let key = key.text().map_or_else(|| key.integer().unwrap_or(place as i64).to_string(), String::from);
            self.visit(inner, &under(&key), depth)?;
        }
        item.state().filter(|state| may_hold_more(*state)).map_or(Ok(()), |state| self.visit(state, name, depth))
    }

    /// The words of a list, or of a map from word to row or back.
    fn words_in(&mut self, item: Item) -> Result<Option<Vec<Vec<u8>>>> {
        if let Some(items) = item.items().filter(|items| items.len() > 0) {
            return self.allowance.words(items.map(Item::word));
        }
        let count = item.entries().count();
        // One more, since a map often keeps row 0 for padding and starts at 1.
        let mut rows = vec![None; count + 1];
        for (key, value) in item.entries() {
            let (word, row) = if value.count().is_some() { (key, value) } else { (value, key) };
            match row.count().and_then(|row| rows.get_mut(usize::try_from(row).ok()?)) {
                Some(slot @ None) => *slot = Some(word),
                _ => return Ok(None),
            }
        }
        rows.pop_if(|last| last.is_none());
        let word = |(row, word): (usize, &Option<_>)| match *word {
            Some(word) => Item::word(word),
            None => Some(format!("<id:{row}>").into_bytes().into()),
        };
        Ok(self.allowance.words(rows.iter().enumerate().map(word))?.filter(|words| !words.is_empty()))
    }
}
