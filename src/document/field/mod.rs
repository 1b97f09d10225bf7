//! Fields: their delimiters, their codes, and how they nest.
//!
//! A complex field is a start, a code, perhaps a separator and a result, and an end, which may lie in
//! different paragraphs. A simple field is one element around its result. `Nesting` follows both.

mod amount;
mod code;
mod form;
mod format;
mod formula;
mod nesting;
pub mod picture;
mod shorthand;
mod style_names;

pub use amount::{Amount, exact};
pub use code::{Code, is_field_name, quoted};
pub use form::FormField;
pub use format::Locale;
pub use formula::{Cells, Operands, calculate, compare};
pub use nesting::{Nesting, Open, Step, stray_parts};
pub use shorthand::{Shorthand, folded, unfolded, unfolded_link};
pub use style_names::built_in_style;

use super::wml::{is_on, run_of};
use crate::document::Document;
use crate::package::Package;
use crate::xml::NodeId;
use crate::xml::TreeId;
use crate::xml::{Element, Node};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delimiter {
    Begin,
    Separate,
    End,
}

impl Delimiter {
    pub fn of(node: Node) -> Option<Self> {
        node.is("w:fldChar")
            .then(|| match node.attribute("w:fldCharType") {
                Some("begin") => Delimiter::Begin,
                Some("separate") => Delimiter::Separate,
                _ => Delimiter::End,
            })
    }

    /// How many more fields are open after it.
    pub fn depth_change(self) -> i32 {
        1 - self as i32
    }

    pub fn element(self) -> Element {
        Element::new("w:fldChar").with("w:fldCharType", ["begin", "separate", "end"][self as usize])
    }

    pub fn run(self, format: &Element) -> Element {
        run_of(format, [self.element()])
    }
}

impl<'a> Node<'a> {
    pub fn is_simple_field(self) -> bool {
        self.is("w:fldSimple")
    }

    /// Whether this child of a run holds some of a field's code.
    pub fn is_field_code(self) -> bool {
        matches!(self.name(), "w:instrText" | "w:delInstrText")
    }

    /// Whatever this holds of a field's code, as a simple field or as a child of a run.
    pub fn code_text(self) -> Option<&'a str> {
        self.simple_code()
            .or(self.is_field_code().then(|| self.text()))
    }

    /// The code of a simple field.
    pub fn simple_code(self) -> Option<&'a str> {
        self.is_simple_field()
            .then(|| self.attribute("w:instr").unwrap_or(""))
    }

    /// Whether the field that starts here keeps its result when fields are updated.
    pub fn locks_field(self) -> bool {
        self.attribute("w:fldLock").is_some_and(is_on)
    }
}

/// The runs before a complex field's result, and the one after it.
pub fn field_around(code: &str, format: &Element) -> ([Element; 3], Element) {
    let head = [
        Delimiter::Begin.run(format),
        run_of(format, [Element::text("w:instrText", code)]),
        Delimiter::Separate.run(format),
    ];
    (head, Delimiter::End.run(format))
}

/// A stretch of a field's code that no delimiter interrupts, in whichever runs Word has split it over.
pub struct CodeStretch {
    /// Those children of runs, or the simple field.
    nodes: Vec<NodeId>,
    /// Where its field starts, if the stretch opens the code.
    pub start: Option<NodeId>,
    pub text: String,
}

impl CodeStretch {
    pub fn part(&self) -> TreeId {
        self.nodes[0].tree
    }
}

/// Those of every loaded part, deleted fields and fallback copies included.
pub fn code_stretches(package: &Package) -> Vec<CodeStretch> {
    let mut all: Vec<CodeStretch> = Vec::new();
    for root in package.loaded_roots() {
        let (mut start, mut is_open) = (None, false);
        for node in root.descendants() {
            if let Some(delimiter) = Delimiter::of(node) {
                (start, is_open) = (
                    matches!(delimiter, Delimiter::Begin).then(|| node.id()),
                    false,
                );
            } else if let Some(code) = node.simple_code() {
                all.push(CodeStretch {
                    nodes: vec![node.id()],
                    start: Some(node.id()),
                    text: code.to_owned(),
                });
                is_open = false;
            } else if node.is_field_code() {
                match all
                    .last_mut()
                    .filter(|last| is_open && package.node(last.nodes[0]).name() == node.name())
                {
                    Some(last) => {
                        last.nodes.push(node.id());
                        last.text += node.text();
                    }
                    None => all.push(CodeStretch {
                        nodes: vec![node.id()],
                        start: start.take(),
                        text: node.text().to_owned(),
                    }),
                }
                is_open = true;
            }
        }
    }
    all
}

pub fn rewrite_code(package: &mut Package, stretch: &CodeStretch, text: &str) {
    let (first, tree) = (stretch.nodes[0], package.tree_mut(stretch.part()));
    if tree.node(first).is_simple_field() {
        return tree.set_attribute(first, "w:instr", text);
    }
    stretch
        .nodes
        .iter()
        .for_each(|node| tree.set_text(*node, if *node == first { text } else { "" }));
    tree.set_attribute(first, "xml:space", "preserve");
}

impl Document {
    /// Puts other words in place of `name` in each field of that name. The switches stay.
    pub fn rename_fields(&mut self, name: &str, words: &str) {
        for stretch in code_stretches(&self.package) {
            let start = stretch.text.to_ascii_uppercase().find(name);
            if let Some(start) = start.filter(|_| Code::parse(&stretch.text).name == name) {
                let mut text = stretch.text.clone();
                text.replace_range(start..start + name.len(), words);
                rewrite_code(&mut self.package, &stretch, &text);
            }
        }
    }

    /// Makes the first caption of each kind number 1, whatever comes to stand before it.
    pub fn restart_sequences(&mut self) {
        let mut begun = rustc_hash::FxHashSet::default();
        for stretch in code_stretches(&self.package) {
            let code = Code::parse(&stretch.text);
            let counts = code.name == "SEQ"
                && code.arguments.len() == 1
                && !code.has('c')
                && !self.node(stretch.nodes[0]).is("w:delInstrText");
            if counts
                && begun.insert(code.subject().to_lowercase())
                && !code.has('r')
                && !code.has('s')
            {
                rewrite_code(
                    &mut self.package,
                    &stretch,
                    &format!("{} \\r 1 ", stretch.text.trim_end()),
                );
            }
        }
    }

    /// Makes the field that starts here keep its result.
    pub fn lock_field(&mut self, start: NodeId) {
        self.tree_of(start).set_attribute(start, "w:fldLock", "1");
    }

    /// Cuts the tie to a merge's data source, which Word would ask for on opening.
    pub fn end_mail_merge(&mut self) -> crate::error::Result<()> {
        let Some(settings) = self
            .part(super::PartKind::Settings)
            .and_then(|root| root.child("w:mailMerge"))
            .map(Node::id)
        else {
            return Ok(());
        };
        self.tree_of(settings).detach(settings);
        let owner = self.package.name(settings.tree).to_owned();
        self.package.load_relationships(&owner)?;
        let sources = self.package.relationships(&owner).filter(|own| {
            matches!(
                own.kind(),
                "mailMergeSource" | "mailMergeHeaderSource" | "recipientData"
            )
        });
        self.release(&Vec::from_iter(sources.map(|own| own.node.id())))
    }
}
