"""The labelling in a class whose + points gain the most, for whole-number gains of either sign.

Fewest errors, best correlation with random signs and largest gap between two risks are all this one question.
"""
