//! Small EMF and WMF files, and documents that show them.

use super::docx::picture;
use super::{Docx, p};

pub const RED: i32 = 0x0000FF;
pub const BLUE: i32 = 0xFF0000;

fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|own| own.to_le_bytes()).collect()
}

/// An EMF of 100 by 50 pixels. Each record is its type and then its fields.
pub fn emf(records: &[Vec<i32>]) -> Vec<u8> {
    let header = [
        1,
        0,
        0,
        99,
        49,
        0,
        0,
        10_000,
        5_000,
        0x464D_4520,
        0x1_0000,
        0,
        0,
        1,
        0,
        0,
        0,
        1000,
        1000,
        1000,
        1000,
    ];
    let all = [&[header.to_vec()], records, &[vec![14, 0, 0, 20]]].concat();
    let record =
        |own: &Vec<i32>| [longs(&[own[0], 4 * own.len() as i32 + 4]), longs(&own[1..])].concat();
    all.iter().flat_map(record).collect()
}

/// Selects a solid brush, and no pen.
pub fn brush(color: i32) -> Vec<Vec<i32>> {
    vec![
        vec![39, 1, 0, color, 0],
        vec![37, 1],
        vec![37, i32::MIN + 8],
    ]
}

/// Red letters of Arial, 20 pixels high and 30 apart, from a baseline.
pub fn lettering(x: i32, y: i32, letters: [char; 2]) -> Vec<Vec<i32>> {
    let pair = |[low, high]: [char; 2]| low as i32 | (high as i32) << 16;
    let name = [['A', 'r'], ['i', 'a'], ['l', '\0']].map(pair);
    vec![
        [&[82, 2, -20, 0, 0, 0, 700, 0, 0][..], &name].concat(),
        vec![37, 2],
        vec![18, 1],
        vec![22, 24],
        vec![24, RED],
        vec![
            84,
            0,
            0,
            0,
            0,
            1,
            0,
            0,
            x,
            y,
            2,
            76,
            0,
            0,
            0,
            0,
            0,
            80,
            pair(letters),
            30,
            30,
        ],
    ]
}

/// Stretches two pixels, one above the other, over a left, a top, a width and a height.
pub fn bitmap(
    [x, y, width, height]: [i32; 4],
    operation: i32,
    [upper, lower]: [u32; 2],
) -> Vec<i32> {
    vec![
        81,
        0,
        0,
        0,
        0,
        x,
        y,
        0,
        0,
        1,
        2,
        80,
        40,
        120,
        8,
        0,
        operation,
        width,
        height,
        40,
        1,
        2,
        1 | 24 << 16,
        0,
        8,
        0,
        0,
        0,
        0,
        lower as i32,
        upper as i32,
    ]
}

/// A WMF without a placeable header. Each record is its type and then its words, as they are stored.
pub fn wmf(records: &[Vec<i16>]) -> Vec<u8> {
    let mut words = vec![1, 9, 0x300, 0, 0, 4, 0, 0, 0];
    for record in records.iter().chain([&vec![0]]) {
        words.extend([record.len() as i16 + 2, 0]);
        words.extend(record);
    }
    words.iter().flat_map(|own| own.to_le_bytes()).collect()
}

/// The picture is 200 by 100 points. `crop` has the attributes of its `a:srcRect`.
pub fn showing(file: Vec<u8>, crop: &str) -> Docx {
    let run = picture("art")
        .replace(r#"cx="127000" cy="127000""#, r#"cx="2540000" cy="1270000""#)
        .replace(
            "</pic:blipFill>",
            &format!("<a:srcRect {crop}/></pic:blipFill>"),
        );
    Docx::new(&p(&run)).attached(["art", "image"], "media/art.emf", "image/x-emf", file)
}
