"""The nouns: similarities, problems, instances, results, limits and errors."""
