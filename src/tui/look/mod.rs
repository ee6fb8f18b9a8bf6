//! How the explorer looks on this terminal: theme, colours, glyphs and mouse, from the options, the config file
//! and the environment, in that order. The terminal itself is never asked, since late replies arrive as typing.

#[cfg(test)]
mod contrast_tests;
mod glyphs;
mod theme;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
pub use glyphs::Glyphs;
use serde::Deserialize;
pub use theme::Theme;

use crate::error::{At, Error, Result};
use crate::text;

/// The most that is read as a theme or as the config file.
const MAX_TOML_BYTES: u64 = 1_000_000;

/// The settings that are both options and keys of the config file.
#[derive(Clone, Debug, Default, Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookArgs {
    /// default, dark, light, projector, colour-blind, plain, or a theme of your own
    #[arg(long, value_name = "NAME", help_heading = "The explorer")]
    pub theme: Option<PathBuf>,
    /// How many colours the terminal has [default: from COLORTERM and TERM]
    #[arg(long, alias = "colors", help_heading = "The explorer")]
    #[serde(alias = "colors")]
    pub colours: Option<Colours>,
    /// What to draw with [default: from the locale and TERM]
    #[arg(long, help_heading = "The explorer")]
    pub glyphs: Option<Glyphs>,
    /// Use the mouse; with off, the terminal selects text as usual [default: on]
    #[arg(long, value_name = "on|off", hide_possible_values = true, help_heading = "The explorer")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub mouse: Option<bool>,
    /// Keep the command history, the recent models and what --resume needs [default: on]
    #[arg(long, value_name = "on|off", hide_possible_values = true, help_heading = "The explorer")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub remember: Option<bool>,
}

/// How many colours a terminal has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
pub enum Colours {
    #[value(name = "16")]
    #[serde(rename = "16")]
    Sixteen,
    #[default]
    #[value(name = "256")]
    #[serde(rename = "256")]
    Palette,
    #[value(name = "true")]
    #[serde(rename = "true")]
    True,
}

/// The settings in force.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// The styles, already brought down to `colours`.
    pub theme: Theme,
    /// How many colours the terminal has.
    pub colours: Colours,
    /// What to draw with.
    pub glyphs: Glyphs,
    /// Whether the mouse is reported.
    pub mouse: bool,
    /// Whether anything is kept between runs.
    pub remember: bool,
    /// The folder with the user's config file and themes.
    folder: Option<PathBuf>,
}

impl Look {
    /// Settles the look. `variable` gives an environment variable's value.
    pub fn new(options: &LookArgs, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let home = variable("HOME").map(|home| Path::new(&home).join(".config"));
        let folder = variable("XDG_CONFIG_HOME").or_else(|| variable("APPDATA")).map(PathBuf::from).or(home);
        let folder = folder.map(|folder| folder.join("firth"));
        let file = folder.as_ref().map(|folder| folder.join("config.toml")).filter(|file| file.exists());
        let config: LookArgs = file.as_deref().map(read_toml).transpose()?.unwrap_or_default();

        let term = variable("TERM").unwrap_or_default();
        if term == "dumb" {
            return Err(Error::new("the explorer needs a terminal that can move its cursor, and TERM is dumb")
                .hint("commands print instead: firth MODEL neighbours WORD; or set TERM, such as to xterm-256color"));
        }
        // vt100 and its kin, and not the VTE of GNOME's terminals.
        let is_antique = term.strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()));
        let is_console = term == "linux" || term == "ansi";
        let colours = match variable("COLORTERM").as_deref() {
            Some("truecolor" | "24bit") => Colours::True,
            _ if is_antique || is_console || term.ends_with("-16color") || term == "xterm-color" => Colours::Sixteen,
            _ => Colours::Palette,
        };
        // An unset locale says nothing about the terminal: SSH and containers often lose it.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).map(|name| name.to_lowercase());
        let glyphs = match locale {
            Some(locale) if !locale.contains("utf-8") && !locale.contains("utf8") => Glyphs::Ascii,
            _ if is_antique => Glyphs::Ascii,
            _ if is_console => Glyphs::Block,
            _ => Glyphs::Braille,
        };
        let mut look = Self {
            colours: options.colours.or(config.colours).unwrap_or(colours),
            glyphs: options.glyphs.or(config.glyphs).unwrap_or(glyphs),
            mouse: options.mouse.or(config.mouse).unwrap_or(!is_antique),
            remember: options.remember.or(config.remember).unwrap_or(true),
            folder,
            ..Self::default()
        };
        let usual = if is_antique || variable("NO_COLOR").is_some() { "plain" } else { "default" };
        look.set_theme(options.theme.as_deref().or(config.theme.as_deref()).unwrap_or(usual.as_ref()))?;
        Ok(look)
    }

    /// Changes to a theme: one in the user's folder, a built-in one, or a file.
    pub fn set_theme(&mut self, name: &Path) -> Result<()> {
        let own = self.folder.iter().map(|folder| folder.join("themes").join(name).with_extension("toml"));
        let built_in = theme::BUILT_IN.iter().find(|(known, _)| name == Path::new(known));
        let file = own.chain(built_in.is_none().then(|| name.into())).find(|file| file.is_file());
        let roles = match (file, built_in) {
            (Some(file), _) => read_toml(&file)?,
            (None, Some((name, text))) => parse_toml(text, name)?,
            (None, None) => {
                let error = Error::new(format!("there is no theme `{}`", name.display()));
                return Err(error.hint(format!("there are {}", self.themes().join(", "))));
            }
        };
        self.theme = Theme::new(roles, self.colours).at(name.display())?;
        Ok(())
    }

    /// The names of the built-in themes and the user's.
    pub fn themes(&self) -> Vec<String> {
        let files = self.folder.iter().flat_map(|folder| folder.join("themes").read_dir()).flatten().flatten();
        let mut own: Vec<String> =
            files.filter_map(|file| file.file_name().to_str()?.strip_suffix(".toml").map(String::from)).collect();
        own.retain(|name| theme::BUILT_IN.iter().all(|(known, _)| known != name));
        own.sort();
        theme::BUILT_IN.iter().map(|(name, _)| (*name).into()).chain(own).collect()
    }
}

fn read_toml<T: serde::de::DeserializeOwned>(file: &Path) -> Result<T> {
    if file.metadata().at(file.display())?.len() > MAX_TOML_BYTES {
        let message = format!("a theme or config file is at most {}", text::size(MAX_TOML_BYTES));
        return Err(Error::new(message).at(file.display()));
    }
    parse_toml(&std::fs::read_to_string(file).at(file.display())?, &file.display().to_string())
}

fn parse_toml<T: serde::de::DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = 1 + text.bytes().take(error.span().unwrap_or_default().start).filter(|&byte| byte == b'\n').count();
        Error::new(error.message()).at_line(name, line as u64)
    })
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::*;

    fn look(variables: &[(&str, &str)]) -> Result<Look> {
        let variable =
            |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
        Look::new(&LookArgs::default(), variable)
    }

    #[test]
    fn the_environment_chooses_colours_and_glyphs() {
        let chosen = |variables| look(variables).map(|look| (look.colours, look.glyphs)).unwrap();
        assert_eq!(chosen(&[("TERM", "xterm-256color")]), (Colours::Palette, Glyphs::Braille));
        assert_eq!(chosen(&[("COLORTERM", "truecolor"), ("LANG", "C")]), (Colours::True, Glyphs::Ascii));
        assert_eq!(chosen(&[("TERM", "linux"), ("LANG", "en_GB.UTF-8")]), (Colours::Sixteen, Glyphs::Block));
        assert_eq!(chosen(&[("TERM", "vte-256color")]), (Colours::Palette, Glyphs::Braille));
        assert_eq!(chosen(&[("TERM", "vt100")]), (Colours::Sixteen, Glyphs::Ascii));
        assert!(look(&[("TERM", "dumb")]).unwrap_err().headline().contains("TERM is dumb"));
        assert_eq!(look(&[("NO_COLOR", "1")]).unwrap().theme.accent.fg, None);
    }

    #[test]
    fn every_built_in_theme_loads_at_every_depth() {
        for colours in [Colours::Sixteen, Colours::Palette, Colours::True] {
            let mut look = Look { colours, ..Look::default() };
            for name in look.themes() {
                look.set_theme(name.as_ref()).unwrap();
                let fits = match look.theme.accent.fg {
                    Some(Color::Rgb(..)) => colours == Colours::True,
                    Some(Color::Indexed(_)) => colours != Colours::Sixteen,
                    _ => true,
                };
                assert!(fits, "{name} in {colours:?}");
            }
        }
    }

    #[test]
    fn a_user_has_a_config_file_and_themes_and_learns_of_mistakes_in_them() {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(home.path().join("firth").join(name), text).unwrap();
        let load = || look(&[("XDG_CONFIG_HOME", home.path().to_str().unwrap())]);
        std::fs::create_dir_all(home.path().join("firth/themes")).unwrap();
        write("config.toml", "theme = 'mine'\nmouse = false");
        write("themes/mine.toml", "accent = 'bold red'");
        let look = load().unwrap();
        assert_eq!((look.theme.accent.fg, look.mouse), (Some(Color::Red), false));

        write("themes/mine.toml", "accent = 'blod'");
        assert!(load().unwrap_err().headline().starts_with("mine: `blod` is not a colour"));
        write("config.toml", "\nmice = false");
        assert!(load().unwrap_err().headline().contains("config.toml:2: unknown field `mice`"));
    }
}
