//! The transposition table. It stores whole keys, so a hit is never a mere collision.

use std::hash::Hasher;

use super::key::Key;

struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Clone, Copy)]
struct Entry<K> {
    key: K,
    wins: bool,
    /// The nodes that it took to find out.
    effort: u32,
}

/// One entry that keeps the costliest result, and one that keeps the latest.
type Bucket<K> = [Option<Entry<K>>; 2];

/// It starts small and doubles as it fills, as far as its memory allows.
pub struct Table<K> {
    buckets: Vec<Bucket<K>>,
    max_buckets: usize,
    stored: usize,
}

impl<K: Key> Table<K> {
    pub fn new(memory: usize) -> Table<K> {
        // While it doubles, the old half is alive too.
        let max_buckets = (memory / 3 * 2 / size_of::<Bucket<K>>()).max(1);
        let first_size = max_buckets >> max_buckets.ilog2().saturating_sub(8);
        Table { buckets: vec![[None; 2]; first_size], max_buckets, stored: 0 }
    }

    #[inline(always)]
    fn index(&self, key: &K) -> usize {
        let mut hasher = WordHasher(0);
        key.hash(&mut hasher);
        ((u128::from(hasher.finish()) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<bool> {
        self.buckets[self.index(key)]
            .iter()
            .flatten()
            .find(|entry| entry.key == *key)
            .map(|entry| entry.wins)
    }

    #[inline(always)]
    pub fn insert(&mut self, key: K, wins: bool, effort: u64) {
        self.stored += 1;
        if self.stored > self.buckets.len() && 2 * self.buckets.len() <= self.max_buckets {
            self.grow();
        }
        self.store(Entry { key, wins, effort: effort.try_into().unwrap_or(u32::MAX) });
    }

    #[inline(always)]
    fn store(&mut self, entry: Entry<K>) {
        let index = self.index(&entry.key);
        let [costliest, latest] = &mut self.buckets[index];
        if costliest.is_none_or(|kept| kept.effort <= entry.effort) {
            *latest = costliest.replace(entry).or(*latest);
        } else {
            *latest = Some(entry);
        }
    }

    fn grow(&mut self) {
        let (mut larger, size) = (Vec::new(), 2 * self.buckets.len());
        if larger.try_reserve_exact(size).is_err() {
            self.max_buckets = self.buckets.len();
            return;
        }
        larger.resize(size, [None; 2]);
        for entry in std::mem::replace(&mut self.buckets, larger).into_iter().flatten().flatten() {
            self.store(entry);
        }
    }
}
