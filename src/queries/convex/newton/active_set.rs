//! The few vertices and rims that the witness points lie between.

use crate::math::Wide;

/// A vertex or a rim of core 0 (`a`) or 1 (`b`).
#[derive(Clone, Copy)]
pub(super) struct Site<W> {
    pub side: usize,
    pub id: u32,
    /// Negated for `b`, so that a point of `a − b` is a sum and either core's nearest is its lowest.
    pub at: W,
    pub weight: f64,
}

/// One site of `a`, one of `b`, and up to two that each make an edge with one of those.
pub(super) struct ActiveSet<W> {
    pub sites: [Site<W>; 4],
    pub len: usize,
}

impl<W: Wide> ActiveSet<W> {
    #[inline(always)]
    pub fn has(&self, side: usize, id: u32) -> bool {
        let is_at = |i: usize| (self.sites[i].side == side) & (self.sites[i].id == id);
        is_at(side) | (self.len > 2) & is_at(2) | (self.len > 3) & is_at(3)
    }

    #[inline(always)]
    pub fn add(&mut self, site: Site<W>) {
        if self.len == 4 {
            self.remove(self.lightest());
        }
        self.sites[self.len] = site;
        self.len += 1;
    }

    /// A core's only site has a weight of 1, so it is never the one.
    #[inline(always)]
    pub fn lightest(&self) -> usize {
        let last = self.len - 1;
        let lighter =
            |a: usize, b: usize| if self.sites[b].weight < self.sites[a].weight { b } else { a };
        lighter(lighter(2, last), lighter(self.sites[2].side, self.sites[last].side))
    }

    #[inline(always)]
    pub fn remove(&mut self, mut index: usize) {
        if index < 2 {
            let heir = if self.sites[2].side == index { 2 } else { 3 };
            (self.sites[index], index) = (self.sites[heir], heir);
        }
        self.len -= 1;
        self.sites[index] = self.sites[self.len];
    }

    #[inline(always)]
    pub fn edge(&self, index: usize) -> W {
        self.sites[index].at - self.sites[self.sites[index].side].at
    }

    /// Sets the weights from those of the edges' far ends.
    #[inline(always)]
    pub fn weigh(&mut self, shares: [f64; 2]) {
        (self.sites[0].weight, self.sites[1].weight) = (1.0, 1.0);
        for (index, share) in (2..self.len).zip(shares) {
            self.sites[index].weight = share;
            self.sites[self.sites[index].side].weight -= share;
        }
    }

    /// The weighted sum of a value over one core's sites.
    #[inline(always)]
    pub fn mean<T>(&self, side: usize, value: impl Fn(&Site<W>) -> T) -> T
    where
        T: core::ops::Mul<f64, Output = T> + core::ops::Add<Output = T>,
    {
        let others = self.sites[2..self.len].iter().filter(|site| site.side == side);
        let own = &self.sites[side];
        others.fold(value(own) * own.weight, |sum, site| sum + value(site) * site.weight)
    }
}
