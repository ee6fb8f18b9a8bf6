//! The keys while a lesson asks a question or covers the pane.

use crossterm::event::KeyEvent;

use super::quiz::Taken;
use crate::error::Result;
use crate::tui::app::App;
use crate::tui::keys::{Hint, bind};
use crate::tui::widgets::Field;

/// The keys that still work when the pane is covered, since they do not act on it.
const OVER_A_COVER: &str = "> < : ? f1 q M tab shift-tab 1 2 3 4 5 6 7 8 9 ctrl-r ctrl-c ctrl-z ctrl-l";

impl App {
    /// Acts on a key if the lesson has the keys, or gives `None` if the pane has.
    pub(in crate::tui::app) fn press_in_lesson(&mut self, key: KeyEvent, name: &str) -> Option<Result<()>> {
        let player = self.player.as_mut()?;
        let is_covered = player.covers_pane();
        if name == "ctrl-c" {
            player.destination = None;
        }
        let taken = match &mut player.quiz {
            Some(quiz) if quiz.has_keys() => quiz.press(key, name),
            Some(quiz) if is_covered && name == "enter" => {
                quiz.field.resume();
                Taken::Yes
            }
            _ if !is_covered => return None,
            _ if OVER_A_COVER.split(' ').any(|known| known == name) => Taken::No,
            _ => Taken::Yes,
        };
        Some(match taken {
            Taken::Yes => Ok(()),
            Taken::No => self.press_everywhere(name),
            Taken::Guess(guess) => self.reveal(Some(guess)),
        })
    }

    /// The keys for the footer, if the lesson has the keys.
    pub(in crate::tui::app) fn lesson_hints(&self) -> Option<Vec<Hint>> {
        let player = self.player.as_ref()?;
        let hints: &[_] = match &player.quiz {
            Some(quiz) if quiz.has_keys() => return Some(quiz.hints(!player.covers_pane())),
            _ if !player.covers_pane() => return None,
            _ if player.destination.is_some() => &[("ctrl-c", "stop here")],
            Some(_) => &[("enter", "answer"), (">", "reveal"), ("<", "previous"), ("q", "quit"), ("?", "help")],
            None => &[(">", "next"), ("<", "previous"), ("tab", "look around"), ("q", "quit"), ("?", "help")],
        };
        Some(hints.iter().map(|&(keys, label)| bind(keys, (), label, "")).collect())
    }

    /// The field in which an answer is being typed, if one is.
    pub(in crate::tui::app) fn answer_field(&mut self) -> Option<&mut Field> {
        let quiz = self.player.as_mut()?.quiz.as_mut()?;
        (quiz.has_keys() && quiz.exercise.choices.is_empty()).then_some(&mut quiz.field)
    }

    /// Uncovers the pane, in which something is to be shown. If that is the user's doing, it gets the keys too.
    pub(in crate::tui::app) fn leave_for_pane(&mut self) {
        let Some(player) = &mut self.player else { return };
        player.is_covering = false;
        if !player.is_performing() {
            player.quiz.iter_mut().for_each(|quiz| quiz.field.stop());
        }
    }
}
