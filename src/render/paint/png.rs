//! One page as a PNG that fits in a reply.

use image::codecs::png::{CompressionType, FilterType as PngFilter, PngEncoder};
use image::imageops::FilterType;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, RgbaImage};
use rustc_hash::FxHashMap;
use tiny_skia::{
    FillRule, FilterQuality, GradientStop, IntSize, LineCap, LineJoin, LinearGradient, Mask, Paint,
    Path, Pattern, Pixmap, Point, RadialGradient, Rect, SpreadMode, StrokeDash,
};

use super::glyphs::{BOLD_STROKE, Outlines};
use super::page_size;
use super::pictures::Pictures;
use super::walk::{Painter, walk};
use crate::document::Document;
use crate::document::color::Color;
use crate::error::{Code, Result};
use crate::layout::display::{self, Image, Ink, Item, Page, Shape, Text, Transform};
use crate::limits::Limit;
use crate::package::crop::Crop;
use crate::render::Rendered;
use crate::warning::{Warn, Warnings};

/// In base64, this is just under the 1 MB that Claude Desktop takes.
const MOST_BYTES: usize = 720_000;

pub fn page_png(document: &Document, page: &Page, dpi: f32) -> Result<Rendered> {
    let mut warnings = Warnings::default();
    let (width, height) = page_size(page, &mut warnings);
    let mut pictures = Pictures::new(document);
    let mut resolution = dpi;
    let bytes = loop {
        let pixels = |points: f32| (points * resolution / 72.0).round().max(1.0) as u32;
        let mut canvas = Canvas {
            pixmap: blank(document, pixels(width), pixels(height))?,
            mask: None,
            outlines: Outlines::default(),
            pictures: &mut pictures,
            scaled: FxHashMap::default(),
        };
        let scale = resolution / 72.0;
        walk(
            &mut canvas,
            &page.items,
            Transform::from_scale(scale, scale),
        );
        let bytes = encode(&canvas.pixmap)?;
        if bytes.len() <= MOST_BYTES {
            break bytes;
        }
        resolution *= 0.95 * (MOST_BYTES as f32 / bytes.len() as f32).sqrt();
    };
    if resolution < dpi {
        warnings.add(
            Warn::ResolutionLowered,
            format!("The image has {resolution:.0} dpi: at {dpi} it is too large for a reply."),
        );
    }
    pictures.report(&mut warnings);
    Ok(Rendered {
        files: Vec::new(),
        bytes,
        pages: None,
        warnings,
    })
}

/// What `crop` leaves of an item that is `whole` points wide and high, on no background.
pub fn pixels(
    pictures: &mut Pictures,
    item: &Item,
    whole: [f32; 2],
    crop: Crop,
    size: [f32; 2],
) -> Option<DynamicImage> {
    let (width, height, transform) = crate::svg::raster(whole, crop, size);
    let mut canvas = Canvas {
        pixmap: Pixmap::new(width, height)?,
        mask: None,
        outlines: Outlines::default(),
        pictures,
        scaled: FxHashMap::default(),
    };
    walk(&mut canvas, std::slice::from_ref(item), transform);
    Some(RgbaImage::from_raw(width, height, canvas.pixmap.take_demultiplied())?.into())
}

fn blank(document: &Document, width: u32, height: u32) -> Result<Pixmap> {
    let subject = format!("a page of {width} by {height} pixels");
    let pixels = u64::from(width) * u64::from(height);
    let allowed = document.package.limits.check(Limit::ImagePixels, pixels);
    allowed.map_err(|error| error.about(&subject))?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| {
        Code::LimitExceeded.error(format!("{subject} is too large"), "Ask for a lower dpi.")
    })?;
    pixmap.data_mut().fill(255);
    Ok(pixmap)
}

fn encode(pixmap: &Pixmap) -> Result<Vec<u8>> {
    let (pixels, _) = pixmap.data().as_chunks::<4>();
    let colors: Vec<_> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(3), PngFilter::Adaptive)
        .write_image(
            colors.as_flattened(),
            pixmap.width(),
            pixmap.height(),
            ExtendedColorType::Rgb8,
        )
        .map_err(|error| {
            Code::InternalError.error(
                format!("cannot write the PNG: {error}"),
                "Convert the document to PDF instead.",
            )
        })?;
    Ok(bytes)
}

struct Canvas<'a, 'd> {
    pixmap: Pixmap,
    mask: Option<Mask>,
    outlines: Outlines,
    pictures: &'a mut Pictures<'d>,
    /// Each with the width and height that it was scaled for.
    scaled: FxHashMap<Image, Vec<([u32; 2], Pixmap)>>,
}

fn solid(color: Color) -> Paint<'static> {
    paint(Ink {
        color,
        opacity: 1.0,
    })
}

fn color(ink: Ink) -> tiny_skia::Color {
    let [red, green, blue] = ink.color.0;
    tiny_skia::Color::from_rgba8(red, green, blue, (ink.opacity * 255.0).round() as u8)
}

fn paint(ink: Ink) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(color(ink));
    paint
}

fn filling(fill: &display::Paint) -> Option<Paint<'static>> {
    let gradient = match fill {
        display::Paint::Flat(ink) => return Some(paint(*ink)),
        display::Paint::Gradient(gradient) => gradient,
    };
    let stops = gradient.stops.iter();
    let stops = stops
        .map(|(at, ink)| GradientStop::new(*at, color(*ink)))
        .collect();
    let (origin, by) = (Point::zero(), gradient.transform);
    let shader = match gradient.is_radial {
        true => RadialGradient::new(origin, 0.0, origin, 1.0, stops, SpreadMode::Pad, by),
        false => LinearGradient::new(origin, Point::from_xy(1.0, 0.0), stops, SpreadMode::Pad, by),
    };
    Some(Paint {
        shader: shader?,
        ..Default::default()
    })
}

/// On whole pixels, so that rules are crisp and neighbouring fills leave no seam.
fn snapped(rect: Rect, transform: Transform) -> Option<Rect> {
    let rect = rect
        .transform(transform)
        .filter(|_| !transform.has_skew())?;
    let snap = |start: f32, end: f32| {
        // Rules of one weight keep one thickness, wherever they fall.
        if end - start < 3.0 {
            let thickness = (end - start).round().max(1.0);
            let start = ((start + end - thickness) / 2.0).round();
            return (start, start + thickness);
        }
        (start.round(), end.round())
    };
    let ((left, right), (top, bottom)) = (
        snap(rect.left(), rect.right()),
        snap(rect.top(), rect.bottom()),
    );
    Rect::from_ltrb(left, top, right, bottom)
}

/// No larger than it is shown: sampling alone would drop thin lines.
fn reduced(picture: DynamicImage, [width, height]: [u32; 2]) -> Option<Pixmap> {
    let (width, height) = (width.min(picture.width()), height.min(picture.height()));
    let mut picture = match picture.color().has_alpha() {
        false => picture,
        true => {
            let mut pixels = picture.into_rgba8();
            for pixel in pixels.as_chunks_mut::<4>().0 {
                let [r, g, b, a] = *pixel;
                let color = tiny_skia::ColorU8::from_rgba(r, g, b, a).premultiply();
                *pixel = [color.red(), color.green(), color.blue(), a];
            }
            pixels.into()
        }
    };
    crate::progress::check();
    if picture.width() / 4 > width && picture.height() / 4 > height {
        picture = picture.thumbnail_exact(width * 2, height * 2);
    }
    crate::progress::check();
    let picture = picture.resize_exact(width, height, FilterType::Triangle);
    Pixmap::from_vec(
        picture.into_rgba8().into_raw(),
        IntSize::from_wh(width, height)?,
    )
}

impl Painter for Canvas<'_, '_> {
    fn text(&mut self, text: &Text, mut transform: Transform) {
        if !transform.has_skew() {
            // A baseline between two pixels blurs every letter's foot.
            let baseline = transform.sy * text.origin.y + transform.ty;
            transform.ty += baseline.round() - baseline;
        }
        let (paint, mask) = (solid(text.color), self.mask.as_ref());
        let bold = tiny_skia::Stroke {
            width: BOLD_STROKE,
            line_join: LineJoin::Round,
            ..Default::default()
        };
        self.outlines.each(text, |path, placed| {
            let placed = transform.pre_concat(placed);
            self.pixmap
                .fill_path(path, &paint, FillRule::Winding, placed, mask);
            if text.face.embolden {
                self.pixmap.stroke_path(path, &paint, &bold, placed, mask);
            }
        });
    }

    fn fill(&mut self, rect: Rect, color: Color, transform: Transform) {
        let (mut paint, mask) = (solid(color), self.mask.as_ref());
        match snapped(rect, transform) {
            Some(rect) => {
                paint.anti_alias = false;
                self.pixmap
                    .fill_rect(rect, &paint, Transform::identity(), mask);
            }
            None => self.pixmap.fill_rect(rect, &paint, transform, mask),
        }
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        let (path, mask) = (&shape.path, self.mask.as_ref());
        if let Some(fill) = shape.fill.as_ref().and_then(filling) {
            let rule = match shape.manner.fills_overlaps {
                true => FillRule::Winding,
                false => FillRule::EvenOdd,
            };
            self.pixmap.fill_path(path, &fill, rule, transform, mask);
        }
        if let Some(stroke) = shape.stroke {
            let mut pen = tiny_skia::Stroke {
                width: stroke.width,
                dash: stroke
                    .dash
                    .and_then(|dash| StrokeDash::new(dash.into(), 0.0)),
                ..Default::default()
            };
            if shape.manner.is_round {
                (pen.line_cap, pen.line_join) = (LineCap::Round, LineJoin::Round);
            }
            self.pixmap
                .stroke_path(path, &paint(stroke.ink), &pen, transform, mask);
        }
    }

    fn image(&mut self, rect: Rect, image: &Image, transform: Transform) -> bool {
        let upright = transform.sx > 0.0 && transform.sy > 0.0;
        let (rect, transform) = match snapped(rect, transform).filter(|_| upright) {
            Some(rect) => (rect, Transform::identity()),
            None => (rect, transform),
        };
        let width = (rect.width() * transform.sx.hypot(transform.ky)).ceil() as u32;
        let height = (rect.height() * transform.kx.hypot(transform.sy)).ceil() as u32;
        let size = [width.max(1), height.max(1)];
        let known = self.scaled.entry(image.clone()).or_default();
        let serves = |made: &[u32; 2]| {
            (0..2).all(|side| {
                (size[side]..=size[side].saturating_add(size[side] / 2)).contains(&made[side])
            })
        };
        if !known.iter().any(|(made, _)| serves(made)) {
            let pictures = &mut *self.pictures;
            let decoded = pictures
                .drawn_pixels(image, size.map(|side| side as f32))
                .or_else(|| pictures.load(&image.part, |found| found.decode_cropped(image.crop)));
            known.extend(decoded.and_then(|picture| Some((size, reduced(picture, size)?))));
        }
        let Some((_, picture)) = known.iter().find(|(made, _)| serves(made)) else {
            return false;
        };
        let fitted = Transform::from_translate(rect.x(), rect.y()).pre_scale(
            rect.width() / picture.width() as f32,
            rect.height() / picture.height() as f32,
        );
        let quality = FilterQuality::Bilinear;
        let paint = Paint {
            shader: Pattern::new(picture.as_ref(), SpreadMode::Pad, quality, 1.0, fitted),
            anti_alias: !transform.is_identity(),
            ..Default::default()
        };
        self.pixmap
            .fill_rect(rect, &paint, transform, self.mask.as_ref());
        true
    }

    fn clipped(&mut self, on_page: &Path, paint: impl FnOnce(&mut Self)) {
        let (rule, unmoved) = (FillRule::Winding, Transform::identity());
        let outer = self.mask.take();
        self.mask = match outer.clone() {
            Some(mut mask) => {
                mask.intersect_path(on_page, rule, true, unmoved);
                Some(mask)
            }
            None => Mask::new(self.pixmap.width(), self.pixmap.height()).map(|mut mask| {
                mask.fill_path(on_page, rule, true, unmoved);
                mask
            }),
        };
        paint(self);
        self.mask = outer;
    }
}
