//! Cuts lines and polygons at the antimeridian, as RFC 7946 asks: uncut, a map draws them the long way round the world.

/// A longitude, which may lie past ±180, and a latitude.
pub type Position = [f64; 2];
/// Closed rings, the outer one first and anticlockwise, and the holes clockwise.
pub type Rings = Vec<Vec<Position>>;

/// Moves each longitude by whole turns, so that each edge goes the short way. One from -180 to 180 spans the world.
pub fn unwrap(line: &mut [Position]) {
    let (mut written_before, mut shift) = (line.first().map_or(0.0, |first| first[0]), 0.0);
    for [lon, _] in line {
        let step = *lon - std::mem::replace(&mut written_before, *lon);
        if step.abs() > 180.0 && step.abs() != 360.0 {
            shift -= 360.0 * (step / 360.0).round();
        }
        *lon += shift;
    }
}

/// How far east of the map's own 360 degrees a longitude lies, in degrees of whole turns.
fn shift_of(lon: f64) -> f64 {
    360.0 * ((lon + 180.0) / 360.0).floor()
}

fn span(line: &[Position]) -> (f64, f64) {
    line.iter().fold((f64::MAX, f64::MIN), |(west, east), &[lon, _]| (west.min(lon), east.max(lon)))
}

/// The same line, with the middle of its span on the map.
pub fn onto_the_map(line: &[Position]) -> impl Iterator<Item = Position> {
    let (west, east) = span(line);
    let shift = if west >= -180.0 && east <= 180.0 { 0.0 } else { shift_of((west + east) / 2.0) };
    // Taking 360 from a number leaves noise in its last digits.
    let moved = move |lon: f64| if shift == 0.0 { lon } else { ((lon - shift) * 1e10).round() / 1e10 };
    line.iter().map(move |&[lon, lat]| [moved(lon).clamp(-180.0, 180.0), lat])
}

/// The first antimeridian that lies inside a line's span.
fn meridian_in(line: &[Position]) -> Option<f64> {
    let (west, east) = span(line);
    Some(shift_of(west) + 180.0).filter(|&meridian| meridian < east)
}

/// The stretches of a line on one side of a meridian. One that meets it ends on it.
fn stretches(line: &[Position], meridian: f64, is_east: bool) -> Vec<Vec<Position>> {
    let is_inside = |[lon, _]: Position| if is_east { lon > meridian } else { lon < meridian };
    let mut found: Vec<Vec<Position>> = Vec::from_iter(is_inside(line[0]).then(|| vec![line[0]]));
    for edge in line.windows(2) {
        let (from, to) = (edge[0], edge[1]);
        let crossing = [meridian, from[1] + (to[1] - from[1]) * (meridian - from[0]) / (to[0] - from[0])];
        match (is_inside(from), is_inside(to), found.last_mut()) {
            (false, true, _) => found.push(vec![crossing, to]),
            (true, true, Some(stretch)) => stretch.push(to),
            (true, false, Some(stretch)) => stretch.push(crossing),
            _ => {}
        }
    }
    found
}

/// `line` is [unwrapped](unwrap).
pub fn cut_line(line: Vec<Position>) -> Vec<Vec<Position>> {
    let mut pieces = vec![vec![line[0]]];
    for edge in line.windows(2) {
        let (from, to) = (edge[0], edge[1]);
        let piece = pieces.last_mut().expect("there is a first piece");
        // A piece that ends on the meridian is cut there, if the line goes on beyond it.
        let side = if piece.len() > 1 && (from[0] + 180.0) % 360.0 == 0.0 { piece[piece.len() - 2] } else { from };
        match meridian_in(&[side, from, to]) {
            Some(meridian) => {
                let share = (meridian - from[0]) / (to[0] - from[0]);
                let crossing = [meridian, from[1] + (to[1] - from[1]) * share];
                piece.extend((crossing != from).then_some(crossing));
                pieces.push(vec![crossing, to]);
            }
            None => piece.push(to),
        }
    }
    pieces
}

fn encloses(ring: &[Position], [lon, lat]: Position) -> bool {
    let crosses = |edge: &&[Position]| {
        let (from, to) = (edge[0], edge[1]);
        (from[1] > lat) != (to[1] > lat) && lon < from[0] + (to[0] - from[0]) * (lat - from[1]) / (to[1] - from[1])
    };
    ring.windows(2).filter(crosses).count() % 2 == 1
}

/// What lies on one side. With the inside to the left, an outline follows the meridian north on its west, and south on
/// its east, to where the next stretch leaves it.
fn side(rings: &Rings, meridian: f64, is_east: bool) -> Vec<Rings> {
    let (mut open, mut holes) = (Vec::new(), Vec::new());
    for ring in rings {
        let mut found = stretches(ring, meridian, is_east);
        match found.first().map(|first| first[0][0] == meridian) {
            Some(false) if found.len() == 1 => holes.append(&mut found),
            Some(false) => {
                let first = found.remove(0);
                found.last_mut().into_iter().for_each(|last| last.extend(&first[1..]));
            }
            _ => {}
        }
        open.append(&mut found);
    }
    // Along the meridian, ends and starts alternate, so the nth end leads to the nth start.
    open.sort_by(|a, b| a[0][1].total_cmp(&b[0][1]));
    let mut by_end: Vec<_> = (0..open.len()).collect();
    by_end.sort_by(|&a, &b| open[a][open[a].len() - 1][1].total_cmp(&open[b][open[b].len() - 1][1]));
    let mut next = vec![0; open.len()];
    by_end.into_iter().enumerate().for_each(|(rank, stretch)| next[stretch] = rank);

    let mut polygons: Vec<Rings> = Vec::new();
    for first in 0..open.len() {
        let (mut outline, mut at) = (Vec::new(), first);
        while !open[at].is_empty() {
            outline.append(&mut open[at]);
            at = next[at];
        }
        outline.extend(outline.first().copied());
        outline.dedup();
        polygons.extend((outline.len() >= 4).then(|| vec![outline]));
    }
    for hole in holes {
        if let Some(polygon) = polygons.iter_mut().find(|polygon| encloses(&polygon[0], hole[0])) {
            polygon.push(hole);
        }
    }
    polygons
}

/// Each ring is [unwrapped](unwrap), and the outline spans no more than the world.
pub fn cut_polygon(mut rings: Rings) -> Vec<Rings> {
    let Some(meridian) = meridian_in(&rings[0]) else { return vec![rings] };
    for hole in &mut rings[1..] {
        let shift = 360.0 * ((meridian - hole[0][0]) / 360.0).round();
        hole.iter_mut().for_each(|[lon, _]| *lon += shift);
    }
    [false, true].into_iter().flat_map(|is_east| side(&rings, meridian, is_east)).collect()
}

/// Positive for a ring that runs anticlockwise.
pub fn signed_area(ring: &[Position]) -> f64 {
    ring.windows(2).map(|edge| (edge[0][0] - edge[1][0]) * (edge[0][1] + edge[1][1]) / 2.0).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_horseshoe_with_holes_falls_into_its_back_and_two_arms() {
        let outline = [[176, 0], [184, 0], [184, 3], [178, 3], [178, 4], [184, 4], [184, 6], [176, 6], [176, 0]];
        let across = [[179, 1], [179, 2], [181, 2], [181, 1], [179, 1]];
        let east = [[-178, 1], [-178, 2], [-177, 2], [-177, 1], [-178, 1]];
        let ring = |ring: &[[i32; 2]]| ring.iter().map(|position| position.map(f64::from)).collect();
        let pieces = cut_polygon(vec![ring(&outline), ring(&across), ring(&east)]);
        let areas = |rings: &Rings| rings.iter().map(|ring| signed_area(ring)).collect::<Vec<_>>();
        assert_eq!(pieces.iter().map(areas).collect::<Vec<_>>(), [vec![21.0], vec![11.0, -1.0], vec![8.0]]);
    }

    #[test]
    fn the_pieces_of_any_star_lie_on_the_map_and_add_up_to_it() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let (corners, lon) = (random.usize(5..14), f64::from(random.i32(174..187)));
            let corner = |index| {
                let (angle, reach) = (std::f64::consts::TAU * index as f64 / corners as f64, 4.0 + 8.0 * random.f64());
                // Whole degrees put many corners on the meridian itself.
                [(lon + reach * angle.cos()).round(), reach * angle.sin()]
            };
            let mut star: Vec<_> = (0..corners).map(corner).collect();
            star.push(star[0]);
            let pieces = cut_polygon(vec![star.clone()]);
            let area = |rings: &Rings| signed_area(&Vec::from_iter(onto_the_map(&rings[0])));
            assert!((pieces.iter().map(area).sum::<f64>() - signed_area(&star)).abs() < 1e-6, "{star:?}");
        }
    }

    #[test]
    fn a_line_is_cut_each_time_that_it_crosses() {
        let mut line = vec![[179.0, 0.0], [-179.0, 2.0], [180.0, 3.0], [179.0, 4.0]];
        unwrap(&mut line);
        let pieces: Vec<Vec<_>> = cut_line(line).iter().map(|piece| onto_the_map(piece).collect()).collect();
        let middle = vec![[-180.0, 1.0], [-179.0, 2.0], [-180.0, 3.0]];
        assert_eq!(pieces, [vec![[179.0, 0.0], [180.0, 1.0]], middle, vec![[180.0, 3.0], [179.0, 4.0]]]);
    }
}
