//! The bitmaps in a metafile, and the raster operations that put them on the picture.

use std::rc::Rc;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use tiny_skia::{Point, Transform};

use super::Mark;
use super::device::Device;
use super::figures::rectangle;
use super::objects::Brush;
use super::record::{Played, Record, cut_short};
use crate::document::color::Color;
use crate::limits::Limit;
use crate::package::picture::{Encoded, Fault};

/// Of a pattern brush, whose mean colour is worked out at once.
const LARGEST_PATTERN: u32 = 256;

/// It is decoded only by a painter.
pub struct Bitmap {
    file: Encoded,
    /// The left, top, width and height of the pixels that are used.
    window: [u32; 4],
    blend: Blend,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Copy,
    Inverse,
    /// Pixels of this colour leave the picture as it is.
    Keyed(Color),
    /// It inverts the picture, which over black comes to keying that.
    Xor,
    /// With its opacity, and whether each pixel has its own, by which its colour is multiplied.
    Alpha(u8, bool),
}

impl Blend {
    /// An icon is a mask and a picture, of which one darkens and the other lightens. Keying each gives the same.
    pub fn of_operation(operation: u32) -> Option<Self> {
        match operation >> 16 & 0xFF {
            0xCC => Some(Blend::Copy),
            0x33 => Some(Blend::Inverse),
            0x88 | 0xB8 => Some(Blend::Keyed(Color::WHITE)),
            0xEE => Some(Blend::Keyed(Color::BLACK)),
            0x66 => Some(Blend::Xor),
            _ => None,
        }
    }
}

/// A device-independent bitmap.
#[derive(Clone, Copy)]
pub struct Dib<'a> {
    /// With its colours.
    pub header: &'a [u8],
    pub bits: &'a [u8],
}

impl<'a> Dib<'a> {
    /// One whose bits follow its colours.
    pub fn packed(bytes: &'a [u8]) -> Played<Self> {
        let mut header = Record::new(bytes);
        let size = header.u32()? as usize;
        let is_old = size == 12;
        let depth = header.skip(if is_old { 6 } else { 10 })?.u16()?;
        let all = if depth <= 8 { 1 << depth } else { 0 };
        let table = match is_old {
            true => 3 * all,
            false => {
                let masks = if header.u32()? == 3 && size == 40 {
                    12
                } else {
                    0
                };
                let used = header.skip(12)?.u32()?.min(1 << 16) as usize;
                masks + 4 * if used > 0 { used } else { all }
            }
        };
        let (header, bits) = bytes
            .split_at_checked(size.saturating_add(table))
            .ok_or_else(cut_short)?;
        Ok(Dib { header, bits })
    }

    fn field(self, offset: u32) -> Option<i32> {
        let bytes = Record::new(self.header).at(offset, 4).ok()?;
        Some(i32::from_le_bytes(bytes.try_into().ok()?))
    }

    pub fn is_top_down(self) -> bool {
        self.field(0) != Some(12) && self.field(8).is_some_and(|height| height < 0)
    }

    fn file(self) -> Vec<u8> {
        // These two kinds of compression are a whole JPEG and a whole PNG.
        if self.field(0) != Some(12) && matches!(self.field(16), Some(4 | 5)) {
            return self.bits.to_vec();
        }
        let start = 14 + self.header.len() as u32;
        let numbers = [start + self.bits.len() as u32, 0, start].map(u32::to_le_bytes);
        [b"BM", numbers.as_flattened(), self.header, self.bits].concat()
    }
}

impl Bitmap {
    /// The fourth byte of each pixel, which a BMP decoder takes for padding.
    fn alphas(&self) -> Option<impl Fn(u32, u32) -> Option<u8>> {
        let mut file = Record::new(&self.file.bytes);
        let start = file.skip(10).ok()?.u32().ok()? as usize;
        let is_top_down = file.skip(8).ok()?.long().ok()? < 0.0;
        let is_deep = file.skip(2).ok()?.u16().ok()? == 32 && self.file.format == ImageFormat::Bmp;
        let (width, height) = self.file.size;
        is_deep.then_some(move |x: u32, y: u32| {
            let row = if is_top_down { y } else { height - 1 - y } as usize;
            self.file
                .bytes
                .get(start + 4 * (row * width as usize + x as usize) + 3)
                .copied()
        })
    }

    pub fn decode(&self) -> Result<DynamicImage, Fault> {
        let [left, top, width, height] = self.window;
        let shown = self.file.decode()?.crop_imm(left, top, width, height);
        if self.blend == Blend::Copy {
            return Ok(shown);
        }
        let mut pixels: RgbaImage = shown.into_rgba8();
        let alphas = self.alphas();
        for (x, y, pixel) in pixels.enumerate_pixels_mut() {
            let Rgba([red, green, blue, alpha]) = *pixel;
            pixel.0 = match self.blend {
                Blend::Inverse => [!red, !green, !blue, alpha],
                Blend::Keyed(key) if key.0 == [red, green, blue] => [red, green, blue, 0],
                Blend::Xor if [red, green, blue] == [0; 3] => [0; 4],
                Blend::Alpha(opacity, has_own) => {
                    let own = alphas
                        .as_ref()
                        .filter(|_| has_own)
                        .and_then(|at| at(left + x, top + y));
                    let own = u32::from(own.unwrap_or(255));
                    let [red, green, blue] = [red, green, blue]
                        .map(|part| (u32::from(part) * 255 / own.max(1)).min(255) as u8);
                    [red, green, blue, (own * u32::from(opacity) / 255) as u8]
                }
                _ => continue,
            };
        }
        Ok(pixels.into())
    }
}

/// A corner and a size, either side of which may be negative.
pub type Area = [Point; 2];

impl Device {
    fn checked(&mut self, dib: Dib) -> Played<Encoded> {
        let file = Encoded::new(dib.file(), &self.limits)?;
        self.pixels += u64::from(file.size.0) * u64::from(file.size.1);
        match self.limits.get(Limit::ImagePixels) {
            most if self.pixels > most => Err(Fault(format!(
                "has bitmaps over the limit imagePixels of {most}"
            ))),
            _ => Ok(file),
        }
    }

    pub fn pattern(&mut self, dib: Played<Dib>) -> Brush {
        let file = dib.and_then(|dib| self.checked(dib)).ok();
        let small = file.filter(|file| file.size.0.max(file.size.1) <= LARGEST_PATTERN);
        let mean = small
            .and_then(|file| file.decode().ok())
            .map(|all| all.thumbnail_exact(1, 1).into_rgb8());
        Brush::Pattern(Color(mean.map_or([0x80; 3], |mean| mean.get_pixel(0, 0).0)))
    }

    /// Draws the pixels in `source`, whose rows count from the bottom if it `counts_upwards`.
    pub fn bitmap(
        &mut self,
        dib: Dib,
        source: Area,
        counts_upwards: bool,
        target: Area,
        blend: Option<Blend>,
    ) -> Played {
        let blend = blend.unwrap_or_else(|| {
            self.approximate("blended bitmaps");
            Blend::Copy
        });
        let file = self.checked(dib)?;
        let (width, height) = (file.size.0 as f32, file.size.1 as f32);
        let [mut corner, size] = source;
        if counts_upwards && !dib.is_top_down() {
            corner.y = height - corner.y - size.y;
        }
        let span = |start: f32, length: f32, most: f32| {
            let ends = [start.min(start + length), start.max(start + length)];
            ends.map(|end| end.clamp(0.0, most))
        };
        let ([left, right], [top, bottom]) = (
            span(corner.x, size.x, width),
            span(corner.y, size.y, height),
        );
        if left >= right || top >= bottom {
            return Ok(());
        }
        let placed = Transform::from_translate(target[0].x, target[0].y)
            .pre_scale(target[1].x / size.x, target[1].y / size.y)
            .pre_translate(left - corner.x, top - corner.y)
            .pre_scale(right - left, bottom - top);
        let bitmap = Bitmap {
            file,
            window: [left, top, right - left, bottom - top].map(|pixels| pixels as u32),
            blend,
        };
        self.add(
            Mark::Bitmap(self.to_picture().pre_concat(placed), Rc::new(bitmap)),
            blend == Blend::Xor,
        )
    }

    /// A raster operation that has no bitmap.
    pub fn block(&mut self, [corner, size]: Area, operation: u32) -> Played {
        let operation = operation >> 16 & 0xFF;
        let fill = match operation {
            0x00 => Some((Color::BLACK, 1.0)),
            0xFF => Some((Color::WHITE, 1.0)),
            0xF0 | 0x5A => self.ink(self.state.brush),
            0xA0 => self
                .ink(self.state.brush)
                .filter(|(color, _)| *color != Color::WHITE),
            0xAA => None,
            _ => {
                self.approximate("inverted colours");
                None
            }
        };
        self.flood_or_invert(rectangle([corner, corner + size]), fill, operation == 0x5A)
    }
}
