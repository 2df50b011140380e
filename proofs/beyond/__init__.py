"""Results that the paper does not state: sharper bounds, repairs, and answers to its questions."""
