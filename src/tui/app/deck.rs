//! The views that have been opened, and which of them is in sight.

use crate::error::{Error, Result};
use crate::query::Query;
use crate::tui::events::{JobEvent, TicketId};
use crate::tui::host::Hosted;
use crate::tui::panes::{self, PANES};
use crate::tui::session::Session;
use crate::workspace::Entry;

/// A pane, and which of its views: the first is its home, and the one after its last is the plain table of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Place {
    pane: usize,
    view: usize,
}

/// The open views: at most one of each kind.
pub struct Deck {
    /// The view in sight is the last, and the others stand in the order in which they were left.
    open: Vec<(Place, Box<dyn Hosted>)>,
    /// Where Esc goes, the nearest last.
    way_back: Vec<Place>,
}

impl Default for Deck {
    fn default() -> Self {
        Self { open: vec![(Place::default(), (PANES[0].home)())], way_back: Vec::new() }
    }
}

impl Deck {
    fn top(&self) -> usize {
        self.open.len() - 1
    }

    fn place(&self) -> Place {
        self.open[self.top()].0
    }

    /// The view in sight.
    pub fn shown(&self) -> &dyn Hosted {
        &*self.open[self.top()].1
    }

    /// The view in sight.
    pub fn shown_mut(&mut self) -> &mut dyn Hosted {
        let top = self.top();
        &mut *self.open[top].1
    }

    /// The number of the pane in sight.
    pub fn pane(&self) -> usize {
        self.place().pane
    }

    /// The number of the view in sight among its pane's.
    #[cfg(test)]
    pub fn view(&self) -> usize {
        self.place().view
    }

    /// Every open view.
    pub fn views(&self) -> impl DoubleEndedIterator<Item = &dyn Hosted> {
        self.open.iter().map(|(_, view)| &**view)
    }

    /// Every open view.
    pub fn views_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn Hosted>> {
        self.open.iter_mut().map(|(_, view)| view)
    }

    /// Whether any view of a pane is open.
    pub fn has_opened(&self, pane: usize) -> bool {
        self.open.iter().any(|(place, _)| place.pane == pane)
    }

    /// Shows a pane as it was left.
    pub fn show_pane(&mut self, pane: usize) {
        if pane < PANES.len() {
            let last_shown = self.open.iter().map(|(place, _)| *place).rfind(|place| place.pane == pane);
            self.way_back.clear();
            self.raise(last_shown.unwrap_or(Place { pane, view: 0 }), None);
        }
    }

    /// Shows a query in the view that is meant for it, or else as plain rows in the pane in sight. With
    /// `returnable`, Esc comes back from it.
    pub fn show(&mut self, query: &Query, session: &mut Session, returnable: bool) -> Result<()> {
        let own = PANES.iter().enumerate().find_map(|(pane, entry)| {
            entry.views.iter().enumerate().find_map(|(view, open)| Some((Place { pane, view }, open(query, session)?)))
        });
        let plain = Place { pane: self.pane(), view: PANES[self.pane()].views.len() };
        let (place, view) = own.unwrap_or_else(|| (plain, panes::plain_rows(query, session)));
        if self.open.iter().any(|(open, view)| *open == place && view.main().is_long()) {
            return Err(Error::new("such a job is running already").hint("wait for it, or cancel it with Ctrl-C"));
        }
        if place != self.place() {
            self.way_back.retain(|earlier| returnable && *earlier != place);
            self.way_back.extend((returnable || place == plain).then(|| self.place()));
        }
        self.raise(place, Some(view));
        Ok(())
    }

    /// Whether a query has a view of its own.
    pub fn has_view_for(query: &Query, session: &Session) -> bool {
        let mut scratch = Session::default();
        scratch.workspace = session.workspace.clone();
        PANES.iter().flat_map(|pane| pane.views).any(|open| open(query, &mut scratch).is_some())
    }

    /// Whether Esc leads anywhere. It never leaves a running job out of reach.
    pub fn can_go_back(&self) -> bool {
        !self.shown().main().is_long() && (!self.way_back.is_empty() || self.place().view > 0)
    }

    /// Goes back to the view that led here, or to the pane's home.
    pub fn go_back(&mut self) {
        if self.can_go_back() {
            let left = self.place();
            let home = Place { view: 0, ..self.place() };
            let back = self.way_back.pop().unwrap_or(home);
            self.raise(back, None);
            self.open.retain(|(place, _)| *place != left || left == home || left == back);
        }
    }

    /// Closes the views that would show one model's answer under another's name.
    pub fn close_outdated(&mut self, session: &Session) {
        if self.shown().is_outdated(session) {
            self.raise(Place { view: 0, ..self.place() }, None);
        }
        self.open.retain(|(_, view)| !view.is_outdated(session));
    }

    /// Passes news of a job to the view that waits for it, and gives the models that it made. Other news is
    /// handed back.
    pub fn receive(&mut self, id: TicketId, mut update: JobEvent) -> Result<Vec<Entry>, JobEvent> {
        for (_, view) in &mut self.open {
            match view.receive(id, update) {
                Err(unclaimed) => update = unclaimed,
                claimed => return claimed,
            }
        }
        Err(update)
    }

    /// Brings a place into sight: with a new view, the one that it has, or else its pane's home.
    fn raise(&mut self, mut place: Place, fresh: Option<Box<dyn Hosted>>) {
        self.shown_mut().hide();
        if fresh.is_none() && self.open.iter().all(|(open, _)| *open != place) {
            place.view = 0;
        }
        let old = self.open.iter().position(|(open, _)| *open == place).map(|at| self.open.remove(at).1);
        self.open.push((place, fresh.or(old).unwrap_or_else(PANES[place.pane].home)));
    }
}
