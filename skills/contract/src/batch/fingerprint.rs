//! A short sketch of a text, most of which two copies share whatever their format.

pub const SLOTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingerprint {
    /// Equal only for the same letters and digits in the same order.
    pub exact: u64,
    /// One-permutation MinHash over every run of sixteen bytes of them.
    pub sketch: [u16; SLOTS],
}

impl Fingerprint {
    pub fn of(lower: &str) -> Self {
        let (mut least, mut exact, mut window) = ([u64::MAX; SLOTS], 0u64, 0u128);
        for byte in lower.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            window = window << 8 | u128::from(byte);
            let mixed = u128::from(window as u64 ^ 0x9e37_79b9_7f4a_7c15)
                * u128::from((window >> 64) as u64 ^ 0xd6e8_feb8_6659_fd93);
            let hash = mixed as u64 ^ (mixed >> 64) as u64;
            let slot = &mut least[hash as usize % SLOTS];
            (*slot, exact) = (hash.min(*slot), exact.rotate_left(7).wrapping_add(hash));
        }
        Self { exact, sketch: least.map(|hash| (hash >> 8) as u16) }
    }

    pub fn to_hex(self) -> String {
        self.sketch.iter().fold(format!("{:016x}", self.exact), |hex, slot| format!("{hex}{slot:04x}"))
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let mut sketch = [0; SLOTS];
        for (index, slot) in sketch.iter_mut().enumerate() {
            *slot = u16::from_str_radix(hex.get(16 + index * 4..20 + index * 4)?, 16).ok()?;
        }
        Some(Self { exact: u64::from_str_radix(hex.get(..16)?, 16).ok()?, sketch })
    }

    /// The number of slots that agree.
    pub fn likeness(&self, other: &Self) -> usize {
        self.sketch.iter().zip(other.sketch).filter(|(a, b)| **a == *b).count()
    }
}
