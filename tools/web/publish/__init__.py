"""Builds the site, from a checkout: `python -m seac.tools.web.publish`."""
