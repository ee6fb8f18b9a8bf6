//! Every built-in theme can be read on the backgrounds that it meets, by the contrast ratio of WCAG 2.

use anstyle::{Ansi256Color, RgbColor};
use ratatui::style::{Color, Style};

use super::{Colours, Look, Theme};
use crate::plot::Ink;

/// The least contrast of running text. No colour has more than 4.58 against both black and white.
const PROSE: f64 = 4.4;
/// The least contrast of bars, points and single words.
const MARKS: f64 = 3.6;

const BLACK: Color = Color::Rgb(0, 0, 0);
const WHITE: Color = Color::Rgb(255, 255, 255);

fn luminance(colour: Color) -> f64 {
    let RgbColor(red, green, blue) = match colour {
        Color::Rgb(red, green, blue) => RgbColor(red, green, blue),
        Color::Indexed(index) => anstyle_lossy::xterm_to_rgb(Ansi256Color(index), anstyle_lossy::palette::VGA),
        named => panic!("{named} is whatever the terminal makes it"),
    };
    let linear = |channel: u8| match f64::from(channel) / 255.0 {
        dim @ ..=0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
}

fn contrast(ink: Color, paper: Color) -> f64 {
    let [ink, paper] = [ink, paper].map(|colour| luminance(colour) + 0.05);
    ink.max(paper) / ink.min(paper)
}

/// A style's contrast on a black terminal or on a white one, whichever is worse.
fn least_contrast(style: Style, theme: &Theme) -> f64 {
    let style = theme.base.patch(style);
    let on = |ink, paper| contrast(style.fg.unwrap_or(ink), style.bg.unwrap_or(paper));
    on(WHITE, BLACK).min(on(BLACK, WHITE))
}

#[test]
fn the_ratio_is_that_of_the_standard() {
    assert!((contrast(BLACK, WHITE) - 21.0).abs() < 1e-9);
    assert!((contrast(Color::Indexed(243), WHITE) - 4.54).abs() < 0.005);
}

#[test]
fn every_built_in_theme_is_legible_on_black_and_on_white() {
    for colours in [Colours::Palette, Colours::True] {
        let mut look = Look { colours, ..Look::default() };
        for name in look.themes() {
            look.set_theme(name.as_ref()).unwrap();
            let theme = &look.theme;
            let shares = || (0..=20).map(|step| f64::from(step) / 20.0);
            let cells = shares().flat_map(|share| [theme.heat(share), theme.heat(-share)]);
            let prose = [theme.base, theme.faint, theme.note, theme.title, theme.tab, theme.selected];
            let marks =
                [theme.accent, theme.key, theme.matched, theme.marked, theme.positive, theme.negative, theme.error];
            let inks = (0..theme.palette()).map(Ink::Series).chain(shares().map(Ink::Ramp)).map(|ink| theme.ink(ink));
            let prose = prose.into_iter().chain(cells).map(|style| (style, PROSE));
            for (style, least) in prose.chain(marks.into_iter().chain(inks).map(|style| (style, MARKS))) {
                let ratio = least_contrast(style, theme);
                assert!(ratio >= least, "{name} in {colours:?}: {style:?} has a contrast of {ratio:.2}");
            }
        }
    }
}
