"""The cache, the cluster, progress bars, model loading and oneDNN."""
