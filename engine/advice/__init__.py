"""What helps a person to get better: the lesson, the coach, and the review with its luck, blunders and tells.

All of it is data, which each front end words. It is worked out from what one player may know, and no more.
"""
