from typing import Any

from django.db import migrations


def add_hosts(apps: Any, schema_editor: Any) -> None:
    """Past players are not added, since that would give a replaced link to somebody it was meant to keep out."""
    Group, Membership = apps.get_model("play", "Group"), apps.get_model("play", "Membership")
    hosts = [*Group.objects.values_list("pk", "owner"), *Group.cohosts.through.objects.values_list("group", "user")]
    rows = [Membership(group_id=group, user_id=user) for group, user in hosts]
    Membership.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("play", "0009_members_and_invitations")]

    operations = [migrations.RunPython(add_hosts, migrations.RunPython.noop)]
