//! Network inference with vector instructions, one file for each set of them. Each gives exactly
//! the result of `Layers::infer_scalar`, or `None` if this CPU cannot run it.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_feature = "simd128")]
pub(super) mod wasm;

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::infer;
#[cfg(target_feature = "simd128")]
pub(super) use wasm::infer;

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
pub(super) fn infer(_: &super::Layers, _: &super::layers::Inputs) -> Option<i32> {
    None
}
