//! Lines, bars and braille as shapes, so that the picture does not depend on the reader's fonts.

/// A cell's width in pixels.
pub const WIDTH: usize = 10;
/// Its height.
pub const HEIGHT: usize = 20;

/// The column and row of each dot of braille, from the lowest bit.
const DOTS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];

/// Path data, and how it is painted.
pub struct Shape {
    pub path: String,
    /// The width of its line, or `None` if it is filled.
    pub stroke: Option<f64>,
    pub opacity: f64,
}

/// A glyph that is repeated in some cells from `x` on, unless it is left to a font.
pub fn shape(glyph: char, x: usize, cells: usize) -> Option<Shape> {
    let length = cells * WIDTH;
    let each = |draw: &dyn Fn(usize) -> String| (x..x + length).step_by(WIDTH).map(draw).collect::<String>();
    let line = |path, width| Shape { path, stroke: Some(width), opacity: 1.0 };
    let block = |path, opacity| Shape { path, stroke: None, opacity };
    let band = |top: f64, height: f64| format!("M{x} {top}h{length}v{height}H{x}z");
    let code = u32::from(glyph);
    Some(match glyph {
        '─' => line(format!("M{x} 10h{length}"), 1.3),
        '│' => line(each(&|x| format!("M{} 0v20", x + 5)), 1.3),
        '╭' => line(each(&|x| format!("M{} 20q0-10 5-10", x + 5)), 1.3),
        '╮' => line(each(&|x| format!("M{} 20q0-10-5-10", x + 5)), 1.3),
        '╰' => line(each(&|x| format!("M{} 0q0 10 5 10", x + 5)), 1.3),
        '╯' => line(each(&|x| format!("M{} 0q0 10-5 10", x + 5)), 1.3),
        '━' => block(band(8.5, 3.0), 1.0),
        '╸' => block(each(&|x| format!("M{x} 8.5h5v3h-5z")), 1.0),
        '╺' => block(each(&|x| format!("M{} 8.5h5v3h-5z", x + 5)), 1.0),
        '▀' => block(band(0.0, 10.0), 1.0),
        '▁'..='█' => {
            let height = 2.5 * f64::from(code - 0x2580);
            block(band(20.0 - height, height), 1.0)
        }
        '▉'..='▏' => block(each(&|x| format!("M{x} 0h{}v20H{x}z", 1.25 * f64::from(0x2590 - code))), 1.0),
        '░'..='▓' => block(band(0.0, 20.0), 0.25 * f64::from(code - 0x2590)),
        '\u{2800}'..='\u{28ff}' => {
            let dots = || DOTS.iter().zip(0..).filter(|(_, bit)| code >> bit & 1 == 1).map(|(dot, _)| *dot);
            let cell = |x| dots().map(|(across, down)| format!("M{} {}h0", x + 2 + 5 * across, 2 + 5 * down)).collect();
            line(each(&cell), 2.8)
        }
        _ => return None,
    })
}
