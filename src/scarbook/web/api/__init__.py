"""The JSON API: its routes, how each is served, and the OpenAPI document."""
