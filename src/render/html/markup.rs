//! Writing HTML. Text and attribute values are always escaped; tags and names are the program's own.

use super::css::{Classes, Rule};

#[derive(Default)]
pub struct Markup {
    pub html: String,
    pub classes: Classes,
}

impl Markup {
    pub fn raw(&mut self, html: &'static str) {
        self.html += html;
    }

    pub fn text(&mut self, text: &str) {
        escape(text, &mut self.html);
    }

    /// Attributes with empty values are left out.
    pub fn open(&mut self, tag: &'static str, attributes: &[(&'static str, &str)]) {
        self.open_styled(tag, "", Rule::default(), attributes);
    }

    /// With a class of the base style sheet, and another for `rule`.
    pub fn open_styled(
        &mut self,
        tag: &'static str,
        class: &'static str,
        rule: Rule,
        attributes: &[(&'static str, &str)],
    ) {
        self.html.extend(["<", tag]);
        match (class, self.classes.name(rule)) {
            ("", "") => {}
            (only, "") | ("", only) => self.html.extend([" class=\"", only, "\""]),
            (base, own) => self.html.extend([" class=\"", base, " ", own, "\""]),
        }
        for (name, value) in attributes.iter().filter(|(_, value)| !value.is_empty()) {
            self.html.extend([" ", name, "=\""]);
            self.text(value);
            self.html.push('"');
        }
        self.html.push('>');
    }

    pub fn close(&mut self, tag: &'static str) {
        self.html.extend(["</", tag, ">"]);
    }
}

fn escape(mut text: &str, html: &mut String) {
    while let Some(index) = text
        .bytes()
        .position(|byte| matches!(byte, b'&' | b'<' | b'>' | b'"'))
    {
        *html += &text[..index];
        *html += match text.as_bytes()[index] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        };
        text = &text[index + 1..];
    }
    *html += text;
}
