extends: variant-of-itself
