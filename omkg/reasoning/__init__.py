"""What an alignment entails together with its ontologies."""
