"""The form renderer."""

from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Renders `{{ form }}` and `{{ field.as_field_group }}` with our templates."""

    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"
