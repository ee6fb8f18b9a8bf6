//! The second tier: published figures on real data in `$FIRTH_DATA`. Run it as
//! `cargo test --release --test real_data -- --ignored`.
#![expect(clippy::unwrap_used)]

mod audit;
mod comparing;
#[cfg(feature = "contextual")]
mod encoders;
mod evaluating;
mod published;
#[path = "../firth/support.rs"]
#[expect(dead_code, reason = "the first tier uses the rest")]
mod support;

/// The path of a file of real data, quoted for a command line.
fn data(name: &str) -> String {
    let folder = std::env::var("FIRTH_DATA").expect("FIRTH_DATA names the folder of real data");
    shlex::try_quote(&format!("{folder}/{name}")).unwrap().into()
}
