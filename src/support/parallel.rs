//! Work on all the threads of the current pool. Rayon's machinery is compiled once here, and not again for each
//! kind of item, which keeps the first build short.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Takes a lock even if a thread has panicked while it held it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The result for each item, in the items' order.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<Mutex<(Option<T>, Option<R>)>> =
        items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_below(slots.len(), &|place| {
        let (item, result) = &mut *slots[place].lock().expect("a slot is locked only once");
        *result = item.take().map(&work);
    });
    let result_in =
        |slot: Mutex<(Option<T>, Option<R>)>| slot.into_inner().ok().and_then(|(_, result)| result);
    slots.into_iter().map(|slot| result_in(slot).expect("every item has its result")).collect()
}

fn for_each_below(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}
