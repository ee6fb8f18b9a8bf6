//! Choosing a list of words or of pairs, in the same way in every view.

use crate::error::Result;
use crate::model::Term;
use crate::query::paths;
use crate::syntax::built_in_lists;
use crate::syntax::list::{List, Pair};
use crate::tui::session::Session;
use crate::tui::view::Reply;

/// The menu item that leads to typing a list.
pub const TYPE_OWN: &str = "your own…";
/// The menu item for the marked words.
const MARKED: &str = "the marked words";

fn built_in(of_pairs: bool) -> impl Iterator<Item = (String, String)> {
    let lists = built_in_lists::all().filter(move |list| list.has_pairs() == of_pairs);
    lists.map(|list| (format!("list:{}", list.name), list.items().take(8).collect::<Vec<_>>().join(" ")))
}

/// A menu of lists of pairs.
pub fn pair_menu(title: &'static str) -> Reply {
    let own = (TYPE_OWN.into(), "big:small,huge:tiny or @FILE".into());
    Reply::Choose { title, items: [own].into_iter().chain(built_in(true)).collect() }
}

/// A menu of lists of words, with some items of the view's own.
pub fn word_menu(others: Vec<(String, String)>, session: &Session) -> Reply {
    let own = (TYPE_OWN.into(), "a,b,c or @FILE".into());
    let marked = (!session.marked.is_empty()).then(|| (MARKED.into(), List::of(&session.marked).to_string()));
    Reply::Choose {
        title: "words",
        items: [own].into_iter().chain(marked).chain(others).chain(built_in(false)).collect(),
    }
}

/// Sets a list to what was chosen from either menu or typed, or asks for it to be typed.
pub fn accept(prompt: &'static str, text: &str, list: &mut List, session: &Session) -> Result<Reply> {
    match text {
        "" => {}
        TYPE_OWN => {
            return Ok(Reply::Ask {
                prompt,
                text: if let List::BuiltIn(_) = list { String::new() } else { list.to_string() },
            });
        }
        MARKED => *list = List::of(&session.marked),
        _ => *list = paths::list(text)?,
    }
    Ok(Reply::Done)
}

/// Whether the current model has both words of one of a list's pairs. A file is trusted to, as no view reads one.
pub fn has_pair(list: &List, session: &Session) -> bool {
    let is_known = |Pair(first, second): &Pair| session.find(first).is_some() && session.find(second).is_some();
    list.pairs_in_memory().is_none_or(|pairs| pairs.iter().any(is_known))
}

/// Whether the current model has any of a list's words. A file is trusted to, as no view reads one.
pub fn has_word(list: &List, session: &Session) -> bool {
    let is_known = |word: &Term| session.find(word).is_some();
    list.words_in_memory().is_none_or(|words| words.iter().any(is_known)) || has_pair(list, session)
}
