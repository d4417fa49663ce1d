//! The queries that answer yes or no.

use super::case::{Case, check_cases, require};

#[test]
fn solids_intersect_when_their_cells_touch() {
    check_cases(
        1,
        2000,
        |random, dim| Some(Case::random(random, dim)),
        |case, shapes| {
            let (gap, found) = (case.gap(), [shapes.intersects(), shapes.contact().is_some()]);
            let wanted = if gap == 0.0 && shapes.is_turned() { found[0] } else { gap <= 0.0 };
            require(found == [wanted; 2], wanted, found)
        },
    );
}
