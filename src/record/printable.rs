//! Text from an input goes in, and comes out safe to show.

/// On one line, and without anything that a terminal would take for a command.
pub fn printable(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
