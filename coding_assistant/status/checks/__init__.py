"""Each check judges one thing and, where it is amiss, says what to do. The page, the API and the metrics share them."""
