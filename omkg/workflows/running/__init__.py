"""Running matchers, and generating tracks for them."""
