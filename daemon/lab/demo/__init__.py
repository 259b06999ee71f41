"""`kitqueue demo` lets an owner play in a simulated lobby, without a Minecraft server."""
