//! An equation as MathML, by way of its LaTeX.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::Writer;
use crate::document::equation::shown_latex;
use crate::document::revision::is_revision;
use crate::document::view::View;
use crate::xml::Node;

/// What the library writes is read back, and only this much of it is kept, so an equation's text can never be markup.
const ELEMENTS: [&str; 21] = [
    "math",
    "mrow",
    "mi",
    "mn",
    "mo",
    "mtext",
    "mspace",
    "mfrac",
    "msqrt",
    "mroot",
    "msub",
    "msup",
    "msubsup",
    "munder",
    "mover",
    "munderover",
    "mtable",
    "mtr",
    "mtd",
    "mpadded",
    "mphantom",
];
const ATTRIBUTES: [&str; 11] = [
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "symmetric",
    "largeop",
    "movablelimits",
    "accent",
    "linethickness",
    "width",
    "scriptlevel",
];

fn known(name: &str, all: &[&'static str]) -> Option<&'static str> {
    all.iter().copied().find(|own| *own == name)
}

fn mathml(latex: &str, is_display: bool) -> Option<String> {
    let (storage, mut markup) = (Storage::new(), String::new());
    let events = Parser::new(latex, &storage)
        .collect::<Result<Vec<_>, _>>()
        .ok()?;
    let config = RenderConfig {
        display_mode: if is_display {
            DisplayMode::Block
        } else {
            DisplayMode::Inline
        },
        ..Default::default()
    };
    push_mathml(
        &mut markup,
        events.into_iter().map(Ok::<_, std::convert::Infallible>),
        config,
    )
    .ok()?;
    Some(markup.replace("&nbsp;", "\u{A0}"))
}

impl Writer<'_> {
    fn math_element(&mut self, node: roxmltree::Node) {
        let Some(tag) = known(node.tag_name().name(), &ELEMENTS) else {
            return self.out.text(node.text().unwrap_or(""));
        };
        let attributes = node
            .attributes()
            .filter_map(|own| Some((known(own.name(), &ATTRIBUTES)?, own.value())));
        self.out.open(tag, &Vec::from_iter(attributes));
        node.children().for_each(|child| self.math_element(child));
        self.out.close(tag);
    }

    /// It is `None` where one line of text has to do: MathML shows no changes.
    pub(super) fn equation(&mut self, node: Node) -> Option<()> {
        let view = self.reader.view;
        if view == View::Markup && node.descendants().any(|own| is_revision(own.name())) {
            return None;
        }
        let markup = mathml(&shown_latex(node, view, false), node.is_display_equation())?;
        let tree = roxmltree::Document::parse(&markup).ok()?;
        tree.descendants()
            .all(|own| !own.is_element() || known(own.tag_name().name(), &ELEMENTS).is_some())
            .then(|| self.math_element(tree.root_element()))
    }
}
