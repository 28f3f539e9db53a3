//! What is known of positions searched. It stores whole keys, so a hit is never a mere collision.

use std::hash::{Hash, Hasher};

struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The key's index in a table of `slots` slots.
#[inline]
pub fn slot(key: &impl Hash, slots: usize) -> usize {
    let mut hasher = WordHasher(0);
    key.hash(&mut hasher);
    ((u128::from(hasher.finish()) * slots as u128) >> 64) as usize
}

#[derive(Clone, Copy)]
struct Entry<K, V> {
    key: K,
    value: V,
    /// The nodes searched to find the value.
    effort: std::num::NonZeroU32,
}

/// One entry that keeps the costliest result, and one that keeps the latest.
type Bucket<K, V> = [Option<Entry<K, V>>; 2];

/// A transposition table. It starts small and doubles as it fills, as far as its memory allows.
pub struct Memo<K, V> {
    buckets: Vec<Bucket<K, V>>,
    max_buckets: usize,
    stored: usize,
}

impl<K: Copy + Eq + Hash, V: Copy> Memo<K, V> {
    pub fn new(memory: usize) -> Self {
        // The old table is still allocated while it doubles, so the new one gets 2/3 of the memory.
        let max_buckets = (memory / 3 * 2 / size_of::<Bucket<K, V>>()).max(1);
        let first_size = max_buckets >> max_buckets.ilog2().saturating_sub(6);
        Memo { buckets: vec![[None; 2]; first_size], max_buckets, stored: 0 }
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        let bucket = &self.buckets[slot(key, self.buckets.len())];
        bucket.iter().flatten().find(|entry| entry.key == *key).map(|entry| entry.value)
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V, effort: u64) {
        self.stored += 1;
        if self.stored > self.buckets.len() && 2 * self.buckets.len() <= self.max_buckets {
            self.grow();
        }
        let effort = std::num::NonZeroU32::MIN.saturating_add(effort.min(u32::MAX.into()) as u32);
        self.store(Entry { key, value, effort });
    }

    #[inline]
    fn store(&mut self, entry: Entry<K, V>) {
        let index = slot(&entry.key, self.buckets.len());
        match &mut self.buckets[index] {
            [Some(kept), _] if kept.key == entry.key => kept.value = entry.value,
            [Some(kept), latest] if kept.effort > entry.effort => *latest = Some(entry),
            [costliest, latest] => *latest = costliest.replace(entry).or(*latest),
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
