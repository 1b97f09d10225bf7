//! Pictures, known by their content, and the reasons why one cannot be used.

use std::io::{BufRead, BufReader, Cursor, Seek};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

use super::Package;
use crate::error::excerpt;
use crate::limits::{Limit, Limits};
use crate::progress::Stoppable;

/// In bytes.
const LARGEST_HEADER: u64 = 32 << 20;
const DEEPEST_PIXEL: u64 = 16;

/// Completes a sentence about a picture.
pub struct Fault(pub String);

impl Fault {
    pub fn damaged(cause: impl ToString) -> Self {
        let cause = excerpt(cause.to_string().trim(), 80);
        Fault(format!("is damaged ({cause})"))
    }
}

/// A picture whose header is sound and whose size is within the limit.
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub format: ImageFormat,
    pub size: (u32, u32),
}

impl Encoded {
    pub fn read(package: &Package, part: &str) -> Result<Self, Fault> {
        let bytes = package.bytes(part);
        let bytes = bytes.map_err(|error| Fault::damaged(error.diagnostic.message))?;
        Encoded::new(bytes.ok_or(Fault("is missing".into()))?, &package.limits)
    }

    pub fn new(bytes: Vec<u8>, limits: &Limits) -> Result<Self, Fault> {
        let format = image::guess_format(&bytes).ok();
        let Some(format) = format.filter(ImageFormat::reading_enabled) else {
            return Err(Fault(match bytes.as_slice() {
                [1, 0, 0, 0, ..] => "is an EMF drawing".into(),
                [0xD7, 0xCD, 0xC6, 0x9A, ..] | [1 | 2, 0, 9, 0, ..] => "is a WMF drawing".into(),
                _ => "is not a PNG, JPEG, GIF, BMP, TIFF or WebP image".into(),
            }));
        };
        let picture = Encoded {
            bytes,
            format,
            size: (0, 0),
        };
        let size = picture.reader().into_dimensions();
        let (width, height) = size.map_err(Fault::damaged)?;
        let limit = limits.get(Limit::ImagePixels);
        match u64::from(width) * u64::from(height) {
            0 => Err(Fault::damaged("it has no pixels")),
            pixels if pixels > limit => Err(Fault(format!(
                "has {width} by {height} pixels, over the limit imagePixels of {limit}"
            ))),
            _ if format == ImageFormat::Jpeg && jpeg_length(&picture.bytes).is_none() => {
                Err(Fault::damaged("it is cut short"))
            }
            _ => Ok(Encoded {
                size: (width, height),
                ..picture
            }),
        }
    }

    fn reader(&self) -> ImageReader<impl BufRead + Seek> {
        let stream = BufReader::new(Stoppable(Cursor::new(&self.bytes[..])));
        let mut reader = ImageReader::with_format(stream, self.format);
        // `imagePixels` bounds the pixels. This bounds the rest, such as a compressed colour profile.
        let mut limits = image::Limits::no_limits();
        limits.max_alloc =
            Some(LARGEST_HEADER + DEEPEST_PIXEL * u64::from(self.size.0) * u64::from(self.size.1));
        reader.limits(limits);
        reader
    }

    /// A camera stores a picture as its sensor lay, and notes how to turn it. Word ignores that note.
    pub fn upright(self) -> Result<Self, Fault> {
        let orientation = self
            .reader()
            .into_decoder()
            .and_then(|mut decoder| decoder.orientation());
        let Some(turn) = orientation
            .ok()
            .filter(|turn| *turn != Orientation::NoTransforms)
        else {
            return Ok(self);
        };
        let mut pixels = self.decode()?;
        pixels.apply_orientation(turn);
        self.with_pixels(&pixels)
    }

    /// Other pixels in the same format and colour profile, and with no other metadata.
    pub(super) fn with_pixels(&self, pixels: &DynamicImage) -> Result<Self, Fault> {
        let mut bytes = Stoppable(Cursor::new(Vec::new()));
        // Decoding has turned any other colour space into this one.
        let profile = self
            .reader()
            .into_decoder()
            .and_then(|mut decoder| decoder.icc_profile())
            .ok()
            .flatten();
        let profile = profile
            .filter(|profile| pixels.color().has_color() && profile.get(16..19) == Some(b"RGB"));
        fn profiled<E: ImageEncoder>(mut encoder: E, profile: Option<Vec<u8>>) -> E {
            let _ = profile.map(|profile| encoder.set_icc_profile(profile));
            encoder
        }
        match self.format {
            ImageFormat::Jpeg => pixels.write_with_encoder(profiled(
                JpegEncoder::new_with_quality(&mut bytes, 92),
                profile,
            )),
            ImageFormat::Png => {
                pixels.write_with_encoder(profiled(PngEncoder::new(&mut bytes), profile))
            }
            format => pixels.write_to(&mut bytes, format),
        }
        .map_err(Fault::damaged)?;
        Ok(Encoded {
            bytes: bytes.0.into_inner(),
            format: self.format,
            size: (pixels.width(), pixels.height()),
        })
    }

    /// Its pixels an inch, where it says.
    pub fn resolution(&self) -> Option<f32> {
        let header = match self.format {
            ImageFormat::Png => {
                &self.bytes[memchr::memmem::find(
                    &self.bytes[..self.bytes.len().min(8192)],
                    b"\0\0\0\x09pHYs",
                )? + 8..]
            }
            _ => self.bytes.get(6..)?,
        };
        let dots = match (self.format, header) {
            (ImageFormat::Png, [a, b, c, d, _, _, _, _, 1, ..]) => {
                u32::from_be_bytes([*a, *b, *c, *d]) as f32 * 0.0254
            }
            (ImageFormat::Jpeg, [b'J', b'F', b'I', b'F', 0, _, _, 1, high, low, ..]) => {
                f32::from(u16::from_be_bytes([*high, *low]))
            }
            _ => return None,
        };
        Some(dots.round()).filter(|dots| *dots >= 36.0)
    }

    /// Whether it is a JPEG in printers' inks.
    pub fn is_cmyk(&self) -> bool {
        let Ok(jpeg) = img_parts::jpeg::Jpeg::from_bytes(self.bytes.clone().into()) else {
            return false;
        };
        // A frame's header has the precision, the height and the width, and then the number of components.
        let mut segments = jpeg.segments().iter();
        segments.any(|own| matches!(own.marker(), 0xC0..=0xC3) && own.contents().get(5) == Some(&4))
    }

    pub fn decode(&self) -> Result<DynamicImage, Fault> {
        let pixels = self.reader().decode().map_err(Fault::damaged);
        crate::progress::check();
        pixels
    }
}

/// Up to the end marker that follows the first scan. The decoder would fill a missing end with grey, and say nothing.
pub fn jpeg_length(whole: &[u8]) -> Option<usize> {
    let mut bytes = whole;
    loop {
        bytes = match bytes {
            [0xFF, 0xDA, scan @ ..] => {
                return memchr::memmem::find(scan, b"\xFF\xD9")
                    .map(|end| whole.len() - scan.len() + end + 2);
            }
            // A segment can hold a thumbnail, with markers of its own.
            [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                bytes.get(2 + length..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return None,
        };
    }
}
