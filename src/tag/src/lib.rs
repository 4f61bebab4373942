//! Part-of-speech taggers.
