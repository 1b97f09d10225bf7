//! An element as a plain value: what new markup is built from, and how markup is compared.

use std::borrow::Cow;

use super::Node;

type Name = Cow<'static, str>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element {
    pub name: Name,
    pub attributes: Vec<(Name, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(name: impl Into<Name>) -> Self {
        Element {
            name: name.into(),
            attributes: Vec::new(),
            children: Vec::new(),
            text: String::new(),
        }
    }

    pub fn with(mut self, attribute: &'static str, value: impl ToString) -> Self {
        self.set(attribute, value);
        self
    }

    pub fn with_child(mut self, child: Element) -> Self {
        self.children.push(child);
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn with_text(mut self, text: &str) -> Self {
        self.text = text.to_owned();
        self
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, attribute: &'static str, value: impl ToString) {
        match self
            .attributes
            .iter_mut()
            .find(|(known, _)| known == attribute)
        {
            Some((_, known)) => *known = value.to_string(),
            None => self.attributes.push((attribute.into(), value.to_string())),
        }
    }

    pub fn unset(&mut self, attributes: &[&str]) {
        self.attributes
            .retain(|(name, _)| !attributes.contains(&&**name));
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn remove(&mut self, children: &[&str]) {
        self.children
            .retain(|child| !children.contains(&&*child.name));
    }
}

impl Node<'_> {
    /// Namespace declarations are left behind: a tree declares what it needs when it builds the element.
    pub fn to_element(self) -> Element {
        let attributes = self
            .attributes()
            .filter(|(name, _)| *name != "xmlns" && !name.starts_with("xmlns:"));
        let is_layout = self.text().trim().is_empty()
            && !matches!(
                self.name(),
                "w:t" | "w:delText" | "w:instrText" | "w:delInstrText" | "m:t" | "a:t"
            );
        Element {
            name: self.name().to_owned().into(),
            attributes: attributes
                .map(|(name, value)| (name.to_owned().into(), value.to_owned()))
                .collect(),
            children: self.children().map(Node::to_element).collect(),
            text: if is_layout {
                String::new()
            } else {
                self.text().to_owned()
            },
        }
    }
}
