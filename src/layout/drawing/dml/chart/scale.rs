//! What an axis spans, and where its labels fall.

use crate::document::chart::Axis;

/// Word draws no more steps than these unless it is told to.
const USUAL_STEPS: f64 = 10.0;
const MOST_STEPS: f64 = 200.0;

/// Categories count from 1. On a logarithmic axis, the ends and the step are exponents.
#[derive(Clone, Copy)]
pub struct Scale {
    start: f64,
    end: f64,
    step: f64,
    log_base: Option<f64>,
    is_reversed: bool,
}

impl Scale {
    /// With `on_edges`, the first and the last category lie on the plot's edges.
    pub fn of_categories(axis: Axis, count: usize, on_edges: bool) -> Self {
        let margin = if on_edges && count > 1 { 0.0 } else { 0.5 };
        Scale {
            start: 1.0 - margin,
            end: count.max(1) as f64 + margin,
            step: 1.0,
            log_base: None,
            is_reversed: axis.is_reversed(),
        }
    }

    /// As Word chooses one: from zero unless the values lie close together, to a round number past them.
    /// `fitting` is how many steps there is room for, and `fills` says that the values reach the ends.
    pub fn of_values(axis: Axis, extent: Option<[f64; 2]>, fitting: f32, fills: bool) -> Self {
        let log_base = axis.log_base();
        let measure = |value: f64| Some(log_base.map_or(value, |base| value.log(base)));
        let measure = |value| measure(value).filter(|own| own.abs() < 1e300);
        let [least, most] =
            extent.map_or([0.0, 1.0], |own| own.map(|it| measure(it).unwrap_or(0.0)));
        let [start, end] = axis.bounds().map(|bound| measure(bound?));
        let reach = |own: f64, other: f64| match own {
            _ if fills || log_base.is_some() => own,
            // This end faces zero.
            _ if own * other >= 0.0 && own.abs() < other.abs() => match own / other < 5.0 / 6.0 {
                true => 0.0,
                false => own + (own - other) / 2.0,
            },
            _ => {
                own + 0.05
                    * (own
                        - if own * other > 0.0 && other / own < 5.0 / 6.0 {
                            0.0
                        } else {
                            other
                        })
            }
        };
        let (mut low, mut high) = match least == most && log_base.is_none() {
            true => ((1.05 * least).min(0.0), (1.05 * most).max(0.0)),
            false => (reach(least, most), reach(most, least)),
        };
        if log_base.is_some() || fills {
            low = low.min(0.0);
        }
        (low, high) = (start.unwrap_or(low), end.unwrap_or(high));
        if high <= low {
            high = low + low.abs().max(1.0);
        }
        let ends = |step: f64| {
            let start = start.unwrap_or((low / step + 1e-9).floor() * step);
            let end = end.filter(|end| *end > start);
            (start, end.unwrap_or((high / step - 1e-9).ceil() * step))
        };
        let allowed = f64::from(fitting).clamp(2.0, USUAL_STEPS);
        let power = 10_f64.powf(((high - low) / USUAL_STEPS).log10().floor());
        let rounds = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0].map(|factor| factor * power);
        let has_room = |step: &f64| {
            let (start, end) = ends(*step);
            (end - start) / step <= allowed + 1e-6 && (log_base.is_none() || *step >= 1.0)
        };
        let fixed = axis
            .step()
            .filter(|own| log_base.is_none() && (high - low) / own <= MOST_STEPS);
        let step = fixed
            .or(rounds.into_iter().find(has_room))
            .unwrap_or(rounds[6]);
        let (start, end) = ends(step);
        Scale {
            start,
            end,
            step,
            log_base,
            is_reversed: axis.is_reversed(),
        }
    }

    /// How far along the axis a value lies, from the left or the bottom. It may lie outside 0 to 1.
    pub fn share(&self, value: f64) -> f32 {
        let value = self
            .log_base
            .map_or(value, |base| value.max(1e-300).log(base));
        self.directed(((value - self.start) / (self.end - self.start)).clamp(-100.0, 100.0) as f32)
    }

    /// A share from the least value, as one from the left or the bottom.
    pub fn directed(&self, share: f32) -> f32 {
        if self.is_reversed { 1.0 - share } else { share }
    }

    /// The share that one category takes.
    pub fn slot(&self) -> f32 {
        (1.0 / (self.end - self.start)) as f32
    }

    /// The values of its ticks and gridlines.
    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        let count = ((self.end - self.start) / self.step + 1e-6).min(MOST_STEPS) as usize;
        (0..=count).map(|place| {
            let value = self.start + self.step * place as f64;
            let value = if value.abs() < 1e-9 * self.step {
                0.0
            } else {
                value
            };
            self.log_base.map_or(value, |base| base.powf(value))
        })
    }
}
