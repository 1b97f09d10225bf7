//! SVG pictures, read with usvg and painted with resvg. One fetches nothing: no file and no address that it
//! names is followed, and its text is set in the bundled fonts.

mod fonts;
mod references;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use image::{DynamicImage, RgbaImage};
use regex::Regex;
use resvg::usvg::{self, ImageHrefResolver, ImageKind};
use tiny_skia::{Pixmap, Transform};

use crate::limits::{Limit, Limits};
use crate::package::Package;
use crate::package::crop::Crop;
use crate::package::picture::{Encoded, Fault};

pub const MEDIA_TYPE: &str = "image/svg+xml";
/// Of the pixels that stand in for an SVG.
pub const PRINT_DPI: f32 = 300.0;

/// An SVG's own unit is a pixel, of which 96 make an inch.
const POINTS_A_PIXEL: f32 = 0.75;
const DEEPEST: u32 = 256;
/// Enough for a page at 300 dpi.
const MOST_PIXELS: f32 = 9e6;
/// A few bytes can ask for hours of filters, and the libraries cannot be interrupted.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Svg {
    pub tree: Arc<usvg::Tree>,
    /// Whether its file names nothing outside itself, and has no script.
    pub is_self_contained: bool,
    /// Whether a picture that it names, or embeds in a form that cannot be read, is left out.
    pub lacks_pictures: bool,
    /// Whether some of its text has characters that no bundled font has.
    pub lacks_glyphs: bool,
}

/// Whether a file is meant as an SVG. Every other picture starts with a signature that is not XML.
pub fn is_svg(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1 << 16)];
    let text = encoding_rs::UTF_8.decode(start).0;
    text.trim_start().starts_with('<') && (text.contains("<svg") || text.contains(":svg"))
}

/// The width and the height, near to `size`, of pixels for what `crop` leaves of a drawing, and the transform to them.
pub fn raster(whole: [f32; 2], crop: Crop, size: [f32; 2]) -> (u32, u32, Transform) {
    let size = size.map(|side| side.clamp(1.0, 16_000.0));
    let scale = (MOST_PIXELS / (size[0] * size[1])).sqrt().min(1.0);
    let [width, height] = size.map(|side| (side * scale).round().max(1.0));
    let [top, right, bottom, left] = crop.shares();
    let across = width / (whole[0] * (1.0 - left - right).max(0.001));
    let down = height / (whole[1] * (1.0 - top - bottom).max(0.001));
    let transform =
        Transform::from_scale(across, down).pre_translate(-left * whole[0], -top * whole[1]);
    (width as u32, height as u32, transform)
}

/// Runs `work` on a thread of its own, so that the call can be stopped and a panic is only a fault.
fn patiently<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (sender, answer) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread
        .spawn(move || sender.send(work()).is_ok())
        .map_err(Fault::damaged)?;
    let deadline = Instant::now() + PATIENCE;
    crate::progress::receive(&answer, Some(deadline)).unwrap_or_else(|| {
        Err(Fault(match Instant::now() < deadline {
            true => "cannot be drawn, as when a number in it is far out of range".into(),
            false => format!("cannot be drawn within {} seconds", PATIENCE.as_secs()),
        }))
    })
}

/// Illustrator names its namespaces by entities. Longer or nested ones could expand beyond any bound.
fn has_large_entities(text: &str) -> bool {
    static SHORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<!ENTITY\s+[^\s%]+\s+("[^"&<]{0,200}"|'[^'&<]{0,200}')\s*>"#)
            .expect("it is a valid pattern")
    });
    SHORT.find_iter(text).count() != text.matches("<!ENTITY").count()
}

impl Svg {
    pub fn read(package: &Package, part: &str) -> Result<Self, Fault> {
        let bytes = package.bytes(part);
        let bytes = bytes.map_err(|error| Fault::damaged(error.diagnostic.message))?;
        Svg::new(&bytes.ok_or(Fault("is missing".into()))?, &package.limits)
    }

    pub fn new(bytes: &[u8], limits: &Limits) -> Result<Self, Fault> {
        let most = limits.get(Limit::SvgBytes);
        if bytes.len() as u64 > most {
            return Err(Fault(format!("is over the limit svgBytes of {most}")));
        }
        let (text, limits) = (encoding_rs::UTF_8.decode(bytes).0.into_owned(), *limits);
        patiently(move || Svg::parse(&text, &limits, true))
    }

    fn parse(text: &str, limits: &Limits, may_nest: bool) -> Result<Self, Fault> {
        if has_large_entities(text) {
            return Err(Fault(
                "declares an entity that is long, nested or external".into(),
            ));
        }
        crate::xml::check_attribute_counts(text, limits)
            .map_err(|error| Fault::damaged(error.diagnostic.message))?;
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(Fault::damaged)?;
        let (fonts, lacks_pictures) = (fonts::Fonts::default(), AtomicBool::new(false));
        let noted = |kind: Option<ImageKind>| {
            lacks_pictures.fetch_or(kind.is_none(), Ordering::Relaxed);
            kind
        };
        let resolvers = usvg::Resolvers {
            image_href: ImageHrefResolver {
                resolve_data: Box::new(|_, bytes, _, _| noted(embedded(&bytes, limits, may_nest))),
                resolve_string: Box::new(|_, _, _| noted(None)),
            },
            font: &fonts,
        };
        let options = usvg::Options {
            max_depth: DEEPEST,
            // That of browsers.
            font_size: 16.0,
            ..Default::default()
        };
        let tree = usvg::Tree::from_xmltree(&xml, &options, &resolvers).map_err(Fault::damaged)?;
        Ok(Svg {
            tree: Arc::new(tree),
            is_self_contained: references::is_self_contained(&xml),
            lacks_pictures: lacks_pictures.load(Ordering::Relaxed),
            lacks_glyphs: fonts.lacks_glyphs.load(Ordering::Relaxed),
        })
    }

    /// In points.
    pub fn size(&self) -> [f32; 2] {
        let size = self.tree.size();
        [size.width(), size.height()].map(|pixels| pixels * POINTS_A_PIXEL)
    }

    /// A file with what it draws and nothing else: no script, reference, comment or metadata.
    pub fn plain(&self) -> String {
        self.tree.to_string(&usvg::WriteOptions {
            preserve_text: true,
            indent: usvg::Indent::None,
            ..Default::default()
        })
    }

    /// What `crop` leaves of it, in about as many pixels as `size` says.
    pub fn pixels(&self, size: [f32; 2], crop: Crop) -> Result<DynamicImage, Fault> {
        let tree = self.tree.clone();
        let whole = [tree.size().width(), tree.size().height()];
        let (width, height, transform) = raster(whole, crop, size);
        patiently(move || {
            if has_huge_tile(tree.root(), transform) {
                return Err(Fault("has a pattern that is too large to draw".into()));
            }
            let empty = || Fault::damaged("it has no size");
            let mut pixmap = Pixmap::new(width, height).ok_or_else(empty)?;
            resvg::render(&tree, transform, &mut pixmap.as_mut());
            let pixels = RgbaImage::from_raw(width, height, pixmap.take_demultiplied());
            Ok(pixels.ok_or_else(empty)?.into())
        })
    }

    /// Likewise as a PNG that prints well at a size in points.
    pub fn png(&self, size: [f32; 2], crop: Crop) -> Result<Vec<u8>, Fault> {
        let pixels = self.pixels(size.map(|points| points * PRINT_DPI / 72.0), crop)?;
        let mut bytes = std::io::Cursor::new(Vec::new());
        let written = pixels.write_to(&mut bytes, image::ImageFormat::Png);
        written.map_err(Fault::damaged)?;
        Ok(bytes.into_inner())
    }
}

/// resvg bounds every layer by the picture's size, but not a pattern's tile, and memory that runs out ends the process.
fn has_huge_tile(group: &usvg::Group, outer: Transform) -> bool {
    let transform = outer.pre_concat(group.transform());
    let is_huge = |paint: &usvg::Paint| {
        let usvg::Paint::Pattern(pattern) = paint else {
            return false;
        };
        let inner = transform.pre_concat(pattern.transform());
        let ((across, down), tile) = (inner.get_scale(), pattern.rect());
        tile.width() * across * tile.height() * down > 4.0 * MOST_PIXELS
            || has_huge_tile(pattern.root(), inner)
    };
    group.children().iter().any(|node| match node {
        usvg::Node::Path(path) => {
            let paints = [
                path.fill().map(|it| it.paint()),
                path.stroke().map(|it| it.paint()),
            ];
            paints.into_iter().flatten().any(is_huge)
        }
        usvg::Node::Text(text) => has_huge_tile(text.flattened(), transform),
        usvg::Node::Group(inner) if has_huge_tile(inner, transform) => true,
        _ => {
            let own = if let usvg::Node::Group(own) = node {
                own.transform()
            } else {
                Transform::identity()
            };
            let mut found = false;
            node.subroots(|root| found |= has_huge_tile(root, transform.pre_concat(own)));
            found
        }
    })
}

/// A picture in a `data:` address, held to the same limits as any other, and without its metadata.
fn embedded(bytes: &[u8], limits: &Limits, may_nest: bool) -> Option<ImageKind> {
    if is_svg(bytes) {
        let text = str::from_utf8(bytes).ok().filter(|_| may_nest)?;
        let inner = Svg::parse(text, limits, false).ok()?;
        return Some(ImageKind::SVG(Arc::into_inner(inner.tree)?));
    }
    let picture = Encoded::new(bytes.to_vec(), limits).ok()?;
    let Encoded { bytes, format, .. } = picture.shown(Crop::default()).ok()?;
    Some(match format {
        image::ImageFormat::Png => ImageKind::PNG(bytes.into()),
        image::ImageFormat::Jpeg => ImageKind::JPEG(bytes.into()),
        image::ImageFormat::Gif => ImageKind::GIF(bytes.into()),
        image::ImageFormat::WebP => ImageKind::WEBP(bytes.into()),
        _ => return None,
    })
}
