"""The cache, the cluster, progress bars and model loading."""
