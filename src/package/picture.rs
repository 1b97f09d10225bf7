//! Pictures, known by their content, and the reasons why one cannot be used.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader};

use super::Package;
use crate::error::excerpt;
use crate::limits::{Limit, Limits};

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
        let picture = Encoded { bytes, format };
        let size = picture.reader().into_dimensions();
        let (width, height) = size.map_err(Fault::damaged)?;
        let limit = limits.get(Limit::ImagePixels);
        match u64::from(width) * u64::from(height) {
            0 => Err(Fault::damaged("it has no pixels")),
            pixels if pixels > limit => Err(Fault(format!(
                "has {width} by {height} pixels, over the limit imagePixels of {limit}"
            ))),
            _ if format == ImageFormat::Jpeg && !jpeg_ends(&picture.bytes) => {
                Err(Fault::damaged("it is cut short"))
            }
            _ => Ok(picture),
        }
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes[..]), self.format);
        // `imagePixels` is the limit.
        reader.no_limits();
        reader
    }

    pub fn decode(&self) -> Result<DynamicImage, Fault> {
        self.reader().decode().map_err(Fault::damaged)
    }
}

/// Whether an end marker follows the first scan. The decoder would fill a missing end with grey, and say nothing.
fn jpeg_ends(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0xFF, 0xDA, scan @ ..] => return memchr::memmem::rfind(scan, b"\xFF\xD9").is_some(),
            // A segment can hold a thumbnail, with markers of its own.
            [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                bytes.get(2 + length..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}
