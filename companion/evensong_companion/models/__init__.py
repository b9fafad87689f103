"""Optional models: downloading them, and the child process in which they run."""
