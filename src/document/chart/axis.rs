//! An axis of a chart, and the values that are measured along it.

use super::{Feature, Plot, PlotKind, flag, number, value};

#[derive(Clone, Copy)]
pub struct Axis<'a>(pub Feature<'a>);

/// Where an axis meets the one that it crosses, in that one's terms.
#[derive(Clone, Copy)]
pub enum Crossing {
    Least,
    Most,
    At(f64),
}

/// Where the labels of an axis stand, along the one that it crosses.
#[derive(Clone, Copy, PartialEq)]
pub enum LabelPlace {
    Beside,
    Low,
    High,
}

impl PartialEq for Axis<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl<'a> Axis<'a> {
    pub fn is_shown(self) -> bool {
        flag(self.0.0, "c:delete") != Some(true)
    }

    pub fn has_dates(self) -> bool {
        self.0.0.is("c:dateAx")
    }

    pub fn is_reversed(self) -> bool {
        let scaling = self.0.0.child("c:scaling");
        scaling.and_then(|own| value(own, "c:orientation")) == Some("maxMin")
    }

    /// The ends that someone fixed.
    pub fn bounds(self) -> [Option<f64>; 2] {
        ["c:min", "c:max"].map(|name| number(self.0.0.child("c:scaling")?, name))
    }

    pub fn log_base(self) -> Option<f64> {
        number(self.0.0.child("c:scaling")?, "c:logBase").filter(|base| *base >= 2.0)
    }

    /// The distance between labels that someone fixed, in values or in categories.
    pub fn step(self) -> Option<f64> {
        let name = match self.0.0.is("c:valAx") {
            true => "c:majorUnit",
            false => "c:tickLblSkip",
        };
        number(self.0.0, name).filter(|step| *step > 0.0)
    }

    /// What its labels count in, such as thousands.
    pub fn unit(self) -> f64 {
        let Some(units) = self.0.0.child("c:dispUnits") else {
            return 1.0;
        };
        let power = match value(units, "c:builtInUnit") {
            Some("hundreds") => 2,
            Some("tenThousands") => 4,
            Some("hundredThousands") => 5,
            Some("millions") => 6,
            Some("tenMillions") => 7,
            Some("hundredMillions") => 8,
            Some("billions") => 9,
            Some("trillions") => 12,
            _ => 3,
        };
        let own = number(units, "c:custUnit").filter(|unit| *unit > 0.0);
        own.unwrap_or(10_f64.powi(power))
    }

    pub fn crossing(self) -> Crossing {
        match value(self.0.0, "c:crosses") {
            Some("min") => Crossing::Least,
            Some("max") => Crossing::Most,
            _ => Crossing::At(number(self.0.0, "c:crossesAt").unwrap_or(0.0)),
        }
    }

    /// Of an axis of values: whether the first and the last category lie on the edges of the plot.
    pub fn crosses_on_categories(self) -> Option<bool> {
        value(self.0.0, "c:crossBetween").map(|place| place == "midCat")
    }

    pub fn label_place(self) -> Option<LabelPlace> {
        match value(self.0.0, "c:tickLblPos") {
            _ if !self.is_shown() => None,
            Some("none") => None,
            Some("low") => Some(LabelPlace::Low),
            Some("high") => Some(LabelPlace::High),
            _ => Some(LabelPlace::Beside),
        }
    }

    /// Whether its ticks reach into the plot, and out of it.
    pub fn ticks(self) -> [bool; 2] {
        let kind = value(self.0.0, "c:majorTickMark").unwrap_or("cross");
        ["in", "out"].map(|side| kind == side || kind == "cross")
    }

    /// `None` where its labels look like the cells that they come from.
    pub fn number_format(self) -> Option<&'a str> {
        self.0.number_format()
    }

    pub fn gridlines(self) -> Option<Feature<'a>> {
        self.0.child("c:majorGridlines")
    }

    pub fn heading(self) -> Option<Feature<'a>> {
        self.0.child("c:title").filter(|_| self.is_shown())
    }

    /// The least and the greatest of what `plots` measure along it.
    pub fn extent(self, plots: &[Plot<'a>]) -> Option<[f64; 2]> {
        let mut values = Vec::new();
        for plot in plots {
            match plot.axes {
                Some([_, own]) if own == self => {
                    let spans = plot.spans().into_iter().flatten().flatten();
                    values.extend(spans.map(|[_, end]| end));
                }
                Some([own, _]) if own == self && plot.kind == PlotKind::Scatter => {
                    let all = plot.series.iter();
                    values
                        .extend(all.flat_map(|it| (0..it.values.len()).filter_map(|at| it.x(at))));
                }
                _ => {}
            }
        }
        values.retain(|own| *own > 0.0 || self.log_base().is_none());
        let least = values.iter().copied().reduce(f64::min)?;
        Some([least, values.into_iter().fold(least, f64::max)])
    }
}
