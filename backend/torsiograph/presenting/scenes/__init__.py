"""What to draw, for any viewer.

The module named after a kind of result has `draw(result, wanted: EdgeFilter) -> Scene`.
"""
