//! A VML path, and the formulas that its points can use (ECMA-376 part 4, §19.1.2.4 and §19.1.2.14).

use super::shape::Shape;
use crate::layout::display::{Rect, Transform};
use crate::layout::drawing::geometry::{Geometry, Pen, on_ellipse};

const DEGREE: f32 = 65_536.0;

struct Values {
    space: Rect,
    handles: Vec<f32>,
    results: Vec<f32>,
}

impl Values {
    fn new(shape: &Shape) -> Self {
        // A shape's list can leave gaps for its type's to fill.
        let handle = |index| {
            shape
                .attributes("adj")
                .find_map(|list| list.split(',').nth(index)?.trim().parse().ok())
        };
        let mut values = Values {
            space: shape.coordinates(),
            handles: (0..10).map(|index| handle(index).unwrap_or(0.0)).collect(),
            results: Vec::new(),
        };
        for formula in shape
            .child("v:formulas")
            .into_iter()
            .flat_map(|list| list.children())
        {
            let result = values.formula(formula.attribute("eqn").unwrap_or(""));
            values
                .results
                .push(if result.is_finite() { result } else { 0.0 });
        }
        values
    }

    fn value(&self, word: &str) -> f32 {
        let listed = |list: &[f32]| list.get(word[1..].parse::<usize>().ok()?).copied();
        let value = match word {
            "width" => Some(self.space.width),
            "height" => Some(self.space.height),
            "xcenter" => Some(self.space.x + self.space.width / 2.0),
            "ycenter" => Some(self.space.y + self.space.height / 2.0),
            _ if word.starts_with('@') => listed(&self.results),
            _ if word.starts_with('#') => listed(&self.handles),
            _ => word.parse().ok(),
        };
        value.unwrap_or(0.0)
    }

    fn formula(&self, formula: &str) -> f32 {
        let mut words = formula.split_whitespace();
        let operator = words.next().unwrap_or("");
        let [x, y, z] = [(); 3].map(|()| words.next().map_or(0.0, |word| self.value(word)));
        let angle = (y / DEGREE).to_radians();
        match operator {
            "sum" => x + y - z,
            "prod" | "product" => x * y / z,
            "mid" => (x + y) / 2.0,
            "abs" => x.abs(),
            "min" => x.min(y),
            "max" => x.max(y),
            "if" if x > 0.0 => y,
            "if" => z,
            "sqrt" => x.sqrt(),
            "mod" => x.hypot(y).hypot(z),
            "sin" => x * angle.sin(),
            "cos" => x * angle.cos(),
            "tan" => x * angle.tan(),
            "atan2" => y.atan2(x).to_degrees() * DEGREE,
            "cosatan2" => x * z.atan2(y).cos(),
            "sinatan2" => x * z.atan2(y).sin(),
            "sumangle" => x + (y - z) * DEGREE,
            "ellipse" => z * (1.0 - (x / y).powi(2)).sqrt(),
            _ => x,
        }
    }

    /// Commas part them, and so do spaces and the sign of a reference. One that is left out is 0.
    fn list(&self, text: &str) -> Vec<f32> {
        let spaced = text.replace('@', " @").replace('#', " #");
        let words = spaced.split(',').flat_map(|field| {
            let empty = field.trim().is_empty().then_some("0");
            field.split_whitespace().chain(empty)
        });
        words.map(|word| self.value(word)).collect()
    }
}

/// Each command, with the text of its arguments.
fn commands(mut path: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        path = &path[path.find(|c: char| c.is_ascii_alphabetic())?..];
        let length = if path.starts_with(['a', 'n', 'q', 'w', 'h']) {
            2
        } else {
            1
        };
        let (name, rest) = path.split_at_checked(length)?;
        let arguments;
        (arguments, path) = rest.split_at(
            rest.find(|c: char| c.is_ascii_alphabetic())
                .unwrap_or(rest.len()),
        );
        Some((name, arguments))
    })
}

fn arc(pen: &mut Pen, moves: bool, center: (f32, f32), radii: (f32, f32), start: f32, sweep: f32) {
    let from = on_ellipse(center, radii, start);
    match moves || pen.is_empty() {
        true => pen.move_to(from),
        false => pen.line_to(from),
    }
    .arc(radii, start, sweep);
}

fn draw(pen: &mut Pen, command: &str, mut numbers: Vec<f32>) {
    let count = match command {
        "c" | "v" | "ae" | "al" => 6,
        "at" | "ar" | "wa" | "wr" => 8,
        _ => 2,
    };
    // A comma can trail a full list.
    if numbers.len() > count && numbers.len() % count == 1 {
        numbers.pop();
    }
    numbers.resize(numbers.len().next_multiple_of(count), 0.0);
    for (index, numbers) in numbers.chunks(count).enumerate() {
        let at = pen.at;
        let origin = if matches!(command, "t" | "r" | "v") {
            at
        } else {
            (0.0, 0.0)
        };
        let point = |index: usize| {
            (
                origin.0 + numbers[index * 2],
                origin.1 + numbers[index * 2 + 1],
            )
        };
        match command {
            "m" | "t" => _ = pen.move_to(point(0)),
            "l" | "r" | "qb" => _ = pen.line_to(point(0)),
            "c" | "v" => _ = pen.curve_to(point(0), point(1), point(2)),
            // Quarters of an ellipse, which start level and upright by turns.
            "qx" | "qy" => {
                let to = point(0);
                let corner = if (command == "qx") == (index % 2 == 0) {
                    (to.0, at.1)
                } else {
                    (at.0, to.1)
                };
                let toward = |end: (f32, f32)| {
                    (
                        end.0 + (corner.0 - end.0) * 0.552,
                        end.1 + (corner.1 - end.1) * 0.552,
                    )
                };
                pen.curve_to(toward(at), toward(to), to);
            }
            "ae" | "al" => arc(
                pen,
                command == "al",
                point(0),
                point(1),
                -numbers[4] / DEGREE,
                -numbers[5] / DEGREE,
            ),
            "at" | "ar" | "wa" | "wr" => {
                let (a, b) = (point(0), point(1));
                let center = ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
                let radii = ((b.0 - a.0).abs() / 2.0, (b.1 - a.1).abs() / 2.0);
                let [start, end] = [point(2), point(3)]
                    .map(|(x, y)| (y - center.1).atan2(x - center.0).to_degrees());
                let sweep = match command.starts_with('w') {
                    true => 360.0 - (start - end).rem_euclid(360.0),
                    false => (end - start).rem_euclid(360.0) - 360.0,
                };
                arc(pen, command.ends_with('r'), center, radii, start, sweep);
            }
            _ => {}
        }
    }
}

pub fn geometry(shape: &Shape, width: f32, height: f32) -> Option<Geometry> {
    let path = shape.setting("v:path", "v", "path")?;
    let values = Values::new(shape);
    let space = values.space;
    let scale = |side: f32, own: f32| if own == 0.0 { 1.0 } else { side / own };
    let fitted = Transform::from_scale(scale(width, space.width), scale(height, space.height))
        .pre_translate(-space.x, -space.y);
    let (mut pen, mut contours, mut filled, mut stroked) = (Pen::default(), Vec::new(), true, true);
    for (command, arguments) in commands(path).chain([("e", "")]) {
        match command {
            "x" => _ = pen.close(),
            "nf" => filled = false,
            "ns" => stroked = false,
            "e" => {
                contours.extend(pen.lift(fitted, filled, stroked));
                (filled, stroked) = (true, true);
            }
            _ => draw(&mut pen, command, values.list(arguments)),
        }
    }
    let text = shape.detail("v:path", "textboxrect").and_then(|areas| {
        let [left, top, right, bottom] = values.list(areas.split(';').next()?).try_into().ok()?;
        let text = tiny_skia::Rect::from_ltrb(left, top, right, bottom)?.transform(fitted)?;
        Some(Rect::new(text.x(), text.y(), text.width(), text.height()))
    });
    let fits =
        |text: &Rect| text.width > 0.0 && text.width <= width + 1.0 && text.height <= height + 1.0;
    Some(Geometry {
        contours,
        text: text
            .filter(fits)
            .unwrap_or(Rect::new(0.0, 0.0, width, height)),
    })
}
