"""Pictures of word lattices, trellises and hidden states."""
