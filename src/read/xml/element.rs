//! The tree of one alert or feed item. Names are matched without their prefix and in any case.

use crate::read::html;

#[derive(Default)]
pub struct Element {
    /// With its prefix.
    pub name: String,
    pub line: u64,
    /// Only those that a reader asks for.
    pub attributes: Vec<(&'static str, String)>,
    /// All its own text.
    pub text: String,
    /// Each with how much of the text comes before it.
    pub children: Vec<(usize, Element)>,
}

impl Element {
    pub const ATTRIBUTES: [&str; 4] = ["href", "rel", "type", "term"];

    pub fn local_name(&self) -> &str {
        super::local_name(&self.name)
    }

    fn prefix(&self) -> &str {
        &self.name[..self.name.len() - self.local_name().len()]
    }

    pub fn is(&self, name: &str) -> bool {
        self.local_name().eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value.trim())
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> + Clone {
        self.children.iter().map(|(_, child)| child)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element> + Clone {
        self.elements().filter(move |child| child.is(name))
    }

    /// A child in its own vocabulary: `title`, not `media:title`.
    pub fn own(&self, name: &str) -> Option<&Element> {
        self.all(name).find(|child| child.prefix() == self.prefix())
    }

    /// The text of the first child of that name that has any.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.all(name).map(|child| child.text.trim()).find(|text| !text.is_empty())
    }

    /// The [value](Self::value) of the first of these names that has one.
    pub fn any_value(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.value(name))
    }

    /// The outermost elements of that name, at any depth.
    pub fn descendants(&self, name: &str) -> Vec<&Element> {
        self.elements().flat_map(|child| if child.is(name) { vec![child] } else { child.descendants(name) }).collect()
    }

    /// Its words, whether any HTML in it is escaped or written as elements.
    pub fn words(&self) -> String {
        let mut markup = String::new();
        self.write_html(&mut markup);
        html::words(&markup)
    }

    fn write_html(&self, markup: &mut String) {
        if self.children.is_empty() {
            return markup.push_str(&self.text);
        }
        self.write_children(markup);
    }

    fn write_children(&self, markup: &mut String) {
        let mut written = 0;
        for (at, child) in &self.children {
            *markup += &html_escape::encode_text(&self.text[written..*at]);
            written = *at;
            let name = Some(child.local_name()).filter(|name| html::is_element(name)).unwrap_or("p");
            *markup += &format!("<{name}>");
            child.write_children(markup);
            *markup += &format!("</{name}>");
        }
        *markup += &html_escape::encode_text(&self.text[written..]);
    }
}
