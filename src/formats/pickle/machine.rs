//! The stack machine that a pickle is a program for, with every call written down in place of being made.
//!
//! Each instruction takes time and memory in proportion to the bytes that it reads or the values that it pops.

use hashbrown::HashMap;

use super::errors::{damaged, past_limit};
use super::literal;
use super::opcode::*;
use super::parsed::{Node, Object, Pickle, Value};
use crate::buffer::Bytes;
use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::errors::cut_short;
use crate::formats::limits::{PICKLE_DEPTH, PICKLE_NAMES, PICKLE_PENDING};
use crate::job::Job;
use crate::{memory, text};

/// The most bytes in the name of a module, a class or a function.
const NAME_BYTES: usize = 256;

/// How many instructions pass between two looks at the job and at the free memory.
const STEPS_BETWEEN_CHECKS: usize = 1 << 21;

/// About what one instruction allocates at most.
const BYTES_PER_STEP: usize = 64;

impl Pickle {
    /// Reads the pickle that starts at a byte of a file.
    pub fn read(file: &Bytes, start: usize, job: &Job) -> Result<Self> {
        let mut machine = Machine {
            cursor: Cursor::new(file),
            pickle: Self { file: file.clone(), nodes: Vec::new(), names: Vec::new(), root: Value::None, end: 0 },
            depths: Vec::new(),
            name_places: HashMap::new(),
            stack: Vec::new(),
            marks: Vec::new(),
            memo: Vec::new(),
            decoded: 0,
        };
        machine.cursor.bytes(start as u64)?;
        for steps in 1.. {
            match machine.cursor.value()? {
                STOP => break,
                opcode => machine.step(opcode)?,
            }
            if machine.stack.len() > PICKLE_PENDING {
                return Err(past_limit(format!("has a tuple of over {} items", text::thousands(PICKLE_PENDING))));
            }
            if steps % STEPS_BETWEEN_CHECKS == 0 {
                job.check()?;
                memory::need(STEPS_BETWEEN_CHECKS * BYTES_PER_STEP, "the pickle", "save its vectors as one array")?;
            }
        }
        let root = machine.pop()?;
        Ok(Self { root, end: machine.cursor.position(), ..machine.pickle })
    }
}

fn too_deep() -> Error {
    past_limit(format!("nests more than {} deep", text::thousands(PICKLE_DEPTH)))
}

fn lacks_value() -> Error {
    damaged("an instruction lacks its value")
}

struct Machine<'a> {
    cursor: Cursor<'a>,
    pickle: Pickle,
    /// How many levels each node has below it.
    depths: Vec<u16>,
    name_places: HashMap<String, u32>,
    stack: Vec<Value>,
    /// The heights of the stack at which runs of values begin.
    marks: Vec<usize>,
    memo: Vec<Value>,
    /// How many bytes of text have been turned back into bytes.
    decoded: usize,
}

impl Machine<'_> {
    fn step(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            PROTO => _ = self.cursor.value::<u8>()?,
            FRAME => _ = self.cursor.value::<u64>()?,
            READONLY_BUFFER => {}
            MARK if self.marks.len() == PICKLE_DEPTH => return Err(too_deep()),
            MARK => self.marks.push(self.stack.len()),
            POP if self.marks.last() == Some(&self.stack.len()) => _ = self.marks.pop(),
            POP => _ = self.pop()?,
            POP_MARK => _ = self.pop_to_mark()?,
            MEMOIZE => self.memo.push(self.top()?),
            PUT | BINPUT | LONG_BINPUT => self.remember(opcode)?,
            APPEND | SETITEM => {
                let values = self.pop_last(if opcode == APPEND { 1 } else { 2 })?;
                self.fill(opcode, values)?;
            }
            APPENDS | ADDITEMS | SETITEMS => {
                let values = self.pop_to_mark()?;
                self.fill(opcode, values)?;
            }
            BUILD => {
                let state = self.pop_last(1)?;
                self.fill(opcode, state)?;
            }
            _ => {
                let value = self.make(opcode)?;
                self.stack.push(value);
            }
        }
        Ok(())
    }

    /// The value that an instruction puts on the stack.
    fn make(&mut self, opcode: u8) -> Result<Value> {
        Ok(match opcode {
            NONE => Value::None,
            NEWFALSE => Value::Integer(0),
            NEWTRUE => Value::Integer(1),
            DUP => self.top()?,
            GET | BINGET | LONG_BINGET => {
                let place = self.memo_place(opcode)?;
                *self.memo.get(place).ok_or_else(|| damaged("it refers to a value that it has not made"))?
            }
            INT | LONG | BININT | BININT1 | BININT2 | LONG1 | LONG4 | FLOAT | BINFLOAT => {
                literal::number(opcode, &mut self.cursor)?
            }
            SHORT_BINSTRING | SHORT_BINBYTES | SHORT_BINUNICODE => self.string::<u8>()?,
            BINSTRING | BINBYTES | BINUNICODE => self.string::<u32>()?,
            BINBYTES8 | BINUNICODE8 | BYTEARRAY8 => self.string::<u64>()?,
            STRING | PERSID => {
                let bytes = literal::quoted(self.cursor.until(b'\n')?);
                self.add(Node::String(Bytes::new(bytes).into()))?
            }
            UNICODE => {
                let bytes = literal::unicode(self.cursor.until(b'\n')?);
                self.add(Node::String(Bytes::new(bytes).into()))?
            }
            EMPTY_LIST | EMPTY_TUPLE | EMPTY_SET => self.add(Node::List(Vec::new()))?,
            EMPTY_DICT => self.add(Node::Dict(Vec::new()))?,
            TUPLE1 | TUPLE2 | TUPLE3 => {
                let values = self.pop_last(usize::from(opcode - TUPLE1) + 1)?;
                self.add(Node::List(values))?
            }
            TUPLE | LIST | FROZENSET | DICT => {
                let values = self.pop_to_mark()?;
                self.add(if opcode == DICT { Node::Dict(values) } else { Node::List(values) })?
            }
            BINPERSID => {
                let id = self.pop()?;
                self.add(Node::Persistent(id))?
            }
            GLOBAL => self.name_in_lines()?,
            STACK_GLOBAL => {
                let (name, module) = (self.pop()?, self.pop()?);
                let parts = self.pickle.string(module).zip(self.pickle.string(name));
                let name = parts.and_then(|(module, name)| full_name(module, name));
                self.name(name)?
            }
            REDUCE | NEWOBJ | NEWOBJ_EX | INST | OBJ => self.call(opcode)?,
            NEXT_BUFFER => {
                let error = Error::new("the pickle's arrays were saved apart from it");
                return Err(error.hint("save it again with no buffer_callback"));
            }
            _ => return Err(damaged(&format!("byte {} is no instruction", self.cursor.position() - 1))),
        })
    }

    /// A string whose length comes first, as a number of the type `Length`.
    fn string<Length: bytemuck::Pod + Into<u64>>(&mut self) -> Result<Value> {
        let length = self.cursor.value::<Length>()?.into();
        let start = self.cursor.position();
        self.cursor.bytes(length)?;
        if let Ok(length) = u32::try_from(length) {
            return Ok(Value::String { start, length });
        }
        let bytes = self.pickle.file.slice(start..self.cursor.position()).ok_or_else(cut_short)?;
        self.add(Node::String(bytes.into()))
    }

    fn name_in_lines(&mut self) -> Result<Value> {
        let name = full_name(self.cursor.until(b'\n')?, self.cursor.until(b'\n')?);
        self.name(name)
    }

    fn name(&mut self, name: Option<String>) -> Result<Value> {
        let name = name.ok_or_else(|| damaged("a class has no proper name"))?;
        let names = &mut self.pickle.names;
        if names.len() == PICKLE_NAMES {
            return Err(past_limit(format!("names {} classes", text::thousands(PICKLE_NAMES))));
        }
        let place = self.name_places.entry(name).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() as u32 - 1
        });
        Ok(Value::Name(*place))
    }

    /// Writes a call down.
    fn call(&mut self, opcode: u8) -> Result<Value> {
        if opcode == NEWOBJ_EX {
            let _keywords = self.pop()?;
        }
        let (arguments, callee) = match opcode {
            INST => (self.make(TUPLE)?, self.name_in_lines()?),
            OBJ => {
                let values = self.pop_to_mark()?;
                let (&callee, arguments) = values.split_first().ok_or_else(lacks_value)?;
                (self.add(Node::List(arguments.into()))?, callee)
            }
            _ => (self.pop()?, self.pop()?),
        };
        if let Some(bytes) = self.encoded(callee, arguments) {
            return self.add(Node::String(Bytes::new(bytes).into()));
        }
        let object = Object { callee, arguments, state: Value::None, items: Vec::new(), entries: Vec::new() };
        self.add(Node::Object(object.into()))
    }

    /// Protocol 2 has no bytes, so Python 3 writes them as `_codecs.encode(text, "latin1")`.
    fn encoded(&mut self, callee: Value, arguments: Value) -> Option<Vec<u8>> {
        self.pickle.item(callee).name().filter(|&name| name == "_codecs.encode")?;
        let text = self.pickle.item(arguments).at(0)?.bytes()?;
        // A real pickle encodes each text once. In protocol 0 a byte of the file may be two of the text.
        self.decoded = self.decoded.saturating_add(text.len());
        let text = str::from_utf8(Some(text).filter(|_| self.decoded / 2 <= self.pickle.file.len())?).ok()?;
        text.chars().map(|letter| u8::try_from(letter).ok()).collect()
    }

    fn add(&mut self, node: Node) -> Result<Value> {
        let depth = match &node {
            Node::List(values) | Node::Dict(values) => self.depth_above(values)?,
            Node::Object(object) => self.depth_above(&[object.callee, object.arguments])?,
            Node::Persistent(id) => self.depth_above(&[*id])?,
            Node::String(_) => 0,
        };
        let place = u32::try_from(self.depths.len()).map_err(|_| past_limit("has 2³² containers".into()))?;
        self.pickle.nodes.push(node);
        self.depths.push(depth);
        Ok(Value::Node(place))
    }

    /// Puts values into the container on top of the stack, as items, as entries or as its state.
    fn fill(&mut self, opcode: u8, values: Vec<Value>) -> Result<()> {
        let misfit = || damaged("it puts values into what cannot hold them");
        let Value::Node(place) = self.top()? else { return Err(misfit()) };
        let depth = self.depth_above(&values)?;
        let own = &mut self.depths[place as usize];
        *own = depth.max(*own);
        match (&mut self.pickle.nodes[place as usize], opcode) {
            (Node::Object(object), BUILD) => object.state = values[0],
            (Node::Object(object), SETITEM | SETITEMS) => object.entries.extend(values),
            (Node::Object(object), _) => object.items.extend(values),
            (Node::Dict(all), SETITEM | SETITEMS) | (Node::List(all), APPEND | APPENDS | ADDITEMS) => {
                all.extend(values)
            }
            _ => return Err(misfit()),
        }
        Ok(())
    }

    /// The depth of a container of some values.
    fn depth_above(&self, values: &[Value]) -> Result<u16> {
        let depth = |value: &Value| if let Value::Node(place) = value { self.depths[*place as usize] } else { 0 };
        let depth = 1 + values.iter().map(depth).max().unwrap_or(0);
        if usize::from(depth) > PICKLE_DEPTH { Err(too_deep()) } else { Ok(depth) }
    }

    fn memo_place(&mut self, opcode: u8) -> Result<usize> {
        Ok(match opcode {
            BINGET | BINPUT => self.cursor.value::<u8>()?.into(),
            LONG_BINGET | LONG_BINPUT => self.cursor.value::<u32>()? as usize,
            _ => literal::parsed(self.cursor.until(b'\n')?).ok_or_else(|| damaged("a reference is not a number"))?,
        })
    }

    fn remember(&mut self, opcode: u8) -> Result<()> {
        let place = self.memo_place(opcode)?;
        // Python numbers its values in turn, so there cannot be more of them than bytes.
        if place > self.cursor.position() {
            return Err(damaged("it numbers a value far beyond its last"));
        }
        self.memo.resize(self.memo.len().max(place + 1), Value::None);
        self.memo[place] = self.top()?;
        Ok(())
    }

    fn top(&self) -> Result<Value> {
        self.stack.last().copied().ok_or_else(lacks_value)
    }

    fn pop(&mut self) -> Result<Value> {
        self.stack.pop().ok_or_else(lacks_value)
    }

    fn pop_last(&mut self, count: usize) -> Result<Vec<Value>> {
        let start = self.stack.len().checked_sub(count).ok_or_else(lacks_value)?;
        Ok(self.stack.drain(start..).collect())
    }

    fn pop_to_mark(&mut self) -> Result<Vec<Value>> {
        let count = self.marks.pop().and_then(|mark| self.stack.len().checked_sub(mark));
        self.pop_last(count.ok_or_else(lacks_value)?)
    }
}

fn full_name(module: &[u8], name: &[u8]) -> Option<String> {
    let is_short = module.len().max(name.len()) <= NAME_BYTES;
    is_short.then(|| format!("{}.{}", text::from_bytes(module), text::from_bytes(name)))
}
