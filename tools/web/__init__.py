"""The site's Python. It runs in the browser's worker, but for `publish`, which builds the site."""
