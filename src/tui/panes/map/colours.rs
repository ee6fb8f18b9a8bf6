//! Choosing what a map's colours show.

use crate::model::Column;
use crate::query::map::Colour;
use crate::tui::session::Session;
use crate::tui::view::Reply;

fn columns(session: &Session) -> impl Iterator<Item = &Column> {
    session.model().and_then(|model| model.words.records()).into_iter().flat_map(|records| records.other_columns())
}

/// Whether the current model has any column to colour by.
pub fn has_columns(session: &Session) -> bool {
    columns(session).next().is_some()
}

/// Whether the current model has the column, if a colouring needs one.
pub fn suits(colour: &Colour, session: &Session) -> bool {
    let Colour::Column(name) = colour else { return true };
    columns(session).any(|column| column.name() == name)
}

/// A menu of the current model's columns, and some other colourings.
pub fn menu(others: impl IntoIterator<Item = Colour>, session: &Session) -> Reply {
    let column = |column: &Column| (Colour::Column(column.name().into()).to_string(), column.kind().title().into());
    let other = |colour: Colour| {
        let remark = match colour {
            Colour::Cluster => "groups in the whole space",
            Colour::List => "the list that each came from",
            Colour::Bias => "the lean along a direction",
            Colour::None | Colour::Column(_) => "",
        };
        (colour.to_string(), remark.into())
    };
    // A collection seldom has the words that make a direction.
    let others = others.into_iter().filter(|colour| *colour != Colour::Bias || !has_columns(session));
    Reply::Choose { title: "colour by", items: columns(session).map(column).chain(others.map(other)).collect() }
}
