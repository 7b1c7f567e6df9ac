//! Lines as the page takes them: points go in, and text comes out, five bits a character, as in Google's encoded polylines.

use crate::geo::Bounds;
use crate::geo::plane::GridPoint;

/// Rounded to multiples of `step`, in which the text counts. Points that then coincide are written once.
pub fn encoded(points: impl IntoIterator<Item = GridPoint>, step: i32) -> String {
    let (mut text, mut previous) = (String::new(), [0; 2]);
    for point in points {
        let rounded =
            [point.lon, point.lat].map(|steps| (i64::from(steps) + i64::from(step / 2)).div_euclid(step.into()));
        if rounded == previous && !text.is_empty() {
            continue;
        }
        for difference in [rounded[0] - previous[0], rounded[1] - previous[1]] {
            let mut bits = (difference << 1 ^ difference >> 63) as u64;
            while bits >= 32 {
                text.push(char::from(95 + (bits & 31) as u8));
                bits >>= 5;
            }
            text.push(char::from(63 + bits as u8));
        }
        previous = rounded;
    }
    text
}

/// The stretches of `line` that come into `bounds`.
pub fn clipped(line: &[GridPoint], bounds: Bounds) -> impl Iterator<Item = &[GridPoint]> {
    let is_in = move |at: usize| Bounds::at(line[at]).with(Bounds::at(line[at + 1])).meets(bounds);
    let (edges, mut next) = (line.len().saturating_sub(1), 0);
    std::iter::from_fn(move || {
        let start = (next..edges).find(|&at| is_in(at))?;
        next = (start..edges).find(|&at| !is_in(at)).unwrap_or(edges);
        Some(&line[start..=next])
    })
}

/// Each shape's lines, with the finest step from `step` on at which they all fit in `bytes`, or else the coarsest.
pub fn fitted(shapes: &[Vec<Vec<GridPoint>>], mut step: i32, bytes: usize) -> (i32, Vec<Vec<String>>) {
    /// About ten kilometres.
    const COARSEST: i32 = 10_000;
    /// What JSON adds to each text.
    const QUOTING_BYTES: usize = 3;
    loop {
        let lines = |shape: &Vec<Vec<GridPoint>>| {
            let texts =
                shape.iter().map(|line| (encoded(line.iter().copied(), step), encoded(line.first().copied(), step)));
            // An islet that has shrunk to a point is left out.
            texts.filter(|(whole, first)| whole != first).map(|(whole, _)| whole).collect()
        };
        let texts: Vec<Vec<String>> = shapes.iter().map(lines).collect();
        if texts.iter().flatten().map(|text| text.len() + QUOTING_BYTES).sum::<usize>() <= bytes || step >= COARSEST {
            return (step, texts);
        }
        step *= 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(points: &[(i32, i32)]) -> Vec<GridPoint> {
        points.iter().map(|&(lon, lat)| GridPoint { lat, lon }).collect()
    }

    #[test]
    fn it_writes_the_example_of_the_format() {
        let points = line(&[(3_850_000, -12_020_000), (4_070_000, -12_095_000), (4_325_200, -12_645_300)]);
        assert_eq!(encoded(points, 1), "_p~iF~ps|U_ulLnnqC_mqNvxq`@");
    }

    #[test]
    fn a_line_that_leaves_the_box_and_returns_gives_two_stretches() {
        let points = line(&[(5, 5), (20, 5), (30, 30), (20, 8), (5, 8)]);
        let bounds = Bounds::of(line(&[(0, 0), (10, 10)])).unwrap();
        assert!(clipped(&points, bounds).eq([&points[..2], &points[3..]]));
    }
}
