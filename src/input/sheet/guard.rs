//! The apostrophe that keeps a spreadsheet from taking a word for a formula: putting it on, and taking it off.

/// Whether a cell's text needs an apostrophe before it. Text that only looks guarded gets one too, so that
/// [`unguard`] gives back every word as it was.
pub fn needs_guard(text: &[u8]) -> bool {
    let apostrophes = text.iter().take_while(|&&byte| byte == b'\'').count();
    let text = String::from_utf8_lossy(&text[apostrophes..]);
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\n'])
}

/// A cell without the apostrophe that guards it, if it has one.
pub fn unguard(cell: &[u8]) -> &[u8] {
    cell.strip_prefix(b"'").filter(|text| needs_guard(text)).unwrap_or(cell)
}
