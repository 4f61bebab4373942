use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;
use safetensors::Dtype;

use crate::container::Backing;

/// A number type that a container can hold. Store records as arrays of these, and cast.
pub trait Element: Pod {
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
///
/// Dereferencing checks bounds and alignment, so take the slice once, outside a hot loop.
#[derive(Clone)]
pub struct Array<T>(Source<T>);

#[derive(Clone)]
enum Source<T> {
    Owned(Arc<Vec<T>>),
    Stored(Arc<Backing>, Range<usize>),
}

impl<T: Pod> Array<T> {
    /// `None` if `bytes` is not aligned for `T`.
    pub(crate) fn stored(backing: Arc<Backing>, bytes: Range<usize>) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>(backing.get(bytes.clone())?).ok()?;
        Some(Self(Source::Stored(backing, bytes)))
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Source::Owned(items) => items,
            Source::Stored(backing, bytes) => bytemuck::cast_slice(&backing[bytes.clone()]),
        }
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        Self(Source::Owned(Arc::new(items)))
    }
}

impl<T: Pod> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}]", std::any::type_name::<T>(), self.len())
    }
}
