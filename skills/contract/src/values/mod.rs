//! Numbers, sums, rates, periods and dates as contracts write them. All take folded, lower-case text.

pub mod date;
pub mod money;
pub mod number;
pub mod period;
pub mod rate;
#[cfg(test)]
mod tests;
