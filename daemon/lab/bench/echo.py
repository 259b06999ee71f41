"""This is the wire's baseline: a bare asyncio server that decodes each frame and sends it back."""

import asyncio

import msgpack

_CHUNK = 1 << 16


async def _echo(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    data = b""
    while chunk := await reader.read(_CHUNK):
        data, start, replies = data + chunk, 0, []
        while (end := start + 4 + int.from_bytes(data[start : start + 4])) <= len(data):
            payload = msgpack.packb(msgpack.unpackb(data[start + 4 : end]))
            replies.append(len(payload).to_bytes(4) + payload)
            start = end
        data = data[start:]
        writer.write(b"".join(replies))
        await writer.drain()


async def _serve() -> None:
    server = await asyncio.start_server(_echo, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve())
