//! A map whose keys count upwards. A hash would scatter neighbours, and with many timers pending
//! every look-up would then miss the cache.

use crate::os;
use rustc_hash::FxHashMap;

const PAGE: usize = 16;

struct Page<T> {
    slots: Box<[Option<T>; PAGE]>,
    filled: usize,
}

pub struct Pages<T>(FxHashMap<usize, Page<T>>);

impl<T> Default for Pages<T> {
    fn default() -> Pages<T> {
        Pages(FxHashMap::default())
    }
}

impl<T> Pages<T> {
    pub fn insert(&mut self, key: usize, value: T) {
        let page = self.0.entry(key / PAGE).or_insert_with(|| Page { slots: Box::new([const { None }; _]), filled: 0 });
        page.filled += usize::from(page.slots[key % PAGE].replace(value).is_none());
    }

    pub fn prefetch(&self, key: usize) {
        self.0.get(&(key / PAGE)).into_iter().for_each(|page| os::prefetch(&page.slots[key % PAGE]));
    }

    pub fn remove(&mut self, key: usize) -> Option<T> {
        let page = self.0.get_mut(&(key / PAGE))?;
        let value = page.slots[key % PAGE].take()?;
        page.filled -= 1;
        if page.filled == 0 {
            self.0.remove(&(key / PAGE));
        }
        Some(value)
    }

    pub fn into_values(self) -> impl Iterator<Item = T> {
        self.0.into_values().flat_map(|page| page.slots.into_iter().flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_acts_as_any_map_and_keeps_no_empty_page() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut pages, mut model) = (Pages::default(), FxHashMap::default());
        for step in 0..20_000 {
            let key = random.usize(..200);
            if random.bool() {
                pages.insert(key, step);
                model.insert(key, step);
            } else {
                assert_eq!(pages.remove(key), model.remove(&key));
            }
        }
        model.into_iter().for_each(|(key, value)| assert_eq!(pages.remove(key), Some(value)));
        assert!(pages.0.is_empty());
    }
}
