//! Screens of a terminal as one SVG that plays them in a loop. Where nothing is animated, it shows the first.

use std::collections::BTreeMap;

use vt100::{Cell, Color, Screen};

use super::glyphs::{self, HEIGHT, Shape, WIDTH};

const MARGIN: usize = 12;

#[derive(Default)]
pub struct Film {
    /// The drawing of each distinct row. Most rows are in many frames.
    rows: Vec<String>,
    /// Each frame's rows by their places among those, and its seconds.
    frames: Vec<(Vec<usize>, f64)>,
    columns: usize,
    paper: String,
}

impl Film {
    /// Adds a frame.
    pub fn add(&mut self, screen: &Screen, seconds: f64) {
        let lines = (0..).take_while(|&row| screen.cell(row, 0).is_some());
        let lines: Vec<Vec<&Cell>> = lines.map(|row| (0..).map_while(|at| screen.cell(row, at)).collect()).collect();
        self.columns = lines[0].len();
        self.paper = hex(lines[lines.len() - 1][0].bgcolor());
        let mut frame = Vec::new();
        for cells in lines {
            let row = [papers(&cells, &self.paper), shapes(&cells), letters(&cells)].concat();
            frame.push(self.rows.iter().position(|known| *known == row).unwrap_or_else(|| {
                self.rows.push(row);
                self.rows.len() - 1
            }));
        }
        self.frames.push((frame, seconds));
    }

    /// The frames stand side by side, and slide past a window.
    pub fn svg(&self) -> String {
        let [width, height] = [self.columns * WIDTH + 2 * MARGIN, self.frames[0].0.len() * HEIGHT + 2 * MARGIN];
        let total: f64 = self.frames.iter().map(|(_, seconds)| seconds).sum();
        let (mut moves, mut strip, mut elapsed) = (String::new(), String::new(), 0.0);
        for (number, (rows, seconds)) in self.frames.iter().enumerate() {
            let left = number * width;
            moves += &format!("{:.2}%{{transform:translateX(-{left}px)}}", 100.0 * elapsed / total);
            let row = |(line, row): (usize, &usize)| format!(r##"<use href="#r{row}" y="{}"/>"##, line * HEIGHT);
            let rows: String = rows.iter().enumerate().map(row).collect();
            strip += &format!("<g transform=\"translate({} {MARGIN})\">{rows}</g>\n", left + MARGIN);
            elapsed += seconds;
        }
        let rows: String = self.rows.iter().zip(0..).map(|(row, id)| format!("<g id=\"r{id}\">{row}</g>\n")).collect();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-size="16.5" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" stroke-linecap="round">
<style>@keyframes play{{{moves}}}#strip{{animation:play {total:.1}s step-end infinite}}@media(prefers-reduced-motion){{#strip{{animation:none}}}}</style>
<rect width="{width}" height="{height}" rx="8" fill="{paper}"/>
<defs>
{rows}</defs>
<g id="strip">
{strip}</g>
</svg>
"#,
            paper = self.paper
        )
    }
}

fn hex(colour: Color) -> String {
    let Color::Rgb(red, green, blue) = colour else { return "none".into() };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn ink(cell: &Cell) -> String {
    hex(if cell.inverse() { cell.bgcolor() } else { cell.fgcolor() })
}

fn paper(cell: &Cell) -> String {
    hex(if cell.inverse() { cell.fgcolor() } else { cell.bgcolor() })
}

fn letter(cell: &Cell) -> char {
    cell.contents().chars().next().unwrap_or(' ')
}

/// The stretches of a row in which `key` is the same, each with its x.
fn runs<'a, K: PartialEq>(cells: &'a [&'a Cell], key: impl Fn(&Cell) -> K) -> Vec<(usize, &'a [&'a Cell])> {
    let place = |x: &mut usize, run: &'a [&'a Cell]| Some((std::mem::replace(x, *x + run.len() * WIDTH), run));
    cells.chunk_by(|a, b| key(a) == key(b)).scan(0, place).collect()
}

fn papers(cells: &[&Cell], usual: &str) -> String {
    let unusual = runs(cells, paper).into_iter().filter(|(_, run)| paper(run[0]) != usual);
    let patch = |(x, run): (usize, &[&Cell])| {
        format!(r#"<path d="M{x} 0h{}v{HEIGHT}H{x}" fill="{}"/>"#, run.len() * WIDTH, paper(run[0]))
    };
    unusual.map(patch).collect()
}

/// Lines, bars and braille, as one path for each colour and kind.
fn shapes(cells: &[&Cell]) -> String {
    let mut paths = BTreeMap::<String, String>::new();
    for (x, run) in runs(cells, |cell| (letter(cell), ink(cell))) {
        let Some(Shape { path, stroke, opacity }) = glyphs::shape(letter(run[0]), x, run.len()) else { continue };
        let ink = ink(run[0]);
        let paint = match stroke {
            Some(width) => format!(r#"stroke="{ink}" stroke-width="{width}" fill="none""#),
            None => format!(r#"fill="{ink}" opacity="{opacity}""#),
        };
        *paths.entry(paint).or_default() += &path;
    }
    paths.iter().map(|(paint, path)| format!(r#"<path d="{path}" {paint}/>"#)).collect()
}

/// Each word is stretched over its cells, so that the reader's font cannot move the columns.
fn letters(cells: &[&Cell]) -> String {
    let is_letter = |cell: &Cell| letter(cell) != ' ' && glyphs::shape(letter(cell), 0, 1).is_none();
    let words = runs(cells, |cell| (is_letter(cell), ink(cell), cell.bold()));
    let word = |(x, run): (usize, &[&Cell])| {
        let text: String = run.iter().map(|cell| cell.contents()).collect();
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        let weight = if run[0].bold() { r#" font-weight="bold""# } else { "" };
        format!(
            r#"<text x="{x}" y="15" textLength="{}" fill="{}"{weight}>{text}</text>"#,
            run.len() * WIDTH,
            ink(run[0])
        )
    };
    words.into_iter().filter(|(_, run)| is_letter(run[0])).map(word).collect()
}
