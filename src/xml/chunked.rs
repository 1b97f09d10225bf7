//! A vector whose clones share storage: a write copies only the chunk that it lands in.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

const CHUNK: usize = 256;

#[derive(Clone)]
pub struct Chunked<T> {
    chunks: Vec<Rc<Vec<T>>>,
    len: u32,
}

impl<T: Clone> Chunked<T> {
    pub fn new() -> Self {
        Chunked {
            chunks: Vec::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    /// Returns the item's index.
    pub fn push(&mut self, item: T) -> u32 {
        let chunk = self.len as usize / CHUNK;
        if chunk == self.chunks.len() {
            self.chunks.push(Rc::new(Vec::with_capacity(CHUNK)));
        }
        Rc::make_mut(&mut self.chunks[chunk]).push(item);
        self.len += 1;
        self.len - 1
    }
}

impl<T: Clone> Extend<T> for Chunked<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        let mut items = items.into_iter();
        while let Some(first) = items.next() {
            let chunk = self.push(first) as usize / CHUNK;
            let chunk = Rc::make_mut(&mut self.chunks[chunk]);
            let before = chunk.len();
            chunk.extend(items.by_ref().take(CHUNK - before));
            self.len += (chunk.len() - before) as u32;
        }
    }
}

impl<T> Index<u32> for Chunked<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}

impl<T: Clone> IndexMut<u32> for Chunked<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut Rc::make_mut(&mut self.chunks[index as usize / CHUNK])[index as usize % CHUNK]
    }
}
