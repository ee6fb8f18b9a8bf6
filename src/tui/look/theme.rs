//! A style for each role, read from TOML and brought down to the colours that the terminal has.

use anstyle::{Ansi256Color, RgbColor};
use ratatui::style::{Color, Modifier, Style};
use toml::{Table, Value};

use super::Colours;
use crate::error::{Error, Result};
use crate::plot::Ink;

/// The themes in the binary, by name. The first gives any role that another leaves out.
pub const BUILT_IN: [(&str, &str); 6] = [
    ("default", include_str!("../../../themes/default.toml")),
    ("dark", include_str!("../../../themes/dark.toml")),
    ("light", include_str!("../../../themes/light.toml")),
    ("projector", include_str!("../../../themes/projector.toml")),
    ("colour-blind", include_str!("../../../themes/colour-blind.toml")),
    ("plain", include_str!("../../../themes/plain.toml")),
];

/// The styles of the roles that themes/default.toml describes.
#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub base: Style,
    pub faint: Style,
    pub accent: Style,
    pub title: Style,
    pub tab: Style,
    pub key: Style,
    pub selected: Style,
    pub matched: Style,
    pub marked: Style,
    pub positive: Style,
    pub negative: Style,
    pub note: Style,
    pub error: Style,
    heat: Vec<Style>,
    cold: Vec<Style>,
    series: Vec<Style>,
    ramp: Vec<Style>,
}

impl Theme {
    pub(super) fn new(roles: Table, colours: Colours) -> Result<Self> {
        let mut all: Table = BUILT_IN[0].1.parse().unwrap_or_default();
        if let Some(unknown) = roles.keys().find(|&role| !all.contains_key(role)) {
            let known: Vec<_> = all.keys().map(String::as_str).collect();
            return Err(
                Error::new(format!("there is no role `{unknown}`")).hint(format!("there are {}", known.join(", ")))
            );
        }
        all.extend(roles);
        let read = |role: &str, value: &Value| match value {
            Value::String(words) => style(words, colours),
            _ => Err(Error::new(format!("`{role}` must be a style in quotes, such as \"bold red\""))),
        };
        let one = |role| read(role, &all[role]);
        let many = |role| match &all[role] {
            Value::Array(styles) => styles.iter().map(|value| read(role, value)).collect(),
            value => read(role, value).map(|style| vec![style]),
        };
        Ok(Self {
            base: one("base")?,
            faint: one("faint")?,
            accent: one("accent")?,
            title: one("title")?,
            tab: one("tab")?,
            key: one("key")?,
            selected: one("selected")?,
            matched: one("matched")?,
            marked: one("marked")?,
            positive: one("positive")?,
            negative: one("negative")?,
            note: one("note")?,
            error: one("error")?,
            heat: many("heat")?,
            cold: many("cold")?,
            series: many("series")?,
            ramp: many("ramp")?,
        })
    }

    /// The style of a heat map's cell, for a value scaled to between −1 and 1. Zero is faint.
    pub fn heat(&self, share: f64) -> Style {
        let ramp = if share < 0.0 { &self.cold } else { &self.heat };
        let step = ((share.abs() * ramp.len() as f64) as usize).min(ramp.len().saturating_sub(1));
        ramp.get(step).copied().filter(|_| share != 0.0 && share.is_finite()).unwrap_or(self.faint)
    }

    /// The style of one end of a direction.
    pub fn signed(&self, value: f64) -> Style {
        if value < 0.0 { self.negative } else { self.positive }
    }

    /// How many groups have a colour of their own.
    pub fn palette(&self) -> usize {
        self.series.len().max(1)
    }

    /// The style of a plot's ink.
    pub fn ink(&self, ink: Ink) -> Style {
        match ink {
            Ink::Plain => Style::new(),
            Ink::Faint => self.faint,
            Ink::Accent => self.accent,
            Ink::Selected => self.matched,
            Ink::Marked => self.marked,
            Ink::Ramp(share) => {
                let step = (share * self.ramp.len().saturating_sub(1) as f64).round() as usize;
                self.ramp.get(step).copied().unwrap_or(self.accent)
            }
            Ink::Series(group) => group.checked_rem(self.series.len()).map_or(self.accent, |at| self.series[at]),
            Ink::Signed(lean) if lean.abs() < 0.2 => self.faint,
            Ink::Signed(lean) if lean.abs() < 0.6 => self.signed(lean),
            Ink::Signed(lean) => self.signed(lean).add_modifier(Modifier::BOLD),
        }
    }
}

fn style(words: &str, colours: Colours) -> Result<Style> {
    let mut style = Style::new();
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "bold" => style.add_modifier(Modifier::BOLD),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underline" => style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style.add_modifier(Modifier::REVERSED),
            "on" => style.bg(colour(words.next().unwrap_or_default(), colours)?),
            name => style.fg(colour(name, colours)?),
        };
    }
    Ok(style)
}

fn colour(name: &str, colours: Colours) -> Result<Color> {
    let colour = name.parse().map_err(|_| {
        Error::new(format!("`{name}` is not a colour or a style"))
            .hint("write bold, italic, underline, reverse, a colour's name, 0 to 255, or #rrggbb")
    })?;
    let exact: anstyle::Color = match colour {
        Color::Rgb(red, green, blue) => RgbColor(red, green, blue).into(),
        Color::Indexed(index) => Ansi256Color(index).into(),
        named => return Ok(named),
    };
    Ok(match colours {
        Colours::True => colour,
        Colours::Palette => Color::Indexed(anstyle_lossy::color_to_xterm(exact).0),
        Colours::Sixteen => {
            let nearest = anstyle_lossy::color_to_ansi(exact, anstyle_lossy::palette::VGA);
            ANSI[usize::from(Ansi256Color::from_ansi(nearest).0)]
        }
    })
}

#[rustfmt::skip]
const ANSI: [Color; 16] = [
    Color::Black, Color::Red, Color::Green, Color::Yellow, Color::Blue, Color::Magenta, Color::Cyan, Color::Gray,
    Color::DarkGray, Color::LightRed, Color::LightGreen, Color::LightYellow,
    Color::LightBlue, Color::LightMagenta, Color::LightCyan, Color::White,
];
