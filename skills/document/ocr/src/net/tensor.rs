//! Channels-last activations, in memory that is aligned and reused.

use std::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;
/// Before a tensor of more values than this is allocated, the spare ones are freed to keep the peak down.
const LARGE: usize = 4 << 20;

/// A slice that starts on a cache line, so that no vector straddles two.
#[derive(Default)]
pub struct Aligned<T> {
    memory: Vec<T>,
    start: usize,
    length: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// What it holds afterwards is unspecified, unless it was empty: then it is zeros.
    pub fn resize(&mut self, length: usize) {
        if length > self.capacity() {
            self.memory = vec![T::default(); length + CACHE_LINE];
            self.start = self.memory.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        }
        self.length = length;
    }

    fn capacity(&self) -> usize {
        self.memory.len() - self.start
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[self.start..][..self.length]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[self.start..][..self.length]
    }
}

#[derive(Default)]
pub struct Tensor {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
    pub values: Aligned<f32>,
}

impl Tensor {
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width * self.channels..][..self.width * self.channels]
    }

    #[inline(always)]
    pub fn pixel(&self, y: usize, x: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..self.channels]
    }
}

/// Memory of tensors that are no longer needed. Fresh memory would cost a page fault every 4 KB.
#[derive(Default)]
pub struct Spare(Vec<Aligned<f32>>);

impl Spare {
    /// The values are unspecified.
    pub fn tensor(&mut self, height: usize, width: usize, channels: usize) -> Tensor {
        let length = height * width * channels;
        // The latest that fits is likeliest to be in the cache. If none does, one is replaced.
        let fitting = self.0.iter().rposition(|values| (length..length * 64).contains(&values.capacity()));
        if fitting.is_none() && length > LARGE {
            self.0.clear();
        }
        let outgrown = || self.0.iter().position(|values| (length / 4..length).contains(&values.capacity()));
        let mut values = fitting.or_else(outgrown).map(|index| self.0.remove(index)).unwrap_or_default();
        values.resize(length);
        Tensor { height, width, channels, values }
    }

    pub fn recycle(&mut self, tensor: Tensor) {
        self.0.push(tensor.values);
    }
}
