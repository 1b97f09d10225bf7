//! New pictures and charts, and the files behind a picture.

use image::ImageFormat;

use crate::document::drawing::{Graphic, PictureFiles};
use crate::edit::Editor;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;
use crate::package::crop::Crop;
use crate::package::picture::{Encoded, Fault};
use crate::svg::{self, Svg};
use crate::units::LARGEST_PAGE;
use crate::warning::Warn;
use crate::xml::{Element, NodeId};

/// Pixels an inch.
const USUAL_RESOLUTION: f32 = 96.0;

pub struct NewPicture<'a> {
    /// What an error calls it.
    pub file: &'a str,
    pub description: &'a str,
    /// In points. Without one it has its own size, as far as `room` allows.
    pub width: Option<f32>,
    /// The width and height that the text has.
    pub room: [f32; 2],
}

/// A picture that Word can show, and that is not in the package yet.
pub struct PictureFile<'a> {
    name: &'a str,
    content: Content,
    /// Its own, in points.
    pub size: [f32; 2],
}

enum Content {
    Bitmap(Encoded),
    Vector(Svg, Vec<u8>),
}

fn unusable(name: &str, Fault(cause): Fault) -> Error {
    let code = match cause.contains("over the limit svgBytes") {
        true => Code::LimitExceeded,
        false => Code::InvalidDocument,
    };
    let hint = "Name a whole PNG, JPEG, GIF, BMP, TIFF or SVG file.";
    code.error(format!("`{name}` {cause}"), hint)
}

fn read(bytes: Vec<u8>, limits: &Limits) -> Result<(Content, [f32; 2]), Fault> {
    if svg::is_svg(&bytes) {
        let svg = Svg::new(&bytes, limits)?;
        let size = svg.size();
        return Ok((Content::Vector(svg, bytes), size));
    }
    let encoded = Encoded::new(bytes, limits)?;
    if encoded.format == ImageFormat::WebP {
        let cause = "is a WebP image, which most versions of Word cannot show";
        return Err(Fault(cause.into()));
    }
    let resolution = encoded.resolution().unwrap_or(USUAL_RESOLUTION);
    let encoded = encoded.upright()?;
    let decoded = encoded.decode()?;
    let size = [decoded.width(), decoded.height()].map(|pixels| pixels as f32 * 72.0 / resolution);
    Ok((Content::Bitmap(encoded), size))
}

impl<'a> PictureFile<'a> {
    pub fn new(name: &'a str, bytes: Vec<u8>, limits: &Limits) -> Result<Self> {
        let (content, size) = read(bytes, limits).map_err(|fault| unusable(name, fault))?;
        Ok(PictureFile {
            name,
            content,
            size,
        })
    }
}

/// A size in the same proportions and `scale` times as large, as far as a page can be tall.
pub fn scaled(size: [f32; 2], scale: f32) -> [f32; 2] {
    size.map(|side| side * scale.min(LARGEST_PAGE / size[1]))
}

/// By how much a size has to be scaled to just fit in `room`.
pub fn fitting(size: [f32; 2], room: [f32; 2]) -> f32 {
    (room[0] / size[0]).min(room[1] / size[1])
}

impl Editor {
    /// A run that shows a picture from the workspace, for the part that holds `home`.
    pub fn picture_run(&mut self, picture: &NewPicture, home: NodeId) -> Result<Element> {
        self.picture_run_of(self.outside()?.bytes(picture.file)?, picture, home)
    }

    pub fn picture_run_of(
        &mut self,
        bytes: Vec<u8>,
        picture: &NewPicture,
        home: NodeId,
    ) -> Result<Element> {
        let file = PictureFile::new(picture.file, bytes, &self.document.package.limits)?;
        let usual = fitting(file.size, picture.room).min(1.0);
        let scale = picture.width.map_or(usual, |width| width / file.size[0]);
        let size = scaled(file.size, scale);
        let graphic = Graphic::Picture(self.add_picture(file, size, true, home)?);
        Ok(self.graphic_run(&graphic, size, picture.description))
    }

    pub fn graphic_run(&mut self, graphic: &Graphic, size: [f32; 2], description: &str) -> Element {
        let id = self.drawing_id();
        graphic.run(id, size, description, self.document.is_strict())
    }

    /// Puts a picture in the package, to be shown at `size` in the part that holds `home`. An SVG gets the PNG that
    /// Word needs beside it, and without `takes_svg` only that.
    pub fn add_picture(
        &mut self,
        file: PictureFile,
        size: [f32; 2],
        takes_svg: bool,
        home: NodeId,
    ) -> Result<PictureFiles> {
        let (name, (svg, bytes)) = match file.content {
            Content::Vector(svg, bytes) => (file.name, (svg, bytes)),
            Content::Bitmap(Encoded { bytes, format, .. }) => {
                let kind = [format.extensions_str()[0], format.to_mime_type()];
                let bitmap = self.add_media(kind, bytes, home)?;
                return Ok(PictureFiles { bitmap, svg: None });
            }
        };
        if svg.lacks_pictures {
            let message = format!(
                "`{name}` is shown without a picture that it links to or that cannot be read. Embed that as a PNG or JPEG `data:` address."
            );
            self.warnings.add(Warn::ContentOmitted, message);
        }
        if svg.lacks_glyphs {
            let message = format!(
                "No bundled font has some characters of `{name}`, so only a program that draws SVG itself shows them. Turn its text into paths."
            );
            self.warnings.add(Warn::MissingGlyphs, message);
        }
        let png = svg.png(size, Crop::default());
        let png = png.map_err(|fault| unusable(name, fault))?;
        let bytes = match svg.is_self_contained {
            true => bytes,
            false => svg.plain().into_bytes(),
        };
        Ok(PictureFiles {
            bitmap: self.add_media(["png", "image/png"], png, home)?,
            svg: takes_svg
                .then(|| self.add_media(["svg", svg::MEDIA_TYPE], bytes, home))
                .transpose()?,
        })
    }

    /// Returns the id of the relationship to it.
    fn add_media(
        &mut self,
        [extension, media_type]: [&str; 2],
        bytes: Vec<u8>,
        home: NodeId,
    ) -> Result<String> {
        let kind = self.document.relationship_type("image");
        let name = format!("{}media/image.{extension}", self.document.folder());
        let package = &mut self.document.package;
        let name = package.add_bytes(&name, media_type, bytes);
        let owner = package.name(home.tree).to_owned();
        package.relate(&owner, &kind, &name, false)
    }

    /// Changes a drawing where it stands. A new picture keeps its own proportions, and fits where the old one was.
    pub fn refit_picture(
        &mut self,
        drawing: NodeId,
        file: Option<&str>,
        width: Option<f32>,
        description: Option<&str>,
    ) -> Result<()> {
        let own = crate::document::drawing::Drawing(self.node(drawing));
        let (figure, takes_svg) = (own.figures().next(), !own.is_legacy());
        let old = figure.and_then(|own| own.size()).map(<[f32; 2]>::from);
        // Word describes a picture by the path of its file, which tells of the old one.
        let names_old_file = file.is_some()
            && figure.is_some_and(|it| crate::document::paths::has_path(it.description()));
        let limits = self.document.package.limits;
        let file = file
            .map(|name| PictureFile::new(name, self.outside()?.bytes(name)?, &limits))
            .transpose()?;
        let size = file.as_ref().map(|file| file.size).or(old);
        let size = size
            .filter(|_| file.is_some() || width.is_some())
            .map(|size| {
                let usual = old.map_or(1.0, |old| fitting(size, old));
                scaled(size, width.map_or(usual, |width| width / size[0]))
            });
        if let Some((file, size)) = file.zip(size) {
            let files = self.add_picture(file, size, takes_svg, drawing)?;
            self.document.swap_picture(drawing, &files);
        }
        let document = &mut self.document;
        if let Some(size) = size {
            document.resize_drawing(drawing, size);
        }
        if let Some(alt) = description.or(names_old_file.then_some("")) {
            document.describe_drawing(drawing, alt);
        }
        Ok(())
    }
}
