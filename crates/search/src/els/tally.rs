//! Counting hits while keeping only the few of smallest skip.

use std::collections::BinaryHeap;

use super::{Found, Hit};

#[derive(Clone)]
pub(super) struct Tally {
    pub count: u64,
    limit: usize,
    kept: BinaryHeap<(usize, Hit)>,
}

impl Tally {
    pub fn new(limit: usize) -> Self {
        Self { count: 0, limit, kept: BinaryHeap::new() }
    }

    /// Hits of a larger skip than this can only be counted.
    #[inline]
    pub fn wanted_skip(&self) -> usize {
        if self.kept.len() < self.limit {
            usize::MAX
        } else {
            self.kept.peek().map_or(0, |worst| worst.0)
        }
    }

    #[inline]
    pub fn add(&mut self, hit: Hit) {
        self.count += 1;
        self.keep((hit.skip.unsigned_abs(), hit));
    }

    #[inline]
    fn keep(&mut self, ranked: (usize, Hit)) {
        if self.kept.len() < self.limit {
            self.kept.push(ranked);
        } else if let Some(mut worst) = self.kept.peek_mut()
            && ranked < *worst
        {
            *worst = ranked;
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.count += other.count;
        other.kept.into_iter().for_each(|ranked| self.keep(ranked));
        self
    }

    pub fn into_found(self) -> Found {
        Found {
            count: self.count,
            hits: self.kept.into_sorted_vec().into_iter().map(|(_, hit)| hit).collect(),
        }
    }
}
