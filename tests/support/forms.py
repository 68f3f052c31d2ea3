"""Filling in a real server's forms without a browser."""

import lxml.html


def submit(client, url, *, action=None, headers=None, **fields):
    """Opens `url` with an httpx client, and sends the form in its main part that has these fields, or this action."""
    page = client.get(url, follow_redirects=True)
    forms = lxml.html.fromstring(page.text, base_url=str(page.url)).cssselect("main form")
    forms = [form for form in forms if action in (None, form.get("action"))]
    form = next(form for form in forms if fields.keys() <= set(form.inputs.keys()))
    origin = {"Origin": f"{page.url.scheme}://{page.url.netloc.decode()}"}
    return client.post(
        form.action or page.url, data=dict(form.form_values()) | fields, headers=origin | (headers or {})
    )
