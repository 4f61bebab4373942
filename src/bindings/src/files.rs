use encoding_rs::{DecoderResult, Encoding};
use pyo3::exceptions::{PyLookupError, PyMemoryError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// Turns a stream of bytes into UTF-8. A byte-order mark overrides the encoding and is dropped.
#[pyclass(module = "bestpath._core.files")]
struct Decoder(encoding_rs::Decoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(encoding: &str) -> PyResult<Self> {
        Encoding::for_label_no_replacement(encoding.as_bytes())
            .map(|known| Self(known.new_decoder()))
            .ok_or_else(|| PyLookupError::new_err(encoding.to_owned()))
    }

    #[getter]
    fn encoding(&self) -> &'static str {
        self.0.encoding().name()
    }

    /// The text up to the first malformed byte, and whether there was none. Empty `data` ends the stream.
    fn decode<'py>(
        &mut self,
        py: Python<'py>,
        data: &[u8],
    ) -> PyResult<(Bound<'py, PyBytes>, bool)> {
        let room = self.0.max_utf8_buffer_length_without_replacement(data.len());
        let mut text = String::with_capacity(room.ok_or_else(|| PyMemoryError::new_err(()))?);
        let (result, _) =
            self.0.decode_to_string_without_replacement(data, &mut text, data.is_empty());
        Ok((PyBytes::new(py, text.as_bytes()), result == DecoderResult::InputEmpty))
    }
}

/// `text.count(b"\n")`, with SIMD.
#[pyfunction]
fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(count_lines, module)?)?;
    module.add_class::<Decoder>()
}
