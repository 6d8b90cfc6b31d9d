"""The changes to a table's state that commands, arrivals and timers share. Each tells the table's news.

A function that refuses has changed nothing.
"""
