//! A shape's own outline, `a:custGeom`, and the formulas that its points can use (§20.1.9.11).

use rustc_hash::FxHashMap;

use crate::document::wml::is_on;
use crate::layout::display::{Rect, Transform};
use crate::layout::drawing::geometry::{Contour, Geometry, Pen};
use crate::xml::Node;

const EMU: f32 = 12_700.0;
const DEGREE: f32 = 60_000.0;

/// The value of a preset's handle, as a share. The only one of a shape has no number.
pub fn handle(preset: Node, number: u8) -> Option<f32> {
    let is_wanted = |name: &str| {
        name.strip_prefix("adj")
            .is_some_and(|digits| digits.parse().unwrap_or(1) == number)
    };
    let mut guides = preset.child("a:avLst")?.children();
    let guide = guides.find(|guide| guide.attribute("name").is_some_and(is_wanted))?;
    super::share(guide.attribute("fmla")?.strip_prefix("val")?)
}

struct Guides<'n> {
    width: f32,
    height: f32,
    named: FxHashMap<&'n str, f32>,
}

impl Guides<'_> {
    fn value(&self, name: &str) -> Option<f32> {
        let (width, height) = (self.width, self.height);
        if let Some(value) = name.parse().ok().or(self.named.get(name).copied()) {
            return Some(value);
        }
        Some(match name {
            "l" | "t" => 0.0,
            "w" | "r" => width,
            "h" | "b" => height,
            "hc" => width / 2.0,
            "vc" => height / 2.0,
            "ss" => width.min(height),
            "ls" => width.max(height),
            // Such as `wd2`, half the width, and `3cd4`, three quarters of a circle.
            _ => {
                let (whole, divisor) = name.split_once('d')?;
                let whole = match whole.strip_suffix('c') {
                    Some(times) => times.parse().unwrap_or(1.0) * 360.0 * DEGREE,
                    None => self.value(whole)?,
                };
                whole / divisor.parse::<f32>().ok()?
            }
        })
    }

    fn formula(&self, formula: &str) -> Option<f32> {
        let mut words = formula.split_whitespace();
        let operator = words.next()?;
        let [x, y, z] = [(); 3].map(|()| {
            words
                .next()
                .and_then(|word| self.value(word))
                .unwrap_or(0.0)
        });
        let angle = (y / DEGREE).to_radians();
        let value = match operator {
            "val" => x,
            "*/" => x * y / z,
            "+-" => x + y - z,
            "+/" => (x + y) / z,
            "?:" if x > 0.0 => y,
            "?:" => z,
            "abs" => x.abs(),
            "min" => x.min(y),
            "max" => x.max(y),
            "pin" => y.min(z).max(x),
            "sqrt" => x.sqrt(),
            "mod" => x.hypot(y).hypot(z),
            "sin" => x * angle.sin(),
            "cos" => x * angle.cos(),
            "tan" => x * angle.tan(),
            "at2" => y.atan2(x).to_degrees() * DEGREE,
            "cat2" => x * z.atan2(y).cos(),
            "sat2" => x * z.atan2(y).sin(),
            _ => return None,
        };
        value.is_finite().then_some(value)
    }

    fn read(&self, node: Node, attribute: &str) -> f32 {
        node.attribute(attribute)
            .and_then(|name| self.value(name))
            .unwrap_or(0.0)
    }

    fn contour(&self, path: Node) -> Option<Contour> {
        let mut pen = Pen::default();
        for step in path.children() {
            let mut points = step
                .children()
                .map(|point| (self.read(point, "x"), self.read(point, "y")));
            let [a, b, c] = [(); 3].map(|()| points.next().unwrap_or_default());
            let read = |name| self.read(step, name);
            match step.name() {
                "a:moveTo" => pen.move_to(a),
                "a:lnTo" => pen.line_to(a),
                "a:quadBezTo" => pen.quad_to(a, b),
                "a:cubicBezTo" => pen.curve_to(a, b, c),
                "a:arcTo" => pen.arc(
                    (read("wR"), read("hR")),
                    read("stAng") / DEGREE,
                    read("swAng") / DEGREE,
                ),
                "a:close" => pen.close(),
                _ => continue,
            };
        }
        let scale = |name, side: f32| match self.read(path, name) {
            own if own > 0.0 => side / own / EMU,
            _ => 1.0 / EMU,
        };
        pen.lift(
            Transform::from_scale(scale("w", self.width), scale("h", self.height)),
            path.attribute("fill") != Some("none"),
            path.attribute("stroke").is_none_or(is_on),
        )
    }
}

pub fn geometry(custom: Node, width: f32, height: f32) -> Geometry {
    let mut guides = Guides {
        width: width * EMU,
        height: height * EMU,
        named: FxHashMap::default(),
    };
    let list = |name| custom.children_named(name).flat_map(Node::children);
    for guide in list("a:avLst").chain(list("a:gdLst")) {
        let value = guide
            .attribute("fmla")
            .and_then(|formula| guides.formula(formula));
        guides.named.extend(guide.attribute("name").zip(value));
    }
    let text = custom.child("a:rect").map(|edges| {
        let [left, top, right, bottom] =
            ["l", "t", "r", "b"].map(|edge| guides.read(edges, edge) / EMU);
        Rect::new(left, top, right - left, bottom - top)
    });
    let fits = |text: &Rect| {
        text.width > 0.0
            && text.height > 0.0
            && text.width <= width + 1.0
            && text.height <= height + 1.0
    };
    Geometry {
        contours: list("a:pathLst")
            .filter_map(|path| guides.contour(path))
            .collect(),
        text: text
            .filter(fits)
            .unwrap_or(Rect::new(0.0, 0.0, width, height)),
    }
}
