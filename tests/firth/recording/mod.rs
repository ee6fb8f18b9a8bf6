//! Records the README's picture from the real program: `cargo test --test firth recording -- --ignored`.

mod film;
mod glyphs;

use film::Film;

use crate::support::Folder;
use crate::terminal::Terminal;

/// Seconds between the letters of a typed text.
const LETTER: f64 = 0.16;

/// What is done, what the screen then has to show, and for how many seconds.
const SCENES: &[(Input, &str, f64)] = &[
    (Input::Keys(""), "lie close together", 3.0),
    (Input::Text("frog"), "toad", 1.5),
    (Input::Keys("\r\t"), "evidence from the counts", 2.5),
    (Input::Keys("\t/"), "Analogy", 0.4),
    (Input::Text("paris-france+japan"), "tokyo", 3.0),
    (Input::Keys("\x1b"), "tokyo", 0.1),
    (Input::Keys("4"), "PPMI", 2.5),
    (Input::Keys("5"), "she", 2.5),
    (Input::Text(":map"), "map", 1.2),
    (Input::Text(" --all"), "--all", 0.6),
    (Input::Keys("\r"), "regions", 3.5),
];

enum Input {
    /// Sent at once.
    Keys(&'static str),
    /// Typed, with a frame for each letter.
    Text(&'static str),
}

#[test]
#[ignore = "rewrites docs/explorer.svg"]
fn the_readmes_picture_is_recorded() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, "read ready; exec $FIRTH --theme dark --colours true");
    terminal.resize(100, 28).send("\n");
    let mut film = Film::default();
    for (input, shown, seconds) in SCENES {
        match input {
            Input::Keys(keys) => drop(terminal.send(keys)),
            Input::Text(text) => {
                for letter in text.chars() {
                    film.add(terminal.send(&letter.to_string()).screen(), LETTER);
                }
            }
        }
        film.add(terminal.wait_for(shown).screen(), *seconds);
    }
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/explorer.svg"), film.svg()).unwrap();
}
