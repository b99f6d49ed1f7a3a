"""The fast pass: what follows from the axioms that leave no choice, and what that leaves in doubt."""
