/// Starts to load what is at `address` into the cache, without waiting for it.
///
/// Worth its `unsafe`: it takes over a tenth off the time of `cut`, and a fifth off `jieba.lcut`.
#[inline]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, which never faults, and every x86-64 CPU has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
