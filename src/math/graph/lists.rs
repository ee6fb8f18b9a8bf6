//! The best neighbours so far of each point, to which any thread may offer others.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::pairs::{self, Tile};
use super::{NEIGHBOURS, Neighbour};
use crate::math::kernels;

/// The cosines that are dismissed together.
const RUN: usize = 32;

const VACANT: Neighbour = Neighbour { cosine: f32::NEG_INFINITY, ..Neighbour::NONE };

/// Lists that end up the same in whatever order the offers come.
pub(super) struct Lists {
    lists: Vec<Mutex<[Neighbour; NEIGHBOURS]>>,
    /// The bits of the last cosine of each list, which can be read without its lock.
    floors: Vec<AtomicU32>,
}

impl Lists {
    pub fn new(count: usize) -> Self {
        Self {
            lists: (0..count).map(|_| Mutex::new([VACANT; NEIGHBOURS])).collect(),
            floors: (0..count).map(|_| VACANT.cosine.to_bits().into()).collect(),
        }
    }

    /// Offers each point of every pair to the other.
    pub fn offer(&self, tile: &Tile) {
        // The pairs among the rows are there both ways round already.
        let mirrored = if tile.columns.starts_with(tile.rows) { tile.rows.len() } else { 0 };
        let others = &tile.columns[mirrored..];
        let mut floors: Vec<f32> = others.iter().map(|&other| self.floor(other as usize)).collect();
        kernels::vectorised(
            #[inline(always)]
            || {
                for (&point, cosines) in tile.rows.iter().zip(pairs::rows(&tile.cosines)) {
                    self.offer_row(point as usize, point, tile.columns, cosines);
                    self.offer_to_each(others, &mut floors, point, &cosines[mirrored..]);
                }
            },
        );
    }

    /// Offers some points to one list, but for its owner.
    #[inline(always)]
    pub fn offer_row(&self, list: usize, owner: u32, others: &[u32], cosines: &[f32]) {
        let mut floor = self.floor(list);
        for (others, cosines) in others.chunks(RUN).zip(cosines.chunks(RUN)) {
            if cosines.iter().fold(false, |any, &cosine| any | (cosine >= floor)) {
                let mut held = self.lists[list].lock().unwrap_or_else(PoisonError::into_inner);
                for (&point, &cosine) in others.iter().zip(cosines) {
                    if cosine >= floor && point != owner {
                        floor = insert(&mut held, Neighbour { point, cosine });
                    }
                }
                self.floors[list].store(held[NEIGHBOURS - 1].cosine.to_bits(), Relaxed);
            }
        }
    }

    /// Offers one point to the lists of some others, whose floors are at least `floors`.
    #[inline(always)]
    fn offer_to_each(&self, owners: &[u32], floors: &mut [f32], point: u32, cosines: &[f32]) {
        for ((owners, floors), cosines) in owners.chunks(RUN).zip(floors.chunks_mut(RUN)).zip(cosines.chunks(RUN)) {
            if cosines.iter().zip(&*floors).fold(false, |any, (cosine, floor)| any | (cosine >= floor)) {
                for ((&owner, floor), &cosine) in owners.iter().zip(floors).zip(cosines) {
                    if cosine >= *floor && owner != point {
                        let mut held = self.lists[owner as usize].lock().unwrap_or_else(PoisonError::into_inner);
                        *floor = insert(&mut held, Neighbour { point, cosine });
                        self.floors[owner as usize].store(floor.to_bits(), Relaxed);
                    }
                }
            }
        }
    }

    fn floor(&self, list: usize) -> f32 {
        f32::from_bits(self.floors[list].load(Relaxed))
    }

    /// The lists as they stand.
    pub fn neighbours(&self) -> Vec<[Neighbour; NEIGHBOURS]> {
        let finish = |near: Neighbour| {
            if near == VACANT { Neighbour::NONE } else { Neighbour { cosine: near.cosine.clamp(-1.0, 1.0), ..near } }
        };
        self.lists.par_iter().map(|list| list.lock().unwrap_or_else(PoisonError::into_inner).map(finish)).collect()
    }
}

/// Puts a neighbour in its place, if it has one, and gives the list's last cosine.
fn insert(list: &mut [Neighbour; NEIGHBOURS], new: Neighbour) -> f32 {
    let beats = |old: &Neighbour| new.cosine > old.cosine || (new.cosine == old.cosine && new.point < old.point);
    if beats(&list[NEIGHBOURS - 1]) {
        // A pair may come twice, with cosines that were rounded differently. The higher stays.
        let mut place = list.iter().position(|old| old.point == new.point).unwrap_or(NEIGHBOURS - 1);
        if beats(&list[place]) {
            while place > 0 && beats(&list[place - 1]) {
                list[place] = list[place - 1];
                place -= 1;
            }
            list[place] = new;
        }
    }
    list[NEIGHBOURS - 1].cosine
}
