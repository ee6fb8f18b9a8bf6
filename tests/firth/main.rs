//! Tests that drive the real binary, and the test that holds the layers. They are one crate so as to link once.
#![expect(clippy::unwrap_used)]

mod answers;
mod comparing;
mod corpora;
#[cfg(unix)]
mod durability;
#[cfg(feature = "contextual")]
mod encoders;
mod ensembles;
mod evaluating;
mod following;
mod formats;
#[cfg(feature = "contextual")]
mod hub;
mod layers;
mod lessons;
#[cfg(unix)]
mod links;
mod lists;
mod pictures;
#[cfg(unix)]
mod recording;
#[cfg(feature = "contextual")]
mod retrieval;
mod safety;
mod shell;
mod support;
mod tables;
#[cfg(unix)]
mod terminal;
#[cfg(feature = "contextual")]
#[path = "../../src/encoder/testing.rs"]
mod tiny_encoder;
mod training;
