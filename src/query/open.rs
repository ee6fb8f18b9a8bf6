//! Opening a model while the explorer runs.

use super::{Answer, Context, Effects, Run};
use crate::error::Result;
use crate::report::Report;
use crate::workspace::Origin;

/// What opening gives besides the models: nothing.
pub struct OpenAnswer;

impl Run for Origin {
    type Answer = OpenAnswer;

    fn run(&self, cx: &Context) -> Result<OpenAnswer> {
        for entry in self.spec.open(&self.options, &cx.job)? {
            cx.add_model(entry);
        }
        Ok(OpenAnswer)
    }

    fn effects(&self) -> Effects {
        Effects { network: self.spec.is_on_hub(), ..Effects::LONG }
    }
}

impl Answer for OpenAnswer {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}
