//! From the architecture that a checkpoint names to its network.

use std::path::Path;

use super::table::Table;
use super::weights::Weights;
use super::{Network, bert, gpt2};
use crate::encoder::config::{Architecture, Config};
use crate::error::Result;
use crate::job::Job;

/// Loads the network whose weights are in a file.
pub fn load(path: &Path, config: &Config, job: &Job) -> Result<Box<dyn Network>> {
    Ok(match config.architecture()? {
        Architecture::Static => Box::new(Table::load(path, job)?),
        Architecture::Gpt2 => Box::new(gpt2::load(Weights::open(path)?, config)?),
        kin => Box::new(bert::load(Weights::open(path)?, kin, config)?),
    })
}
