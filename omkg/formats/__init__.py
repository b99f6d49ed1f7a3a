"""Files in, model out, and back."""
