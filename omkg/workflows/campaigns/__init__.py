"""Making campaigns from submitted alignments or published figures."""
