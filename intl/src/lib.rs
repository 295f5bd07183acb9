//! What `Intl` asks of ICU4X. The objects and algorithms of ECMA-402 are glue, in `runtime/js/intl/`.
//!
//! A locale is a BCP 47 tag. A pattern marks its places with `{0}` and `{1}`. A *count* is a number as it is
//! shown, such as `1.50`, or `1.5c6` for 1.5 million in compact form; it picks the plural form. A function gives
//! None where ICU4X has no data for its arguments.

mod data;
pub mod dates;
pub mod locales;
pub mod names;
pub mod numbers;
mod parts;
pub mod plurals;
pub mod text;
pub mod units;
pub mod zones;
