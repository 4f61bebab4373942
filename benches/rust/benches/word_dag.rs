//! The word DAG of both models, on text drawn from a random vocabulary.

use bestpath_segment::{Corpus, Scratch, Segmenter, Training, TrainingOptions};
use bestpath_support::Rng;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const CHARACTERS: usize = 3000;
const WORDS: usize = 30_000;
const SENTENCES: usize = 5000;
const WORDS_A_SENTENCE: usize = 20;

/// A number below `bound`, small ones being as much commoner as Zipf's law has it.
fn zipf(rng: &mut Rng, bound: usize) -> usize {
    (bound as f64).powf(rng.uniform()) as usize - 1
}

/// A corpus, and its sentences without their boundaries.
fn corpus() -> (Corpus, Vec<Vec<u32>>) {
    let mut rng = Rng::new(0);
    let mut spell = |rank: usize| {
        let length = if rank < 100 { 1 } else { [2, 2, 2, 3, 4][rank % 5] };
        (0..length).map(|_| 0x4E00 + zipf(&mut rng, CHARACTERS) as u32).collect()
    };
    let words: Vec<Vec<u32>> = (0..WORDS).map(&mut spell).collect();
    let (mut corpus, mut texts) = (Corpus::default(), vec![Vec::new(); SENTENCES]);
    for text in &mut texts {
        for _ in 0..WORDS_A_SENTENCE {
            let word = &words[zipf(&mut rng, WORDS)];
            corpus.push_word(word).unwrap();
            text.extend(word);
        }
        corpus.end_sentence();
    }
    (corpus, texts)
}

fn word_dag(criterion: &mut Criterion) {
    let (corpus, texts) = corpus();
    let training = Training { epochs: 1, seed: 0, progress: &mut || Ok(()) };
    let models = [
        ("unigram", corpus.unigram_segmenter(&[], 1).unwrap()),
        ("perceptron", Segmenter::train(&corpus, &TrainingOptions::default(), training).unwrap()),
    ];

    let mut group = criterion.benchmark_group("word_dag");
    group.throughput(Throughput::Elements(texts.iter().map(|text| text.len() as u64).sum()));
    for (name, segmenter) in &models {
        let (mut scratch, mut ends) = (Scratch::default(), Vec::new());
        group.bench_function(BenchmarkId::new("cut", name), |bencher| {
            bencher.iter(|| {
                ends.clear();
                texts
                    .iter()
                    .try_for_each(|text| segmenter.cut(text, &mut scratch, &mut ends))
                    .unwrap();
            });
        });
        group.bench_function(BenchmarkId::new("5_best", name), |bencher| {
            bencher.iter(|| {
                texts.iter().map(|text| segmenter.nbest(text, 5).unwrap().len()).sum::<usize>()
            });
        });
    }
    group.finish();
}

criterion_group!(benches, word_dag);
criterion_main!(benches);
