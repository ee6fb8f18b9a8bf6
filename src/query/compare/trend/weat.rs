//! `weat-trend`: the effect size of one association test in each of several models.

use clap::Args;
use serde::Serialize;

use super::TrendAnswer;
use crate::analysis::compare::trend::Trend;
use crate::error::Result;
use crate::query::args::ModelsArgs;
use crate::query::bias::weat::{self, WeatArgs};
use crate::query::{Context, Run};
use crate::report::Value;
use crate::text;

/// Follow an association test across the models, as `weat` does when given several
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth decades/ weat-trend career\n  \
    firth sample:union weat-trend army,military,forces trade,industry,business war,power peace,prosperity")]
pub struct WeatTrendArgs {
    /// The test.
    #[command(flatten)]
    #[serde(flatten)]
    pub test: WeatArgs,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
}

impl From<&WeatArgs> for WeatTrendArgs {
    fn from(test: &WeatArgs) -> Self {
        Self { test: test.clone(), models: ModelsArgs::default() }
    }
}

impl Run for WeatTrendArgs {
    type Answer = TrendAnswer;

    fn run(&self, cx: &Context) -> Result<TrendAnswer> {
        let members = self.models.members(&self.test.space, cx)?;
        let lists = self.test.lists()?;
        let (trend, tests) = Trend::of_weat(&members, &lists, self.test.sampling(), &cx.job)?;
        let names = weat::set_names(&lists);
        let sizes = [0, 1, 2, 3].map(|set| tests[0].parts.iter().filter(|part| part.set == set).count());
        let p_values: Vec<_> = tests.iter().map(|test| text::fixed(test.p_value(), 3)).collect();
        let basis = format!("sets of {} words · p = {}", sizes.map(text::thousands).join(", "), p_values.join(", "));
        if let Some(caution) = &trend.caution {
            cx.job.note(caution);
        }
        let summary = vec![
            ("sets", Value::list(names.clone())),
            ("set_sizes", Value::list(sizes)),
            ("conventions", "one-sided p; standard deviation with n - 1".into()),
        ];
        let columns = vec![("p_value", tests.iter().map(|test| test.p_value().into()).collect())];
        let [x, y, a, b] = names;
        let title = format!("WEAT: {x}/{y} by {a}/{b}");
        Ok(TrendAnswer {
            title,
            basis,
            measure: "effect_size",
            word_measure: Some("association"),
            members,
            trend,
            columns,
            summary,
        })
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.test.check(cx)
    }

    fn compares_models(&self) -> bool {
        true
    }
}
