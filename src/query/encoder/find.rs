//! `find`: the rows that are nearest to some new text or to a vector, in one collection or several.

use clap::Args;
use ndarray::Array1;
use serde::Serialize;

use crate::analysis::ranking::{Measure, Scored};
use crate::analysis::words::neighbours::Target;
use crate::error::{Error, Result};
use crate::model::{Space, Term, WordId};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, MeasureArgs, ModelsArgs, QueryEncoder, at_least_one};
use crate::query::{Answer, Context, Frontend, Run, unparse};
use crate::report::table::Columns;
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::text;
use crate::workspace::Entry;

/// Search a collection by the meaning of any text, with an encoder, or by a vector
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:
  firth questions.firth find how do I get my money back
  firth chunks.parquet hf:sentence-transformers/all-MiniLM-L6-v2 find refunds --fields source
  firth items.parquet find --vector 0.1,-0.3,0.8 --measure dot")]
pub struct FindArgs {
    /// What to look for; a lone - reads one query a line
    #[arg(value_name = "TEXT", required_unless_present = "vector")]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// Look for these numbers, between commas or spaces, and need no encoder; a lone - reads one vector a line
    #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true, conflicts_with_all = ["text", "prompt"])]
    pub vector: Option<String>,
    /// How many rows
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// What to put before the text, such as 'query: ' [default: the encoder's own for queries]
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<Term>,
    /// What nearness is.
    #[command(flatten)]
    #[serde(flatten)]
    pub nearness: MeasureArgs,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which rows may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

/// The rows nearest to a text or a vector.
pub struct FindAnswer {
    /// The text, or the start of the vector.
    pub text: String,
    /// What the scores are.
    pub measure: Measure,
    /// One for each model, of which there is at least one.
    pub rankings: Vec<ModelRanking>,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

/// One model's nearest rows.
pub struct ModelRanking {
    /// The model's name.
    pub model: String,
    /// Its rows.
    pub space: Space,
    /// The nearest, with their scores.
    pub best: Vec<Scored>,
}

impl FindArgs {
    /// The query for a text, with no options.
    pub fn of(text: &str) -> Self {
        Self {
            text: unparse::split(text),
            vector: None,
            k: DEFAULT_ROWS,
            prompt: None,
            nearness: MeasureArgs::default(),
            models: ModelsArgs::default(),
            filter: FilterArgs::default(),
        }
    }

    fn typed(&self) -> String {
        Term::from(self.vector.as_ref().unwrap_or(&self.text.join(" ")).as_str()).text
    }

    fn vector_for(&self, entry: &Entry, space: &Space, cx: &Context) -> Result<Array1<f64>> {
        if self.vector.is_some() {
            return numbers(&self.typed(), space.dimensions()).map_err(|error| error.at("--vector"));
        }
        let encoder = QueryEncoder::for_model(entry, self.prompt.as_ref().map(|prompt| &*prompt.text), cx)?;
        let (vector, is_cut) = encoder.vectors(&[self.typed()], &cx.job)?.swap_remove(0);
        if is_cut {
            cx.job.note(format!("read only the first {} of the text, the encoder's limit", encoder.limit()?));
        }
        Ok(vector)
    }

    fn rank(&self, entry: &Entry, cx: &Context) -> Result<ModelRanking> {
        let space = Space::of(&entry.model)?;
        let candidates = self.filter.candidates(space.words(), &cx.job)?;
        let score = self.nearness.measure_in(&space)?.rule(self.vector_for(entry, &space, cx)?);
        let cause = if self.vector.is_some() {
            "the vector has no direction"
        } else {
            "the encoder knows no token of this text"
        };
        let score = score.ok_or_else(|| Error::new(cause))?;
        let best = Target { space: space.clone(), inputs: Vec::new(), score }.nearest(self.k, &candidates, &cx.job)?;
        self.filter.need_some(&best)?;
        Ok(ModelRanking { model: entry.name.clone(), space, best })
    }
}

/// Reads numbers as Python, JSON or PostgreSQL prints them.
fn numbers(typed: &str, dimensions: usize) -> Result<Array1<f64>> {
    let pieces = typed.split(|c: char| c.is_whitespace() || ",;[]{}()".contains(c)).filter(|piece| !piece.is_empty());
    let number = |(piece, place): (&str, usize)| {
        piece.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
            Error::new(format!("item {place}, `{}`, is not a number", text::truncate(piece, 20)))
                .hint("write the whole vector, as in 0.1,-0.3,0.8")
        })
    };
    let vector: Array1<f64> = pieces.zip(1..).map(number).collect::<Result<_>>()?;
    if vector.len() != dimensions {
        let given = text::plural(vector.len(), "number");
        return Err(Error::new(format!("this has {given}, and the model's vectors have {dimensions}")));
    }
    Ok(vector)
}

impl Run for FindArgs {
    type Answer = FindAnswer;

    fn run(&self, cx: &Context) -> Result<FindAnswer> {
        let entries = self.models.searched(cx)?;
        let mut rankings = Vec::new();
        for entry in &entries {
            match self.rank(entry, cx) {
                Ok(ranking) => rankings.push(ranking),
                Err(error) if entries.len() == 1 || cx.job.is_cancelled() => return Err(error),
                // There, other collections are open for other reasons too.
                Err(error) if cx.frontend == Frontend::Explorer && !rankings.is_empty() => {
                    cx.job.note(format!("{} is left out: {}", entry.name, error.headline()));
                }
                Err(error) => return Err(error.within(&entry.name)),
            }
        }
        let text = if self.vector.is_some() { text::truncate(&self.typed(), 40).into() } else { self.typed() };
        Ok(FindAnswer { text, measure: self.nearness.measure, rankings, filter: self.filter.describe() })
    }

    fn compares_models(&self) -> bool {
        true
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl FindAnswer {
    /// How many of the first ranking's rows every other has too.
    pub fn shared(&self) -> usize {
        let Some((first, others)) = self.rankings.split_first() else { return 0 };
        let mut shared: Vec<WordId> = first.best.iter().map(|row| row.id).collect();
        for other in others {
            let found: hashbrown::HashSet<WordId> = other.best.iter().map(|row| row.id).collect();
            let same_row = |id| first.space.words().same_row_in(other.space.words(), id);
            shared.retain(|&id| same_row(id).is_some_and(|row| found.contains(&row)));
        }
        shared.len()
    }

    /// A line for each rank, with each model's score, id and text.
    fn side_by_side(&self, width: usize) -> Vec<String> {
        let mut names = vec!["rank".to_owned()];
        let depth = self.rankings.iter().map(|ranking| ranking.best.len()).max().unwrap_or(0);
        let mut rows: Vec<Vec<Value>> = (1..=depth).map(|rank| vec![rank.into()]).collect();
        for ModelRanking { model, space, best } in &self.rankings {
            let has_ids = space.words().is_collection();
            names.extend([self.measure.name(), model].into_iter().chain(has_ids.then_some("id")).map(String::from));
            for (place, row) in rows.iter_mut().enumerate() {
                let label = best.get(place).map(|found| space.words().label(found.id));
                let id = label.as_ref().and_then(|label| Some(label.record.as_ref()?.key.clone()));
                row.extend([best.get(place).map(|found| found.score).into(), label.into()]);
                row.extend(has_ids.then(|| id.into()));
            }
        }
        let columns = Columns::fitting(&names, rows.iter().cloned()).within(width);
        [columns.header()].into_iter().chain(rows.iter().map(|row| columns.line(row))).collect()
    }
}

impl Answer for FindAnswer {
    fn report(&self) -> Report<'_> {
        let has_several = self.rankings.len() > 1;
        let columns = [self.measure.name(), "word", "model", "rank"];
        let width = if has_several { 4 } else { 2 };
        let places: Vec<(&ModelRanking, usize)> =
            self.rankings.iter().flat_map(|ranking| (0..ranking.best.len()).map(move |at| (ranking, at))).collect();
        let len = places.len();
        let row = move |place: usize| {
            let (ranking, at) = places[place];
            let Scored { id, score } = ranking.best[at];
            let cells: [Value; 4] =
                [score.into(), ranking.space.words().label(id).into(), ranking.model.as_str().into(), (at + 1).into()];
            cells[..width].to_vec()
        };
        let report = Report::numbered(columns[..width].iter().copied(), len, row)
            .with("text", self.text.as_str())
            .with("filter", self.filter.clone());
        if has_several {
            report.with("shared", self.shared()).with_layout(|width| self.side_by_side(width))
        } else {
            report
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::job::Job;
    use crate::model::records::films;
    use crate::query::{Context, Frontend, Query};
    use crate::report::table;
    use crate::workspace::Entry;

    fn printed(models: &[&str], line: &str) -> String {
        let workspace = models.iter().map(|name| Entry::unsaved(*name, films())).collect();
        let mut cx = Context::new(workspace, Job::default());
        cx.frontend = Frontend::Shell;
        match line.parse::<Query>().and_then(|query| query.run(&cx)) {
            Ok(outcome) => table::lines(&outcome.answer.report().with_ids(), 60).collect::<Vec<_>>().join("\n"),
            Err(error) => error.headline(),
        }
    }

    #[test]
    fn a_vector_is_found_by_cosine_or_dot_product_in_one_model_or_two() {
        insta::assert_snapshot!(
            [
                printed(&["films"], "find --vector [2,0] -k 2"),
                printed(&["films"], "find --vector \"2 0\" -k 2 --measure dot"),
                printed(&["old", "new"], "find --vector -1,1 -k 2 --where year>0"),
                printed(&["films"], "find --vector 1,2,3"),
                printed(&["films"], "find --vector 1,...,3"),
            ]
            .join("\n\n")
        );
    }
}
