"""The peer of `opcua_reads`: open62541's server, through PyPI's o6. It runs as a script, in an environment of its own.

Its input is JSON: the port, the files of its certificate and key, and each tag's node id and OPC UA type.
"""

import asyncio
import json
import logging
import socket
import sys

import o6

_TAGS_A_FOLDER = 100  # adding nodes slows down with the size of their folder


async def _serve(port: int, certificate: str, key: str, uri: str, tags: list[tuple[str, str]]) -> None:
    server = o6.Server(port, certificate=certificate, privateKey=key, applicationUri=uri, acceptAllCertificates=True)
    for number, (node, kind) in enumerate(tags):
        if number % _TAGS_A_FOLDER == 0:
            folder = await server.addObject(f"from{number}", server.objectsNode)
        first = "" if kind == "String" else getattr(o6, kind)(0)
        await server.addVariable(f"t{number}", folder, first, nodeId=node)
    async with server:
        print("ready", flush=True)
        await asyncio.Future()


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this server listens on every interface, so it runs only where there is nothing but loopback")
    logging.disable(logging.WARNING)
    asyncio.run(_serve(**json.load(sys.stdin)))
