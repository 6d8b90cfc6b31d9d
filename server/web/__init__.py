"""The browser transport: a page with a terminal in it, and a WebSocket to the same sessions as SSH's.

Only a server with `web_port` imports this package.
"""
