//! Views of the Model pane that show how training works.

pub mod glove_weights;
mod ngrams;
mod noise;
mod step;
pub mod window;

pub use self::glove_weights::GloveView;
pub use self::ngrams::NgramsView;
pub use self::noise::NoiseView;
pub use self::step::StepView;
