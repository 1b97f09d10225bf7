//! What drawings and equations need from the rest of layout, and what they give back.

use super::display::Item;
use super::drawing::Metafiles;
use crate::document::Document;
use crate::document::color::Color;
use crate::document::view::View;
use crate::resolve::format::RunFormat;
use crate::resolve::theme::Theme;
use crate::warning::Warnings;
use crate::xml::Node;

/// Something that is set on a line. Its items are placed from the left end of its baseline.
#[derive(Clone, Default)]
pub struct Inset {
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
    pub items: Vec<Item>,
}

pub trait Host<'a> {
    fn document(&self) -> &'a Document;

    fn view(&self) -> View;

    fn theme(&self) -> &Theme<'a>;

    fn warnings(&mut self) -> &mut Warnings;

    fn metafiles(&mut self) -> &mut Metafiles;

    /// Whether what is being read is a header or a footer.
    fn is_on_every_page(&self) -> bool;

    /// Of an insertion's or a deletion's author, in the markup view.
    fn author_color(&mut self, revision: Node<'a>) -> Option<Color>;

    /// The part that a relationship attribute, such as `r:embed`, points to.
    fn part(&mut self, node: Node<'a>, attribute: &str) -> Option<String>;

    /// One unbroken line, with its font's ascent and descent.
    fn text(&mut self, text: &str, format: &RunFormat) -> Inset;

    /// A `w:txbxContent`, with its baseline at its top. Without a `width`, no line wraps. Each is asked for once.
    fn story(&mut self, container: Node<'a>, width: Option<f32>) -> Inset;
}
