//! Views of the Model pane that show how training works.

mod glove;
mod ngrams;
mod noise;
mod step;

pub use glove::GloveView;
pub use ngrams::NgramsView;
pub use noise::NoiseView;
pub use step::StepView;
