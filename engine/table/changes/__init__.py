"""Every change to a table's state, as functions that return what happened. Only `Table` calls them.

A function that refuses has changed nothing.
"""
