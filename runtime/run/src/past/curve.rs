//! One number over time, of which each stretch keeps its least and its greatest value.

/// This is about as many as a plot has pixels.
const MOST_STRETCHES: usize = 1024;

/// A tick and its value, which is none in a gap.
pub type CurvePoint = (u64, Option<f64>);

#[derive(Clone, Copy, Default)]
struct Stretch {
    least: Option<(u64, f64)>,
    greatest: Option<(u64, f64)>,
    /// Its first tick without a value.
    gap: Option<u64>,
}

impl Stretch {
    /// Of equal values, the earliest is kept.
    fn followed_by(self, later: Self) -> Self {
        let best = |early: Option<(u64, f64)>, late: Option<(u64, f64)>, sign: f64| {
            late.filter(|late| early.is_none_or(|it| sign * late.1 > sign * it.1)).or(early)
        };
        Self {
            least: best(self.least, later.least, -1.0),
            greatest: best(self.greatest, later.greatest, 1.0),
            gap: self.gap.or(later.gap),
        }
    }
}

#[derive(Clone)]
pub(super) struct Curve {
    first: u64,
    /// The ticks in a stretch.
    stride: u64,
    stretches: Vec<Stretch>,
}

impl Curve {
    pub fn starting_at(first: u64) -> Self {
        Self { first, stride: 1, stretches: Vec::new() }
    }

    /// Ticks come in order. Any that were left out have no value.
    pub fn add(&mut self, tick: u64, value: Option<f64>) {
        while (tick - self.first) / self.stride >= MOST_STRETCHES as u64 {
            let pairs = self.stretches.chunks(2);
            self.stretches =
                pairs.map(|it| it.iter().copied().fold(it[0], Stretch::followed_by)).collect();
            self.stride *= 2;
        }
        let (index, point) =
            (((tick - self.first) / self.stride) as usize, value.map(|it| (tick, it)));
        self.stretches.resize(index + 1, Stretch::default());
        let added = Stretch { least: point, greatest: point, gap: value.is_none().then_some(tick) };
        self.stretches[index] = self.stretches[index].followed_by(added);
    }

    /// Drops the stretch that has this tick, and those after it. Gives the first tick that is dropped.
    pub fn cut_from(&mut self, tick: u64) -> u64 {
        let whole = tick.saturating_sub(self.first) / self.stride;
        self.stretches.truncate(whole as usize);
        self.first + whole * self.stride
    }

    pub fn points(&self) -> Vec<CurvePoint> {
        let of_stretch = |it: &Stretch| {
            let values = [it.least, it.greatest].into_iter().flatten().map(|it| (it.0, Some(it.1)));
            values.chain(it.gap.map(|tick| (tick, None)))
        };
        let mut points = Vec::from_iter(self.stretches.iter().flat_map(of_stretch));
        points.sort_by_key(|it| it.0);
        points.dedup_by(|later, earlier| later.0 == earlier.0 || later.1.or(earlier.1).is_none());
        points
    }
}
