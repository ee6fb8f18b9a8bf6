//! Key bindings. Dispatch, the footer and the help screen all come from tables of these.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

/// Keys, what they do, and how that is described.
#[derive(Clone, Copy, Debug)]
pub struct Binding<A> {
    /// The keys' [names](name), between spaces. The footer shows the first.
    pub keys: &'static str,
    /// What they do.
    pub action: A,
    /// A word or two for the footer, or nothing to be left out of it.
    pub label: &'static str,
    /// A line for the help screen.
    pub help: &'static str,
    /// The command that does the same, if one does. The palette shows the key beside it.
    pub command: &'static str,
}

/// A row of a table of bindings.
pub const fn bind<A>(keys: &'static str, action: A, label: &'static str, help: &'static str) -> Binding<A> {
    Binding { keys, action, label, help, command: "" }
}

impl<A: Copy> Binding<A> {
    /// This binding, as the key for a command.
    #[must_use]
    pub const fn like(self, command: &'static str) -> Self {
        Self { command, ..self }
    }

    /// The binding without its action, for the footer and the help.
    pub fn hint(&self) -> Hint {
        bind(self.keys, (), self.label, self.help).like(self.command)
    }
}

/// A binding as it is described.
pub type Hint = Binding<()>;

/// What a key does in a table.
pub fn find<A: Copy>(table: &[Binding<A>], key: &str) -> Option<A> {
    table.iter().find(|binding| binding.keys.split(' ').any(|name| name == key)).map(|binding| binding.action)
}

/// The keys that are not characters, by name.
pub const NAMED: [(&str, KeyCode); 16] = [
    ("space", KeyCode::Char(' ')),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("shift-tab", KeyCode::BackTab),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("↑", KeyCode::Up),
    ("↓", KeyCode::Down),
    ("←", KeyCode::Left),
    ("→", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pgup", KeyCode::PageUp),
    ("pgdn", KeyCode::PageDown),
    ("f1", KeyCode::F(1)),
];

/// A key's name: `a`, `G`, `enter`, `↑`, `ctrl-c`. It is empty for a key that nothing can be bound to.
pub fn name(key: KeyEvent) -> String {
    let bare = match (NAMED.iter().find(|(_, code)| *code == key.code), key.code) {
        (Some((name, _)), _) => (*name).into(),
        (None, KeyCode::Char(letter)) if letter.is_ascii() => letter.to_string(),
        _ => return String::new(),
    };
    let held = [(KeyModifiers::CONTROL, "ctrl-"), (KeyModifiers::ALT, "alt-")];
    held.iter()
        .filter(|(modifier, _)| key.modifiers.contains(*modifier))
        .map(|(_, prefix)| *prefix)
        .chain([&*bare])
        .collect()
}

/// A movement of a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    First,
    Last,
    /// To the item that was clicked, by the number that was given to [`Screen::clickable`](super::screen::Screen).
    To(usize),
}

/// The keys that move a cursor, in a view or a menu.
pub const MOTIONS: &[Binding<Motion>] = &[
    bind("↑ k ctrl-p", Motion::Up, "", "up"),
    bind("↓ j ctrl-n", Motion::Down, "", "down"),
    bind("← h", Motion::Left, "", "left"),
    bind("→ l", Motion::Right, "", "right"),
    bind("pgup", Motion::PageUp, "", "a page up"),
    bind("pgdn", Motion::PageDown, "", "a page down"),
    bind("g home", Motion::First, "", "to the first row"),
    bind("G end", Motion::Last, "", "to the last row"),
];

/// What the mouse does, for a view that follows it more closely than by clicks on items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    Press,
    Drag,
    Release,
    /// A notch of the wheel: 1 is up, and −1 down.
    Wheel(i32),
}

impl Pointer {
    /// What an event of the left button or the wheel does.
    pub fn of(kind: MouseEventKind) -> Option<Self> {
        match kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Self::Press),
            MouseEventKind::Drag(MouseButton::Left) => Some(Self::Drag),
            MouseEventKind::Up(MouseButton::Left) => Some(Self::Release),
            MouseEventKind::ScrollUp => Some(Self::Wheel(1)),
            MouseEventKind::ScrollDown => Some(Self::Wheel(-1)),
            _ => None,
        }
    }
}
