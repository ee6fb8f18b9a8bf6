//! Tests that drive the real binary, and the test that holds the layers. They are one crate so as to link once.
#![expect(clippy::unwrap_used)]

mod answers;
mod comparing;
mod evaluating;
mod formats;
mod layers;
mod lessons;
mod shell;
mod support;
#[cfg(unix)]
mod terminal;
mod training;
