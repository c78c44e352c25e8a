"""Each model as a page of PuLP under its maths, to be read and copied.

Nothing here imports `wtgpp`, so the tests use these models as an independent oracle.
"""
