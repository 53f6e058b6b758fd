//! Where the placements have been. Unlike the tracks of `--plot`, these can be cut off at a tick.

use crate::Subject;
use serde::Serialize;

/// With more movers than this in the world, a map of all their tracks shows nothing.
const MOST_DRAWN: usize = 64;
const MOST_DRAWN_POINTS: usize = 20_000;
const MOST_POINTS: usize = 2_000_000;

/// A crowd is looked at one tick less often for every so many in it, to keep the cost of that down.
const CROWD: usize = 500;

type Point = (u64, f64, f64, Option<f64>);

/// Of some points, those that lie furthest in each of the six directions.
#[derive(Clone, Copy)]
struct Extremes([Point; 6]);

impl Extremes {
    fn reach((_, x, y, z): Point) -> [f64; 6] {
        let z = z.unwrap_or(0.0);
        [x, -x, y, -y, z, -z]
    }

    fn add(&mut self, point: Point) {
        for (way, reach) in Self::reach(point).into_iter().enumerate() {
            if reach > Self::reach(self.0[way])[way] {
                self.0[way] = point;
            }
        }
    }

    /// Extends a line to `end`, by way of those that lie beyond both its ends.
    fn lead_to(self, end: Point, line: &mut Vec<Point>) {
        let ends = [*line.last().unwrap_or(&end), end].map(Self::reach);
        let is_beyond =
            |&way: &usize| ends.iter().all(|it| Self::reach(self.0[way])[way] > it[way]);
        let mut points = Vec::from_iter((0..6).filter(is_beyond).map(|way| self.0[way]));
        points.sort_by_key(|it| it.0);
        for point in points.into_iter().chain([end]) {
            if line.last().is_none_or(|it| (it.1, it.2, it.3) != (point.1, point.2, point.3)) {
                line.push(point);
            }
        }
    }
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SampledTrack {
    id: u64,
    /// Each point is a tick, x, y and the altitude.
    points: Vec<Point>,
    /// The ticks after which the placement was absent for a time, in order.
    breaks: Vec<u64>,
    #[serde(skip)]
    last_seen: u64,
    /// The latest place, with the extremes since the last of the points.
    #[serde(skip)]
    pending: Option<Box<(Point, Extremes)>>,
}

impl SampledTrack {
    fn settle(&mut self) {
        if let Some(pending) = self.pending.take() {
            pending.1.lead_to(pending.0, &mut self.points);
        }
    }

    fn cut_from(&mut self, tick: u64) {
        self.settle();
        self.points.retain(|point| point.0 < tick);
        self.last_seen = self.last_seen.min(tick);
        // A break that no point follows is the end of the track again.
        let end = self.points.last().map_or(0, |point| point.0);
        while let Some(last_seen) = self.breaks.pop_if(|it| *it >= end) {
            self.last_seen = self.last_seen.min(last_seen);
        }
    }
}

#[derive(Clone, Default)]
pub struct SampledTracks {
    /// In id order.
    all: Vec<SampledTrack>,
    /// How many times the tracks have been halved to fit.
    halvings: u32,
    /// The fewest ticks between two samples that the size of the crowd allows.
    crowding: u64,
    last_sampled: u64,
}

impl SampledTracks {
    /// Notes where each placement stood in the tick that has just run. A point is kept every
    /// `stride` ticks, and so is each that lies beyond its neighbours.
    pub(super) fn add_tick(&mut self, now: &Subject, stride: u64) {
        let (tick, crowding) = (now.moment().tick - 1, self.crowding.next_power_of_two());
        let stride = stride.max(crowding) << self.halvings;
        let is_kept = now.is_over() || tick.is_multiple_of(stride);
        if !is_kept && self.crowding > 0 {
            return;
        }
        let (mut next, mut present) = (0, 0);
        let mut add = |id, point: Point| {
            present += 1;
            self.add(&mut next, id, point, is_kept);
        };
        match now {
            Subject::World(world) => {
                world.positions().for_each(|it| add(it.id, (tick, it.x, it.y, it.z)))
            }
            Subject::Hosted(hosted) => {
                let (program, instance) = (hosted.actor.program(), hosted.actor.instance());
                instance
                    .sensed_place(program)
                    .into_iter()
                    .for_each(|([x, y], z)| add(0, (tick, x, y, z)));
            }
        }
        self.last_sampled = tick;
        self.crowding = (present / CROWD) as u64;
        if !is_kept {
            return;
        }
        self.all.iter_mut().for_each(SampledTrack::settle);
        // A track itself takes about as much room as three points.
        if self.all.iter().map(|it| it.points.len() + 3).sum::<usize>() > MOST_POINTS {
            self.halvings += 1;
            self.all.iter_mut().for_each(|track| track.points = thinned(&track.points, 4));
            self.keep(|_| true);
            // Tracks of a point or two do not get shorter, so the oldest go.
            self.all.drain(..self.all.len().saturating_sub(MOST_POINTS / 8));
        }
    }

    /// `next` is where to look from, since ids come in order.
    fn add(&mut self, next: &mut usize, id: u64, point @ (tick, x, y, z): Point, is_kept: bool) {
        if !(x + y + z.unwrap_or(0.0)).is_finite() {
            return;
        }
        if self.all.get(*next).is_none_or(|track| track.id != id) {
            *next = self.all.partition_point(|track| track.id < id);
            if self.all.get(*next).is_none_or(|track| track.id != id) {
                let (points, breaks, pending) = (vec![point], Vec::new(), None);
                self.all
                    .insert(*next, SampledTrack { id, points, breaks, last_seen: tick, pending });
            }
        }
        let track = &mut self.all[*next];
        *next += 1;
        let was_absent = track.last_seen < self.last_sampled;
        if was_absent {
            track.settle();
            // One break between two points is enough, so there are never more breaks than points.
            if track.breaks.last() < track.points.last().map(|it| &it.0) {
                track.breaks.push(track.last_seen);
            }
        }
        track.last_seen = tick;
        let (latest, extremes) =
            &mut **track.pending.get_or_insert_with(|| Box::new((point, Extremes([point; 6]))));
        *latest = point;
        extremes.add(point);
        if is_kept || was_absent {
            track.settle();
        }
    }

    pub(super) fn cut_from(&mut self, tick: u64) {
        self.all.iter_mut().for_each(|track| track.cut_from(tick));
        self.last_sampled = self.last_sampled.min(tick);
        self.keep(|_| true);
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        self.keep(|point| point.0 >= tick);
    }

    fn keep(&mut self, is_kept: impl Fn(&Point) -> bool) {
        for SampledTrack { points, breaks, .. } in &mut self.all {
            points.retain(&is_kept);
            breaks.dedup_by_key(|tick| points.partition_point(|point| point.0 <= *tick));
        }
        self.all.retain(|track| !track.points.is_empty());
    }

    /// Those of the placements with these ids, which are in order, or only the selected one's if
    /// they are too many. Also gives how many are left out.
    pub fn to_draw(&self, ids: &[u64], selected: Option<u64>) -> (Vec<SampledTrack>, usize) {
        let has_moved = |it: &SampledTrack| {
            let latest =
                it.pending.as_ref().map(|it| it.0).into_iter().chain(it.points.last().copied());
            it.points.len() > 1
                || latest.map(Extremes::reach).any(|at| at != Extremes::reach(it.points[0]))
        };
        let present = self.all.iter().filter(|it| ids.binary_search(&it.id).is_ok());
        let mut drawn = Vec::from_iter(present.filter(|it| has_moved(it)));
        let movers = drawn.len();
        drawn.retain(|track| movers <= MOST_DRAWN || Some(track.id) == selected);
        let step =
            drawn.iter().map(|it| it.points.len()).sum::<usize>().div_ceil(MOST_DRAWN_POINTS);
        let to_draw = |&track: &&SampledTrack| {
            let mut track = track.clone();
            track.settle();
            track.breaks.extend((track.last_seen < self.last_sampled).then_some(track.last_seen));
            SampledTrack { points: thinned(&track.points, step), ..track }
        };
        (drawn.iter().map(to_draw).collect(), movers - drawn.len())
    }
}

/// The first point and every `step`th after it, with the last and with the extremes between them.
fn thinned(points: &[Point], step: usize) -> Vec<Point> {
    let Some((&first, rest)) = points.split_first() else { return Vec::new() };
    let mut line = vec![first];
    for stretch in rest.chunks(step) {
        let mut extremes = Extremes([stretch[0]; 6]);
        stretch.iter().for_each(|&point| extremes.add(point));
        extremes.lead_to(stretch[stretch.len() - 1], &mut line);
    }
    line
}
