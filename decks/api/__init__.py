"""The REST API, under /api/v1/. Docstrings of its views and serializers are published in the OpenAPI document."""
