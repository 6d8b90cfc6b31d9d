"""The table screen: small functions from a view to cells, and the page that takes the keys."""
