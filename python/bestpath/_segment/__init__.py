"""Word segmentation. Only `segmenter` is imported on the way to cutting a text."""
