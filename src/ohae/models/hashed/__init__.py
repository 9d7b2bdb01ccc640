"""The packaged kind of model: hashed n-grams of letters under a small convolutional network, run by NumPy alone."""
