//! What may come next on a half-typed line, from the line's own grammar.

use std::sync::LazyLock;

use clap::{Arg, ArgAction, Command, CommandFactory};

use super::picker::{self, Picker};
use crate::analysis::words::search;
use crate::lesson;
use crate::query::line::CommandLine;
use crate::query::{paths, subjects, unparse};
use crate::syntax::built_in_lists;
use crate::text;
use crate::tui::app::offers::{self, Offer};
use crate::tui::keys::Hint;
use crate::tui::look::Look;
use crate::tui::panes::PANES;
use crate::tui::session::Session;
use crate::workspace::{ModelSpec, samples};

/// The commands of the `:` line.
pub static GRAMMAR: LazyLock<Command> = LazyLock::new(|| {
    let mut grammar = CommandLine::command();
    grammar.build();
    grammar
});

/// What the offers are drawn from, besides the grammar and the files.
pub struct Sources<'a> {
    pub session: &'a Session,
    pub look: &'a Look,
    /// The keys that work in the view in sight.
    pub keys: &'a [Hint],
}

/// How far a line has got.
#[derive(Clone, Copy, Debug, Default)]
pub enum Stage {
    /// No command has been named.
    #[default]
    Searching,
    /// The line is this command's name, and may yet become another's.
    Named(&'static Command),
    /// This command's arguments are being typed.
    Arguments(&'static Command),
}

/// Help with a half-typed line.
#[derive(Debug, Default)]
pub struct Suggestion {
    pub stage: Stage,
    pub offers: Vec<Offer>,
    /// How many bytes of the line stay when an offer is taken.
    pub kept: usize,
    /// Whether the offers are those that match something typed, the best first.
    pub is_narrowed: bool,
    /// The rest of the last word.
    pub completion: Option<String>,
    /// What is being typed. Escaped.
    pub guidance: String,
    /// Why the offers are not all that there is. Not escaped.
    pub shortfall: Option<String>,
}

impl Suggestion {
    /// Those of some offers that match the last word.
    fn among(offers: impl IntoIterator<Item = Offer>, typed: &str) -> Self {
        Self { offers: offers::matching(offers, typed), is_narrowed: !typed.is_empty(), ..Self::default() }
    }

    /// The files that a path may go on to, each with a sign before it.
    fn files(sign: &str, path: &str, picker: &mut Picker) -> Self {
        let listing = picker.list(path);
        let signed = |offer: Offer| Offer { value: offer.value.map(|path| format!("{sign}{path}")), ..offer };
        let offers = listing.offers.into_iter().map(signed).collect();
        Self { offers, is_narrowed: listing.is_narrowed, shortfall: listing.shortfall, ..Self::default() }
    }

    /// Makes the offers stand for the end of a line. One that only adds to it comes first, and is its completion.
    fn in_place_of(mut self, last: &str, line: &str) -> Self {
        let rest = |offer: &Offer| offer.value.as_ref()?.strip_prefix(last).map(String::from);
        self.kept = line.len() - last.len();
        if self.is_narrowed {
            self.offers.sort_by_key(|offer| rest(offer).map_or(2, |rest| rest.len().min(1)));
            self.completion = self.offers.first().and_then(rest);
        }
        self
    }
}

/// What might come next on the `:` line.
pub fn for_command(line: &str, sources: &Sources, picker: &mut Picker) -> Suggestion {
    let (before, last) = words(line);
    match before.first().and_then(|name| GRAMMAR.find_subcommand(name)) {
        Some(command) => {
            let suggestion = for_arguments(command, &before[1..], last, line, sources, picker);
            Suggestion { stage: Stage::Arguments(command), ..suggestion }
        }
        None => commands(line, sources),
    }
}

/// What might come next in a line that a view has asked for: a list, or a file.
pub fn for_view(line: &str, picker: &mut Picker) -> Suggestion {
    let (_, last) = words(line);
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| last.trim_start_matches('"').starts_with(start));
    let suggestion = if is_path { Some(Suggestion::files("", last, picker)) } else { list(last, picker) };
    suggestion.unwrap_or_default().in_place_of(last, line)
}

/// A line's finished words, and the one that is being typed.
fn words(line: &str) -> (Vec<String>, &str) {
    let mut words = unparse::split(line);
    let last = words.pop_if(|last| line.ends_with(last.as_str())).unwrap_or_default();
    (words, &line[line.len() - last.len()..])
}

fn commands(line: &str, sources: &Sources) -> Suggestion {
    let offer = |command: &Command| Offer {
        key: key_of(command.get_name(), sources.keys),
        ..Offer::new(command.get_name(), &subjects::purpose(command))
    };
    let all = subjects::of(&GRAMMAR)
        .flat_map(|(title, commands)| commands.into_iter().map(move |command| offer(command).under(title)));
    let typed = line.trim_start();
    let mut suggestion = Suggestion::among(all, typed).in_place_of(typed, line);
    if typed.is_empty() {
        suggestion.guidance = "Type letters of a name, as in nbrs, or words of a purpose, as in nearest.".into();
    }
    if let Some(command) = GRAMMAR.find_subcommand(typed) {
        // An alias, such as `q`, need not be the best match for its command.
        let place = suggestion.offers.iter().position(|offer| offer.name == command.get_name());
        let named = place.map_or_else(|| offer(command), |place| suggestion.offers.remove(place));
        suggestion.offers.insert(0, named);
        suggestion.stage = Stage::Named(command);
    }
    suggestion
}

/// The key that does what a command does, or that shows its pane.
fn key_of(command: &str, keys: &[Hint]) -> String {
    let bound = keys.iter().find(|hint| hint.command == command).and_then(|hint| hint.keys.split(' ').next());
    let pane = || Some((PANES.iter().position(|pane| pane.command == command)? + 1).to_string());
    bound.map(String::from).or_else(pane).unwrap_or_default()
}

fn for_arguments(
    command: &'static Command,
    before: &[String],
    last: &str,
    line: &str,
    sources: &Sources,
    picker: &mut Picker,
) -> Suggestion {
    if last.starts_with('-') {
        let options = command.get_arguments().filter(|arg| !arg.is_positional() && arg.get_id() != "help");
        return Suggestion::among(options.map(argument), last.trim_start_matches('-')).in_place_of(last, line);
    }
    let (arg, is_repeated) = next_argument(command, before).unzip();
    let values = list(last, picker).or_else(|| {
        // After one operand, an option is more likely than another.
        values(command, arg.filter(|_| is_repeated == Some(false) || !last.is_empty())?, last, sources, picker)
    });
    let guidance = arg.map(argument).map(|arg| format!("{}  {}", arg.name, arg.remark)).unwrap_or_default();
    // Options that every command takes wait for a `-`.
    let own = command.get_arguments().filter(|arg| !arg.is_global_set() && arg.get_id() != "help");
    let (operands, mut options): (Vec<&Arg>, Vec<&Arg>) = own.partition(|arg| arg.is_positional());
    let headings: Vec<_> = options.iter().map(|arg| arg.get_help_heading()).collect();
    options.sort_by_key(|arg| {
        arg.get_help_heading().map(|heading| headings.iter().position(|other| *other == Some(heading)))
    });
    let options = options.into_iter().map(|arg| argument(arg).under(arg.get_help_heading().unwrap_or("Options")));
    let is_operand = arg.is_none_or(Arg::is_positional);
    if let Some(mut values) = values {
        values.offers.extend(options.filter(|_| is_operand && last.is_empty()));
        return Suggestion { guidance, ..values.in_place_of(last, line) };
    }
    let operands = operands.into_iter().map(|arg| argument(arg).under("Arguments"));
    let word = last.rsplit([',', ':', '+', '*', '(']).next().filter(|word| word.starts_with(char::is_alphabetic));
    let completion = word.zip(sources.session.model()).and_then(|(word, model)| search::completion(&model.words, word));
    let offers = operands.chain(options).filter(|_| is_operand || !last.is_empty()).collect();
    Suggestion { offers, kept: line.len(), completion, guidance, ..Suggestion::default() }
}

/// The argument that the next word is a value of, and whether it is an operand that has one already.
fn next_argument<'a>(command: &'a Command, before: &[String]) -> Option<(&'a Arg, bool)> {
    let is_called = |arg: &Arg, word: &str| {
        arg.get_long().is_some_and(|long| word == format!("--{long}"))
            || arg.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    let mut waiting = None;
    let mut operands = 0;
    for word in before {
        let option = command.get_arguments().find(|arg| is_called(arg, word));
        operands += usize::from(option.is_none() && waiting.is_none());
        waiting = option.filter(|arg| arg.get_action().takes_values());
    }
    let repeated = || command.get_positionals().last().filter(|arg| matches!(arg.get_action(), ArgAction::Append));
    let fresh = waiting.or_else(|| command.get_positionals().nth(operands));
    fresh.map(|arg| (arg, false)).or_else(|| Some((repeated()?, true)))
}

/// An operand or an option, with its help and its default.
fn argument(arg: &Arg) -> Offer {
    let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if let [default] = arg.get_default_values()
        && arg.get_action().takes_values()
        && !arg.is_hide_default_value_set()
    {
        help += &format!(" [default: {}]", default.to_string_lossy());
    }
    let flag = arg.get_long().map(|long| format!("--{long}")).or_else(|| Some(format!("-{}", arg.get_short()?)));
    let short = arg.get_long().and(arg.get_short()).map(|short| format!("-{short}, ")).unwrap_or_default();
    Offer { value: flag, name: short + &arg.to_string().replace(['<', '>'], ""), ..Offer::new("", help.trim()) }
}

/// What an argument may be, unless that is any word or number.
fn values(command: &Command, arg: &Arg, last: &str, sources: &Sources, picker: &mut Picker) -> Option<Suggestion> {
    let possible = arg.get_possible_values();
    if !possible.is_empty() {
        let offers = possible
            .iter()
            .filter(|value| !value.is_hide_set())
            .map(|value| Offer::new(value.get_name(), &value.get_help().map(ToString::to_string).unwrap_or_default()));
        return Some(Suggestion::among(offers, last));
    }
    if paths::takes_list(arg) && !arg.is_positional() && last.is_empty() {
        return list("list:", picker).map(|lists| Suggestion { is_narrowed: false, ..lists });
    }
    if !paths::takes_file(arg) {
        return None;
    }
    if ModelSpec::from(last).is_on_hub() {
        return Some(Suggestion::default());
    }
    let named = if arg.is_positional() { named_values(command.get_name(), sources) } else { Vec::new() };
    let mut named = offers::matching(named, last);
    named.retain(|_| !last.contains('/'));
    let mut files = Suggestion::files("", last, picker);
    if last.is_empty() {
        files.offers.iter_mut().for_each(|offer| offer.group = "Files");
    }
    // Models have a menu of their own, so `open` leads with the files.
    let place = if last.is_empty() && command.get_name() == "open" { files.offers.len() } else { 0 };
    files.offers.splice(place..place, named);
    Some(files)
}

/// What a command takes by name in place of a file.
fn named_values(command: &str, sources: &Sources) -> Vec<Offer> {
    match command {
        "theme" => sources.look.themes().iter().map(|name| Offer::new(name, "").under("Themes")).collect(),
        "lesson" => lesson::names().map(|name| Offer::new(name, "").under("Lessons")).collect(),
        "open" => {
            let open = sources.session.workspace.entries().iter().map(|entry| {
                let name = picker::quoted(&text::typeable(&entry.name));
                Offer::new(&name, "open now").under("Models")
            });
            let samples = samples::ALL.iter().map(|sample| Offer::new(&sample.spec(), sample.about).under("Models"));
            open.chain(samples).collect()
        }
        _ => Vec::new(),
    }
}

/// The lists that a word may name, if it starts as `list:NAME` or `@FILE` does.
fn list(last: &str, picker: &mut Picker) -> Option<Suggestion> {
    if let Some(path) = last.strip_prefix('@') {
        return Some(Suggestion::files("@", path, picker));
    }
    let lists = built_in_lists::all()
        .map(|list| Offer::new(&format!("list:{}", list.name), &list.items().take(6).collect::<Vec<_>>().join(" ")));
    last.starts_with("list:").then(|| Suggestion::among(lists, last))
}

/// An example from a command's help that can be typed here as it stands.
pub fn example(command: &Command) -> Option<String> {
    let help = command.get_after_help()?.to_string();
    let mut examples = help.lines().filter_map(|line| line.trim().strip_prefix("firth "));
    let fits = |line: &&str| {
        line.starts_with(&format!("{} ", command.get_name()))
            && ["'", "--export", "--format"].iter().all(|for_shell| !line.contains(for_shell))
    };
    examples.find(fits).map(String::from)
}
