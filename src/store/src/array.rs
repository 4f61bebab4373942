#![allow(unsafe_code)]

use std::fmt;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;
use safetensors::Dtype;

/// A number type that a container can hold. Store records as arrays of these, and cast.
pub trait Element: Pod + Send + Sync {
    #[doc(hidden)]
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($number:ty: $dtype:ident),*) => {
        $(impl Element for $number { const DTYPE: Dtype = Dtype::$dtype; })*
    };
}
elements!(u8: U8, i8: I8, u16: U16, i16: I16, u32: U32, i32: I32, u64: U64, i64: I64, f32: F32, f64: F64);

/// An immutable slice that is cheap to clone: either owned, or a view into a container.
// A pointer makes dereferencing free. Finding the slice each time shows in a cut of a short line.
#[derive(Clone)]
pub struct Array<T> {
    items: NonNull<[T]>,
    owner: Arc<dyn Send + Sync>,
}

// SAFETY: an array gives out only `&[T]`, and its owner may be dropped on any thread.
unsafe impl<T: Sync> Send for Array<T> {}
unsafe impl<T: Sync> Sync for Array<T> {}

impl<T: Pod> Array<T> {
    /// The items of a vector or a mapped file.
    pub(crate) fn of(owner: impl Deref<Target = [T]> + Send + Sync + 'static) -> Self {
        let owner = Arc::new(owner);
        Self { items: NonNull::from(&**owner), owner }
    }

    /// Some of its bytes as another type. `None` if they are out of range, or not aligned for that.
    pub(crate) fn part<U: Pod>(&self, bytes: Range<usize>) -> Option<Array<U>> {
        let items = bytemuck::try_cast_slice::<u8, U>(bytemuck::cast_slice(self).get(bytes)?);
        Some(Array { items: items.ok()?.into(), owner: self.owner.clone() })
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items were borrowed from `owner`, which lives and is never moved or changed.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Element> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self::of(items)
    }
}

impl<T: Pod> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}]", std::any::type_name::<T>(), self.len())
    }
}
