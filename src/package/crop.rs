//! The part of a picture that shows, and pictures without the rest.

use std::hash::{Hash, Hasher};

use image::{DynamicImage, GenericImage, GenericImageView};

use super::picture::{Encoded, Fault};

/// The share that is cut from the top, the right, the bottom and the left. None is negative.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Crop([f32; 4]);

impl Eq for Crop {}

impl Hash for Crop {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.map(f32::to_bits).hash(state);
    }
}

impl Crop {
    /// A negative share adds a margin, and cuts nothing.
    pub fn new(shares: [f32; 4]) -> Self {
        Crop(shares.map(|share| if share > 0.0 { share.min(1.0) } else { 0.0 }))
    }

    pub fn shares(self) -> [f32; 4] {
        self.0
    }

    /// The first and the last column, and row, that show. There is at least one of each.
    fn window(self, (width, height): (u32, u32)) -> [(u32, u32); 2] {
        let [top, right, bottom, left] = self.0;
        [(width, left, right), (height, top, bottom)].map(|(size, near, far)| {
            let pixels = |share: f32| (share * size as f32).round() as u32;
            let first = pixels(near).min(size - 1);
            (first, size.saturating_sub(pixels(far) + 1).max(first))
        })
    }

    fn cuts(self, size: (u32, u32)) -> bool {
        self.window(size) != Crop::default().window(size)
    }
}

impl Encoded {
    pub fn decode_cropped(&self, crop: Crop) -> Result<DynamicImage, Fault> {
        let ([(left, right), (top, bottom)], whole) = (crop.window(self.size), self.decode()?);
        Ok(if crop.cuts(self.size) {
            whole.crop_imm(left, top, right - left + 1, bottom - top + 1)
        } else {
            whole
        })
    }

    /// Only what shows, and nothing that the file says about itself.
    pub fn shown(self, crop: Crop) -> Result<Self, Fault> {
        match crop.cuts(self.size) {
            true => self.with_pixels(&self.decode_cropped(crop)?),
            false => Ok(Encoded {
                bytes: super::scrub::without_metadata(&self.bytes).unwrap_or(self.bytes),
                ..self
            }),
        }
    }

    /// The picture at its own size, with every pixel that none of `crops` shows painted over; `None` if there is no such pixel.
    pub fn blanked(&self, crops: &[Crop]) -> Result<Option<Self>, Fault> {
        if !crops.iter().all(|crop| crop.cuts(self.size)) {
            return Ok(None);
        }
        let (mut pixels, mut is_changed) = (self.decode()?, false);
        let windows: Vec<_> = crops.iter().map(|crop| crop.window(self.size)).collect();
        for y in 0..self.size.1 {
            crate::progress::tick();
            for x in 0..self.size.0 {
                // The nearest pixel that shows leaves no seam for compression or scaling to bring into view.
                let nearest = windows
                    .iter()
                    .map(|[across, down]| (x.clamp(across.0, across.1), y.clamp(down.0, down.1)));
                if let Some((from_x, from_y)) = nearest
                    .min_by_key(|(own_x, own_y)| own_x.abs_diff(x) + own_y.abs_diff(y))
                    .filter(|own| *own != (x, y))
                {
                    let colour = pixels.get_pixel(from_x, from_y);
                    is_changed |= pixels.get_pixel(x, y) != colour;
                    pixels.put_pixel(x, y, colour);
                }
            }
        }
        is_changed.then(|| self.with_pixels(&pixels)).transpose()
    }
}
