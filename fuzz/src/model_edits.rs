//! Real model files with some bytes overwritten. Most free mutations would break the index or land
//! in an empty table, and never reach a model's own checks.

#![no_main]

use std::sync::LazyLock;

const FILES: [&[u8]; 7] = [
    include_bytes!("../../tests/formats/segmenter-unigram.bestpath"),
    include_bytes!("../../tests/formats/segmenter-perceptron.bestpath"),
    include_bytes!("../../tests/formats/segmenter-tuned.bestpath"),
    include_bytes!("../../tests/formats/tagger-tuned.bestpath"),
    include_bytes!("../../tests/formats/tagger-bigram.bestpath"),
    include_bytes!("../../tests/formats/tagger-trigram.bestpath"),
    include_bytes!("../../tests/formats/tagger-perceptron.bestpath"),
];

/// For each file, the positions in its arrays that are not in a stretch of one repeated value.
static TARGETS: LazyLock<[Vec<usize>; FILES.len()]> = LazyLock::new(|| {
    FILES.map(|file| {
        let data_start = 72 + usize::from(u16::from_le_bytes([file[64], file[65]]));
        (data_start..file.len()).filter(|&at| file[at - 7..=at] != file[at - 15..=at - 8]).collect()
    })
});

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u32, u8)>)| {
    let which = usize::from(input.0) % FILES.len();
    let (mut file, targets) = (FILES[which].to_vec(), &TARGETS[which]);
    for (target, byte) in input.1 {
        file[targets[target as usize % targets.len()]] = byte;
    }
    bestpath_fuzz::use_model_file(file);
});
