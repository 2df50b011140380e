"""Users' files, and the SVMs that their kernels give."""
