//! The pictures of a PDF, each embedded once. Each holds only what shows. A JPEG stays one; the rest are decoded here,
//! because one that krilla failed to decode would fail the whole file.

use crate::layout::display;
use crate::package::crop::Crop;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use image::{DynamicImage, ImageFormat};
use krilla::image::{BitsPerComponent, CustomImage, Image, ImageColorspace};
use resvg::usvg;
use rustc_hash::FxHashMap;

use super::Standard;
use super::vectors::is_drawable;
use crate::document::Document;
use crate::package::picture::Fault;
use crate::render::paint::pictures::Pictures;
use crate::svg::PRINT_DPI;
use crate::warning::Warnings;

pub struct Images<'a> {
    pictures: Pictures<'a>,
    known: FxHashMap<display::Image, Image>,
    /// PDF/A has no CMYK without a printer's profile.
    keeps_cmyk: bool,
    draws_paths: bool,
}

impl<'a> Images<'a> {
    pub fn new(document: &'a Document, standard: Option<Standard>) -> Self {
        Images {
            pictures: Pictures::new(document),
            known: FxHashMap::default(),
            keeps_cmyk: standard != Some(Standard::Archival),
            draws_paths: true,
        }
    }

    /// From now on an SVG is pixels, since PDF/A limits gradients and nesting. Returns whether that is news.
    pub fn give_up_paths(&mut self) -> bool {
        std::mem::take(&mut self.draws_paths)
    }

    /// An SVG that can be drawn as paths. One that is cropped would bring what is cut away along.
    pub fn vector(&mut self, wanted: &display::Image) -> Option<Arc<usvg::Tree>> {
        let tree = &self.pictures.svg(wanted)?.tree;
        (self.draws_paths && wanted.crop == Crop::default() && is_drawable(tree.root()))
            .then(|| tree.clone())
    }

    /// `size` is the one that it is shown at, in points.
    pub fn get(&mut self, wanted: &display::Image, size: [f32; 2]) -> Option<Image> {
        if let Some(image) = self.known.get(wanted) {
            return Some(image.clone());
        }
        let printed = size.map(|points| points * PRINT_DPI / 72.0);
        if let Some(pixels) = self.pictures.drawn_pixels(wanted, printed) {
            // A metafile has many bitmaps, so its name alone would not tell them apart.
            let name = (
                format!("{} {}", wanted.part, self.known.len()).into_bytes(),
                wanted.crop,
            );
            let image = Image::from_custom(Samples::new(pixels, name), false).ok()?;
            self.known.insert(wanted.clone(), image.clone());
            return Some(image);
        }
        let image = self.pictures.load(&wanted.part, |found| {
            match found.format {
                // krilla refuses a longer one.
                ImageFormat::Jpeg
                    if found.size.0.max(found.size.1) <= 1 << 14
                        && (self.keeps_cmyk || !found.is_cmyk()) =>
                {
                    Image::from_jpeg(found.shown(wanted.crop)?.bytes.into(), false)
                }
                _ => Image::from_custom(
                    Samples::new(
                        found.decode_cropped(wanted.crop)?,
                        (found.bytes, wanted.crop),
                    ),
                    false,
                ),
            }
            .map_err(Fault::damaged)
        })?;
        self.known.insert(wanted.clone(), image.clone());
        Some(image)
    }

    pub fn report(&self, warnings: &mut Warnings) {
        self.pictures.report(warnings);
    }
}

#[derive(Clone)]
struct Samples {
    /// Tells pictures apart, and is quicker to hash than their pixels.
    file: Arc<(Vec<u8>, Crop)>,
    size: (u32, u32),
    space: ImageColorspace,
    colors: Arc<Vec<u8>>,
    alpha: Option<Arc<Vec<u8>>>,
}

impl Samples {
    fn new(mut picture: DynamicImage, file: (Vec<u8>, Crop)) -> Self {
        let size = (picture.width(), picture.height());
        let has_color = picture.color().has_color();
        let mut alpha: Option<Vec<u8>> = None;
        if picture.color().has_alpha() {
            let pixels = picture.into_rgba8();
            alpha = Some(
                pixels
                    .as_chunks::<4>()
                    .0
                    .iter()
                    .map(|pixel| pixel[3])
                    .collect(),
            );
            picture = pixels.into();
        }
        let (space, colors) = match has_color {
            true => (ImageColorspace::Rgb, picture.into_rgb8().into_raw()),
            false => (ImageColorspace::Luma, picture.into_luma8().into_raw()),
        };
        Samples {
            file: file.into(),
            size,
            space,
            colors: colors.into(),
            alpha: alpha
                .filter(|alpha| alpha.iter().any(|opacity| *opacity < 255))
                .map(Arc::new),
        }
    }
}

impl Hash for Samples {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.file.hash(state);
    }
}

impl CustomImage for Samples {
    fn color_channel(&self) -> &[u8] {
        &self.colors
    }

    fn alpha_channel(&self) -> Option<&[u8]> {
        self.alpha.as_deref().map(Vec::as_slice)
    }

    fn bits_per_component(&self) -> BitsPerComponent {
        BitsPerComponent::Eight
    }

    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn icc_profile(&self) -> Option<&[u8]> {
        None
    }

    fn color_space(&self) -> ImageColorspace {
        self.space
    }
}
