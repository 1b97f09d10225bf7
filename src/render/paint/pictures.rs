//! Reads pictures from the package, by their content, and keeps the reason for each that cannot be drawn.

use std::collections::BTreeMap;

use image::DynamicImage;

use crate::document::Document;
use crate::error::excerpt;
use crate::layout::display::{Embedded, Image};
use crate::package::picture::{Encoded, Fault};
use crate::svg::Svg;
use crate::warning::{Warn, Warnings};

const NAMED_IN_WARNING: usize = 8;

pub struct Pictures<'a> {
    document: &'a Document,
    faults: BTreeMap<String, Fault>,
    vectors: BTreeMap<String, Option<Svg>>,
}

impl<'a> Pictures<'a> {
    pub fn new(document: &'a Document) -> Self {
        Pictures {
            document,
            faults: BTreeMap::new(),
            vectors: BTreeMap::new(),
        }
    }

    /// `None` where the bitmap beside it is the better picture, or the only one.
    pub fn svg(&mut self, image: &Image) -> Option<&Svg> {
        let part = image.svg.as_ref()?;
        let is_alone = *part == image.part;
        let read = || match Svg::read(&self.document.package, part) {
            Ok(svg) => Some(svg).filter(|svg| is_alone || !svg.lacks_glyphs),
            Err(fault) => {
                self.faults.extend(is_alone.then(|| (part.clone(), fault)));
                None
            }
        };
        self.vectors
            .entry(part.clone())
            .or_insert_with(read)
            .as_ref()
    }

    /// What shows of an SVG or a metafile, in about as many pixels as `size` says.
    pub fn drawn_pixels(&mut self, image: &Image, size: [f32; 2]) -> Option<DynamicImage> {
        match &image.embedded {
            Some(Embedded::Drawing(item, whole)) => {
                return super::png::pixels(self, item, *whole, image.crop, size);
            }
            Some(Embedded::Bitmap(bitmap)) => {
                let note = |fault| self.faults.insert(image.part.clone(), fault);
                return bitmap.decode().map_err(note).ok();
            }
            None => {}
        }
        let pixels = self.svg(image)?.pixels(size, image.crop).ok();
        if pixels.is_none() {
            self.vectors.insert(image.svg.clone()?, None);
        }
        pixels
    }

    pub fn load<T>(
        &mut self,
        part: &str,
        convert: impl FnOnce(Encoded) -> Result<T, Fault>,
    ) -> Option<T> {
        if self.faults.contains_key(part) {
            return None;
        }
        Encoded::read(&self.document.package, part)
            .and_then(convert)
            .map_err(|fault| self.faults.insert(part.into(), fault))
            .ok()
    }

    pub fn report(&self, warnings: &mut Warnings) {
        let named = self.faults.iter().take(NAMED_IN_WARNING);
        let mut causes: Vec<_> = named
            .map(|(part, Fault(cause))| format!("{} {cause}", excerpt(part, 80)))
            .collect();
        if self.faults.len() > causes.len() {
            causes.push(format!("and {} more", self.faults.len() - causes.len()));
        }
        let message = format!(
            "A grey box stands for each picture that cannot be drawn: {}.",
            causes.join("; ")
        );
        for _ in &self.faults {
            warnings.add(Warn::PictureOmitted, &message);
        }
    }
}
