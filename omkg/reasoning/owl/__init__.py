"""An ontology as OWL 2 axioms: reading them from triples, choosing some, and writing them out."""
