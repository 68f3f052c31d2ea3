"""The pages for sharing, suggestions and forks."""
