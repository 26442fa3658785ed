//! A short sketch of a text, most of which two copies share whatever their format.

pub const SLOTS: usize = 32;

/// One-permutation MinHash over every run of sixteen bytes of letters and digits, as 16 bits a slot in hex.
pub fn of(lower: &str) -> String {
    let mut least = [u64::MAX; SLOTS];
    let mut window = 0u128;
    for byte in lower.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
        window = window << 8 | u128::from(byte);
        let mixed = u128::from(window as u64 ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from((window >> 64) as u64 ^ 0xd6e8_feb8_6659_fd93);
        let hash = mixed as u64 ^ (mixed >> 64) as u64;
        let slot = &mut least[hash as usize % SLOTS];
        *slot = hash.min(*slot);
    }
    least.iter().map(|hash| format!("{:04x}", (hash >> 8) as u16)).collect()
}
