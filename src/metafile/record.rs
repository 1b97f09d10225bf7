//! The little-endian fields of a record, read in turn.

use tiny_skia::Point;

use crate::document::color::Color;
use crate::package::picture::Fault;

pub type Played<T = ()> = Result<T, Fault>;

pub fn cut_short() -> Fault {
    Fault::damaged("a record is cut short")
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Offsets in a record count from its start.
    whole: &'a [u8],
    pub rest: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn new(whole: &'a [u8]) -> Self {
        Record { whole, rest: whole }
    }

    pub fn at(&self, offset: u32, length: usize) -> Played<&'a [u8]> {
        let from = self.whole.get(offset as usize..);
        from.and_then(|from| from.get(..length))
            .ok_or_else(cut_short)
    }

    pub fn bytes(&mut self, length: usize) -> Played<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(cut_short)
    }

    pub fn skip(&mut self, length: usize) -> Played<&mut Self> {
        self.bytes(length)?;
        Ok(self)
    }

    pub fn array<const N: usize>(&mut self) -> Played<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| cut_short())
    }

    pub fn u16(&mut self) -> Played<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Played<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A signed coordinate of 16 bits.
    pub fn short(&mut self) -> Played<f32> {
        Ok(i16::from_le_bytes(self.array()?).into())
    }

    /// A signed coordinate of 32 bits.
    pub fn long(&mut self) -> Played<f32> {
        Ok(i32::from_le_bytes(self.array()?) as f32)
    }

    pub fn float(&mut self) -> Played<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn color(&mut self) -> Played<Color> {
        let [red, green, blue, _] = self.array()?;
        Ok(Color([red, green, blue]))
    }

    pub fn point(&mut self) -> Played<Point> {
        Ok(Point::from_xy(self.long()?, self.long()?))
    }

    pub fn short_point(&mut self) -> Played<Point> {
        Ok(Point::from_xy(self.short()?, self.short()?))
    }

    /// WMF stores most arguments from last to first.
    pub fn reversed_point(&mut self) -> Played<Point> {
        let y = self.short()?;
        Ok(Point::from_xy(self.short()?, y))
    }

    /// Two opposite corners.
    pub fn corners(&mut self) -> Played<[Point; 2]> {
        Ok([self.point()?, self.point()?])
    }

    /// Stops at the record's end, so that a false count reserves nothing.
    pub fn many<T>(&mut self, count: u32, read: impl Fn(&mut Self) -> Played<T>) -> Played<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }
}

pub fn utf16(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}
