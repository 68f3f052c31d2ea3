"""The subcommands of `parlour`, one module each.

A module's docstring is its help. It has `add_arguments(parser)` and `run(args)`, and sets `DATABASE` to say whether
it takes `--data` and wants Django started and the database migrated before it runs. It imports models inside `run`.
"""
