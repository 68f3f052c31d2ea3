"""`{% cached %}`, which lets everybody share one rendering of a part of a page."""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
from django.utils.safestring import SafeString

from decks.caching import results

register = template.Library()


class CachedNode(template.Node):
    def __init__(self, nodelist: NodeList, variables: dict[str, FilterExpression]) -> None:
        self.nodelist, self.variables = nodelist, variables
        self.number = next(results.caller_numbers)

    def render(self, context: template.Context) -> SafeString:
        values = {name: variable.resolve(context) for name, variable in self.variables.items()}

        def make() -> SafeString:
            isolated = context.new(dict(values))
            isolated.request = None  # type: ignore[attr-defined]
            return self.nodelist.render(isolated)

        return results.get_or_make((self.number, values), make)


@register.tag
def cached(parser: Parser, token: Token) -> CachedNode:
    """Caches what comes before `{% endcached %}`, as in `{% cached cards may_edit=is_author %}`.

    The block sees only the variables named, and no request. So it cannot show anything that is not in its key.
    """
    words = [word if "=" in word else f"{word}={word}" for word in token.split_contents()[1:]]
    variables = token_kwargs(words, parser)
    if words:
        raise template.TemplateSyntaxError(f"'cached' takes names and name=value pairs, not {words[0]!r}.")
    nodelist = parser.parse(["endcached"])
    parser.delete_first_token()
    return CachedNode(nodelist, variables)
