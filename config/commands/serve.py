"""Start the server."""

import argparse

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: 8000)")


def run(args: argparse.Namespace) -> None:
    import uvicorn
    from django.db import connections

    from decks import starter

    starter.load()
    connections.close_all()
    print(f"Parlour is at http://127.0.0.1:{args.port}/", flush=True)
    uvicorn.run(
        "config.asgi:application",
        port=args.port,
        log_config=None,
        access_log=False,
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        ws_max_size=64 * 1024,
    )
