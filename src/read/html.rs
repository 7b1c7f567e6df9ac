//! HTML goes in, and its words come out, a paragraph for each block.

const BLOCKS: &str = "address article aside blockquote body br caption center dd details div dl dt figcaption figure \
                      footer h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section summary table \
                      tbody td tfoot th thead title tr ul";
const INLINE: &str = "a abbr audio b bdi big button cite code col colgroup del em embed font form i iframe img input \
                      ins label link mark meta noscript o:p object path picture q s script select small source span \
                      strike strong style sub sup svg time tt u video wbr";

fn is_among(names: &str, name: &str) -> bool {
    name.len() <= 10 && names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_block(name: &str) -> bool {
    is_among(BLOCKS, name)
}

pub fn is_element(name: &str) -> bool {
    is_block(name) || is_among(INLINE, name)
}

/// Each block becomes a paragraph, so that no name runs from one into the next. Only HTML's own elements are removed:
/// "depth <10 km" and "<Sylhet>" stay, and text with no element keeps its lines.
pub fn words(html: &str) -> String {
    let (mut text, mut is_markup, mut rest) = (String::new(), false, html);
    // Cannot come from HTML's text, where it stands for U+FFFD.
    const BREAK: char = '\0';
    while let Some((before, tag)) = rest.split_once('<') {
        text += before;
        let name = tag.strip_prefix('/').unwrap_or(tag);
        let name = name.split(|c: char| c.is_whitespace() || matches!(c, '/' | '>' | '<')).next().unwrap_or_default();
        let after = if let Some(comment) = tag.strip_prefix("!--") {
            comment.split_once("-->").map(|(_, after)| after)
        } else if !is_element(name) && !name.eq_ignore_ascii_case("!doctype") {
            text.push('<');
            rest = tag;
            continue;
        } else if !tag.starts_with('/') && is_among("script style", name) {
            let closes = |&(at, _): &(usize, _)| tag[at + 2..].get(..name.len()).is_some_and(|n| is_among(name, n));
            tag.match_indices("</").find(closes).and_then(|(at, _)| after_tag(&tag[at..]))
        } else {
            after_tag(tag)
        };
        // What never ends was not markup.
        let Some(after) = after else {
            rest = &rest[before.len()..];
            break;
        };
        text.extend(is_block(name).then_some(BREAK));
        (rest, is_markup) = (after, true);
    }
    text += rest;
    if !is_markup {
        return html_escape::decode_html_entities(text.trim()).into_owned();
    }
    let mut paragraphs = String::new();
    for paragraph in text.split(BREAK) {
        let mut gap = "\n\n";
        for word in html_escape::decode_html_entities(paragraph).split_whitespace() {
            paragraphs += if paragraphs.is_empty() { "" } else { gap };
            paragraphs += word;
            gap = " ";
        }
    }
    paragraphs
}

/// What follows the tag's closing bracket, which may not be in a quoted value.
fn after_tag(mut tag: &str) -> Option<&str> {
    loop {
        let at = tag.find(['>', '='])?;
        if tag[at..].starts_with('>') {
            return Some(&tag[at + 1..]);
        }
        tag = tag[at + 1..].trim_start();
        if let Some(quote) = tag.chars().next().filter(|c| matches!(c, '"' | '\'')) {
            tag = tag[1..].split_once(quote)?.1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_become_paragraphs_and_only_htmls_own_markup_goes() {
        for (html, expected) in [
            ("<p>Fire in <b>Lis</b>bon</p><p>Porto &amp; Faro</p>", "Fire in Lisbon\n\nPorto & Faro"),
            ("<a href='a>b'>Lima</a><!-- <p> --><script>a<b</SCRIPT>!", "Lima!"),
            ("depth <10 km\nat <Sylhet>", "depth <10 km\nat <Sylhet>"),
            ("<i>Lima</i> <b never ends", "Lima <b never ends"),
        ] {
            assert_eq!(words(html), expected);
        }
    }
}
