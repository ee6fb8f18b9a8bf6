//! `compare`: a word's neighbours in each of several models.

use clap::Args;
use serde::Serialize;

use crate::analysis::compare::neighbourhoods::{Neighbour, Neighbourhood};
use crate::analysis::compare::shared::Shared;
use crate::analysis::compare::{NamedSpace, are_groups};
use crate::error::Result;
use crate::model::Term;
use crate::plot::Ink;
use crate::plot::grid::{Cell, Grid};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, ModelsArgs, SpaceArgs, at_least_one, describe_members};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::text;

/// The cells that hold any rate: `1168 per million`.
pub const RATE_WIDTH: usize = 16;

/// Set a word's neighbours in each model side by side, marking those that differ
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth sample:union compare energy\n  firth narrow.firth wide.firth compare frog -k 20"
)]
pub struct CompareArgs {
    /// A word, or words joined by + and -
    #[arg(value_name = "EXPR", required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub expression: Vec<String>,
    /// How many neighbours in each model
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Which models.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which words may be neighbours.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl CompareArgs {
    /// The query for an expression, with no options.
    pub fn of(expression: impl ToString) -> Self {
        Self {
            expression: vec![expression.to_string()],
            k: DEFAULT_ROWS,
            models: ModelsArgs::default(),
            filter: FilterArgs::default(),
            space: SpaceArgs::default(),
        }
    }
}

/// A word's neighbours in each model.
pub struct CompareAnswer {
    /// What was asked about, not escaped.
    pub expression: String,
    /// Each model's list.
    pub lists: Vec<Neighbourhood>,
    /// The most words in a list.
    pub k: usize,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

impl Run for CompareArgs {
    type Answer = CompareAnswer;

    fn run(&self, cx: &Context) -> Result<CompareAnswer> {
        let members = self.models.members(&self.space, cx)?;
        let expression = self.expression.join(" ");
        let candidates = |member: &NamedSpace| self.filter.candidates(member.space.words(), &cx.job);
        let lists = Neighbourhood::in_each(&members, &expression, self.k, candidates, &cx.job)?;
        let (known, lacking): (Vec<_>, Vec<_>) = lists.iter().partition(|list| list.target.is_some());
        let (degenerate, lacking): (Vec<_>, Vec<_>) = lacking.into_iter().partition(|list| list.is_degenerate);
        if let ([only], [other, ..]) = (&known[..], &lacking[..]) {
            // The models may differ in more than this word, such as in language or tokenizer.
            Shared::among(&[&only.member, &other.member])?;
        }
        if !lacking.is_empty() {
            let names: Vec<_> = lacking.iter().map(|list| list.member.name_with_floor()).collect();
            cx.job.note(format!("`{expression}` is not among the words kept by {}", names.join(", ")));
        }
        if !degenerate.is_empty() {
            let names: Vec<_> = degenerate.iter().map(|list| list.member.name.as_str()).collect();
            cx.job
                .note(format!("`{expression}` has no cosine in {}: a vector is zero or not finite", names.join(", ")));
        }
        Ok(CompareAnswer { expression, lists, k: self.k, filter: self.filter.describe() })
    }

    fn compares_models(&self) -> bool {
        true
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

/// How frequent the word is in a model, for the line under the model's name. Short of `cells`, it is only
/// the rate, or else the count.
pub fn frequency_heading(list: &Neighbourhood, cells: usize) -> String {
    let rate = list.subject().and_then(|id| list.member.per_million(id));
    match (list.frequency().map(|count| text::plural(count as usize, "time")), rate) {
        _ if list.is_degenerate => "has no cosine".into(),
        _ if list.target.is_none() && list.member.floor().is_some() => "rare or absent".into(),
        _ if list.target.is_none() => "not in it".into(),
        (Some(times), Some(rate)) => {
            let rate = format!("{} per million", if rate < 10.0 { text::fixed(rate, 1) } else { text::compact(rate) });
            [format!("{times}, {rate}"), rate].into_iter().find(|heading| heading.len() <= cells).unwrap_or(times)
        }
        (Some(times), None) => times,
        (None, _) => match list.subject() {
            Some(id) if list.member.space.words().scheme().is_tokenizer() => format!("id {}", id.row()),
            Some(id) => format!("rank {}", text::thousands(id.row() + 1)),
            None => String::new(),
        },
    }
}

/// How much of a model's list is in the one before, or nothing for the first.
pub fn overlap_heading(list: &Neighbourhood) -> String {
    let share = list.overlap.filter(|share| share.is_finite());
    share.map(|share| format!("overlap {:.0}%", 100.0 * share)).unwrap_or_default()
}

/// In an ensemble, how many runs agree on the neighbour at a place in a list: `7/10`.
pub fn runs_agreeing(list: &Neighbourhood, place: usize) -> Option<String> {
    list.agreement.as_ref().filter(|_| place < list.neighbours.len()).map(|agreement| agreement.share(place))
}

impl CompareAnswer {
    /// The cells that [`runs_agreeing`] needs, with a space before it. It is 0 if no model is an ensemble.
    pub fn runs_width(&self) -> usize {
        let ensembles = self.lists.iter().filter_map(|list| list.agreement.as_ref());
        ensembles.map(|agreement| format!(" {0}/{0}", agreement.runs).len()).max().unwrap_or(0)
    }

    /// Whether the models are of groups, which have no order.
    pub fn is_of_groups(&self) -> bool {
        are_groups(self.lists.iter().map(|list| &list.member))
    }

    /// The signs on either side of a neighbour in a list: `←` if the list before has it too, and `→` if the one after
    /// does. Among groups, `+` if no other has it.
    pub fn signs(&self, list: usize, word: &Neighbour) -> [&'static str; 2] {
        let sign = |sign, applies: bool| if applies { sign } else { " " };
        if self.is_of_groups() {
            return [sign("+", word.is_only_here), " "];
        }
        let has_word = |list: &Neighbourhood| list.target.is_some();
        [
            sign("←", !word.arrives && self.lists[..list].iter().any(has_word)),
            sign("→", !word.departs && self.lists[list + 1..].iter().any(has_word)),
        ]
    }

    /// What the signs mean.
    pub fn legend(&self) -> String {
        let signs = if self.is_of_groups() {
            "+ in no other list"
        } else {
            "← also in the list before  → also in the next"
        };
        let example = self.lists.iter().find_map(|list| runs_agreeing(list, 0));
        example.map_or(signs.into(), |runs| format!("{signs}  {runs} runs agree"))
    }

    /// The models.
    pub fn members(&self) -> Vec<NamedSpace> {
        self.lists.iter().map(|list| list.member.clone()).collect()
    }

    /// The cosine of a word with what was asked about, in each model. NaN where either is missing.
    pub fn cosines(&self, word: &Term) -> Vec<f64> {
        self.lists.iter().map(|list| list.cosine(word).unwrap_or(f64::NAN)).collect()
    }

    /// The lists abreast, each word beside its cosine. One that no other list has is starred, in its model's colour.
    fn side_by_side(&self) -> Grid {
        let has_runs = self.runs_width() > 0;
        let figures = |cosine: String, runs: String| {
            [cosine].into_iter().chain(has_runs.then_some(runs)).map(|text| Cell::number(text).inked(Ink::Faint))
        };
        let heading = |(side, list): (usize, &Neighbourhood)| {
            let name = Cell::words(text::escape(&list.member.name)).inked(Ink::Series(side));
            [name].into_iter().chain(figures("cosine".into(), "runs".into()))
        };
        let cells = |side: usize, list: &Neighbourhood, place: usize| {
            let word = list.neighbours.get(place);
            let name = word.map(|word| match word.is_only_here {
                true => Cell::words(format!("{} *", word.label.shown)).inked(Ink::Series(side)),
                false => Cell::words(&word.label.shown),
            });
            let cosine = word.map(|word| text::fixed(word.scored.score, 2)).unwrap_or_default();
            [name.unwrap_or_default()]
                .into_iter()
                .chain(figures(cosine, runs_agreeing(list, place).unwrap_or_default()))
        };
        let row = |place| self.lists.iter().enumerate().flat_map(|(side, list)| cells(side, list, place)).collect();
        let runs = if has_runs { "; runs counts the trainings that agree on a word" } else { "" };
        let longest = self.lists.iter().map(|list| list.neighbours.len()).max().unwrap_or(0);
        let among = self.filter.as_ref().map(|filter| format!("; {}", text::escape(filter))).unwrap_or_default();
        Grid {
            title: format!("nearest to {}", text::escape(&self.expression)),
            caption: format!("a word with * is in no other list{runs}{among}"),
            header: self.lists.iter().enumerate().flat_map(heading).collect(),
            rows: (0..longest).map(row).collect(),
        }
    }

    /// The lists as columns, as many abreast as fit.
    fn columns(&self, width: usize) -> Vec<String> {
        let column = |(place, list): (usize, &Neighbourhood)| -> Vec<String> {
            let longest = list.neighbours.iter().map(|word| text::width(&word.label.shown)).max().unwrap_or(0).min(24);
            let row = |(row, word): (usize, &Neighbour)| {
                let runs = text::pad_start(&runs_agreeing(list, row).unwrap_or_default(), self.runs_width());
                let cosine = text::pad_start(&text::fixed(word.scored.score, 2), 5);
                let [before, after] = self.signs(place, word);
                format!("{before}{}{cosine}{runs}{after}", text::pad(&word.label.shown, longest))
            };
            let frequency = frequency_heading(list, (width / self.lists.len()).saturating_sub(2).max(RATE_WIDTH));
            let titles = [text::escape(&list.member.name).into(), frequency, overlap_heading(list)].into_iter();
            titles.map(|title| format!(" {title}")).chain(list.neighbours.iter().enumerate().map(row)).collect()
        };
        let mut lines = Vec::<String>::new();
        let mut top = 0;
        let mut left = 0;
        for column in self.lists.iter().enumerate().map(column) {
            let cells = column.iter().map(|cell| text::width(cell)).max().unwrap_or(0);
            if left > 0 && left + cells > width {
                top = lines.len() + 1;
                left = 0;
            }
            lines.resize(lines.len().max(top + column.len()), String::new());
            for (line, cell) in lines[top..].iter_mut().zip(&column) {
                *line = text::pad(line, left) + cell;
            }
            left += cells + 1;
        }
        lines.iter().map(|line| line.trim_end().into()).chain([String::new(), self.legend()]).collect()
    }
}

impl Answer for CompareAnswer {
    fn report(&self) -> Report<'_> {
        let rows: Vec<_> =
            self.lists.iter().flat_map(|list| list.neighbours.iter().map(move |word| (list, word))).collect();
        let len = rows.len();
        let row = move |place: usize| {
            let (list, word): (&Neighbourhood, &Neighbour) = rows[place];
            let mut row = vec![list.member.name.as_str().into(), (&word.label).into(), word.scored.score.into()];
            if self.is_of_groups() {
                row.push(word.is_only_here.into());
            } else {
                row.extend([word.arrives.into(), word.departs.into()]);
            }
            row
        };
        let each = |figure: fn(&Neighbourhood) -> Value| Value::List(self.lists.iter().map(figure).collect());
        let marks = if self.is_of_groups() { &["only_here"][..] } else { &["arrives", "departs"] };
        let runs = self
            .lists
            .iter()
            .flat_map(|list| (0..list.neighbours.len()).map(|place| Some(list.agreement.as_ref()?.agreeing[place])));
        Report::numbered(["model", "word", "cosine"].iter().chain(marks).copied(), len, row)
            .with_column("runs", (self.runs_width() > 0).then(|| runs.collect()))
            .with("expression", self.expression.as_str())
            .with_all(describe_members(&self.members()))
            .with("frequency", each(|list| list.frequency().into()))
            .with("per_million", each(|list| list.subject().and_then(|id| list.member.per_million(id)).into()))
            .with("overlap", each(|list| list.overlap.into()))
            .with("filter", self.filter.clone())
            .with_layout(|width| self.columns(width))
            .with_grid(|| self.side_by_side())
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.side_by_side())
    }
}
