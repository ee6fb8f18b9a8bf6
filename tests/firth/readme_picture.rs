//! Draws the README's picture from the real program: `cargo test --test firth readme_picture -- --ignored`.

use std::fmt::Write;

use vt100::{Cell, Color};

use crate::support::Folder;
use crate::terminal::Terminal;

const CELL: [f64; 2] = [9.0, 19.0];
const MARGIN: f64 = 12.0;

#[test]
#[ignore = "rewrites docs/explorer.svg"]
fn the_readmes_picture_is_drawn() {
    let folder = Folder::new();
    let mut terminal =
        Terminal::start(&folder, "exec $FIRTH --theme dark --colours true -i analogy king - man + woman");
    let screen = terminal.wait_for("with no arithmetic").screen();
    let rows = 24;
    let columns = 80;
    let [width, height] = [f64::from(columns) * CELL[0] + 2.0 * MARGIN, f64::from(rows) * CELL[1] + 2.0 * MARGIN];
    let background = hex(screen.cell(rows - 1, 0).unwrap().bgcolor());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-size=\"15\" \
         font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{background}\"/>\n"
    );
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let at = [MARGIN + f64::from(column) * CELL[0], MARGIN + f64::from(row) * CELL[1]];
        draw(&mut svg, screen.cell(row, column).unwrap(), at, &background).unwrap();
    }
    assert!(screen.contents().contains("queen"));
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/explorer.svg"), svg + "</svg>\n").unwrap();
}

fn hex(colour: Color) -> String {
    let Color::Rgb(red, green, blue) = colour else { return "none".into() };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Lines, bars and braille are drawn as shapes, so that the picture does not depend on the reader's fonts.
fn draw(svg: &mut String, cell: &Cell, [x, y]: [f64; 2], background: &str) -> std::fmt::Result {
    let [w, h] = CELL;
    let ink = hex(cell.fgcolor());
    let paper = hex(cell.bgcolor());
    if paper != background {
        writeln!(svg, "<path d=\"M{x} {y}h{}v{h}H{x}\" fill=\"{paper}\"/>", w + 0.5)?;
    }
    let cx = x + w / 2.0;
    let cy = y + h / 2.0;
    let right = x + w;
    let bottom = y + h;
    let line = match cell.contents().chars().next().unwrap_or(' ') {
        ' ' => return Ok(()),
        '─' => format!("M{x} {cy}H{right}"),
        '│' => format!("M{cx} {y}V{bottom}"),
        '╭' => format!("M{cx} {bottom}Q{cx} {cy} {right} {cy}"),
        '╮' => format!("M{cx} {bottom}Q{cx} {cy} {x} {cy}"),
        '╰' => format!("M{cx} {y}Q{cx} {cy} {right} {cy}"),
        '╯' => format!("M{cx} {y}Q{cx} {cy} {x} {cy}"),
        bar @ ('━' | '╸' | '╺') => {
            let from = if bar == '╺' { cx } else { x };
            let to = if bar == '╸' { cx } else { right + 0.5 };
            return writeln!(svg, "<path d=\"M{from} {cy}H{to}\" stroke=\"{ink}\" stroke-width=\"4\"/>");
        }
        braille @ '\u{2800}'..='\u{28ff}' => {
            let places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)].into_iter().zip(0..);
            let dot = |((across, down), _)| {
                format!("M{} {}h2", x + 1.0 + 4.5 * f64::from(across), y + 2.0 + 4.75 * f64::from(down))
            };
            places.filter(|(_, bit)| u32::from(braille) >> bit & 1 == 1).map(dot).collect()
        }
        letter => {
            let weight = if cell.bold() { " font-weight=\"bold\"" } else { "" };
            return writeln!(
                svg,
                "<text x=\"{x}\" y=\"{}\" fill=\"{ink}\"{weight}>&#{};</text>",
                y + 14.5,
                u32::from(letter)
            );
        }
    };
    writeln!(svg, "<path d=\"{line}\" stroke=\"{ink}\" stroke-width=\"1.4\" fill=\"none\"/>")
}
