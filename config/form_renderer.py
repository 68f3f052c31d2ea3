from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ field.as_field_group }}` come out in our look."""

    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"
