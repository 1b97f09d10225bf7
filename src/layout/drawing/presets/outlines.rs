//! The shapes in `outlines.txt`.

use super::Sketch;
use crate::layout::drawing::geometry::Pen;

const OUTLINES: &str = include_str!("outlines.txt");

fn shares(numbers: &str) -> Vec<f32> {
    let all = numbers.split(' ').filter_map(|own| own.parse::<f32>().ok());
    all.map(|hundredths| hundredths / 100.0).collect()
}

fn trace(pen: &mut Pen, path: &str, width: f32, height: f32) {
    let verbs = path.matches(char::is_alphabetic);
    for (verb, numbers) in verbs.zip(path.split(char::is_alphabetic).skip(1)) {
        let numbers = shares(numbers);
        let points = numbers
            .chunks_exact(2)
            .map(|own| (own[0] * width, own[1] * height));
        let points: Vec<_> = points.collect();
        for own in points.chunks_exact(if verb == "C" { 3 } else { 1 }) {
            match verb {
                "M" => pen.move_to(own[0]),
                "L" => pen.line_to(own[0]),
                _ => pen.curve_to(own[0], own[1], own[2]),
            };
        }
        if verb == "Z" {
            pen.close();
        }
    }
}

impl Sketch<'_> {
    pub(super) fn outlines(&mut self, name: &str) -> Option<()> {
        let mut rows = OUTLINES.lines();
        let row = rows.find_map(|row| row.strip_prefix(name)?.strip_prefix('\t'))?;
        let (mut columns, (w, h)) = (row.split('\t'), (self.w, self.h));
        let [left, top, right, bottom] = shares(columns.next()?).try_into().ok()?;
        self.text = [left * w, top * h, right * w, bottom * h];
        for (pen, path) in [&mut self.body, &mut self.lines].into_iter().zip(columns) {
            trace(pen, path, w, h);
        }
        Some(())
    }
}
