"""Files that say how to run and to score: campaigns, tools, parameters and profiles."""
