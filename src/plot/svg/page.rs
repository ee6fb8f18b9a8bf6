//! The SVG elements that a plot is made of, and their colours on white paper.

use crate::plot::Ink;
use crate::text;

/// Text and ordinary points.
pub const BLACK: &str = "#1f2328";
/// What gives bearings.
pub const GREY: &str = "#6e7781";
/// Grid lines.
pub const PALE: &str = "#e6e9ed";

/// Okabe and Ito's colours, which the colour-blind can tell apart, darkened to be read as text.
pub const SERIES: [&str; 8] = ["#0072b2", "#d55e00", "#008561", "#b3538a", "#a87400", "#45aee6", "#6b4c9a", "#4c5661"];
/// A scale from low to high, which grows lighter all the way.
const RAMP: [&str; 7] = ["#3b1f78", "#33509b", "#1d7a9c", "#1f9a7e", "#5fae43", "#b5a616", "#f0a030"];

/// An ink's colour.
pub fn colour(ink: Ink) -> String {
    match ink {
        Ink::Plain => BLACK.into(),
        Ink::Faint => "#8c959f".into(),
        Ink::Accent => SERIES[0].into(),
        Ink::Selected => SERIES[1].into(),
        Ink::Marked => BLACK.into(),
        Ink::Ramp(share) => RAMP[(share * (RAMP.len() - 1) as f64).round() as usize % RAMP.len()].into(),
        Ink::Series(group) => SERIES[group % SERIES.len()].into(),
        Ink::Signed(lean) => {
            let end = if lean < 0.0 { [0.0, 94.0, 178.0] } else { [213.0, 74.0, 0.0] };
            let [red, green, blue] = end.map(|end| (135.0 + (end - 135.0) * lean.abs().min(1.0).sqrt()) as u8);
            format!("#{red:02x}{green:02x}{blue:02x}")
        }
    }
}

/// A colour that is dark enough to be read over specks of itself.
pub fn darkened(colour: &str) -> String {
    let [_, red, green, blue] = u32::from_str_radix(colour.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
    let [red, green, blue] = [red, green, blue].map(|part| part / 8 * 5);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Any text as XML that shows it and does nothing else.
pub fn escape(words: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\u{fffe}", "\u{fffd}"), ("\u{ffff}", "\u{fffd}")];
    entities.iter().fold(text::escape(words).into(), |words: String, (from, to)| words.replace(from, to))
}

/// How a line of text is set.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    /// Its size in pixels.
    pub size: f64,
    /// Its colour.
    pub colour: &'a str,
    /// Whether it ends (−1), is centred (0) or starts (1) at its place.
    pub side: f64,
}

/// Elements, one a line, in the order of their painting.
#[derive(Default)]
pub struct Page(pub Vec<String>);

impl Page {
    /// A line of text whose middle is at the height of `y`.
    pub fn text(&mut self, [x, y]: [f64; 2], words: &str, Type { size, colour, side }: Type) {
        let anchor = ["end", "middle", "start"][(side + 1.0) as usize];
        let baseline = y + 0.33 * size;
        let words = escape(words);
        self.0.push(format!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">{words}</text>"#
        ));
    }

    /// The same in bold, with a white rim that lifts it off a crowd.
    pub fn name(&mut self, at: [f64; 2], words: &str, style: Type) {
        self.0.push(r##"<g font-weight="bold" stroke="#ffffff" stroke-width="3.5" paint-order="stroke">"##.into());
        self.text(at, words, style);
        self.0.push("</g>".into());
    }

    /// Many specks as one path, in a few bytes each: whole half-pixels, each counted from the speck before. The same
    /// path lies blurred under it, which tints the paper where they are thick.
    pub fn dust(&mut self, places: impl Iterator<Item = [f64; 2]>, colour: &str, diameter: f64) {
        let mut last = [0, 0];
        let step = |at: [f64; 2]| {
            let [x, y] = at.map(|pixels| (2.0 * pixels).round() as i64);
            let [from_x, from_y] = std::mem::replace(&mut last, [x, y]);
            format!("m{} {}h0", x - from_x, y - from_y)
        };
        let steps: String = places.map(step).collect();
        let (id, width) = (self.0.len(), 2.0 * diameter);
        self.0.extend([
            format!(r#"<filter id="haze{id}" filterUnits="userSpaceOnUse" x="0" y="0" width="200%" height="200%"><feGaussianBlur stdDeviation="9"/></filter>"#),
            format!(r#"<defs><path id="dust{id}" d="M0 0{steps}"/></defs>"#),
            format!(r#"<g transform="scale(0.5)" stroke="{colour}">"#),
            format!(r##"<use href="#dust{id}" stroke-width="12" stroke-opacity="0.3" filter="url(#haze{id})"/>"##),
            format!(r##"<use href="#dust{id}" stroke-width="{width}" stroke-opacity="0.8"/>"##),
            "</g>".into(),
        ]);
    }

    /// A line through some places.
    pub fn line(&mut self, through: &[[f64; 2]], colour: &str, width: f64) {
        let points = coordinates(through);
        self.0.push(format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#));
    }

    /// A rectangle from its top left corner.
    pub fn rectangle(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], colour: &str, opacity: f64) {
        self.0.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}" fill-opacity="{opacity:.2}"/>"#
        ));
    }

    /// The head of an arrow that runs from one place to another.
    pub fn arrowhead(&mut self, from: [f64; 2], [x, y]: [f64; 2], colour: &str) {
        let heading = (y - from[1]).atan2(x - from[0]);
        let barb = |turn: f64| [x - 13.0 * (heading + turn).cos(), y - 13.0 * (heading + turn).sin()];
        self.0.push(format!(
            r#"<polygon points="{}" fill="{colour}"/>"#,
            coordinates(&[[x, y], barb(0.33), barb(-0.33)])
        ));
    }

    /// A disc, which gives its name, if it has one, when it is pointed at.
    pub fn disc(&mut self, at: [f64; 2], radius: f64, colour: &str, name: &str) {
        self.circle(at, &format!(r#"r="{radius}" fill="{colour}""#), name);
    }

    /// The same, small and pale enough for a label to be read over it.
    pub fn speck(&mut self, at: [f64; 2], colour: &str, name: &str) {
        self.circle(at, &format!(r#"r="1.7" fill="{colour}" fill-opacity="0.35""#), name);
    }

    fn circle(&mut self, [x, y]: [f64; 2], attributes: &str, name: &str) {
        let title = if name.is_empty() { String::new() } else { format!("<title>{}</title>", escape(name)) };
        self.0.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" {attributes}>{title}</circle>"#));
    }
}

fn coordinates(places: &[[f64; 2]]) -> String {
    places.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}
