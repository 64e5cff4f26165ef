"""The peer of the OPC UA rows: asyncua's own server. Run as a script, it imports nothing else."""

from __future__ import annotations

import asyncio
import gc
import itertools
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from asyncua import Server, ua

_TAGS_A_FOLDER = 100  # adding nodes slows down with the size of their folder


@contextmanager
def plain_server(tags: int = 0) -> Iterator[str]:
    """Gives its URL once it listens. It changes its tags as fast as it can."""
    command = [sys.executable, "-P", __file__, str(tags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().strip()
            assert url.startswith("opc.tcp://"), "the plain asyncua server did not start"
            yield url
        finally:
            process.kill()


async def _serve(tags: int) -> None:
    server = Server()
    await server.init()
    server.set_endpoint("opc.tcp://127.0.0.1:0")
    server.set_security_policy([ua.SecurityPolicyType.NoSecurity])
    server.set_identity_tokens([ua.AnonymousIdentityToken])
    namespace = await server.register_namespace("urn:plain")
    nodes = [ua.NodeId(f"t{n}", namespace) for n in range(tags)]
    for n, node in enumerate(nodes):
        if n % _TAGS_A_FOLDER == 0:
            folder = await server.nodes.objects.add_folder(namespace, f"from{n}")
        await folder.add_variable(node, node.Identifier, n, ua.VariantType.Int32)
    gc.freeze()
    async with server:
        print(f"opc.tcp://127.0.0.1:{server.bserver.port}", flush=True)
        if not nodes:
            await asyncio.Future()
        for value, node in enumerate(itertools.cycle(nodes), tags):
            if value % _TAGS_A_FOLDER == 0:
                await asyncio.sleep(0)
                now = datetime.now(UTC)
            changed = ua.DataValue(ua.Variant(value, ua.VariantType.Int32), SourceTimestamp=now, ServerTimestamp=now)
            await server.write_attribute_value(node, changed)


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))
