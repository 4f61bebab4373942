"""The dictionary and the training text of the bundled Chinese segmenter."""
