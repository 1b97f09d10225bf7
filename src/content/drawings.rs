//! The pictures in a drawing, whether DrawingML or VML.

use super::{ContentReader, Piece};
use crate::document::drawing::{Drawing, Figure, FigureKind};
use crate::package::crop::Crop;
use crate::warning::Warn;
use crate::xml::Node;

#[derive(Clone)]
pub struct Picture<'a> {
    pub figure: Figure<'a>,
    /// `picture`, `chart` or `diagram`.
    pub kind: &'static str,
    /// The image's part. A linked picture, a chart and a diagram have none.
    pub part: Option<String>,
    pub crop: Crop,
    pub description: &'a str,
    /// The text of a chart or a diagram.
    pub words: Vec<String>,
    /// Width and height, in points.
    pub size: Option<(f32, f32)>,
    pub floats: bool,
}

impl Picture<'_> {
    /// What stands in its place where it cannot be shown.
    pub fn placeholder(&self) -> String {
        let description = crate::error::excerpt(self.description.trim(), 120);
        let said = [&description]
            .into_iter()
            .chain(&self.words)
            .filter(|text| !text.is_empty());
        match said
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("; ")
            .as_str()
        {
            "" => format!("[{}]", self.kind),
            said => format!("[{}: {said}]", self.kind),
        }
    }
}

impl<'a> ContentReader<'a> {
    /// Everything that can be shown of a drawing, apart from its text boxes.
    pub(super) fn drawing(&mut self, drawing: Node<'a>) -> Vec<Piece<'a>> {
        let piece = |figure: Figure<'a>| match figure.kind {
            FigureKind::WordArt => Piece::Text(figure.words(self.document).join(" ").into()),
            kind => Piece::Picture(Picture {
                figure,
                kind: kind.name(),
                part: figure
                    .part(self.document)
                    .filter(|_| kind == FigureKind::Picture),
                crop: Crop::new(figure.node.crop()),
                // Word fills it with the path of the file that the picture came from.
                description: Some(figure.description())
                    .filter(|text| !crate::document::paths::has_path(text))
                    .unwrap_or(""),
                words: figure.words(self.document),
                size: figure.size(),
                floats: figure.floats(),
            }),
        };
        let shown = Drawing(drawing)
            .figures()
            .filter(|figure| !Drawing(drawing).hides(figure.node));
        let pieces: Vec<Piece> = shown.map(piece).collect();
        if pieces.is_empty()
            && !Drawing(drawing).is_hidden()
            && drawing.text_boxes().next().is_none()
        {
            self.warnings.add(
                Warn::ShapeOmitted,
                "Lines and shapes that hold no text are not drawn.",
            );
        }
        pieces
    }
}
