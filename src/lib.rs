//! Explore embedding spaces: read, count and train word vectors, and ask them questions.
//!
//! This is the library behind the `firth` program. [`workspace::open`] reads any file that the program does, a
//! [`Space`](model::Space) makes its rows comparable, and [`analysis`] asks the questions. Work that may take a while
//! takes a [`Job`](job::Job), through which it reports and can be cancelled.
//!
//! ```
//! use firth::analysis::{lookup, ranking};
//! use firth::formats::ReadOptions;
//! use firth::job::Job;
//! use firth::model::Space;
//!
//! let job = Job::default();
//! let opened = firth::workspace::open("sample:tiny".as_ref(), &ReadOptions::default(), &job)?;
//! let space = Space::of(&opened[0].model)?;
//! let tea = lookup::need(space.words(), &"tea".into(), &job)?;
//! let nearest = ranking::nearest(&space, tea, 5, &job)?;
//! assert_eq!(space.words().text(nearest[0].id), "coffee");
//! # Ok::<(), firth::Error>(())
//! ```
//!
//! A model can be made from any matrix, and any command of the program can be run on it:
//!
//! ```
//! use firth::job::Job;
//! use firth::model::{Model, Provenance, Vocabulary};
//! use firth::query::{Context, Query};
//! use firth::workspace::Entry;
//!
//! let words: Vocabulary = ["king", "man", "woman", "queen", "turnip"].into_iter().collect();
//! let matrix = ndarray::array![[1f32, 1., 0.], [1., 0., 0.], [0., 0., 1.], [0., 1., 1.], [-1., -1., 0.]];
//! let model = Model::new(words, Provenance::default()).with_vectors(matrix.into());
//!
//! let cx = Context::new([Entry::unsaved("mine", model)].into_iter().collect(), Job::default());
//! let outcome = "analogy man:king::woman:?".parse::<Query>()?.run(&cx)?;
//! assert_eq!(outcome.answer.report().row(0)[0].exact(), "queen");
//! # Ok::<(), firth::Error>(())
//! ```
//!
//! Text is counted by [`corpus`], weighted by a [`Weigher`](model::Weigher) and trained on by [`train`]:
//!
//! ```
//! use firth::corpus::{self, Counting};
//! use firth::input::Source;
//! use firth::job::Job;
//! use firth::model::{Weigher, Weight};
//!
//! let text = Source::held("pets", "cats purr\ndogs bark\n");
//! let model = corpus::count(&[text], &Counting::default(), &Job::default())?;
//! let pmi = Weigher::new(model.need_counts()?.clone(), Weight::Pmi.into());
//! let cats = model.words.get(b"cats").expect("it is in the text");
//! // P(cats, purr) = P(cats) = P(purr) = 1/4, and log₂ 4 = 2.
//! assert_eq!(pmi.row(cats).map(|(_, value)| value).collect::<Vec<_>>(), [2.0]);
//! # Ok::<(), firth::Error>(())
//! ```
//!
//! The library never prints. Words are untrusted text: pass them through [`text::show`], or use a
//! [`Label`](model::Label), before they reach a terminal.
//!
//! # Features
//!
//! Both are on by default. With `default-features = false`, a program that uses the library builds neither.
//!
//! - `terminal`: the `firth` program, with its explorer and lessons.
//! - `contextual`: transformer encoders and the model hub.

// Much of the private code has the explorer as its only caller.
#![cfg_attr(not(feature = "terminal"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod corpus;
pub mod error;
pub mod formats;
pub mod input;
pub mod job;
pub mod math;
pub mod model;
pub mod query;
pub mod report;
pub mod syntax;
pub mod text;
pub mod train;
pub mod workspace;

mod buffer;
#[cfg(feature = "terminal")]
mod cli;
mod encoder;
#[cfg(feature = "terminal")]
mod lesson;
mod memory;
mod plot;
mod stamp;
mod state;
#[cfg(feature = "terminal")]
mod tui;

#[cfg(feature = "terminal")]
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, Result};
