//! The normal of a hull's face, right even for a sliver between nearly collinear vertices.

use crate::math::tolerance::SLIVER_FACE;
use crate::math::{Wide, max};

/// Unit and outward, or zero if the face has no area.
pub(super) fn face_normal<W: Wide>(points: &[W], vertices: &[u32]) -> W {
    let vertex = |i: usize| points[*vertices.get(i).unwrap_or(&vertices[0]) as usize];
    let spoke = |i: usize| vertex(i) - vertex(0);
    if W::IS_2D {
        return (-spoke(1).perp()).normalized().unwrap_or(W::ZERO);
    }
    let (mut area, mut longest) = (W::ZERO, spoke(1).length_squared());
    for i in 2..vertices.len() {
        area += spoke(i - 1).cross(spoke(i));
        longest = max(spoke(i).length_squared(), longest);
    }
    if area.max_abs() < SLIVER_FACE * longest {
        area = W::from_fn(|axis| {
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            let edges = (0..vertices.len()).map(|i| (vertex(i), vertex(i + 1)));
            precise_sum(edges.flat_map(|(from, to)| [(from[u], to[v]), (-from[v], to[u])]))
        });
    }
    area.normalized().unwrap_or(W::ZERO)
}

/// A sum of products, as if in twice the precision (Ogita, Rump and Oishi, 2005).
fn precise_sum(factors: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, lost) = factors.fold((0.0, 0.0), |(sum, lost), (a, b)| {
        let (product, next) = (a * b, sum + a * b);
        let taken = next - sum;
        // libm's fused product is exact, and so the same on every platform.
        (next, lost + ((sum - (next - taken)) + (product - taken) + libm::fma(a, b, -product)))
    });
    sum + lost
}
