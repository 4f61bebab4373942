//! Viterbi, A* and forward-backward over a trellis of states.
