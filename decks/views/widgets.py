"""Form widgets that several pages share."""

from django import forms


def textarea(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})
