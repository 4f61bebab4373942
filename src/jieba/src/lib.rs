//! jieba's model on the shared trie, word DAG and search.
