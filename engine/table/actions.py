"""The name of a request, as a view lists it."""

Action = str
