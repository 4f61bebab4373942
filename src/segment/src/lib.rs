//! Word segmentation by the best path through a word DAG.
