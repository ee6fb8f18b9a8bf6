//! Looking into a pickle's values. Every question has the answer `None` for a value of another kind.

use super::parsed::{Node, Object, Pickle, Value};
use crate::buffer::Bytes;

/// The most attributes of an object that are looked through. Many objects could share one huge dictionary.
const ATTRIBUTES: usize = 256;

/// A value, with the pickle that it is in.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub pickle: &'a Pickle,
    value: Value,
}

impl Pickle {
    pub(super) fn item(&self, value: Value) -> Item<'_> {
        Item { pickle: self, value }
    }

    /// The value that was pickled.
    pub(super) fn root(&self) -> Item<'_> {
        self.item(self.root)
    }

    /// The ids of all that is kept outside the pickle.
    pub(super) fn persistent_ids(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.nodes.len()).filter_map(|place| self.item(Value::Node(place as u32)).persistent_id())
    }
}

impl<'a> Item<'a> {
    /// What tells a container from every other.
    pub fn identity(self) -> Option<u32> {
        if let Value::Node(place) = self.value { Some(place) } else { None }
    }

    fn node(self) -> Option<&'a Node> {
        Some(&self.pickle.nodes[self.identity()? as usize])
    }

    fn object(self) -> Option<&'a Object> {
        if let Node::Object(object) = self.node()? { Some(object) } else { None }
    }

    pub fn is_none(self) -> bool {
        matches!(self.value, Value::None)
    }

    /// A whole number or a truth value, of Python's or of NumPy's.
    pub fn integer(self) -> Option<i64> {
        if let Value::Integer(number) = self.value { Some(number) } else { self.numpy_integer() }
    }

    /// A whole number that is not negative.
    pub fn count(self) -> Option<u64> {
        self.integer()?.try_into().ok()
    }

    pub fn number(self) -> Option<f64> {
        match self.value {
            Value::Float(number) => Some(number),
            _ => self.integer().map(|number| number as f64).or_else(|| self.numpy_float()),
        }
    }

    /// Bytes, or text as UTF-8.
    pub fn bytes(self) -> Option<&'a [u8]> {
        self.pickle.string(self.value)
    }

    /// The same, to be kept. They are not copied.
    pub fn shared_bytes(self) -> Option<Bytes> {
        match (self.value, self.node()) {
            (Value::String { start, length }, _) => self.pickle.file.slice(start..start + length as usize),
            (_, Some(Node::String(bytes))) => Some(Bytes::clone(bytes)),
            _ => None,
        }
    }

    /// A string that is short enough to be a name or a key.
    pub fn text(self) -> Option<&'a str> {
        str::from_utf8(self.bytes().filter(|bytes| bytes.len() <= 1024)?).ok()
    }

    /// The name of a class or a function, as `module.name`.
    pub fn name(self) -> Option<&'a str> {
        if let Value::Name(place) = self.value { Some(&self.pickle.names[place as usize]) } else { None }
    }

    /// The name of the class or the function that was to make this object.
    pub fn maker(self) -> Option<&'a str> {
        match self.pickle.item(self.object()?.callee).name()? {
            // Protocols 0 and 1 make every instance through this.
            "copy_reg._reconstructor" | "copyreg._reconstructor" => self.arguments()?.at(0)?.name(),
            name => Some(name),
        }
    }

    pub fn arguments(self) -> Option<Self> {
        Some(self.pickle.item(self.object()?.arguments))
    }

    pub fn state(self) -> Option<Self> {
        Some(self.pickle.item(self.object()?.state))
    }

    pub fn persistent_id(self) -> Option<Self> {
        if let Node::Persistent(id) = self.node()? { Some(self.pickle.item(*id)) } else { None }
    }

    fn values(self) -> Option<&'a [Value]> {
        match self.node()? {
            Node::List(values) => Some(values),
            Node::Object(object) if !object.items.is_empty() => Some(&object.items),
            _ => None,
        }
    }

    /// The items of a list, a tuple or a set.
    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone> {
        Some(self.values()?.iter().map(move |&value| self.pickle.item(value)))
    }

    pub fn at(self, place: usize) -> Option<Self> {
        Some(self.pickle.item(*self.values()?.get(place)?))
    }

    /// A short tuple of counts, such as a shape.
    pub fn counts(self) -> Option<Vec<u64>> {
        const MOST_AXES: usize = 64;
        self.items().filter(|items| items.len() <= MOST_AXES)?.map(Self::count).collect()
    }

    /// The keys and values of a dictionary of any class. Anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        let in_turn = match self.node() {
            Some(Node::Dict(values)) => &values[..],
            Some(Node::Object(object)) => &object.entries,
            _ => &[],
        };
        let pair = move |&[key, value]: &[Value; 2]| (self.pickle.item(key), self.pickle.item(value));
        let given = self.given_pairs().and_then(Self::items).into_iter().flatten();
        in_turn.as_chunks().0.iter().map(pair).chain(given.map_while(|pair| pair.at(0).zip(pair.at(1))))
    }

    /// Python 2 made an ordered dictionary from a list of pairs.
    pub fn given_pairs(self) -> Option<Self> {
        self.maker().filter(|&maker| maker == "collections.OrderedDict")?;
        self.arguments()?.at(0)
    }

    /// An object's attribute, unless it is `None`.
    pub fn attribute(self, name: &str) -> Option<Self> {
        let mut attributes = self.state()?.entries().take(ATTRIBUTES);
        let (_, value) = attributes.find(|(key, _)| key.bytes() == Some(name.as_bytes()))?;
        Some(value).filter(|value| !value.is_none())
    }
}
